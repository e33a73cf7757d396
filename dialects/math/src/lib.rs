//! MLIR's math dialect.
//!
//! An op whose result IEEE 754 fixes has a meaning here. The result of a transcendental function
//! depends on the accuracy that is chosen for it, so those have none.

use weftc_arith::{
    constraints::{BOOL_LIKE, FAST_MATH, FLOAT_LIKE, INT_LIKE, bool_like},
    float::{fused_multiply_add, maximum, minimum, round, sign_bit, value},
};
use weftc_core::{
    Effect,
    declare::{Syntax, TypeRule},
    eval::{Meaning, Scalar, Trap},
    op,
};

/// Declares float ops that share their operands and the format of those.
macro_rules! float_ops {
    ($operands:tt $format:literal: $($(#[doc = $doc:expr])* $view:ident = $name:literal $(, $eval:expr)?;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands $operands
                results { result: One(FLOAT_LIKE) }
                attrs { fastmath = "fastmath": Optional(FAST_MATH) }
                traits: SAME_TYPE,
                effect: Effect::Pure,
                syntax: Syntax::Format(concat!($format, " (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")),
                $(meaning: Meaning::new($eval),)?
            }
        )*}
    };
}

/// The arithmetic of an op that applies a function to its operand's value, and rounds.
macro_rules! rounded {
    ($function:path) => {
        |s, [a, ..]| Ok(round(s.result, $function(value(s.operand, a))))
    };
}

float_ops! {
    { operand: One(FLOAT_LIKE) } "$operand":
    /// Clears the sign bit, of a NaN too.
    AbsF = "math.absf", |s, [a, ..]| Ok(a & !sign_bit(s.result));
    /// The square root, correctly rounded.
    Sqrt = "math.sqrt", rounded!(f64::sqrt);
    /// Rounds up to an integer.
    Ceil = "math.ceil", rounded!(f64::ceil);
    /// Rounds down to an integer.
    Floor = "math.floor", rounded!(f64::floor);
    /// Rounds toward zero, to an integer.
    Trunc = "math.trunc", rounded!(f64::trunc);
    /// Rounds to the nearest integer, with ties away from zero.
    Round = "math.round", rounded!(f64::round);
    /// Rounds to the nearest integer, with ties to even.
    RoundEven = "math.roundeven", rounded!(f64::round_ties_even);
    /// The reciprocal of the square root.
    Rsqrt = "math.rsqrt";
    /// The cube root.
    Cbrt = "math.cbrt";
    /// e to the power of the operand.
    Exp = "math.exp";
    /// 2 to the power of the operand.
    Exp2 = "math.exp2";
    /// `exp(x) - 1`, accurate near 0.
    ExpM1 = "math.expm1";
    /// The natural logarithm.
    Log = "math.log";
    /// The logarithm to base 2.
    Log2 = "math.log2";
    /// The logarithm to base 10.
    Log10 = "math.log10";
    /// `log(1 + x)`, accurate near 0.
    Log1p = "math.log1p";
    /// The sine of an angle in radians.
    Sin = "math.sin";
    /// The cosine of an angle in radians.
    Cos = "math.cos";
    /// The tangent of an angle in radians.
    Tan = "math.tan";
    /// The inverse sine.
    Asin = "math.asin";
    /// The inverse cosine.
    Acos = "math.acos";
    /// The inverse tangent.
    Atan = "math.atan";
    /// The hyperbolic sine.
    Sinh = "math.sinh";
    /// The hyperbolic cosine.
    Cosh = "math.cosh";
    /// The hyperbolic tangent.
    Tanh = "math.tanh";
    /// The inverse hyperbolic sine.
    Asinh = "math.asinh";
    /// The inverse hyperbolic cosine.
    Acosh = "math.acosh";
    /// The inverse hyperbolic tangent.
    Atanh = "math.atanh";
    /// The error function.
    Erf = "math.erf";
    /// `1 - erf(x)`, accurate for large `x`.
    Erfc = "math.erfc";
}

float_ops! {
    { lhs: One(FLOAT_LIKE), rhs: One(FLOAT_LIKE) } "$lhs `,` $rhs":
    /// `lhs` with the sign bit of `rhs`.
    CopySign = "math.copysign", |s, [a, b, _]| Ok(a & !sign_bit(s.result) | b & sign_bit(s.result));
    /// The angle of the point whose y is `lhs` and whose x is `rhs`.
    Atan2 = "math.atan2";
    /// `lhs` to the power of `rhs`.
    PowF = "math.powf";
}

float_ops! {
    { a: One(FLOAT_LIKE), b: One(FLOAT_LIKE), c: One(FLOAT_LIKE) } "$a `,` $b `,` $c":
    /// `a * b + c`, rounded once.
    Fma = "math.fma", |s, operands| Ok(fused_multiply_add(s.result, operands));
}

