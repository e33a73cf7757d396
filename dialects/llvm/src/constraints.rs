//! The types and attributes that the dialect's ops accept.

pub(crate) use weftc_core::declare::constraints::*;
use weftc_core::{
    Attr, AttrKind, Type, TypeKind,
    declare::{AttrConstraint, TypeConstraint},
};

use crate::{ArrayType, FunctionType, StructType, address_space, is_void, keywords};

fn is_int(ty: Type) -> bool {
    ty.int_width().is_some()
}

fn is_float(ty: Type) -> bool {
    ty.float_kind().is_some()
}

pub(crate) fn is_pointer(ty: Type) -> bool {
    address_space(ty).is_some()
}

pub(crate) fn is_aggregate(ty: Type) -> bool {
    ArrayType::of(ty).is_some() || StructType::of(ty).is_some()
}

pub(crate) fn is_vector(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Vector { shape, element, .. }
        if shape.len() == 1 && (is_int(*element) || is_float(*element) || is_pointer(*element)))
}

/// The element of an LLVM vector; any other type is its own lane.
pub(crate) fn lane(ty: Type) -> Type {
    if is_vector(ty) { ty.element_or_self() } else { ty }
}

pub(crate) fn is_compatible(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Dialect { def, .. } => def.name.starts_with("llvm."),
        _ => is_int(ty) || is_float(ty) || is_vector(ty),
    }
}

pub(crate) fn is_value_type(ty: Type) -> bool {
    is_compatible(ty) && !is_void(ty) && FunctionType::of(ty).is_none()
}

macro_rules! constraints {
    ($kind:ident: $($name:ident = $summary:literal, $accepts:expr;)*) => {
        $(pub(crate) const $name: $kind = $kind::new($summary, $accepts);)*
    };
}

constraints! { TypeConstraint:
    VALUE = "an LLVM type", is_value_type;
    INT = "a signless integer", is_int;
    FLOAT = "a float", is_float;
    PTR = "an LLVM pointer", is_pointer;
    VECTOR = "an LLVM vector", is_vector;
    AGGREGATE = "an LLVM array or struct", is_aggregate;
    NON_AGGREGATE = "an LLVM type that is no aggregate", |ty| is_value_type(ty) && !is_aggregate(ty);
    INTS = "a signless integer or a vector of them", |ty| is_int(lane(ty));
    BOOLS = "i1 or a vector of it", |ty| lane(ty).int_width() == Some(1);
    FLOATS = "a float or a vector of them", |ty| is_float(lane(ty));
    PTRS = "an LLVM pointer or a vector of them", |ty| is_pointer(lane(ty));
    INTS_OR_PTRS = "an integer, a pointer or a vector of them",
        |ty| is_int(lane(ty)) || is_pointer(lane(ty));
    BYTE = "i8", |ty| ty.int_width() == Some(8);
}

pub(crate) fn is_named(attr: Attr, expected: &str) -> bool {
    matches!(attr.kind(), AttrKind::Dialect { name, .. } if &**name == expected)
}

fn is_array_of(attr: Attr, accepts: impl Fn(Attr) -> bool) -> bool {
    attr.as_array().is_some_and(|items| items.iter().all(|&item| accepts(item)))
}

fn is_int_of(attr: Attr, width: u32) -> bool {
    matches!(attr.kind(), AttrKind::Integer { ty, .. } if ty.int_width() == Some(width))
}

constraints! { AttrConstraint:
    BYTES_ATTR = "a string", |attr| attr.as_bytes().is_some();
    STRINGS = "an array of strings", |attr| is_array_of(attr, |item| item.as_bytes().is_some());
    SYMBOLS = "an array of symbols", |attr| is_array_of(attr, |item| item.as_symbol().is_some());
    I32_LIST = "an array of i32", |attr| is_array_of(attr, |item| is_int_of(item, 32));
    SYMBOL_PATH = "a symbol reference", |attr| matches!(attr.kind(), AttrKind::SymbolRef(_));
    FUNCTION_TYPE = "an LLVM function type", |attr| attr.as_type().and_then(FunctionType::of).is_some();
    LLVM_TYPE = "an LLVM type", |attr| attr.as_type().is_some_and(is_compatible);
    FAST_MATH = "#llvm.fastmath", |attr| is_named(attr, "llvm.fastmath");
    OVERFLOW = "overflow flags", |attr| attr.as_u64().is_some_and(|bits| bits < 4);
    NO_WRAP = "no-wrap flags", |attr| attr.as_u64().is_some_and(|bits| bits < 8);
    LINKAGE = "#llvm.linkage", |attr| is_named(attr, "llvm.linkage");
    CALLING_CONVENTION = "#llvm.cconv", |attr| is_named(attr, "llvm.cconv");
    TAIL_CALL = "#llvm.tailcallkind", |attr| is_named(attr, "llvm.tailcallkind");
    MEMORY_EFFECTS = "#llvm.memory_effects", |attr| is_named(attr, "llvm.memory_effects");
    INT_PREDICATE = "an integer predicate", |attr| keywords::INT_PREDICATE.word(attr).is_some();
    FLOAT_PREDICATE = "a float predicate", |attr| keywords::FLOAT_PREDICATE.word(attr).is_some();
    ORDERING = "an atomic ordering", |attr| keywords::ORDERING.word(attr).is_some();
    ATOMIC_OPERATION = "an atomic operation", |attr| keywords::ATOMIC_OPERATION.word(attr).is_some();
    COMDAT_KIND = "a comdat kind", |attr| keywords::COMDAT_KIND.word(attr).is_some();
    UNNAMED_ADDR = "an unnamed_addr kind", |attr| keywords::UNNAMED_ADDR.word(attr).is_some();
    VISIBILITY = "a visibility", |attr| keywords::VISIBILITY.word(attr).is_some();
    ASM_DIALECT = "an assembly dialect", |attr| keywords::ASM_DIALECT.word(attr).is_some();
}
