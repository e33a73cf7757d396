//! Exact rationals whose denominator is a power of two, with IEEE 754's signed zero and rounding.

use num_bigint::{BigInt, BigUint, Sign};

/// `±k * 2^q`, where `k` is odd, or both are zero.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Real {
    pub(crate) is_negative: bool,
    pub(crate) k: BigUint,
    pub(crate) q: i64,
}

pub(crate) struct Format {
    digits: i64,
    least_q: i64,
    /// Numbers are below 2 to this power.
    limit: i64,
}

pub(crate) const HALF: Format = Format { digits: 11, least_q: -24, limit: 16 };
pub(crate) const SINGLE: Format = Format { digits: 24, least_q: -149, limit: 128 };

impl Real {
    pub(crate) fn new(is_negative: bool, k: impl Into<BigUint>, q: i64) -> Self {
        let k = k.into();
        match k.trailing_zeros() {
            Some(zeros) => Self { is_negative, k: k >> zeros, q: q + zeros as i64 },
            None => Self { is_negative, k, q: 0 },
        }
    }

    pub(crate) fn integer(value: i64) -> Self {
        Self::new(value < 0, value.unsigned_abs(), 0)
    }

    /// A finite number, from a word of `width` bits.
    pub(crate) fn decode(bits: u32, width: u32, format: &Format) -> Self {
        let (sign, hidden) = (1 << (width - 1), 1 << (format.digits - 1));
        let exponent = (bits & !sign) / hidden;
        let k = bits % hidden + if exponent > 0 { hidden } else { 0 };
        Self::new(bits & sign != 0, k, format.least_q + i64::from(exponent.max(1)) - 1)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.k.bits() == 0
    }

    pub(crate) fn negated(&self) -> Self {
        Self { is_negative: !self.is_negative, ..self.clone() }
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        Self::new(self.is_negative != other.is_negative, &self.k * &other.k, self.q + other.q)
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        let q = self.q.min(other.q);
        let aligned = |term: &Self| {
            let sign = if term.is_negative { Sign::Minus } else { Sign::Plus };
            BigInt::from_biguint(sign, &term.k << (term.q - q))
        };
        let (sign, k) = (aligned(self) + aligned(other)).into_parts();
        Self::new(sign == Sign::Minus || self.is_negative && other.is_negative, k, q)
    }

    /// To nearest, with ties to even. An overflow gives the format's limit, which stands for infinity.
    pub(crate) fn rounded(&self, format: &Format) -> Self {
        let q = (self.q + self.k.bits() as i64 - format.digits).max(format.least_q).max(self.q);
        let dropped = (q - self.q) as u64;
        let kept = &self.k >> dropped;
        // As `k` is odd, dropping one bit is the only tie.
        let goes_up = dropped > 0 && self.k.bit(dropped - 1) && (dropped > 1 || kept.bit(0));
        let near = Self::new(self.is_negative, kept + u8::from(goes_up), q);
        match near.q + near.k.bits() as i64 > format.limit {
            true => Self::new(self.is_negative, 1u8, format.limit),
            false => near,
        }
    }

    pub(crate) fn fits(&self, format: &Format) -> bool {
        self.q < format.limit && self.rounded(format) == *self
    }
}