float_ops! {
    { value: One(FLOAT_LIKE), min: One(FLOAT_LIKE), max: One(FLOAT_LIKE) }
    "$value `to` ` ` `[` $min `,` $max `]`":
    /// The float nearest to `value` between `min` and `max`. A NaN operand gives a NaN.
    ClampF = "math.clampf", |s, operands| {
        let [number, min, max] = operands.map(|bits| value(s.result, bits));
        Ok(round(s.result, maximum(minimum(number, max), min)))
    };
}

macro_rules! classifiers {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal, |$ty:pat_param, $x:ident| $holds:expr;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { operand: One(FLOAT_LIKE) }
                results { result: One(BOOL_LIKE) }
                attrs { fastmath = "fastmath": Optional(FAST_MATH) }
                effect: Effect::Pure,
                syntax: Syntax::Format("$operand attr-dict `:` type($operand)"),
                meaning: Meaning::new(|s, [a, ..]| {
                    let ($ty, $x) = (s.operand, value(s.operand, a));
                    Ok($holds.into())
                }),
                type_rules: &[TypeRule::derived("result", "operand", bool_like)],
            }
        )*}
    };
}

classifiers! {
    /// Whether a float is neither infinite nor a NaN.
    IsFinite = "math.isfinite", |_, x| x.is_finite();
    /// Whether a float is infinite.
    IsInf = "math.isinf", |_, x| x.is_infinite();
    /// Whether a float is a NaN.
    IsNaN = "math.isnan", |_, x| x.is_nan();
    /// Whether a float is finite, and neither zero nor subnormal.
    IsNormal = "math.isnormal", |ty, x| (x.is_finite() && x.abs() >= least_normal(ty));
}

fn least_normal(ty: Scalar) -> f64 {
    match ty {
        Scalar::F16 => value(ty, 0x400),
        Scalar::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    }
}

macro_rules! integer_ops {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal, |$ty:pat_param, $a:ident| $value:expr;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { operand: One(INT_LIKE) }
                results { result: One(INT_LIKE) }
                traits: SAME_TYPE,
                effect: Effect::Pure,
                syntax: Syntax::Format("$operand attr-dict `:` type($result)"),
                meaning: Meaning::new(|s, [$a, ..]| {
                    let $ty = s.result;
                    Ok($value)
                }),
            }
        )*}
    };
}

integer_ops! {
    /// The magnitude of a signed integer. The least integer gives itself.
    AbsI = "math.absi", |ty, a| ty.sign_extend(a).unsigned_abs();
    /// Counts the zeros above the highest one. Zero gives the width.
    CountLeadingZeros = "math.ctlz", |ty, a| (a.leading_zeros() + ty.width() - 64).into();
    /// Counts the zeros below the lowest one. Zero gives the width.
    CountTrailingZeros = "math.cttz", |ty, a| a.trailing_zeros().min(ty.width()).into();
    /// Counts the bits that are set.
    CtPop = "math.ctpop", |_, a| a.count_ones().into();
}

op! {
    /// A signed integer to a signed power, rounded toward zero. A negative power of 0 traps.
    pub IPowI = "math.ipowi" {
        operands { lhs: One(INT_LIKE), rhs: One(INT_LIKE) }
        results { result: One(INT_LIKE) }
        traits: SAME_TYPE,
        effect: Effect::MayTrap,
        syntax: Syntax::Format("$lhs `,` $rhs attr-dict `:` type($result)"),
        meaning: Meaning::new(|s, [a, b, _]| integer_power(s.result.sign_extend(a), s.result.sign_extend(b))),
    }

    /// A float to a signed integer power.
    pub FPowI = "math.fpowi" {
        operands { lhs: One(FLOAT_LIKE), rhs: One(INT_LIKE) }
        results { result: One(FLOAT_LIKE) }
        attrs { fastmath = "fastmath": Optional(FAST_MATH) }
        traits: SAME_SHAPE,
        effect: Effect::Pure,
        syntax: Syntax::Format(
            "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)"
        ),
        type_rules: &[TypeRule::same("result", "lhs")],
    }

    /// The sine and the cosine of one angle.
    pub Sincos = "math.sincos" {
        operands { operand: One(FLOAT_LIKE) }
        results { sin: One(FLOAT_LIKE), cos: One(FLOAT_LIKE) }
        attrs { fastmath = "fastmath": Optional(FAST_MATH) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: Syntax::Format("$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)"),
        result_name: |_, _, index| Some(["sin", "cos"][index].into()),
    }
}

fn integer_power(base: i64, exponent: i64) -> Result<u64, Trap> {
    let power = match base {
        0 if exponent < 0 => return Err(Trap::DivisionByZero),
        ..=-2 | 2.. if exponent < 0 => 0,
        _ => (0..64).rev().fold(1i64, |power, bit| {
            let square = power.wrapping_mul(power);
            if exponent >> bit & 1 == 1 { square.wrapping_mul(base) } else { square }
        }),
    };
    Ok(power as u64)
}
