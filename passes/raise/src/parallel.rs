//! Reads `scf.forall` and `scf.parallel` alike, and turns them into nests of `scf.for`.

use weftc_core::{Builder, Ir, Op, OpView, Position, Type, Value, Values};
use weftc_structured::scf;

use crate::emit::{Emit, body, splice, terminator};

/// Whether `op` is a parallel loop, or ends the body of one.
pub fn is_parallel(ir: &Ir, op: Op) -> bool {
    [scf::Forall::DEF, scf::InParallel::DEF, scf::Parallel::DEF, scf::Reduce::DEF]
        .contains(&op.def(ir))
}

/// A start, a limit or a step.
#[derive(Clone, Copy)]
pub enum Bound {
    Fixed(i64),
    Value(Value),
}

/// A loop whose iterations may run in any order.
pub struct ParallelLoop {
    /// The start, limit and step of each counter.
    pub dimensions: Vec<[Bound; 3]>,
    /// Where its reductions start from.
    pub initial: Values,
    op: Op,
}

impl ParallelLoop {
    /// `None` for any other op, and for a loop that builds tensors.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let values = |group| op.operand_group(ir, group).into_iter().map(Bound::Value);
        let lists: [Vec<_>; 3] = if op.is::<scf::Parallel>(ir) {
            [0, 1, 2].map(|group| values(group).collect())
        } else {
            let forall = op.cast::<scf::Forall>(ir).filter(|_| op.results(ir).is_empty())?;
            let numbers = [
                forall.static_lower_bounds(ir),
                forall.static_upper_bounds(ir),
                forall.static_steps(ir),
            ];
            [0, 1, 2].map(|group| {
                let mut values = values(group);
                let bound = |&number: &i64| match number {
                    i64::MIN => values.next().expect("the verifier counts the operands"),
                    _ => Bound::Fixed(number),
                };
                numbers[group].as_int_array().unwrap_or_default().iter().map(bound).collect()
            })
        };
        let dimensions = (0..lists[0].len()).map(|index| lists.each_ref().map(|list| list[index]));
        Some(Self { dimensions: dimensions.collect(), initial: op.operand_group(ir, 3), op })
    }

    /// Replaces it with loops that run in row-major order, which is also that of each reduction.
    pub fn make_sequential(self, ir: &mut Ir) {
        let (op, mut carried) = (self.op, self.initial);
        let b = &mut Builder::before(ir, op);
        let mut value = |bound| match bound {
            Bound::Fixed(number) => b.int(number, Type::index()),
            Bound::Value(value) => value,
        };
        let dimensions: Vec<_> = self.dimensions.iter().map(|it| it.map(&mut value)).collect();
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
