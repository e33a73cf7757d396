//! Complex functions as `arith` and `math` ops.
//!
//! The code has no branches: a special case is a select, which the Fabric runs in a cheap slot.

mod algebraic;
mod basic;
mod exponential;
mod logarithm;
mod number;
mod power;
mod scalar;

use smallvec::{SmallVec, smallvec};
use weftc_arith::{self as arith, FastMath};
use weftc_core::{Builder, FloatKind, Type, Value};

use self::{
    number::Complex,
    scalar::{Emitter, Scalar},
};
use crate::{Function, Range};

type Scalars<'e> = SmallVec<[Scalar<'e>; 2]>;

/// Whether [`expand`] takes `function` on parts of this type.
pub(crate) fn is_expandable(function: Function, part: Type) -> bool {
    is_elementary(function) || part.bit_width().is_some_and(|width| width <= 64)
}

/// Whether its formula is the same in every type and range.
fn is_elementary(function: Function) -> bool {
    use Function::*;
    matches!(function, Add | Sub | Mul | Neg | Conj)
}

/// Emits `arith` and `math` ops, and `scf` for some integer powers. A complex operand or result is
/// two values, real part first.
pub(crate) fn expand(
    b: &mut Builder,
    function: Function,
    range: Range,
    operands: &[Value],
    flags: FastMath,
) -> SmallVec<[Value; 2]> {
    let emitter = Emitter::new(Builder::new(b.ir, b.position, b.loc), flags);
    let mut operands: Vec<_> = operands.iter().map(|&value| emitter.scalar(value)).collect();
    let model = operands[0];
    // Narrower floats are computed as f32.
    if !is_elementary(function) && model.ty().bit_width() < Some(32) {
        for part in operands.iter_mut().filter(|it| it.ty() == model.ty()) {
            *part = part.cast::<arith::ExtF>(Type::float(FloatKind::F32));
        }
    }
    let results = compute(function, range, &operands, flags);
    let results: SmallVec<_> = results.iter().map(|it| it.narrow(model).value).collect();
    b.position = emitter.finish(&results);
    results
}

fn compute<'e>(
    function: Function,
    range: Range,
    operands: &[Scalar<'e>],
    flags: FastMath,
) -> Scalars<'e> {
    use Function::*;
    let z = Complex::new(operands[0], operands[1]);
    let w = || Complex::new(operands[2], operands[3]);
    let negate = |part: Scalar<'e>| part.flagged::<arith::NegF>(&[], flags);
    let by_part = |op: fn(Scalar<'e>, &[Scalar<'e>], FastMath) -> Scalar<'e>| {
        Complex::new(op(z.re, &[w().re], flags), op(z.im, &[w().im], flags))
    };
    let result = match (function, range) {
        (Add, _) => by_part(Scalar::flagged::<arith::AddF>),
        (Sub, _) => by_part(Scalar::flagged::<arith::SubF>),
        (Mul, _) => z * w(),
        (Neg, _) => z.map(negate),
        (Conj, _) => Complex::new(z.re, negate(z.im)),
        (Angle, _) => return smallvec![z.angle()],
        (PowI, _) => power::powi(z, operands[2], range),

        (Abs, Range::Basic) => return smallvec![basic::abs(z)],
        (Div, Range::Basic) => basic::div(z, w()),
        (Sqrt, Range::Basic) => basic::sqrt(z),
        (Exp, Range::Basic) => basic::exp(z),
        (Log, Range::Basic) => basic::log(z),
        (Pow, Range::Basic) => basic::exp(w() * basic::log(z)),

        (Abs, _) => return smallvec![algebraic::abs(z)],
        (Div, _) => algebraic::div(z, w()),
        (Sign, _) => algebraic::sign(z),
        (Proj, _) => algebraic::proj(z),
        (Sqrt, _) => algebraic::sqrt(z),
        (Rsqrt, _) => algebraic::rsqrt(z),
        (Exp, _) => exponential::exp(z),
        (Expm1, _) => exponential::expm1(z),
        (Log, _) => logarithm::log(z),
        (Log1p, _) => logarithm::log1p(z),
        (Pow, _) => power::pow(z, w()),
        (Sinh, _) => exponential::sinh(z),
        (Cosh, _) => exponential::cosh(z),
        (Tanh, _) => exponential::tanh(z),
        (Sin, _) => exponential::sinh(z.times_i()).over_i(),
        (Cos, _) => exponential::cosh(z.times_i()),
        (Tan, _) => exponential::tanh(z.times_i()).over_i(),
        (Asin, _) => logarithm::asin_and_acos(z)[0],
        (Acos, _) => logarithm::asin_and_acos(z)[1],
        (Atan, _) => logarithm::atanh(z.times_i()).over_i(),
        (Asinh, _) => logarithm::asin_and_acos(z.times_i())[0].over_i(),
        (Acosh, _) => logarithm::acosh(z),
        (Atanh, _) => logarithm::atanh(z),
        (Atan2, _) => logarithm::atan2(z.wide(), w().wide()).narrow(z),
    };
    smallvec![result.re, result.im]
}
