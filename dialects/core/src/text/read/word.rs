//! Short words as the keys of tables.

use std::hash::{Hash, Hasher};

/// The name of a value, a block or a simple type. Most have a few bytes, which a loop hashes and
/// compares in less time than the call that `str` makes.
#[derive(Clone, Copy, Eq, PartialOrd, Ord)]
pub(super) struct Word<'a>(pub(super) &'a str);

impl PartialEq for Word<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.bytes().zip(other.0.bytes()).all(|(a, b)| a == b)
    }
}

impl Hash for Word<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        for bytes in self.0.as_bytes().chunks(8) {
            state.write_u64(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }
}
