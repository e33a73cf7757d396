//! The rewrite that the generator and the pass share.

use weftc_arith::{AddF, FastMath, MulF};
use weftc_core::{Builder, Diagnostic, Ir, NewOp, Program, Result, Type, TypeKind, Value, fail};
use weftc_llvm::{FMulAdd, Func, fast_math, has_floating_policy};
use weftc_math::Fma;

use crate::Shape;

/// Every `fmuladd` in a program, in order.
pub(crate) fn multiply_adds(program: &Program) -> Vec<FMulAdd> {
    let ir = &program.ir;
    program.module.descendants(ir).into_iter().filter_map(|op| op.cast(ir)).collect()
}

/// Says why `arith` and `math` ops could not restate all that this op means.
pub(crate) fn check_representable(op: FMulAdd, ir: &Ir) -> Result<()> {
    let ty = (*op).result(ir, 0).ty(ir);
    if !is_exact_float(ty) {
        fail!(op.loc(ir), "this multiply-add cannot be given a shape: `arith` has no `{ty}`");
    }
    // Only the nearest function counts, and only an `llvm.func` can state a policy.
    match op.callable(ir).and_then(|callable| callable.cast::<Func>(ir)) {
        Some(function) if has_floating_policy(ir, *function) => {
            let message = "this multiply-add cannot be given a shape: its function states a \
                           floating-point policy";
            Err(Diagnostic::error(op.loc(ir), message)
                .with_note(function.loc(ir), format!("`{}` is defined here", function.name(ir)))
                .with_help("compile without flags such as -ffast-math or -fdenormal-fp-math"))
        }
        _ => Ok(()),
    }
}

fn is_exact_float(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Vector { scalable, element, .. } => {
            !scalable.contains(&true) && is_exact_float(*element)
        }
        _ => ty.float_kind().is_some(),
    }
}

/// Replaces a representable op. No new op states a rounding mode, which would make it constrained.
pub(crate) fn materialize(op: FMulAdd, shape: Shape, ir: &mut Ir) {
    let [a, b, c] = [0, 1, 2].map(|index| (*op).operand(ir, index));
    let ty = a.ty(ir);
    let flags = match shape {
        Shape::Fused => fast_math(ir, *op),
        // Split declines the permission to fuse. Were it kept, a later pass could undo the choice.
        Shape::Split => fast_math(ir, *op) - FastMath::CONTRACT,
    };
    let mut builder = Builder::before(ir, *op);
    let mut add = |new: NewOp, operands: &[Value]| {
        let new = new.operands(operands.iter().copied()).result(ty);
        builder.value(new.attr(FastMath::KEY, flags.into()))
    };
    let result = match shape {
        Shape::Fused => add(Fma::build(), &[a, b, c]),
        Shape::Split => {
            let product = add(MulF::build(), &[a, b]);
            add(AddF::build(), &[product, c])
        }
    };
    op.replace_with(ir, &[result]);
}
