//! The ops of the built-in units, whose meanings are the bit models of `weftc-elementary`.

use weftc_arith::constraints::FAST_MATH;
use weftc_core::{
    Effect, FloatKind, OpDef, OpView,
    declare::{Syntax, TypeConstraint},
    eval::Meaning,
    op,
};
use weftc_elementary::{Function, Unit};

use crate::{Model, TIER, Tier, model::verify_tier};

const F32: TypeConstraint =
    TypeConstraint::new("f32", |ty| ty.float_kind() == Some(FloatKind::F32));

const fn model(
    op: &'static OpDef,
    implements: &'static OpDef,
    unit: Unit,
    function: Function,
) -> Model {
    let ulps = unit.guarantee(function).expect("the unit serves the function");
    let guarantee = Tier::from_ulps(ulps).expect("a guarantee is a tier");
    Model { is_slow: unit.timing(function).1 > 1, ..Model::new(op, implements, guarantee) }
}

/// Each row has an op, its unit, its function and the op of `math` that it implements.
macro_rules! unit_ops {
    ($operands:tt $format:literal: $($view:ident = $name:literal, $unit:ident, $function:ident, $math:ident;)*) => {$(
        op! {
            #[doc = concat!(stringify!($function), " on f32, with the bits of the ", stringify!($unit), " unit.")]
            pub(crate) $view = $name {
                operands $operands
                results { result: One(F32) }
                attrs { tier = "weft.tier": One(TIER), fastmath = "fastmath": Optional(FAST_MATH) }
                traits: SAME_TYPE,
                effect: Effect::Pure,
                syntax: Syntax::Format(concat!($format, " (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")),
                verify: verify_tier,
                meaning: Meaning::new(|_, [a, b, _]| {
                    Ok(Unit::$unit.evaluate(Function::$function, a as u32, b as u32).into())
                }),
            }
        }
        inventory::submit!(model($view::DEF, weftc_math::$math::DEF, Unit::$unit, Function::$function));
    )*};
}

unit_ops! {
    { operand: One(F32) } "$operand":
    PreciseExp = "sfu.precise.exp", Precise, Exp, Exp;
    PreciseExp2 = "sfu.precise.exp2", Precise, Exp2, Exp2;
    PreciseExpM1 = "sfu.precise.expm1", Precise, ExpM1, ExpM1;
    PreciseLog = "sfu.precise.log", Precise, Log, Log;
    PreciseLog2 = "sfu.precise.log2", Precise, Log2, Log2;
    PreciseSin = "sfu.precise.sin", Precise, Sin, Sin;
    PreciseCos = "sfu.precise.cos", Precise, Cos, Cos;
    PreciseTanh = "sfu.precise.tanh", Precise, Tanh, Tanh;
    FastExp = "sfu.fast.exp", Fast, Exp, Exp;
    FastExp2 = "sfu.fast.exp2", Fast, Exp2, Exp2;
    FastExpM1 = "sfu.fast.expm1", Fast, ExpM1, ExpM1;
    FastLog = "sfu.fast.log", Fast, Log, Log;
    FastLog2 = "sfu.fast.log2", Fast, Log2, Log2;
    FastSin = "sfu.fast.sin", Fast, Sin, Sin;
    FastCos = "sfu.fast.cos", Fast, Cos, Cos;
    FastTanh = "sfu.fast.tanh", Fast, Tanh, Tanh;
}

unit_ops! {
    { lhs: One(F32), rhs: One(F32) } "$lhs `,` $rhs":
    PreciseAtan2 = "sfu.precise.atan2", Precise, Atan2, Atan2;
    PrecisePow = "sfu.precise.pow", Precise, Pow, PowF;
}
