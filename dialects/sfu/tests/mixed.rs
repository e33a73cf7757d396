//! One rounding through the mixed unit, against the processor's f32 product and the `half` crate.

use half::f16;
use weftc_core::{
    OpView,
    eval::{Computation, Scalar, Signature},
};
use weftc_sfu::{MixedFma, MixedMode};

/// The finite halves whose fused product with `factor`, plus each of +0 and -0, is not what two
/// roundings give.
fn differences(halves: &[(u64, f32)], factor: f32) -> [usize; 2] {
    let types = [Scalar::F16, Scalar::F32, Scalar::F16];
    let mode = MixedMode { types, negates_product: false, negates_addend: false }.bits();
    let signature = Signature { operand: Scalar::F16, result: Scalar::F16, mode };
    let unit = Computation::new(MixedFma::DEF, signature).unwrap();
    let (mut unfixed, mut fixed, factor_bits) = (0, 0, factor.to_bits().into());
    for &(bits, half) in halves {
        let twice = Ok(f16::from_f32(half * factor).to_bits().into());
        unfixed += usize::from(unit.eval([bits, factor_bits, 0]) != twice);
        fixed += usize::from(unit.eval([bits, factor_bits, 0x8000]) != twice);
    }
    [unfixed, fixed]
}

fn finite_halves() -> Vec<(u64, f32)> {
    let all = (0..=u16::MAX).map(|bits| (bits.into(), f16::from_bits(bits).to_f32()));
    all.filter(|(_, half)| half.is_finite()).collect()
}

#[test]
fn a_half_times_a_byte_needs_only_the_sign_fix() {
    let halves = finite_halves();
    let counts: Vec<_> =
        (i8::MIN..=i8::MAX).map(|byte| differences(&halves, byte.into())).collect();
    assert_eq!(counts.len() * halves.len(), 16_252_928);
    let totals = [0, 1].map(|side| counts.iter().map(|count| count[side]).sum::<usize>());
    assert_eq!(totals, [31_999, 0]);
}

#[test]
fn a_half_times_an_inexact_constant_differs_when_fused() {
    let halves = finite_halves();
    assert_eq!(halves.len(), 63_488);
    assert_eq!(differences(&halves, 1.1)[1], 2_912);
}
