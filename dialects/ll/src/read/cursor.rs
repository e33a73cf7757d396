//! Tokens, read straight from the bytes. The cursor always rests on the start of a token.

use std::{borrow::Cow, str::FromStr};

use weftc_core::{Diagnostic, Loc, Name, Result};

pub(super) struct Cursor<'a> {
    file: Name,
    text: &'a [u8],
    pub(super) at: usize,
    line_starts: Vec<usize>,
}

/// What follows `%`, `@` or `$`, or comes before the colon of a label.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(super) enum Identifier<'a> {
    Number(u32),
    Name(Cow<'a, [u8]>),
}

impl std::fmt::Display for Identifier<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => String::from_utf8_lossy(name).fmt(f),
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-')
}

impl<'a> Cursor<'a> {
    pub(super) fn new(file: Name, text: &'a [u8]) -> Self {
        let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text);
        let ends_line =
            |at: usize, byte| byte == b'\n' || byte == b'\r' && text.get(at + 1) != Some(&b'\n');
        let breaks = text.iter().enumerate().filter(|&(at, &byte)| ends_line(at, byte));
        let line_starts = std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect();
        let mut cursor = Self { file, text, at: 0, line_starts };
        cursor.advance(0);
        cursor
    }

    pub(super) fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// Moves to the first token of a line, and tells whether it has one.
    pub(super) fn seek_line(&mut self, line: usize) -> bool {
        let start = self.line_starts[line];
        self.at =
            start + self.text[start..].iter().take_while(|b| matches!(b, b' ' | b'\t')).count();
        self.peek() > b' ' && self.peek() != b';'
    }

    pub(super) fn loc_at(&self, at: usize) -> Loc {
        let line = self.line_starts.partition_point(|&start| start <= at);
        Loc::point(self.file, line as u32, (at - self.line_starts[line - 1] + 1) as u32)
    }

    pub(super) fn error_at(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.loc_at(at), message)
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let rest = self.rest();
        let found = match rest.first() {
            None => "the end of the file".to_owned(),
            Some(byte) if !byte.is_ascii_graphic() => format!("the byte {byte:#04x}"),
            Some(&first) => {
                let continues = is_word_byte(first) || b"%@!#".contains(&first);
                let more = rest[1..].iter().take(40).take_while(|&&b| continues && is_word_byte(b));
                format!("`{}`", String::from_utf8_lossy(&rest[..=more.count()]))
            }
        };
        self.error_at(self.at, format!("expected {what}, found {found}"))
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// The next byte, or 0 at the end.
    pub(super) fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&self, distance: usize) -> u8 {
        self.text.get(self.at + distance).copied().unwrap_or(0)
    }

    /// Steps over `count` bytes, and the blanks and comments after them.
    pub(super) fn advance(&mut self, count: usize) {
        self.at += count;
        loop {
            let rest = self.rest();
            self.at += match rest {
                [b' ' | b'\n' | b'\t' | b'\r', ..] => 1,
                [b';', ..] => {
                    rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len())
                }
                [b'/', b'*', body @ ..] => match body.windows(2).position(|end| end == b"*/") {
                    Some(length) => length + 4,
                    None => return,
                },
                _ => return,
            };
        }
    }

    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    pub(super) fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(byte)))) }
    }

    /// The keyword, number or bare name here, which may be empty.
    pub(super) fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
        std::str::from_utf8(&rest[..length]).unwrap_or_default()
    }

    pub(super) fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Takes the word here if `classify` knows it.
    pub(super) fn eat_known<T>(
        &mut self,
        classify: impl FnOnce(&'a str) -> Option<T>,
    ) -> Option<T> {
        let word = self.peek_word();
        let known = classify(word).filter(|_| !word.is_empty())?;
        self.advance(word.len());
        Some(known)
    }

    pub(super) fn eat_any(&mut self, words: &[&str]) -> Option<&'a str> {
        self.eat_known(|word| words.contains(&word).then_some(word))
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let is_there =
            self.rest().starts_with(word.as_bytes()) && !is_word_byte(self.peek_at(word.len()));
        if is_there {
            self.advance(word.len());
        }
        is_there
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Takes a comma and `word`, or nothing.
    pub(super) fn eat_clause(&mut self, word: &str) -> bool {
        let start = self.at;
        let is_there = self.eat(b',') && self.eat_word(word);
        if !is_there {
            self.at = start;
        }
        is_there
    }

    /// Takes a comma, unless metadata follows it.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        let start = self.at;
        let is_there = self.eat(b',') && self.peek() != b'!';
        if !is_there {
            self.at = start;
        }
        is_there
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        self.eat_known(|word| word.parse().ok()).ok_or_else(|| self.expected("a number in range"))
    }

    pub(super) fn parenthesized<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(b'(')?;
        let value = inner(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let [b'"', rest @ ..] = self.rest() else { return Err(self.expected("a string")) };
        let end = rest.iter().position(|&byte| byte == b'"');
        let body = &rest[..end.ok_or_else(|| self.error_at(self.at, "this string never ends"))?];
        self.advance(body.len() + 2);
        Ok(if body.contains(&b'\\') { Cow::Owned(unescape(body)) } else { Cow::Borrowed(body) })
    }

    /// A name or number, after its sigil.
    pub(super) fn identifier(&mut self, sigil: u8) -> Result<Identifier<'a>> {
        if self.peek() != sigil {
            return Err(self.expected(&format!("a name that starts with `{}`", char::from(sigil))));
        }
        self.at += 1;
        self.bare_identifier()
    }

    fn bare_identifier(&mut self) -> Result<Identifier<'a>> {
        if self.peek() == b'"' {
            return self.string().map(Identifier::Name);
        }
        let classify = |word: &'a str| match word.parse() {
            Ok(number) => Some(Identifier::Number(number)),
            Err(_) => Some(Identifier::Name(word.as_bytes().into())),
        };
        self.eat_known(classify).ok_or_else(|| self.expected("a name"))
    }

    /// Takes `name:`, or nothing.
    pub(super) fn eat_label(&mut self) -> Option<Identifier<'a>> {
        let start = self.at;
        let may_be_label = self.peek() == b'"' || self.peek_at(self.peek_word().len()) == b':';
        let label = may_be_label.then(|| self.bare_identifier().ok()).flatten();
        let label = label.filter(|_| self.eat(b':'));
        if label.is_none() {
            self.at = start;
        }
        label
    }

    /// Steps to the next comma or closing bracket that is outside all brackets and strings.
    pub(super) fn skip_item(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                b',' | b')' | b']' | b'}' => return Ok(()),
                b'(' | b'[' | b'{' => _ = self.skip_group()?,
                b'"' => _ = self.string()?,
                _ if self.is_at_end() => return Err(self.expected("a closing bracket")),
                _ => self.advance(1),
            }
        }
    }

    /// Steps over a bracketed group, and gives the text inside it.
    pub(super) fn skip_group(&mut self) -> Result<&'a [u8]> {
        if !matches!(self.peek(), b'(' | b'[' | b'{') {
            return Err(self.expected("an opening bracket"));
        }
        let (rest, mut depth, mut is_quoted) = (self.rest(), 0usize, false);
        for (length, &byte) in rest.iter().enumerate() {
            match byte {
                b'"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth == 1 => {
                    self.advance(length + 1);
                    return Ok(&rest[1..length]);
                }
                b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
        }
        Err(self.error_at(self.at, "this bracket is never closed"))
    }
}

fn unescape(mut rest: &[u8]) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, tail) = match rest {
            [] => return bytes,
            [b'\\', b'\\', tail @ ..] => (b'\\', tail),
            [b'\\', high, low, tail @ ..]
                if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
            {
                (digit(*high) << 4 | digit(*low), tail)
            }
            [byte, tail @ ..] => (*byte, tail),
        };
        bytes.push(byte);
        rest = tail;
    }
}
