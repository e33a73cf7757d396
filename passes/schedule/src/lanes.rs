//! What the consecutive iterations of a loop, its lanes, can do once for all of them.

use weftc_core::{Block, Effect, Ir, Map, Op, Set, Value};
use weftc_raise::emit::yielded;
use weftc_structured::scf;

/// How one op of a loop is emitted for several lanes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Role {
    /// Once, as it gives every lane the same.
    Shared,
    /// Once for each lane, with all that it holds.
    Replicated,
    /// A loop or a selection that all lanes go through together.
    Jammed,
}

pub(crate) struct Lanes {
    /// The ops of the body and of jammed ops, without terminators.
    pub(crate) roles: Map<Op, Role>,
    varying: Set<Value>,
}

impl Lanes {
    pub(crate) fn of(ir: &Ir, counted: scf::For, steady_loads: &Set<Op>, jams: bool) -> Self {
        let body = counted.body_block(ir);
        let lanes =
            Self { roles: Map::default(), varying: body.arguments(ir).into_iter().collect() };
        let mut spread = Spread { ir, steady_loads, jams, lanes };
        loop {
            let known = spread.lanes.varying.len();
            spread.lanes.roles.clear();
            spread.block(body);
            if spread.lanes.varying.len() == known {
                return spread.lanes;
            }
        }
    }

    pub(crate) fn varies(&self, value: Value) -> bool {
        self.varying.contains(&value)
    }

    pub(crate) fn is_jammed(&self, op: Op) -> bool {
        self.roles.get(&op) == Some(&Role::Jammed)
    }

    /// Whether an op, at any depth, has a copy in each lane.
    pub(crate) fn is_replicated(&self, ir: &Ir, op: Op) -> bool {
        let mut chain = [op].into_iter().chain(op.ancestors(ir));
        chain.find_map(|op| self.roles.get(&op)) == Some(&Role::Replicated)
    }

    /// Numbers the ops of a block by when they run. The ops between two jammed ones have one even
    /// number, and run lane after lane; a jammed op has an odd one.
    pub(crate) fn stages(&self, ir: &Ir, block: Block) -> Map<Op, usize> {
        let mut stage = 0;
        let number = |op| {
            let jammed = usize::from(self.is_jammed(op));
            stage += 2 * jammed;
            (op, stage - jammed)
        };
        block.ops(ir).map(number).collect()
    }
}

/// One pass that spreads variation from operands to results.
struct Spread<'a> {
    ir: &'a Ir,
    steady_loads: &'a Set<Op>,
    jams: bool,
    lanes: Lanes,
}

impl Spread<'_> {
    fn block(&mut self, block: Block) {
        let ir = self.ir;
        for op in block.ops(ir).filter(|&op| Some(op) != block.terminator(ir)) {
            let role = if self.jams && self.can_jam(op) {
                self.jam(op);
                Role::Jammed
            } else if op.descendants(ir).into_iter().chain([op]).all(|op| self.is_uniform(op)) {
                Role::Shared
            } else {
                self.lanes.varying.extend(op.results(ir));
                Role::Replicated
            };
            self.lanes.roles.insert(op, role);
        }
    }

    fn is_uniform(&self, op: Op) -> bool {
        let ir = self.ir;
        let repeats = matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap | Effect::Regions);
        (repeats || self.steady_loads.contains(&op))
            && !op.operands(ir).iter().any(|&operand| self.lanes.varies(operand))
    }

    /// Whether `op` is a loop with the same range in all lanes, or a selection on their way to one.
    fn can_jam(&self, op: Op) -> bool {
        let ir = self.ir;
        let agree = |count| (0..count).all(|index| !self.lanes.varies(op.operand(ir, index)));
        if op.is::<scf::For>(ir) {
            return agree(3);
        }
        op.is::<scf::If>(ir)
            && agree(1)
            && blocks(ir, op).any(|arm| arm.ops(ir).any(|inner| self.can_jam(inner)))
    }

    fn jam(&mut self, op: Op) {
        let ir = self.ir;
        for block in blocks(ir, op) {
            self.block(block);
            let counted = op.cast::<scf::For>(ir);
            for (index, value) in yielded(ir, block).into_iter().enumerate() {
                let init = counted.map(|counted| counted.inits(ir)[index]);
                if init.into_iter().chain([value]).any(|value| self.lanes.varies(value)) {
                    self.lanes.varying.insert(op.result(ir, index));
                    self.lanes.varying.extend(counted.map(|counted| counted.carried(ir)[index]));
                }
            }
        }
    }
}

fn blocks(ir: &Ir, op: Op) -> impl Iterator<Item = Block> + '_ {
    op.regions(ir).into_iter().flat_map(|region| region.blocks(ir))
}
