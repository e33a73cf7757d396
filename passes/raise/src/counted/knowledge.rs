//! What is known of integers on entry to a loop, from their ops and from the guards around it.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Builder, Ir, Op, Type, Value};
use weftc_llvm::DataLayout;
use weftc_structured::scf;

use super::linear::{Atom, Interval, Linear, restate, width};
use crate::{
    emit::{Emit, is_pointer},
    order::{Comparison, Sign},
};

/// How many ops a question looks through.
const DEPTH: u32 = 4;
/// How many of the nearest guards count.
const MAX_FACTS: usize = 24;

pub(super) struct Knowledge<'a> {
    pub(super) layout: &'a DataLayout,
    facts: Vec<Comparison>,
    /// Forms that the facts show not to be negative.
    slack: Vec<Linear>,
    /// Values ahead of the loop, by their forms, so that none is computed a second time.
    spelled: Vec<(Linear, Value)>,
}

impl<'a> Knowledge<'a> {
    pub(super) fn before(ir: &Ir, layout: &'a DataLayout, op: Op) -> Self {
        let mut known = Self { layout, facts: vec![], slack: vec![], spelled: vec![] };
        for (inner, outer) in [op].into_iter().chain(op.ancestors(ir)).zip(op.ancestors(ir)) {
            if outer.is::<scf::If>(ir) {
                let holds = inner.block(ir) == outer.region(ir, 0).entry(ir);
                Comparison::implied(ir, outer.operand(ir, 0), holds, &mut known.facts);
            } else if let Some(counted) = outer.cast::<scf::For>(ir) {
                use IntPredicate::*;
                let left = counted.induction_variable(ir);
                let predicates = if counted.is_unsigned(ir) { [Uge, Ult] } else { [Sge, Slt] };
                let bounds = predicates.into_iter().zip(outer.operands(ir));
                known.facts.extend(bounds.map(|(predicate, right)| Comparison {
                    predicate,
                    left,
                    right,
                }));
            }
        }
        known.facts.retain(|fact| width(fact.left.ty(ir)).is_some());
        known.facts.truncate(MAX_FACTS);
        for fact in known.facts.clone() {
            let Some(order) = fact.order() else { continue };
            let [left, right] =
                [fact.left, fact.right].map(|side| known.exact(ir, (side, order.sign)));
            known.slack.push(&(&(&right - &left) * order.direction) + -i128::from(order.is_strict));
        }
        // A fact may speak of values in an arm that has ended.
        known.spelled.clear();
        known
    }

    /// The integer that an atom is, in terms of values as early as can be proved.
    pub(super) fn exact(&mut self, ir: &Ir, atom: Atom) -> Linear {
        self.expand(ir, atom, DEPTH)
    }

    fn expand(&mut self, ir: &Ir, atom @ (value, sign): Atom, depth: u32) -> Linear {
        let limits = Interval::of_type(value.ty(ir), sign);
        if let Some(constant) = value.constant_int(ir) {
            return Linear::constant(limits.wrap(constant));
        }
        let restated = restate(ir, self.layout, atom).filter(|restated| {
            depth > 0 && (restated.is_exact || limits.holds(self.interval(ir, &restated.form)))
        });
        let form = restated.map(|r| r.form.substitute(|atom| self.expand(ir, atom, depth - 1)));
        let form = form.filter(Linear::is_small).unwrap_or_else(|| {
            // Where the two readings agree, one of them stands for both.
            let agree = self.bounds(ir, value, DEPTH)[Sign::Signed as usize].low >= 0;
            Linear::atom(value, if agree { Sign::Signed } else { sign })
        });
        self.spelled.push((form.clone(), value));
        form
    }

    pub(super) fn interval(&self, ir: &Ir, form: &Linear) -> Interval {
        form.interval(|(value, sign)| self.bounds(ir, value, DEPTH)[sign as usize])
    }

    pub(super) fn is_at_least(&self, ir: &Ir, form: &Linear, least: i128) -> bool {
        let shown_by = |slack: &Linear| self.interval(ir, &(form - slack)).low >= least;
        shown_by(&Linear::default()) || self.slack.iter().any(shown_by)
    }

