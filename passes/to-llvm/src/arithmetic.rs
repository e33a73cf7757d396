//! The `arith` and `math` ops that one `llvm` op restates.

use weftc_arith::{self as arith, FastMath, Overflow};
use weftc_core::{Attr, AttrKind, Builder, Ir, NamedAttr, NewOp, Op, OpDef, Type, Values};
use weftc_llvm as llvm;

use crate::{expansions, runtime::Runtime, types::lowered};

pub(crate) fn lower(b: &mut Builder, op: Op, runtime: &mut Runtime) -> Option<Values> {
    let ty = op.result(b.ir, 0).ty(b.ir);
    // A cast of a whole memref has no counterpart.
    if llvm::StructType::of(ty).is_some() && !op.is::<arith::Select>(b.ir) {
        return None;
    }
    let new = if op.is::<arith::Constant>(b.ir) {
        llvm::Constant::build().attr("value", constant(op.attr(b.ir, "value")?)?)
    } else if let Some(results) = expansions::expand(b, op, runtime) {
        return Some(results);
    } else {
        let def = weftc_raise::llvm_spelling(op.def(b.ir))?;
        NewOp::new(def).operands(op.operands(b.ir)).attrs(attributes(b.ir, op, def)?)
    };
    Some(b.insert(new.result(ty)).results(b.ir))
}

/// A number or dense elements, under the lowered type.
pub(crate) fn constant(value: Attr) -> Option<Attr> {
    let lane = |ty: Type| lowered(ty.element_or_self());
    match value.kind() {
        &AttrKind::Integer { value, ty } => Some(Attr::int(value, lane(ty))),
        AttrKind::WideInteger { .. } | AttrKind::Float { .. } => Some(value),
        AttrKind::DenseElements { ty, data } => {
            Some(Attr::dense(ty.with_element(lane(*ty)), data.clone()))
        }
        _ => None,
    }
}

/// An op's fast-math flags, as the `llvm` dialect spells them.
pub(crate) fn fast_math(ir: &Ir, op: Op) -> Option<NamedAttr> {
    let flags = Some(FastMath::of(op, ir)).filter(|flags| !flags.is_empty())?;
    Some(("fastmathFlags".into(), llvm::fast_math_attr(&flags.words())))
}

/// An op's attributes as `def` spells them, or `None` if one that binds has no place there.
fn attributes(ir: &Ir, op: Op, def: &OpDef) -> Option<Vec<NamedAttr>> {
    let has_slot = |def: &OpDef, key: &str| def.attrs.iter().any(|slot| slot.name == key);
    let mut attrs = Vec::new();
    for (key, value) in op.attrs(ir) {
        match key.as_str() {
            own if !has_slot(op.def(ir), own) => attrs.push((key, value)),
            FastMath::KEY => attrs.extend(fast_math(ir, op).filter(|it| has_slot(def, &it.0))),
            Overflow::KEY if Overflow::of(op, ir).is_empty() => {}
            Overflow::KEY => {
                attrs.push((key, Attr::int(Overflow::of(op, ir).bits(), Type::int(32))));
            }
            "roundingmode" if value.as_int() == Some(0) => {}
            own if has_slot(def, own) => attrs.push((key, value)),
            _ => return None,
        }
    }
    let poisons = ["is_zero_poison", "is_int_min_poison"].into_iter();
    attrs.extend(poisons.filter(|key| has_slot(def, key)).map(|it| (it.into(), Attr::bool(false))));
    Some(attrs)
}
