//! The pipelined float cores against `rustc_apfloat`, on cases that are built to be hard to round.

use std::cmp::Ordering::{Equal, Greater, Less};

use fastrand::Rng;
use rustc_apfloat::{
    Float, FloatConvert, Round,
    ieee::{Double, Half, Quad, Single},
};
use weftc_core::eval::{Scalar, Signature};

use crate::{BENCH, bench::is_set, built_in, cases, check, ops};

/// The modules that this test has a reference for.
const MODULES: [&str; 8] =
    ["add", "multiply", "fma", "order", "whole", "extend", "convert", "to_integer"];

/// Calls a function that is generic in the float format.
macro_rules! in_format {
    ($ty:expr, $function:ident $arguments:tt) => {
        match $ty {
            Scalar::F16 => $function::<Half> $arguments,
            Scalar::F32 => $function::<Single> $arguments,
            _ => $function::<Double> $arguments,
        }
    };
}

#[test]
fn float_cores_match_apfloat() {
    let Some(bench) = &*BENCH else { return };
    let mut simulation = bench.start();
    let mut rng = Rng::with_seed(754);
    let cases_per_op: usize = if is_set("WEFT_TEST_FULL") { 1_000_000 } else { 30_000 };
    for op in ops() {
        let instance = built_in(op);
        let module = instance.core.module.strip_prefix("weft_float_");
        if op.starts_with("sfu.") || !module.is_some_and(|module| MODULES.contains(&module)) {
            continue;
        }
        let name = op.rsplit('.').next().unwrap();
        let signatures = cases::signatures(op);
        for &s in &signatures {
            let format = if s.operand.is_float() { s.operand } else { s.result };
            let cases: Vec<_> = (0..cases_per_op.div_ceil(signatures.len()))
                .map(|_| {
                    let plain = cases::operands(&mut rng, op, s);
                    in_format!(format, harden(&mut rng, name, s, plain))
                })
                .collect();
            check(&mut simulation, instance, (op, s), &cases, |case| {
                Ok(s.result.truncate(in_format!(format, reference(name, s, case))))
            });
        }
    }
}

fn reference<F: Float + FloatConvert<Quad>>(op: &str, s: Signature, operands: [u64; 3]) -> u64 {
    let [a, b, c] = operands.map(float::<F>);
    let width = s.result.width() as usize;
    let whole = |direction| canonical(a.round_to_integral(direction).value);
    // `to_i128_r` would saturate, but it panics at a width of 1.
    let signed = |direction| {
        let limit = 1 << (width - 1);
        a.to_i128_r(128, direction, &mut false).value.clamp(-limit, limit - 1) as u64
    };
    match op {
        "addf" => canonical((a + b).value),
        "subf" => canonical((a - b).value),
        "mulf" => canonical((a * b).value),
        "fma" => canonical(a.mul_add(b, c).value),
        "ldexp" => bits(a.scalbn(operands[1] as i32)),
        "cmpf" => holds(s.mode, a, b).into(),
        "minnumf" | "maxnumf" if a.is_nan() => canonical(b),
        "minnumf" | "maxnumf" if b.is_nan() => canonical(a),
        "minnumf" | "minimumf" => canonical(a.minimum(b)),
        "maxnumf" | "maximumf" => canonical(a.maximum(b)),
        "clampf" => canonical(a.minimum(c).maximum(b)),
        "isnan" => a.is_nan().into(),
        "isinf" => a.is_infinite().into(),
        "isfinite" => a.is_finite().into(),
        "isnormal" => a.is_normal().into(),
        "fpclass" => u64::from(s.mode >> class(a) & 1),
        "ceil" => whole(Round::TowardPositive),
        "floor" => whole(Round::TowardNegative),
        "trunc" => whole(Round::TowardZero),
        "round" => whole(Round::NearestTiesToAway),
        "roundeven" => whole(Round::NearestTiesToEven),
        "extf" | "truncf" => in_format!(s.result, from_quad(a.convert(&mut false).value, s.mode)),
        "sitofp" => bits(F::from_i128(s.operand.sign_extend(operands[0]).into()).value),
        "uitofp" => bits(F::from_u128(operands[0].into()).value),
        "fptoui" => a.to_u128(width).value as u64,
        "fptosi" => signed(Round::TowardZero),
        "lround" | "llround" => signed(Round::NearestTiesToAway),
        "lrint" | "llrint" => signed(Round::NearestTiesToEven),
        _ => panic!("no reference for {op}"),
    }
}

fn holds<F: Float>(predicate: u16, a: F, b: F) -> bool {
    // For each outcome, bit N says whether predicate N accepts it.
    let accepted_by: u16 = match a.partial_cmp(&b) {
        Some(Equal) => 0b1001_0101_1010_1010,
        Some(Greater) => 0b1010_0110_1100_1100,
        Some(Less) => 0b1011_1000_1111_0000,
        None => 0b1111_1111_0000_0000,
    };
    accepted_by >> predicate & 1 == 1
}

