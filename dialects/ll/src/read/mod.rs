//! The reader.
//!
//! A first scan notes where named types, attribute groups and metadata nodes are defined. Each is
//! then read when it is first used, so the debug information that Weft does not keep costs little.

mod attributes;
mod body;
mod call;
mod computation;
mod constant;
mod cursor;
mod instruction;
mod literal;
mod location;
mod metadata;
mod module;
mod symbol;
mod types;

use weftc_core::{Attr, Block, Loc, Map, Name, Op, Program, Result, Type, text::limits};

use self::cursor::{Cursor, Identifier};
use crate::MAX_NESTING;

/// What the shorthands and references of a file may stand for, in bytes: this much for each of its
/// own, and [`SPARE_BYTES`] more. Without a bound, a short file could take any time and memory.
const MAX_EXPANSION: usize = 32;
const SPARE_BYTES: usize = 64 << 20;
/// About what the store needs for an op.
const OP_BYTES: usize = 512;

/// Reads a module of textual LLVM IR. `file` names it in locations and errors.
pub fn read(file: Name, text: &[u8]) -> Result<Program> {
    let cursor = Cursor::new(file, text);
    if text.starts_with(b"BC\xC0\xDE") {
        let error = cursor.error_at(0, "this is LLVM bitcode, not text");
        return Err(error.with_help("convert it with `llvm-dis`, or compile with `-S -emit-llvm`"));
    }
    let mut reader = Reader {
        cursor,
        program: Program::empty(Loc::point(file, 0, 0)),
        depth: 0,
        deepest: 0,
        allowance: MAX_EXPANSION * text.len() + SPARE_BYTES,
        zeros_packed: 0,
        index: Index::default(),
        named_types: Map::default(),
        groups: Map::default(),
        converted: Map::default(),
        scope_count: 0,
        places: location::Places::default(),
        symbols: Map::default(),
        symbol_uses: Map::default(),
        direct_calls: Vec::new(),
        comdats: None,
        labels: Map::default(),
        taken_addresses: Map::default(),
        body: body::Body::default(),
    };
    let start = reader.cursor.at;
    reader.build_index()?;
    reader.find_compile_directory()?;
    reader.cursor.at = start;
    reader.module()?;
    Ok(reader.program)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    program: Program,
    depth: u32,
    /// The greatest depth that the reader has reached, counting what it did not need to read again.
    deepest: u32,
    /// What is left of [`MAX_EXPANSION`].
    allowance: usize,
    /// The bytes that runs of zeros have added to dense data.
    zeros_packed: u64,
    index: Index<'a>,
    /// Each type, and how deep it nests.
    named_types: Map<Identifier<'a>, (Type, u32)>,
    /// Attribute groups, as the attributes of one kind of op.
    groups: Map<(u32, &'static str), attributes::FunctionAttributes>,
    /// The attributes that metadata nodes became, by their role.
    converted: Map<(u32, &'static str), (Option<Attr>, u32)>,
    /// The alias scopes and domains so far, which number themselves.
    scope_count: u32,
    places: location::Places,
    symbols: Map<Name, Op>,
    /// Where each symbol is first used.
    symbol_uses: Map<Name, usize>,
    /// Each call of a symbol, with the function type that it assumes.
    direct_calls: Vec<(Op, Name, Type)>,
    comdats: Option<Block>,
    labels: Map<Name, body::Labels<'a>>,
    /// Where the address of a function's block is first taken. An entry's index is its tag.
    taken_addresses: Map<(Name, Identifier<'a>), usize>,
    body: body::Body<'a>,
}

/// Where definitions start, after their `=`.
#[derive(Default)]
struct Index<'a> {
    types: Map<Identifier<'a>, usize>,
    groups: Map<u32, usize>,
    metadata: Map<Identifier<'a>, usize>,
}

impl<'a> Reader<'a> {
    fn build_index(&mut self) -> Result<()> {
        let (cursor, index) = (&mut self.cursor, &mut self.index);
        for line in 0..cursor.line_count() {
            if !cursor.seek_line(line) {
                continue;
            }
            let (start, sigil) = (cursor.at, cursor.peek());
            let is_repeated = match sigil {
                b'%' | b'!' => match cursor.identifier(sigil).ok().filter(|_| cursor.eat(b'=')) {
                    Some(name) if sigil == b'!' => index.metadata.insert(name, cursor.at).is_some(),
                    Some(name) if cursor.eat_word("type") => {
                        index.types.insert(name, cursor.at).is_some()
                    }
                    _ => false,
                },
                b'a' if cursor.eat_word("attributes") && cursor.eat(b'#') => {
                    let number = cursor.number()?;
                    cursor.expect(b'=')?;
                    index.groups.insert(number, cursor.at).is_some()
                }
                _ => false,
            };
            if is_repeated {
                return Err(cursor.error_at(start, "this name is already defined"));
            }
        }
        Ok(())
    }

    /// Runs `inner` one level deeper, within the limit.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach(1)?;
        self.depth += 1;
        let value = inner(self);
        self.depth -= 1;
        value
    }

    /// Accounts for `levels` of nesting below this place.
    fn reach(&mut self, levels: u32) -> Result<()> {
        if self.depth + levels > MAX_NESTING {
            let message = format!("this nests more than {MAX_NESTING} deep, or contains itself");
            return Err(self.cursor.error_at(self.cursor.at, message));
        }
        self.deepest = self.deepest.max(self.depth + levels);
        Ok(())
    }

    /// Runs `inner`, and tells how many levels it nested.
    fn measured<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, u32)> {
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let value = inner(self)?;
        let levels = self.deepest - self.depth;
        self.deepest = self.deepest.max(outer);
        Ok((value, levels))
    }

    /// Reads a definition that lies elsewhere in the file.
    fn visit<T>(&mut self, at: usize, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let resume = std::mem::replace(&mut self.cursor.at, at);
        let value = inner(self)?;
        let length = std::mem::replace(&mut self.cursor.at, resume) - at;
        self.expand(length).map(|()| value)
    }

    /// Accounts for `bytes` that the text does not spell out at this place.
    fn expand(&mut self, bytes: usize) -> Result<()> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| {
            let message = format!(
                "the splats and references of this file expand it more than {MAX_EXPANSION} times"
            );
            self.cursor.error_at(self.cursor.at, message)
        })?;
        Ok(())
    }

    /// Refuses what starts at `at` if `count` of its `things` are more than `most`.
    fn at_most(
        &self,
        at: usize,
        count: usize,
        most: usize,
        whole: &str,
        things: &str,
    ) -> Result<()> {
        limits::at_most(count, most, whole, things).map_err(|cause| self.cursor.error_at(at, cause))
    }

    /// Reads items with commas between them, and the bracket that closes them.
    fn list<T>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(close) {
            if !items.is_empty() && !self.cursor.eat(b',') {
                return Err(self.cursor.expected(&format!("`,` or `{}`", char::from(close))));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads `@name` or `$name`.
    fn symbol(&mut self, sigil: u8) -> Result<Name> {
        let start = self.cursor.at;
        match self.cursor.identifier(sigil)? {
            Identifier::Number(number) => {
                Ok(Name::new(&format!("mlir.llvm.nameless_global_{number}")))
            }
            Identifier::Name(bytes) => std::str::from_utf8(&bytes)
                .map(Name::new)
                .map_err(|_| self.cursor.error_at(start, "this symbol's name is not UTF-8")),
        }
    }

    /// Reads `@name`, which the module must define somewhere.
    fn used_symbol(&mut self) -> Result<Name> {
        let start = self.cursor.at;
        let name = self.symbol(b'@')?;
        self.symbol_uses.entry(name).or_insert(start);
        Ok(name)
    }
}
