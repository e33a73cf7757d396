//! The operand types and attributes of elementwise arithmetic.

use weftc_core::{
    AttrKind, Type,
    declare::{
        AttrConstraint, Spelling, TypeConstraint,
        constraints::{I32_ATTR, I64_ATTR},
    },
};

use crate::{FastMath, FloatPredicate, IntPredicate, Overflow};

/// The element of a vector or tensor; any other type, a memref too, is its own.
fn lane(ty: Type) -> Type {
    if ty.is_memref() { ty } else { ty.element_or_self() }
}

/// `i1` in the shape of `ty`.
pub fn bool_like(ty: Type) -> Type {
    ty.with_element(Type::bool())
}

pub const INT_LIKE: TypeConstraint =
    TypeConstraint::new("a signless integer or index, or a vector or tensor of them", |ty| {
        lane(ty).int_width().is_some() || lane(ty).is_index()
    });
pub(crate) const FIXED_INT_LIKE: TypeConstraint =
    TypeConstraint::new("a signless integer, or a vector or tensor of them", |ty| {
        lane(ty).int_width().is_some()
    });
pub const FLOAT_LIKE: TypeConstraint =
    TypeConstraint::new("a float, or a vector or tensor of them", |ty| {
        lane(ty).float_kind().is_some()
    });
pub const BOOL_LIKE: TypeConstraint =
    TypeConstraint::new("i1, or a vector or tensor of i1", |ty| lane(ty).int_width() == Some(1));

/// Fast-math flags whose absence differs from `none`.
pub(crate) const STATED_FAST_MATH: AttrConstraint =
    AttrConstraint::new("fast-math flags, as in `#arith.fastmath<nnan,ninf>`", |attr| {
        matches!(attr.kind(), AttrKind::Dialect { name, .. } if &**name == FastMath::ATTR_NAME)
            && FastMath::from_attr(attr).is_some()
    })
    .spelled(Spelling::Stripped(FastMath::ATTR_NAME));
pub const FAST_MATH: AttrConstraint = STATED_FAST_MATH.or_default(|| FastMath::empty().into());

pub(crate) const OVERFLOW: AttrConstraint =
    AttrConstraint::new("overflow flags, as in `#arith.overflow<nsw, nuw>`", |attr| {
        matches!(attr.kind(), AttrKind::Dialect { name, .. } if &**name == Overflow::ATTR_NAME)
            && Overflow::from_attr(attr).is_some()
    })
    .spelled(Spelling::Stripped(Overflow::ATTR_NAME))
    .or_default(|| Overflow::empty().into());

pub const INT_PREDICATE: AttrConstraint = AttrConstraint::new("an i64 from 0 to 9", |attr| {
    (I64_ATTR.accepts)(attr) && IntPredicate::from_attr(attr).is_some()
})
.spelled(Spelling::Enum { words: IntPredicate::WORDS, width: 64 });

pub const FLOAT_PREDICATE: AttrConstraint = AttrConstraint::new("an i64 from 0 to 15", |attr| {
    (I64_ATTR.accepts)(attr) && FloatPredicate::from_attr(attr).is_some()
})
.spelled(Spelling::Enum { words: FloatPredicate::WORDS, width: 64 });

pub(crate) const ROUNDING_MODE: AttrConstraint =
    AttrConstraint::new("an i32 from 0 to 4", |attr| {
        (I32_ATTR.accepts)(attr) && attr.as_u64().is_some_and(|mode| mode <= 4)
    })
    .spelled(Spelling::Enum {
        words: &["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"],
        width: 32,
    });