fn class<F: Float>(a: F) -> usize {
    let kinds = [a.is_infinite(), a.is_normal(), a.is_denormal(), a.is_zero()];
    match kinds.iter().position(|&is| is) {
        None => usize::from(!a.is_signaling()),
        Some(kind) if a.is_negative() => 2 + kind,
        Some(kind) => 9 - kind,
    }
}

fn from_quad<F: Float>(exact: Quad, mode: u16) -> u64
where
    Quad: FloatConvert<F>,
{
    use Round::*;
    let directions =
        [NearestTiesToEven, TowardNegative, TowardPositive, TowardZero, NearestTiesToAway];
    canonical::<F>(exact.convert_r(directions[usize::from(mode)], &mut false).value)
}

/// Moves two cases in three onto or beside a tie, a cancellation, or an end of the range.
fn harden<F: Float>(rng: &mut Rng, op: &str, s: Signature, plain: [u64; 3]) -> [u64; 3] {
    if rng.u8(..3) == 0 {
        return plain;
    }
    let precision = F::PRECISION as i32;
    let near = |rng: &mut Rng, bits: u64| {
        s.operand.truncate(if rng.bool() { bits } else { cases::nudge(rng, bits) })
    };
    let [mut a, mut b, mut c] = plain.map(float::<F>);
    match op {
        "addf" | "subf" => b = at(b, exponent(a) - rng.i32(-1..precision + 4)),
        "mulf" | "fma" => {
            if rng.bool() {
                // Odd factors of these lengths have a product that is exact or a tie.
                let length = rng.u32(1..=precision as u32);
                a = at(odd(rng, length), exponent(a));
                b = at(odd(rng, precision as u32 + 1 - length), exponent(b));
            }
            if rng.bool() {
                b = at(b, edge::<F>(rng) - exponent(a));
            }
            let product = (a * b).value;
            c = match rng.u8(..3) {
                0 => float(near(rng, bits(-product))),
                _ => at(c, exponent(product) + rng.i32(-2 * precision - 4..precision + 6)),
            };
        }
        "ldexp" => return [plain[0], u64::from((edge::<F>(rng) - exponent(a)) as u32), 0],
        "sitofp" | "uitofp" => {
            let tie = odd_bits(rng, precision as u32 + 1) << rng.u32(..64 - precision as u32);
            let tie = if rng.bool() { tie } else { tie.wrapping_neg() };
            return [near(rng, tie), 0, 0];
        }
        "truncf" => {
            let (length, place) = in_format!(s.result, tie_of(rng));
            let tie = bits(at(odd::<F>(rng, length), place));
            return [near(rng, tie), 0, 0];
        }
        "ceil" | "floor" | "trunc" | "round" | "roundeven" | "fptosi" | "fptoui" | "lround"
        | "llround" | "lrint" | "llrint" => {
            let length = rng.u32(1..=precision as u32);
            let place = if rng.bool() { length } else { s.result.width() + rng.u32(..3) };
            let tie_or_limit = bits(at(odd::<F>(rng, length), place as i32 - 2));
            return [near(rng, tie_or_limit), 0, 0];
        }
        _ => {}
    }
    [a, b, c].map(bits)
}

/// The length and exponent of an odd significand that falls halfway between two floats of `F`.
fn tie_of<F: Float>(rng: &mut Rng) -> (u32, i32) {
    let place = if rng.bool() { edge::<F>(rng) } else { rng.i32(F::MIN_EXP..F::MAX_EXP) };
    let lost = (F::MIN_EXP - place).clamp(0, F::PRECISION as i32);
    (F::PRECISION as u32 + 1 - lost as u32, place)
}

/// An exponent among or below the subnormals, or at overflow.
fn edge<F: Float>(rng: &mut Rng) -> i32 {
    match rng.u8(..4) {
        0 => F::MAX_EXP + rng.i32(-1..=1),
        _ => F::MIN_EXP + rng.i32(-(F::PRECISION as i32) - 2..=1),
    }
}

fn odd_bits(rng: &mut Rng, length: u32) -> u64 {
    cases::bits(rng, length) | 1 << (length - 1) | 1
}

/// An odd integer of `length` bits and either sign.
fn odd<F: Float>(rng: &mut Rng, length: u32) -> F {
    let value = F::from_u128(odd_bits(rng, length).into()).value;
    if rng.bool() { value } else { -value }
}

fn exponent<F: Float>(value: F) -> i32 {
    if value.is_finite_non_zero() { value.ilogb() } else { 0 }
}

/// Scales `value` so that its leading one has the exponent `place`.
fn at<F: Float>(value: F, place: i32) -> F {
    value.scalbn(place - exponent(value))
}

fn float<F: Float>(bits: u64) -> F {
    F::from_bits((bits & u64::MAX >> (64 - F::BITS)).into())
}

fn bits<F: Float>(value: F) -> u64 {
    value.to_bits() as u64
}

fn canonical<F: Float>(value: F) -> u64 {
    bits(if value.is_nan() { F::NAN } else { value })
}
