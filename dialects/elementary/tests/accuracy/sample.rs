//! Seeded pairs of arguments for `atan2` and `pow`.

use fastrand::Rng;
use weftc_elementary::Function;

/// A quarter of the pairs are any bits. The others have a result that is hard to get right.
pub(crate) fn pair(rng: &mut Rng, function: Function) -> [u32; 2] {
    let (any, sign) = (rng.u32(..), rng.u32(..) & 1 << 31);
    let near = |rng: &mut Rng, bits: u32, reach: u32| {
        let distance = rng.u32(..1 << reach) >> rng.u32(..reach);
        bits.wrapping_add(if rng.bool() { distance } else { distance.wrapping_neg() })
    };
    // An exponent that puts the power anywhere from underflow to overflow.
    let in_range = |rng: &mut Rng, base: u32| {
        let power = rng.f64() * 282.0 - 152.0;
        (power / f64::from(f32::from_bits(base)).abs().log2()) as f32
    };
    match (function, rng.u8(..4)) {
        (_, 0) => [any, rng.u32(..)],
        (Function::Atan2, 1) => [any, near(rng, any ^ sign, 28)],
        (Function::Atan2, _) => [any, (any ^ sign).wrapping_add_signed(rng.i32(-1 << 26..1 << 26))],
        (_, 1) => [any >> 1, in_range(rng, any >> 1).to_bits()],
        (_, 2) => {
            let base = near(rng, 1f32.to_bits(), 25);
            [base, in_range(rng, base).to_bits()]
        }
        _ => {
            let base = (1f32.to_bits() | sign).wrapping_add_signed(rng.i32(-1 << 24..1 << 24));
            [base, in_range(rng, base).round().to_bits()]
        }
    }
}
