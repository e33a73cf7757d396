//! Fixed-point numbers of 256 fraction bits, and the elementary functions by their series.

use std::{
    ops::{Add, Div, Mul, Rem, Sub},
    sync::LazyLock,
};

use num_bigint::BigInt;

const POINT: u32 = 256;

pub(crate) static LN_2: LazyLock<Real> = LazyLock::new(|| Real::from(2).ln());
pub(crate) static HALF_PI: LazyLock<Real> = LazyLock::new(|| Real::from(1).atan() * 2);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Real(BigInt);

impl From<i64> for Real {
    fn from(whole: i64) -> Self {
        Self(BigInt::from(whole) << POINT)
    }
}

impl From<&Real> for Real {
    fn from(other: &Real) -> Self {
        other.clone()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident |$a:ident, $b:ident| $value:expr;)*) => {$(
        impl<T: Into<Real>> $trait<T> for Real {
            type Output = Real;
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method(self, other: T) -> Real {
                let ($a, $b) = (self.0, other.into().0);
                Real($value)
            }
        }

        impl<T: Into<Real>> $trait<T> for &Real {
            type Output = Real;
            fn $method(self, other: T) -> Real {
                self.clone().$method(other)
            }
        }
    )*};
}

operators! {
    Add add |a, b| a + b;
    Sub sub |a, b| a - b;
    Mul mul |a, b| (a * b) >> POINT;
    Div div |a, b| (a << POINT) / b;
    Rem rem |a, b| a % b;
}

impl Real {
    /// `numerator / 2^bits`.
    pub(crate) fn dyadic(numerator: i64, bits: u32) -> Self {
        Self(BigInt::from(numerator) << (POINT - bits))
    }

    /// Its first `bits` fraction bits, as an integer that is rounded down.
    pub(crate) fn floor(&self, bits: u32) -> BigInt {
        &self.0 >> (POINT - bits)
    }

    pub(crate) fn abs(&self) -> Self {
        Self(self.0.magnitude().clone().into())
    }

    pub(crate) fn exp(&self) -> Self {
        series(1.into(), self, |n| (1, n))
    }

    pub(crate) fn sin(&self) -> Self {
        series(self.clone(), &(self * self), |n| (-1, 2 * n * (2 * n + 1)))
    }

    /// Twice the inverse hyperbolic tangent of `(x - 1) / (x + 1)`.
    pub(crate) fn ln(&self) -> Self {
        let ratio = (self - 1) / (self + 1);
        series(&ratio * 2, &(&ratio * &ratio), |n| (2 * n - 1, 2 * n + 1))
    }

    /// By Euler's series, which converges at 1 too.
    pub(crate) fn atan(&self) -> Self {
        let first = self / (self * self + 1);
        series(first.clone(), &(first * self), |n| (2 * n, 2 * n + 1))
    }

    pub(crate) fn tanh(&self) -> Self {
        let growth = (self * 2).exp();
        (&growth - 1) / (growth + 1)
    }
}

/// The sum of terms of which the `n`th is the one before, times `step` and the fraction `ratio(n)`.
fn series(first: Real, step: &Real, ratio: fn(i64) -> (i64, i64)) -> Real {
    let (mut sum, mut term) = (first.0.clone(), first.0);
    for (numerator, denominator) in (1..).map(ratio) {
        term = ((term * &step.0) >> POINT) * numerator / denominator;
        if term.bits() < 2 {
            break;
        }
        sum += &term;
    }
    Real(sum)
}
