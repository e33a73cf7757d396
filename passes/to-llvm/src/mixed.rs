//! The op of the mixed unit, with its one rounding, on any target.

use weftc_arith::{FloatPredicate, IntPredicate};
use weftc_core::{Builder, FloatKind, Op, Type, Value, Values};
use weftc_llvm as llvm;
use weftc_sfu::{MixedFma, MixedMode};

use crate::{emit::EmitLlvm, types::word};

/// The product is exact in f64, so it does not matter whether a back end fuses it into a sum.
pub(crate) fn lower(b: &mut Builder, op: Op) -> Option<Values> {
    let mode = MixedMode::from_bits(op.cast::<MixedFma>(b.ir)?.mode(b.ir).as_u64()? as u16);
    let negations = [(0, mode.negates_product), (1, false), (2, mode.negates_addend)];
    let [x, y, addend] = negations.map(|(index, is_negated)| {
        let wide = b.op::<llvm::FPExt>(&[op.operand(b.ir, index)], Type::float(FloatKind::F64));
        if is_negated { b.like::<llvm::FNeg>(&[wide]) } else { wide }
    });
    let product = b.like::<llvm::FMul>(&[x, y]);
    let sum = sum_to_odd(b, product, addend);
    Some([b.op::<llvm::FPTrunc>(&[sum], Type::float(FloatKind::F16))][..].into())
}

/// An inexact sum goes to its odd neighbour, which rounds to a shorter format as the exact one does.
fn sum_to_odd(b: &mut Builder, x: Value, y: Value) -> Value {
    let ty = x.ty(b.ir);
    let sum = b.like::<llvm::FAdd>(&[x, y]);
    let y_share = b.like::<llvm::FSub>(&[sum, x]);
    let x_share = b.like::<llvm::FSub>(&[sum, y_share]);
    let losses = [[x, x_share], [y, y_share]].map(|pair| b.like::<llvm::FSub>(&pair));
    let error = b.like::<llvm::FAdd>(&losses);

    let [bits, error_bits] = [sum, error].map(|it| b.op::<llvm::Bitcast>(&[it], word()));
    let (zero, one, signs) = (b.word(0), b.word(1), b.like::<llvm::XOr>(&[bits, error_bits]));
    let has_grown = b.icmp(IntPredicate::Slt, signs, zero);
    let excess = b.op::<llvm::ZExt>(&[has_grown], word());
    let truncated = b.like::<llvm::Sub>(&[bits, excess]);
    let odd = b.like::<llvm::Or>(&[truncated, one]);

    // The error of an infinite sum is a NaN, which counts as none.
    let none = b.op::<llvm::Bitcast>(&[zero], ty);
    let is_inexact = b.fcmp(FloatPredicate::One, error, none);
    let bits = b.like::<llvm::Select>(&[is_inexact, odd, bits]);
    b.op::<llvm::Bitcast>(&[bits], ty)
}
