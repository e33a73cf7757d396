//! Folding of `felt`, `bool` and `cast` ops.

use num_bigint::BigInt;
use weftc_core::{Attr, Ir, Op, Type};

use crate::{FeltType, Field, FieldOp, boolean, cast, felt};

/// The result of a verified op whose operands have these constant values.
///
/// It is `None` for an op of another dialect, for arithmetic outside one named field, for a zero
/// divisor, and for a cast whose input does not fit.
pub fn fold(op: Op, ir: &Ir, operands: &[Attr]) -> Option<Attr> {
    let ty = op.results(ir).first()?.ty(ir);
    if let Some(arithmetic) = FieldOp::of(op, ir) {
        let value = |&attr| felt::constant_of(attr).filter(|constant| constant.1 == ty);
        let values: Option<Vec<_>> =
            operands.iter().map(|attr| Some(value(attr)?.0.clone())).collect();
        return Some(felt::constant(field_of(ty)?.apply(arithmetic, &values?)?, ty));
    }
    let bit = |attr: Attr| Some(attr.as_int()? != 0);
    Some(match *operands {
        [] => op.cast::<felt::Const>(ir)?.value(ir),
        [a] if op.is::<boolean::Not>(ir) => Attr::bool(!bit(a)?),
        [a] if op.is::<cast::ToFelt>(ir) => {
            let value = BigInt::from(a.as_u64()?);
            field_of(ty)
                .is_none_or(|field| value < *field.prime())
                .then(|| felt::constant(value, ty))?
        }
        [a] if op.is::<cast::ToIndex>(ir) => Attr::int(i64::try_from(element(a)?).ok()?, ty),
        [a, b] if op.is::<boolean::And>(ir) => Attr::bool(bit(a)? & bit(b)?),
        [a, b] if op.is::<boolean::Or>(ir) => Attr::bool(bit(a)? | bit(b)?),
        [a, b] if op.is::<boolean::Xor>(ir) => Attr::bool(bit(a)? ^ bit(b)?),
        [a, b] => {
            let predicate = op.cast::<boolean::Cmp>(ir)?.predicate(ir).as_u64()?;
            let (a, b) = (element(a)?, element(b)?);
            Attr::bool(*[a == b, a != b, a < b, a <= b, a > b, a >= b].get(predicate as usize)?)
        }
        _ => return None,
    })
}

fn field_of(ty: Type) -> Option<Field> {
    Field::named(FeltType::of(ty)?.field?)
}

/// The value of a constant, reduced if its field is known.
fn element(attr: Attr) -> Option<BigInt> {
    let (value, ty) = felt::constant_of(attr)?;
    match field_of(ty) {
        Some(field) => Some(field.reduce(value)),
        None => (*value >= BigInt::ZERO).then(|| value.clone()),
    }
}

#[cfg(test)]
mod tests {
    use weftc_core::{Map, ParseOptions, parse};

    use super::*;

    #[test]
    fn folds_through_each_dialect() {
        let text = br#"!F = !felt.type<"babybear">
            %a = felt.const 2013265920 : !F
            %b = felt.mul %a, %a : !F
            %c = bool.cmp lt(%b, %a) : !F
            %d = cast.tofelt %c : i1, !F
            %e = felt.add %d, %b : !F
            %f = cast.toindex %e : !F"#;
        let program = parse("test".into(), text, &ParseOptions::default()).unwrap();
        let (ir, mut known) = (&program.ir, Map::<_, Attr>::default());
        for op in program.body().ops(ir) {
            let operands: Vec<_> = op.operands(ir).iter().map(|value| known[value]).collect();
            known.insert(op.result(ir, 0), fold(op, ir, &operands).unwrap());
        }
        assert_eq!(known[5], Attr::int(2, Type::index()));
    }
}
