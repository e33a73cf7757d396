//! Integer comparisons, whichever dialect spells them.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Ir, Op, Type, Value};
use weftc_llvm as llvm;

/// How the bits of an integer are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub(crate) const BOTH: [Self; 2] = [Self::Signed, Self::Unsigned];
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub(crate) predicate: IntPredicate,
    pub(crate) left: Value,
    pub(crate) right: Value,
}

/// An ordering predicate, taken apart.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub(crate) sign: Sign,
    /// 1 if the left side is the lesser, and -1 if it is the greater.
    pub(crate) direction: i128,
    pub(crate) is_strict: bool,
}

impl Comparison {
    pub(crate) fn computed_by(ir: &Ir, op: Op) -> Option<Self> {
        if !op.is::<arith::CmpI>(ir) && !op.is::<llvm::ICmp>(ir) {
            return None;
        }
        let predicate = IntPredicate::from_attr(op.attr(ir, "predicate")?)?;
        Some(Self { predicate, left: op.operand(ir, 0), right: op.operand(ir, 1) })
    }

    /// The comparison that a flag stands for, negated or not.
    pub(crate) fn of(ir: &Ir, flag: Value) -> Option<Self> {
        match negation(ir, flag) {
            Some(plain) => Self::computed_by(ir, plain.defining_op()?).map(Self::negated),
            None => Self::computed_by(ir, flag.defining_op()?),
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self { predicate: self.predicate.inverse(), ..self }
    }

    pub(crate) fn swapped(self) -> Self {
        Self { predicate: self.predicate.swapped(), left: self.right, right: self.left }
    }

    /// `None` for `eq` and `ne`.
    pub(crate) fn order(self) -> Option<Order> {
        use IntPredicate::*;
        let (direction, is_strict) = match self.predicate {
            Eq | Ne => return None,
            Slt | Ult => (1, true),
            Sle | Ule => (1, false),
            Sgt | Ugt => (-1, true),
            Sge | Uge => (-1, false),
        };
        let sign = if self.predicate.is_signed() { Sign::Signed } else { Sign::Unsigned };
        Some(Order { sign, direction, is_strict })
    }
}

/// The flag that `flag` negates.
pub(crate) fn negation(ir: &Ir, flag: Value) -> Option<Value> {
    let op = flag.defined_by::<arith::XOrI>(ir)?;
    let negates = flag.ty(ir) == Type::bool() && op.operand(ir, 1).constant_int(ir)? != 0;
    negates.then(|| op.operand(ir, 0))
}
