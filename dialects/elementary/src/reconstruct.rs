//! From a curve's value to a rounded result, as in `weft_reconstruct.sv`.

use crate::number::{INFINITY, UNITY};

/// The result `±2^scale * (addend ± factor * value)`, for a value with `F` fraction bits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recipe {
    pub(crate) negative: bool,
    pub(crate) subtract: bool,
    /// The function never exceeds 1, so the result must not.
    pub(crate) bounded: bool,
    pub(crate) scale: i32,
    /// With `F + 1` fraction bits.
    pub(crate) factor: u64,
    /// With `F + 2` fraction bits.
    pub(crate) addend: i128,
}

/// A result, and what rounding did to it.
#[derive(Clone, Copy)]
pub struct Rounded {
    pub bits: u32,
    /// How far the unrounded magnitude was above that of the result, in 2^-64 ULP.
    pub residue: i64,
}

impl From<u32> for Rounded {
    #[inline(always)]
    fn from(bits: u32) -> Self {
        Self { bits, residue: 0 }
    }
}

impl Recipe {
    #[inline(always)]
    pub(crate) fn apply(self, value: u64, fraction_bits: u32) -> Rounded {
        let product =
            ((u128::from(self.factor) * u128::from(value)) >> (fraction_bits - 1)) as i128;
        let sum = if self.subtract { self.addend - product } else { self.addend + product };
        // No recipe cancels: the sum's magnitude is in [1/8, 256).
        let aligned = sum.unsigned_abs() << (118 - fraction_bits);
        let zeros = ((aligned >> 64) as u64).leading_zeros() & 15;
        let Rounded { bits, residue } = round(aligned << zeros, self.scale + 7 - zeros as i32);
        let magnitude = if self.bounded { bits.min(UNITY) } else { bits };
        Rounded { bits: magnitude | u32::from(self.negative != (sum < 0)) << 31, residue }
    }
}

/// The f32 nearest to `digits * 2^(exponent - 127)`, where the highest bit of `digits` is set.
#[inline(always)]
fn round(digits: u128, exponent: i32) -> Rounded {
    let (field, digits) = match exponent {
        128.. => return INFINITY.into(),
        -126.. => ((exponent + 126) as u32, digits),
        -150.. => (0, digits >> (-126 - exponent)),
        _ => return 0.into(),
    };
    // The leading one carries into the exponent's field, and so may the increment.
    let (kept, dropped) = ((field << 23) + (digits >> 104) as u32, digits << 24);
    let goes_up = dropped | u128::from(kept & 1) > 1 << 127;
    Rounded { bits: kept + u32::from(goes_up), residue: (dropped >> 64) as i64 }
}
