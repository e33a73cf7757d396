//! Expands the ops that give two results at once into ops that give one.

use weftc_arith::{self as arith, FastMath, IntPredicate::*};
use weftc_core::{Builder, Op, Type, Value};
use weftc_llvm as llvm;
use weftc_math as math;
use weftc_raise::emit::Emit;
use weftc_sfu::Tier;

/// The two scalars that an op gives, as results or as the fields of one.
pub(super) fn expand(b: &mut Builder, op: Op) -> Option<[Value; 2]> {
    let name = op.def(b.ir).name;
    let operands = op.operands(b.ir);
    let ty = operands.first()?.ty(b.ir);
    let bits = ty.scalar()?.width();
    if let "llvm.intr.sincos" | "math.sincos" = name {
        let flags = FastMath::of(op, b.ir) | llvm::fast_math(b.ir, op);
        let tier = op.attr(b.ir, Tier::KEY).map(|tier| (Tier::KEY.into(), tier));
        let ops = [math::Sin::build(), math::Cos::build()];
        return Some(ops.map(|op| {
            b.value(
                op.operands([operands[0]]).attr(FastMath::KEY, flags.into()).attrs(tier).result(ty),
            )
        }));
    }
    let [x, y] = operands[..] else { return None };
    Some(match name {
        "llvm.intr.uadd.with.overflow" | "arith.addui_extended" => {
            let sum = b.binary::<arith::AddI>(x, y);
            [sum, b.compare(Ult, sum, x)]
        }
        "llvm.intr.usub.with.overflow" => [b.binary::<arith::SubI>(x, y), b.compare(Ult, x, y)],
        "llvm.intr.sadd.with.overflow" => {
            let sum = b.binary::<arith::AddI>(x, y);
            [sum, differs_from_sign(b, [sum, x], y)]
        }
        "llvm.intr.ssub.with.overflow" => {
            let difference = b.binary::<arith::SubI>(x, y);
            [difference, differs_from_sign(b, [x, difference], y)]
        }
        "llvm.intr.umul.with.overflow" => {
            let ([low, high], zero) = (product(b, [x, y], bits, false), b.int(0, ty));
            [low, b.compare(Ne, high, zero)]
        }
        "llvm.intr.smul.with.overflow" => {
            let [low, high] = product(b, [x, y], bits, true);
            let sign = b.with_constant::<arith::ShRSI>(low, bits - 1);
            [low, b.compare(Ne, high, sign)]
        }
        "arith.mului_extended" => product(b, [x, y], bits, false),
        "arith.mulsi_extended" => product(b, [x, y], bits, true),
        _ => return None,
    })
}

/// Whether `sum = base + addend` wrapped: without that, it falls just when the addend is negative.
fn differs_from_sign(b: &mut Builder, [sum, base]: [Value; 2], addend: Value) -> Value {
    let zero = b.int(0, addend.ty(b.ir));
    let (falls, is_negative) = (b.compare(Slt, sum, base), b.compare(Slt, addend, zero));
    b.binary::<arith::XOrI>(falls, is_negative)
}

/// The low and the high half of a product.
fn product(b: &mut Builder, factors: [Value; 2], bits: u32, is_signed: bool) -> [Value; 2] {
    let ty = factors[0].ty(b.ir);
    let [x, y] = factors.map(|factor| b.resize(factor, Type::int(64), is_signed));
    let low = b.binary::<arith::MulI>(x, y);
    let high = match bits {
        ..=32 => b.with_constant::<arith::ShRUI>(low, bits),
        64 => high_word(b, [x, y], is_signed),
        _ => {
            let upper = high_word(b, [x, y], is_signed);
            let upper = b.with_constant::<arith::ShLI>(upper, 64 - bits);
            let lower = b.with_constant::<arith::ShRUI>(low, bits);
            b.binary::<arith::OrI>(upper, lower)
        }
    };
    [low, high].map(|half| b.resize(half, ty, false))
}

/// Bits 64 to 127 of a product, by long multiplication of 32-bit digits.
fn high_word(b: &mut Builder, factors: [Value; 2], is_signed: bool) -> Value {
    let low = |b: &mut Builder, value| b.with_constant::<arith::AndI>(value, u32::MAX);
    let high = |b: &mut Builder, value| match is_signed {
        true => b.with_constant::<arith::ShRSI>(value, 32),
        false => b.with_constant::<arith::ShRUI>(value, 32),
    };
    let multiply_add = |b: &mut Builder, x, y, carry| {
        let product = b.binary::<arith::MulI>(x, y);
        b.binary::<arith::AddI>(product, carry)
    };
    let [[x0, x1], [y0, y1]] = factors.map(|factor| [low(b, factor), high(b, factor)]);
    let lowest = b.binary::<arith::MulI>(x0, y0);
    let carry = b.with_constant::<arith::ShRUI>(lowest, 32);
    let first = multiply_add(b, x1, y0, carry);
    let carry = low(b, first);
    let second = multiply_add(b, x0, y1, carry);
    let carries = [high(b, first), high(b, second)];
    let carry = b.binary::<arith::AddI>(carries[0], carries[1]);
    multiply_add(b, x1, y1, carry)
}
