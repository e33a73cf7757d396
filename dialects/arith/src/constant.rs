//! `arith.constant`.

use weftc_core::{
    Attr, AttrKind, Builder, Effect, Ir, Op, OpView, Result, Signedness, TypeKind, Value,
    declare::{AttrConstraint, Syntax, TypeRule, constraints::ANY},
    fail, op,
};

const NUMBERS: AttrConstraint =
    AttrConstraint::new("an integer, a float or elements", |attr| attr.value_type().is_some());

op! {
    /// An integer, a float, or a vector or tensor of them.
    pub Constant = "arith.constant" {
        results { result: One(ANY) }
        attrs { value = "value": One(NUMBERS) }
        traits: CONSTANT,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict $value"),
        verify: verify_constant,
        type_rules: &[TypeRule::same("result", "value")],
        result_name: constant_name,
    }
}

/// Inserts an `arith.constant`. `value` is an integer, a float or dense elements.
pub fn constant(builder: &mut Builder, value: Attr) -> Value {
    let ty = value.value_type().expect("a constant's value has a type");
    builder.value(Constant::build().attr("value", value).result(ty))
}

fn verify_constant(op: Op, ir: &Ir) -> Result<()> {
    let ty = op.result(ir, 0).ty(ir);
    if let TypeKind::Integer { signedness: Signedness::Signed | Signedness::Unsigned, .. } =
        ty.kind()
    {
        fail!(op.loc(ir), "an integer `arith.constant` must be signless, but is {ty}");
    }
    if let (TypeKind::Vector { scalable, element, .. }, AttrKind::DenseElements { data, .. }) =
        (ty.kind(), Constant::wrap(op).value(ir).kind())
        && scalable.contains(&true)
        && Some(data.len() as u32) > element.bit_width().map(|width| width.div_ceil(8))
    {
        fail!(op.loc(ir), "a constant scalable vector must be a splat");
    }
    Ok(())
}

fn constant_name(op: Op, ir: &Ir, _: usize) -> Option<String> {
    Some(match *op.attr(ir, "value")?.kind() {
        AttrKind::Integer { value, ty } => match ty.int_width() {
            Some(1) => (value != 0).to_string(),
            Some(width) => format!("c{value}_i{width}"),
            None => format!("c{value}"),
        },
        AttrKind::WideInteger { ref value, ty } => format!("c{value}_{ty}"),
        _ => "cst".into(),
    })
}
