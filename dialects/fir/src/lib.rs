//! The scalar part of Flang's FIR, in the syntax of Flang 22 and with the older `!fir.complex`.

mod ops;
mod syntax;
mod types;

pub use ops::*;
pub use types::{complex_part, pointee};
