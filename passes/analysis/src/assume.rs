//! What guards, loop bounds, minima and maxima say about the values that they involve.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Op, OpView, Region, Value};
use weftc_structured::scf;

use crate::{
    expand::{Expander, Sign, keeps_value},
    poly::{Poly, Var},
    without_poison_flags,
};

/// How deep a condition, or a chain of flags, is followed.
const MAX_NESTING: u32 = 6;

impl Expander<'_> {
    /// Records what holds whenever `region` runs.
    pub(crate) fn enter(&mut self, region: Region) {
        let (ir, op) = (self.ir, region.parent_op(self.ir));
        let is_first = region == op.region(ir, 0);
        if op.is::<scf::If>(ir) {
            self.assume_outcome(op.operand(ir, 0), is_first);
            self.assume(op.operand(ir, 0), is_first, MAX_NESTING);
        } else if let Some(counted) = op.cast::<scf::For>(ir) {
            self.enter_counted(counted);
        } else if let Some(tested) = op.cast::<scf::While>(ir).filter(|_| !is_first) {
            self.assume(tested.condition_op(ir).operand(ir, 0), true, MAX_NESTING);
        }
    }

    /// Records that the loop runs, and how far.
    fn enter_counted(&mut self, counted: scf::For) -> Option<()> {
        let ir = self.ir;
        let sign = Sign::of_counter(ir, counted);
        let bounds = [0, 1, 2].map(|index| self.expand(counted.operand(ir, index), sign));
        // A word with its top bit set expands to a negative number.
        let is_misread = |bound| self.knowledge.facts.proves_at_most(bound, -1);
        if sign == Sign::Unsigned && bounds.iter().any(is_misread) {
            return None;
        }
        let [start, limit, step] = bounds;
        let (span, iteration) = (limit.sub(&start)?, Poly::var(self.iteration(*counted)));
        let (_, most) = sign.extent(self.width(counted.step(ir)));
        self.assume_at_least(&step, 1);
        if step.as_constant().is_none() {
            self.assume_at_least(&step.negated(), -most);
            self.assume_at_least(&span.sub(&iteration)?, 1);
        }
        self.assume_at_least(&span.sub(&step.mul(&iteration)?)?, 1);
        Some(())
    }

    fn assume(&mut self, condition: Value, holds: bool, nesting: u32) -> Option<()> {
        let (ir, op, nesting) = (self.ir, condition.defining_op()?, nesting.checked_sub(1)?);
        let (def, operands) = (without_poison_flags(op.def(ir)), op.operands(ir));
        let truth = |index: usize| operands[index].constant_int(ir).map(|bits| bits != 0);
        if def == arith::CmpI::DEF {
            let predicate = IntPredicate::from_attr(op.attr(ir, "predicate")?)?;
            let predicate = if holds { predicate } else { predicate.inverse() };
            return self.assume_comparison(predicate, operands[0], operands[1]);
        }
        let implied = if def == if holds { arith::AndI::DEF } else { arith::OrI::DEF } {
            vec![(0, holds), (1, holds)]
        } else if def == arith::XOrI::DEF {
            vec![(0, holds != truth(1)?)]
        } else if def == arith::Select::DEF && truth(2) == Some(!holds) {
            vec![(0, true), (1, holds)]
        } else if def == arith::Select::DEF && truth(1) == Some(!holds) {
            vec![(0, false), (2, holds)]
        } else {
            return None;
        };
        for (index, holds) in implied {
            self.assume(operands[index], holds, nesting);
        }
        Some(())
    }

    fn assume_comparison(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<()> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        match predicate {
            Slt | Sle => self.assume_below(a, b, (predicate == Slt).into(), Sign::Signed),
            Sgt | Sge => self.assume_below(b, a, (predicate == Sgt).into(), Sign::Signed),
            Ult | Ule => self.assume_below(a, b, (predicate == Ult).into(), Sign::Unsigned),
            Ugt | Uge => self.assume_below(b, a, (predicate == Ugt).into(), Sign::Unsigned),
            Eq => {
                self.assume_below(a, b, 0, Sign::Signed);
                self.assume_below(b, a, 0, Sign::Signed)
            }
            Ne => {
                let gap = self.expand(a, Sign::Signed).sub(&self.expand(b, Sign::Signed))?;
                let mut sides = [gap.negated(), gap].into_iter();
                let side = sides.find(|side| self.knowledge.facts.proves_at_least(side, 0))?;
                self.assume_at_least(&side, 1);
                Some(())
            }
        }
    }

    /// Records `low + gap <= high`.
    fn assume_below(&mut self, low: Value, high: Value, gap: i128, sign: Sign) -> Option<()> {
        let ceiling = self.no_less_than(high, sign, MAX_NESTING)?;
        // One unsigned comparison is the usual test for `0 <= low < high`.
        if sign == Sign::Unsigned
            && self.clears_top_bit(&ceiling, high)
            && let Some(signed) = self.no_less_than(low, Sign::Signed, MAX_NESTING)
        {
            self.assume_at_least(&signed, 0);
        }
        let floor = self.no_more_than(low, sign, MAX_NESTING)?;
        self.assume_at_least(&ceiling.sub(&floor)?, gap);
        Some(())
    }

    /// Bounds `var`, which is the result of `op` read with `sign`, if that is a minimum or maximum.
    pub(crate) fn assume_extremum(&mut self, op: Op, var: Var, sign: Sign) -> Option<()> {
        let (def, result) = (op.def(self.ir), Poly::var(var));
        let is_minimum = def == arith::MinSI::DEF || def == arith::MinUI::DEF;
        let own = extremum_sign(def)?;
        // A signed reading never exceeds the unsigned one, so an unsigned minimum bounds both.
        if own != sign && def != arith::MinUI::DEF {
            return None;
        }
        let mut are_non_negative = true;
        for operand in op.operands(self.ir) {
            if !is_minimum {
                if let Some(floor) = self.no_more_than(operand, own, MAX_NESTING) {
                    self.assume_at_least(&result.sub(&floor)?, 0);
                }
                continue;
            }
            if let Some(ceiling) = self.no_less_than(operand, own, MAX_NESTING) {
                self.assume_at_least(&ceiling.sub(&result)?, 0);
                if own == Sign::Unsigned && self.clears_top_bit(&ceiling, operand) {
                    self.assume_at_least(&result, 0);
                }
            }
            let floor = self.no_more_than(operand, Sign::Signed, MAX_NESTING);
            are_non_negative &=
                floor.is_some_and(|it| self.knowledge.facts.proves_at_least(&it, 0));
        }
        if is_minimum && are_non_negative {
            self.assume_at_least(&result, 0);
        }
        Some(())
    }

    fn clears_top_bit(&self, ceiling: &Poly, value: Value) -> bool {
        self.knowledge.facts.proves_at_most(ceiling, Sign::Signed.extent(self.width(value)).1)
    }

    /// The expansion of `value`, if it is at least the value. That of a word is right only modulo
    /// 2^64, and a word that is compared may be a hash and no address.
    fn no_less_than(&mut self, value: Value, sign: Sign, nesting: u32) -> Option<Poly> {
        let (poly, width) = (self.expand(value, sign), self.width(value));
        let is_bound = width < 64
            || self.knowledge.facts.proves_at_least(&poly, sign.extent(width).0)
            || self.is_exact_by_flags(value, sign, nesting);
        is_bound.then_some(poly)
    }

    fn no_more_than(&mut self, value: Value, sign: Sign, nesting: u32) -> Option<Poly> {
        let (poly, width) = (self.expand(value, sign), self.width(value));
        let is_bound = width < 64
            || self.knowledge.facts.proves_at_most(&poly, sign.extent(width).1)
            || self.is_exact_by_flags(value, sign, nesting);
        is_bound.then_some(poly)
    }

    fn is_exact_by_flags(&mut self, value: Value, sign: Sign, nesting: u32) -> bool {
        let (ir, (least, most)) = (self.ir, sign.extent(64));
        let flagged = value.defining_op().filter(|&op| nesting > 0 && keeps_value(ir, op, sign));
        flagged.is_some_and(|op| {
            op.operands(ir).into_iter().all(|operand| {
                let poly = self.expand(operand, sign);
                self.knowledge.facts.proves_between(&poly, least, most)
                    || self.is_exact_by_flags(operand, sign, nesting - 1)
            })
        })
    }
}

/// How a minimum or a maximum reads its operands.
pub(crate) fn extremum_sign(def: &weftc_core::OpDef) -> Option<Sign> {
    if [arith::MinSI::DEF, arith::MaxSI::DEF].contains(&def) {
        Some(Sign::Signed)
    } else {
        [arith::MinUI::DEF, arith::MaxUI::DEF].contains(&def).then_some(Sign::Unsigned)
    }
}
