//! The intrinsics that only compute.

use weftc_arith as arith;
use weftc_core::{Effect, Ir, Op, Result, declare::Syntax, eval::Meaning, op};
use weftc_math as math;

use super::{operand_type, require, require_result, result_type};
use crate::{StructType, constraints::*, meaning::*};

/// Declares a family whose members differ only in name and meaning.
macro_rules! family {
    ({ $($shared:tt)* }) => {};
    ({ $($shared:tt)* } $(#[doc = $doc:expr])* $view:ident = $name:literal $(, $meaning:expr)?; $($rest:tt)*) => {
        op! { $(#[doc = $doc])* pub $view = $name { $($shared)* $(meaning: $meaning,)? } }
        family! { { $($shared)* } $($rest)* }
    };
}
pub(super) use family;

/// A family whose operands and result have one type.
macro_rules! like_a_call {
    ($operands:literal) => {
        Format(concat!("`(` ", $operands, " `)` attr-dict `:` functional-type(operands, results)"))
    };
}

const ONE: Syntax = like_a_call!("operands");
const TWO: Syntax = like_a_call!("$a `,` $b");
const THREE: Syntax = like_a_call!("$a `,` $b `,` $c");

macro_rules! same_type {
    ($types:ident($($operand:ident),*) $attrs:tt $syntax:expr; $($members:tt)*) => {
        family! {
            {
                operands { $($operand: One($types)),* }
                results { res: One($types) }
                attrs $attrs
                traits: SAME_TYPE,
                effect: Effect::Pure,
                syntax: $syntax,
            }
            $($members)*
        }
    };
}

macro_rules! on_floats {
    ($operands:tt $syntax:expr; $($members:tt)*) => {
        same_type! { FLOATS $operands { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) } $syntax; $($members)* }
    };
}

on_floats! { (input) ONE;
    /// The magnitude of a float.
    FAbs = "llvm.intr.fabs", Meaning::of::<math::AbsF>();
    /// Rounds up to a whole number.
    FCeil = "llvm.intr.ceil", Meaning::of::<math::Ceil>();
    /// Rounds down to a whole number.
    FFloor = "llvm.intr.floor", Meaning::of::<math::Floor>();
    /// Rounds toward zero to a whole number.
    FTrunc = "llvm.intr.trunc", Meaning::of::<math::Trunc>();
    /// Rounds to the nearest whole number, ties away from zero.
    Round = "llvm.intr.round", Meaning::of::<math::Round>();
    /// Rounds to the nearest whole number, ties to even.
    RoundEven = "llvm.intr.roundeven", Meaning::of::<math::RoundEven>();
    /// C's `rint`, in the default rounding mode.
    Rint = "llvm.intr.rint", Meaning::of::<math::RoundEven>();
    /// C's `nearbyint`, in the default rounding mode.
    Nearbyint = "llvm.intr.nearbyint", Meaning::of::<math::RoundEven>();
    /// The square root.
    Sqrt = "llvm.intr.sqrt", Meaning::of::<math::Sqrt>();
    /// e to a power.
    Exp = "llvm.intr.exp";
    /// 2 to a power.
    Exp2 = "llvm.intr.exp2";
    /// 10 to a power.
    Exp10 = "llvm.intr.exp10";
    /// The natural logarithm.
    Log = "llvm.intr.log";
    /// The logarithm to base 2.
    Log2 = "llvm.intr.log2";
    /// The logarithm to base 10.
    Log10 = "llvm.intr.log10";
    /// The sine.
    Sin = "llvm.intr.sin";
    /// The cosine.
    Cos = "llvm.intr.cos";
    /// The tangent.
    Tan = "llvm.intr.tan";
    /// The arc sine.
    ASin = "llvm.intr.asin";
    /// The arc cosine.
    ACos = "llvm.intr.acos";
    /// The arc tangent.
    ATan = "llvm.intr.atan";
    /// The hyperbolic sine.
    Sinh = "llvm.intr.sinh";
    /// The hyperbolic cosine.
    Cosh = "llvm.intr.cosh";
    /// The hyperbolic tangent.
    Tanh = "llvm.intr.tanh";
}

on_floats! { (a, b) TWO;
    /// The magnitude of `a` with the sign of `b`.
    CopySign = "llvm.intr.copysign", Meaning::of::<math::CopySign>();
    /// The larger float. A NaN loses to a number.
    MaxNum = "llvm.intr.maxnum", Meaning::of::<arith::MaxNumF>();
    /// The smaller float. A NaN loses to a number.
    MinNum = "llvm.intr.minnum", Meaning::of::<arith::MinNumF>();
    /// The larger float. A NaN wins.
    Maximum = "llvm.intr.maximum", Meaning::of::<arith::MaximumF>();
    /// The smaller float. A NaN wins.
    Minimum = "llvm.intr.minimum", Meaning::of::<arith::MinimumF>();
    /// `a` to the power `b`.
    Pow = "llvm.intr.pow";
    /// The angle of the point (`b`, `a`).
    ATan2 = "llvm.intr.atan2";
}

on_floats! { (a, b, c) THREE;
    /// `a * b + c`, rounded once.
    Fma = "llvm.intr.fma", Meaning::of::<math::Fma>();
    /// `a * b + c`, rounded once or twice. It is an unmade choice, so it has no meaning.
    FMulAdd = "llvm.intr.fmuladd";
}

same_type! { INTS(input) {} ONE;
    /// Reverses the bits.
    BitReverse = "llvm.intr.bitreverse", BIT_REVERSE;
    /// Reverses the bytes.
    ByteSwap = "llvm.intr.bswap", BYTE_SWAP;
    /// Counts the set bits.
    CtPop = "llvm.intr.ctpop", Meaning::of::<math::CtPop>();
}

same_type! { INTS(input) { is_zero_poison = "is_zero_poison": One(BOOL_ATTR) } Syntax::Generic;
    /// Counts the zeros above the highest set bit.
    CountLeadingZeros = "llvm.intr.ctlz", Meaning::of::<math::CountLeadingZeros>();
    /// Counts the zeros below the lowest set bit.
    CountTrailingZeros = "llvm.intr.cttz", Meaning::of::<math::CountTrailingZeros>();
}

same_type! { INTS(input) { is_int_min_poison = "is_int_min_poison": One(BOOL_ATTR) } Syntax::Generic;
    /// The magnitude of a signed integer.
    Abs = "llvm.intr.abs", Meaning::of::<math::AbsI>();
}

same_type! { INTS(a, b) {} TWO;
    /// The larger signed integer.
    SMax = "llvm.intr.smax", Meaning::of::<arith::MaxSI>();
    /// The smaller signed integer.
    SMin = "llvm.intr.smin", Meaning::of::<arith::MinSI>();
    /// The larger unsigned integer.
    UMax = "llvm.intr.umax", Meaning::of::<arith::MaxUI>();
    /// The smaller unsigned integer.
    UMin = "llvm.intr.umin", Meaning::of::<arith::MinUI>();
    /// Adds signed integers, saturating.
    SAddSat = "llvm.intr.sadd.sat", SIGNED_ADD_SAT;
    /// Adds unsigned integers, saturating.
    UAddSat = "llvm.intr.uadd.sat", UNSIGNED_ADD_SAT;
    /// Subtracts signed integers, saturating.
    SSubSat = "llvm.intr.ssub.sat", SIGNED_SUB_SAT;
    /// Subtracts unsigned integers, saturating.
    USubSat = "llvm.intr.usub.sat", UNSIGNED_SUB_SAT;
    /// Shifts a signed integer left, saturating.
    SShlSat = "llvm.intr.sshl.sat", SIGNED_SHL_SAT;
    /// Shifts an unsigned integer left, saturating.
    UShlSat = "llvm.intr.ushl.sat", UNSIGNED_SHL_SAT;
}

same_type! { INTS(a, b, c) {} THREE;
    /// The high half of `a:b`, shifted left by `c` modulo the width.
    Fshl = "llvm.intr.fshl", FUNNEL_LEFT;
    /// The low half of `a:b`, shifted right by `c` modulo the width.
    Fshr = "llvm.intr.fshr", FUNNEL_RIGHT;
}

family! {
    {
        operands { a: One(INTS), b: One(INTS) }
        results { res: One(INTS) }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
        syntax: TWO,
    }
    /// -1, 0 or 1, as signed `a` is below, at or above `b`.
    SCmp = "llvm.intr.scmp", SIGNED_THREE_WAY;
    /// -1, 0 or 1, as unsigned `a` is below, at or above `b`.
    UCmp = "llvm.intr.ucmp", UNSIGNED_THREE_WAY;
}

family! {
    {
        operands { a: One(INTS), b: One(INTS) }
        results { res: One(AGGREGATE) }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
        verify: verify_with_overflow,
    }
    /// The wrapped signed sum, and whether it overflowed.
    SAddWithOverflow = "llvm.intr.sadd.with.overflow";
    /// The wrapped unsigned sum, and whether it overflowed.
    UAddWithOverflow = "llvm.intr.uadd.with.overflow";
    /// The wrapped signed difference, and whether it overflowed.
    SSubWithOverflow = "llvm.intr.ssub.with.overflow";
    /// The wrapped unsigned difference, and whether it overflowed.
    USubWithOverflow = "llvm.intr.usub.with.overflow";
    /// The wrapped signed product, and whether it overflowed.
    SMulWithOverflow = "llvm.intr.smul.with.overflow";
    /// The wrapped unsigned product, and whether it overflowed.
    UMulWithOverflow = "llvm.intr.umul.with.overflow";
}

fn verify_with_overflow(op: Op, ir: &Ir) -> Result<()> {
    let ty = operand_type(op, ir, 0);
    require_result(op, ir, StructType::literal(&[ty, bool_like(ty)]))
}

family! {
    { operands { val: One(FLOATS) } results { res: One(INTS) } effect: Effect::Pure, syntax: ONE, }
    /// The nearest `long`, ties away from zero.
    Lround = "llvm.intr.lround", ROUND_TO_INT;
    /// The nearest `long long`, ties away from zero.
    Llround = "llvm.intr.llround", ROUND_TO_INT;
    /// The nearest `long`, ties to even.
    Lrint = "llvm.intr.lrint", ROUND_EVEN_TO_INT;
    /// The nearest `long long`, ties to even.
    Llrint = "llvm.intr.llrint", ROUND_EVEN_TO_INT;
}

family! {
    {
        operands { val: One(FLOATS), power: One(INTS) }
        results { res: One(FLOATS) }
        attrs { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) }
        effect: Effect::Pure,
        syntax: like_a_call!("$val `,` $power"),
        verify: |op, ir| require_result(op, ir, operand_type(op, ir, 0)),
    }
    /// A float to an integer power, by multiplications in no stated order.
    PowI = "llvm.intr.powi";
    /// A float times 2 to an integer power.
    LoadExp = "llvm.intr.ldexp", SCALE_BY_POWER_OF_TWO;
}

family! {
    {
        operands { val: One(FLOATS) }
        results { res: One(AGGREGATE) }
        attrs { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) }
        effect: Effect::Pure,
        syntax: ONE,
        verify: verify_pair,
    }
    /// The fraction and the exponent of a float.
    FractionExp = "llvm.intr.frexp";
    /// The sine and the cosine.
    Sincos = "llvm.intr.sincos";
}

