//! Arithmetic that is not one computation: unresolved multiply-adds, ops with two results
//! and selections of aggregates.

use weftc_arith::{AddF, CmpI, IntPredicate, MulF, Select};
use weftc_core::{
    Op, OpDef, OpView, Result, Value,
    eval::{Computation, Scalar, Signature},
};
use weftc_math::Fma;
use weftc_ownership::intrinsic_op;

use super::Translator;
use crate::{
    Shape,
    code::{Instruction, Integer, Operator, Reg, ZERO},
};

impl Translator<'_, '_> {
    pub(super) fn arithmetic_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        use Operator::{Add, Multiply, Subtract};
        const HIGH: Reg = 1;
        const OVERFLOW: Reg = 2;
        let (operator, is_signed, second) = match op.def(self.ir).name {
            "llvm.intr.fmuladd" => return self.multiply_add(op).map(Some),
            "llvm.call_intrinsic" => {
                let Some(def) = intrinsic_op(self.ir, op) else { return Ok(None) };
                return self.compute_as(def, op, &op.operands(self.ir));
            }
            "llvm.select" | "arith.select" => {
                let (condition, yes, no) =
                    (self.scalar_operand(op, 0)?, self.operand(op, 1)?, self.operand(op, 2)?);
                return Ok(Some(
                    yes.into_iter().zip(no).map(|(a, b)| self.select(condition, a, b)).collect(),
                ));
            }
            "llvm.intr.sadd.with.overflow" => (Add, true, OVERFLOW),
            "llvm.intr.uadd.with.overflow" | "arith.addui_extended" => (Add, false, OVERFLOW),
            "llvm.intr.ssub.with.overflow" => (Subtract, true, OVERFLOW),
            "llvm.intr.usub.with.overflow" => (Subtract, false, OVERFLOW),
            "llvm.intr.smul.with.overflow" => (Multiply, true, OVERFLOW),
            "llvm.intr.umul.with.overflow" => (Multiply, false, OVERFLOW),
            "arith.mulsi_extended" => (Multiply, true, HIGH),
            "arith.mului_extended" => (Multiply, false, HIGH),
            _ => return Ok(None),
        };
        let ((a, scalar), b) = (self.scalar(op.operand(self.ir, 0))?, self.scalar_operand(op, 1)?);
        let [to, ..] = [(); 3].map(|()| self.fresh());
        let ty = Integer { scalar, is_signed };
        self.emit(Instruction::Extended { to, operands: [a, b], operator, ty });
        Ok(Some(vec![to, to + second]))
    }

    fn multiply_add(&mut self, op: Op) -> Result<Vec<Reg>> {
        let Some(shape) = self.module.shape else {
            let message = "`llvm.intr.fmuladd` may round once or twice, and no shape says which";
            return Err(self
                .error(message.into())
                .with_help("give `--shape fused` or `--shape split`"));
        };
        let types = self.scalars(op.operand(self.ir, 0).ty(self.ir))?;
        let lanes = self.operands_by_lane(op)?;
        let lane = |(operands, ty): (Vec<Reg>, Scalar)| match shape {
            Shape::Fused => self.apply(Fma::DEF, ty, &operands),
            Shape::Split => {
                let product = self.apply(MulF::DEF, ty, &operands[..2]);
                self.apply(AddF::DEF, ty, &[product, operands[2]])
            }
        };
        Ok(lanes.into_iter().zip(types).map(lane).collect())
    }

    /// The result of a call that means what the op `def` does.
    pub(super) fn compute_as(
        &mut self,
        def: &'static OpDef,
        call: Op,
        operands: &[Value],
    ) -> Result<Option<Vec<Reg>>> {
        let (from, to) = (operands[0].ty(self.ir), call.result(self.ir, 0).ty(self.ir));
        let (operand, result) = (self.scalars(from)?[0], self.scalars(to)?[0]);
        let computation = Computation::new(def, Signature { operand, result, mode: 0 });
        let operands = self.flattened(operands)?;
        Ok(computation.map(|computation| vec![self.compute(computation, &operands)]))
    }

    /// The register among `choices` that `index` names.
    pub(super) fn choose(&mut self, index: Reg, choices: &[Reg]) -> Reg {
        let pick = |otherwise, (place, &choice)| self.select_at(index, place, choice, otherwise);
        (0..).zip(choices).fold(ZERO, pick)
    }

    /// `yes` if `index` is `place`, and otherwise `no`.
    pub(super) fn select_at(&mut self, index: Reg, place: u64, yes: Reg, no: Reg) -> Reg {
        let mode = IntPredicate::Eq as u16;
        let signature = Signature { operand: Scalar::WORD, result: Scalar::BOOL, mode };
        let equals = Computation::new(CmpI::DEF, signature).expect("it has a meaning");
        let place = self.constant(place);
        let is_chosen = self.compute(equals, &[index, place]);
        self.select(is_chosen, yes, no)
    }

    fn select(&mut self, condition: Reg, yes: Reg, no: Reg) -> Reg {
        self.apply(Select::DEF, Scalar::WORD, &[condition, yes, no])
    }

    /// Applies an op that has a meaning, and whose result has the type `ty` of its operands.
    pub(super) fn apply(&mut self, def: &'static OpDef, ty: Scalar, operands: &[Reg]) -> Reg {
        let computation = Computation::new(def, Signature { operand: ty, result: ty, mode: 0 });
        self.compute(computation.expect("it has a meaning"), operands)
    }

    pub(super) fn compute(&mut self, computation: Computation, operands: &[Reg]) -> Reg {
        let operands = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(ZERO));
        let to = self.fresh();
        self.emit(Instruction::Compute { to, operands, computation });
        to
    }
}
