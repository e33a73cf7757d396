//! The evaluation of `scf.if`, `scf.for` and `scf.while`.

use std::ops::Range;

use weftc_core::{Result, Type, Value, eval::Scalar};
use weftc_llzk::substitute;

use super::{
    UnknownLoop,
    code::{Body, Slot, Step},
    endless::Tautology,
    evaluate::Evaluator,
    heap::Fact,
    shape::is_aggregate,
};

impl Evaluator<'_> {
    pub(super) fn branch(&mut self, step: &Step, then: &Body, other: Option<&Body>) -> Result<()> {
        if let Some(condition) = self.integer(step.operands[0]) {
            if let Some(taken) = if condition != 0 { Some(then) } else { other } {
                self.run(taken)?;
                self.assign(step.results.clone(), taken.yielded());
            }
            return Ok(());
        }
        let trial = self.heap.begin_trial();
        self.run(then)?;
        self.assign(step.results.clone(), then.yielded());
        self.heap.undo(trial);
        if let Some(other) = other {
            self.run(other)?;
            for (result, &yielded) in step.results.clone().zip(other.yielded()) {
                self.facts[result] = self.facts[result].clone().join(&self.facts[yielded]);
            }
        }
        self.heap.forget_all();
        Ok(())
    }

    pub(super) fn count(
        &mut self,
        step: &Step,
        body: &Body,
        counter: Type,
        is_unsigned: bool,
    ) -> Result<()> {
        let is_unknown =
            is_unsigned || step.operands[..3].iter().any(|&slot| self.integer(slot).is_none());
        if is_unknown && self.discovery.options.unknown_for == UnknownLoop::Explore {
            return self.explore(step, &[body]);
        } else if is_unsigned {
            return Err(self.unsigned_loop(step.op));
        }
        let scalar = counter.scalar().unwrap_or(Scalar::WORD);
        let [lower, upper, stride] = self.bounds(step, scalar)?;
        let carried = body.arguments.start + 1..body.arguments.end;
        let (mut index, mut values) = (lower, &step.operands[3..]);
        while index < upper {
            self.assign(carried.clone(), values);
            self.facts[body.arguments.start].set_integer(scalar.truncate(index as u64), counter);
            self.iterate(step, body)?;
            (index, values) = (index + stride, body.yielded());
        }
        self.assign(step.results.clone(), values);
        Ok(())
    }

    /// The bounds and the step of a loop whose counter does not overflow.
    fn bounds(&self, step: &Step, counter: Scalar) -> Result<[i64; 3]> {
        let known = |operand: usize, name: &str| {
            self.integer(step.operands[operand]).ok_or_else(|| {
                let message = format!(
                    "`scf.for` needs known signed bounds and a positive step, but its {name} is not a known 64-bit integer"
                );
                self.unknown(step.op, step.operands[operand], message)
            })
        };
        let bounds @ [lower, upper, stride] =
            [known(0, "lower bound")?, known(1, "upper bound")?, known(2, "step")?];
        if stride <= 0 {
            let message = format!("`scf.for` needs a positive step, but its step is {stride}");
            return Err(self.error(step.op, message).with_help("count upward, or use `scf.while`"));
        }
        if lower < upper {
            let trips = upper.abs_diff(lower).div_ceil(stride.unsigned_abs());
            let end = i128::from(lower) + i128::from(trips) * i128::from(stride);
            if end > i128::from(i64::MAX >> (64 - counter.width())) {
                let message = format!("the induction variable overflows: it would reach {end}");
                return Err(self.error(step.op, message).with_help("lower the bound or the step"));
            }
            if trips > self.steps_left {
                return Err(self.out_of_steps(step.op));
            }
        }
        Ok(bounds)
    }

    pub(super) fn repeat(
        &mut self,
        step: &Step,
        [before, after]: [&Body; 2],
        mut tautology: Option<&Tautology>,
    ) -> Result<()> {
        let (condition, forwarded) = (before.yielded()[0], &before.yielded()[1..]);
        let mut values = &step.operands[..];
        loop {
            self.assign(before.arguments.clone(), values);
            self.iterate(step, before)?;
            if tautology
                .take()
                .is_some_and(|tautology| tautology.holds(&self.facts, self.discovery.fields))
            {
                let message = "the condition of this `scf.while` is always true, so it never ends";
                let help = "make the condition depend on a value that the loop changes";
                return Err(self.error(step.op, message).with_help(help));
            }
            match self.integer(condition) {
                None if self.discovery.options.unknown_while == UnknownLoop::Explore => {
                    return self.explore(step, &[before, after]);
                }
                None => return Err(self.unknown_condition(step.op)),
                Some(0) => break,
                Some(_) => self.assign(after.arguments.clone(), forwarded),
            }
            self.run(after)?;
            values = after.yielded();
        }
        self.assign(step.results.clone(), forwarded);
        Ok(())
    }

    /// Runs each region once, on facts that hold however often the loop repeats.
    fn explore(&mut self, step: &Step, regions: &[&Body]) -> Result<()> {
        let ir = self.discovery.ir;
        for (body, region) in regions.iter().zip(step.op.regions(ir)) {
            let arguments = region.entry(ir).map(|block| block.arguments(ir)).unwrap_or_default();
            self.blur(body.arguments.clone(), &arguments);
            self.iterate(step, body)?;
        }
        self.blur(step.results.clone(), &step.op.results(ir));
        Ok(())
    }

    /// Forgets these values, and all contents.
    fn blur(&mut self, slots: Range<Slot>, values: &[Value]) {
        for (slot, value) in slots.zip(values) {
            let ty = substitute(value.ty(self.discovery.ir), &self.bindings);
            self.facts[slot] = if is_aggregate(ty) { Fact::Alias } else { Fact::Unknown };
        }
        self.heap.forget_all();
    }

    /// Runs a region of a loop, which takes the blame if the steps run out.
    fn iterate(&mut self, step: &Step, body: &Body) -> Result<()> {
        self.run(body)?;
        if self.steps_left == 0 { Err(self.out_of_steps(step.op)) } else { Ok(()) }
    }
}
