//! Loops, which stay rolled unless their aliases forbid it.

use weftc_arith::IntPredicate;
use weftc_core::{Block, Diagnostic, Op, Result, Value};
use weftc_llzk::FieldOp;
use weftc_structured::scf;

use super::{Item, Translator, mismatch, place::Object, words};
use crate::{
    failure::Cause,
    field::Modulus,
    plan::{Action, BufferId, Word},
};

/// Where a loop keeps one of the values that it carries.
enum Carrier {
    Scalar(BufferId),
    /// A felt that each iteration only adds to. It is reduced after the loop, and so is on no long cycle.
    Sum(BufferId, Modulus),
    /// An aggregate that each iteration hands on.
    Kept(Item),
    Copy(Object),
}

impl Translator<'_> {
    pub(super) fn for_loop(&mut self, op: Op, operands: &[Item]) -> Result<Vec<Item>> {
        let is_unsigned = op.cast::<scf::For>(self.ir).is_some_and(|it| it.is_unsigned(self.ir));
        let (block, (bounds, initial)) = (self.body(op, 0)?, operands.split_at(3));
        let [start, mut end, step] = words(bounds)?[..] else { return Err(mismatch()) };
        let order = if is_unsigned { IntPredicate::Ugt } else { IntPredicate::Sgt };
        let is_positive = self.d.compare_to(order, step, 0);
        self.check(is_positive, Cause::Step, &[step]);
        let step = self.d.select_or(is_positive, step, 1);

        let number = |it: Word| {
            if is_unsigned { it.known().map(i128::from) } else { it.signed().map(i128::from) }
        };
        let course = number(start).zip(number(end)).zip(number(step));
        let course = course
            .map(|((start, end), step)| (start, step, (end - start + step - 1).max(0) / step));
        let is_unrolled = self.assumed.unrolled.contains(&op);
        match course {
            Some((first, step, trips)) if trips <= 1 || is_unrolled => {
                return (0..trips).try_fold(initial.to_vec(), |carried, trip| {
                    let counter = Word::constant((first + trip * step) as u64, start.ty);
                    self.block(block, &[vec![Item::Scalar(counter)], carried].concat())
                });
            }
            Some(_) => {}
            None if is_unrolled => return Err(self.cannot_unroll(op)),
            None => {
                let is_sound = self.unless_failed(Word::flag(true));
                end = self.d.select(is_sound, end, start);
            }
        }
        let counter = match course {
            Some((first @ 0.., step, trips)) => {
                self.d.temp(start.ty, first as u64, (first + (trips - 1) * step) as u64)
            }
            _ if start.is_natural() && end.is_natural() => {
                self.d.temp(start.ty, start.low, end.high.saturating_sub(1).max(start.low))
            }
            _ => self.d.temp(start.ty, 0, Word::largest(start.ty)),
        };
        let trips = course.and_then(|course| u64::try_from(course.2).ok());
        let carriers = self.enter(op, &block.arguments(self.ir)[1..], initial, trips)?;
        let (body, _) = self.arm(|this| {
            let arguments = [vec![Item::Scalar(counter)], this.carried(&carriers)].concat();
            let next = this.block(block, &arguments)?;
            this.repeat(op, &carriers, &next)
        })?;
        self.d.push(Action::For { counter, bounds: [start, end, step], is_unsigned, body });
        self.aliases.leave();
        let mut results = self.carried(&carriers);
        for (carrier, result) in carriers.iter().zip(&mut results) {
            if let (Carrier::Sum(_, modulus), Item::Scalar(sum)) = (carrier, result) {
                *sum = modulus.reduce(&mut self.d, *sum);
            }
        }
        Ok(results)
    }

    pub(super) fn while_loop(&mut self, op: Op, initial: &[Item]) -> Result<Vec<Item>> {
        let (test, body) = (self.body(op, 0)?, self.body(op, 1)?);
        if self.assumed.unrolled.contains(&op) {
            return self.unroll_while(op, [test, body], initial.to_vec());
        }
        let carriers = self.enter(op, &test.arguments(self.ir), initial, None)?;
        let mut condition = Word::flag(false);
        let mut tested = [self.arm(|this| {
            let arguments = this.carried(&carriers);
            let mut forwarded = this.block(test, &arguments)?;
            condition = this.unless_failed(forwarded.remove(0).word()?);
            Ok(forwarded)
        })?];
        let exits = self.join(&mut tested)?;
        let (body, _) = self.arm(|this| {
            let arguments = this.arrive(&exits);
            let next = this.block(body, &arguments)?;
            this.repeat(op, &carriers, &next)
        })?;
        let [(test, _)] = tested;
        self.d.push(Action::While { condition, test_and_body: [test, body] });
        self.aliases.leave();
        Ok(self.arrive(&exits))
    }

    fn unroll_while(
        &mut self,
        op: Op,
        [test, body]: [Block; 2],
        mut carried: Vec<Item>,
    ) -> Result<Vec<Item>> {
        loop {
            let mut forwarded = self.block(test, &carried)?;
            match forwarded.remove(0).word()?.known() {
                Some(0) => return Ok(forwarded),
                Some(_) => carried = self.block(body, &forwarded)?,
                None => return Err(self.cannot_unroll(op)),
            }
        }
    }

    fn cannot_unroll(&self, op: Op) -> Diagnostic {
        let message = "this loop carries an aggregate that is written and has an alias, and its trips are not known";
        Diagnostic::error(op.loc(self.ir), message).with_help("give the loop a copy of its own")
    }

    fn enter(
        &mut self,
        op: Op,
        parameters: &[Value],
        initial: &[Item],
        trips: Option<u64>,
    ) -> Result<Vec<Carrier>> {
        self.aliases.enter(op);
        let mut carriers = Vec::new();
        for (position, (&parameter, item)) in parameters.iter().zip(initial).enumerate() {
            let ty = parameter.ty(self.ir);
            carriers.push(match item {
                Item::Scalar(word) => {
                    let high = self.shape(op, ty)?.leaves.first().ok_or_else(mismatch)?.high;
                    let total = trips.and_then(|trips| high.checked_mul(trips.checked_add(1)?));
                    match total.zip(self.only_addition(parameter, position)) {
                        Some((total, add)) => {
                            self.sums.insert(add, parameter);
                            Carrier::Sum(self.d.buffer(word.ty, 1, total), self.modulus(ty)?)
                        }
                        None => Carrier::Scalar(self.d.buffer(word.ty, 1, high)),
                    }
                }
                _ if self.assumed.replaced.contains(&(op, position)) => {
                    let shape = self.shape(op, ty)?;
                    Carrier::Copy(self.allocate(&shape))
                }
                _ => Carrier::Kept(item.clone()),
            });
        }
        self.carry(&carriers, initial, false).map(|()| carriers)
    }

    /// The `felt.add` through which alone a carried value goes round its loop.
    fn only_addition(&self, parameter: Value, position: usize) -> Option<Op> {
        let ir = self.ir;
        let only_use = |value: Value| (value.use_count(ir) == 1).then(|| value.uses(ir)[0]);
        let add = only_use(parameter)
            .map(|it| it.op)
            .filter(|&op| FieldOp::of(op, ir) == Some(FieldOp::Add))?;
        let next = only_use(add.result(ir, 0))?;
        (Some(next.op) == parameter.block(ir)?.terminator(ir) && next.index == position)
            .then_some(add)
    }

    fn carried(&mut self, carriers: &[Carrier]) -> Vec<Item> {
        let item = |carrier: &Carrier| match carrier {
            Carrier::Scalar(variable) | Carrier::Sum(variable, _) => {
                Item::Scalar(self.d.load(*variable))
            }
            Carrier::Kept(item) => item.clone(),
            Carrier::Copy(object) => object.clone().into(),
        };
        carriers.iter().map(item).collect()
    }

    fn repeat(&mut self, op: Op, carriers: &[Carrier], next: &[Item]) -> Result<Vec<Item>> {
        self.sums.retain(|add, _| add.parent_op(self.ir) != Some(op));
        for (position, (carrier, item)) in carriers.iter().zip(next).enumerate() {
            if matches!(carrier, Carrier::Kept(kept) if kept != item) {
                self.learned.replaced.insert((op, position));
            }
        }
        self.carry(carriers, next, true).map(|()| Vec::new())
    }

    /// Sets all carriers at once: an item may be what another carrier holds.
    fn carry(&mut self, carriers: &[Carrier], items: &[Item], is_repeated: bool) -> Result<()> {
        let is_carried = |object: &Object| {
            carriers.iter().any(|it| matches!(it, Carrier::Copy(own) if own == object))
        };
        let (mut copies, mut pairs) = (Vec::new(), Vec::new());
        for (carrier, item) in carriers.iter().zip(items) {
            match carrier {
                Carrier::Scalar(variable) | Carrier::Sum(variable, _) => {
                    self.d.store(*variable, item.word()?)
                }
                Carrier::Kept(_) => {}
                Carrier::Copy(object) => {
                    pairs.extend(item.objects().iter().map(|(_, source)| (source.id, object.id)));
                    let is_at_risk = item.objects().iter().any(|(_, source)| is_carried(source));
                    let saved = is_at_risk
                        .then(|| self.inspect(item, |this, place| Ok(vec![this.read(place)])));
                    copies.push((
                        object,
                        saved.transpose()?.map_or(item.clone(), |mut it| it.remove(0)),
                    ));
                }
            }
        }
        copies.iter().try_for_each(|(object, item)| self.write(&object.place, item))?;
        self.aliases.copy(&pairs, is_repeated);
        Ok(())
    }
}
