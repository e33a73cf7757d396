//! Whether types can agree, and what that says of a template's parameters.

use num_bigint::BigInt;
use weftc_core::{Attr, AttrKind, Ir, Name, Op, Result, Type, Value, fail};

use crate::{
    ArrayType, Bindings, FeltType, PodType, StructType, felt, symbols::segments, type_variable,
    wildcard,
};

/// Whether some binding of parameters could make the types equal.
pub fn unify(a: Type, b: Type) -> bool {
    a == b || match_types(a, b, &mut |_, _| true)
}

/// Binds the parameters in `pattern` to what `actual` has in their places, and says whether the types
/// unify under `bindings`.
///
/// A `?` binds nothing. A value that is still open, such as a symbol, gives way to one that is not.
pub fn infer(pattern: Type, actual: Type, bindings: &mut Bindings) -> bool {
    match_types(pattern, actual, &mut |name, value| {
        if value == wildcard() {
            return true;
        }
        let bound = bindings.entry(name).or_insert(value);
        let agrees = match_arguments(*bound, value, &mut |_, _| true);
        if agrees && !is_concrete(*bound) && (is_concrete(value) || *bound == wildcard()) {
            *bound = value;
        }
        agrees
    })
}

/// Whether an argument of a template has no symbol, type variable, affine map or `?` in it.
pub fn is_concrete(argument: Attr) -> bool {
    let Some(ty) = argument.as_type() else { return !is_open(argument) };
    if let Some(array) = ArrayType::of(ty) {
        array.dimensions.iter().all(|&size| !is_open(size)) && is_concrete(Attr::ty(array.element))
    } else if let Some(component) = StructType::of(ty) {
        component.arguments.iter().all(|&argument| is_concrete(argument))
    } else if let Some(pod) = PodType::of(ty) {
        pod.records.iter().all(|&(_, ty)| is_concrete(Attr::ty(ty)))
    } else {
        type_variable(ty).is_none()
    }
}

fn is_open(attr: Attr) -> bool {
    matches!(attr.kind(), AttrKind::SymbolRef(_) | AttrKind::AffineMap(_)) || attr == wildcard()
}

/// Hears what stands opposite each parameter of the first type, and says whether it may.
type Bind<'a> = &'a mut dyn FnMut(Name, Attr) -> bool;

fn match_types(a: Type, b: Type, bind: Bind) -> bool {
    let all = |a: &[Attr], b: &[Attr], bind: Bind| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| match_arguments(a, b, bind))
    };
    if let Some(name) = type_variable(a) {
        bind(name, Attr::ty(b))
    } else if let Some((a, b)) = FeltType::of(a).zip(FeltType::of(b)) {
        a == b || a.field.is_none() || b.field.is_none()
    } else if let Some((a, b)) = ArrayType::of(a).zip(ArrayType::of(b)) {
        let rank = a.dimensions.len().min(b.dimensions.len());
        // A type variable among the elements may stand for the last dimensions too.
        let rest = |array: ArrayType| match &array.dimensions[rank..] {
            [] => array.element,
            dimensions => ArrayType { dimensions, ..array }.ty(),
        };
        all(&a.dimensions[..rank], &b.dimensions[..rank], bind)
            && match_types(rest(a), rest(b), bind)
    } else if let Some((a, b)) = StructType::of(a).zip(StructType::of(b)) {
        match a.name == b.name {
            true => all(a.arguments, b.arguments, bind),
            false => may_specialize(a, b) || may_specialize(b, a),
        }
    } else if let Some((a, b)) = PodType::of(a).zip(PodType::of(b)) {
        a.records.len() == b.records.len()
            && a.records
                .iter()
                .zip(&b.records)
                .all(|(a, b)| a.0 == b.0 && match_types(a.1, b.1, bind))
    } else {
        a == b || type_variable(b).is_some()
    }
}

fn match_arguments(a: Attr, b: Attr, bind: Bind) -> bool {
    if let Some(name) = a.as_symbol().or_else(|| type_variable(a.as_type()?)) {
        bind(name, b)
    } else if let Some((a, b)) = a.as_type().zip(b.as_type()) {
        match_types(a, b, bind)
    } else {
        let is_variable = b.as_type().and_then(type_variable).is_some();
        a == b || is_open(a) || is_open(b) || is_variable || may_be_one_number(a, b)
    }
}

/// Whether `clone` is named as a specialization of `source`. Rolled types keep the source's name, and
/// so meet the clones that they stand for.
fn may_specialize(clone: StructType, source: StructType) -> bool {
    let name = |ty: StructType| segments(ty.name).last().map(|name| name.as_str());
    let origin = name(clone).and_then(|name| name.rsplit_once("__spec_"));
    clone.arguments.is_empty() && origin.is_some_and(|(origin, _)| Some(origin) == name(source))
}

/// A typed param converts its argument, so `1`, `true` and `#felt<const 1>` may be one value.
fn may_be_one_number(a: Attr, b: Attr) -> bool {
    let number = |attr: Attr| {
        felt::constant_of(attr).map(|felt| felt.0.clone()).or(attr.as_int().map(BigInt::from))
    };
    number(a).zip(number(b)).is_some_and(|(a, b)| a == b)
}

/// Fails at `op` unless the type of `value` unifies with `expected`.
pub(crate) fn expect_unifies(op: Op, ir: &Ir, value: Value, expected: Type) -> Result<()> {
    let (name, actual) = (op.def(ir).name, value.ty(ir));
    if !unify(actual, expected) {
        fail!(
            op.loc(ir),
            "`{name}` needs a value of type {expected}, but has one of type {actual}"
        );
    }
    Ok(())
}

/// Verifies that the two operands of `op` have types that unify.
pub(crate) fn verify_pair(op: Op, ir: &Ir) -> Result<()> {
    expect_unifies(op, ir, op.operand(ir, 1), op.operand(ir, 0).ty(ir))
}
