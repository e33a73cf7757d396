//! MLIR's complex dialect.
//!
//! How most of its ops round depends on their lowering, so none has a meaning here.

mod number;
mod ops;

pub use ops::*;
use weftc_core::{Type, TypeKind};

/// `complex<part>`.
pub fn complex_type(part: Type) -> Type {
    Type::new(TypeKind::Complex(part))
}

/// The type of each part, if `ty` is a complex type of floats.
pub fn part_type(ty: Type) -> Option<Type> {
    match *ty.kind() {
        TypeKind::Complex(part) if part.float_kind().is_some() => Some(part),
        _ => None,
    }
}
