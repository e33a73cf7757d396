//! Exact float arithmetic on bit patterns.
//!
//! Narrow floats are computed in `f64` and rounded again. For `+`, `-`, `*`, `/` and square root
//! that equals rounding once, because `f64` has more than twice their precision.

use rustc_apfloat::{
    Float, FloatConvert, Round,
    ieee::{Double, Half, Single},
};
use weftc_core::eval::Scalar;

const F16_INFINITY: u64 = 0x7c00;
const F16_MIN_EXPONENT: i32 = -14;
/// Halfway between the largest `f16` and the next power of two.
const F16_OVERFLOW: f64 = 65520.0;

/// The NaN that all arithmetic gives: positive, quiet and with no payload.
#[inline]
const fn nan(ty: Scalar) -> u64 {
    match ty {
        Scalar::F16 => 0x7e00,
        Scalar::F32 => 0x7fc0_0000,
        _ => 0x7ff8 << 48,
    }
}

#[inline]
pub const fn sign_bit(ty: Scalar) -> u64 {
    1 << (ty.width() - 1)
}

/// The exact value of a float of type `ty`.
#[inline]
pub fn value(ty: Scalar, bits: u64) -> f64 {
    match ty {
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        Scalar::F16 => half_value(bits),
        _ => f64::from_bits(bits),
    }
}

/// Rounds to `ty`, to nearest with ties to even.
#[inline]
pub fn round(ty: Scalar, value: f64) -> u64 {
    match ty {
        _ if value.is_nan() => nan(ty),
        Scalar::F32 => (value as f32).to_bits().into(),
        Scalar::F16 => round_to_half(value),
        _ => value.to_bits(),
    }
}

pub(crate) fn round_directed(ty: Scalar, value: f64, direction: Round) -> u64 {
    let wide = Double::from_bits(value.to_bits().into());
    let bits = match ty {
        _ if value.is_nan() => return nan(ty),
        Scalar::F32 => Single::to_bits(wide.convert_r(direction, &mut false).value),
        Scalar::F16 => Half::to_bits(wide.convert_r(direction, &mut false).value),
        _ => wide.to_bits(),
    };
    bits as u64
}

/// `a * b + c`, rounded once.
#[inline]
pub fn fused_multiply_add(ty: Scalar, operands: [u64; 3]) -> u64 {
    let exact = match ty {
        Scalar::F32 => {
            let [a, b, c] = operands.map(|bits| f32::from_bits(bits as u32));
            a.mul_add(b, c).into()
        }
        Scalar::F16 => {
            let [a, b, c] = operands.map(|bits| Half::from_bits(bits.into()));
            half_value(a.mul_add(b, c).value.to_bits() as u64)
        }
        _ => {
            let [a, b, c] = operands.map(f64::from_bits);
            a.mul_add(b, c)
        }
    };
    round(ty, exact)
}

/// The lesser value, with -0 below +0, or a NaN if either is one.
#[inline]
pub fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::min_by(a, b, f64::total_cmp) }
}

/// The greater value, with +0 above -0, or a NaN if either is one.
#[inline]
pub fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

fn half_value(bits: u64) -> f64 {
    let fraction = (bits & 0x3ff) as f64;
    let magnitude = match (bits >> 10 & 0x1f) as i32 {
        0 => fraction * power_of_two(F16_MIN_EXPONENT - 10),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * power_of_two(exponent - 25),
    };
    if bits & sign_bit(Scalar::F16) == 0 { magnitude } else { -magnitude }
}

fn round_to_half(value: f64) -> u64 {
    let sign = if value.is_sign_negative() { sign_bit(Scalar::F16) } else { 0 };
    let magnitude = value.abs();
    if magnitude >= F16_OVERFLOW {
        return sign | F16_INFINITY;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(F16_MIN_EXPONENT);
    let significand = (magnitude * power_of_two(10 - exponent)).round_ties_even() as u64;
    // The significand's leading one carries into the exponent field.
    sign | ((((exponent - F16_MIN_EXPONENT) as u64) << 10) + significand)
}
