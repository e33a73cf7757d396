//! Runs bodies on what is known, and inspects each op the first time that it is reached.

use std::{mem, ops::Range};

use smallvec::SmallVec;
use weftc_core::{Map, Op, Result, Value, eval::Computation};
use weftc_llzk::{Bindings, Constant, Fold, function, substitute};

use super::{
    Discovery,
    code::{Action, Allocation, Body, Part, RolledResult, Slot, Step},
    cost::Growth,
    heap::{Fact, Heap},
    rolled::Integers,
    translate::translate,
    uses::Uses,
};

pub(super) struct Evaluator<'a> {
    pub(super) discovery: Discovery<'a>,
    pub(super) bindings: Bindings,
    /// Absent while template expressions are evaluated, as no instance keeps their ops.
    pub(super) uses: Option<Uses<'a>>,
    pub(super) steps_left: u64,
    pub(super) slots: Map<Value, Slot>,
    pub(super) facts: Vec<Fact>,
    pub(super) heap: Heap,
    /// Room for the values that pass between blocks at once.
    passing: Vec<Fact>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(discovery: Discovery<'a>, bindings: Bindings) -> Self {
        Self {
            discovery,
            bindings,
            uses: None,
            steps_left: discovery.options.max_steps,
            slots: Map::default(),
            facts: Vec::new(),
            heap: Heap::default(),
            passing: Vec::new(),
        }
    }

    /// Runs a function or a template expression on unknown arguments, and gives its first result.
    pub(super) fn evaluate(&mut self, definition: Op) -> Result<Option<Constant>> {
        let Discovery { ir, fields, .. } = self.discovery;
        let body;
        (body, self.slots) = translate(self.only_block(definition)?, ir, fields, &self.bindings);
        self.facts = vec![Fact::Unknown; self.slots.len()];
        self.heap = Heap::default();
        self.run(&body)?;
        Ok(body.yielded().first().and_then(|&slot| self.facts[slot].constant()).cloned())
    }

    pub(super) fn run(&mut self, body: &Body) -> Result<()> {
        for step in &body.steps {
            if !step.is_visited.replace(true) {
                self.inspect(step.op)?;
            }
            self.steps_left = self.steps_left.saturating_sub(step.cost);
            let result = match &step.action {
                Action::Nothing => continue,
                &Action::Integer(ref computation, ty) => {
                    match self.compute(computation, &step.operands) {
                        Some(bits) => {
                            self.facts[step.results.start].set_integer(bits, ty);
                            continue;
                        }
                        None => Fact::Unknown,
                    }
                }
                Action::Constant(constant) => Fact::Known(constant.clone()),
                Action::Fold(fold, growth) => {
                    self.fold(fold, *growth, &step.operands).map_or(Fact::Unknown, Fact::Known)
                }
                Action::Forward => self.facts[step.operands[0]].clone(),
                Action::Allocate(allocation) => self.allocate(step.op, allocation),
                Action::Read(part, shape) => self.heap.read(
                    &self.facts[step.operands[0]],
                    self.indices(part).as_deref(),
                    shape,
                ),
                Action::Length => self.length(step).map_or(Fact::Unknown, Fact::Known),
                _ => {
                    self.perform(step)?;
                    continue;
                }
            };
            self.facts[step.results.start] = result;
        }
        Ok(())
    }

    /// Runs a step that does more than give one value.
    fn perform(&mut self, step: &Step) -> Result<()> {
        match &step.action {
            Action::Write(part) => {
                let (to, value) = (step.operands[0], step.operands[step.operands.len() - 1]);
                let indices = self.indices(part);
                self.heap.write(step.op, &self.facts[to], indices.as_deref(), &self.facts[value]);
                Ok(())
            }
            Action::Opaque { may_write, aggregates, rolled_results } => {
                let operands = step.operands.iter().map(|&slot| &self.facts[slot]);
                if *may_write {
                    operands.clone().for_each(|operand| self.heap.forget(operand));
                }
                let is_alias = operands.clone().any(Fact::may_be_local);
                for &slot in aggregates {
                    self.facts[slot] = if is_alias { Fact::Alias } else { Fact::Unknown };
                }
                rolled_results.iter().try_for_each(|result| self.specialize(step.op, result))
            }
            Action::If(then, other) => self.branch(step, then, other.as_ref()),
            Action::For { body, counter, is_unsigned } => {
                self.count(step, body, *counter, *is_unsigned)
            }
            Action::While { before, after, tautology } => {
                self.repeat(step, [before, after], tautology.as_ref())
            }
            _ => Err(self.unsupported(step.op)),
        }
    }

    #[cold]
    fn inspect(&mut self, op: Op) -> Result<()> {
        let (ir, Some(uses)) = (self.discovery.ir, &mut self.uses) else { return Ok(()) };
        let bound = |value: &Value| substitute(value.ty(ir), &self.bindings);
        uses.visited.insert(op);
        if let Some(call) = op.cast::<function::Call>(ir) {
            call.arguments(ir).iter().for_each(|argument| uses.call_argument(op, bound(argument)));
        }
        uses.values(op, &op.results(ir).iter().map(bound).collect::<Vec<_>>())
    }

    #[inline]
    fn compute(&self, computation: &Computation, operands: &[Slot]) -> Option<u64> {
        let mut words = [0; 3];
        for (word, &slot) in words.iter_mut().zip(operands) {
            let Fact::Known(Constant::Int { bits, .. }) = self.facts[slot] else { return None };
            *word = bits;
        }
        computation.eval(words).ok()
    }

    fn fold(&mut self, fold: &Fold, growth: Growth, operands: &[Slot]) -> Option<Constant> {
        let mut known = SmallVec::<[_; 4]>::new();
        for &slot in operands {
            known.push(self.facts[slot].constant()?);
        }
        let result = fold.apply(&known, self.discovery.fields).ok()?;
        self.steps_left = self.steps_left.saturating_sub(growth.cost(&known, &result));
        Some(result)
    }

    fn allocate(&mut self, op: Op, allocation: &Allocation) -> Fact {
        let inputs = |group: &Vec<Slot>| group.iter().map(|&slot| self.integer(slot)).collect();
        let groups: SmallVec<[_; 2]> = allocation.map_inputs.iter().map(inputs).collect();
        let aggregate = self.heap.allocate(allocation.shape.allocated(&groups));
        for (indices, slot) in &allocation.initial {
            self.heap.write(op, &aggregate, Some(indices), &self.facts[*slot]);
        }
        aggregate
    }

    fn length(&self, step: &Step) -> Option<Constant> {
        let Fact::Aggregate(array) = &self.facts[step.operands[0]] else { return None };
        let extent = array.shape().extent(self.integer(step.operands[1])?.try_into().ok()?)?;
        Some(Constant::index(extent.try_into().ok()?))
    }

    /// Requests the struct that a call's map operands choose.
    fn specialize(&mut self, call: Op, result: &RolledResult) -> Result<()> {
        let (rolled, mut values) = (&result.rolled, Integers::new());
        for position in 0..rolled.map_count() {
            let Some(group) = result.map_inputs.get(position) else {
                return Err(self.missing_map_operands(call, rolled.ty));
            };
            let input =
                |&slot: &Slot| self.integer(slot).ok_or_else(|| self.unresolved(call, slot));
            let inputs: Integers = group.iter().map(input).collect::<Result<_>>()?;
            let value = rolled.evaluate(position, &inputs);
            values.push(value.map_err(|error| error.or_at(call.loc(self.discovery.ir)))?);
        }
        match &mut self.uses {
            Some(uses) if result.seen.borrow_mut().insert(values.clone()) => {
                uses.call_result(call, rolled, &values)
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn integer(&self, slot: Slot) -> Option<i64> {
        self.facts[slot].constant()?.as_int()
    }

    /// `None` if one is unknown or negative.
    fn indices(&self, part: &Part) -> Option<SmallVec<[u64; 4]>> {
        match part {
            Part::Record(position) => Some(SmallVec::from_elem(*position, 1)),
            Part::Indices(slots) => {
                slots.iter().map(|&slot| self.integer(slot)?.try_into().ok()).collect()
            }
        }
    }

    /// Sets all of `targets` at once, as some may be among the `sources`.
    #[inline]
    pub(super) fn assign(&mut self, targets: Range<Slot>, sources: &[Slot]) {
        match *sources {
            [] => {}
            [only] => match self.facts[only] {
                Fact::Known(Constant::Int { bits, ty }) => {
                    self.facts[targets.start].set_integer(bits, ty)
                }
                _ => self.facts[targets.start] = self.facts[only].clone(),
            },
            _ => {
                self.passing.extend(sources.iter().map(|&slot| self.facts[slot].clone()));
                for (target, fact) in self.facts[targets].iter_mut().zip(&mut self.passing) {
                    mem::swap(target, fact);
                }
                self.passing.clear();
            }
        }
    }
}
