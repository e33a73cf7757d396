//! Rewrites a loop so that it carries a cell.

use weftc_analysis::is_loop;
use weftc_core::{Block, Builder, Ir, Op, Position, Set, Type, Value, ValueMap, Values};
use weftc_passes::Edit;
use weftc_raise::{
    emit::{Emit, push_operands, terminator, yielded},
    hoist::hoist,
};
use weftc_structured::scf;

use super::{Cell, Witness, hoist::address};

/// `a_loop` and `cell` name ops of the site.
pub(super) fn promote(edit: &mut Edit, a_loop: Op, cell: &Cell) {
    let copy = |witness: &Witness| Witness {
        access: edit.op(witness.access),
        guards: witness.guards.iter().map(|guard| guard.renamed(|op| edit.op(op))).collect(),
    };
    let [loads, stores] =
        [&cell.loads, &cell.stores].map(|ops| Vec::from_iter(ops.iter().map(|&op| edit.op(op))));
    let (touched, written) = (cell.touched.as_ref().map(copy), cell.written.as_ref().map(copy));
    let a_loop = edit.op(a_loop);
    Cell { loads, stores, touched, written }.promote(edit.ir(), a_loop);
}

impl Witness {
    /// Inserts the condition under which it runs; `None` if it always does.
    fn condition(&self, b: &mut Builder, a_loop: Op) -> Option<Value> {
        let parts: Vec<_> = self.guards.iter().map(|guard| guard.build(b, a_loop)).collect();
        parts.into_iter().reduce(|earlier, later| b.and_then(earlier, later))
    }
}

impl Cell {
    fn promote(&self, ir: &mut Ir, a_loop: Op) {
        let ty = match self.loads.first() {
            Some(load) => load.result(ir, 0).ty(ir),
            None => self.stores[0].operand(ir, 0).ty(ir),
        };
        let b = &mut Builder::before(ir, a_loop);
        let unset = b.poison(ty);
        let mut state = Values::from_slice(&[unset]);
        if let Some((&load, witness)) = self.loads.first().zip(self.touched.as_ref()) {
            let condition = witness.condition(b, a_loop);
            let load = self.copy_access(b, load, witness.access, a_loop);
            state[0] = guard(b.ir, load, condition, &[unset]).result(b.ir, 0);
        }
        let keeps_loads = !self.loads.is_empty() && self.touched.is_none();
        if keeps_loads || (!self.stores.is_empty() && self.written.is_none()) {
            state.push(b.int(false, Type::bool()));
        }
        let last_store = self.stores.first().map(|&first| {
            let store = self.written.as_ref().map_or(first, |witness| witness.access);
            let condition = self.written.as_ref().and_then(|witness| witness.condition(b, a_loop));
            (self.copy_access(b, store, store, a_loop), condition)
        });

        let writers = self.stores.iter().flat_map(|store| store.ancestors(ir)).collect();
        let state = Threader { ir, cell: self, writers, keeps_loads }.op(a_loop, state);
        let Some((store, condition)) = last_store else { return };
        store.move_to(ir, Position::After(a_loop));
        store.set_operand(ir, 0, first_equal_result(ir, a_loop, state[0]));
        let condition = if self.written.is_some() { condition } else { Some(state[1]) };
        guard(ir, store, condition, &[]);
    }

    /// Inserts a copy of `access` with the address of `addressed`, which stands for all the cell's accesses.
    fn copy_access(&self, b: &mut Builder, access: Op, addressed: Op, a_loop: Op) -> Op {
        let place = address(b.ir, addressed).into_iter().map(|part| hoist(b, part, a_loop));
        let place: Vec<_> = place.collect();
        let copy = b.clone_op(access, &mut ValueMap::default());
        let first = copy.operand_count(b.ir) - place.len();
        place
            .into_iter()
            .zip(first..)
            .for_each(|(part, index)| copy.set_operand(b.ir, index, part));
        for &member in self.loads.iter().chain(&self.stores) {
            if member.attr(b.ir, "tbaa") != copy.attr(b.ir, "tbaa") {
                copy.remove_attr(b.ir, "tbaa");
            }
        }
        // What a load promises of its value holds only where it stood.
        copy.remove_attr(b.ir, "invariant");
        copy
    }
}

