//! Running the code of one call.

use std::rc::Rc;

use weftc_core::{Diagnostic, Result};
use weftc_llzk::{Constant, Fold, FoldError};

use crate::{
    code::{Action, Code, Expression, Instruction, Label},
    machine::Machine,
    scope::Scope,
    value::{Value, fault},
};

/// Arithmetic beyond 64 bits counts as this many times more steps.
const WIDE_STEPS: u64 = 8;

/// The values that an instruction reads.
#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    registers: &'a [Value],
    numbers: &'a [usize],
}

impl<'a> Operands<'a> {
    fn get(self, index: usize) -> &'a Value {
        &self.registers[self.numbers[index]]
    }

    fn last(self) -> &'a Value {
        self.get(self.numbers.len() - 1)
    }

    pub(crate) fn len(self) -> usize {
        self.numbers.len()
    }

    pub(crate) fn split_at(self, index: usize) -> (Self, Self) {
        let (first, rest) = self.numbers.split_at(index);
        (Self { numbers: first, ..self }, Self { numbers: rest, ..self })
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'a Value> {
        self.numbers.iter().map(|&number| &self.registers[number])
    }

    pub(crate) fn integers(self) -> Result<Vec<i64>> {
        self.iter().map(|value| Ok(value.bits()? as i64)).collect()
    }

    /// Up to three integers, and zeros for the rest.
    fn words(self) -> Result<[u64; 3]> {
        let mut words = [0; 3];
        for (word, value) in words.iter_mut().zip(self.iter()) {
            *word = value.bits()?;
        }
        Ok(words)
    }
}

struct Frame<'a> {
    scope: &'a Rc<Scope>,
    registers: Vec<Value>,
    /// Values between the two halves of a move.
    moving: Vec<Value>,
}

impl Frame<'_> {
    fn operands<'a>(&'a self, instruction: &'a Instruction) -> Operands<'a> {
        Operands { registers: &self.registers, numbers: &instruction.operands }
    }
}

