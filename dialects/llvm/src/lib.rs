//! MLIR's `llvm` dialect: its types, its data layout and its ops, under MLIR 22's names.

mod attributes;
mod constraints;
mod initializer;
/// Shared with the reader and writer of LLVM IR, and no part of the interface.
#[doc(hidden)]
pub mod keywords;
mod layout;
mod meaning;
mod ops;
mod policy;
mod syntax;
mod types;

pub use constraints::is_vector;
pub use initializer::{InitialImage, Relocation};
pub use layout::DataLayout;
pub use ops::*;
pub use policy::{has_floating_policy, is_keyword_attribute};
pub use types::{
    ArrayType, FunctionType, StructType, address_space, fixed_vector, is_void, member_type,
    metadata_type, ptr_type, ptr_type_in, token_type, vector_type, void_type,
};
