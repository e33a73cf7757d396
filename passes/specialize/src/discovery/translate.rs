//! From the ops of a block to the steps that discovery runs.

use std::ops::Range;

use weftc_core::{Attr, Block, Effect, Ir, Map, Op, Type, Value};
use weftc_llzk::{
    ArrayType, Bindings, Constant, FieldOp, Fields, Fold, PodType, array, constrain, function,
    llzk, map_operands, pod, poly, structure, substitute,
};
use weftc_structured::scf;

use super::{
    code::{Action, Allocation, Body, Part, RolledResult, Slot, Step},
    cost::{self, Growth},
    endless::Tautology,
    rolled::Rolled,
    shape::{Shapes, is_aggregate},
};

struct Translator<'a> {
    ir: &'a Ir,
    fields: &'a Fields,
    bindings: &'a Bindings,
    shapes: Shapes,
    slots: Map<Value, Slot>,
}

/// The steps of a block of an isolated op, and the slot of each value in order.
pub(super) fn translate(
    block: Block,
    ir: &Ir,
    fields: &Fields,
    bindings: &Bindings,
) -> (Body, Map<Value, Slot>) {
    let mut translator =
        Translator { ir, fields, bindings, shapes: Shapes::default(), slots: Map::default() };
    (translator.body(block), translator.slots)
}

