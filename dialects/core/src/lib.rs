//! What Weft's dialects share: the IR store, op declarations, MLIR text and the verifier.
//!
//! Names, types, attributes and locations are interned for the life of the process, so they are
//! `Copy`, compare by address and move freely between the [`Ir`]s of different threads.

mod attribute;
mod builtin;
pub mod declare;
mod dense;
mod diagnostic;
pub mod eval;
mod float;
mod intern;
mod ir;
mod location;
mod name;
mod spelling;
pub mod text;
mod types;
mod verify;

pub use attribute::{Affine, Attr, AttrDef, AttrKind, NamedAttr, Param};
pub use builtin::{ModuleOp, Program};
pub use declare::{Effect, OpDef, OpView, Traits};
pub use diagnostic::{Diagnostic, Note, Result, Severity};
pub use float::FloatKind;
pub use ir::{
    Block, Builder, Definition, Ir, NewOp, Op, Position, Region, Use, Value, ValueMap, Values, Walk,
};
pub use location::{CompositeLoc, Loc, SourcePoint};
pub use name::Name;
pub use spelling::did_you_mean;
pub use text::{ParseOptions, PrintOptions, parse, print};
pub use types::{Signedness, Type, TypeDef, TypeKind};
pub use verify::{expect_types, verify};

#[doc(hidden)]
pub use inventory;

/// A hash map that iterates in insertion order, so that output never depends on addresses.
pub type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// A hash set that iterates in insertion order.
pub type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
