//! The one-argument functions, as `weft_unary.sv` computes them. The units differ only in their
//! evaluator, from whose fraction bits all widths follow.

use crate::{
    Function::{self, Cos, Exp, Exp2, ExpM1, Log, Log2, Sin, Tanh},
    number::{Constant, INFINITY, NAN, Normal, SIGN, UNITY, low_bits, power_of_two},
    polynomial::Evaluator,
    reconstruct::{Recipe, Rounded},
    tables::{Curve, LN_2, LOG2_E, ONE, TWO_OVER_PI},
};

/// The reduced argument has this many more fraction bits than the evaluator, since it can start
/// with 30 zeros.
const GUARD_BITS: u32 = 32;

#[inline(always)]
pub(crate) fn evaluate<const TERMS: usize>(
    evaluator: &Evaluator<TERMS>,
    function: Function,
    bits: u32,
) -> Rounded {
    if let Some(result) = special(function, bits) {
        return result.into();
    }
    let (curve, position, recipe) = reduce(function, bits, evaluator.fraction_bits);
    recipe.apply(evaluator.value(curve, position), evaluator.fraction_bits)
}

/// The result outside the domain, and where it rounds to a limit or to the argument.
#[inline(always)]
fn special(function: Function, bits: u32) -> Option<u32> {
    let (sign, size) = (bits & SIGN, bits & !SIGN);
    let by_sign = |negative, positive| if sign != 0 { negative } else { positive };
    Some(match function {
        _ if size > INFINITY => NAN,
        Exp | Exp2 if size < power_of_two(-25) => UNITY,
        Exp if size >= power_of_two(7) => by_sign(0, INFINITY),
        Exp2 if size >= 150f32.to_bits() => by_sign(0, INFINITY),
        ExpM1 if size < power_of_two(-25) => bits,
        ExpM1 if size >= power_of_two(7) => by_sign(SIGN | UNITY, INFINITY),
        Log | Log2 if size == 0 => SIGN | INFINITY,
        Log | Log2 if bits >= INFINITY => by_sign(NAN, INFINITY),
        Log | Log2 if bits == UNITY => 0,
        Sin | Cos if size == INFINITY => NAN,
        Sin | Tanh if size < power_of_two(-12) => bits,
        Cos if size < power_of_two(-12) => UNITY,
        Tanh if size >= 10f32.to_bits() => sign | UNITY,
        _ => return None,
    })
}

/// Where to evaluate which curve, with `width` fraction bits, and what to make of its value.
#[inline(always)]
fn reduce(function: Function, bits: u32, width: u32) -> (Curve, u64, Recipe) {
    let (negative, x) = (bits & SIGN != 0, Normal::new(bits));
    let point = width + GUARD_BITS;
    // The magnitude times a constant, modulo 512, with `point` fraction bits.
    let times = |constant: Constant| {
        let window = constant.window(point.wrapping_add_signed(x.exponent + 1));
        (window.wrapping_mul(x.significand.into()) >> 24 & low_bits(point + 9)) as i128
    };
    let signed = |magnitude: i128| if negative { -magnitude } else { magnitude };
    let position = |reduced: i128| ((reduced >> GUARD_BITS) as u128 & low_bits(width)) as u64;
    let absolute = |factor: i128| Recipe {
        factor: (factor >> (GUARD_BITS - 1)) as u64,
        bounded: matches!(function, Sin | Cos | Tanh),
        ..Recipe::default()
    };
    // A normalized factor keeps the relative accuracy near a zero of the function.
    let relative = |factor: i128| {
        let zeros = ((factor >> width) as u32).leading_zeros();
        Recipe { scale: -(zeros as i32), ..absolute(factor << zeros) }
    };
    let one = 1 << point;

    match function {
        ExpM1 if x.exponent < 0 => {
            let size = times(ONE);
            (
                Curve::ExpM1,
                position((one + signed(size)) >> 1),
                Recipe { negative, ..relative(size) },
            )
        }
        Exp | Exp2 | ExpM1 => {
            let power = signed(times(if function == Exp2 { ONE } else { LOG2_E }));
            let scale = (power >> point) as i32;
            let shrink = |value: i128| value >> scale.unsigned_abs().min(127);
            let minuend = 1 << (width + 2);
            let recipe = match function {
                ExpM1 if negative => Recipe { addend: -minuend, ..absolute(shrink(one)) },
                ExpM1 => Recipe { scale, addend: -shrink(minuend), ..absolute(one) },
                _ => Recipe { scale, ..absolute(one) },
            };
            (Curve::Exp2, position(power), recipe)
        }
        Log | Log2 => {
            let x = x.around_one();
            let (curve, octave) =
                if function == Log { (Curve::Log, LN_2) } else { (Curve::Log2, ONE) };
            let size = i128::from(x.excess.abs()) << (point - 24);
            let addend = i128::from(x.exponent) * octave.window(width + 2) as i128;
            let recipe = if x.exponent == 0 { relative(size) } else { absolute(size) };
            (curve, x.position(width), Recipe { subtract: x.excess < 0, addend, ..recipe })
        }
        Sin | Cos => {
            let turned = times(TWO_OVER_PI);
            let quadrant = (turned >> point) as u32 + u32::from(function == Cos);
            let from_zero = (turned ^ -i128::from(quadrant & 1)) & (one - 1);
            let negative = (quadrant & 2 != 0) != (negative && function == Sin);
            (Curve::Sin, position(from_zero), Recipe { negative, ..relative(from_zero) })
        }
        Tanh if x.exponent < 0 => {
            let size = times(ONE);
            (Curve::Tanh, position(size), Recipe { negative, ..relative(size) })
        }
        Tanh => {
            let binades = [Curve::Tanh1, Curve::Tanh2, Curve::Tanh4, Curve::Tanh8];
            (binades[x.exponent as usize], x.position(width), Recipe { negative, ..absolute(one) })
        }
        Function::Atan2 | Function::Pow => unreachable!("it takes two arguments"),
    }
}
