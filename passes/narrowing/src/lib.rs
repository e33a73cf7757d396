//! Proves which narrowings from f32 to f16 may be fused.
//!
//! A program rounds twice: each operation to f32, and then the narrowing to f16. A mixed-precision
//! unit can absorb the operation and round once. [`form`] says where that keeps every bit.

mod bound;
mod class;
mod facts;
mod form;
mod fuse;
mod generator;
mod plan;

pub use bound::Bound;
pub use class::{Class, SINGLE_ROUNDING, narrowings};
pub use facts::Facts;
pub use form::{Form, exact, form, needs_barrier};
pub use generator::{step, waiver};
pub use plan::Fusion;
