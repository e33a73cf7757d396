//! Parallel loops. A short `scf.forall` becomes copies that run at once, and any other plain loops.

use weftc_core::{Builder, Ir, Map, Op, Position, Type, ValueMap};
use weftc_raise::{
    emit::{Emit, body, splice},
    parallel::{ParallelLoop, is_parallel},
};

use crate::region::MAX_OPS;

/// The copies of replicated loops. Each is an `scf.if` that is always taken, with its loop's number.
#[derive(Default)]
pub(crate) struct Lanes(Map<Op, usize>);

impl Lanes {
    pub(crate) fn dissolve_parallel_loops(ir: &mut Ir, region: Op) -> Self {
        let mut lanes = Self::default();
        let mut pending = parallel_loops(ir, region);
        if pending.is_empty() {
            return lanes;
        }
        let mut room = MAX_OPS.saturating_sub(region.descendants(ir).len());
        // Outer loops go first, so that no lane is copied.
        while let Some(op) = pending.pop() {
            let Some(parallel) = op.exists(ir).then(|| ParallelLoop::of(ir, op)).flatten() else {
                continue;
            };
            let growth = |counters: &[i64]| counters.len() * op.descendants(ir).len();
            let Some(counters) = parallel.lanes(ir).filter(|counters| growth(counters) <= room)
            else {
                parallel.make_sequential(ir);
                continue;
            };
            room -= growth(&counters);
            let number = lanes.0.len();
            for counter in counters {
                let lane = copy_iteration(ir, op, counter);
                pending.extend(parallel_loops(ir, lane));
                lanes.0.insert(lane, number);
            }
            op.erase(ir);
        }
        lanes
    }

    /// Whether two ops are in different copies of one loop.
    pub(crate) fn part(&self, ir: &Ir, a: Op, b: Op) -> bool {
        let round = |op: Op| op.ancestors(ir).filter_map(|op| self.0.get_key_value(&op));
        !self.0.is_empty() && round(a).any(|a| round(b).any(|b| a.0 != b.0 && a.1 == b.1))
    }
}

/// The first comes last, as on a stack.
fn parallel_loops(ir: &Ir, scope: Op) -> Vec<Op> {
    scope.descendants(ir).into_iter().rev().filter(|&op| is_parallel(ir, op)).collect()
}

/// Puts one iteration of `forall` before it.
fn copy_iteration(ir: &mut Ir, forall: Op, counter: i64) -> Op {
    let b = &mut Builder::before(ir, forall);
    let (always, counter) = (b.int(true, Type::bool()), b.int(counter, Type::index()));
    let (lane, [taken, skipped]) = b.empty_if(always);
    let copy = b.clone_op(forall, &mut ValueMap::default());
    b.position = Position::End(taken);
    splice(b, body(b.ir, copy, 0), &[counter]);
    b.yields([]);
    b.position = Position::End(skipped);
    b.yields([]);
    copy.erase(ir);
    lane
}
