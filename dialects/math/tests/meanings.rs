//! The meanings of arith and math, against soft floats and wide integers.

use rustc_apfloat::{
    Float, FloatConvert, Round,
    ieee::{Double, Half, Single},
};
use weftc_core::{
    OpDef,
    eval::{Computation, Scalar, Signature, Trap},
};
use weftc_math as _;

fn cast(name: &str, operand: Scalar, result: Scalar, operands: [u64; 3]) -> Result<u64, Trap> {
    let def = OpDef::lookup(name).unwrap();
    Computation::new(def, Signature { operand, result, mode: 0 }).unwrap().eval(operands)
}

fn eval(name: &str, ty: Scalar, operands: [u64; 3]) -> Result<u64, Trap> {
    cast(name, ty, ty, operands)
}

/// Bit patterns with long runs, which reach zeros, infinities, ties and the ends of ranges.
fn samples(ty: Scalar) -> impl Iterator<Item = [u64; 3]> {
    let mut random = fastrand::Rng::with_seed(ty.width().into());
    let mut sample = move || {
        let mut run = || u64::MAX >> random.u32(..64);
        let runs = run() ^ run() ^ run();
        ty.truncate(if random.bool() { random.u64(..) } else { runs })
    };
    (0..3000).map(move |_| [sample(), sample(), sample()])
}

fn canonical<F: Float>(value: F) -> u64 {
    (if value.is_nan() { F::NAN } else { value }).to_bits() as u64
}

fn check_floats<F: Float>(ty: Scalar)
where
    Double: FloatConvert<F>,
{
    for operands in samples(ty) {
        let [a, b, c] = operands.map(|bits| F::from_bits(bits.into()));
        for (name, expected) in [
            ("arith.addf", a + b),
            ("arith.subf", a - b),
            ("arith.mulf", a * b),
            ("arith.divf", a / b),
            ("arith.remf", a.c_fmod(b)),
            ("math.fma", a.mul_add(b, c)),
            ("math.floor", a.round_to_integral(Round::TowardNegative)),
            ("math.round", a.round_to_integral(Round::NearestTiesToAway)),
            ("math.roundeven", a.round_to_integral(Round::NearestTiesToEven)),
        ] {
            assert_eq!(
                eval(name, ty, operands),
                Ok(canonical(expected.value)),
                "{name} {ty} {operands:x?}"
            );
        }
        assert_eq!(eval("arith.minimumf", ty, operands), Ok(canonical(a.minimum(b))));
        assert_eq!(eval("arith.maximumf", ty, operands), Ok(canonical(a.maximum(b))));
        for int in [Scalar::Int(7), Scalar::WORD] {
            let width = int.width() as usize;
            assert_eq!(
                cast("arith.fptosi", ty, int, operands),
                Ok(int.truncate(a.to_i128(width).value as u64))
            );
            assert_eq!(cast("arith.fptoui", ty, int, operands), Ok(a.to_u128(width).value as u64));
        }
    }
    for operands @ [word, ..] in samples(Scalar::WORD) {
        let narrowed: F = Double::from_bits(word.into()).convert(&mut false).value;
        for (name, from, expected) in [
            ("arith.truncf", Scalar::F64, narrowed),
            ("arith.uitofp", Scalar::WORD, F::from_u128(word.into()).value),
            ("arith.sitofp", Scalar::WORD, F::from_i128((word as i64).into()).value),
        ] {
            assert_eq!(
                cast(name, from, ty, operands),
                Ok(canonical(expected)),
                "{name} {ty} {word:#x}"
            );
        }
    }
}

#[test]
fn floats_round_as_soft_floats_do() {
    check_floats::<Half>(Scalar::F16);
    check_floats::<Single>(Scalar::F32);
    check_floats::<Double>(Scalar::F64);
}

#[test]
fn minnum_skips_a_nan_and_orders_zeros() {
    let (nan, one, minus_zero) = (0xffc0_0001, 0x3f80_0000, 0x8000_0000);
    for (a, b, least, greatest) in
        [(nan, one, one, one), (0, minus_zero, minus_zero, 0), (nan, nan, 0x7fc0_0000, 0x7fc0_0000)]
    {
        for operands in [[a, b, 0], [b, a, 0]] {
            assert_eq!(eval("arith.minnumf", Scalar::F32, operands), Ok(least));
            assert_eq!(eval("arith.maxnumf", Scalar::F32, operands), Ok(greatest));
        }
    }
}

#[test]
fn integers_equal_wide_arithmetic() {
    for ty in [1, 5, 32, 64].map(Scalar::Int) {
        for operands @ [bits, amount, _] in samples(ty) {
            let [a, b, _] = operands.map(|bits| i128::from(ty.sign_extend(bits)));
            let quotient = |value: fn(i128, i128) -> i128| match b {
                0 => Err(Trap::DivisionByZero),
                _ if a / b >= 1 << (ty.width() - 1) => Err(Trap::DivisionOverflow),
                _ => Ok(value(a, b)),
            };
            let shift = amount.min(64);
            let zeros_at = |bit: &u32| bits >> bit & 1 == 0;
            for (name, expected) in [
                ("arith.muli", Ok(a * b)),
                ("arith.shli", Ok(a << shift)),
                ("arith.shrsi", Ok(a >> shift)),
                ("arith.shrui", Ok(i128::from(bits) >> shift)),
                ("arith.minsi", Ok(a.min(b))),
                ("arith.divsi", quotient(|a, b| a / b)),
                ("arith.remsi", quotient(|a, b| a % b)),
                ("arith.floordivsi", quotient(|a, b| (a * b.signum()).div_euclid(b.abs()))),
                ("arith.ceildivsi", quotient(|a, b| -(-a * b.signum()).div_euclid(b.abs()))),
                ("math.absi", Ok(a.abs())),
                ("math.ctlz", Ok((0..ty.width()).rev().take_while(zeros_at).count() as i128)),
                ("math.cttz", Ok((0..ty.width()).take_while(zeros_at).count() as i128)),
            ] {
                let expected = expected.map(|value| ty.truncate(value as u64));
                assert_eq!(eval(name, ty, operands), expected, "{name} {ty} {a} {b}");
            }
        }
    }
}
