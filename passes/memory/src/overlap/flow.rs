//! What loops and selections tell about the values in them.

use weftc_analysis::{is_loop, originals, without_poison_flags};
use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Block, Definition, Ir, Op, OpView, Value};
use weftc_raise::emit::{body, is_poison, yielded};
use weftc_structured::scf;

use super::{
    expand::Reading,
    form::{Bounds, FUEL, Form, Side, View},
    term::Operator,
};

/// How deep a condition is searched for comparisons.
const MAX_CONDITION_DEPTH: u32 = 6;

/// A value that may be chosen, and the condition with the outcome that chooses it.
type Arm = (Value, Option<(Value, bool)>);

/// The values among which a selection chooses `value`.
fn arms(ir: &Ir, value: Value) -> Option<Vec<Arm>> {
    let Definition::Result(op, index) = value.definition(ir) else { return None };
    let is_switch = op.is::<scf::IndexSwitch>(ir);
    let values: Vec<_> = if without_poison_flags(op.def(ir)) == arith::Select::DEF {
        op.operands(ir)[1..].to_vec()
    } else if op.is::<scf::If>(ir) || is_switch {
        (0..op.regions(ir).len()).map(|arm| yielded(ir, body(ir, op, arm))[index]).collect()
    } else {
        return None;
    };
    let guard = |arm: usize| (!is_switch).then(|| (op.operand(ir, 0), arm == 0));
    let arms = values.into_iter().enumerate().map(|(arm, value)| (value, guard(arm)));
    Some(arms.filter(|&(value, _)| !is_poison(ir, value)).collect())
}

/// The comparisons that hold where `condition` has this outcome, with no `>` among them.
fn implied(
    ir: &Ir,
    condition: Value,
    holds: bool,
    depth: u32,
) -> Vec<(IntPredicate, Value, Value)> {
    let Some(op) = condition.defining_op().filter(|_| depth > 0) else { return Vec::new() };
    let (def, operands) = (without_poison_flags(op.def(ir)), op.operands(ir));
    let truth = |value: Value| value.constant_int(ir).map(|number| number != 0);
    let mut parts = Vec::new();
    if def == arith::CmpI::DEF
        && let Some(predicate) = op.attr(ir, "predicate").and_then(IntPredicate::from_attr)
    {
        use IntPredicate::{Sge, Sgt, Uge, Ugt};
        return vec![match if holds { predicate } else { predicate.inverse() } {
            greater @ (Sgt | Sge | Ugt | Uge) => (greater.swapped(), operands[1], operands[0]),
            other => (other, operands[0], operands[1]),
        }];
    } else if def == if holds { arith::AndI::DEF } else { arith::OrI::DEF } {
        parts.extend(operands.iter().map(|&operand| (operand, holds)));
    } else if def == arith::XOrI::DEF && truth(operands[1]) == Some(true) {
        parts.push((operands[0], !holds));
    } else if let Some(mut arms) = arms(ir, condition) {
        arms.retain(|&(value, _)| truth(value) != Some(!holds));
        if let [(value, guard)] = arms[..] {
            parts.extend(guard.into_iter().chain([(value, holds)]));
        }
    }
    parts.into_iter().flat_map(|(part, holds)| implied(ir, part, holds, depth - 1)).collect()
}

/// A value that a loop carries from one iteration to the next.
#[derive(Clone, Copy)]
struct Carried {
    a_loop: Op,
    initial: Value,
    current: Value,
    next: Value,
}

impl Carried {
    fn of(ir: &Ir, a_loop: Op, slot: usize) -> Self {
        let (operands, arguments, last) =
            if a_loop.is::<scf::For>(ir) { (3, 1, 0) } else { (0, 0, 1) };
        Self {
            a_loop,
            initial: a_loop.operand(ir, operands + slot),
            current: body(ir, a_loop, 0).argument(ir, arguments + slot),
            next: yielded(ir, body(ir, a_loop, last))[slot],
        }
    }
}

/// What `scf.condition` passes on as `value`, if that is an argument of a loop's second region.
fn passed(ir: &Ir, value: Value) -> Option<Value> {
    let Definition::Argument(block, index) = value.definition(ir) else { return None };
    let tested = block.parent_op(ir)?.cast::<scf::While>(ir)?;
    (block == tested.after_block(ir)).then(|| tested.condition_op(ir).operand(ir, index + 1))
}

