//! Evaluates ops on constants, by their declared meaning.

use weftc_arith as arith;
use weftc_core::{Attr, Builder, Effect, Ir, Op, Value, eval::Scalar};
use weftc_llvm as llvm;

/// The float functions whose result IEEE 754 fixes. The others round as their library does.
const EXACT_FUNCTIONS: &[&str] = &[
    "absf",
    "ceil",
    "copysign",
    "fabs",
    "floor",
    "fma",
    "maximum",
    "maxnum",
    "minimum",
    "minnum",
    "nearbyint",
    "rint",
    "round",
    "roundeven",
    "sqrt",
    "trunc",
];

/// The constant that `op` gives, inserted before it.
pub(super) fn evaluate(ir: &mut Ir, op: Op, has_policy: bool) -> Option<Value> {
    let def = op.def(ir);
    if def.meaning.is_none()
        || !matches!(def.effect, Effect::Pure | Effect::MayTrap)
        || op.result_count(ir) != 1
        || op.operand_count(ir) > 3
        || op.attr(ir, "roundingmode").is_some()
        // Its meaning is the answer for a value that is not constant.
        || op.is::<llvm::IsConstant>(ir)
    {
        return None;
    }
    let mut operands = [0; 3];
    for (slot, operand) in operands.iter_mut().zip(op.operands(ir)) {
        let scalar = operand.ty(ir).scalar()?;
        *slot = bits(ir, operand)?;
        if scalar.is_float() && has_policy {
            return None;
        }
        // Which NaN comes out is the target's choice, but a test of one has a single answer.
        if is_nan(scalar, *slot) && op.result(ir, 0).ty(ir).int_width() != Some(1) {
            return None;
        }
    }
    let computation = op.computation(ir)?;
    let (scalar, result) = (computation.signature().result, computation.eval(operands).ok()?);
    let function = def.name.strip_prefix("math.").or_else(|| def.name.strip_prefix("llvm.intr."));
    let is_open = function.is_some_and(|name| !EXACT_FUNCTIONS.contains(&name));
    if scalar.is_float() && (has_policy || is_open || is_nan(scalar, result)) {
        return None;
    }
    constant_for(ir, op, result)
}

/// The bits of a scalar constant.
pub(super) fn bits(ir: &Ir, value: Value) -> Option<u64> {
    let (constant, scalar) = (value.constant(ir)?, value.ty(ir).scalar()?);
    constant.as_int().map(|int| scalar.truncate(int as u64)).or_else(|| constant.as_bits())
}

fn is_nan(scalar: Scalar, bits: u64) -> bool {
    match scalar {
        Scalar::F16 => bits & 0x7fff > 0x7c00,
        Scalar::F32 => f32::from_bits(bits as u32).is_nan(),
        Scalar::F64 => f64::from_bits(bits).is_nan(),
        _ => false,
    }
}

/// A constant to stand for the scalar result of `op`. Code in the llvm dialect stays in it.
pub(super) fn constant_for(ir: &mut Ir, op: Op, bits: u64) -> Option<Value> {
    let ty = op.result(ir, 0).ty(ir);
    if ty.int_width().is_none() && !ty.is_index() && ty.float_kind().is_none() {
        return None;
    }
    let is_llvm = op.def(ir).dialect() == "llvm";
    let constant = if is_llvm { llvm::Constant::build() } else { arith::Constant::build() };
    Some(
        Builder::before(ir, op).value(constant.attr("value", Attr::from_bits(bits, ty)).result(ty)),
    )
}
