//! Conversions.

use std::cmp::Ordering;

use rustc_apfloat::Round;
use weftc_core::{
    Effect, Ir, Op, Result, Type, TypeKind,
    declare::{Syntax, TypeConstraint},
    eval::{Meaning, Scalar},
    fail, op,
};

use crate::{
    constraints::{FIXED_INT_LIKE, FLOAT_LIKE, OVERFLOW, ROUNDING_MODE, STATED_FAST_MATH},
    float::{round, round_directed, value},
};

const INT_OR_INDEX: TypeConstraint =
    TypeConstraint::new("a signless integer or index, or a container of them", |ty| {
        ty.element_or_self().int_width().is_some() || ty.element_or_self().is_index()
    });
const INT_OR_FLOAT: TypeConstraint =
    TypeConstraint::new("a signless integer or float, or a container of them", |ty| {
        element_width(ty).is_some()
    });

macro_rules! casts {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal ($from:expr => $to:expr) $attrs:tt $format:literal
       $(, traits: $trait:ident)? $(, verify: $verify:expr)?, meaning: $meaning:expr;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { input: One($from) }
                results { result: One($to) }
                attrs $attrs
                traits: SAME_SHAPE $(| $trait)?,
                effect: Effect::Pure,
                syntax: Syntax::Format(concat!("$input ", $format, " attr-dict `:` type($input) `to` type($result)")),
                $(verify: $verify,)?
                meaning: $meaning,
            }
        )*}
    };
}

const KEEP_BITS: Meaning = Meaning::new(|_, [a, ..]| Ok(a));
const EXTEND_SIGN: Meaning =
    Meaning::new(|signature, [a, ..]| Ok(signature.operand.sign_extend(a) as u64));

casts! {
    /// Widens an integer with zeros.
    ExtUI = "arith.extui" (FIXED_INT_LIKE => FIXED_INT_LIKE) {} "",
        traits: KEEPS_BITS, verify: widens, meaning: KEEP_BITS;
    /// Widens an integer with its sign.
    ExtSI = "arith.extsi" (FIXED_INT_LIKE => FIXED_INT_LIKE) {} "",
        verify: widens, meaning: EXTEND_SIGN;
    /// Keeps the low bits of an integer.
    TruncI = "arith.trunci" (FIXED_INT_LIKE => FIXED_INT_LIKE)
        { overflow = "overflowFlags": Optional(OVERFLOW) } "(`overflow` `` $overflowFlags^)?",
        verify: narrows, meaning: KEEP_BITS;
    /// Converts a signed integer to or from `index`, which has 64 bits.
    IndexCast = "arith.index_cast" (INT_OR_INDEX => INT_OR_INDEX) {} "",
        verify: has_one_index, meaning: EXTEND_SIGN;
    /// Converts an unsigned integer to or from `index`, which has 64 bits.
    IndexCastUI = "arith.index_castui" (INT_OR_INDEX => INT_OR_INDEX) {} "",
        verify: has_one_index, meaning: KEEP_BITS;
    /// Reads the same bits as another type.
    Bitcast = "arith.bitcast" (INT_OR_FLOAT => INT_OR_FLOAT) {} "",
        traits: KEEPS_BITS, verify: keeps_width, meaning: KEEP_BITS;
    /// Widens a float, exactly.
    ExtF = "arith.extf" (FLOAT_LIKE => FLOAT_LIKE)
        { fastmath = "fastmath": Optional(STATED_FAST_MATH) } "(`fastmath` `` $fastmath^)?",
        verify: widens,
        meaning: Meaning::new(|s, [a, ..]| Ok(round(s.result, value(s.operand, a))));
    /// Narrows a float. It rounds to nearest with ties to even, unless it states another mode.
    TruncF = "arith.truncf" (FLOAT_LIKE => FLOAT_LIKE)
        {
            rounding_mode = "roundingmode": Optional(ROUNDING_MODE),
            fastmath = "fastmath": Optional(STATED_FAST_MATH),
        } "($roundingmode^)? (`fastmath` `` $fastmath^)?",
        verify: narrows,
        meaning: Meaning::new(|s, [a, ..]| Ok(narrow(s.result, value(s.operand, a), s.mode))).with_mode("roundingmode");
    /// The float nearest to an unsigned integer.
    UIToFP = "arith.uitofp" (FIXED_INT_LIKE => FLOAT_LIKE) {} "",
        meaning: Meaning::new(|s, [a, ..]| Ok(round_integer(s.result, a as f32, a as f64)));
    /// The float nearest to a signed integer.
    SIToFP = "arith.sitofp" (FIXED_INT_LIKE => FLOAT_LIKE) {} "",
        meaning: Meaning::new(|s, [a, ..]| {
            let a = s.operand.sign_extend(a);
            Ok(round_integer(s.result, a as f32, a as f64))
        });
    /// Rounds a float toward zero, to an unsigned integer. It saturates, and a NaN gives 0.
    FPToUI = "arith.fptoui" (FLOAT_LIKE => FIXED_INT_LIKE) {} "",
        meaning: Meaning::new(|s, [a, ..]| Ok((value(s.operand, a) as u64).min(s.result.truncate(u64::MAX))));
    /// Rounds a float toward zero, to a signed integer. It saturates, and a NaN gives 0.
    FPToSI = "arith.fptosi" (FLOAT_LIKE => FIXED_INT_LIKE) {} "",
        meaning: Meaning::new(|s, [a, ..]| {
            let greatest = i64::MAX >> (64 - s.result.width());
            Ok((value(s.operand, a) as i64).clamp(!greatest, greatest) as u64)
        });
}

