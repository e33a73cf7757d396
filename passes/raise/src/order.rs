//! Integer comparisons, whichever dialect spells them.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Definition, Ir, Op, OpView, Type, Value};
use weftc_llvm as llvm;
use weftc_structured::scf;

use crate::emit::{body, yielded};

/// How many ops are looked through to learn what a flag means.
const MAX_FLAG_OPS: usize = 16;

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

    /// Adds the comparisons that hold wherever `flag` is `holds`, and tells whether the converse is
    /// true as well.
    pub(crate) fn implied(ir: &Ir, flag: Value, holds: bool, found: &mut Vec<Self>) -> bool {
        let mut open = vec![(flag, holds)];
        let mut is_complete = true;
        for _ in 0..MAX_FLAG_OPS {
            let Some((flag, holds)) = open.pop() else { break };
            let Definition::Result(op, index) = flag.definition(ir) else {
                is_complete = false;
                continue;
            };
            let is_opposite = |lane: &Value| lane.constant_int(ir) == Some((!holds).into());
            if let Some(plain) = negation(ir, flag) {
                open.push((plain, !holds));
            } else if let Some(comparison) = Self::computed_by(ir, op) {
                found.push(if holds { comparison } else { comparison.negated() });
            } else if op.def(ir) == if holds { arith::AndI::DEF } else { arith::OrI::DEF } {
                open.extend(op.operands(ir).into_iter().map(|part| (part, holds)));
            } else if let Some(lanes) = lanes(ir, op, index)
                && let Some(opposite) = lanes.iter().position(is_opposite)
            {
                open.extend([(lanes[1 - opposite], holds), (op.operand(ir, 0), opposite == 1)]);
            } else {
                is_complete = false;
            }
        }
        is_complete && open.is_empty()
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

/// The two values that a select, or one result of an `scf.if`, chooses between.
pub(crate) fn lanes(ir: &Ir, op: Op, result: usize) -> Option<[Value; 2]> {
    if op.is::<scf::If>(ir) {
        return Some([0, 1].map(|arm| yielded(ir, body(ir, op, arm))[result]));
    }
    (op.is::<arith::Select>(ir) || op.is::<llvm::Select>(ir))
        .then(|| [1, 2].map(|index| op.operand(ir, index)))
}
