//! Integer arithmetic, which wraps.

use weftc_core::{
    Effect,
    declare::{Syntax, TypeRule, constraints::UNIT_ATTR},
    eval::{Meaning, Scalar, Trap},
    op,
};

use crate::constraints::{BOOL_LIKE, INT_LIKE, OVERFLOW, bool_like};

/// Declares ops that share their attributes, the format of those, and their effect.
macro_rules! binary {
    ($attrs:tt $format:literal $effect:ident:
     $($(#[doc = $doc:expr])* $view:ident = $name:literal $(, $trait:ident)?: |$ty:pat_param, $a:ident, $b:ident| $value:expr;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { lhs: One(INT_LIKE), rhs: One(INT_LIKE) }
                results { result: One(INT_LIKE) }
                attrs $attrs
                traits: SAME_TYPE $(| $trait)?,
                effect: Effect::$effect,
                syntax: Syntax::Format(concat!("$lhs `,` $rhs ", $format, " attr-dict `:` type($result)")),
                meaning: Meaning::new(|signature, [$a, $b, _]| {
                    let $ty = signature.result;
                    Ok($value)
                }),
            }
        )*}
    };
}

binary! {
    { overflow = "overflowFlags": Optional(OVERFLOW) } "(`overflow` `` $overflowFlags^)?" Pure:
    /// Adds two integers.
    AddI = "arith.addi", COMMUTATIVE: |_, a, b| a.wrapping_add(b);
    /// Subtracts `rhs` from `lhs`.
    SubI = "arith.subi": |_, a, b| a.wrapping_sub(b);
    /// Multiplies two integers.
    MulI = "arith.muli", COMMUTATIVE: |_, a, b| a.wrapping_mul(b);
    /// Shifts left. A shift by the width or more gives 0.
    ShLI = "arith.shli": |_, a, b| if b < 64 { a << b } else { 0 };
}

binary! {
    { is_exact = "isExact": Optional(UNIT_ATTR) } "(`exact` $isExact^)?" Pure:
    /// Shifts right, filling with zeros. A shift by the width or more gives 0.
    ShRUI = "arith.shrui": |_, a, b| if b < 64 { a >> b } else { 0 };
    /// Shifts right, filling with the sign. A shift by the width or more leaves only the sign.
    ShRSI = "arith.shrsi": |ty, a, b| (ty.sign_extend(a) >> b.min(63)) as u64;
}

binary! {
    { is_exact = "isExact": Optional(UNIT_ATTR) } "(`exact` $isExact^)?" MayTrap:
    /// Divides unsigned integers, rounding down. It traps on a zero divisor.
    DivUI = "arith.divui": |_, a, b| a / nonzero(b)?;
    /// Divides signed integers, rounding toward zero. It traps on a zero divisor and on overflow.
    DivSI = "arith.divsi": |ty, a, b| divide_signed(ty, a, b, |a, b| a / b)?;
}

binary! {
    {} "" MayTrap:
    /// The remainder of `arith.divui`. It traps where that does.
    RemUI = "arith.remui": |_, a, b| a % nonzero(b)?;
    /// The remainder of `arith.divsi`, with the sign of `lhs`. It traps where that does.
    RemSI = "arith.remsi": |ty, a, b| divide_signed(ty, a, b, |a, b| a % b)?;
    /// Divides unsigned integers, rounding up. It traps on a zero divisor.
    CeilDivUI = "arith.ceildivui": |_, a, b| a.div_ceil(nonzero(b)?);
    /// Divides signed integers, rounding up. It traps on a zero divisor and on overflow.
    CeilDivSI = "arith.ceildivsi": |ty, a, b| {
        divide_signed(ty, a, b, |a, b| a / b + i64::from(a % b != 0 && (a < 0) == (b < 0)))?
    };
    /// Divides signed integers, rounding down. It traps on a zero divisor and on overflow.
    FloorDivSI = "arith.floordivsi": |ty, a, b| {
        divide_signed(ty, a, b, |a, b| a / b - i64::from(a % b != 0 && (a < 0) != (b < 0)))?
    };
}

binary! {
    {} "" Pure:
    /// Bitwise and.
    AndI = "arith.andi", COMMUTATIVE: |_, a, b| a & b;
    /// Bitwise or.
    OrI = "arith.ori", COMMUTATIVE: |_, a, b| a | b;
    /// Bitwise exclusive or.
    XOrI = "arith.xori", COMMUTATIVE: |_, a, b| a ^ b;
    /// The lesser of two signed integers.
    MinSI = "arith.minsi", COMMUTATIVE: |ty, a, b| ty.sign_extend(a).min(ty.sign_extend(b)) as u64;
    /// The greater of two signed integers.
    MaxSI = "arith.maxsi", COMMUTATIVE: |ty, a, b| ty.sign_extend(a).max(ty.sign_extend(b)) as u64;
    /// The lesser of two unsigned integers.
    MinUI = "arith.minui", COMMUTATIVE: |_, a, b| a.min(b);
    /// The greater of two unsigned integers.
    MaxUI = "arith.maxui", COMMUTATIVE: |_, a, b| a.max(b);
}

#[inline]
fn nonzero(divisor: u64) -> Result<u64, Trap> {
    if divisor == 0 { Err(Trap::DivisionByZero) } else { Ok(divisor) }
}

#[inline]
fn divide_signed(
    ty: Scalar,
    a: u64,
    b: u64,
    divide: impl Fn(i64, i64) -> i64,
) -> Result<u64, Trap> {
    let divisor = ty.sign_extend(nonzero(b)?);
    if divisor == -1 && a == 1 << (ty.width() - 1) {
        return Err(Trap::DivisionOverflow);
    }
    Ok(divide(ty.sign_extend(a), divisor) as u64)
}

macro_rules! extended_multiply {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { lhs: One(INT_LIKE), rhs: One(INT_LIKE) }
                results { low: One(INT_LIKE), high: One(INT_LIKE) }
                traits: SAME_TYPE | COMMUTATIVE,
                effect: Effect::Pure,
                syntax: Syntax::Format("$lhs `,` $rhs attr-dict `:` type($lhs)"),
                result_name: |_, _, index| Some(["low", "high"][index].into()),
            }
        )*}
    };
}

extended_multiply! {
    /// Both halves of the full product of two signed integers.
    MulSIExtended = "arith.mulsi_extended";
    /// Both halves of the full product of two unsigned integers.
    MulUIExtended = "arith.mului_extended";
}

op! {
    /// The sum of two unsigned integers, and its carry.
    pub AddUIExtended = "arith.addui_extended" {
        operands { lhs: One(INT_LIKE), rhs: One(INT_LIKE) }
        results { sum: One(INT_LIKE), overflow: One(BOOL_LIKE) }
        traits: COMMUTATIVE,
        effect: Effect::Pure,
        syntax: Syntax::Format("$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"),
        type_rules: &[
            TypeRule::same("lhs", "sum"),
            TypeRule::same("rhs", "sum"),
            TypeRule::derived("overflow", "sum", bool_like),
        ],
        result_name: |_, _, index| Some(["sum", "overflow"][index].into()),
    }
}
