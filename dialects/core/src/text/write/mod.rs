//! The printer. It writes straight into one string, and spells things as `mlir-opt` does.

mod aliases;
mod attribute;
mod elements;
mod names;
mod op;
mod types;

use std::fmt::{Display, Write};

use aliases::Aliases;
pub use op::{OpPrinter, RegionStyle};

use super::{PrintOptions, is_word_byte, is_word_start};
use crate::{Ir, Op};

/// Prints an op with the aliases that it needs. The custom form expects the op to be verified.
pub fn print(ir: &Ir, op: Op, options: &PrintOptions) -> String {
    let mut printer = OpPrinter::new(ir, op, *options);
    printer.op(op);
    printer.str("\n");
    let mut text = std::mem::take(&mut *printer).finish();
    if op.parent_op(ir).is_none() {
        text += &ir.file_metadata;
    }
    text
}

/// What follows the dot, if `name` is in `dialect`.
fn within<'a>(dialect: &str, name: &'a str) -> Option<&'a str> {
    // The dot goes first: it rules out the empty dialect, on which `memcmp` is very slow.
    let is_member = name.as_bytes().get(dialect.len()) == Some(&b'.') && name.starts_with(dialect);
    is_member.then(|| &name[dialect.len() + 1..])
}

/// Writes types, attributes and their tokens.
#[derive(Default)]
pub struct Printer {
    out: String,
    aliases: Aliases,
}

impl Printer {
    #[inline]
    pub fn str(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Writes a number or the like. Types and attributes have methods, which keep their aliases.
    pub fn display(&mut self, value: impl Display) -> &mut Self {
        write!(self.out, "{value}").expect("writing to a string cannot fail");
        self
    }

    /// Writes items with commas between.
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        item: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.joined(", ", items, item)
    }

    #[inline]
    fn joined<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, each) in items.into_iter().enumerate() {
            item(if index > 0 { self.str(separator) } else { self }, each);
        }
        self
    }

    /// Writes a quoted string.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let is_escaped = |byte: &u8| !matches!(byte, b' '..=b'~') || matches!(byte, b'"' | b'\\');
        let mut rest = bytes.as_ref();
        self.out.push('"');
        while !rest.is_empty() {
            let plain;
            (plain, rest) = rest.split_at(rest.iter().position(is_escaped).unwrap_or(rest.len()));
            self.str(str::from_utf8(plain).unwrap_or_default());
            match rest.split_off_first() {
                Some(b'\\') => self.out.push_str("\\\\"),
                Some(&byte) => self.str("\\").hex_byte(byte),
                None => {}
            }
        }
        self.str("\"")
    }

    /// Writes a name, quoted unless it is a bare identifier.
    pub fn name(&mut self, name: &str) -> &mut Self {
        let is_bare =
            name.bytes().next().is_some_and(is_word_start) && name.bytes().all(is_word_byte);
        if is_bare { self.str(name) } else { self.string(name) }
    }

    /// Writes `@name`.
    pub fn symbol(&mut self, name: &str) -> &mut Self {
        self.str("@").name(name)
    }

    fn hex_byte(&mut self, byte: u8) {
        self.out.extend(
            [byte >> 4, byte & 15].map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])),
        );
    }

    /// Faster than `display` for small numbers, which make up much of a file.
    fn number(&mut self, number: u32) -> &mut Self {
        if number >= 10 {
            self.number(number / 10);
        }
        self.out.push(char::from(b'0' + (number % 10) as u8));
        self
    }
}
