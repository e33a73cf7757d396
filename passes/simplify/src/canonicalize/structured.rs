//! Dissolves `scf` ops whose course is known.

use weftc_core::{Block, Ir, Op, Position, Value, Values};
use weftc_raise::emit::inline_block;
use weftc_structured::scf;

use super::fold::bits;

pub(super) fn fold(ir: &mut Ir, op: Op) -> bool {
    let Some(results) = dissolve(ir, op) else { return false };
    op.replace_with(ir, &results);
    true
}

/// Moves what would run out of `op`, and gives the values of its results.
fn dissolve(ir: &mut Ir, op: Op) -> Option<Values> {
    if let Some(repeat) = op.cast::<scf::For>(ir) {
        let inits = &op.operands(ir)[3..];
        if !runs_once(ir, repeat)? {
            return Some(inits.into());
        }
        let arguments = [&[repeat.lower_bound(ir)], inits].concat();
        Some(run(ir, op, repeat.body_block(ir), &arguments))
    } else if let Some(repeat) = op.cast::<scf::While>(ir) {
        let ends = repeat.condition_op(ir).condition(ir).constant_int(ir)? == 0;
        ends.then(|| run(ir, op, repeat.before_block(ir), &op.operands(ir))[1..].into())
    } else if let Some(switch) = op.cast::<scf::IndexSwitch>(ir) {
        let index = bits(ir, switch.index(ir))? as i64;
        let case = switch.cases(ir).into_iter().find(|&(value, _)| value == index);
        let arm = case.map_or(switch.default_region(ir), |(_, region)| region).entry(ir)?;
        Some(run(ir, op, arm, &[]))
    } else {
        let once = op.cast::<scf::ExecuteRegion>(ir).filter(|op| op.no_inline(ir).is_none())?;
        let [body] = once.body(ir).blocks(ir).collect::<Vec<_>>()[..] else { return None };
        body.last_op(ir)?.is::<scf::Yield>(ir).then(|| run(ir, op, body, &[]))
    }
}

/// `true` for one trip, `false` for none, and `None` for any other or an unknown count.
fn runs_once(ir: &Ir, op: scf::For) -> Option<bool> {
    if op.lower_bound(ir) == op.upper_bound(ir) {
        return Some(false);
    }
    let number = |value: Value| {
        let (bits, scalar) = (bits(ir, value)?, value.ty(ir).scalar()?);
        Some(if op.is_unsigned(ir) { i128::from(bits) } else { scalar.sign_extend(bits).into() })
    };
    let span = number(op.upper_bound(ir))? - number(op.lower_bound(ir))?;
    if span <= 0 { Some(false) } else { (span <= number(op.step(ir))?).then_some(true) }
}

fn run(ir: &mut Ir, op: Op, block: Block, arguments: &[Value]) -> Values {
    for (parameter, &argument) in block.arguments(ir).into_iter().zip(arguments) {
        parameter.replace_uses_with(ir, argument);
    }
    inline_block(ir, block, Position::Before(op))
}
