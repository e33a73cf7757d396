//! The typed model of the library: in a kernel, a call of a routine is the function that it computes.

use weftc_arith::{self as arith, FloatPredicate};
use weftc_core::{Attr, Builder, Ir, Op, OpView, Type, Value};
use weftc_llvm as llvm;
use weftc_raise::emit::Emit;
use weftc_structured::scf;

use crate::{Function, Range, Routine, abi, expand};

/// How many ops may lie between the factors of a product and one of its parts.
const PRODUCT_DEPTH: u32 = 5;

impl Routine {
    /// Replaces a call with these arguments, which it [accepts](Self::accepts), by scalar code.
    pub fn expand_call(self, ir: &mut Ir, call: Op, arguments: &[Value], range: Range) {
        if self.function == Function::Mul {
            skip_recovery(ir, call, arguments);
        }
        let (flags, ty) = (llvm::fast_math(ir, call), call.result(ir, 0).ty(ir));
        let b = &mut Builder::before(ir, call);
        let operands = abi::scalars(b, arguments);
        let result = match expand(b, self.function, range, &operands, flags)[..] {
            [re, im] => abi::pack(b, [re, im], ty),
            ref real => real[0],
        };
        call.replace_with(ir, &[result]);
    }
}

/// Clang computes the four products itself, and calls the library only if both parts are NaN.
/// The model would give the same NaNs again, so the branch to the call is never worth taking.
fn skip_recovery(ir: &mut Ir, call: Op, factors: &[Value]) {
    let Some(branch) = call.parent_op(ir).filter(|op| op.is::<scf::If>(ir)) else { return };
    let is_then = branch.region(ir, 0).entry(ir) == call.result(ir, 0).block(ir);
    let factors: Vec<_> = factors.iter().map(|&factor| unnegated(ir, factor)).collect();
    if finds_nan(ir, branch.operand(ir, 0), is_then, &factors) {
        let never = Builder::before(ir, branch).int(!is_then, Type::bool());
        branch.set_operand(ir, 0, never);
    }
}

/// Whether `flag` is `state` only if a part of the product of `factors` is NaN.
fn finds_nan(ir: &Ir, flag: Value, state: bool, factors: &[Value]) -> bool {
    let Some(op) = flag.defining_op() else { return false };
    let is_bit =
        |value: Value, bit: bool| value.constant_int(ir).is_some_and(|it| (it != 0) == bit);
    let finds = |value| finds_nan(ir, value, state, factors);
    let joins = if state { arith::AndI::DEF } else { arith::OrI::DEF };
    match op.operands(ir)[..] {
        [x, y] if op.is::<arith::CmpF>(ir) => {
            let predicate = if state { FloatPredicate::Uno } else { FloatPredicate::Ord };
            op.attr(ir, "predicate") == Some(Attr::from(predicate))
                && [x, y].iter().all(|&part| is_made_of(ir, part, factors, PRODUCT_DEPTH))
        }
        [x, y] if op.def(ir) == joins => finds(x) && finds(y),
        [x, y] if op.is::<arith::XOrI>(ir) && is_bit(y, true) => finds_nan(ir, x, !state, factors),
        [x, y, z] if op.is::<arith::Select>(ir) => {
            let (second, settled) = if state { (y, z) } else { (z, y) };
            is_bit(settled, !state) && finds(x) && finds(second)
        }
        _ => false,
    }
}

/// Whether `value` is a sum of products of `factors` and constants, however LLVM has moved the signs.
fn is_made_of(ir: &Ir, value: Value, factors: &[Value], depth: u32) -> bool {
    const RING: [&weftc_core::OpDef; 4] =
        [arith::AddF::DEF, arith::SubF::DEF, arith::MulF::DEF, llvm::FMulAdd::DEF];
    let value = unnegated(ir, value);
    let combines = |op: Op| {
        RING.contains(&op.def(ir))
            && op.operands(ir).iter().all(|&it| is_made_of(ir, it, factors, depth - 1))
    };
    factors.contains(&value)
        || value.constant(ir).is_some()
        || (depth > 0 && value.defining_op().is_some_and(combines))
}

fn unnegated(ir: &Ir, value: Value) -> Value {
    value.defining_op().filter(|op| op.is::<arith::NegF>(ir)).map_or(value, |op| op.operand(ir, 0))
}
