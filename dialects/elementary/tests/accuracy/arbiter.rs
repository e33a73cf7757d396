//! Settles a disagreement with the library in 256-bit arithmetic.

#[path = "../tables/real.rs"]
mod real;

use weftc_elementary::Function;

use real::{HALF_PI, LN_2, Real};

/// Whether the f32 `result` is nearer than both of its neighbours to a one-argument function's value.
#[cold]
pub(crate) fn is_nearest(function: Function, a: u32, result: u32) -> bool {
    let around = [result.wrapping_sub(1), result, result.wrapping_add(1)];
    let is_ordinary = |&bits: &u32| f32::from_bits(bits).is_finite() && bits << 1 != 0;
    let in_reach = match function {
        Function::Log | Function::Log2 => a >> 31 == 0,
        Function::Sin | Function::Cos => true,
        _ => f32::from_bits(a).abs() < 150.0,
    };
    if !(in_reach && is_ordinary(&a) && around.iter().all(is_ordinary)) {
        return false;
    }
    let exact = value(function, real(a));
    let [below, own, above] = around.map(|bits| (real(bits) - &exact).abs());
    own < below && own < above
}

fn real(bits: u32) -> Real {
    let field = bits >> 23 & 0xff;
    let significand = i64::from(bits & 0x7f_ffff | u32::from(field != 0) << 23);
    let least = Real::dyadic(if bits >> 31 == 0 { significand } else { -significand }, 149);
    (1..field).fold(least, |value, _| value * 2)
}

fn value(function: Function, x: Real) -> Real {
    let exp = |x: Real| if x < 0.into() { Real::from(1) / x.abs().exp() } else { x.exp() };
    let sin = |x: Real| (x % (&*HALF_PI * 4)).sin();
    let ln = |x: Real| {
        let octaves = x.floor(149).bits() as i64 - 150;
        (x / exp(&*LN_2 * octaves)).ln() + &*LN_2 * octaves
    };
    match function {
        Function::Exp => exp(x),
        Function::Exp2 => exp(x * &*LN_2),
        Function::ExpM1 => exp(x) - 1,
        Function::Log => ln(x),
        Function::Log2 => ln(x) / &*LN_2,
        Function::Sin => sin(x),
        Function::Cos => sin(x + &*HALF_PI),
        Function::Tanh => x.clamp((-20).into(), 20.into()).tanh(),
        Function::Atan2 | Function::Pow => unreachable!("it takes two arguments"),
    }
}
