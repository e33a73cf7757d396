//! MLIR's arith dialect, and the exact scalar arithmetic that other dialects share.
//!
//! Each meaning is total but for integer division, which traps. Where LLVM says poison, it gives
//! one fixed value: an oversized shift moves every bit out, and a float that is out of an integer's
//! range saturates. A NaN that arithmetic produces is the positive quiet NaN with no payload.

mod attributes;
mod cast;
mod compare;
mod constant;
pub mod constraints;
pub mod float;
mod float_ops;
mod integer_ops;

pub use attributes::{FastMath, FloatPredicate, IntPredicate, Overflow};
pub use cast::*;
pub use compare::*;
pub use constant::{Constant, constant};
pub use float_ops::*;
pub use integer_ops::*;
