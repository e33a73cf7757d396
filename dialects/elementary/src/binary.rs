//! `atan2` and `pow`, as `weft_binary.sv` computes them: an inner curve gives a quotient or a
//! logarithm, and an outer one the angle or the power.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use crate::{
    number::{INFINITY, NAN, Normal, SIGN, UNITY, low_bits},
    reconstruct::{Recipe, Rounded},
    tables::{Curve, HALF_PI, INNER, OUTER},
};

// The shifts below are for these widths.
const _: () = assert!(INNER.fraction_bits == 38 && OUTER.fraction_bits == 30);

/// `digits * 2^(exponent - 62)`, with `digits` at least 2^62.
struct Intermediate {
    digits: u64,
    exponent: i32,
}

impl Intermediate {
    /// The first 40 bits of `inner`, which has 62 fraction bits and is in `[2^-24, 2^8)`, times `other`.
    fn new(inner: u128, other: Normal) -> Self {
        let zeros = ((inner >> 38) as u32).leading_zeros();
        Self {
            digits: (inner << zeros >> 30) as u64 * u64::from(other.significand),
            exponent: 7 - zeros as i32 + other.exponent,
        }
    }

    /// With 31 fraction bits. What is certain to overflow a power becomes 256.
    fn fixed(&self) -> u64 {
        match self.exponent {
            8.. => 256 << 31,
            -32.. => self.digits >> (31 - self.exponent),
            _ => 0,
        }
    }
}

pub(crate) fn atan2(y: u32, x: u32) -> Rounded {
    let (rise, run, is_left) = (y & !SIGN, x & !SIGN, x & SIGN != 0);
    let angle = |size: f32| (y & SIGN | size.to_bits()).into();
    match (rise, run) {
        _ if rise > INFINITY || run > INFINITY => return NAN.into(),
        (INFINITY, INFINITY) => return angle(if is_left { 3.0 * FRAC_PI_4 } else { FRAC_PI_4 }),
        (0, _) | (_, INFINITY) => return angle(if is_left { PI } else { 0.0 }),
        (INFINITY, _) | (_, 0) => return angle(FRAC_PI_2),
        _ => {}
    }
    let is_steep = rise > run;
    let (less, greater) = (Normal::new(rise.min(run)), Normal::new(rise.max(run)));
    let reciprocal = INNER.value(Curve::Reciprocal, greater.position(38));
    let ratio = Intermediate::new(
        u128::from(less.significand) * u128::from(reciprocal),
        Normal { significand: 1 << 23, exponent: less.exponent - greater.exponent + 1 },
    );
    let (negative, fixed) = (y & SIGN != 0, ratio.fixed());
    let recipe = if is_steep || is_left {
        let addend = (HALF_PI.window(32) << u32::from(!is_steep)) as i128;
        Recipe { subtract: is_steep != is_left, factor: fixed, addend, ..Recipe::default() }
    } else {
        Recipe { scale: ratio.exponent + 1, factor: ratio.digits >> 32, ..Recipe::default() }
    };
    let position = (fixed >> 1).min(low_bits(30) as u64);
    Recipe { negative, ..recipe }.apply(OUTER.value(Curve::Atan, position), 30)
}

pub(crate) fn pow(x: u32, y: u32) -> Rounded {
    let (base, size, inverts) = (x & !SIGN, y & !SIGN, y & SIGN != 0);
    if size == 0 || x == UNITY {
        return UNITY.into();
    }
    let times = Normal::new(y);
    // The bit of `y` that counts ones, and all below it.
    let from_ones = (times.significand << 8).unbounded_shl(times.exponent as u32);
    let is_whole = times.exponent >= 0 && from_ones << 1 == 0;
    let negative = x & SIGN != 0 && is_whole && from_ones != 0;
    let signed = |magnitude: u32| (u32::from(negative) << 31 | magnitude).into();
    let limit = signed(if (base > UNITY) != inverts { INFINITY } else { 0 });
    match base {
        _ if base > INFINITY || size > INFINITY => return NAN.into(),
        0 | INFINITY => return limit,
        _ if x & SIGN != 0 && !is_whole => return NAN.into(),
        UNITY => return signed(UNITY),
        _ if size == INFINITY => return limit,
        _ => {}
    }
    let base = Normal::new(x).around_one();
    let slope = INNER.value(Curve::Log2, base.position(38));
    let logarithm = (i128::from(base.exponent) << 62) + i128::from(base.excess) * i128::from(slope);
    let size = Intermediate::new(logarithm.unsigned_abs(), times).fixed() as i64;
    let power = if (logarithm < 0) != inverts { -size } else { size };
    let recipe =
        Recipe { negative, scale: (power >> 31) as i32, factor: 1 << 31, ..Recipe::default() };
    recipe.apply(OUTER.value(Curve::Exp2, (power >> 1) as u64 & low_bits(30) as u64), 30)
}