impl Machine<'_> {
    pub(crate) fn execute(
        &mut self,
        code: &Code,
        scope: &Rc<Scope>,
        mut registers: Vec<Value>,
    ) -> Result<Vec<Value>> {
        registers.resize(code.registers, Value::Unset);
        let (mut frame, mut next) = (Frame { scope, registers, moving: Vec::new() }, 0);
        loop {
            let instruction = &code.instructions[next];
            if matches!(instruction.action, Action::Return) {
                return Ok(frame.operands(instruction).iter().cloned().collect());
            }
            let jump =
                self.step(instruction, &mut frame).map_err(|it| it.or_at(instruction.loc))?;
            next = jump.map_or(next + 1, |label| code.labels[label]);
        }
    }

    fn step(&mut self, instruction: &Instruction, frame: &mut Frame) -> Result<Option<Label>> {
        self.spend(1)?;
        let operands = Operands { registers: &frame.registers, numbers: &instruction.operands };
        match instruction.action {
            Action::Compute(ref expression) => {
                frame.registers[instruction.results[0]] =
                    self.compute(expression, operands, frame.scope)?;
            }
            Action::Move => frame.moving.extend(operands.iter().cloned()),
            Action::Call(ref call) => {
                frame.moving = self.call(call, operands, frame.scope, instruction.loc)?
            }
            Action::Jump(label) => return Ok(Some(label)),
            Action::JumpIf(bits, label) => {
                return Ok((operands.get(0).bits()? == bits).then_some(label));
            }
            Action::EnterLoop(counter, end) => {
                let [first, bound, step] = operands.words()?.map(|bits| counter.read(bits));
                if step <= 0 {
                    return Err(fault(format!(
                        "the step of this loop is {step}, and must be positive"
                    )));
                }
                return Ok((first >= bound).then_some(end));
            }
            Action::RepeatLoop(counter, body) => {
                let [current, bound, step] = operands.words()?.map(|bits| counter.read(bits));
                if let Value::Scalar(Constant::Int { bits, .. }) =
                    &mut frame.registers[instruction.operands[0]]
                {
                    *bits = counter.scalar.truncate((current + step) as u64);
                }
                return Ok((current + step < bound).then_some(body));
            }
            Action::Return => unreachable!("`execute` returns"),
            Action::Fail(ref error) => return Err(Diagnostic::clone(error)),
            Action::Assert(message) if operands.get(0).bits()? == 0 => {
                let message = message.map(|text| format!(": {text}")).unwrap_or_default();
                return Err(fault(format!("assertion failed{message}")));
            }
            Action::Assert(_) => {}
            Action::ConstrainEqual => self.constrain_equal(operands.get(0), operands.get(1))?,
            Action::ConstrainIn => self.constrain_in(operands.get(0), operands.get(1))?,
            Action::WriteGlobal(global) => _ = self.globals.insert(global, operands.get(0).copy()),
            Action::WriteElement => {
                let indices = operands.split_at(operands.len() - 1).0.split_at(1).1;
                self.write_element(operands.get(0).aggregate()?, indices, operands.last())?;
            }
            Action::WriteRecord(name) => {
                self.write_record(operands.get(0).aggregate()?, name, operands.get(1))?
            }
        }
        if !frame.moving.is_empty() {
            for (&result, value) in instruction.results.iter().zip(frame.moving.drain(..)) {
                frame.registers[result] = value;
            }
        }
        Ok(None)
    }

    fn fold(&self, fold: &Fold, operands: Operands) -> Result<Constant> {
        let result = match operands.len() {
            1 => fold.apply(&[operands.get(0).scalar()?], &self.fields),
            2 => fold.apply(&[operands.get(0).scalar()?, operands.get(1).scalar()?], &self.fields),
            _ => fold.apply(
                &operands.iter().map(Value::scalar).collect::<Result<Vec<_>>>()?,
                &self.fields,
            ),
        };
        result.or_else(|cause| match cause {
            FoldError::DoesNotFit => {
                Err(fault(format!("{cause}: it is {}", operands.get(0).number()?)))
            }
            _ => Err(fault(cause.to_string())),
        })
    }

    fn compute(
        &mut self,
        expression: &Expression,
        operands: Operands,
        scope: &Rc<Scope>,
    ) -> Result<Value> {
        Ok(match *expression {
            Expression::Constant(ref value) => value.clone(),
            Expression::Fold(ref fold, steps) => {
                let result = self.fold(fold, operands)?;
                let is_wide = result.as_felt().is_some_and(|felt| felt.as_u64().is_none());
                self.spend(if is_wide { WIDE_STEPS * (steps + 1) } else { steps })?;
                Value::Scalar(result)
            }
            Expression::FoldAs(ref fold, ty) => {
                let number = Value::Scalar(self.fold(fold, operands)?).number()?;
                let ty = self.bound_type(ty, scope)?;
                self.number(&number, ty)?
                    .ok_or_else(|| fault(format!("{number} is no value of type {ty}")))?
            }
            Expression::Select => {
                operands.get(if operands.get(0).bits()? != 0 { 1 } else { 2 }).clone()
            }
            Expression::ReadConst(name, ty) => self.read_const(name, ty, scope)?,
            Expression::ReadGlobal(global) => self.read_global(global)?,
            Expression::New { ty, ref records, ref map_inputs } => {
                let (values, inputs) = operands.split_at(records.len());
                let ty = self.bound_type(ty, scope)?;
                let ty = self.apply_maps(&[ty], map_inputs, inputs)?[0];
                let new = self.zero(ty)?;
                for (&name, value) in records.iter().zip(values.iter()) {
                    self.write_record(new.aggregate()?, name, value)?;
                }
                new
            }
            Expression::ArrayOf(ty) => {
                let ty = self.bound_type(ty, scope)?;
                self.array_of(ty, operands)?
            }
            Expression::ReadElement => {
                self.read_element(operands.get(0).aggregate()?, operands.split_at(1).1)?
            }
            Expression::Length => {
                let (sizes, dimension) =
                    (&operands.get(0).aggregate()?.layout.sizes, operands.get(1).bits()?);
                let size = sizes.get(dimension as usize).ok_or_else(|| {
                    fault(format!(
                        "an array of rank {} has no dimension {}",
                        sizes.len(),
                        dimension as i64
                    ))
                })?;
                Value::Scalar(Constant::index(*size as i64))
            }
            Expression::ReadRecord(name) => self.read_record(operands.get(0).aggregate()?, name)?,
        })
    }
}
