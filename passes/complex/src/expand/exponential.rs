//! The exponential and the hyperbolic functions. For f32, each needs at most one real exponential.

use super::{
    number::Complex,
    scalar::{Scalar, two_to},
};

/// Below this, `expm1` says more than `exp`.
const NEAR_ZERO: f64 = 0.7;

/// `e^x` as `e^rest * factor`, so that a small sine can bring it back from beyond the largest float.
#[derive(Clone, Copy)]
struct Growth<'e> {
    rest: Scalar<'e>,
    is_reduced: Scalar<'e>,
    /// An f64. Where `x` is one too and is reduced, it lacks `HEADROOM`.
    factor: Scalar<'e>,
}

impl<'e> Growth<'e> {
    const HEADROOM: f64 = two_to(512);
    /// Whole numbers, which are subtracted exactly, and the `factor` of each.
    const SINGLE_STEPS: [(f64, f64); 2] =
        [(88.0, 1.6516362549940018e38), (105.0, 3.989519570547216e45)];
    const DOUBLE_STEPS: [(f64, f64); 2] =
        [(709.0, 6.129568311611515e153), (746.0, 7.183328372759466e169)];

    fn new(x: Scalar<'e>) -> Self {
        let steps = if x.is_single() { Self::SINGLE_STEPS } else { Self::DOUBLE_STEPS };
        let (mut taken, mut factor) = (x.like(0.0), x.wide().like(1.0));
        for (step, power) in steps {
            taken = taken.unless(x.is_above(step), step);
            factor = factor.unless(x.is_above(step), power);
        }
        Self { rest: x - taken, is_reduced: x.is_above(steps[0].0), factor }
    }

    /// `(head + tail) * factor * wave`, in the type of `x`. A wave of 0 stays 0 beside an infinity.
    fn times(self, head: Scalar<'e>, tail: Option<Scalar<'e>>, wave: Scalar<'e>) -> Scalar<'e> {
        let product = if self.rest.is_single() {
            tail.map_or(head, |tail| head + tail) * self.factor * wave.wide()
        } else {
            let wave = wave.unless(self.is_reduced, wave * Self::HEADROOM);
            let product = tail.map_or(head * wave, |tail| head.fma(wave, tail * wave));
            product.copysign(wave) * self.factor
        };
        product.narrow(self.rest).unless(wave.is_zero(), wave)
    }
}

/// Whether the real part is infinite and the imaginary part is no angle.
pub(super) fn is_adrift(z: Complex) -> Scalar {
    z.re.is_infinite() & z.im.reaches(f64::INFINITY)
}

fn cis(angle: Scalar) -> Complex {
    Complex::new(angle.cos(), angle.sin())
}

/// `e^x * wave`.
pub(super) fn grow<'e>(x: Scalar<'e>, wave: Complex<'e>) -> Complex<'e> {
    let growth = Growth::new(x);
    wave.map(|part| growth.times(growth.rest.exp().wide(), None, part))
}

pub(super) fn exp(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    let limit = z.like(f64::INFINITY, f64::NAN);
    let limit = limit.unless(x.has_sign_bit(), Complex::new(x.like(0.0), x.like(0.0).copysign(y)));
    grow(x, cis(y)).unless(is_adrift(z), limit)
}

pub(super) fn expm1(z: Complex) -> Complex {
    let (far, wave) = (exp(z), cis(z.im).wide());
    let drop =
        (wave.re - 1.0).unless(wave.re.is_above(0.75), -(wave.im * wave.im / (wave.re + 1.0)));
    let near = z.re.expm1().wide().fma(wave.re, drop).narrow(z.re);
    let is_near = z.re.is_above(-NEAR_ZERO) & z.re.is_within(40.0);
    Complex::new((far.re - 1.0).unless(is_near, near), far.im)
}

/// `cosh(x) = cosh_head + tail` and `sinh(x) = sinh_head - tail`, in f64. Neither cancels.
struct Hyperbola<'e> {
    cosh_head: Scalar<'e>,
    sinh_head: Scalar<'e>,
    tail: Scalar<'e>,
}

impl<'e> Hyperbola<'e> {
    /// For `x >= 0`. With `is_far`, both are `e^x / 2`.
    fn new(x: Scalar<'e>, is_far: Option<Scalar<'e>>) -> Self {
        let excess = x.expm1().wide();
        let power = if x.is_single() { excess + 1.0 } else { x.exp() };
        let is_near =
            is_far.map_or(x.is_within(NEAR_ZERO), |is_far| x.is_within(NEAR_ZERO) & !is_far);
        let half = power * 0.5;
        let tail = power.like(1.0).unless(is_near, excess * excess) * 0.5 / power;
        Self {
            cosh_head: half.unless(is_near, 1.0),
            sinh_head: half.unless(is_near, excess),
            tail: is_far.map_or(tail, |is_far| tail.unless(is_far, 0.0)),
        }
    }
}

/// `sinh(re) * odd` and `cosh(re) * even`.
fn hyperbolic<'e>(x: Scalar<'e>, odd: Scalar<'e>, even: Scalar<'e>) -> [Scalar<'e>; 2] {
    let growth = Growth::new(x.abs());
    let Hyperbola { cosh_head, sinh_head, tail } =
        Hyperbola::new(growth.rest, Some(growth.is_reduced));
    let odd = odd.unless(x.has_sign_bit(), -odd);
    let sinh = growth.times(sinh_head, Some(-tail), odd);
    [sinh.unless(x.is_zero(), x.copysign(odd)), growth.times(cosh_head, Some(tail), even)]
}

pub(super) fn sinh(z: Complex) -> Complex {
    let [re, im] = hyperbolic(z.re, z.im.cos().unless(is_adrift(z), 1.0), z.im.sin());
    Complex::new(re, im)
}

pub(super) fn cosh(z: Complex) -> Complex {
    let [im, re] = hyperbolic(z.re, z.im.sin(), z.im.cos().unless(is_adrift(z), 1.0));
    Complex::new(re, im)
}

/// `(sinh x cosh x, sin y cos y) / (sinh^2 x + cos^2 y)`, which cancels nowhere.
pub(super) fn tanh(z: Complex) -> Complex {
    let Complex { re: x, im: y } = z;
    // From here on the result is 1, and an imaginary part that underflows.
    let saturation = if x.is_single() { 60.0 } else { 400.0 };
    let hyperbola = Hyperbola::new(x.abs().unless(x.abs().is_above(saturation), saturation), None);
    let (sinh, cosh) = (hyperbola.sinh_head - hyperbola.tail, hyperbola.cosh_head + hyperbola.tail);
    let wave = cis(y.unless(is_adrift(z), y.like(0.0).copysign(y))).wide();
    let (divisor, swing) = (Complex::new(sinh, wave.re).norm(), wave.im * wave.re);
    let mut result = Complex::new(sinh * cosh / divisor, swing / divisor);
    if !x.is_single() {
        let one = x.like(1.0).unless(swing.is_nan(), swing);
        result = result.unless(x.abs().is_above(20.0), Complex::new(one, swing / sinh / sinh));
    }
    let Complex { re, im } = result.narrow(z);
    Complex::new(re.copysign(x).unless(x.is_zero(), x), im.unless(y.is_zero(), y))
}
