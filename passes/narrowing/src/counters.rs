//! The range of a loop's counter, from the loop's bounds or from the test that repeats it.

use std::iter::successors;

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Definition, Ir, Op, Use, Value};
use weftc_raise::parallel::ParallelLoop;
use weftc_structured::Index;
use weftc_structured::scf;

use crate::{
    flow::{branch_condition, choices, origins, spells},
    interval::{Ends, Interval},
    ranges::Ranges,
};

/// How many branches or copies lie between a counter and its test, at most.
const MAX_HOPS: usize = 8;

impl Ranges<'_> {
    /// `None` if `value` is no counter, or nothing bounds it.
    pub(crate) fn counter(&mut self, value: Value, width: u32) -> Option<Ends> {
        let ir = self.ir;
        let Definition::Argument(block, index) = value.definition(ir) else { return None };
        let op = block.parent_op(ir)?;
        if let Some(counted) = op.cast::<scf::For>(ir).filter(|_| index == 0) {
            let bounds = [0, 1, 2].map(|index| Index::Value(op.operand(ir, index)));
            self.counted(bounds, !counted.is_unsigned(ir), width)
        } else if let Some(parallel) = ParallelLoop::of(ir, op) {
            self.counted(*parallel.dimensions.get(index)?, true, width)
        } else {
            self.tested(value, width)
        }
    }

    fn counted(&mut self, bounds: [Index; 3], is_signed: bool, width: u32) -> Option<Ends> {
        let [start, limit, step] = bounds.map(|bound| match bound {
            Index::Fixed(number) => Some([number.into(); 2]),
            Index::Value(value) => Some(self.of(value)?.read(is_signed)),
        });
        let ([first, latest_first], [_, limit], [step, longest_step]) = (start?, limit?, step?);
        let mut last = (limit - 1).max(first);
        if first == latest_first && step == longest_step && step > 0 {
            last -= (last - first) % step;
        }
        // A step that overflows is undefined in `scf`, but one that is known to must not mislead.
        (last + step <= Interval::full(width).read(is_signed)[1]).then_some([first, last])
    }

    /// A value that starts somewhere, and moves by a constant for as long as a comparison holds.
    fn tested(&mut self, counter: Value, width: u32) -> Option<Ends> {
        let ir = self.ir;
        let [a, b] = origins(ir, counter)?[..] else { return None };
        let passed = |origin: Use| original(ir, origin.op.operand(ir, origin.index));
        let (entry, back, step) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|(entry, back)| Some((entry, back, step(ir, counter, passed(back))?)))?;
        let start = self.of(passed(entry))?;
        guards(ir, back).into_iter().find_map(|(condition, holds)| {
            let test = condition.defining_op().filter(|&op| spells::<arith::CmpI>(ir, op))?;
            let predicate = IntPredicate::from_attr(test.attr(ir, "predicate")?)?;
            let predicate = if holds { predicate } else { predicate.inverse() };
            let [x, y] = [0, 1].map(|index| original(ir, test.operand(ir, index)));
            let (tested, predicate, limit) = [(x, predicate, y), (y, predicate.swapped(), x)]
                .into_iter()
                .find(|it| it.0 == counter || it.0 == passed(back))?;
            let lead = if tested == counter { 0 } else { step.abs() };
            sweep(start, step, lead, predicate, self.of(limit)?, width)
        })
    }
}

/// The values of a counter that takes a `step` while `predicate` holds between `limit` and the value
/// that is `lead` further on.
fn sweep(
    start: Interval,
    step: i128,
    lead: i128,
    predicate: IntPredicate,
    limit: Interval,
    width: u32,
) -> Option<Ends> {
    use IntPredicate::*;
    // A counter that falls is mirrored into one that rises.
    let mirror = |[least, most]: Ends| if step < 0 { [-most, -least] } else { [least, most] };
    let is_signed = predicate.is_signed() || predicate == Ne;
    let [[first, latest_first], [least_limit, limit], [_, greatest]] =
        [start, limit, Interval::full(width)].map(|range| mirror(range.read(is_signed)));
    let (stride, distance) = (step.abs(), limit - lead - first);
    let is_met = least_limit == limit
        && latest_first + lead <= limit
        && (stride == 1 || first == latest_first && distance % stride == 0);
    let last_passing = match if step < 0 { predicate.swapped() } else { predicate } {
        Slt | Ult => limit - 1,
        Sle | Ule => limit,
        Ne if is_met => limit - stride,
        _ => return None,
    };
    let last = latest_first.max(last_passing - lead + stride);
    (last + lead <= greatest).then(|| mirror([first, last]))
}

