//! What bounds the work of reading IR, whatever its syntax. `docs/limits.md` lists these.

/// How deep regions, types and attributes may nest, so that code which recurses on them is safe.
pub const NESTING: usize = 256;
/// The same for attributes and locations, counting through their aliases. Debug information forms
/// long chains.
pub(super) const ALIASED_NESTING: usize = 20_000;
/// The bits of an integer type. A constant takes memory in proportion.
pub const INTEGER_WIDTH: u32 = 1 << 16;
/// The digits of a number. Reading them takes quadratic time.
pub const DIGITS: usize = 20_000;
/// The arguments of a block, or the results of an op. The store finds each by a linear search.
pub const VALUES: usize = 10_000;
/// The operands of an op, or its successors. The store finds each by a linear search.
pub const OPERANDS: usize = 100_000;
/// The dimensions of a shape.
pub(super) const RANK: usize = 128;
/// The bytes of all listed elements in a file. Two bytes of text can stand for a wide integer.
pub(super) const ELEMENT_BYTES: usize = 1 << 29;

/// Says that `whole` has too many `things`, if their `count` is more than `most`.
#[inline]
pub fn at_most(count: usize, most: usize, whole: &str, things: &str) -> Result<(), String> {
    if count > most { Err(format!("{whole} may have at most {most} {things}")) } else { Ok(()) }
}
