//! The LLZK dialects, which describe zero-knowledge circuits. Each has a module.

pub mod array;
pub mod boolean;
pub mod cast;
pub mod constrain;
pub mod felt;
mod field;
mod fold;
pub mod function;
pub mod global;
pub mod include;
pub mod llzk;
pub mod pod;
pub mod poly;
pub mod structure;
mod syntax;
mod types;

pub use field::{Field, FieldOp};
pub use fold::fold;
pub use syntax::{MapOperands, map_operands};
pub use types::{ArrayType, FeltType, PodType, StructType, type_variable, wildcard};
