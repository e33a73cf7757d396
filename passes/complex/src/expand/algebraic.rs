//! Quotients, moduli and roots. An f32 is computed in f64, and an f64 is scaled by a power of two.

use super::{
    basic,
    number::Complex,
    scalar::{Scalar, two_to},
};

const INFINITY: f64 = f64::INFINITY;

/// A number in f64 whose squares neither overflow nor underflow.
#[derive(Clone, Copy)]
pub(super) struct Scaled<'e> {
    pub(super) parts: Complex<'e>,
    /// Whether it was scaled down, and whether up. An f32 is never scaled.
    moves: Option<[Scalar<'e>; 2]>,
}

impl<'e> Scaled<'e> {
    /// The exponent of the scale.
    pub(super) const STEP: i64 = 700;

    pub(super) fn new(z: Complex<'e>) -> Self {
        let size = z.larger_part();
        let moves =
            (!size.is_single()).then(|| [size.reaches(two_to(300)), size.is_within(two_to(-300))]);
        let unscaled = Self { parts: z.wide(), moves };
        Self { parts: unscaled.parts.map(|part| unscaled.apply(part, Self::STEP)), moves }
    }

    /// `value`, or else `down` or `up` if the number was scaled that way.
    pub(super) fn choose(self, value: Scalar<'e>, down: Scalar<'e>, up: Scalar<'e>) -> Scalar<'e> {
        self.moves.map_or(value, |[is_down, is_up]| value.unless(is_down, down).unless(is_up, up))
    }

    /// Multiplies by the scale to the power `exponent / STEP`.
    pub(super) fn apply(self, value: Scalar<'e>, exponent: i64) -> Scalar<'e> {
        let [one, down, up] = [0, -exponent, exponent].map(|it| value.like(two_to(it)));
        if self.moves.is_some() { value * self.choose(one, down, up) } else { value }
    }

    fn modulus(self) -> Scalar<'e> {
        let Complex { re, im } = self.parts;
        if self.moves.is_some() { re.fma(re, im * im) } else { self.parts.norm() }.sqrt()
    }

    /// Divides by the modulus of the number before it was scaled.
    pub(super) fn divide(self, value: Scalar<'e>) -> Scalar<'e> {
        self.apply(value / self.modulus(), Self::STEP)
    }
}

pub(super) fn abs(z: Complex) -> Scalar {
    let scaled = Scaled::new(z);
    scaled.apply(scaled.modulus(), -Scaled::STEP).narrow(z.re).unless(z.is_infinite(), INFINITY)
}

pub(super) fn sign(z: Complex) -> Complex {
    let scaled = Scaled::new(z.tamed());
    scaled.parts.map(|part| part / scaled.modulus()).narrow(z).unless(z.is_zero(), z)
}

pub(super) fn proj(z: Complex) -> Complex {
    z.unless(z.is_infinite(), Complex::new(z.re.like(INFINITY), z.im.like(0.0).copysign(z.im)))
}

/// The magnitudes of the parts of the square root, in f64, the greater first. Neither cancels.
fn root_parts(z: Complex) -> [Scalar; 2] {
    let scaled = Scaled::new(z);
    let major = ((scaled.parts.re.abs() + scaled.modulus()) * 0.5).sqrt();
    let major = scaled.apply(major, -Scaled::STEP / 2).unless(z.is_infinite(), INFINITY);
    let minor = z.im.wide().abs() / (major + major);
    [major, minor.unless(major.is_zero(), 0.0).unless(z.im.is_infinite(), INFINITY)]
}

/// Puts the two magnitudes in the quadrant of the square root of `z`.
pub(super) fn place_root<'e>(z: Complex<'e>, major: Scalar<'e>, minor: Scalar<'e>) -> Complex<'e> {
    let is_left = z.re.has_sign_bit();
    Complex::new(major.unless(is_left, minor), minor.unless(is_left, major).copysign(z.im))
}

pub(super) fn sqrt(z: Complex) -> Complex {
    let [major, minor] = root_parts(z).map(|part| part.narrow(z.re));
    place_root(z, major, minor)
}

pub(super) fn rsqrt(z: Complex) -> Complex {
    let [major, minor] = root_parts(z).map(|part| Scaled::new(z).divide(part).narrow(z.re));
    let limit =
        Complex::new(z.re.like(0.0).unless(z.is_zero(), INFINITY), z.re.like(0.0).copysign(z.im));
    place_root(z, major, minor).unless(z.is_zero() | z.is_infinite(), limit).conj()
}

pub(super) fn div<'e>(z: Complex<'e>, w: Complex<'e>) -> Complex<'e> {
    let (above, below) = (z.tamed(), w.tamed());
    let (numerator, divisor) = if z.re.is_single() {
        let (above, below) = (above.wide(), below.wide());
        let is_zero = below.norm().is_zero();
        (
            basic::numerator(above, below).unless(is_zero, above),
            below.norm().unless(is_zero, below.re),
        )
    } else {
        by_ratio(above, below)
    };
    // An infinity that was tamed comes back through the divisor.
    let limit = divisor.like(0.0).unless(w.is_infinite(), INFINITY).copysign(divisor);
    let limit = limit.unless(z.is_infinite() & w.is_infinite(), f64::NAN);
    let divisor = divisor.unless(z.is_infinite() | w.is_infinite(), limit);
    numerator.map(|part| part / divisor).narrow(z)
}

/// A quotient of f64s with a real divisor, through the ratio of the parts of `w`, as Smith does it.
fn by_ratio<'e>(z: Complex<'e>, w: Complex<'e>) -> (Complex<'e>, Scalar<'e>) {
    let is_steep = w.re.is_smaller_than(w.im);
    let [z, w] = [z, w].map(|it| it.unless(is_steep, it.over_i()));
    // One scale for both leaves the quotient as it is, and keeps sums finite and products normal.
    let size = z.larger_part().larger(w.re);
    let scale = size.like(1.0).unless(size.is_within(two_to(400)), two_to(600));
    let scale = scale.unless(size.reaches(two_to(1023)), 0.5);
    let [z, w] = [z, w].map(|it| it.scale(scale));
    // A ratio that would underflow borrows from the factors that it meets.
    let lifted = w.im * two_to(1000);
    let borrows = lifted.is_smaller_than(w.re);
    let ratio = (w.im.unless(borrows, lifted) / w.re).unless(w.re.is_zero(), 0.0);
    let lent = z.unless(borrows, z.scale(two_to(-1000))).unless(w.re.is_zero(), z.like(0.0, 0.0));
    let divisor = w.im.fma(ratio, w.re).copysign(w.re);
    (Complex::new(lent.im.fma(ratio, z.re), (-lent.re).fma(ratio, z.im)), divisor)
}