/// Puts `op` under a condition, if there is one, and gives the op that has its results.
pub(crate) fn guard(ir: &mut Ir, op: Op, condition: Option<Value>, otherwise: &[Value]) -> Op {
    let Some(condition) = condition else { return op };
    let types: Vec<_> = otherwise.iter().map(|value| value.ty(ir)).collect();
    let b = &mut Builder::before(ir, op);
    let selection = b.insert(scf::If::build().operands([condition]).results(types));
    b.position = Position::End(selection.region(b.ir, 0).add_block(b.ir, &[]));
    b.place(op);
    b.yields(op.results(b.ir));
    if !otherwise.is_empty() {
        b.position = Position::End(selection.region(b.ir, 1).add_block(b.ir, &[]));
        b.yields(otherwise.iter().copied());
    }
    selection
}

/// The first result that equals `result` once the loop has made a trip. Where the program already
/// carries what it stores, the cell needs no carried value of its own.
fn first_equal_result(ir: &Ir, a_loop: Op, result: Value) -> Value {
    let Some(counted) = a_loop.cast::<scf::For>(ir) else { return result };
    let pairs: Vec<_> =
        a_loop.results(ir).into_iter().zip(yielded(ir, counted.body_block(ir))).collect();
    let next = pairs.iter().find(|pair| pair.0 == result).map(|pair| pair.1);
    pairs.iter().find(|pair| Some(pair.1) == next).map_or(result, |pair| pair.0)
}

/// Passes a state through structured ops: the cell's value and, if needed, whether it was written.
struct Threader<'a> {
    ir: &'a mut Ir,
    cell: &'a Cell,
    /// The ops that hold a store to the cell.
    writers: Set<Op>,
    /// The cell could not be read early, so until it is written its loads give its value.
    keeps_loads: bool,
}

impl Threader<'_> {
    fn op(&mut self, op: Op, mut state: Values) -> Values {
        if self.cell.loads.contains(&op) {
            self.load(op, &state);
        } else if self.cell.stores.contains(&op) {
            state[0] = op.operand(self.ir, 0);
            if let Some(is_written) = state.get_mut(1) {
                *is_written = Builder::before(self.ir, op).int(true, Type::bool());
            }
            op.erase(self.ir);
        } else if self.writers.contains(&op) {
            return self.writer(op, state);
        } else {
            for region in op.regions(self.ir) {
                if let Some(block) = region.entry(self.ir) {
                    self.block(block, state.clone());
                }
            }
        }
        state
    }

    fn load(&mut self, op: Op, state: &[Value]) {
        if !self.keeps_loads {
            return op.replace_with(self.ir, &state[..1]);
        }
        let (loaded, loc) = (op.result(self.ir, 0), op.loc(self.ir));
        let uses = loaded.uses(self.ir);
        let b = &mut Builder::new(self.ir, Position::After(op), loc);
        let value = b.select(state[1], state[0], loaded);
        uses.into_iter().for_each(|site| site.op.set_operand(self.ir, site.index, value));
    }

    fn writer(&mut self, op: Op, state: Values) -> Values {
        let types: Vec<_> = state.iter().map(|value| value.ty(self.ir)).collect();
        let is_loop = is_loop(self.ir, op);
        if is_loop {
            push_operands(self.ir, op, &state);
        }
        for region in op.regions(self.ir) {
            let block = region.entry(self.ir).unwrap_or_else(|| {
                let (block, loc) = (region.add_block(self.ir, &[]), op.loc(self.ir));
                Builder::new(self.ir, Position::End(block), loc).yields([]);
                block
            });
            let entering = match is_loop {
                true => types.iter().map(|&ty| block.add_argument(self.ir, ty)).collect(),
                false => state.clone(),
            };
            let leaving = self.block(block, entering);
            push_operands(self.ir, terminator(self.ir, block), &leaving);
        }
        types.into_iter().map(|ty| op.add_result(self.ir, ty)).collect()
    }

    fn block(&mut self, block: Block, state: Values) -> Values {
        block.op_list(self.ir).into_iter().fold(state, |state, op| self.op(op, state))
    }
}
