//! The methods of a struct, and what a function allows.

use weftc_core::{Diagnostic, Op, Result, Type, fail};

use super::Verifier;
use crate::{
    FieldOp, cast, constrain,
    function::{self, ALLOW_CONSTRAINT, ALLOW_NON_NATIVE, ALLOW_WITNESS},
    structure, unify,
};

impl Verifier<'_> {
    pub(super) fn methods(&self, definition: structure::Def) -> Result<()> {
        let ir = self.ir;
        let method = |name: &str| {
            self.symbols.get(*definition, name.into()).filter(|op| op.is::<function::Def>(ir))
        };
        let (compute, constrain, product) =
            (method("compute"), method("constrain"), method("product"));
        if compute.is_some() != constrain.is_some() || compute.or(product).is_none() {
            fail!(definition.loc(ir), "a struct needs `@compute` and `@constrain`, or `@product`");
        }
        let is_own = |&ty: &Type| self.symbols.struct_of(ir, *definition, ty) == Some(*definition);
        for maker in compute.into_iter().chain(product) {
            if !matches!(function::signature(maker, ir).1, [ty] if is_own(ty)) {
                fail!(maker.loc(ir), "this method must return its own struct, and nothing else");
            }
        }
        let Some((compute, constrain)) = compute.zip(constrain) else { return Ok(()) };
        let (expected, (inputs, results)) =
            (function::signature(compute, ir).0, function::signature(constrain, ir));
        if !inputs.first().is_some_and(is_own) || !results.is_empty() {
            fail!(
                constrain.loc(ir),
                "`@constrain` must take its own struct first, and return nothing"
            );
        }
        let inputs = &inputs[1..];
        if inputs.len() != expected.len()
            || !inputs.iter().zip(expected).all(|(&a, &b)| unify(a, b))
        {
            let message = "after its struct, `@constrain` must take the arguments of `@compute`";
            return Err(Diagnostic::error(constrain.loc(ir), message)
                .with_note(compute.loc(ir), "`@compute` is here"));
        }
        Ok(())
    }

    /// Fails if the function around `op` does not allow it. A `poly.expr` allows everything.
    pub(super) fn permission(&self, op: Op) -> Result<()> {
        use FieldOp::*;
        let ir = self.ir;
        let needed = match FieldOp::of(op, ir) {
            Some(Add | Sub | Mul | Div | Neg) => return Ok(()),
            Some(_) => ALLOW_NON_NATIVE,
            None if op.is::<cast::ToIndex>(ir) => ALLOW_NON_NATIVE,
            None if op.is::<structure::New>(ir) || op.is::<structure::WriteMember>(ir) => {
                ALLOW_WITNESS
            }
            None if op.is::<constrain::Equal>(ir) || op.is::<constrain::In>(ir) => ALLOW_CONSTRAINT,
            None => return Ok(()),
        };
        let Some(function) = op.callable(ir).filter(|function| function.attr(ir, needed).is_none())
        else {
            return Ok(());
        };
        let message = format!("`{}` needs `{needed}` on its function", op.def(ir).name);
        Err(Diagnostic::error(op.loc(ir), message)
            .with_note(function.loc(ir), "the function is here"))
    }
}
