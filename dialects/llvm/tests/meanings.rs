//! The dialect's own arithmetic, against Rust's.

use std::num::FpCategory;

use weftc_core::{
    OpView,
    eval::{Computation, Scalar, Signature},
};
use weftc_llvm::*;

fn run<V: OpView>(operand: Scalar, result: Scalar, mode: u16, operands: [u64; 3]) -> u64 {
    Computation::new(V::DEF, Signature { operand, result, mode }).unwrap().eval(operands).unwrap()
}

fn on_bytes<V: OpView>(expected: fn(u8, u8) -> u8) {
    for (a, b) in (0..=255).flat_map(|a| (0..=255).map(move |b| (a, b))) {
        let found = run::<V>(Scalar::Int(8), Scalar::Int(8), 0, [a.into(), b.into(), 0]);
        assert_eq!(found, expected(a, b).into(), "{}({a}, {b})", V::DEF.name);
    }
}

#[test]
fn all_pairs_of_bytes() {
    on_bytes::<UAddSat>(u8::saturating_add);
    on_bytes::<USubSat>(u8::saturating_sub);
    on_bytes::<SAddSat>(|a, b| (a as i8).saturating_add(b as i8) as u8);
    on_bytes::<SSubSat>(|a, b| (a as i8).saturating_sub(b as i8) as u8);
    on_bytes::<UShlSat>(|a, b| (0..b).fold(a, |a, _| a.saturating_mul(2)));
    on_bytes::<SShlSat>(|a, b| (0..b).fold(a as i8, |a, _| a.saturating_mul(2)) as u8);
    on_bytes::<UCmp>(|a, b| (i16::from(a) - i16::from(b)).signum() as u8);
    on_bytes::<SCmp>(|a, b| (i16::from(a as i8) - i16::from(b as i8)).signum() as u8);
    on_bytes::<BitReverse>(|a, _| a.reverse_bits());
}

#[test]
fn whole_words() {
    let word = |run: fn(Scalar, Scalar, u16, [u64; 3]) -> u64, operands| {
        run(Scalar::WORD, Scalar::WORD, 0, operands)
    };
    let x = 0x8123_4567_89ab_cdef_u64;
    for amount in 0..130 {
        assert_eq!(word(run::<Fshl>, [x, x, amount]), x.rotate_left(amount as u32));
        assert_eq!(word(run::<Fshr>, [x, x, amount]), x.rotate_right(amount as u32));
    }
    assert_eq!((word(run::<Fshl>, [1, 2, 64]), word(run::<Fshr>, [1, 2, 64])), (1, 2));
    assert_eq!(word(run::<SShlSat>, [x, 200, 0]), i64::MIN as u64);
    assert_eq!(word(run::<UAddSat>, [x, x, 0]), u64::MAX);
    assert_eq!(
        run::<ByteSwap>(Scalar::Int(32), Scalar::Int(32), 0, [0x1122_3344, 0, 0]),
        0x4433_2211
    );
}

#[test]
fn floats() {
    for x in [0.0f32, 1e-40, 0.5, 1.5, 2.5, 1e9, f32::INFINITY].into_iter().flat_map(|x| [x, -x]) {
        let bits = u64::from(x.to_bits());
        let (negative, positive) = match x.classify() {
            FpCategory::Infinite => (0x4, 0x200),
            FpCategory::Normal => (0x8, 0x100),
            FpCategory::Subnormal => (0x10, 0x80),
            _ => (0x20, 0x40),
        };
        let class = if x.is_sign_negative() { negative } else { positive };
        assert_eq!(run::<IsFPClass>(Scalar::F32, Scalar::BOOL, class, [bits, 0, 0]), 1);
        assert_eq!(run::<IsFPClass>(Scalar::F32, Scalar::BOOL, 0x3ff ^ class, [bits, 0, 0]), 0);
        assert_eq!(
            run::<Lround>(Scalar::F32, Scalar::WORD, 0, [bits, 0, 0]),
            x.round() as i64 as u64
        );
        assert_eq!(
            run::<Lrint>(Scalar::F32, Scalar::WORD, 0, [bits, 0, 0]),
            x.round_ties_even() as i64 as u64
        );
        let scaled =
            run::<LoadExp>(Scalar::F32, Scalar::F32, 0, [bits, u64::from(-3i32 as u32), 0]);
        assert_eq!(scaled, (x / 8.0).to_bits().into());
    }
    assert_eq!(run::<IsFPClass>(Scalar::F32, Scalar::BOOL, 1, [0x7f80_0001, 0, 0]), 1);
    assert_eq!(run::<IsFPClass>(Scalar::F32, Scalar::BOOL, 2, [0x7fc0_0000, 0, 0]), 1);
}
