//! Alias and dependence analysis, for `llvm` pointers and `memref`s in structured code.
//!
//! Each address is a polynomial over iteration numbers and opaque values. Two accesses are
//! independent when their objects differ, when a common divisor keeps them apart, or when the ranges
//! of their variables do. Address arithmetic is taken not to wrap round 64 bits; narrower arithmetic
//! may wrap unless its flags or its ranges say otherwise. Whatever is unknown is a conflict.

mod access;
mod alias;
mod carried;
mod dependence;
mod expand;
mod flagged;
mod footprint;
mod loops;
mod poly;
mod range;

pub use access::{Access, Subscripts};
pub use alias::root_inputs;
pub use carried::{Carried, Induction, Reduction, is_defined_in};
pub use dependence::{Dependences, Direction, Order};
pub use flagged::without_poison_flags;
pub use loops::{is_loop, loops_of};
