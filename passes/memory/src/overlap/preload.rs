//! Has the host read the pointers and sizes that a region would find in memory, such as those of a
//! `std::vector`. They become inputs, which the test can compare.

use weftc_analysis::{Access, is_loop};
use weftc_core::{Builder, Effect, Ir, Map, Op, Set, Value, ValueMap};
use weftc_llvm as llvm;
use weftc_passes::Edit;
use weftc_raise::emit::{Emit, body, is_pointer};
use weftc_structured::{SpatialRegion, scf};

use crate::{
    buffer::{add_input, clean},
    register::guard,
    survey::Survey,
};

/// The loads whose addresses, guards and values are all settled at launch.
pub(super) struct Preloads {
    /// Each load in program order, with the first that reads the same cell.
    loads: Map<Op, Op>,
}

impl Preloads {
    pub(super) fn of(survey: &Survey) -> Self {
        let (ir, region) = (survey.ir(), survey.site.region());
        let mut loads = Map::default();
        if survey.dependences.accesses().any(|access| !access.is_plain) {
            return Self { loads };
        }
        // Each value that the host can have, with the first that is made in the same way.
        let inputs = region.body_block(ir).arguments(ir).into_iter();
        let mut known: Map<Value, Value> = inputs.map(|input| (input, input)).collect();
        let mut firsts = Map::default();
        for op in region.descendants(ir) {
            let [result] = op.results(ir)[..] else { continue };
            let operands: Option<Vec<_>> =
                op.operands(ir).iter().map(|operand| known.get(operand).copied()).collect();
            let Some(operands) = operands else { continue };
            let is_load = op.is::<llvm::Load>(ir);
            let is_settled = if is_load {
                let is_decided = |(_, owner)| is_decided_by(ir, owner, op, &known);
                steers(ir, result)
                    && path(ir, region, op).all(is_decided)
                    && is_unwritten(survey, op)
            } else {
                op.def(ir).effect == Effect::Pure && op.regions(ir).is_empty()
            };
            if is_settled {
                let attrs = if is_load { Vec::new() } else { op.attrs(ir) };
                let first: Op =
                    *firsts.entry((op.def(ir), operands, attrs, result.ty(ir))).or_insert(op);
                known.insert(result, first.result(ir, 0));
                loads.extend(is_load.then_some((op, first)));
            }
        }
        Self { loads }
    }

    /// How many pointers become inputs.
    pub(super) fn pointers(&self, ir: &Ir) -> usize {
        let cells = self.loads.iter().filter(|(load, first)| load == first);
        cells.filter(|(load, _)| is_pointer(load.result(ir, 0).ty(ir))).count()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.loads.is_empty()
    }

    pub(super) fn apply(&self, edit: &mut Edit) {
        let loads: Vec<_> = self.loads.iter().map(|(&a, &b)| (edit.op(a), edit.op(b))).collect();
        let (region, ir) = (edit.region, edit.ir());
        let inputs = region.body_block(ir).arguments(ir).into_iter();
        let copies = inputs.zip(region.operands(ir)).collect();
        let mut host = Host { b: Builder::before(ir, *region), region, copies };
        let mut cells = Map::default();
        for &(load, first) in &loads {
            let value = host.load(load, cells.get(&first).copied());
            cells.insert(first, value);
        }
        cells.values_mut().for_each(|value| *value = add_input(ir, region, *value));
        loads.iter().for_each(|(load, first)| load.replace_with(ir, &[cells[first]]));
        clean(ir, region);
    }
}

/// Each op round `op` in the region, innermost first, after the op that it holds directly.
fn path(ir: &Ir, region: SpatialRegion, op: Op) -> impl Iterator<Item = (Op, Op)> {
    let steps = [op].into_iter().chain(op.ancestors(ir)).zip(op.ancestors(ir));
    steps.take_while(move |&(_, owner)| owner != *region)
}

/// Whether `known` values tell if `owner` gets to the block that leads to `op`.
fn is_decided_by(ir: &Ir, owner: Op, op: Op, known: &Map<Value, Value>) -> bool {
    if owner.is::<scf::While>(ir) {
        return body(ir, owner, 0).ops(ir).any(|first| first == op || op.is_inside(ir, first));
    }
    let deciding = if owner.is::<scf::For>(ir) { 2 } else { usize::from(owner.is::<scf::If>(ir)) };
    deciding > 0 && owner.operands(ir)[..deciding].iter().all(|value| known.contains_key(value))
}

