//! Replaces a loop by one that runs several of its iterations, the lanes, in each trip.
//!
//! In the last trip some lanes may be past the end. Their arithmetic runs, and gives values that
//! nothing keeps; all else that they do is under the lane's guard.

use weftc_analysis::{Carried, Induction, Reduction};
use weftc_arith as arith;
use weftc_core::{
    Block, Builder, Effect, Ir, Map, NewOp, Op, OpView, Position, Type, Value, ValueMap,
};
use weftc_raise::emit::{Emit, yielded};
use weftc_structured::scf;

use crate::{
    choice::Kind,
    closed_form::{advance, allow_any_order, identity, is_float, join, settle_inductions},
    counter::{Counter, Groups},
    lanes::{Lanes, Role},
    share::LaneLoad,
};

/// How a carried value reaches the lanes.
#[derive(Clone, Copy)]
enum Passing<'a> {
    /// Each lane computes its own from the first lane's.
    Stepped(&'a Induction),
    /// Each lane starts from the identity, and each trip joins what they give.
    Gathered(&'a Reduction),
    /// Each lane carries its own, and they are joined after the loop.
    Split(&'a Reduction),
    /// Each lane takes it from the lane before.
    Chained,
}

/// One carried value of the old loop.
struct Slot<'a> {
    passing: Passing<'a>,
    current: Value,
    next: Value,
    result: Value,
}

impl Slot<'_> {
    /// How many values the new loop carries for it.
    fn width(&self, factor: usize) -> usize {
        if matches!(self.passing, Passing::Split(_)) { factor } else { 1 }
    }
}

/// Gives the copies of the loads that lie directly in the body, or in a jammed op.
pub(crate) fn replicate(
    ir: &mut Ir,
    counter: &Counter,
    lanes: &Lanes,
    carried: &[Carried],
    kind: Kind,
    factor: u32,
) -> Vec<LaneLoad> {
    settle_inductions(ir, counter, carried);
    let (old, count, trips) = (counter.op, factor as usize, counter.constant_trips());
    let slots = slots(ir, counter, carried, kind);
    let b = &mut Builder::before(ir, *old);
    let mut inits = Vec::new();
    for (slot, init) in slots.iter().zip(old.inits(b.ir)) {
        inits.push(init);
        if let Passing::Split(reduction) = slot.passing {
            inits.extend(vec![identity(b, reduction.join, init.ty(b.ir)); count - 1]);
        }
    }

    // A loop with one trip left is no loop.
    let is_whole = trips == Some(factor.into());
    let groups = (!is_whole).then(|| Groups::open(b, counter, factor, &inits));
    let mut emitter = Emitter::new(lanes, &slots, old.body_block(b.ir), count);
    let always_present = trips.map_or(1, |trips| (trips - 1) % u64::from(factor) + 1);
    for lane in 0..count {
        let value = match &groups {
            Some(groups) => groups.counter(b, lane),
            None => {
                b.int(counter.constant_at(lane as u32).expect("the range is known"), counter.ty)
            }
        };
        emitter.maps[lane].insert(old.induction_variable(b.ir), value);
        let guarded = groups.as_ref().filter(|_| lane as u64 >= always_present);
        emitter.guards[lane] = guarded.map(|groups| groups.has(b, lane));
    }
    let current = groups.as_ref().map_or(inits, |it| it.body.arguments(b.ir)[1..].into());
    let mut finals = emitter.trip(b, &current);
    if let Some(groups) = groups {
        b.yields(finals);
        b.position = Position::Before(*old);
        finals = groups.op.results(b.ir).into_vec();
    }

    let result = |(slot, parts): (&Slot, &[Value])| match slot.passing {
        Passing::Split(reduction) => join(b, reduction, parts),
        _ => parts[0],
    };
    let results: Vec<_> = by_slot(&slots, &finals, count).map(result).collect();
    old.replace_with(ir, &results);
    emitter.loads
}

