//! The types at which an op exists, and seeded operands that favour its edges.

use fastrand::Rng;
use weftc_core::eval::{Scalar, Signature};
use weftc_sfu::MixedMode;

const FLOATS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];

pub(crate) fn signatures(op: &str) -> Vec<Signature> {
    let integers: Vec<_> = (1..=64).map(Scalar::Int).collect();
    let some_integers = [1, 2, 8, 16, 31, 32, 33, 53, 63, 64].map(Scalar::Int);
    let all = [&integers[..], &FLOATS].concat();
    let same = |types: &[Scalar]| types.iter().map(|&ty| (ty, ty)).collect();
    let pairs = |from: &[Scalar], to: &[Scalar]| -> Vec<_> {
        from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to))).collect()
    };
    let wider = |mut pairs: Vec<(Scalar, Scalar)>| {
        pairs.retain(|(from, to)| from.width() < to.width());
        pairs
    };
    let back = |pairs: Vec<_>| pairs.into_iter().map(|(from, to)| (to, from)).collect::<Vec<_>>();
    let to_word = || pairs(&integers, &[Scalar::WORD]);
    let float_bits = || FLOATS.map(|ty| (ty, Scalar::Int(ty.width() as u8))).to_vec();

    let name = op.strip_prefix("llvm.intr.").or(op.split_once('.').map(|(_, name)| name)).unwrap();
    let types: Vec<(Scalar, Scalar)> = match name {
        "mixed_fma" => return (0..32).map(mixed_signature).collect(),
        _ if op.starts_with("sfu.") => same(&[Scalar::F32]),
        "select" => pairs(&[Scalar::BOOL], &all),
        "freeze" => same(&all),
        "extsi" | "extui" => wider(pairs(&integers, &some_integers)),
        "trunci" => back(wider(pairs(&integers, &some_integers))),
        "index_cast" | "index_castui" => [to_word(), back(to_word())].concat(),
        "inttoptr" => to_word(),
        "ptrtoint" => back(to_word()),
        "bitcast" => [float_bits(), back(float_bits())].concat(),
        "cmpi" | "icmp" => pairs(&integers, &[Scalar::BOOL]),
        "scmp" | "ucmp" => pairs(&integers, &[2, 8, 64].map(Scalar::Int)),
        "bswap" => same(&[16, 32, 48, 64].map(Scalar::Int)),
        "cmpf" | "isnan" | "isinf" | "isfinite" | "isnormal" | "is.fpclass" => {
            pairs(&FLOATS, &[Scalar::BOOL])
        }
        "extf" => wider(pairs(&FLOATS, &FLOATS)),
        "truncf" => back(wider(pairs(&FLOATS, &FLOATS))),
        "sitofp" | "uitofp" => pairs(&integers, &FLOATS),
        "fptosi" | "fptoui" => pairs(&FLOATS, &integers),
        "lround" | "llround" | "lrint" | "llrint" => pairs(&FLOATS, &[32, 64].map(Scalar::Int)),
        "copysign" | "sqrt" | "fma" | "ldexp" => same(&FLOATS),
        "ceil" | "floor" | "trunc" | "round" | "roundeven" => same(&FLOATS),
        _ if name.ends_with('f') => same(&FLOATS),
        _ => same(&integers),
    };
    let modes: Vec<u16> = match name {
        "cmpi" | "icmp" => (0..10).collect(),
        "cmpf" => (0..16).collect(),
        "truncf" => (0..5).collect(),
        "is.fpclass" => (0..10).map(|class| 1 << class).chain([0, 0x155, 0x3ff]).collect(),
        _ => vec![0],
    };
    let with_modes =
        |(operand, result)| modes.iter().map(move |&mode| Signature { operand, result, mode });
    types.into_iter().flat_map(with_modes).collect()
}

pub(crate) fn mixed_signature(mode: u16) -> Signature {
    Signature { operand: MixedMode::from_bits(mode).types[0], result: Scalar::F16, mode }
}

/// Operands that the op does not have are arbitrary.
pub(crate) fn operands(rng: &mut Rng, op: &str, signature: Signature) -> [u64; 3] {
    if op == "sfu.mixed_fma" {
        return MixedMode::from_bits(signature.mode).types.map(|ty| value(rng, ty));
    }
    let a = value(rng, signature.operand);
    let ty = match op {
        "arith.select" | "llvm.select" => signature.result,
        "llvm.intr.ldexp" => Scalar::Int(32),
        _ => signature.operand,
    };
    let mut other = || match rng.u8(..8) {
        0 => ty.truncate(nudge(rng, a)),
        1 => ty.truncate(nudge(rng, a ^ 1 << (ty.width() - 1))),
        _ => value(rng, ty),
    };
    [a, other(), other()]
}

pub(crate) fn value(rng: &mut Rng, ty: Scalar) -> u64 {
    if ty.is_float() { float(rng, ty) } else { bits(rng, ty.width()) }
}

/// Moves by at most two.
pub(crate) fn nudge(rng: &mut Rng, bits: u64) -> u64 {
    bits.wrapping_add_signed(rng.i64(-2..=2))
}

pub(crate) fn bits(rng: &mut Rng, width: u32) -> u64 {
    let place = rng.u32(..width);
    let bits = match rng.u8(..10) {
        0 => nudge(rng, 0),
        1 => nudge(rng, 1 << (width - 1)),
        2 => nudge(rng, 1 << place),
        3 => nudge(rng, u64::MAX << place),
        4 => rng.u64(..=u64::from(width) + 1),
        5 => rng.u64(..) >> (63 - place),
        6 => !(rng.u64(..) >> (63 - place)),
        7 => rng.u64(..) << place,
        _ => rng.u64(..),
    };
    Scalar::Int(width as u8).truncate(bits)
}

pub(crate) fn fraction_bits(ty: Scalar) -> u32 {
    match ty {
        Scalar::F16 => 10,
        Scalar::F32 => 23,
        _ => 52,
    }
}

fn float(rng: &mut Rng, ty: Scalar) -> u64 {
    let fraction_bits = fraction_bits(ty);
    let greatest = (1 << (ty.width() - 1 - fraction_bits)) - 1;
    let exponent = match rng.u8(..16) {
        0 | 1 => 0,
        2 => greatest,
        3 => rng.u64(1..4),
        4 => greatest - rng.u64(1..4),
        5..8 => greatest / 2 - 2 + rng.u64(..5),
        8..11 => (greatest / 2 + rng.u64(..66)).min(greatest - 1),
        _ => rng.u64(..greatest),
    };
    let fraction = if rng.u8(..8) == 0 { 0 } else { bits(rng, fraction_bits) };
    u64::from(rng.bool()) << (ty.width() - 1) | exponent << fraction_bits | fraction
}
