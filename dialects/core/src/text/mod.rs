//! MLIR text: the parser, the printer, and what a dialect needs to spell its own ops and types.
//!
//! Most ops state a [`Syntax::Format`](crate::declare::Syntax). The rest pair a function over an
//! [`OpParser`] with one over an [`OpPrinter`], and may use formats for the regular parts:
//!
//! ```text
//! fn parse<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
//!     p.format(op, "$input attr-dict `:` type($input)")?;
//!     op.types("results", p.arrow_types()?);
//!     op.region(p.region(op, &[])?);
//!     Ok(())
//! }
//!
//! fn print(p: &mut OpPrinter, op: Op) {
//!     p.format(op, "$input attr-dict `:` type($input)").arrow_types(op).str(" ");
//!     p.region(op.region(p.ir, 0), RegionStyle::Full);
//! }
//! ```

mod format;
pub mod limits;
mod read;
mod registry;
mod signature;
mod write;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub use read::{Argument, OpParser, OpState, Operand, Parser, parse};
pub(crate) use registry::{dialect_of, suggest};
pub use signature::{FUNCTION_SYNTAX, Signature};
pub use write::{OpPrinter, Printer, RegionStyle, print};

/// The key under which an unregistered op keeps its `<{...}>`. No file can spell an empty key.
const OPAQUE_PROPERTIES: &str = "";

#[derive(Clone, Copy, Default, Debug)]
pub struct ParseOptions {
    /// Keeps the ops, types and attributes of dialects that are not linked in.
    pub allow_unregistered: bool,
    /// The lines of the file that come before this text.
    pub line_offset: u32,
}

#[derive(Clone, Copy, Default, Debug)]
pub struct PrintOptions {
    /// Prints every op in the generic form, the only one that is safe for unverified IR.
    pub generic: bool,
    /// Prints locations.
    pub debug_info: bool,
}

fn is_word_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether a name has a dialect. For so few bytes, a loop is quicker than `contains`.
fn has_dot(name: &str) -> bool {
    name.bytes().any(|byte| byte == b'.')
}

/// An empty table with room for the values of most functions, so that it seldom has to grow.
fn value_table<K, V>() -> FxHashMap<K, V> {
    FxHashMap::with_capacity_and_hasher(200, FxBuildHasher)
}