op! {
    /// Widens a float and multiplies it by a scale, as block-scaled formats are read.
    pub ScalingExtF = "arith.scaling_extf" {
        operands { input: One(FLOAT_LIKE), scale: One(FLOAT_LIKE) }
        results { result: One(FLOAT_LIKE) }
        attrs { fastmath = "fastmath": Optional(STATED_FAST_MATH) }
        traits: SAME_SHAPE,
        effect: Effect::Pure,
        syntax: Syntax::Format(
            "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict
             `:` type($input) `,` type($scale) `to` type($result)"
        ),
        verify: widens,
    }

    /// Divides a float by a scale and narrows it, as block-scaled formats are written.
    pub ScalingTruncF = "arith.scaling_truncf" {
        operands { input: One(FLOAT_LIKE), scale: One(FLOAT_LIKE) }
        results { result: One(FLOAT_LIKE) }
        attrs {
            rounding_mode = "roundingmode": Optional(ROUNDING_MODE),
            fastmath = "fastmath": Optional(STATED_FAST_MATH),
        }
        traits: SAME_SHAPE,
        effect: Effect::Pure,
        syntax: Syntax::Format(
            "$input `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict
             `:` type($input) `,` type($scale) `to` type($result)"
        ),
        verify: narrows,
    }
}

/// Going through `f64` would round twice for `f32`. For `f16`, what `f64` rounds overflows anyway.
#[inline]
fn round_integer(ty: Scalar, as_single: f32, as_double: f64) -> u64 {
    if ty == Scalar::F32 { as_single.to_bits().into() } else { round(ty, as_double) }
}

#[inline]
fn narrow(ty: Scalar, value: f64, rounding_mode: u16) -> u64 {
    let direction = match rounding_mode {
        1 => Round::TowardNegative,
        2 => Round::TowardPositive,
        3 => Round::TowardZero,
        4 => Round::NearestTiesToAway,
        _ => return round(ty, value),
    };
    round_directed(ty, value, direction)
}

fn element_width(ty: Type) -> Option<u32> {
    match *ty.element_or_self().kind() {
        TypeKind::Float(kind) => Some(kind.width()),
        _ => ty.element_or_self().int_width(),
    }
}

fn widens(op: Op, ir: &Ir) -> Result<()> {
    verify_widths(op, ir, Ordering::Greater, "be wider than")
}

fn narrows(op: Op, ir: &Ir) -> Result<()> {
    verify_widths(op, ir, Ordering::Less, "be narrower than")
}

fn keeps_width(op: Op, ir: &Ir) -> Result<()> {
    verify_widths(op, ir, Ordering::Equal, "be as wide as")
}

fn verify_widths(op: Op, ir: &Ir, expected: Ordering, relation: &str) -> Result<()> {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    if element_width(to).cmp(&element_width(from)) != expected {
        let name = op.def(ir).name;
        fail!(
            op.loc(ir),
            "the result of `{name}` must {relation} its operand, but it casts {from} to {to}"
        );
    }
    Ok(())
}

fn has_one_index(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    if from.element_or_self().is_index() == to.element_or_self().is_index() {
        let name = op.def(ir).name;
        fail!(
            op.loc(ir),
            "`{name}` must cast between index and an integer, but it casts {from} to {to}"
        );
    }
    Ok(())
}
