//! Inequalities that are known to hold, and proofs from them that eliminate variables innermost first.

use std::sync::Arc;

use crate::poly::{Monomial, Poly, Var};

/// How many eliminations one proof may try.
const PROOF_STEPS: u32 = 200;
/// A variable with this many bounds gains no more by deduction.
const MAX_BOUNDS: usize = 10;

/// `0 <= coefficient * scale * var + rest`, where `scale` and `rest` have only earlier variables.
#[derive(Debug)]
struct Bound {
    var: Var,
    coefficient: i128,
    scale: Monomial,
    rest: Poly,
    /// It only states the limit of a type, from which nothing worth keeping follows.
    is_extent: bool,
}

impl Bound {
    /// `0 <= poly` as a bound on its last variable.
    fn new(poly: &Poly, is_extent: bool) -> Option<Self> {
        let var = poly.last_var()?;
        let (factor, rest) = poly.clone().tightened().split(var);
        let (scale, coefficient) = factor.into_only_term()?;
        (!scale.contains(&var)).then_some(Self { var, coefficient, scale, rest, is_extent })
    }

    fn poly(&self) -> Option<Poly> {
        let monomial = self.scale.iter().copied().chain([self.var]).collect();
        Poly::term(monomial, self.coefficient).add(&self.rest)
    }

    /// Whether the two differ at most by a constant.
    fn is_parallel_to(&self, other: &Self) -> bool {
        (self.var, self.coefficient, &self.scale) == (other.var, other.coefficient, &other.scale)
            && self.rest.variable_terms() == other.rest.variable_terms()
    }

    /// What the two say of earlier variables, if they hold one variable from either side.
    fn resolved_with(&self, other: &Self) -> Option<Poly> {
        let are_opposed = self.var == other.var
            && self.scale == other.scale
            && self.coefficient.signum() != other.coefficient.signum();
        if !are_opposed || self.is_extent || other.is_extent {
            return None;
        }
        self.rest.scaled(other.coefficient.abs())?.add(&other.rest.scaled(self.coefficient.abs())?)
    }
}

/// What is known at one point of the program, or of two at once.
#[derive(Clone, Default, Debug)]
pub(crate) struct Facts {
    /// Proofs try the latest first.
    bounds: Vec<Arc<Bound>>,
    is_contradictory: bool,
}

impl Facts {
    /// Whether no execution gets here.
    pub(crate) fn is_contradictory(&self) -> bool {
        self.is_contradictory
    }

    /// Records the values that the type of `var` allows.
    pub(crate) fn confine(&mut self, var: Var, least: i128, most: i128) {
        for (coefficient, rest) in [(1, -least), (-1, most)] {
            let (scale, rest) = (Monomial::new(), Poly::constant(rest));
            self.record(Bound { var, coefficient, scale, rest, is_extent: true });
        }
    }

    /// Records `least <= poly`, and what follows for earlier variables.
    pub(crate) fn assume_at_least(&mut self, poly: &Poly, least: i128) {
        if let Some(poly) = poly.offset(-least) {
            self.assume(&poly, usize::MAX);
        }
    }

    fn assume(&mut self, poly: &Poly, room: usize) -> Option<()> {
        self.is_contradictory |= poly.as_constant().is_some_and(|constant| constant < 0);
        let bound = Bound::new(poly, false).filter(|it| self.bounds_of(it.var).count() < room)?;
        let bound = self.record(bound)?;
        let consequences: Vec<_> =
            self.bounds.iter().filter_map(|other| bound.resolved_with(other)).collect();
        for consequence in consequences {
            self.assume(&consequence, MAX_BOUNDS);
        }
        Some(())
    }

    /// Adds `bound`, unless it says nothing new.
    fn record(&mut self, bound: Bound) -> Option<Arc<Bound>> {
        if let Some(index) = self.bounds.iter().position(|old| old.is_parallel_to(&bound)) {
            let strength = |it: &Bound| (it.rest.constant_term(), it.is_extent);
            if strength(&self.bounds[index]) <= strength(&bound) {
                return None;
            }
            self.bounds.remove(index);
        }
        self.bounds.push(Arc::new(bound));
        self.bounds.last().cloned()
    }

    /// Adds what `other` knows, with its variables renamed in a way that keeps their order.
    pub(crate) fn merge(&mut self, other: &Self, rename: impl Fn(Var) -> Var) {
        self.is_contradictory |= other.is_contradictory;
        for bound in &other.bounds {
            let var = rename(bound.var);
            if var != bound.var || bound.is_extent {
                let scale = bound.scale.iter().map(|&var| rename(var)).collect();
                self.record(Bound { var, scale, rest: bound.rest.renamed(&rename), ..**bound });
            } else if !self.bounds.iter().any(|own| Arc::ptr_eq(own, bound))
                && let Some(poly) = bound.poly()
            {
                self.assume(&poly, usize::MAX);
            }
        }
    }

    fn bounds_of(&self, var: Var) -> impl Iterator<Item = &Bound> {
        self.bounds.iter().rev().map(|bound| &**bound).filter(move |bound| bound.var == var)
    }

    pub(crate) fn proves_at_least(&self, poly: &Poly, least: i128) -> bool {
        let is_mentioned =
            |var| self.bounds.iter().any(|bound| bound.var == var || bound.rest.mentions(var));
        poly.vars().all(is_mentioned)
            && poly.offset(-least).is_some_and(|goal| self.proves(goal, &mut { PROOF_STEPS }))
    }

    pub(crate) fn proves_at_most(&self, poly: &Poly, most: i128) -> bool {
        self.proves_at_least(&poly.negated(), -most)
    }

    pub(crate) fn proves_between(&self, poly: &Poly, least: i128, most: i128) -> bool {
        self.proves_at_least(poly, least) && self.proves_at_most(poly, most)
    }

    /// Proves `0 <= goal` by taking from it a multiple of a bound that cancels its last variable.
    fn proves(&self, goal: Poly, steps: &mut u32) -> bool {
        let Some(var) = goal.last_var() else { return goal.constant_term() >= 0 };
        let Some(left) = steps.checked_sub(1) else { return false };
        *steps = left;
        let (factor, rest) = goal.tightened().split(var);
        let mut follows_from = |bound: &Bound| {
            let multiple = factor.divided(&bound.scale)?.scaled(bound.coefficient.signum())?;
            self.proves(multiple.clone(), steps).then_some(())?;
            // A multiple of `times` that is above `-times` is not negative.
            let times = bound.coefficient.abs();
            let left = rest.scaled(times)?.sub(&multiple.mul(&bound.rest)?)?.offset(times - 1)?;
            self.proves(left, steps).then_some(())
        };
        self.bounds_of(var).any(|bound| follows_from(bound).is_some())
    }
}
