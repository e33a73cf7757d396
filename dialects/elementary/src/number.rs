//! The numbers that enter a unit: the fields of an f32, and long constants.

use crate::tables::CONSTANT_POINT;

pub(crate) const SIGN: u32 = 1 << 31;
pub(crate) const INFINITY: u32 = f32::INFINITY.to_bits();
/// The one NaN that all of Weft's arithmetic gives.
pub(crate) const NAN: u32 = 0x7fc0_0000;
pub(crate) const UNITY: u32 = 1f32.to_bits();

/// The bits of `2^exponent`.
pub(crate) const fn power_of_two(exponent: i32) -> u32 {
    ((exponent + 127) as u32) << 23
}

pub(crate) const fn low_bits(count: u32) -> u128 {
    (1 << count) - 1
}

/// The magnitude of a finite f32 other than zero: `significand * 2^(exponent - 23)`.
#[derive(Clone, Copy)]
pub(crate) struct Normal {
    /// Its highest one is bit 23.
    pub(crate) significand: u32,
    pub(crate) exponent: i32,
}

impl Normal {
    #[inline(always)]
    pub(crate) fn new(bits: u32) -> Self {
        let (field, fraction) = ((bits >> 23 & 0xff) as i32, bits & 0x7f_ffff);
        if field != 0 {
            return Self { significand: fraction | 1 << 23, exponent: field - 127 };
        }
        let zeros = fraction.leading_zeros() - 8;
        Self { significand: fraction << zeros, exponent: -126 - zeros as i32 }
    }

    /// Its place within its binade, with `bits` fraction bits.
    #[inline(always)]
    pub(crate) fn position(self, bits: u32) -> u64 {
        u64::from(self.significand & 0x7f_ffff) << (bits - 23)
    }

    #[inline(always)]
    pub(crate) fn around_one(self) -> AroundOne {
        let is_high = self.significand >> 22 & 1;
        AroundOne {
            exponent: self.exponent + is_high as i32,
            excess: (self.significand << (1 - is_high)) as i32 - (1 << 24),
        }
    }
}

/// `2^exponent * (1 + excess / 2^24)`, where the last factor is in `[3/4, 3/2)`.
#[derive(Clone, Copy)]
pub(crate) struct AroundOne {
    pub(crate) exponent: i32,
    pub(crate) excess: i32,
}

impl AroundOne {
    /// Its place on a logarithm's curve, with `bits` fraction bits.
    #[inline(always)]
    pub(crate) fn position(self, bits: u32) -> u64 {
        ((self.excess + (1 << 22)) as u64) << (bits - 24)
    }
}

/// The high and low halves of a number with [`CONSTANT_POINT`] fraction bits.
#[derive(Clone, Copy)]
pub(crate) struct Constant(pub(crate) u128, pub(crate) u128);

impl Constant {
    /// The low 128 bits of the number times `2^bits`, rounded down.
    #[inline(always)]
    pub(crate) fn window(self, bits: u32) -> u128 {
        match CONSTANT_POINT - bits {
            shift @ ..128 => self.0 << 1 << (127 - shift) | self.1 >> shift,
            shift => self.0 >> (shift - 128),
        }
    }
}
