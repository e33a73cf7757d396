//! The types and attributes that the dialect's ops accept.

pub(crate) use weftc_arith::constraints::bool_like;
pub(crate) use weftc_core::declare::{Syntax::Format, TypeRule, constraints::*};
use weftc_core::{
    Attr, AttrKind, Type, TypeKind,
    declare::{AttrConstraint, Spelling, TypeConstraint},
};

use crate::{
    ArrayType, FunctionType, StructType, address_space, attributes::only_word, fast_math_attr,
    is_void, keywords,
};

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

/// Whether LLVM has this vector type: it has one dimension, and no lanes of `index`, for one.
pub fn is_vector(ty: Type) -> bool {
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
    MASK = "a vector of i1", |ty| is_vector(ty) && lane(ty).int_width() == Some(1);
    TOKEN = "!llvm.token", |ty| ty == crate::token_type();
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
    STRINGS = "an array of strings", |attr| is_array_of(attr, |item| item.as_bytes().is_some());
    I8_ATTR = "an i8 integer", |attr| is_int_of(attr, 8);
    ADDRESS_SPACE = "a non-negative i32 integer", |attr| is_int_of(attr, 32) && attr.as_u64().is_some();
    F64_ATTR = "an f64 number", |attr| attr.value_type().is_some_and(|ty| ty.float_kind() == Some(weftc_core::FloatKind::F64));
    SYMBOLS = "an array of symbols", |attr| is_array_of(attr, |item| item.as_symbol().is_some());
    I32_LIST = "an array of i32", |attr| is_array_of(attr, |item| is_int_of(item, 32));
    SYMBOL_PATH = "a symbol reference", |attr| matches!(attr.kind(), AttrKind::SymbolRef(_));
    FUNCTION_TYPE = "an LLVM function type", |attr| attr.as_type().and_then(FunctionType::of).is_some();
    LLVM_TYPE = "an LLVM type", |attr| attr.as_type().is_some_and(is_compatible);
    VALUE_TYPE = "the type of an LLVM value", |attr| attr.as_type().is_some_and(is_value_type);
    LINKAGE = "#llvm.linkage", |attr| is_named(attr, "llvm.linkage");
    MEMORY_EFFECTS = "#llvm.memory_effects", |attr| is_named(attr, "llvm.memory_effects");
}

pub(crate) const BYTES_ATTR: AttrConstraint =
    AttrConstraint::new("a string", |attr| attr.as_bytes().is_some()).spelled(Spelling::Untyped);
pub(crate) const FAST_MATH: AttrConstraint =
    AttrConstraint::new("#llvm.fastmath", |attr| is_named(attr, "llvm.fastmath"))
        .or_default(|| fast_math_attr(&[]));
pub(crate) const OVERFLOW: AttrConstraint =
    AttrConstraint::new("overflow flags", |attr| matches!(attr.as_int(), Some(0..4)))
        .or_default(no_flags)
        .upgraded_by(upgrade_overflow);
pub(crate) const NO_WRAP: AttrConstraint =
    AttrConstraint::new("no-wrap flags", |attr| matches!(attr.as_int(), Some(0..8)))
        .or_default(no_flags)
        .upgraded_by(upgrade_inbounds);

/// The flags were once the attribute `#llvm.overflow<...>`.
fn upgrade_overflow(attrs: &mut [weftc_core::NamedAttr]) {
    const SPELLINGS: [(&[&str], i128); 5] =
        [(&["none"], 0), (&["nsw"], 1), (&["nuw"], 2), (&["nsw", "nuw"], 3), (&["nuw", "nsw"], 3)];
    for (key, value) in attrs.iter_mut().filter(|(_, value)| is_named(*value, "llvm.overflow")) {
        let spells = |words: &[&'static str]| {
            Attr::keywords("llvm.overflow", words.iter().copied()) == *value
        };
        if &**key == "overflowFlags"
            && let Some(&(_, bits)) = SPELLINGS.iter().find(|(words, _)| spells(words))
        {
            *value = Attr::int(bits, Type::int(32));
        }
    }
}

/// The only flag was once the unit attribute `inbounds`.
fn upgrade_inbounds(attrs: &mut [weftc_core::NamedAttr]) {
    for attr in
        attrs.iter_mut().filter(|(key, value)| &**key == "inbounds" && *value == Attr::unit())
    {
        *attr = ("noWrapFlags".into(), Attr::int(3, Type::int(32)));
    }
}

fn no_flags() -> Attr {
    Attr::int(0, Type::int(32))
}

pub(crate) const CALLING_CONVENTION: AttrConstraint =
    AttrConstraint::new("a calling convention", |attr| {
        is_named(attr, "llvm.cconv") && only_word(attr).is_some_and(keywords::is_calling_convention)
    })
    .spelled(Spelling::Word("llvm.cconv"))
    .or_default(|| Attr::keywords("llvm.cconv", ["ccc"]));

pub(crate) const TAIL_CALL: AttrConstraint = AttrConstraint::new("a tail call kind", |attr| {
    is_named(attr, "llvm.tailcallkind")
        && matches!(only_word(attr), Some("none" | "tail" | "musttail" | "notail"))
})
.spelled(Spelling::Word("llvm.tailcallkind"))
.or_default(|| Attr::keywords("llvm.tailcallkind", ["none"]));

macro_rules! enumerations {
    ($($name:ident = $summary:literal;)*) => {$(
        pub(crate) const $name: AttrConstraint =
            AttrConstraint::new($summary, |attr| is_int_of(attr, 64) && keywords::$name.word(attr).is_some())
                .spelled(Spelling::Enum { words: keywords::$name.0, width: 64 });
    )*};
}

enumerations! {
    INT_PREDICATE = "an integer predicate";
    FLOAT_PREDICATE = "a float predicate";
    ORDERING = "an atomic ordering";
    ATOMIC_OPERATION = "an atomic operation";
    COMDAT_KIND = "a comdat kind";
    UNNAMED_ADDR = "an unnamed_addr kind";
    VISIBILITY = "a visibility";
    ASM_DIALECT = "an assembly dialect";
}

/// An enumeration whose first word goes without saying.
pub(crate) const fn or_first(enumeration: AttrConstraint) -> AttrConstraint {
    enumeration.or_default(|| Attr::i64(0))
}

/// The attribute `name`, which a format spells as `<...>`.
macro_rules! stripped {
    ($name:literal) => {
        weftc_core::declare::AttrConstraint::new(concat!("#", $name), |attr| is_named(attr, $name))
            .spelled(weftc_core::declare::Spelling::Stripped($name))
    };
}
pub(crate) use stripped;
