//! Lowers complex arithmetic, to scalar code or to library calls.

mod function;

pub use function::{Function, Range};