fn slots<'a>(ir: &mut Ir, counter: &Counter, carried: &'a [Carried], kind: Kind) -> Vec<Slot<'a>> {
    let slot = |(index, carried): (usize, &'a Carried)| {
        let passing = match carried {
            Carried::Induction(induction) => Passing::Stepped(induction),
            Carried::Reduction(reduction) if kind == Kind::PartialSums => Passing::Split(reduction),
            Carried::Reduction(reduction) if !is_float(reduction) => Passing::Gathered(reduction),
            _ => Passing::Chained,
        };
        if let Passing::Split(reduction) | Passing::Gathered(reduction) = passing {
            allow_any_order(ir, reduction);
        }
        let (current, next) = (counter.op.carried(ir)[index], counter.yielded(ir)[index]);
        Slot { passing, current, next, result: counter.op.result(ir, index) }
    };
    carried.iter().enumerate().map(slot).collect()
}

/// Deals the new loop's carried values out to the slots.
fn by_slot<'a>(
    slots: &'a [Slot<'a>],
    mut values: &'a [Value],
    factor: usize,
) -> impl Iterator<Item = (&'a Slot<'a>, &'a [Value])> {
    slots.iter().map(move |slot| {
        let (own, rest) = values.split_at(slot.width(factor));
        values = rest;
        (slot, own)
    })
}

struct Emitter<'a> {
    lanes: &'a Lanes,
    slots: &'a [Slot<'a>],
    /// The old loop's body.
    body: Block,
    /// For each lane, what the old values are in it.
    maps: Vec<ValueMap>,
    /// For each lane, whether it is in range; `None` if it always is.
    guards: Vec<Option<Value>>,
    /// Updates that get the identity in a lane that is out of range, which keeps a select out of
    /// their cycle. Each comes with its reduction's operand.
    masked: Map<Op, usize>,
    loads: Vec<LaneLoad>,
}

