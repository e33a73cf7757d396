//! Integer and floating-point instructions.

use weftc_arith::{self as arith, FastMath, Overflow};
use weftc_core::{Attr, Effect, Ir, Op, Result, eval::Meaning, op};

use super::{operand_type, require, result_type};
use crate::{constraints::*, keywords::FAST_MATH_FLAGS, meaning::IDENTITY, syntax};

const BINARY: &str = "$lhs `,` $rhs attr-dict `:` type($res)";

/// Ops with two operands and a result of one type.
macro_rules! binary {
    ($types:ident, $attrs:tt, $syntax:expr; $(
        $(#[doc = $doc:expr])* $view:ident = $name:literal, $like:ident, $effect:ident $(| $trait:ident)?;
    )*) => {op! {$(
        $(#[doc = $doc])*
        pub $view = $name {
            operands { lhs: One($types), rhs: One($types) }
            results { res: One($types) }
            attrs $attrs
            traits: SAME_TYPE $(| $trait)?,
            effect: Effect::$effect,
            syntax: $syntax,
            meaning: Meaning::of::<arith::$like>(),
        }
    )*}};
}

binary! { INTS, { overflow_flags = "overflowFlags": Optional(OVERFLOW) }, syntax::value::WRAPPING;
    /// Adds integers, wrapping.
    Add = "llvm.add", AddI, Pure | COMMUTATIVE;
    /// Subtracts integers, wrapping.
    Sub = "llvm.sub", SubI, Pure;
    /// Multiplies integers, wrapping.
    Mul = "llvm.mul", MulI, Pure | COMMUTATIVE;
    /// Shifts left.
    Shl = "llvm.shl", ShLI, Pure;
}

binary! { INTS, { is_exact = "isExact": Optional(UNIT_ATTR) },
    Format("(`exact` $isExact^)? $lhs `,` $rhs attr-dict `:` type($res)");
    /// Divides unsigned integers.
    UDiv = "llvm.udiv", DivUI, MayTrap;
    /// Divides signed integers, toward zero.
    SDiv = "llvm.sdiv", DivSI, MayTrap;
    /// Shifts right, bringing in zeros.
    LShr = "llvm.lshr", ShRUI, Pure;
    /// Shifts right, bringing in the sign.
    AShr = "llvm.ashr", ShRSI, Pure;
}

binary! { INTS, {}, Format(BINARY);
    /// The remainder of unsigned division.
    URem = "llvm.urem", RemUI, MayTrap;
    /// The remainder of signed division, with the sign of `lhs`.
    SRem = "llvm.srem", RemSI, MayTrap;
    /// Bitwise and.
    And = "llvm.and", AndI, Pure | COMMUTATIVE;
    /// Bitwise exclusive or.
    XOr = "llvm.xor", XOrI, Pure | COMMUTATIVE;
}

binary! { INTS, { is_disjoint = "isDisjoint": Optional(UNIT_ATTR) },
    Format("(`disjoint` $isDisjoint^)? $lhs `,` $rhs attr-dict `:` type($res)");
    /// Bitwise or.
    Or = "llvm.or", OrI, Pure | COMMUTATIVE;
}

binary! { FLOATS, { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) }, Format(BINARY);
    /// Adds floats.
    FAdd = "llvm.fadd", AddF, Pure;
    /// Subtracts floats.
    FSub = "llvm.fsub", SubF, Pure;
    /// Multiplies floats.
    FMul = "llvm.fmul", MulF, Pure;
    /// Divides floats.
    FDiv = "llvm.fdiv", DivF, Pure;
    /// The remainder of floats, as C's `fmod`.
    FRem = "llvm.frem", RemF, Pure;
}

op! {
    /// Flips the sign of a float.
    pub FNeg = "llvm.fneg" {
        operands { operand: One(FLOATS) }
        results { res: One(FLOATS) }
        attrs { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: Format("$operand attr-dict `:` type($res)"),
        meaning: Meaning::of::<arith::NegF>(),
    }

    /// Compares integers or pointers. Predicates are numbered as in `arith.cmpi`.
    pub ICmp = "llvm.icmp" {
        operands { lhs: One(INTS_OR_PTRS), rhs: One(INTS_OR_PTRS) }
        results { res: One(BOOLS) }
        attrs { predicate = "predicate": One(INT_PREDICATE) }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
        syntax: syntax::value::COMPARISON,
        meaning: Meaning::of::<arith::CmpI>(),
        type_rules: &[TypeRule::derived("res", "lhs", bool_like)],
    }

    /// Compares floats. Predicates are numbered as in `arith.cmpf`.
    pub FCmp = "llvm.fcmp" {
        operands { lhs: One(FLOATS), rhs: One(FLOATS) }
        results { res: One(BOOLS) }
        attrs {
            predicate = "predicate": One(FLOAT_PREDICATE),
            fastmath_flags = "fastmathFlags": Optional(FAST_MATH),
        }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
        syntax: syntax::value::COMPARISON,
        meaning: Meaning::of::<arith::CmpF>(),
        type_rules: &[TypeRule::derived("res", "lhs", bool_like)],
    }

    /// Chooses one of two values.
    pub Select = "llvm.select" {
        operands { condition: One(BOOLS), true_value: One(VALUE), false_value: One(VALUE) }
        results { res: One(VALUE) }
        attrs { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) }
        effect: Effect::Pure,
        syntax: Format("$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($res)"),
        verify: verify_selection,
        meaning: Meaning::of::<arith::Select>(),
        type_rules: &[TypeRule::same("true_value", "res"), TypeRule::same("false_value", "res")],
    }

    /// Turns poison or undef into some fixed value, and passes any other value on.
    pub Freeze = "llvm.freeze" {
        operands { val: One(VALUE) }
        results { res: One(VALUE) }
        traits: SAME_TYPE | KEEPS_BITS,
        effect: Effect::Pure,
        syntax: Format("$val attr-dict `:` type($val)"),
        meaning: IDENTITY,
    }
}

fn verify_selection(op: Op, ir: &Ir) -> Result<()> {
    let (condition, ty) = (operand_type(op, ir, 0), result_type(op, ir));
    let fits = !is_vector(condition) || condition == bool_like(ty);
    require!(op, ir, fits, "cannot choose the lanes of {ty} by {condition}");
    Ok(())
}

/// The fast-math flags of any op of this dialect.
pub fn fast_math(ir: &Ir, op: Op) -> FastMath {
    op.attr(ir, "fastmathFlags").and_then(FastMath::from_attr).unwrap_or_default()
}

/// `#llvm.fastmath<...>`, from its words in any order.
pub fn fast_math_attr(words: &[&str]) -> Attr {
    let is_set = |flag: &&str| words.contains(flag) || words.contains(&"fast");
    let flags: Vec<&str> = FAST_MATH_FLAGS.iter().copied().filter(is_set).collect();
    match flags.len() {
        0 => Attr::keywords("llvm.fastmath", ["none"]),
        count if count == FAST_MATH_FLAGS.len() => Attr::keywords("llvm.fastmath", ["fast"]),
        _ => Attr::keywords("llvm.fastmath", flags),
    }
}

/// The `nsw` and `nuw` flags of any op of this dialect.
pub fn overflow(ir: &Ir, op: Op) -> Overflow {
    Overflow::from_bits_truncate(
        op.attr(ir, "overflowFlags").and_then(Attr::as_u64).unwrap_or(0) as _
    )
}
