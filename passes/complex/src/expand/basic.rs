//! The textbook formulas, in the operands' own type.

use super::{algebraic::place_root, number::Complex, scalar::Scalar};

pub(super) fn div<'e>(z: Complex<'e>, w: Complex<'e>) -> Complex<'e> {
    numerator(z, w).map(|part| part / w.norm())
}

/// `z * conj(w)`.
pub(super) fn numerator<'e>(z: Complex<'e>, w: Complex<'e>) -> Complex<'e> {
    Complex::new(z.re * w.re + z.im * w.im, z.im * w.re - z.re * w.im)
}

pub(super) fn reciprocal(z: Complex) -> Complex {
    z.conj().map(|part| part / z.norm())
}

pub(super) fn abs(z: Complex) -> Scalar {
    z.norm().sqrt()
}

pub(super) fn sqrt(z: Complex) -> Complex {
    let major = ((z.re.abs() + abs(z)) * 0.5).sqrt();
    place_root(z, major, (z.im.abs() / (major + major)).unless(major.is_zero(), 0.0))
}

pub(super) fn exp(z: Complex) -> Complex {
    Complex::new(z.im.cos(), z.im.sin()).scale(z.re.exp())
}

pub(super) fn log(z: Complex) -> Complex {
    Complex::new(z.norm().log() * 0.5, z.angle())
}
