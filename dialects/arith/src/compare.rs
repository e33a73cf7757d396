//! Comparison and selection.

use weftc_core::{
    Effect, Ir, Op, Result, Type,
    declare::{Syntax, TypeRule, constraints::ANY},
    eval::{Meaning, Scalar},
    fail, op,
    text::{OpParser, OpPrinter, OpState},
};

use crate::{
    FloatPredicate, IntPredicate,
    constraints::{
        BOOL_LIKE, FAST_MATH, FLOAT_LIKE, FLOAT_PREDICATE, INT_LIKE, INT_PREDICATE, bool_like,
    },
    float::value,
};

const COMPARISON_TYPES: &[TypeRule] = &[TypeRule::derived("result", "lhs", bool_like)];

op! {
    /// Compares two integers.
    pub CmpI = "arith.cmpi" {
        operands { lhs: One(INT_LIKE), rhs: One(INT_LIKE) }
        results { result: One(BOOL_LIKE) }
        attrs { predicate = "predicate": One(INT_PREDICATE) }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
        syntax: Syntax::Format("$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"),
        meaning: Meaning::new(|signature, [a, b, _]| {
            Ok(IntPredicate::ALL[usize::from(signature.mode)].holds(signature.operand, a, b).into())
        })
        .with_mode("predicate"),
        type_rules: COMPARISON_TYPES,
    }

    /// Compares two floats.
    pub CmpF = "arith.cmpf" {
        operands { lhs: One(FLOAT_LIKE), rhs: One(FLOAT_LIKE) }
        results { result: One(BOOL_LIKE) }
        attrs {
            predicate = "predicate": One(FLOAT_PREDICATE),
            fastmath = "fastmath": Optional(FAST_MATH),
        }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
        syntax: Syntax::Format(
            "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)"
        ),
        meaning: Meaning::new(|signature, [a, b, _]| {
            let (a, b) = (value(signature.operand, a), value(signature.operand, b));
            Ok(FloatPredicate::ALL[usize::from(signature.mode)].holds(a, b).into())
        })
        .with_mode("predicate"),
        type_rules: COMPARISON_TYPES,
    }

    /// Chooses one of two values, whole or element by element.
    pub Select = "arith.select" {
        operands { condition: One(BOOL_LIKE), true_value: One(ANY), false_value: One(ANY) }
        results { result: One(ANY) }
        effect: Effect::Pure,
        syntax: Syntax::Custom { parse: parse_select, print: print_select },
        verify: verify_select,
        meaning: Meaning::new(|_, [condition, a, b]| Ok(if condition != 0 { a } else { b })),
        type_rules: &[TypeRule::same("true_value", "result"), TypeRule::same("false_value", "result")],
    }
}

const SELECT_OPERANDS: &str = "$condition `,` $true_value `,` $false_value attr-dict `:`";

fn parse_select<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, SELECT_OPERANDS)?;
    let first = p.ty()?;
    let (condition, result) = if p.eat(",") { (first, p.ty()?) } else { (Type::bool(), first) };
    op.types("condition", [condition]);
    op.types("result", [result]);
    Ok(())
}

fn print_select(p: &mut OpPrinter, op: Op) {
    let (condition, result) = (op.operand(p.ir, 0).ty(p.ir), op.result(p.ir, 0).ty(p.ir));
    p.format(op, SELECT_OPERANDS).str(" ");
    if condition != Type::bool() {
        p.ty(condition).str(", ");
    }
    p.ty(result);
}

fn verify_select(op: Op, ir: &Ir) -> Result<()> {
    let (condition, result) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    if condition != Type::bool() && condition != bool_like(result) {
        fail!(
            op.loc(ir),
            "the condition of `arith.select` must be i1 or have the shape of {result}, but is {condition}"
        );
    }
    Ok(())
}

impl IntPredicate {
    /// Compares two integers of type `ty`, given as their zero-extended bits.
    #[inline]
    pub fn holds(self, ty: Scalar, a: u64, b: u64) -> bool {
        let (signed_a, signed_b) = (ty.sign_extend(a), ty.sign_extend(b));
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Slt => signed_a < signed_b,
            Self::Sle => signed_a <= signed_b,
            Self::Sgt => signed_a > signed_b,
            Self::Sge => signed_a >= signed_b,
            Self::Ult => a < b,
            Self::Ule => a <= b,
            Self::Ugt => a > b,
            Self::Uge => a >= b,
        }
    }
}

impl FloatPredicate {
    #[inline]
    pub fn holds(self, a: f64, b: f64) -> bool {
        let unordered = a.is_nan() || b.is_nan();
        match self {
            Self::False => false,
            Self::Oeq => a == b,
            Self::Ogt => a > b,
            Self::Oge => a >= b,
            Self::Olt => a < b,
            Self::Ole => a <= b,
            Self::One => !unordered && a != b,
            Self::Ord => !unordered,
            Self::Ueq => unordered || a == b,
            Self::Ugt => unordered || a > b,
            Self::Uge => unordered || a >= b,
            Self::Ult => unordered || a < b,
            Self::Ule => unordered || a <= b,
            Self::Une => a != b,
            Self::Uno => unordered,
            Self::True => true,
        }
    }
}
