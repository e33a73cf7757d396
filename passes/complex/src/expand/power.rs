//! Complex and integer powers.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E};

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Attr, Type};

use super::{
    algebraic::div,
    basic,
    exponential::{grow, is_adrift},
    logarithm::LogNorm,
    number::Complex,
    scalar::{Scalar, two_to},
};
use crate::Range;

/// More multiplications than these outgrow the float units of `default`, where a loop still fits.
const MAX_UNROLLED: u32 = 5;

/// `exp(w * log(z))`, with the product in more than the operands' precision.
pub(super) fn pow<'e>(z: Complex<'e>, w: Complex<'e>) -> Complex<'e> {
    let (log, angle) = (LogNorm::for_power(z), z.angle().wide());
    let (exponent, power) = if z.re.is_single() {
        let (log, w) = (log.roughly(), w.wide());
        let exponent = Complex::new(w.re.fma(log, -(w.im * angle)), w.im.fma(log, w.re * angle));
        (exponent, single_exp(exponent, z.re))
    } else {
        let [head, tail] = log.parts();
        let log = head.exact_sum(tail);
        let (re, re_lost) = long_dot(w.re, log, -w.im, angle);
        let (im, im_lost) = long_dot(w.im, log, w.re, angle);
        let (slip, wave) = (im_lost.sin(), Complex::new(im.cos(), im.sin()));
        let turn = |along: Scalar<'e>, across| along.fma(im_lost.cos(), slip * across);
        let wave = Complex::new(turn(wave.re, -wave.im), turn(wave.im, wave.re));
        let re_lost = re_lost.unless(re.reaches(two_to(11)), 0.0);
        (Complex::new(re, im), grow(re, wave.map(|part| part.fma(re_lost, part))))
    };
    let limit =
        z.like(f64::INFINITY, f64::NAN).unless(exponent.re.has_sign_bit(), z.like(0.0, 0.0));
    power.unless(is_adrift(exponent), limit).unless(w.is_zero(), z.like(1.0, 0.0))
}

/// `a * (b.0 + b.1) + c * d`, and what rounding lost of it.
fn long_dot<'e>(
    a: Scalar<'e>,
    b: (Scalar<'e>, Scalar<'e>),
    c: Scalar<'e>,
    d: Scalar<'e>,
) -> (Scalar<'e>, Scalar<'e>) {
    let ((first, first_lost), (second, second_lost)) = (a.exact_product(b.0), c.exact_product(d));
    let (sum, lost) = first.exact_sum(second);
    (sum, a.fma(b.1, first_lost + second_lost) + lost)
}

/// `x - count * period` as an f32, and the whole number `count` that makes it least.
fn reduce<'e>(x: Scalar<'e>, period: f64, inverse: f64, model: Scalar<'e>) -> [Scalar<'e>; 2] {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = 1.5 * two_to(52);
    let shifted = x.fma(inverse, ROUNDER);
    let rest = (shifted - ROUNDER).fma(-period, x);
    [rest.narrow(model), shifted.bits().cast::<arith::TruncI>(Type::int(32))]
}

/// The exponential of an f64 as an f32. Both parts are reduced first, so that narrowing them costs little.
fn single_exp<'e>(z: Complex<'e>, model: Scalar<'e>) -> Complex<'e> {
    // Beyond this the result underflows or overflows, and within it half of `doublings` is an exponent.
    const REACH: f64 = 170.0;
    let x = z.re.unless(z.re.reaches(REACH), z.re.like(REACH).copysign(z.re));
    let [x, doublings] = reduce(x, LN_2, LOG2_E, model);
    let [y, quarters] = reduce(z.im, FRAC_PI_2, FRAC_2_PI, model);
    let half = doublings >> 1;
    let size = (x.exp().bits() + (half << 23)).reinterpret(model).unless(z.re.is_nan(), f64::NAN);
    let scale = ((doublings - half + 127) << 23).reinterpret(model);
    // Within an eighth of a turn a root gives the cosine, so four special-math units are enough.
    let wave = Complex::new((-y.sin()).fma(y.sin(), 1.0).sqrt(), y.sin());
    let wave = wave.unless(quarters.cast::<arith::TruncI>(Type::bool()), wave.times_i());
    let is_opposite = (quarters >> 1).cast::<arith::TruncI>(Type::bool());
    wave.scale(size.unless(is_opposite, -size)).scale(scale)
}

/// By squaring. A constant exponent gives the bits that the same one gives at run time.
pub(super) fn powi<'e>(z: Complex<'e>, n: Scalar<'e>, range: Range) -> Complex<'e> {
    // The reciprocal comes first, so that a small result does not overflow on its way.
    let (base, inverse) = match range {
        Range::Basic => (z, basic::reciprocal(z)),
        Range::Improved if z.re.is_single() => {
            (z.wide(), basic::reciprocal(z.wide()).unless(z.is_infinite(), z.wide().like(0.0, 0.0)))
        }
        Range::Improved => (z, div(z.like(1.0, 0.0), z)),
    };
    let known = n.known_integer().map(|it| if n.ty() == Type::bool() { -it } else { it });
    let power = match known {
        Some(0) => return z.like(1.0, 0.0),
        Some(known) => {
            let (base, count) = (if known < 0 { inverse } else { base }, known.unsigned_abs());
            match count.ilog2() + count.count_ones() - 1 {
                ..=MAX_UNROLLED => unrolled(base, count),
                _ => looped(base, n.constant(Attr::int(count as i128, n.ty()))),
            }
        }
        None => {
            let n = if n.ty() == Type::bool() { n.cast::<arith::ExtSI>(Type::int(8)) } else { n };
            let is_negative = n.compare(IntPredicate::Slt, 0);
            looped(base.unless(is_negative, inverse), n.unless(is_negative, n.like(0) - n))
        }
    }
    .narrow(z);
    if range == Range::Basic {
        return power;
    }
    // Products of infinities cancel to NaNs.
    let is_number = z.is_infinite() | !(z.re.is_nan() | z.im.is_nan());
    let overflows = is_number & power.re.is_nan() & !power.im.is_infinite();
    Complex::new(power.re.unless(overflows, f64::INFINITY), power.im)
}

fn unrolled(mut base: Complex, count: u128) -> Complex {
    let mut product = None;
    for bit in 0..=count.ilog2() {
        if count >> bit & 1 == 1 {
            product = Some(product.map_or(base, |product| product * base));
        }
        base = base.square();
    }
    product.expect("the count is not 0")
}

/// `count` has no sign.
fn looped<'e>(base: Complex<'e>, count: Scalar<'e>) -> Complex<'e> {
    let (one, is_first) = (base.like(1.0, 0.0), count.constant(Attr::bool(true)));
    let initial = [one.re, one.im, base.re, base.im, count, is_first];
    let [re, im, ..] = count.emitter().repeat(initial, |[re, im, x, y, count, is_first]| {
        let (product, base) = (Complex::new(re, im), Complex::new(x, y));
        let is_odd = count.cast::<arith::TruncI>(Type::bool());
        let product = product.unless(is_odd, (product * base).unless(is_first, base));
        let (base, count) = (base.square(), count.binary::<arith::ShRUI>(1));
        let next = [product.re, product.im, base.re, base.im, count, is_first & !is_odd];
        (count.compare(IntPredicate::Ne, 0), next)
    });
    Complex::new(re, im)
}
