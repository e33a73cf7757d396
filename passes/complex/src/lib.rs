//! Lowers complex arithmetic, to scalar code or to library calls.

mod abi;
mod expand;
mod function;
mod library;
mod model;
mod split;
mod standard;

pub(crate) use expand::expand;

pub use abi::part_of;
pub use function::{Function, Range};
pub use library::Routine;
pub use standard::to_standard;