/// Whether no store can change the cell before `load` reads it.
fn is_unwritten(survey: &Survey, load: Op) -> bool {
    let (ir, dependences) = (survey.ir(), &survey.dependences);
    let owners = path(ir, survey.site.region(), load).map(|(_, owner)| owner);
    let outermost = owners.filter(|&owner| is_loop(ir, owner)).last();
    let earlier = dependences.accesses().take_while(|access| access.op != load);
    let is_repeated = |it: &&Access| outermost.is_some_and(|a_loop| it.op.is_inside(ir, a_loop));
    let mut before = earlier.chain(dependences.accesses().filter(is_repeated));
    !before.any(|access| dependences.can_conflict(access.op, load, &[]))
}

/// Whether `value` is a pointer, or an integer that goes into an address, a guard or a loop's range.
fn steers(ir: &Ir, value: Value) -> bool {
    if value.ty(ir).int_width().is_none() {
        return is_pointer(value.ty(ir));
    }
    let (mut reached, mut next) = (Set::from_iter([value]), 0);
    while let Some(&value) = reached.get_index(next) {
        next += 1;
        for used in value.uses(ir) {
            let op = used.op;
            let is_range = op.is::<scf::For>(ir) && used.index < 3;
            let is_test = (op.is::<scf::If>(ir) || op.is::<scf::Condition>(ir)) && used.index == 0;
            if is_range || is_test || op.is::<llvm::Gep>(ir) {
                return true;
            } else if matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap) {
                reached.extend(op.results(ir));
            }
        }
    }
    false
}

/// Repeats a region's ops just before it.
struct Host<'a> {
    b: Builder<'a>,
    region: SpatialRegion,
    copies: Map<Value, Value>,
}

impl Host<'_> {
    fn copy(&mut self, value: Value) -> Value {
        // Ops wait here for their operands, as a chain of them can be long.
        let mut waiting = vec![value];
        while let Some(&next) = waiting.last() {
            let Some(op) = next.defining_op().filter(|_| !self.copies.contains_key(&next)) else {
                waiting.pop();
                continue;
            };
            match op.operands(self.b.ir).into_iter().find(|it| !self.copies.contains_key(it)) {
                Some(operand) => waiting.push(operand),
                None => _ = self.repeat(op),
            }
        }
        self.copies[&value]
    }

    /// Copies an op whose operands have their copies.
    fn repeat(&mut self, op: Op) -> Op {
        let mut map = ValueMap::default();
        op.operands(self.b.ir).into_iter().for_each(|it| map.insert(it, self.copies[&it]));
        let copy = self.b.clone_op(op, &mut map);
        self.copies.insert(op.result(self.b.ir, 0), copy.result(self.b.ir, 0));
        copy
    }

    /// Whether `owner` runs `inner`; `None` if it always does.
    fn guard(&mut self, inner: Op, owner: Op) -> Option<Value> {
        if let Some(counted) = owner.cast::<scf::For>(self.b.ir) {
            let bounds = [0, 1].map(|index| self.copy(owner.operand(self.b.ir, index)));
            return Some(self.b.makes_a_trip(counted, bounds));
        }
        let selection = owner.cast::<scf::If>(self.b.ir)?;
        let condition = self.copy(selection.condition(self.b.ir));
        let is_then = inner.block(self.b.ir) == Some(selection.then_block(self.b.ir));
        Some(if is_then { condition } else { self.b.not(condition) })
    }

    /// Reads the cell only if the region would. Otherwise its value is `earlier`, or zero.
    fn load(&mut self, load: Op, earlier: Option<Value>) -> Value {
        let (result, steps) =
            (load.result(self.b.ir, 0), Vec::from_iter(path(self.b.ir, self.region, load)));
        let guards: Vec<_> =
            steps.into_iter().filter_map(|(inner, owner)| self.guard(inner, owner)).collect();
        let runs = guards.into_iter().reduce(|inner, outer| self.b.and_then(outer, inner));
        self.copy(load.operand(self.b.ir, 0));
        let Some(runs) = runs else { return self.repeat(load).result(self.b.ir, 0) };
        let ty = result.ty(self.b.ir);
        let otherwise = earlier.unwrap_or_else(|| match ty.int_width() {
            Some(_) => self.b.int(0, ty),
            None => self.b.value(llvm::Zero::build().result(ty)),
        });
        let copy = self.repeat(load);
        let value = guard(self.b.ir, copy, Some(runs), &[otherwise]).result(self.b.ir, 0);
        self.copies.insert(result, value);
        value
    }
}
