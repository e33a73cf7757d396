//! Tokens, positions and errors.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::{bounds::Depth, word::Word};
use crate::{
    Attr, Diagnostic, Loc, Name, Result, Type,
    text::{ParseOptions, is_word_byte, is_word_start},
};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Reads types, attributes and their tokens. Between calls it rests at the start of a token.
pub struct Parser<'a> {
    pub(super) text: &'a [u8],
    /// The text if all of it is UTF-8, so that each word needs no check; otherwise empty.
    valid: &'a str,
    pub(super) position: usize,
    pub(super) options: ParseOptions,
    file: Name,
    /// The last position that was turned into a location. Most requests lie just after it.
    last_located: Cell<LineCursor>,
    pub(super) depth: usize,
    /// The greatest depth reached since the current alias definition began.
    pub(super) deepest: Depth,
    pub(super) attr_aliases: FxHashMap<&'a str, (Attr, Depth)>,
    pub(super) type_aliases: FxHashMap<&'a str, (Type, Depth)>,
    pub(super) element_bytes: usize,
    pub(super) distinct: FxHashMap<u64, Attr>,
    pub(super) simple_types: FxHashMap<Word<'a>, Type>,
}

#[derive(Clone, Copy, Default)]
struct LineCursor {
    position: usize,
    lines_before: usize,
    line_start: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(file: Name, text: &'a [u8], options: ParseOptions) -> Self {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let mut parser = Self {
            text,
            valid: str::from_utf8(text).unwrap_or_default(),
            position: 0,
            options,
            file,
            last_located: Cell::default(),
            depth: 0,
            deepest: Depth::default(),
            element_bytes: 0,
            attr_aliases: FxHashMap::default(),
            type_aliases: FxHashMap::default(),
            distinct: FxHashMap::default(),
            simple_types: FxHashMap::default(),
        };
        parser.advance(0);
        parser
    }

    /// Whether `token`, a word or punctuation, comes next.
    #[inline(always)]
    pub fn peek(&self, token: &str) -> bool {
        let token = token.as_bytes();
        token.first() == Some(&self.byte(0))
            && (token.len() == 1 || self.rest().starts_with(token))
            && !(is_word_start(token[0]) && is_word_byte(self.byte(token.len())))
    }

    /// Takes `token` if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    #[cold]
    fn expected_token(&self, token: &str) -> Diagnostic {
        self.expected(&format!("`{token}`"))
    }

    pub fn peek_word(&self) -> Option<&'a str> {
        is_word_start(self.byte(0)).then(|| self.run(0, is_word_byte))
    }

    /// Takes a bare identifier.
    pub fn word(&mut self) -> Result<&'a str> {
        let word = self.peek_word().ok_or_else(|| self.expected("a word"))?;
        self.advance(word.len());
        Ok(word)
    }

    /// Takes one of `words` if it comes next, and gives its index.
    pub fn eat_one_of(&mut self, words: &[&str]) -> Option<usize> {
        let word = self.peek_word()?;
        let index = words.iter().position(|&own| own == word)?;
        self.advance(word.len());
        Some(index)
    }

    /// Takes one of `words`, bare or quoted, and gives its index.
    pub fn one_of(&mut self, words: &[&str]) -> Result<usize> {
        let start = self.position;
        let found = if self.peek("\"") {
            let text = self.string()?;
            words.iter().position(|word| !word.is_empty() && word.as_bytes() == text)
        } else {
            self.eat_one_of(words)
        };
        found.ok_or_else(|| {
            self.position = start;
            let words: Vec<_> = words.iter().copied().filter(|word| !word.is_empty()).collect();
            self.expected(&format!("one of {}", words.join(", ")))
        })
    }

    /// Takes a quoted string, and undoes its escapes.
    pub fn string(&mut self) -> Result<Vec<u8>> {
        let bytes = self.string_without_trivia()?;
        self.advance(0);
        Ok(bytes)
    }

    pub(super) fn string_without_trivia(&mut self) -> Result<Vec<u8>> {
        if self.byte(0) != b'"' {
            return Err(self.expected("a string"));
        }
        let start = self.position;
        self.position += 1;
        let mut bytes = Vec::new();
        loop {
            let stop = self.rest().iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n'));
            let Some(stop) = stop.filter(|&stop| self.byte(stop) != b'\n') else {
                return Err(self.error_at(start, "this string is not closed on its line"));
            };
            bytes.extend_from_slice(&self.rest()[..stop]);
            self.position += stop;
            if self.byte(0) == b'"' {
                self.position += 1;
                return Ok(bytes);
            }
            let (byte, length) = match self.byte(1) {
                b'n' => (b'\n', 2),
                b't' => (b'\t', 2),
                byte @ (b'"' | b'\\') => (byte, 2),
                high => (
                    hex_byte(high, self.byte(2))
                        .ok_or_else(|| self.error("unknown escape in a string"))?,
                    3,
                ),
            };
            bytes.push(byte);
            self.position += length;
        }
    }

    /// Takes a bare or quoted name.
    pub fn name(&mut self) -> Result<Name> {
        if !self.peek("\"") {
            return self.word().map(Name::new).map_err(|_| self.expected("a name"));
        }
        let start = self.position;
        let bytes = self.string()?;
        str::from_utf8(&bytes)
            .map(Name::new)
            .map_err(|_| self.error_at(start, "a name must be UTF-8"))
    }

    /// Takes `@name`.
    pub fn symbol(&mut self) -> Result<Name> {
        if !self.eat("@") {
            return Err(self.expected("a symbol, as in `@name`"));
        }
        self.name()
    }

    /// Takes one or more items, with commas between.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Takes `open`, any number of items with commas between, and `close`.
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.peek(close) { Vec::new() } else { self.separated(item)? };
        self.close_list(close)?;
        Ok(items)
    }

    pub(super) fn close_list(&mut self, close: &str) -> Result<()> {
        if self.eat(close) { Ok(()) } else { Err(self.expected(&format!("`,` or `{close}`"))) }
    }

    /// Where the next token starts.
    pub fn loc(&self) -> Loc {
        self.loc_at(self.position)
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.error_at(self.position, message)
    }

    /// An error that says what should have come next, and what came.
    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.byte(0) {
            _ if self.at_end() => "the end of the file".into(),
            byte @ b'!'..=b'~' => {
                let is_name = is_word_byte(byte) || b"%@#!^".contains(&byte);
                let tail = if is_name { self.run(1, is_word_byte) } else { "" };
                format!("`{}{tail:.40}`", byte as char)
            }
            byte => format!("the byte {byte:#04x}"),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    #[cold]
    pub(super) fn error_at(&self, position: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.loc_at(position), message)
    }

    pub(super) fn loc_at(&self, position: usize) -> Loc {
        let mut cursor = self.last_located.get();
        if position < cursor.line_start {
            let newline = |&byte: &u8| byte == b'\n';
            let passed = &self.text[position..cursor.line_start];
            cursor.lines_before -= passed.iter().filter(|byte| newline(byte)).count();
            cursor.line_start =
                self.text[..position].iter().rposition(newline).map_or(0, |at| at + 1);
            cursor.position = position;
        }
        if position > cursor.position {
            for newline in memchr::memchr_iter(b'\n', &self.text[cursor.position..position]) {
                cursor.lines_before += 1;
                cursor.line_start = cursor.position + newline + 1;
            }
            cursor.position = position;
            self.last_located.set(cursor);
        }
        let line = (cursor.lines_before as u32 + 1).saturating_add(self.options.line_offset);
        Loc::point(self.file, line, (position - cursor.line_start + 1) as u32)
    }

    pub(super) fn at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    /// The byte at `offset` from here, or 0 past the end.
    #[inline]
    pub(super) fn byte(&self, offset: usize) -> u8 {
        self.text.get(self.position + offset).copied().unwrap_or(0)
    }

    /// The longest run of bytes from `offset` that `belongs`, a class of ASCII, accepts.
    #[inline(always)]
    pub(super) fn run(&self, offset: usize, belongs: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest().get(offset..).unwrap_or_default();
        let length = rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len());
        self.ascii(offset, length)
    }

    /// The `length` bytes from `offset`, which are known to be ASCII.
    #[inline]
    pub(super) fn ascii(&self, offset: usize, length: usize) -> &'a str {
        let range = self.position + offset..self.position + offset + length;
        let checked = || str::from_utf8(self.text.get(range.clone())?).ok();
        self.valid.get(range.clone()).or_else(checked).unwrap_or_default()
    }

    /// The name after the `%`, `^`, `#` or `!` that comes next.
    pub(super) fn peek_suffix(&self) -> &'a str {
        if self.byte(1).is_ascii_digit() {
            self.run(1, |byte| byte.is_ascii_digit())
        } else {
            self.run(1, |byte| is_word_byte(byte) || byte == b'-')
        }
    }

    /// Takes `sigil` and the name after it.
    pub(super) fn suffix(&mut self, sigil: u8, what: &str) -> Result<&'a str> {
        let name = self.peek_suffix();
        if self.byte(0) != sigil || name.is_empty() {
            return Err(self.expected(what));
        }
        self.advance(1 + name.len());
        Ok(name)
    }

    /// Moves past `length` bytes, and then past spaces and comments.
    #[inline]
    pub(super) fn advance(&mut self, length: usize) {
        let mut position = self.position + length;
        while let Some(b' ' | b'\n' | b'\t' | b'\r') = self.text.get(position) {
            position += 1;
        }
        self.position = position;
        if self.byte(0) == b'/' {
            self.skip_comments();
        }
    }

    fn skip_comments(&mut self) {
        while let [b'/', b'/', rest @ ..] = self.rest() {
            let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let blanks = rest[end..].iter().take_while(|byte| b" \n\t\r".contains(byte));
            self.position += 2 + end + blanks.count();
        }
    }

    /// Takes `{-# ... #-}` as it stands.
    pub(super) fn file_metadata(&mut self) -> Result<String> {
        let start = self.position;
        while !self.peek("#-}") {
            match self.byte(0) {
                _ if self.at_end() => return Err(self.error_at(start, "this `{-#` has no `#-}`")),
                b'"' => drop(self.string()?),
                _ => self.advance(1),
            }
        }
        let section = String::from_utf8_lossy(&self.text[start..self.position]);
        self.expect("#-}")?;
        Ok(format!("\n{section}#-}}\n"))
    }
}

pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}
