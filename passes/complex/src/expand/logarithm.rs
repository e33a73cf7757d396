//! Logarithms, and the inverse functions that are made of them.

use std::f64::consts::{FRAC_PI_2, LN_2, PI};

use weftc_arith::{self as arith, IntPredicate};

use super::{
    algebraic::{Scaled, div, sqrt},
    basic,
    number::Complex,
    scalar::{Scalar, two_to},
};

/// `ln 2` as a head whose products with exponents are exact, and the rest.
const LN_2_PARTS: [f64; 2] = [f64::from_bits(LN_2.to_bits() & !0xff_ffff), 1.8206359985041462e-9];
/// Beyond this, `z + 1` is `z`.
const LARGE: f64 = two_to(60);

/// The logarithm of the square of a modulus, as `exponent * ln 2 + rest`, in f64.
pub(super) struct LogNorm<'e> {
    exponent: Scalar<'e>,
    rest: Scalar<'e>,
}

impl<'e> LogNorm<'e> {
    /// For the squared modulus `norm + lost` of `scaled`, which was made from `z`.
    fn new(z: Complex<'e>, scaled: Scaled<'e>, norm: Scalar<'e>, lost: Option<Scalar<'e>>) -> Self {
        // The fraction lies in [0.75, 1.5), so its logarithm is small and so is that one's error.
        let exponent = (norm.bits() - 0.75f64.to_bits() as i64) >> 52;
        let fraction = (norm.bits() - (exponent << 52)).reinterpret(norm);
        let rest = if z.re.is_single() {
            let head = fraction.narrow(z.re);
            let cut = fraction - head.wide();
            let is_near_one = exponent.compare(IntPredicate::Eq, 0);
            let cut = lost.map_or(cut, |lost| cut.unless(is_near_one, cut + lost));
            head.log().wide() + cut / head.wide()
        } else {
            lost.map_or(fraction.log(), |lost| fraction.log() + lost / norm)
        };
        let shift = 2 * Scaled::STEP;
        let exponent = scaled.choose(exponent, exponent + shift, exponent - shift);
        let limit =
            norm.unless(norm.is_zero(), f64::NEG_INFINITY).unless(z.is_infinite(), f64::INFINITY);
        let rest = rest.unless(norm.is_zero() | norm.reaches(f64::INFINITY), limit);
        Self { exponent: exponent.cast::<arith::SIToFP>(norm.ty()), rest }
    }

    /// Accurate near the unit circle too. `nudge` is what rounding took from the real part.
    fn of(z: Complex<'e>, nudge: Option<Scalar<'e>>) -> Self {
        let scaled = Scaled::new(z);
        let Complex { re, im } = scaled.parts;
        let is_steep = re.is_smaller_than(im);
        let (major, minor) = (re.unless(is_steep, im), im.unless(is_steep, re));
        let [(major, major_lost), (minor, minor_lost)] =
            [major, minor].map(|it| it.exact_product(it));
        let norm = major + minor;
        let mut lost = (major - norm) + minor;
        if !z.re.is_single() {
            lost = lost + (major_lost + minor_lost);
        }
        if let Some(nudge) = nudge {
            lost = (re + re).fma(scaled.apply(nudge, Scaled::STEP), lost);
        }
        Self::new(z, scaled, norm, Some(lost))
    }

    /// With a small absolute error, which is all that an exponent needs.
    pub(super) fn for_power(z: Complex<'e>) -> Self {
        let scaled = Scaled::new(z);
        let Complex { re, im } = scaled.parts;
        match z.re.is_single() {
            true => Self::new(z, scaled, re.fma(re, im * im), None),
            false => Self::of(z, None),
        }
    }

    /// The logarithm of the modulus, good enough for an f32.
    pub(super) fn roughly(&self) -> Scalar<'e> {
        self.exponent.fma(LN_2, self.rest) * 0.5
    }

    /// The logarithm of the modulus, as an exact head and a small tail.
    pub(super) fn parts(&self) -> [Scalar<'e>; 2] {
        [self.exponent * (LN_2_PARTS[0] / 2.0), self.exponent.fma(LN_2_PARTS[1], self.rest) * 0.5]
    }

    fn rounded(&self, model: Scalar<'e>) -> Scalar<'e> {
        let [head, tail] = self.parts();
        if model.is_single() { self.roughly().narrow(model) } else { head + tail }
    }
}

