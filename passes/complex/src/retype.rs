//! What the passes that change types share.

use weftc_core::{Attr, AttrKind, Ir, NamedAttr, Op, Type, Value};
use weftc_structured::func;

/// An op's results, and the arguments of its blocks.
pub fn defined_values(ir: &Ir, op: Op) -> Vec<Value> {
    let blocks = op.regions(ir).into_iter().flat_map(|region| region.blocks(ir));
    blocks.flat_map(|block| block.arguments(ir)).chain(op.results(ir)).collect()
}

/// Applies `convert` to the type of each value and function inside `scope`.
pub(crate) fn everywhere(ir: &mut Ir, scope: Op, convert: impl Fn(Type) -> Type) {
    for op in scope.descendants(ir) {
        for value in defined_values(ir, op) {
            let (old, new) = (value.ty(ir), convert(value.ty(ir)));
            if new != old {
                value.set_type(ir, new);
            }
        }
        if let Some(ty) = op.cast::<func::Func>(ir).and_then(|it| it.function_type(ir).as_type()) {
            op.set_attr(ir, "function_type", Attr::ty(convert(ty)));
        }
    }
}

/// Applies `convert` to the inputs and results of a function type. Any other type stays.
pub(crate) fn signature(ty: Type, convert: impl Fn(Type) -> Type) -> Type {
    let each = |types: &[Type]| types.iter().copied().map(&convert).collect();
    ty.signature().map_or(ty, |(inputs, results)| Type::function(each(inputs), each(results)))
}

/// What a function or a call says of one argument.
pub(crate) fn argument_attrs(ir: &Ir, op: Op, index: usize) -> Vec<NamedAttr> {
    let own = op.attr(ir, "arg_attrs").and_then(|all| all.as_array()?.get(index));
    match own.map(|own| own.kind()) {
        Some(AttrKind::Dictionary(entries)) => entries.clone(),
        _ => Vec::new(),
    }
}
