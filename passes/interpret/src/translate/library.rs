//! Calls of the functions of C's math library that the program only declares.

use weftc_complex_lowering::Routine;
use weftc_core::{Name, Op, Result, Value};
use weftc_ownership::{is_library_sincos, library_op};
use weftc_sfu::Reference;

use super::{Translator, special::SINCOS};
use crate::code::{Callee, Instruction, Reg};

impl Translator<'_, '_> {
    /// `None` if the library has no function of this name and prototype.
    pub(super) fn library_call(
        &mut self,
        op: Op,
        name: Name,
        operands: &[Value],
    ) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
        let types: Vec<_> = operands.iter().map(|operand| operand.ty(ir)).collect();
        if is_library_sincos(&name, &types) {
            return self.sincos(operands).map(|()| Some(Vec::new()));
        }
        let [result] = op.results(ir)[..] else { return Ok(None) };
        let result = result.ty(ir);
        if let Some(routine) = Routine::named(&name).filter(|it| it.accepts(&types, result)) {
            return self.transfer(op, Callee::Library(routine), operands).map(Some);
        }
        let def = library_op(&name, &types, result);
        // These two have no op, but the prototype of a function that has.
        let like = |own: &str, other: &str| {
            library_op(&format!("{other}{}", name.strip_prefix(own)?), &types, result)?;
            Reference::named(own, result.scalar()?)
        };
        let reference = def.and_then(|def| Reference::of(def, result.scalar()?));
        match (reference.or_else(|| like("hypot", "pow")).or_else(|| like("exp10", "exp")), def) {
            (Some(reference), _) => {
                let words = self.flattened(operands)?;
                Ok(Some(vec![self.reference(reference, &words)]))
            }
            (None, Some(def)) => self.compute_as(def, op, operands),
            (None, None) => Ok(None),
        }
    }

    /// The operands are an angle, and where its sine and its cosine go.
    fn sincos(&mut self, operands: &[Value]) -> Result<()> {
        let (angle, ty) = self.scalar(operands[0])?;
        for (function, address) in SINCOS.into_iter().zip(self.flattened(&operands[1..])?) {
            let reference = Reference::named(function, ty).expect("it is f32 or f64");
            let from = self.reference(reference, &[angle]);
            self.emit(Instruction::Store { from, address, offset: 0, ty });
        }
        Ok(())
    }
}
