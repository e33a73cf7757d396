//! Transcendental functions, as ops and as intrinsics.

use weftc_arith::{DivF, MulF, float};
use weftc_core::{
    Op, OpView, Result, Type,
    eval::{Computation, Signature},
};
use weftc_ownership::by_squaring;
use weftc_sfu::{Model, Reference, Tier};

use super::Translator;
use crate::{
    code::{Instruction, Reg, ZERO},
    special::UnitOp,
};

impl Translator<'_, '_> {
    pub(super) fn special_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let (ir, def) = (self.ir, op.def(self.ir));
        let first = op.operands(ir).first().map(|operand| operand.ty(ir).element_or_self());
        let Some(ty) = first.and_then(Type::scalar).filter(|ty| ty.is_float()) else {
            return Ok(None);
        };
        if let Some(((model, tier), computation)) =
            Model::of(def).zip(Tier::of(op, ir)).zip(op.computation(ir))
            && let Some(reference) = Reference::of(model.implements, ty)
        {
            let (to, operands) = (self.fresh(), pair(&self.flattened(&op.operands(ir))?));
            let op = Box::new(UnitOp { computation, tier, reference });
            self.emit(Instruction::Unit { to, operands, op });
            return Ok(Some(vec![to]));
        }
        if let "math.fpowi" | "llvm.intr.powi" = def.name {
            return self.integer_power(op);
        }
        let references = match def.name {
            "math.sincos" | "llvm.intr.sincos" => SINCOS.map(|it| Reference::named(it, ty)),
            _ => [Reference::of(def, ty), None],
        };
        let mut words = Vec::new();
        for reference in references.into_iter().flatten() {
            let lanes = self.operands_by_lane(op)?;
            words.extend(lanes.iter().map(|operands| self.reference(reference, operands)));
        }
        Ok(references[0].map(|_| words))
    }

    /// `None` unless the exponent is a constant.
    fn integer_power(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let Some(exponent) = op.operand(self.ir, 1).constant_int(self.ir) else { return Ok(None) };
        let (base, ty) = self.scalar(op.operand(self.ir, 0))?;
        let [multiply, divide] = [MulF::DEF, DivF::DEF].map(|def| {
            let signature = Signature { operand: ty, result: ty, mode: 0 };
            Computation::new(def, signature).expect("arithmetic has a meaning")
        });
        let one = self.constant(float::round(ty, 1.0));
        let product = by_squaring(base, exponent, |x, y| self.compute(multiply, &[x, y]));
        let product = product.unwrap_or(one);
        Ok(Some(vec![if exponent < 0 { self.compute(divide, &[one, product]) } else { product }]))
    }

    pub(super) fn reference(&mut self, reference: Reference, operands: &[Reg]) -> Reg {
        let to = self.fresh();
        self.emit(Instruction::Reference { to, operands: pair(operands), reference });
        to
    }
}

pub(super) const SINCOS: [&str; 2] = ["sin", "cos"];

fn pair(operands: &[Reg]) -> [Reg; 2] {
    [operands[0], operands.get(1).copied().unwrap_or(ZERO)]
}
