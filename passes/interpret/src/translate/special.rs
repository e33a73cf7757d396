//! Transcendental functions, as ops, as intrinsics and as calls to C's library.

use weftc_core::{Name, Op, Result, Type, Value};
use weftc_ownership::{is_library_sincos, library_op};
use weftc_sfu::{Model, Tier};

use super::Translator;
use crate::{
    code::{Instruction, Reg, ZERO},
    special::{Reference, UnitOp},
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

    pub(super) fn special_call(
        &mut self,
        op: Op,
        name: Name,
        operands: &[Value],
    ) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
        let types: Vec<_> = operands.iter().map(|operand| operand.ty(ir)).collect();
        let Some(ty) = types.first().and_then(|ty| ty.scalar()) else { return Ok(None) };
        let words = self.flattened(operands)?;
        if is_library_sincos(&name, &types) {
            for (function, &address) in SINCOS.into_iter().zip(&words[1..]) {
                let reference = Reference::named(function, ty).expect("it is f32 or f64");
                let from = self.reference(reference, &words[..1]);
                self.emit(Instruction::Store { from, address, offset: 0, ty });
            }
            return Ok(Some(Vec::new()));
        }
        let [result] = op.results(ir)[..] else { return Ok(None) };
        let stands_for = |name: &str| library_op(name, &types, result.ty(ir));
        // These two have no op, but the prototype of a function that has.
        let like = |own: &str, other: &str| {
            stands_for(&format!("{other}{}", name.strip_prefix(own)?))?;
            Reference::named(own, ty)
        };
        let reference = stands_for(&name).and_then(|def| Reference::of(def, ty));
        let reference = reference.or_else(|| like("hypot", "pow")).or_else(|| like("exp10", "exp"));
        Ok(reference.map(|reference| vec![self.reference(reference, &words)]))
    }

    fn reference(&mut self, reference: Reference, operands: &[Reg]) -> Reg {
        let to = self.fresh();
        self.emit(Instruction::Reference { to, operands: pair(operands), reference });
        to
    }
}

const SINCOS: [&str; 2] = ["sin", "cos"];

fn pair(operands: &[Reg]) -> [Reg; 2] {
    [operands[0], operands.get(1).copied().unwrap_or(ZERO)]
}