impl Translator<'_> {
    fn body(&mut self, block: Block) -> Body {
        let ir = self.ir;
        let arguments = self.number(&block.arguments(ir));
        Body { arguments, steps: block.ops(ir).map(|op| self.step(op)).collect() }
    }

    fn number(&mut self, values: &[Value]) -> Range<Slot> {
        let start = self.slots.len();
        self.slots.extend(values.iter().copied().zip(start..));
        start..self.slots.len()
    }

    fn slots(&self, values: &[Value]) -> Vec<Slot> {
        values.iter().map(|value| self.slots[value]).collect()
    }

    fn ty(&self, value: Value) -> Type {
        substitute(value.ty(self.ir), self.bindings)
    }

    fn step(&mut self, op: Op) -> Step {
        let ir = self.ir;
        let (operands, results) = (self.slots(&op.operands(ir)), self.number(&op.results(ir)));
        let action = self.control(op).or_else(|| self.storage(op)).or_else(|| self.value(op));
        let action = action.unwrap_or_else(|| self.opaque(op));
        let cost = cost::fixed(&action, FieldOp::of(op, ir), operands.len());
        Step { op, operands: operands.into(), results, action, cost, is_visited: false.into() }
    }

    fn control(&mut self, op: Op) -> Option<Action> {
        let ir = self.ir;
        Some(if let Some(branch) = op.cast::<scf::If>(ir) {
            let then = self.body(branch.then_block(ir));
            Action::If(then, branch.else_block(ir).map(|block| self.body(block)))
        } else if let Some(counted) = op.cast::<scf::For>(ir) {
            let (counter, is_unsigned) = (op.operand(ir, 0).ty(ir), counted.is_unsigned(ir));
            Action::For { body: self.body(counted.body_block(ir)), counter, is_unsigned }
        } else if let Some(repeated) = op.cast::<scf::While>(ir) {
            let before = self.body(repeated.before_block(ir));
            let tautology = Tautology::of(&before, ir, self.fields);
            Action::While { before, after: self.body(repeated.after_block(ir)), tautology }
        } else if !op.regions(ir).is_empty() || !op.successors(ir).is_empty() {
            Action::Unsupported
        } else {
            return None;
        })
    }

    fn storage(&mut self, op: Op) -> Option<Action> {
        let ir = self.ir;
        let part = || match op.attr(ir, "record_name") {
            Some(name) => self.record(op.operand(ir, 0), name).map(Part::Record),
            None => Some(Part::Indices(self.slots(&op.operand_group(ir, 1)))),
        };
        if op.is::<array::Read>(ir) || op.is::<array::Extract>(ir) || op.is::<pod::Read>(ir) {
            Some(Action::Read(part()?, self.shapes.of(self.ty(op.result(ir, 0)))))
        } else if op.is::<array::Write>(ir) || op.is::<array::Insert>(ir) || op.is::<pod::Write>(ir)
        {
            Some(Action::Write(part()?))
        } else if op.is::<array::New>(ir) || op.is::<pod::New>(ir) || op.is::<llzk::Nondet>(ir) {
            let shape = self.shapes.of(self.ty(op.result(ir, 0)));
            let (map_inputs, initial) = (self.map_inputs(op), self.initial(op)?);
            Some(Action::Allocate(Allocation { shape, map_inputs, initial }))
        } else {
            op.is::<array::Len>(ir).then_some(Action::Length)
        }
    }

    fn record(&self, pod: Value, name: Attr) -> Option<u64> {
        let (name, pod) = (name.as_symbol()?, PodType::of(pod.ty(self.ir))?);
        Some(pod.records.iter().position(|record| record.0 == name)? as u64)
    }

    fn map_inputs(&self, op: Op) -> Vec<Vec<Slot>> {
        let groups = map_operands(op, self.ir).unwrap_or_default().into_iter();
        groups.map(|group| self.slots(&[group.dimensions, group.symbols].concat())).collect()
    }

    fn initial(&self, op: Op) -> Option<Vec<(Vec<u64>, Slot)>> {
        let (ir, result) = (self.ir, op.result(self.ir, 0));
        if op.is::<llzk::Nondet>(ir) {
            return Some(Vec::new());
        }
        let indices = |position: usize| match op.cast::<pod::New>(ir) {
            Some(new) => {
                Some(vec![self.record(result, *new.records(ir).as_array()?.get(position)?)?])
            }
            None => {
                let (mut rest, mut indices) = (position as u64, Vec::new());
                for size in ArrayType::of(result.ty(ir))?.dimensions.iter().rev() {
                    let size = size.as_u64()?;
                    indices.insert(0, rest.checked_rem(size)?);
                    rest /= size;
                }
                Some(indices)
            }
        };
        let values = self.slots(&op.operand_group(ir, 0)).into_iter().enumerate();
        values.map(|(position, slot)| Some((indices(position)?, slot))).collect()
    }

    fn value(&self, op: Op) -> Option<Action> {
        let ir = self.ir;
        if let Some(read) = op.cast::<poly::ReadConst>(ir) {
            let binding = *self.bindings.get(&read.name(ir).as_symbol()?)?;
            let constant = Constant::from_attr(binding, self.fields)?;
            return constant.read_as(self.ty(op.result(ir, 0)), self.fields).map(Action::Constant);
        }
        if op.is::<poly::UnifiableCast>(ir) {
            let is_identity = self.ty(op.operand(ir, 0)) == self.ty(op.result(ir, 0));
            return is_identity.then_some(Action::Forward);
        }
        let fold = Fold::of(op, ir, self.fields)?;
        if op.operand_count(ir) == 0 {
            return fold.apply(&[] as &[Constant], self.fields).ok().map(Action::Constant);
        }
        let ty = self.ty(op.result(ir, 0));
        match op.computation(ir) {
            Some(computation) => Some(Action::Integer(computation, ty)),
            None if is_aggregate(ty) => None,
            None => Some(Action::Fold(fold, Growth::of(FieldOp::of(op, ir)))),
        }
    }

    fn opaque(&self, op: Op) -> Action {
        let (ir, results) = (self.ir, op.results(self.ir));
        let only_reads = op.is::<constrain::Equal>(ir)
            || op.is::<constrain::In>(ir)
            || op.is::<structure::WriteMember>(ir);
        let may_write = matches!(op.def(ir).effect, Effect::Write | Effect::Unknown) && !only_reads;
        let aggregates = results.iter().filter(|&&result| is_aggregate(self.ty(result)));
        let aggregates: Vec<_> = aggregates.map(|result| self.slots[result]).collect();
        let mut rolled_results = Vec::new();
        if op.is::<function::Call>(ir) {
            let mut groups = self.map_inputs(op).into_iter();
            for rolled in results.iter().filter_map(|&result| Rolled::of(self.ty(result))) {
                let map_inputs = groups.by_ref().take(rolled.map_count()).collect();
                rolled_results.push(RolledResult { rolled, map_inputs, seen: Default::default() });
            }
        }
        if !may_write && aggregates.is_empty() && rolled_results.is_empty() {
            return Action::Nothing;
        }
        Action::Opaque { may_write, aggregates, rolled_results }
    }
}
