//! Float division, square root and remainder against arithmetic that their meanings do not use.

use fastrand::Rng;
use rustc_apfloat::{
    Float,
    ieee::{Double, Single},
};
use weftc_core::eval::{Scalar, Signature};

use crate::{
    BENCH, bench, built_in,
    cases::{self, fraction_bits, nudge},
    check, ops,
};

#[test]
fn division_matches_apfloat() {
    compare("arith.divf", Scalar::F32, 100_000, hard_quotient::<Single>, quotient::<Single>);
    compare("arith.divf", Scalar::F64, 100_000, hard_quotient::<Double>, quotient::<Double>);
}

#[test]
fn remainder_matches_apfloat() {
    compare("arith.remf", Scalar::F32, 10_000, hard_quotient::<Single>, remainder::<Single>);
    compare("arith.remf", Scalar::F64, 5_000, hard_quotient::<Double>, remainder::<Double>);
}

#[test]
fn square_root_matches_integer_arithmetic() {
    compare("math.sqrt", Scalar::F32, 100_000, hard_root::<Single>, root::<Single>);
    compare("math.sqrt", Scalar::F64, 100_000, hard_root::<Double>, root::<Double>);
}

/// Runs `count` cases, or a million under `WEFT_TEST_FULL`. Half of them are `hard`.
fn compare(
    op: &str,
    ty: Scalar,
    count: usize,
    hard: fn(&mut Rng, Scalar) -> [u64; 3],
    expected: fn(u64, u64) -> u64,
) {
    let Some(bench) = BENCH.as_ref().filter(|_| ops().any(|own| own == op)) else { return };
    let count = if bench::is_set("WEFT_TEST_FULL") { 1_000_000 } else { count };
    let signature = Signature { operand: ty, result: ty, mode: 0 };
    let rng = &mut Rng::with_seed(2);
    let cases: Vec<_> = (0..count)
        .map(|_| if rng.bool() { hard(rng, ty) } else { cases::operands(rng, op, signature) })
        .collect();
    check(&mut bench.start(), built_in(op), (op, signature), &cases, |[a, b, _]| {
        Ok(expected(a, b))
    });
}

fn float<F: Float>(bits: u64) -> F {
    F::from_bits(bits.into())
}

/// Weft has one NaN.
fn canonical<F: Float>(value: F) -> u64 {
    (if value.is_nan() { F::NAN } else { value }).to_bits() as u64
}

fn quotient<F: Float>(a: u64, b: u64) -> u64 {
    canonical((float::<F>(a) / float(b)).value)
}

fn remainder<F: Float>(a: u64, b: u64) -> u64 {
    canonical(float::<F>(a).c_fmod(float(b)).value)
}

fn root<F: Float>(a: u64, _: u64) -> u64 {
    let value = float::<F>(a);
    if value.is_negative() && !value.is_zero() {
        return canonical(F::NAN);
    }
    if !value.is_finite_non_zero() {
        return canonical(value);
    }
    // An even power of two makes it an integer of over 120 bits, whose root has bits to spare.
    let half_scale = (122 - value.ilogb()).div_euclid(2);
    let square = value.scalbn(2 * half_scale).to_u128(128).value;
    let floor = square.isqrt();
    canonical(F::from_u128(floor | u128::from(floor * floor != square)).value.scalbn(-half_scale))
}

/// A dividend near the divisor times a float, or times a midpoint between two. Only a subnormal
/// quotient can be an exact tie, so many are subnormal.
fn hard_quotient<F: Float>(rng: &mut Rng, ty: Scalar) -> [u64; 3] {
    let divisor = float::<F>(cases::value(rng, ty));
    let dividend = if rng.bool() {
        let halves = F::from_u128(cases::bits(rng, fraction_bits(ty)).into()).value;
        let least = F::SMALLEST.ilogb();
        (halves * divisor.scalbn(least - 1)).value
    } else {
        let quotient = float::<F>(cases::value(rng, ty));
        let half_step = divisor.scalbn(quotient.ilogb().saturating_sub(F::PRECISION as i32));
        quotient.mul_add(divisor, if rng.bool() { half_step } else { F::ZERO }).value
    };
    [near(rng, ty, dividend), divisor.to_bits() as u64, 0]
}

/// Near the square of a float, or of a midpoint between two.
fn hard_root<F: Float>(rng: &mut Rng, ty: Scalar) -> [u64; 3] {
    let value = float::<F>(cases::value(rng, ty)).abs();
    let root = value.scalbn(-(value.ilogb() / 2));
    let other = if rng.bool() { root } else { root.next_up().value };
    [near(rng, ty, (root * other).value), 0, 0]
}

fn near<F: Float>(rng: &mut Rng, ty: Scalar, value: F) -> u64 {
    let bits = value.to_bits() as u64;
    if rng.bool() { bits } else { ty.truncate(nudge(rng, bits)) }
}
