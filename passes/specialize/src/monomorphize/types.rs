//! Walks over LLZK's types, and over the places where an op states them.

use weftc_core::{Attr, Ir, Op, Result, Type, Value};
use weftc_llzk::{ArrayType, PodType, StructType};

/// `ty` with `replace` applied to each type that it holds directly.
pub(super) fn map_inner(ty: Type, replace: &mut dyn FnMut(Type) -> Result<Type>) -> Result<Type> {
    Ok(if let Some(array) = ArrayType::of(ty) {
        ArrayType { element: replace(array.element)?, ..array }.ty()
    } else if let Some(component) = StructType::of(ty) {
        let arguments = component.arguments.iter().map(|&argument| match argument.as_type() {
            Some(ty) => replace(ty).map(Attr::ty),
            None => Ok(argument),
        });
        StructType { arguments: &arguments.collect::<Result<Vec<_>>>()?, ..component }.ty()
    } else if let Some(mut pod) = PodType::of(ty) {
        for (_, record) in &mut pod.records {
            *record = replace(*record)?;
        }
        pod.ty()
    } else if let Some((inputs, results)) = ty.signature() {
        let mut all = |types: &[Type]| types.iter().map(|&ty| replace(ty)).collect::<Result<_>>();
        Type::function(all(inputs)?, all(results)?)
    } else {
        ty
    })
}

/// `ty` with `replace` applied to each struct that is no argument of another.
pub(super) fn map_structs(ty: Type, replace: &mut dyn FnMut(Type) -> Result<Type>) -> Result<Type> {
    match StructType::of(ty) {
        Some(_) => replace(ty),
        None => map_inner(ty, &mut |inner| map_structs(inner, replace)),
    }
}

/// The dimensions, arguments and types that `ty` holds directly.
pub(super) fn parts(ty: Type) -> Vec<Attr> {
    if let Some(array) = ArrayType::of(ty) {
        array.dimensions.iter().copied().chain([Attr::ty(array.element)]).collect()
    } else if let Some(component) = StructType::of(ty) {
        component.arguments.to_vec()
    } else if let Some(pod) = PodType::of(ty) {
        pod.records.iter().map(|&(_, record)| Attr::ty(record)).collect()
    } else {
        Vec::new()
    }
}

/// The structs in `ty`, each after those among its arguments.
pub(super) fn structs_in(ty: Type) -> Vec<Type> {
    let inner = parts(ty).into_iter().filter_map(Attr::as_type).flat_map(structs_in);
    inner.chain(StructType::of(ty).map(|_| ty)).collect()
}

/// A definition and the ops in it.
pub(super) fn ops_of(ir: &Ir, definition: Op) -> Vec<Op> {
    let mut ops = definition.descendants(ir);
    ops.insert(0, definition);
    ops
}

/// The results of `op`, and the arguments of its blocks.
pub(super) fn defined_values(ir: &Ir, op: Op) -> impl Iterator<Item = Value> {
    let blocks = op.regions(ir).into_iter().flat_map(|region| region.blocks(ir));
    op.results(ir).into_iter().chain(blocks.flat_map(|block| block.arguments(ir)))
}

/// The attribute of a call that lists its template arguments.
pub(super) const CALL_ARGUMENTS: &str = "templateParams";

/// The attributes of `op` in which a parameter may stand.
pub(super) fn parametric_attrs(ir: &Ir, op: Op) -> impl Iterator<Item = (&'static str, Attr)> {
    let attrs = op.attrs(ir).into_iter().map(|(key, value)| (key.as_str(), value));
    attrs.filter(|&(key, value)| {
        value.as_type().is_some() || [CALL_ARGUMENTS, "tableOffset"].contains(&key)
    })
}