impl Bounds<'_> {
    /// Whether a loop makes a trip whenever it is reached.
    pub(crate) fn always_runs(&mut self, counted: scf::For) -> bool {
        (self.view, self.fuel) = (View::default(), FUEL);
        self.enter(*counted);
        let [start, limit, _] = self.counting(counted);
        self.is_never_negative(&limit.plus(&start, -1).offset(-1))
    }

    /// Takes in what holds wherever `op` runs.
    pub(super) fn enter(&mut self, op: Op) {
        let ir = self.ir;
        let inside = [op].into_iter().chain(op.ancestors(ir)).take_while(|&op| op != *self.region);
        let blocks: Vec<_> = inside.filter_map(|op| op.block(ir)).collect();
        for block in blocks.into_iter().rev() {
            let Some(owner) = block.parent_op(ir) else { continue };
            if let Some(selection) = owner.cast::<scf::If>(ir) {
                self.assume(selection.condition(ir), block == selection.then_block(ir));
            } else if let Some(counted) = owner.cast::<scf::For>(ir) {
                let [start, limit, _] = self.counting(counted);
                self.assume_slack(limit.plus(&start, -1).offset(-1));
                self.iteration(owner);
            } else if let Some(tested) = owner.cast::<scf::While>(ir) {
                let (iteration, last) = self.iteration(owner);
                if block == tested.after_block(ir) {
                    if let Some((variable, last)) = iteration.factors.keys().next().zip(last) {
                        self.view.variables[*variable][1] = vec![last.offset(-1)];
                    }
                    self.assume(tested.condition_op(ir).condition(ir), true);
                }
            }
        }
    }

    fn assume(&mut self, condition: Value, holds: bool) {
        use IntPredicate::{Eq, Ne, Slt, Ult};
        for (predicate, a, b) in implied(self.ir, condition, holds, MAX_CONDITION_DEPTH) {
            let gap = i128::from(matches!(predicate, Slt | Ult));
            let [low, high] = [a, b].map(|value| self.read(value, Reading::Signed));
            let slack = high.clone().plus(&low, -1).offset(-gap);
            match predicate {
                Eq => [slack.scaled(-1), slack].into_iter().for_each(|it| self.assume_slack(it)),
                // One end of a range is shaved off, as in `if (i != 0) a[i - 1]`.
                Ne => {
                    let [low, high] = [a, b].map(|value| self.read(value, Reading::Unsigned));
                    let unsigned = high.plus(&low, -1);
                    for slack in [slack.scaled(-1), slack, unsigned.scaled(-1), unsigned] {
                        if self.is_never_negative(&slack) {
                            self.assume_slack(slack.offset(-1));
                        }
                    }
                }
                _ if predicate.is_signed() => self.assume_slack(slack),
                _ => {
                    if self.is_never_negative(&high) {
                        self.assume_slack(low);
                        self.assume_slack(slack);
                    }
                    let [low, high] = [a, b].map(|value| self.read(value, Reading::Unsigned));
                    self.assume_slack(high.plus(&low, -1).offset(-gap));
                }
            }
        }
    }

    fn is_never_negative(&mut self, form: &Form) -> bool {
        self.bound(form.clone(), Side::Lower).is_some_and(|least| {
            least.needs.is_empty() && self.atoms.range_given(&least.base, &self.view.floors)[0] >= 0
        })
    }

    fn counter_reading(&self, counted: scf::For) -> Reading {
        if counted.is_unsigned(self.ir) { Reading::Unsigned } else { Reading::Signed }
    }

    /// The start, the limit and the step.
    fn counting(&mut self, counted: scf::For) -> [Form; 3] {
        let reading = self.counter_reading(counted);
        [0, 1, 2].map(|index| self.read(counted.operand(self.ir, index), reading))
    }

    /// The number of a loop's iteration, from 0, and a bound on it.
    fn iteration(&mut self, a_loop: Op) -> (Form, Option<Form>) {
        if let Some(known) = self.view.iterations.get(&a_loop) {
            return known.clone();
        }
        let last = match a_loop.cast::<scf::For>(self.ir) {
            Some(counted) => self.last_counted(counted),
            None => {
                let (view, tested) = (self.view.clone(), scf::While::wrap(a_loop));
                let [_, last] = self.seen_from(view, |this| this.last_tested(tested));
                last
            }
        };
        let iteration = (self.variable([Some(Form::default()), last.clone()]), last);
        self.view.iterations.insert(a_loop, iteration.clone());
        iteration
    }

    fn last_counted(&mut self, counted: scf::For) -> Option<Form> {
        let [start, limit, step] = self.counting(counted);
        let span = limit.plus(&start, -1).offset(-1);
        if step.as_number() == Some(1) {
            return Some(span);
        }
        let span = self.bound(span, Side::Upper)?;
        let step = self.bound(step, Side::Lower).unwrap_or_default();
        Some(self.floored(&span, &step))
    }

    fn floored(&mut self, a: &Form, divisor: &Form) -> Form {
        let quotient = self.atoms.quotient(Operator::FlooredQuotient, &a.base, &divisor.base);
        Form::from(quotient).needing(a).needing(divisor)
    }

    /// An iteration by which some comparison of an induction has stopped the loop.
    fn last_tested(&mut self, tested: scf::While) -> Option<Form> {
        let index = self.view.variables.len();
        let iteration = self.variable([Some(Form::default()), None]);
        self.view.iterations.insert(*tested, (iteration, None));
        let condition = tested.condition_op(self.ir).condition(self.ir);
        let tests = implied(self.ir, condition, true, MAX_CONDITION_DEPTH).into_iter();
        let mut stops: Vec<_> = tests.filter_map(|test| self.stop(test, index)).collect();
        if stops.iter().any(|stop| stop.needs.is_empty()) {
            stops.retain(|stop| stop.needs.is_empty());
        }
        self.extreme(Side::Lower, stops)
    }

    /// An iteration by which `test` has failed. `iteration` is the variable that counts them.
    fn stop(
        &mut self,
        (predicate, a, b): (IntPredicate, Value, Value),
        iteration: usize,
    ) -> Option<Form> {
        let is_pointer = a.ty(self.ir).int_width().is_none() && !a.ty(self.ir).is_index();
        let reading = match predicate {
            IntPredicate::Eq => return None,
            IntPredicate::Ne => Reading::Modular,
            _ if predicate.is_signed() || is_pointer => Reading::Signed,
            _ => Reading::Unsigned,
        };
        let [low, high] = [a, b].map(|value| self.read(value, reading));
        let mut gap = high.plus(&low, -1);
        let mut closing = Form::from(gap.factors.remove(&iteration)?.scaled(-1));
        if predicate == IntPredicate::Ne {
            let speed = closing.as_number()?;
            (gap, closing) = (gap.scaled(speed.signum()), closing.scaled(speed.signum()));
            // The gap must close exactly, or the loop runs past it.
            let gap = Some(gap).filter(Form::is_fixed)?;
            let stop = self.floored(&gap, &closing);
            let stop = self.provided(stop, &Form::default(), &gap)?;
            return self.provided(stop.clone(), &gap, &stop.scaled(speed.abs()));
        }
        let is_strict = matches!(predicate, IntPredicate::Slt | IntPredicate::Ult);
        let slack = self.bound(gap.offset(-i128::from(is_strict)), Side::Upper)?;
        let stop = self.floored(&slack, &closing).offset(1);
        let stop = self.extreme(Side::Upper, [stop, Form::default()])?;
        self.provided(stop, &Form::number(1), &closing)
    }

    pub(super) fn argument(
        &mut self,
        block: Block,
        index: usize,
        reading: Reading,
    ) -> Option<Form> {
        let ir = self.ir;
        let a_loop = block.parent_op(ir).filter(|&op| is_loop(ir, op))?;
        if let Some(source) = passed(ir, block.argument(ir, index)) {
            return Some(self.read(source, reading));
        }
        let slot = match a_loop.cast::<scf::For>(ir) {
            Some(counted) if index == 0 => {
                let is_own = [Reading::Modular, self.counter_reading(counted)].contains(&reading);
                return is_own.then(|| self.counter(counted));
            }
            Some(_) => index - 1,
            None => index,
        };
        let (carried, (count, _)) = (Carried::of(ir, a_loop, slot), self.iteration(a_loop));
        self.carried(carried, &count, reading)
    }

    /// A carried value after `count` iterations.
    fn carried(&mut self, carried: Carried, count: &Form, reading: Reading) -> Option<Form> {
        match self.gained(carried, count, reading) {
            Some(gained) => Some(self.read(carried.initial, reading).plus(&gained, 1)),
            None if reading == Reading::Modular => self.kept(carried.current),
            None => None,
        }
    }

    /// A carried value that keeps one of several, as the index of a maximum does.
    fn kept(&mut self, value: Value) -> Option<Form> {
        if !self.open.insert(value) {
            return None;
        }
        let originals = originals(self.ir, value).into_iter();
        let ends: Vec<_> = originals.map(|original| self.ends_where_made(original)).collect();
        self.open.pop();
        let ends = self.hull(&ends);
        ends.iter().all(Option::is_some).then(|| self.between(ends))
    }

    /// Fixed bounds on all that `value` ever is.
    pub(super) fn ends_where_made(&mut self, value: Value) -> [Option<Form>; 2] {
        self.seen_from(View::default(), |this| {
            this.enter(value.block(this.ir)?.terminator(this.ir)?);
            Some(this.read(value, Reading::Modular))
        })
    }

    fn counter(&mut self, counted: scf::For) -> Form {
        let ([start, limit, step], (iteration, _)) =
            (self.counting(counted), self.iteration(*counted));
        let is_regular = step.is_fixed() && limit.clone().plus(&start, -1).is_fixed();
        if is_regular || step.as_number() == Some(1) {
            self.product(&iteration, &step).plus(&start, 1)
        } else {
            self.variable([[start], [limit.offset(-1)]])
        }
    }

    pub(super) fn result(&mut self, op: Op, index: usize, reading: Reading) -> Option<Form> {
        let ir = self.ir;
        if op.is::<scf::For>(ir) {
            let (carried, trips) = (Carried::of(ir, op, index), self.trips(op));
            self.carried(carried, &trips, reading)
        } else if let Some(tested) = op.cast::<scf::While>(ir) {
            Some(self.read(tested.condition_op(ir).operand(ir, index + 1), reading))
        } else {
            self.choice(op.result(ir, index), reading)
        }
    }

    fn trips(&mut self, counted: Op) -> Form {
        let counted = scf::For::wrap(counted);
        let last = self.last_counted(counted);
        let most = last.clone().and_then(|last| self.bound(last.offset(1), Side::Upper));
        let most = most.and_then(|most| self.extreme(Side::Upper, [most, Form::default()]));
        let [start, limit, step] = self.counting(counted);
        let is_exact = step.is_fixed() && limit.plus(&start, -1).is_fixed();
        self.between([if is_exact { most.clone() } else { Some(Form::default()) }, most])
    }

    /// A value that a selection chooses. Each arm is bounded under its own condition.
    pub(super) fn choice(&mut self, value: Value, reading: Reading) -> Option<Form> {
        let mut ends = Vec::new();
        for (value, guard) in arms(self.ir, value)? {
            ends.push(self.seen_from(self.view.clone(), |this| {
                guard.into_iter().for_each(|(condition, holds)| this.assume(condition, holds));
                Some(this.read(value, reading))
            }));
        }
        let ends = self.hull(&ends);
        Some(self.between(ends))
    }

    /// What a carried value gains in `count` iterations.
    fn gained(&mut self, carried: Carried, count: &Form, reading: Reading) -> Option<Form> {
        if !self.open.insert(carried.current) {
            return None;
        }
        // What guards tell of this iteration says nothing of the earlier ones.
        let steps = self.seen_from(View::default(), |this| {
            this.enter(carried.a_loop);
            this.gain(carried.next, carried.current, reading)
        });
        self.open.pop();
        let ends = steps.map(|step| Some(self.product(count, &step?)));
        ends.iter().any(Option::is_some).then(|| self.between(ends))
    }

    /// `value - current`, if `value` comes from `current` by additions.
    fn gain(&mut self, value: Value, current: Value, reading: Reading) -> Option<Form> {
        let ir = self.ir;
        if value == current {
            return Some(Form::default());
        }
        self.step(|this| {
            if let Some(source) = passed(ir, value) {
                return this.gain(source, current, reading);
            } else if let Some(arms) = arms(ir, value) {
                let mut gains = Vec::new();
                for (arm, _) in arms {
                    let gain = this.gain(arm, current, reading)?;
                    gains.push(this.ends(&gain));
                }
                let ends = this.hull(&gains);
                return Some(this.between(ends));
            }
            let Definition::Result(op, slot) = value.definition(ir) else { return None };
            if op.is::<scf::For>(ir) {
                let inner = Carried::of(ir, op, slot);
                let (before, trips) = (this.gain(inner.initial, current, reading)?, this.trips(op));
                return Some(before.plus(&this.gained(inner, &trips, reading)?, 1));
            }
            (0..op.operand_count(ir).min(2)).find_map(|index| {
                let before = this.gain(op.operand(ir, index), current, reading)?;
                Some(before.plus(&this.addend(op, reading, index)?, 1))
            })
        })
    }
}
