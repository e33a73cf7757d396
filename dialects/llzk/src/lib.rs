//! The LLZK dialects, which describe zero-knowledge circuits. Each has a module.

mod affine;
pub mod array;
pub mod boolean;
pub mod cast;
mod constant;
pub mod constrain;
pub mod felt;
mod field;
mod fields;
mod fold;
pub mod function;
pub mod global;
pub mod include;
pub mod llzk;
pub mod pod;
pub mod poly;
mod simplify;
pub mod structure;
mod substitute;
mod symbols;
mod syntax;
mod types;
mod unify;
mod verify;

pub use affine::{AffineMap, AffineOp, AffineTerm, Poison};
pub use constant::{Constant, Felt};
pub use field::{Field, FieldOp};
pub use fields::Fields;
pub use fold::{Fold, FoldError};
pub use substitute::{Bindings, substitute, substitute_attr};
pub use symbols::Symbols;
pub use syntax::{MapOperands, map_operands};
pub use types::{ArrayType, FeltType, PodType, StructType, type_variable, wildcard};
pub use unify::{infer, is_concrete, unify};
pub use verify::verify_definition;

/// The effect of a read. It may give a new copy of an array or a pod, so two must never be merged.
const COPY_OUT: weftc_core::Effect = weftc_core::Effect::Allocate;