/// The constant that `next` adds to `counter`.
fn step(ir: &Ir, counter: Value, next: Value) -> Option<i128> {
    let op = next.defining_op()?;
    let added = |index: usize| {
        let constant = op.operand(ir, 1 - index).constant_int(ir)?;
        let constant = i64::try_from(constant).ok().filter(|&it| it != 0)?;
        (original(ir, op.operand(ir, index)) == counter).then_some(i128::from(constant))
    };
    if spells::<arith::AddI>(ir, op) {
        added(0).or_else(|| added(1))
    } else if spells::<arith::SubI>(ir, op) {
        added(0).map(|step| -step)
    } else {
        None
    }
}

/// The value that `value` is only a copy of.
fn original(ir: &Ir, value: Value) -> Value {
    let source = |&value: &Value| match choices(ir, value)?[..] {
        [only] => Some(only),
        _ => None,
    };
    successors(Some(value), source).take(MAX_HOPS).last().unwrap_or(value)
}

/// Conditions, each with its outcome, that the iteration which passes `back` on has just met.
fn guards(ir: &Ir, back: Use) -> Vec<(Value, bool)> {
    if back.op.is::<scf::Yield>(ir) {
        let repeated = back.op.parent_op(ir).and_then(|op| op.cast::<scf::While>(ir));
        return Vec::from_iter(repeated.map(|it| (it.condition_op(ir).operand(ir, 0), true)));
    }
    let Some(operands) = back.op.def(ir).successor_operands else { return Vec::new() };
    let edge = (0..back.op.successors(ir).len())
        .find(|&edge| operands(back.op, ir, edge).contains(&back.index));
    let only_way_in = |&(branch, _): &(Op, usize)| {
        let block = branch.block(ir)?;
        let [predecessor] = block.predecessors(ir)[..] else { return None };
        let before = predecessor.terminator(ir)?;
        let targets = before.successors(ir);
        let edge = targets.iter().position(|&target| target == block)?;
        (!targets[edge + 1..].contains(&block)).then_some((before, edge))
    };
    let path = successors(edge.map(|edge| (back.op, edge)), only_way_in).take(MAX_HOPS);
    path.filter_map(|(branch, edge)| Some((branch_condition(ir, branch)?, edge == 0))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs every loop on 4 bits that has a constant start and limit.
    #[test]
    fn a_sweep_holds_every_value_that_the_counter_takes() {
        use IntPredicate::*;
        let mut bounded = 0;
        for (start, limit) in (-8..8).flat_map(|start| (-8..8).map(move |limit| (start, limit))) {
            for predicate in [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge] {
                let read = |x: i128| if predicate.is_signed() { (x + 8) & 15 } else { x & 15 };
                let holds = |x| match predicate {
                    Eq => read(x) == read(limit),
                    Ne => read(x) != read(limit),
                    Slt | Ult => read(x) < read(limit),
                    Sle | Ule => read(x) <= read(limit),
                    Sgt | Ugt => read(x) > read(limit),
                    Sge | Uge => read(x) >= read(limit),
                };
                for (step, ahead) in [-3, -1, 1, 2].into_iter().flat_map(|s| [(s, 0), (s, s)]) {
                    let [from, to] = [start, limit].map(|it| Interval::new([it; 2], 4));
                    let swept = sweep(from, step, i128::abs(ahead), predicate, to, 4);
                    let Some([least, most]) = swept else { continue };
                    bounded += 1;
                    for value in
                        successors(Some(start), |x| holds(x + ahead).then(|| x + step)).take(17)
                    {
                        let case = (start, step, ahead, predicate, limit);
                        assert!((value - least) & 15 <= most - least, "{value} in {case:?}");
                    }
                }
            }
        }
        assert!(bounded > 5000, "only {bounded} loops have a range");
    }
}
