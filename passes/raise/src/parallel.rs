//! Reads `scf.forall` and `scf.parallel` alike, and turns them into nests of `scf.for`.

use weftc_core::{Builder, Ir, Op, OpView, Position, Values};
use weftc_structured::{Index, scf};

use crate::emit::{Emit, body, splice, terminator};

/// Whether `op` is a parallel loop, or ends the body of one.
pub fn is_parallel(ir: &Ir, op: Op) -> bool {
    [scf::Forall::DEF, scf::InParallel::DEF, scf::Parallel::DEF, scf::Reduce::DEF]
        .contains(&op.def(ir))
}

/// The most copies that one loop becomes.
const MAX_LANES: usize = 16;

/// A loop whose iterations may run in any order.
pub struct ParallelLoop {
    /// The start, limit and step of each counter.
    pub dimensions: Vec<[Index; 3]>,
    /// Where its reductions start from.
    pub initial: Values,
    op: Op,
}

impl ParallelLoop {
    /// `None` for any other op, and for a loop that builds tensors.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let values = |group| op.operand_group(ir, group).into_iter().map(Index::Value);
        let lists: [Vec<_>; 3] = if op.is::<scf::Parallel>(ir) {
            [0, 1, 2].map(|group| values(group).collect())
        } else {
            op.cast::<scf::Forall>(ir).filter(|_| op.results(ir).is_empty())?.ranges(ir)
        };
        let dimensions = (0..lists[0].len()).map(|index| lists.each_ref().map(|list| list[index]));
        Some(Self { dimensions: dimensions.collect(), initial: op.operand_group(ir, 3), op })
    }

    /// The values of the only counter of an `scf.forall`, if they are known, and few enough to run at once.
    pub fn lanes(&self, ir: &Ir) -> Option<Vec<i64>> {
        let [bounds] = self.dimensions[..] else { return None };
        let [start, limit, step] = bounds.map(|bound| match bound {
            Index::Fixed(number) => Some(number),
            Index::Value(value) => value.constant_int(ir)?.try_into().ok(),
        });
        let step = usize::try_from(step?).ok().filter(|&step| step > 0)?;
        let counters: Vec<_> = (start?..limit?).step_by(step).take(MAX_LANES + 1).collect();
        (self.op.is::<scf::Forall>(ir) && counters.len() <= MAX_LANES).then_some(counters)
    }

    /// Replaces it with loops that run in row-major order, which is also that of each reduction.
    pub fn make_sequential(self, ir: &mut Ir) {
        let (op, mut carried) = (self.op, self.initial);
        let b = &mut Builder::before(ir, op);
        let dimensions: Vec<_> =
            self.dimensions.iter().map(|it| it.map(|at| b.index(at))).collect();
        let (mut loops, mut counters) = (Vec::new(), Vec::new());
        for bounds in dimensions {
            let (inner, block) = b.empty_for(bounds, &carried);
            loops.push((inner, b.position));
            counters.push(block.argument(b.ir, 0));
            carried = block.arguments(b.ir)[1..].into();
            b.position = Position::End(block);
        }
        let block = body(b.ir, op, 0);
        let terms = splice(b, block, &counters);
        let reducers = terminator(b.ir, block);
        for (index, (sum, term)) in carried.iter_mut().zip(terms).enumerate() {
            *sum = splice(b, body(b.ir, reducers, index), &[*sum, term])[0];
        }
        for (inner, outside) in loops.into_iter().rev() {
            b.yields(carried);
            (carried, b.position) = (inner.results(b.ir), outside);
        }
        op.replace_with(ir, &carried);
    }
}
