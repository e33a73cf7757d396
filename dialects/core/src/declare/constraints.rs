//! The constraints that most dialects need.

use super::{AttrConstraint, Spelling, TypeConstraint};
use crate::{AttrKind, Type};

pub const ANY: TypeConstraint = TypeConstraint::new("any type", |_| true);
pub const I1: TypeConstraint =
    TypeConstraint::new("i1", |ty| ty.int_width() == Some(1)).only(Type::bool);
pub const INDEX: TypeConstraint = TypeConstraint::new("index", Type::is_index).only(Type::index);

pub const ANY_ATTR: AttrConstraint = AttrConstraint::new("any attribute", |_| true);
pub const UNIT_ATTR: AttrConstraint =
    AttrConstraint::new("a unit attribute", |attr| matches!(attr.kind(), AttrKind::Unit))
        .spelled(Spelling::Unit);
pub const INT_ATTR: AttrConstraint = AttrConstraint::new("an integer", |a| a.as_int().is_some());
pub const STRING_ATTR: AttrConstraint =
    AttrConstraint::new("a string", |a| a.as_str().is_some()).spelled(Spelling::Untyped);
pub const TYPE_ATTR: AttrConstraint = AttrConstraint::new("a type", |a| a.as_type().is_some());
pub const ARRAY_ATTR: AttrConstraint = AttrConstraint::new("an array", |a| a.as_array().is_some());
pub const SYMBOL_ATTR: AttrConstraint =
    AttrConstraint::new("a symbol reference", |attr| attr.as_symbol().is_some());
pub const SYMBOL_NAME_ATTR: AttrConstraint = STRING_ATTR.spelled(Spelling::SymbolName);
pub const BOOL_ATTR: AttrConstraint = int_attr::<1>("a boolean").spelled(Spelling::Full);
pub const I32_ATTR: AttrConstraint = int_attr::<32>("an i32 integer");
pub const I64_ATTR: AttrConstraint = int_attr::<64>("an i64 integer");
pub const I32_ARRAY_ATTR: AttrConstraint = int_array_attr::<32>("an `array<i32>`");
pub const I64_ARRAY_ATTR: AttrConstraint = int_array_attr::<64>("an `array<i64>`");
pub const FUNCTION_TYPE_ATTR: AttrConstraint =
    AttrConstraint::new("a function type", |a| a.as_type().and_then(Type::signature).is_some());
pub const DICTIONARIES_ATTR: AttrConstraint =
    AttrConstraint::new("an array of dictionaries", |attr| {
        let is_dictionary = |item: &crate::Attr| matches!(item.kind(), AttrKind::Dictionary(_));
        attr.as_array().is_some_and(|items| items.iter().all(is_dictionary))
    });

const fn int_attr<const WIDTH: u32>(summary: &'static str) -> AttrConstraint {
    AttrConstraint::new(
        summary,
        |attr| matches!(attr.kind(), AttrKind::Integer { ty, .. } if ty.int_width() == Some(WIDTH)),
    )
    .spelled(Spelling::Int(WIDTH))
}

const fn int_array_attr<const WIDTH: u32>(summary: &'static str) -> AttrConstraint {
    AttrConstraint::new(summary, |attr| {
        matches!(attr.kind(), AttrKind::DenseArray { element, .. } if element.int_width() == Some(WIDTH))
    })
    .spelled(Spelling::IntArray(WIDTH))
}
