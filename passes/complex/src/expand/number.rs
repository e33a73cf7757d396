//! A complex number as two scalars, and the operations that need no care.

use std::ops;

use super::scalar::{Operand, Scalar};

#[derive(Clone, Copy)]
pub(super) struct Complex<'e> {
    pub(super) re: Scalar<'e>,
    pub(super) im: Scalar<'e>,
}

impl<'e> Complex<'e> {
    pub(super) fn new(re: Scalar<'e>, im: Scalar<'e>) -> Self {
        Self { re, im }
    }

    /// A literal of this one's type.
    pub(super) fn like(self, re: f64, im: f64) -> Self {
        Self::new(self.re.like(re), self.re.like(im))
    }

    pub(super) fn map(self, change: impl Fn(Scalar<'e>) -> Scalar<'e>) -> Self {
        Self::new(change(self.re), change(self.im))
    }

    pub(super) fn wide(self) -> Self {
        self.map(Scalar::wide)
    }

    pub(super) fn narrow(self, model: Self) -> Self {
        self.map(|part| part.narrow(model.re))
    }

    pub(super) fn scale(self, factor: impl Operand<'e>) -> Self {
        self.map(|part| part * factor)
    }

    pub(super) fn unless(self, condition: Scalar<'e>, other: Self) -> Self {
        Self::new(self.re.unless(condition, other.re), self.im.unless(condition, other.im))
    }

    pub(super) fn conj(self) -> Self {
        Self::new(self.re, -self.im)
    }

    pub(super) fn times_i(self) -> Self {
        Self::new(-self.im, self.re)
    }

    pub(super) fn over_i(self) -> Self {
        Self::new(self.im, -self.re)
    }

    /// The bits of `self * self`, from one product fewer.
    pub(super) fn square(self) -> Self {
        let cross = self.re * self.im;
        Self::new(self.re * self.re - self.im * self.im, cross + cross)
    }

    /// The square of the modulus.
    pub(super) fn norm(self) -> Scalar<'e> {
        self.re * self.re + self.im * self.im
    }

    pub(super) fn angle(self) -> Scalar<'e> {
        self.im.atan2(self.re)
    }

    /// The part with the greater magnitude.
    pub(super) fn larger_part(self) -> Scalar<'e> {
        self.re.larger(self.im)
    }

    pub(super) fn is_zero(self) -> Scalar<'e> {
        self.re.is_zero() & self.im.is_zero()
    }

    /// As in C, one infinite part makes an infinity, even beside a NaN.
    pub(super) fn is_infinite(self) -> Scalar<'e> {
        self.re.is_infinite() | self.im.is_infinite()
    }

    /// A finite number as it is; for an infinity, its direction, with parts of magnitude 0 or 1.
    pub(super) fn tamed(self) -> Self {
        let direction =
            self.map(|part| part.like(0.0).unless(part.is_infinite(), 1.0).copysign(part));
        self.unless(self.is_infinite(), direction)
    }
}

/// The four-product formula.
impl ops::Mul for Complex<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.re * other.re - self.im * other.im, self.im * other.re + self.re * other.im)
    }
}