fn verify_pair(op: Op, ir: &Ir) -> Result<()> {
    let ty = operand_type(op, ir, 0);
    let pair = StructType::of(result_type(op, ir)).filter(|pair| pair.fields().len() == 2);
    let is_pair = pair.and_then(|pair| pair.field(0)) == Some(ty);
    require!(op, ir, is_pair, "result must be a struct of two fields that starts with {ty}");
    Ok(())
}

op! {
    /// Whether a float is in one of the classes that the mask `bit` names.
    pub IsFPClass = "llvm.intr.is.fpclass" {
        operands { input: One(FLOATS) }
        results { res: One(BOOLS) }
        attrs { bit = "bit": One(I32_ATTR) }
        effect: Effect::Pure,
        meaning: IS_IN_CLASS,
        type_rules: &[TypeRule::derived("res", "input", bool_like)],
    }
}

fn verify_reduction(op: Op, ir: &Ir) -> Result<()> {
    require_result(op, ir, lane(operand_type(op, ir, op.operand_count(ir) - 1)))
}

family! {
    {
        operands { input: One(VECTOR) }
        results { res: One(INT) }
        effect: Effect::Pure,
        verify: verify_reduction,
    }
    /// The sum of the lanes.
    VectorReduceAdd = "llvm.intr.vector.reduce.add";
    /// The product of the lanes.
    VectorReduceMul = "llvm.intr.vector.reduce.mul";
    /// The bitwise and of the lanes.
    VectorReduceAnd = "llvm.intr.vector.reduce.and";
    /// The bitwise or of the lanes.
    VectorReduceOr = "llvm.intr.vector.reduce.or";
    /// The bitwise exclusive or of the lanes.
    VectorReduceXor = "llvm.intr.vector.reduce.xor";
    /// The largest signed lane.
    VectorReduceSMax = "llvm.intr.vector.reduce.smax";
    /// The smallest signed lane.
    VectorReduceSMin = "llvm.intr.vector.reduce.smin";
    /// The largest unsigned lane.
    VectorReduceUMax = "llvm.intr.vector.reduce.umax";
    /// The smallest unsigned lane.
    VectorReduceUMin = "llvm.intr.vector.reduce.umin";
}

