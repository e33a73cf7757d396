//! Lowers complex arithmetic, to scalar code or to library calls.

mod abi;
mod function;
mod library;

pub use function::{Function, Range};
pub use library::Routine;