impl<'a> Emitter<'a> {
    fn new(lanes: &'a Lanes, slots: &'a [Slot<'a>], body: Block, count: usize) -> Self {
        let updates = slots.iter().flat_map(|slot| match slot.passing {
            Passing::Split(reduction) if reduction.is_straight => &reduction.updates[..],
            _ => &[],
        });
        Self {
            lanes,
            slots,
            body,
            maps: (0..count).map(|_| ValueMap::default()).collect(),
            guards: vec![None; count],
            masked: updates.copied().collect(),
            loads: Vec::new(),
        }
    }

    /// Emits all lanes, and gives what the new loop carries on.
    fn trip(&mut self, b: &mut Builder, current: &[Value]) -> Vec<Value> {
        let count = self.maps.len();
        for (slot, values) in by_slot(self.slots, current, count) {
            for (lane, map) in self.maps.iter_mut().enumerate() {
                let value = match slot.passing {
                    Passing::Stepped(induction) => stepped(b, induction, values[0], lane),
                    Passing::Gathered(reduction) => identity(b, reduction.join, values[0].ty(b.ir)),
                    Passing::Split(_) => values[lane],
                    Passing::Chained => values[0],
                };
                map.insert(slot.current, value);
            }
        }
        self.block(b, self.body);
        let slots = by_slot(self.slots, current, count);
        slots.flat_map(|(slot, values)| self.carry_on(b, slot, values)).collect()
    }

    fn carry_on(&self, b: &mut Builder, slot: &Slot, current: &[Value]) -> Vec<Value> {
        let lanes = 0..self.maps.len();
        let next = |lane: usize| self.maps[lane].get(slot.next);
        let next_or = |b: &mut Builder, lane: usize, otherwise| match self.guards[lane] {
            Some(guard) => b.select(guard, next(lane), otherwise),
            None => next(lane),
        };
        match slot.passing {
            Passing::Stepped(induction) => vec![stepped(b, induction, current[0], lanes.end)],
            Passing::Split(reduction) if reduction.is_straight => lanes.map(next).collect(),
            Passing::Split(_) => lanes.map(|lane| next_or(b, lane, current[lane])).collect(),
            Passing::Gathered(reduction) => {
                let starts: Vec<_> = self.maps.iter().map(|map| map.get(slot.current)).collect();
                let parts: Vec<_> = lanes.map(|lane| next_or(b, lane, starts[lane])).collect();
                let gain = join(b, reduction, &parts);
                let total = join(b, reduction, &[current[0], gain]);
                starts.into_iter().for_each(|start| fold_identity(b.ir, reduction, start));
                vec![total]
            }
            // Only the last trip lacks lanes, so only the loop's result can tell.
            Passing::Chained if !slot.result.is_used(b.ir) => vec![next(lanes.end - 1)],
            Passing::Chained => vec![lanes.fold(current[0], |last, lane| next_or(b, lane, last))],
        }
    }

    /// Emits the ops between jammed ones lane after lane.
    fn block(&mut self, b: &mut Builder, block: Block) {
        let (lanes, mut ops) = (self.lanes, block.op_list(b.ir));
        ops.pop();
        let mut rest = &ops[..];
        loop {
            let length = rest.iter().take_while(|&&op| !lanes.is_jammed(op)).count();
            for lane in 0..self.maps.len() {
                if block == self.body && lane > 0 {
                    self.take_chained(lane);
                }
                for &op in &rest[..length] {
                    match lanes.roles[&op] {
                        Role::Replicated => self.replicated(b, op, lane),
                        _ if lane == 0 => self.shared(b, op),
                        _ => {}
                    }
                }
            }
            let Some((&jammed, after)) = rest[length..].split_first() else { return };
            self.jammed(b, jammed);
            rest = after;
        }
    }

    /// A value that the lane before has yet to compute is taken again before any use.
    fn take_chained(&mut self, lane: usize) {
        for slot in self.slots.iter().filter(|slot| matches!(slot.passing, Passing::Chained)) {
            let value = self.maps[lane - 1].get(slot.next);
            self.maps[lane].insert(slot.current, value);
        }
    }

    fn shared(&mut self, b: &mut Builder, op: Op) {
        let copy = b.clone_op(op, &mut self.maps[0]);
        for (old, new) in op.results(b.ir).into_iter().zip(copy.results(b.ir)) {
            self.maps.iter_mut().for_each(|map| map.insert(old, new));
        }
    }

    fn replicated(&mut self, b: &mut Builder, op: Op, lane: usize) {
        let effect = op.def(b.ir).effect;
        let copy = b.clone_op(op, &mut self.maps[lane]);
        let outer = match (self.guards[lane], self.masked.get(&op)) {
            (Some(guard), Some(&partial)) => mask(b.ir, copy, partial, guard),
            (Some(guard), None) if effect != Effect::Pure => put_under(b, copy, guard),
            _ => copy,
        };
        for (old, new) in op.results(b.ir).into_iter().zip(outer.results(b.ir)) {
            self.maps[lane].insert(old, new);
        }
        if effect == Effect::Read {
            self.loads.push(LaneLoad { original: op, lane, copy, outer });
        }
    }

    /// One loop or selection, with a result in each lane for each one that varies.
    fn jammed(&mut self, b: &mut Builder, op: Op) {
        let (results, operands) = (op.results(b.ir), op.operands(b.ir));
        let mut places = Vec::new();
        for (index, &result) in results.iter().enumerate() {
            let count = if self.lanes.varies(result) { self.maps.len() } else { 1 };
            places.extend((0..count).map(|lane| (index, lane)));
        }
        let spread = |maps: &[ValueMap], values: &[Value]| -> Vec<Value> {
            places.iter().map(|&(index, lane)| maps[lane].get(values[index])).collect()
        };
        // The first lane's value stands for all, until another lane has its own.
        let bind = |maps: &mut [ValueMap], old: &[Value], new: &[Value]| {
            for (&(index, lane), &value) in places.iter().zip(new) {
                maps[lane..].iter_mut().for_each(|map| map.insert(old[index], value));
            }
        };

        let is_loop = op.is::<scf::For>(b.ir);
        let (controls, inits) =
            operands.split_at(operands.len() - usize::from(is_loop) * results.len());
        let types: Vec<_> = places.iter().map(|&(index, _)| results[index].ty(b.ir)).collect();
        let new = NewOp::new(op.def(b.ir)).loc(op.loc(b.ir)).attrs(op.attrs(b.ir));
        let new = new.operands(controls.iter().map(|&value| self.maps[0].get(value)));
        let new = if is_loop { new.operands(spread(&self.maps, inits)) } else { new };
        let new = b.insert(new.results(types.iter().copied()));
        for (from, to) in op.regions(b.ir).into_iter().zip(new.regions(b.ir)) {
            let Some(old) = from.entry(b.ir) else { continue };
            let block = to.add_block(b.ir, &[]);
            if let Some((&counter, carried)) = old.arguments(b.ir).split_first() {
                let own = block.add_argument(b.ir, counter.ty(b.ir));
                self.maps.iter_mut().for_each(|map| map.insert(counter, own));
                let own: Vec<_> = types.iter().map(|&ty| block.add_argument(b.ir, ty)).collect();
                bind(&mut self.maps, carried, &own);
            }
            let loc = op.loc(b.ir);
            let inside = &mut Builder::new(b.ir, Position::End(block), loc);
            self.block(inside, old);
            inside.yields(spread(&self.maps, &yielded(inside.ir, old)));
        }
        bind(&mut self.maps, &results, &new.results(b.ir));
    }
}

fn stepped(b: &mut Builder, induction: &Induction, from: Value, trips: usize) -> Value {
    let trips = b.int(trips as u64, Type::int(64));
    advance(b, induction, from, trips)
}

/// Moves `op` into a new `scf.if`, whose results are poison where `guard` fails.
fn put_under(b: &mut Builder, op: Op, guard: Value) -> Op {
    let (results, loc) = (op.results(b.ir), op.loc(b.ir));
    let types: Vec<_> = results.iter().map(|result| result.ty(b.ir)).collect();
    let unset: Vec<_> = types.iter().map(|&ty| b.poison(ty)).collect();
    let (selection, [then, otherwise]) = b.empty_if(guard);
    selection.set_loc(b.ir, loc);
    for ty in types {
        selection.add_result(b.ir, ty);
    }
    op.move_to(b.ir, Position::End(then));
    Builder::new(b.ir, Position::End(then), loc).yields(results);
    Builder::new(b.ir, Position::End(otherwise), loc).yields(unset);
    selection
}

/// Makes an update leave its operand `partial` as it is, where `guard` fails.
fn mask(ir: &mut Ir, update: Op, partial: usize, guard: Value) -> Op {
    let b = &mut Builder::before(ir, update);
    let operands = update.operands(b.ir);
    for (index, &operand) in operands.iter().enumerate().filter(|&(index, _)| index != partial) {
        let def = match (operands.len(), index) {
            (2, _) => update.def(b.ir),
            // A multiply-add adds -0.0 times 1.0.
            (_, 0) => arith::AddF::DEF,
            _ => arith::MulF::DEF,
        };
        let neutral = identity(b, def, operand.ty(b.ir));
        let masked = b.select(guard, operand, neutral);
        update.set_operand(b.ir, index, masked);
    }
    update
}

/// Bypasses the updates that join something to `start`, which is the identity.
fn fold_identity(ir: &mut Ir, reduction: &Reduction, start: Value) {
    for used in start.uses(ir) {
        if used.op.def(ir) == reduction.join {
            let other = used.op.operand(ir, 1 - used.index);
            used.op.result(ir, 0).replace_uses_with(ir, other);
        }
    }
}