family! {
    {
        operands { input: One(VECTOR) }
        results { res: One(FLOAT) }
        attrs { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) }
        effect: Effect::Pure,
        syntax: ONE,
        verify: verify_reduction,
    }
    /// The largest lane. A NaN loses to a number.
    VectorReduceFMax = "llvm.intr.vector.reduce.fmax";
    /// The smallest lane. A NaN loses to a number.
    VectorReduceFMin = "llvm.intr.vector.reduce.fmin";
    /// The largest lane. A NaN wins.
    VectorReduceFMaximum = "llvm.intr.vector.reduce.fmaximum";
    /// The smallest lane. A NaN wins.
    VectorReduceFMinimum = "llvm.intr.vector.reduce.fminimum";
}

family! {
    {
        operands { start_value: One(FLOAT), input: One(VECTOR) }
        results { res: One(FLOAT) }
        attrs { fastmath_flags = "fastmathFlags": Optional(FAST_MATH) }
        effect: Effect::Pure,
        verify: verify_reduction,
    }
    /// Adds the lanes to a start value, in order unless `reassoc` is set.
    VectorReduceFAdd = "llvm.intr.vector.reduce.fadd";
    /// Multiplies a start value by the lanes, in order unless `reassoc` is set.
    VectorReduceFMul = "llvm.intr.vector.reduce.fmul";
}
