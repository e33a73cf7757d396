//! Lowers complex arithmetic, to scalar code or to library calls.

mod abi;
mod boundary;
mod expand;
mod fir;
mod function;
mod library;
mod model;
mod power;
mod precise;
mod recovery;
mod retype;
mod split;
mod standard;

pub use abi::part_of;
pub(crate) use expand::expand;
pub use fir::{POINTEE, from_fir};
pub use function::{Function, Range};
pub use library::Routine;
pub use precise::{to_library, with_library_calls};
pub use retype::defined_values;
pub use standard::to_standard;
