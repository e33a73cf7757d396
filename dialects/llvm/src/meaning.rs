//! The arithmetic that `arith` and `math` do not have.

use rustc_apfloat::{
    Float,
    ieee::{Double, Half, Single},
};
use weftc_core::{
    OpView,
    eval::{Meaning, Scalar, Signature, Trap},
};

pub(crate) const IDENTITY: Meaning = Meaning::new(|_, [a, ..]| Ok(a));
/// What `llvm.is.constant` gives for a value that is known only at run time.
pub(crate) const FALSE: Meaning = Meaning::new(|_, _| Ok(0));

pub(crate) const BYTE_SWAP: Meaning =
    Meaning::new(|s, [a, ..]| Ok(a.swap_bytes() >> unused_bits(s)));
pub(crate) const BIT_REVERSE: Meaning =
    Meaning::new(|s, [a, ..]| Ok(a.reverse_bits() >> unused_bits(s)));

fn unused_bits(signature: Signature) -> u32 {
    64 - signature.operand.width()
}

pub(crate) const FUNNEL_LEFT: Meaning = Meaning::new(|s, [high, low, amount]| {
    let width = u64::from(s.operand.width());
    Ok((concatenate(s, high, low) >> (width - amount % width)) as u64)
});

pub(crate) const FUNNEL_RIGHT: Meaning = Meaning::new(|s, [high, low, amount]| {
    Ok((concatenate(s, high, low) >> (amount % u64::from(s.operand.width()))) as u64)
});

fn concatenate(signature: Signature, high: u64, low: u64) -> u128 {
    u128::from(high) << signature.operand.width() | u128::from(low)
}

fn signed(signature: Signature, bits: u64) -> i128 {
    signature.operand.sign_extend(bits).into()
}

fn clamp_signed(signature: Signature, exact: i128) -> Result<u64, Trap> {
    let limit = 1 << (signature.operand.width() - 1);
    Ok(exact.clamp(-limit, limit - 1) as u64)
}

fn clamp_unsigned(signature: Signature, exact: u128) -> Result<u64, Trap> {
    Ok(exact.min(signature.operand.truncate(u64::MAX).into()) as u64)
}

pub(crate) const SIGNED_ADD_SAT: Meaning =
    Meaning::new(|s, [a, b, _]| clamp_signed(s, signed(s, a) + signed(s, b)));
pub(crate) const SIGNED_SUB_SAT: Meaning =
    Meaning::new(|s, [a, b, _]| clamp_signed(s, signed(s, a) - signed(s, b)));
pub(crate) const SIGNED_SHL_SAT: Meaning =
    Meaning::new(|s, [a, b, _]| clamp_signed(s, signed(s, a) << b.min(64)));
pub(crate) const UNSIGNED_ADD_SAT: Meaning =
    Meaning::new(|s, [a, b, _]| clamp_unsigned(s, u128::from(a) + u128::from(b)));
pub(crate) const UNSIGNED_SUB_SAT: Meaning = Meaning::new(|_, [a, b, _]| Ok(a.saturating_sub(b)));
pub(crate) const UNSIGNED_SHL_SAT: Meaning =
    Meaning::new(|s, [a, b, _]| clamp_unsigned(s, u128::from(a) << b.min(64)));

pub(crate) const SIGNED_THREE_WAY: Meaning =
    Meaning::new(|s, [a, b, _]| Ok(signed(s, a).cmp(&signed(s, b)) as i64 as u64));
pub(crate) const UNSIGNED_THREE_WAY: Meaning =
    Meaning::new(|_, [a, b, _]| Ok(a.cmp(&b) as i64 as u64));

pub(crate) const ROUND_TO_INT: Meaning = Meaning::new(to_int::<weftc_math::Round>);
pub(crate) const ROUND_EVEN_TO_INT: Meaning = Meaning::new(to_int::<weftc_math::RoundEven>);

fn to_int<Rounding: OpView>(signature: Signature, operands: [u64; 3]) -> Result<u64, Trap> {
    let in_place = Signature { result: signature.operand, ..signature };
    let whole = (Meaning::of::<Rounding>().eval)(in_place, operands)?;
    (Meaning::of::<weftc_arith::FPToSI>().eval)(
        signature,
        [signature.operand.truncate(whole), 0, 0],
    )
}

/// Calls a function that is generic in the float format.
macro_rules! by_format {
    ($scalar:expr, $function:ident($($argument:expr),*)) => {
        match $scalar {
            Scalar::F16 => $function::<Half>($($argument),*),
            Scalar::F32 => $function::<Single>($($argument),*),
            _ => $function::<Double>($($argument),*),
        }
    };
}

/// The exponent is C's `int`.
pub(crate) const SCALE_BY_POWER_OF_TWO: Meaning = Meaning::new(|s, [value, exponent, _]| {
    Ok(by_format!(s.operand, scale(value, exponent as i32)))
});

fn scale<F: Float>(bits: u64, exponent: i32) -> u64 {
    F::from_bits(bits.into()).scalbn(exponent).to_bits() as u64
}

pub(crate) const IS_IN_CLASS: Meaning = Meaning {
    eval: |s, [value, ..]| Ok(u64::from(s.mode) >> by_format!(s.operand, class_bit(value)) & 1),
    mode: Some("bit"),
};

/// LLVM orders the classes: signaling NaN, quiet NaN, then from minus to plus infinity.
fn class_bit<F: Float>(bits: u64) -> u32 {
    let value = F::from_bits(bits.into());
    if value.is_nan() {
        return u32::from(!value.is_signaling());
    }
    let magnitudes = [value.is_zero(), value.is_denormal(), value.is_finite()];
    let rank = magnitudes.iter().take_while(|&&is| !is).count() as u32;
    if value.is_negative() { 5 - rank } else { 6 + rank }
}