pub(super) fn log(z: Complex) -> Complex {
    Complex::new(LogNorm::of(z, None).rounded(z.re), z.angle())
}

/// In f64, where `1 + z` loses less.
pub(super) fn log1p(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z.wide();
    let (re, nudge) = x.exact_sum(x.like(1.0));
    let shifted = Complex::new(re, y);
    let re = LogNorm::of(shifted, Some(nudge)).rounded(x);
    Complex::new(re.unless(z.is_zero(), x), shifted.angle()).narrow(z)
}

/// The inverse sine and cosine, from the roots of `1 - z` and `1 + z` as Kahan has it.
pub(super) fn asin_and_acos(z: Complex) -> [Complex; 2] {
    let Complex { re: x, im: y } = z;
    let (below, above) = (sqrt(Complex::new(x.like(1.0) - x, -y)), sqrt(Complex::new(x + 1.0, y)));
    let is_large = z.larger_part().reaches(LARGE);
    let height = basic::numerator(above, below).im.asinh();
    let height = height.unless(is_large, log(z).re + LN_2).copysign(y);
    let sine = x.atan2((below * above).re.unless(is_large, y).abs());
    let cosine = (below.re.atan2(above.re) * 2.0).unless(is_large, y.abs().atan2(x));
    [
        Complex::new(sine.unless(x.is_zero(), x), height),
        Complex::new(cosine.unless(x.is_zero(), FRAC_PI_2), -height),
    ]
}

pub(super) fn acosh(z: Complex) -> Complex {
    let [_, acos] = asin_and_acos(z);
    Complex::new(acos.im.abs(), acos.re.copysign(z.im))
}

pub(super) fn atanh(z: Complex) -> Complex {
    let (x, y) = (z.re.abs(), z.im.abs());
    let (wide, one) = (Complex::new(x, y).wide(), x.wide().like(1.0));
    let gap = Complex::new(one - wide.re, wide.im);
    let re = (wide.re * 4.0 / gap.norm()).narrow(x).log1p() * 0.25;
    let re = re.unless(x.has_size(1.0) & y.is_within(1.0 / LARGE), (x.like(LN_2) - y.log()) * 0.5);
    let im = (y + y).atan2(gap.re.fma(one + wide.re, -(wide.im * wide.im)).narrow(x)) * 0.5;

    let scaled = Scaled::new(z);
    let far = scaled.divide(scaled.divide(wide.re)).narrow(x).unless(z.is_infinite(), 0.0);
    let is_large = z.larger_part().reaches(LARGE);
    let is_lost = y.is_nan() | (x.is_nan() & !y.is_infinite());
    let im = im.unless(is_large, FRAC_PI_2).unless(is_lost, f64::NAN);
    Complex::new(
        re.unless(is_large, far).unless(x.is_zero(), 0.0).copysign(z.re),
        im.copysign(z.im),
    )
}

/// `atan(y / x)` for f64s, moved by the multiple of pi that the dialect's formula asks for.
pub(super) fn atan2<'e>(y: Complex<'e>, x: Complex<'e>) -> Complex<'e> {
    let principal = atanh(div(y, x).times_i()).over_i();
    let size = y.larger_part().larger(x.larger_part()).abs();
    let [up, along] = [y, x].map(|it| it.map(|part| part / size));
    let ahead = Complex::new(along.re - up.im, along.im + up.re);
    let [first, second] = [along, up].map(Complex::square);
    // The side of the cut can hang on a part that the scaling lost.
    let lift = size.like(1.0).unless(size.is_within(two_to(100)), two_to(400));
    let [one, other] = [x, y].map(|it| (it.re * lift) * (it.im * lift));
    let (im, side) = (first.im + second.im, one + other);
    let im = im.unless(im.is_within(two_to(-1000)), im.like(two_to(-1000)).copysign(side));
    let rough = basic::numerator(ahead, sqrt(Complex::new(first.re + second.re, im))).angle();
    let is_turned = (rough - principal.re).reaches(FRAC_PI_2);
    let re = principal.re.unless(is_turned, principal.re - rough.like(PI).copysign(principal.re));
    let re = re.unless(principal.re.is_nan(), rough);
    let real = Complex::new(y.re.atan2(x.re), y.im);
    Complex::new(re, principal.im).unless(y.im.is_zero() & x.im.is_zero(), real)
}
