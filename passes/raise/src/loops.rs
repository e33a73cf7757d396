//! The do-while form of `scf.while`: all work in the first region, and none in the second.

use weftc_core::{Block, Builder, Definition, Ir, Op, Position, Value, Values};
use weftc_structured::scf;

use crate::emit::{Emit, body, inline_block, terminator, yielded};

pub(crate) struct DoWhile {
    pub(crate) op: Op,
    pub(crate) body: Block,
    /// Whether another iteration follows.
    pub(crate) again: Value,
    /// The next value of each of the body's arguments.
    pub(crate) next: Values,
    /// What each result is in the last iteration.
    pub(crate) last: Values,
}

impl DoWhile {
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<Self> {
        let after = op.is::<scf::While>(ir).then(|| body(ir, op, 1))?;
        if after.first_op(ir) != after.last_op(ir) {
            return None;
        }
        let body = body(ir, op, 0);
        let mut last = terminator(ir, body).operands(ir);
        let again = last.remove(0);
        let next = yielded(ir, after).into_iter().map(|value| match value.definition(ir) {
            Definition::Argument(block, index) if block == after => last[index],
            _ => value,
        });
        Some(Self { op, body, again, next: next.collect(), last })
    }

    /// Whether the loop computes this value.
    pub(crate) fn defines(&self, ir: &Ir, value: Value) -> bool {
        let outer = |block: &Block| block.parent_op(ir)?.block(ir);
        std::iter::successors(value.block(ir), outer).any(|block| block == self.body)
    }
}

/// Gives an `scf.while` the do-while form, by moving its second region under an `scf.if`.
pub(crate) fn gather(ir: &mut Ir, op: Op) {
    if DoWhile::of(ir, op).is_some() {
        return;
    }
    let after = body(ir, op, 1);
    let condition = terminator(ir, body(ir, op, 0));
    let mut forwarded = condition.operands(ir);
    for (argument, &value) in after.arguments(ir).into_iter().zip(&forwarded[1..]) {
        argument.replace_uses_with(ir, value);
    }
    let (guard, [then, otherwise]) = Builder::before(ir, condition).empty_if(forwarded[0]);
    let next = inline_block(ir, after, Position::End(then));
    let (mut idle, mut passed) = (Values::new(), Values::new());
    for value in &next {
        let ty = value.ty(ir);
        idle.push(Builder::before(ir, op).poison(ty));
        forwarded.push(guard.add_result(ir, ty));
        passed.push(after.add_argument(ir, ty));
        op.add_result(ir, ty);
    }
    condition.set_operands(ir, &forwarded);
    terminator(ir, after).set_operands(ir, &passed);
    let loc = op.loc(ir);
    Builder::new(ir, Position::End(then), loc).yields(next);
    Builder::new(ir, Position::End(otherwise), loc).yields(idle);
}
