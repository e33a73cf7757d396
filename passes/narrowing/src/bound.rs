//! Bounds on exact f32 values, and how arithmetic combines them.

/// Every integer up to this is an f32.
const SINGLE_K: f64 = 16_777_216.0;
/// A multiple of 2 to this power is zero or normal, so no unit flushes it.
const LEAST_NORMAL_Q: i32 = -126;

/// What is proved of an exact value: it is `k * 2^q` for integers `k` and `q` within these limits.
///
/// Where a leaf is infinite or a NaN, the value may be too. It is then neither `nonzero` nor `nonneg`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Bound {
    /// The greatest `|k|`.
    pub kmax: f64,
    /// The least `q`.
    pub qlo: i32,
    /// The greatest `q`.
    pub qhi: i32,
    /// It is also an f16 value.
    pub binary16: bool,
    /// It is never a zero.
    pub nonzero: bool,
    /// It is never negative, and never -0.
    pub nonneg: bool,
}

impl Bound {
    pub(crate) const HALF: Self =
        Self { kmax: 2047.0, qlo: -24, qhi: 5, binary16: true, nonzero: false, nonneg: false };
    /// Any f32. It is too wide for any arithmetic on it to be exact.
    pub(crate) const SINGLE: Self =
        Self { kmax: SINGLE_K - 1.0, qlo: -149, qhi: 104, binary16: false, ..Self::HALF };

    fn new(kmax: f64, [qlo, qhi]: [i32; 2], nonzero: bool, nonneg: bool) -> Self {
        let binary16 = kmax <= 2048.0 && qlo >= -24 && kmax * power_of_two(qhi) <= 65504.0;
        Self { kmax, qlo, qhi, binary16, nonzero, nonneg }
    }

    pub(crate) fn of_constant(value: f32) -> Self {
        if !value.is_finite() {
            return Self::SINGLE;
        }
        let (exponent, fraction) = (value.to_bits() >> 23 & 0xff, value.to_bits() & 0x7f_ffff);
        let (k, q) = match fraction | u32::from(exponent > 0) << 23 {
            0 => (0, 0),
            k => (k >> k.trailing_zeros(), (exponent.max(1) + k.trailing_zeros()) as i32 - 150),
        };
        Self::new(k.into(), [q, q], k != 0, value.is_sign_positive())
    }

    /// An integer from `least` to `most`, if each of those converts exactly.
    pub(crate) fn of_integers(least: i128, most: i128) -> Option<Self> {
        let kmax = least.abs().max(most.abs()) as f64;
        (kmax <= SINGLE_K).then(|| match least == most {
            true => Self::of_constant(least as f32),
            false => Self::new(kmax, [0, 0], least > 0 || most < 0, least >= 0),
        })
    }

    pub(crate) fn is_zero(self) -> bool {
        self.kmax == 0.0
    }

    /// The bound of an operation's result, if an f32 holds that without rounding.
    fn representable(self) -> Option<Self> {
        let greatest = self.kmax * power_of_two(self.qhi);
        (self.kmax <= SINGLE_K && self.qlo >= LEAST_NORMAL_Q && greatest <= f32::MAX.into())
            .then_some(self)
    }

    pub(crate) fn negated(self) -> Option<Self> {
        Self { nonneg: false, ..self }.representable()
    }

    pub(crate) fn times(self, other: Self) -> Option<Self> {
        let q = [self.qlo + other.qlo, self.qhi + other.qhi];
        let (nonzero, nonneg) = (self.nonzero && other.nonzero, self.nonneg && other.nonneg);
        Self::new(self.kmax * other.kmax, q, nonzero, nonneg).representable()
    }

    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let nonneg = self.nonneg && other.nonneg;
        let nonzero = nonneg && (self.nonzero || other.nonzero);
        let either = self.or(other);
        if self.is_zero() || other.is_zero() {
            return Self { nonzero, nonneg, ..either }.representable();
        }
        let aligned = |term: Self| term.kmax * power_of_two(term.qhi - either.qlo);
        Self::new(aligned(self) + aligned(other), [either.qlo; 2], nonzero, nonneg).representable()
    }

    /// The bound of a value that is one or the other.
    pub(crate) fn or(self, other: Self) -> Self {
        // Zero is a multiple of every power.
        let a = if self.is_zero() { other } else { self };
        let b = if other.is_zero() { a } else { other };
        Self {
            kmax: a.kmax.max(b.kmax),
            qlo: a.qlo.min(b.qlo),
            qhi: a.qhi.max(b.qhi),
            binary16: a.binary16 && b.binary16,
            nonzero: self.nonzero && other.nonzero,
            nonneg: self.nonneg && other.nonneg,
        }
    }
}

/// Exact, which `powi` does not promise.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52)
}
