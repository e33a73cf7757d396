//! Proves which narrowings from f32 to f16 may be fused.
//!
//! A program rounds twice: each operation to f32, and then the narrowing to f16. A mixed-precision
//! unit can absorb the operation and round once. [`form`] says where that keeps every bit.

mod bound;
mod class;
mod classify;
mod counters;
mod exact;
mod facts;
mod flow;
mod form;
mod fuse;
mod generator;
mod interval;
mod plan;
mod ranges;

pub use bound::Bound;
pub use class::{Class, SINGLE_ROUNDING, narrowings};
pub use classify::forms;
pub use exact::exact;
pub use facts::Facts;
pub use form::{Form, form, needs_barrier};
pub use generator::{step, waiver};
pub use plan::Fusion;
