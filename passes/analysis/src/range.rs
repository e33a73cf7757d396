//! Proves inequalities by replacing variables with their bounds, innermost first.

use weftc_core::Map;

use crate::poly::{Poly, Var};

/// How many substitutions one proof may try.
const PROOF_STEPS: u32 = 200;

/// `lower <= var` and `stride * var <= upper`.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub(crate) lower: Option<Poly>,
    pub(crate) upper: Option<Poly>,
    pub(crate) stride: i128,
}

impl Range {
    pub(crate) const UNBOUNDED: Self = Self { lower: None, upper: None, stride: 1 };

    pub(crate) fn between(lower: i128, upper: i128) -> Self {
        Self { lower: Some(Poly::constant(lower)), upper: Some(Poly::constant(upper)), stride: 1 }
    }

    pub(crate) fn renamed(&self, rename: impl Fn(Var) -> Var) -> Self {
        let rename = |bound: &Option<Poly>| bound.as_ref().map(|poly| poly.renamed(&rename));
        Self { lower: rename(&self.lower), upper: rename(&self.upper), stride: self.stride }
    }

    /// Takes each bound of `other` that is missing here or known to be tighter.
    fn narrow(&mut self, other: Range) {
        let gain = |new: &Option<Poly>, old: &Option<Poly>| {
            new.as_ref()?.sub(old.as_ref()?)?.as_constant()
        };
        if self.lower.is_none() || gain(&other.lower, &self.lower).is_some_and(|gain| gain > 0) {
            self.lower = other.lower;
        }
        let is_tighter = self.stride == other.stride
            && gain(&other.upper, &self.upper).is_some_and(|gain| gain < 0);
        if self.upper.is_none() || is_tighter {
            (self.upper, self.stride) = (other.upper, other.stride);
        }
    }
}

/// What is known about each variable.
#[derive(Clone, Default, Debug)]
pub(crate) struct Ranges(pub(crate) Map<Var, Range>);

impl Ranges {
    pub(crate) fn narrow(&mut self, var: Var, range: Range) {
        self.0.entry(var).or_insert(Range::UNBOUNDED).narrow(range);
    }

    /// Records `0 <= poly`, where that bounds a single variable by a constant.
    pub(crate) fn assume_non_negative(&mut self, poly: &Poly) {
        let [(monomial, sign)] = poly.variable_terms() else { return };
        let constant = poly.constant_term();
        let range = match (&monomial[..], sign) {
            ([_], 1) => Range { lower: Some(Poly::constant(-constant)), ..Range::UNBOUNDED },
            ([_], -1) => Range { upper: Some(Poly::constant(constant)), ..Range::UNBOUNDED },
            _ => return,
        };
        self.narrow(monomial[0], range);
    }

    pub(crate) fn proves_at_least(&self, poly: &Poly, least: i128) -> bool {
        poly.offset(-least).is_some_and(|poly| self.non_negative(&poly, &mut { PROOF_STEPS }))
    }

    pub(crate) fn proves_between(&self, poly: &Poly, least: i128, most: i128) -> bool {
        self.proves_at_least(poly, least) && self.proves_at_least(&poly.negated(), -most)
    }

    fn non_negative(&self, poly: &Poly, steps: &mut u32) -> bool {
        let Some(var) = poly.last_var() else { return poly.constant_term() >= 0 };
        let (Some(range), Some(left)) = (self.0.get(&var), steps.checked_sub(1)) else {
            return false;
        };
        *steps = left;
        let (factor, rest) = poly.split(var);
        let least = if self.non_negative(&factor, steps) {
            range.lower.as_ref().and_then(|lower| factor.mul(lower))
        } else if self.non_negative(&factor.negated(), steps) {
            range.upper.as_ref().and_then(|upper| match upper.as_constant() {
                Some(upper) => factor.scaled(upper.div_euclid(range.stride)),
                None => factor.divided(range.stride)?.mul(upper),
            })
        } else {
            None
        };
        least
            .and_then(|least| least.add(&rest))
            .is_some_and(|least| self.non_negative(&least, steps))
    }
}
