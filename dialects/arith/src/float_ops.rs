//! Float arithmetic, rounded to nearest with ties to even.

use weftc_core::{Effect, declare::Syntax, eval::Meaning, op};

use crate::{
    constraints::{FAST_MATH, FLOAT_LIKE},
    float::{maximum, minimum, round, sign_bit, value},
};

macro_rules! binary {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal $(, $trait:ident)?: |$a:ident, $b:ident| $value:expr;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { lhs: One(FLOAT_LIKE), rhs: One(FLOAT_LIKE) }
                results { result: One(FLOAT_LIKE) }
                attrs { fastmath = "fastmath": Optional(FAST_MATH) }
                traits: SAME_TYPE $(| $trait)?,
                effect: Effect::Pure,
                syntax: Syntax::Format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
                meaning: Meaning::new(|signature, [a, b, _]| {
                    let ty = signature.result;
                    let ($a, $b) = (value(ty, a), value(ty, b));
                    Ok(round(ty, $value))
                }),
            }
        )*}
    };
}

binary! {
    /// Adds two floats.
    AddF = "arith.addf", COMMUTATIVE: |a, b| a + b;
    /// Subtracts `rhs` from `lhs`.
    SubF = "arith.subf": |a, b| a - b;
    /// Multiplies two floats.
    MulF = "arith.mulf", COMMUTATIVE: |a, b| a * b;
    /// Divides `lhs` by `rhs`.
    DivF = "arith.divf": |a, b| a / b;
    /// The exact remainder of a division toward zero, as C's `fmod` gives it.
    RemF = "arith.remf": |a, b| a % b;
    /// The lesser float, with -0 below +0. A NaN operand gives a NaN.
    MinimumF = "arith.minimumf", COMMUTATIVE: |a, b| minimum(a, b);
    /// The greater float, with +0 above -0. A NaN operand gives a NaN.
    MaximumF = "arith.maximumf", COMMUTATIVE: |a, b| maximum(a, b);
    /// The lesser float, with -0 below +0. A NaN operand gives the other one.
    MinNumF = "arith.minnumf", COMMUTATIVE: |a, b| minimum(number_or(a, b), number_or(b, a));
    /// The greater float, with +0 above -0. A NaN operand gives the other one.
    MaxNumF = "arith.maxnumf", COMMUTATIVE: |a, b| maximum(number_or(a, b), number_or(b, a));
}

fn number_or(value: f64, other: f64) -> f64 {
    if value.is_nan() { other } else { value }
}

op! {
    /// Flips the sign bit, of a NaN too.
    pub NegF = "arith.negf" {
        operands { operand: One(FLOAT_LIKE) }
        results { result: One(FLOAT_LIKE) }
        attrs { fastmath = "fastmath": Optional(FAST_MATH) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: Syntax::Format("$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
        meaning: Meaning::new(|signature, [a, ..]| Ok(a ^ sign_bit(signature.result))),
    }
}
