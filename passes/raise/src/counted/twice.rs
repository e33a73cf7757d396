//! Loops of two iterations, which clang leaves with no limit to count to.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Builder, Ir, Type, Value};

use super::{constant_difference, trips::Trips};
use crate::{
    emit::{Emit, terminator},
    loops::DoWhile,
    order::{Comparison, Sign},
};

/// The trips of a loop that goes on only in its first iteration. Each value that it carries from
/// one constant to another becomes a counter.
pub(super) fn trips(ir: &mut Ir, repeat: &mut DoWhile) -> Option<Trips> {
    runs_twice(ir, repeat).then_some(())?;
    for (index, carried) in repeat.body.arguments(ir).into_iter().enumerate() {
        let ends = [repeat.op.operand(ir, index), repeat.next[index]];
        if let [Some(first), Some(second)] = ends.map(|end| end.constant_int(ir)) {
            let b = &mut Builder::before(ir, terminator(ir, repeat.body));
            repeat.next[index] =
                b.with_constant::<arith::AddI>(carried, second.wrapping_sub(first));
        }
    }
    let b = &mut Builder::before(ir, repeat.op);
    let bounds = [0, 2, 1].map(|bound| b.int(bound, Type::int(64)));
    Some(Trips { bounds, sign: Sign::Signed, replaces: None, lands: true })
}

fn runs_twice(ir: &Ir, repeat: &DoWhile) -> bool {
    let carried = repeat.body.arguments(ir);
    // Whether a carried value has this first value, and another next.
    let leaves = |value: Value, first: Option<i128>| {
        let index = carried.iter().position(|&own| own == value)?;
        let (initial, next) = (repeat.op.operand(ir, index), repeat.next[index]);
        let step = constant_difference(ir, next, value);
        let step = step.or_else(|| next.constant_int(ir)?.checked_sub(first?))?;
        Some(step != 0 && initial.constant_int(ir)? == first?)
    };
    let test = repeat.again.defining_op().and_then(|op| Comparison::computed_by(ir, op));
    let is_twice = match test {
        Some(Comparison { predicate: IntPredicate::Eq, left, right }) => {
            leaves(left, right.constant_int(ir))
        }
        _ => {
            let index = carried.iter().position(|&own| own == repeat.again);
            let first = index.and_then(|index| repeat.op.operand(ir, index).constant_int(ir));
            leaves(repeat.again, first.filter(|&flag| flag != 0))
        }
    };
    is_twice == Some(true)
}
