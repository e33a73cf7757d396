//! The ops.

use weftc_arith::constraints::FAST_MATH;
use weftc_core::{
    Effect, Ir, Op, OpView, Result, Type, TypeKind,
    declare::{
        AttrConstraint, Syntax, TypeConstraint, TypeRule,
        constraints::{ANY, ARRAY_ATTR, I1},
    },
    fail, op,
};

use crate::part_type;

const COMPLEX: TypeConstraint =
    TypeConstraint::new("a complex type of floats", |ty| part_type(ty).is_some());
const FLOAT: TypeConstraint = TypeConstraint::new("a float", |ty| ty.float_kind().is_some());
const INTEGER: TypeConstraint =
    TypeConstraint::new("a signless integer", |ty| ty.int_width().is_some());

/// Gives the type of a complex type's parts, and leaves any other for its constraint to refuse.
fn part_or_self(ty: Type) -> Type {
    part_type(ty).unwrap_or(ty)
}

/// Declares ops that share their operands and the format of those, and give a complex number.
macro_rules! functions {
    ($operands:tt $format:literal: $($(#[doc = $doc:expr])* $view:ident = $name:literal;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands $operands
                results { result: One(COMPLEX) }
                attrs { fastmath = "fastmath": Optional(FAST_MATH) }
                traits: SAME_TYPE,
                effect: Effect::Pure,
                syntax: Syntax::Format(concat!($format, " (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")),
            }
        )*}
    };
}

functions! {
    { complex: One(COMPLEX) } "$complex":
    /// Negates both parts.
    Neg = "complex.neg";
    /// Negates the imaginary part.
    Conj = "complex.conj";
    /// The number over its modulus. Zero gives itself.
    Sign = "complex.sign";
    /// The square root whose real part is not negative.
    Sqrt = "complex.sqrt";
    /// The reciprocal of the square root.
    Rsqrt = "complex.rsqrt";
    /// e to the power of the operand.
    Exp = "complex.exp";
    /// `exp(z) - 1`, accurate near 0.
    Expm1 = "complex.expm1";
    /// The natural logarithm, whose imaginary part lies in [-pi, pi].
    Log = "complex.log";
    /// `log(1 + z)`, accurate near 0.
    Log1p = "complex.log1p";
    /// The sine.
    Sin = "complex.sin";
    /// The cosine.
    Cos = "complex.cos";
    /// The tangent.
    Tan = "complex.tan";
    /// The hyperbolic tangent.
    Tanh = "complex.tanh";
}

functions! {
    { lhs: One(COMPLEX), rhs: One(COMPLEX) } "$lhs `,` $rhs":
    /// Adds two complex numbers.
    Add = "complex.add";
    /// Subtracts `rhs` from `lhs`.
    Sub = "complex.sub";
    /// Multiplies two complex numbers.
    Mul = "complex.mul";
    /// Divides `lhs` by `rhs`.
    Div = "complex.div";
    /// `exp(rhs * log(lhs))`.
    Pow = "complex.pow";
    /// `-i * log((rhs + i * lhs) / sqrt(rhs^2 + lhs^2))`.
    Atan2 = "complex.atan2";
}

macro_rules! real_functions {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { complex: One(COMPLEX) }
                results { result: One(FLOAT) }
                attrs { fastmath = "fastmath": Optional(FAST_MATH) }
                effect: Effect::Pure,
                syntax: Syntax::Format("$complex (`fastmath` `` $fastmath^)? attr-dict `:` type($complex)"),
                type_rules: &[TypeRule::derived("result", "complex", part_or_self)],
            }
        )*}
    };
}

real_functions! {
    /// The real part.
    Re = "complex.re";
    /// The imaginary part.
    Im = "complex.im";
    /// The modulus.
    Abs = "complex.abs";
    /// The argument, in [-pi, pi].
    Angle = "complex.angle";
}

macro_rules! comparisons {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { lhs: One(COMPLEX), rhs: One(COMPLEX) }
                results { result: One(I1) }
                effect: Effect::Pure,
                syntax: Syntax::Format("$lhs `,` $rhs attr-dict `:` type($lhs)"),
                type_rules: &[TypeRule::same("rhs", "lhs")],
            }
        )*}
    };
}

comparisons! {
    /// Whether both parts are equal. A NaN equals nothing.
    Eq = "complex.eq";
    /// Whether either part differs, or is a NaN.
    Neq = "complex.neq";
}

op! {
    /// The complex number with these parts.
    pub Create = "complex.create" {
        operands { real: One(FLOAT), imaginary: One(FLOAT) }
        results { result: One(COMPLEX) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$real `,` $imaginary attr-dict `:` type($result)"),
        type_rules: &[
            TypeRule::derived("real", "result", part_or_self),
            TypeRule::derived("imaginary", "result", part_or_self),
        ],
    }

    /// The complex number whose parts are the two elements of `value`.
    pub Constant = "complex.constant" {
        results { result: One(ANY) }
        attrs { value = "value": One(ARRAY_ATTR) }
        traits: CONSTANT,
        effect: Effect::Pure,
        syntax: Syntax::Format("$value attr-dict `:` type($result)"),
        verify: verify_constant,
        result_name: |_, _, _| Some("cst".into()),
    }

    /// A complex number to a signed integer power.
    pub PowI = "complex.powi" {
        operands { lhs: One(COMPLEX), rhs: One(INTEGER) }
        results { result: One(COMPLEX) }
        attrs { fastmath = "fastmath": Optional(AttrConstraint { default: None, ..FAST_MATH }) }
        effect: Effect::Pure,
        syntax: Syntax::Format(
            "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result) `,` type($rhs)"
        ),
        type_rules: &[TypeRule::same("lhs", "result")],
    }

    /// Reads a complex number's bits as an integer or a float, or the reverse. The real part is lowest.
    pub Bitcast = "complex.bitcast" {
        operands { operand: One(ANY) }
        results { result: One(ANY) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$operand attr-dict `:` type($operand) `to` type($result)"),
        verify: verify_bitcast,
    }
}

fn verify_constant(op: Op, ir: &Ir) -> Result<()> {
    let ty = op.result(ir, 0).ty(ir);
    let TypeKind::Complex(part) = *ty.kind() else {
        fail!(op.loc(ir), "the result of `complex.constant` must be complex, but is {ty}");
    };
    let parts = Constant::wrap(op).value(ir).as_array().unwrap_or_default();
    if parts.len() != 2 || parts.iter().any(|own| own.value_type() != Some(part)) {
        fail!(op.loc(ir), "the value of `complex.constant` must be two numbers of type {part}");
    }
    Ok(())
}

fn verify_bitcast(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    let (part, other) = match (from.kind(), to.kind()) {
        _ if from == to => return Ok(()),
        (TypeKind::Complex(part), TypeKind::Integer { .. } | TypeKind::Float(_)) => (part, to),
        (TypeKind::Integer { .. } | TypeKind::Float(_), TypeKind::Complex(part)) => (part, from),
        _ => fail!(
            op.loc(ir),
            "`complex.bitcast` needs a complex type and an integer or float, but it casts {from} to {to}"
        ),
    };
    if part.bit_width().map(|width| 2 * width) != other.bit_width() {
        fail!(op.loc(ir), "`complex.bitcast` must keep the width, but it casts {from} to {to}");
    }
    Ok(())
}
