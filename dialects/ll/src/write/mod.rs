//! The writer.
//!
//! Its parts give text, and report a failure on the side, so that they nest inside `format!`.

mod attributes;
mod call;
mod constant;
mod function;
mod instruction;
mod metadata;
mod module;
mod types;

use std::{
    cell::{Cell, RefCell},
    fmt::Display,
    rc::Rc,
};

use weftc_core::{Attr, Diagnostic, Ir, Loc, Map, Name, Op, Program, Result, Set, Type};
use weftc_llvm::Comdat;

use crate::spelling::quoted;

/// Writes a verified program as textual LLVM IR. All of its ops must be of the `llvm` dialect.
pub fn write(program: &Program) -> Result<String> {
    let (ir, symbols) = (&program.ir, program.symbols());
    let tables = symbols.values().filter(|op| op.is::<Comdat>(ir));
    let selectors = tables.flat_map(|table| table.descendants(ir));
    let writer = Writer {
        ir,
        comdats: selectors.filter_map(|selector| selector.symbol_name(ir)).collect(),
        symbols,
        loc: Cell::default(),
        failure: RefCell::default(),
        types: RefCell::default(),
        struct_definitions: RefCell::default(),
        intrinsics: RefCell::default(),
        metadata: RefCell::default(),
        node_numbers: RefCell::default(),
        budget: Cell::default(),
    };
    let text = writer.module(program);
    writer.failure.take().map_or(Ok(text), Err)
}

struct Writer<'a> {
    ir: &'a Ir,
    symbols: Map<Name, Op>,
    comdats: Set<Name>,
    /// Where the op that is being written is.
    loc: Cell<Loc>,
    failure: RefCell<Option<Diagnostic>>,
    types: RefCell<Map<Type, Rc<str>>>,
    /// The body of each named struct, by its spelled name.
    struct_definitions: RefCell<Map<String, String>>,
    /// The declaration of each intrinsic that is called.
    intrinsics: RefCell<Map<String, String>>,
    /// The text of each numbered metadata node.
    metadata: RefCell<Vec<String>>,
    node_numbers: RefCell<Map<Attr, usize>>,
    /// How many more parts the current constant may have.
    budget: Cell<u32>,
}

impl Writer<'_> {
    /// Notes the first failure. The text that it gives is never seen.
    fn fail(&self, message: impl Display) -> String {
        let error =
            || Diagnostic::error(self.loc.get(), format!("cannot write LLVM IR: {message}"));
        self.failure.borrow_mut().get_or_insert_with(error);
        String::new()
    }

    fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    fn enter(&self, op: Op) {
        self.loc.set(op.loc(self.ir).or(self.loc.get()));
    }

    /// `word` with a space after it, if the op has the attribute `key`.
    fn flag(&self, op: Op, key: &str, word: &'static str) -> String {
        op.attr(self.ir, key).map(|_| format!("{word} ")).unwrap_or_default()
    }

    fn number(&self, op: Op, key: &str) -> Option<i128> {
        op.attr(self.ir, key)?.as_int()
    }

    fn list(&self, op: Op, key: &str) -> &'static [Attr] {
        op.attr(self.ir, key).and_then(Attr::as_array).unwrap_or_default()
    }

    /// `align N` if the op states an alignment. To MLIR, 0 states none.
    fn alignment(&self, op: Op) -> Option<String> {
        let bytes = self.number(op, "alignment").filter(|&bytes| bytes != 0)?;
        Some(format!("align {}", self.checked_alignment(bytes)))
    }

    fn checked_alignment(&self, bytes: i128) -> i128 {
        if !(1..=1 << 32).contains(&bytes) || bytes.count_ones() != 1 {
            self.fail(format_args!("the alignment {bytes} is no power of 2 from 1 to 2^32"));
        }
        bytes
    }

    /// `addrspace(N)`, unless it is the default.
    fn address_space(&self, space: i128) -> Option<String> {
        if !(0..1 << 24).contains(&space) {
            self.fail(format_args!("the address space {space} does not fit in 24 bits"));
        }
        (space != 0).then(|| format!("addrspace({space})"))
    }

    /// `@name`, for a symbol that no verifier has looked up.
    fn known_symbol(&self, name: Name) -> String {
        if !self.symbols.contains_key(&name) {
            self.fail(format_args!("`@{name}` is not declared"));
        }
        symbol(name)
    }

    /// A string attribute, in quotes.
    fn string(&self, op: Op, key: &str) -> Option<String> {
        op.attr(self.ir, key)?.as_bytes().map(quoted)
    }
}

/// A name after its sigil, in quotes if it needs them.
fn identifier(sigil: char, name: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    match name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(is_plain) {
        true => format!("{sigil}{}", String::from_utf8_lossy(name)),
        false => format!("{sigil}{}", quoted(name)),
    }
}

fn symbol(name: Name) -> String {
    identifier('@', name.as_bytes())
}

fn join<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        _ = write!(text, "{}{item}", if index == 0 { "" } else { ", " });
    }
    text
}

/// Each word with a space after it.
fn spaced<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    let words = words.into_iter().filter(|word| !word.as_ref().is_empty());
    words.fold(String::new(), |text, word| text + word.as_ref() + " ")
}

/// The parameters of a dialect attribute, without their keys.
fn parameters(attr: Attr) -> Vec<Attr> {
    match attr.kind() {
        weftc_core::AttrKind::Dialect { params, .. } => {
            params.iter().map(|param| param.value).collect()
        }
        _ => Vec::new(),
    }
}

/// A bare word or a string.
fn word(attr: Attr) -> Option<&'static str> {
    match attr.kind() {
        weftc_core::AttrKind::Keyword(word) => Some(word.as_str()),
        _ => attr.as_str(),
    }
}