    /// A value's interval under each [`Sign`].
    fn bounds(&self, ir: &Ir, value: Value, depth: u32) -> [Interval; 2] {
        let limits = Sign::BOTH.map(|sign| Interval::of_type(value.ty(ir), sign));
        if let Some(constant) = value.constant_int(ir) {
            return limits
                .map(|all| Interval { low: all.wrap(constant), high: all.wrap(constant) });
        }
        if depth == 0 || is_pointer(value.ty(ir)) {
            return limits;
        }
        let mut bounds = self.bounds_from_op(ir, value, limits, depth - 1);
        let facts = self.facts.iter().flat_map(|&fact| [fact, fact.swapped()]);
        for fact in facts.filter(|fact| fact.left == value) {
            let other = self.bounds(ir, fact.right, (depth - 1).min(1));
            for ((own, other), sign) in bounds.iter_mut().zip(other).zip(Sign::BOTH) {
                match fact.order() {
                    Some(order) if order.sign != sign => {}
                    Some(order) if order.direction > 0 => {
                        own.high = own.high.min(other.high - i128::from(order.is_strict));
                    }
                    Some(order) => own.low = own.low.max(other.low + i128::from(order.is_strict)),
                    None if fact.predicate == IntPredicate::Eq => *own = own.meet(other),
                    None if other.low == other.high => {
                        own.low += i128::from(own.low == other.low);
                        own.high -= i128::from(own.high == other.low);
                    }
                    None => {}
                }
            }
        }
        let [signed, unsigned] = bounds;
        if signed.low >= 0 || unsigned.high <= limits[0].high {
            bounds = [signed.meet(unsigned); 2];
        }
        bounds
    }

    fn bounds_from_op(
        &self,
        ir: &Ir,
        value: Value,
        limits: [Interval; 2],
        depth: u32,
    ) -> [Interval; 2] {
        let Some(op) = value.defining_op() else { return limits };
        let is_word = |operand: &Value| width(operand.ty(ir)).is_some();
        let restated = Sign::BOTH.map(|sign| restate(ir, self.layout, (value, sign)));
        let name = op.def(ir).name;
        let is_bounding =
            name.starts_with("arith.m") || ["arith.andi", "arith.shrui"].contains(&name);
        let operands = op.operands(ir);
        if (restated[0].is_none() && !is_bounding) || !operands.iter().all(is_word) {
            return limits;
        }
        let known: Vec<_> =
            operands.iter().map(|&operand| self.bounds(ir, operand, depth)).collect();
        let of_atom = |(value, sign): Atom| match operands.iter().position(|&own| own == value) {
            Some(index) => known[index][sign as usize],
            None => Interval::of_type(value.ty(ir), sign),
        };
        let mut bounds = limits;
        for (own, restated) in bounds.iter_mut().zip(restated) {
            let Some(restated) = restated else { continue };
            let interval = restated.form.interval(of_atom);
            if restated.is_exact || own.holds(interval) {
                *own = own.meet(interval);
            }
        }
        if let [left, right] = known[..] {
            let pick = |sign: usize, pick: fn(i128, i128) -> i128| Interval {
                low: pick(left[sign].low, right[sign].low),
                high: pick(left[sign].high, right[sign].high),
            };
            match name {
                "arith.maxsi" => bounds[0] = pick(0, i128::max),
                "arith.minsi" => bounds[0] = pick(0, i128::min),
                "arith.maxui" => bounds[1] = pick(1, i128::max),
                "arith.minui" => bounds[1] = pick(1, i128::min),
                "arith.andi" => bounds[1].high = pick(1, i128::min).high,
                "arith.shrui" => {
                    bounds[1].low = left[1].low >> right[1].high.clamp(0, 64);
                    bounds[1].high = left[1].high >> right[1].low.clamp(0, 64);
                }
                _ => {}
            }
        }
        bounds
    }

    /// A value of type `ty` with the low bits of `form`.
    pub(super) fn spell(&self, b: &mut Builder, form: &Linear, ty: Type) -> Value {
        if let Some(constant) = form.as_constant() {
            return b.int(constant, ty);
        }
        let existing = |ir: &Ir, form: &Linear| {
            let mut spelled = self.spelled.iter().rev();
            spelled.find(|(own, value)| own == form && value.ty(ir) == ty).map(|&(_, value)| value)
        };
        if let Some(value) = existing(b.ir, form) {
            return value;
        }
        let mut terms = form.terms.clone();
        terms.sort_by_key(|&(_, factor)| factor < 0);
        let mut constant = form.constant;
        let mut sum = (terms[0].1 < 0).then(|| b.int(std::mem::take(&mut constant), ty));
        for ((value, sign), factor) in terms {
            let mut term = existing(b.ir, &Linear::atom(value, sign))
                .unwrap_or_else(|| b.resize(value, ty, sign == Sign::Signed));
            let size = factor.unsigned_abs();
            if !size.is_power_of_two() || Some(size.ilog2()) >= width(ty) {
                term = b.with_constant::<arith::MulI>(term, factor.abs());
            } else if size > 1 {
                term = b.with_constant::<arith::ShLI>(term, size.ilog2());
            }
            sum = Some(match sum {
                None => term,
                Some(sum) if factor < 0 => b.binary::<arith::SubI>(sum, term),
                Some(sum) => b.binary::<arith::AddI>(sum, term),
            });
        }
        let sum = sum.expect("the form has a term");
        if constant == 0 { sum } else { b.with_constant::<arith::AddI>(sum, constant) }
    }
}
