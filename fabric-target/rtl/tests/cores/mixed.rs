//! The mixed unit's core, against `rustc_apfloat` and against two roundings.

use fastrand::Rng;
use half::f16;
use rustc_apfloat::{
    Float, FloatConvert, Round, Status,
    ieee::{Half, Quad, Single},
};
use weftc_core::{
    OpView,
    eval::{Computation, Scalar},
};
use weftc_sfu::{MixedFma, MixedMode};

use crate::{BENCH, bench::is_set, built_in, cases, check, ops};

const OP: &str = MixedFma::DEF.name;

#[test]
fn the_core_and_the_meaning_round_once() {
    let Some(bench) = BENCH.as_ref().filter(|_| ops().any(|op| op == OP)) else { return };
    let (mut simulation, mut rng) = (bench.start(), Rng::with_seed(16));
    let count = if is_set("WEFT_TEST_FULL") { 30_000 } else { 1_000 };
    for signature in cases::signatures(OP) {
        let mode = MixedMode::from_bits(signature.mode);
        let meaning = Computation::new(MixedFma::DEF, signature).unwrap();
        let cases: Vec<_> = (0..count).map(|_| hard_case(&mut rng, mode)).collect();
        check(&mut simulation, built_in(OP), (OP, signature), &cases, |case| {
            let expected = Ok(reference(mode, case));
            assert_eq!(meaning.eval(case), expected, "{case:x?} in {mode:?}");
            expected
        });
    }
}

#[test]
fn a_half_times_a_byte_matches_two_roundings() {
    let Some(bench) = BENCH.as_ref().filter(|_| ops().any(|op| op == OP)) else { return };
    let (mut simulation, mut rng) = (bench.start(), Rng::with_seed(8));
    let types = [Scalar::F16, Scalar::F32, Scalar::F16];
    let mode = MixedMode { types, negates_product: false, negates_addend: false };
    let finite = (0..=u16::MAX).filter(|&bits| f16::from_bits(bits).is_finite());
    let (finite, is_full): (Vec<_>, _) = (finite.collect(), is_set("WEFT_TEST_FULL"));
    for byte in i8::MIN..=i8::MAX {
        let sample = (0..200).map(|_| finite[rng.usize(..finite.len())]).chain([0, 0x8000]);
        let halves = if is_full { finite.clone() } else { sample.collect() };
        let factor = f32::from(byte);
        let case = |half: u16| [half.into(), factor.to_bits().into(), 0x8000];
        let cases: Vec<_> = halves.into_iter().map(case).collect();
        let op = (OP, cases::mixed_signature(mode.bits()));
        check(&mut simulation, built_in(OP), op, &cases, |[half, ..]| {
            Ok(f16::from_f32(f16::from_bits(half as u16).to_f32() * factor).to_bits().into())
        });
    }
}

/// A quad that is rounded to odd rounds to a half as the exact value does.
fn reference(mode: MixedMode, case: [u64; 3]) -> u64 {
    let [a, b, c] = [0, 1, 2].map(|index| match mode.types[index] {
        Scalar::F16 => Half::from_bits(case[index].into()).convert(&mut false).value,
        _ => Single::from_bits(case[index].into()).convert(&mut false).value,
    });
    let signed = |value: Quad, negated| if negated { -value } else { value };
    let product = (signed(a, mode.negates_product) * b).value;
    let sum = product.add_r(signed(c, mode.negates_addend), Round::TowardZero);
    let odd =
        Quad::from_bits(sum.value.to_bits() | u128::from(sum.status.contains(Status::INEXACT)));
    let half: Half = odd.convert(&mut false).value;
    (if half.is_nan() { Half::NAN } else { half }).to_bits() as u64
}

/// Most have a product on or beside a tie between halves, and an addend that tips or cancels it.
fn hard_case(rng: &mut Rng, mode: MixedMode) -> [u64; 3] {
    let plain = mode.types.map(|ty| cases::value(rng, ty));
    if rng.u8(..4) == 0 {
        return plain;
    }
    let below = rng.u16(..0x7bff);
    let tie = f16::from_bits(below).to_f32().midpoint(f16::from_bits(below + 1).to_f32());
    let factor = if rng.bool() { 0.25 } else { f16::from_bits(rng.u16(0x3000..0x4800)).to_f32() };
    let addend = if rng.bool() { tie } else { tie * 2f32.powi(-rng.i32(10..100)) };
    let values = [factor, tie / factor, if rng.bool() { addend } else { -addend }];
    [0, 1, 2].map(|index| match mode.types[index] {
        Scalar::F16 => f16::from_f32(values[index]).to_bits().into(),
        _ => values[index].to_bits().into(),
    })
}
