//! Alias and dependence analysis, for `llvm` pointers and `memref`s in structured code.
//!
//! Each address is a polynomial over iteration numbers and opaque values. Two accesses are
//! independent when their objects differ, when a common divisor keeps them apart, or when the bounds
//! and guards round them do. Addresses and loop bounds are taken not to wrap round 64 bits; other
//! arithmetic may wrap unless its flags or its ranges say otherwise. Whatever is unknown is a conflict.
//!
//! The iterations of an `scf.forall` or `scf.parallel` do not conflict, by those ops' meaning. So they
//! are not loops here: their counters are values that vary with the innermost loop round them.

mod access;
mod alias;
mod assume;
mod carried;
mod copies;
mod dependence;
mod exchange;
mod expand;
mod facts;
mod flagged;
mod footprint;
mod loops;
mod pair;
mod poly;
mod short;
mod sweep;

pub use access::{Access, Subscripts};
pub use alias::root_inputs;
pub use carried::{Carried, Induction, Reduction};
pub use copies::originals;
pub use dependence::{Dependences, Direction, Order};
pub use flagged::{is_disjoint_or, without_poison_flags};
pub use loops::{is_loop, loops_of};
pub use short::short_loops;
pub use sweep::{Link, Nest, Pairing, Sweeps};
