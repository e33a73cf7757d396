//! Linear forms over what varies during a launch, and their bounds in numbers that the host has.

use std::collections::{BTreeMap, BTreeSet};

use weftc_core::{Ir, Map, Op, Set, Value};
use weftc_llvm::DataLayout;
use weftc_structured::SpatialRegion;

use super::{
    expand::Reading,
    term::{Atoms, Floors, Operator, Term},
};

/// The steps that one access may take, and how deep they may nest. Past them nothing is known.
pub(super) const FUEL: u32 = 20_000;
const MAX_DEPTH: u32 = 96;

/// The first number is no greater than the second.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct AtMost(pub(super) Term, pub(super) Term);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Lower,
    Upper,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Lower, Self::Upper];

    pub(super) fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A term, plus terms times variables. One with no variable is *fixed*.
#[derive(Clone, PartialEq, Default)]
pub(super) struct Form {
    pub(super) base: Term,
    pub(super) factors: BTreeMap<usize, Term>,
    /// It is right only on launches where these hold.
    pub(super) needs: BTreeSet<AtMost>,
}

impl From<Term> for Form {
    fn from(base: Term) -> Self {
        Self { base, ..Self::default() }
    }
}

impl Form {
    pub(super) fn number(number: i128) -> Self {
        Term::number(number).into()
    }

    pub(super) fn is_fixed(&self) -> bool {
        self.factors.is_empty()
    }

    pub(super) fn as_number(&self) -> Option<i128> {
        self.base.as_number().filter(|_| self.is_fixed() && self.needs.is_empty())
    }

    /// `self + other * by`.
    pub(super) fn plus(mut self, other: &Self, by: i128) -> Self {
        self.base = self.base.plus(&other.base, by);
        for (&variable, factor) in &other.factors {
            let own = self.factors.entry(variable).or_default();
            *own = std::mem::take(own).plus(factor, by);
        }
        self.factors.retain(|_, factor| factor.as_number() != Some(0));
        self.needing(other)
    }

    pub(super) fn offset(self, by: i128) -> Self {
        self.plus(&Self::number(by), 1)
    }

    pub(super) fn scaled(&self, by: i128) -> Self {
        Self::default().plus(self, by)
    }

    /// The quotient, if `divisor` divides every coefficient.
    pub(super) fn divided(&self, divisor: i128) -> Option<Self> {
        let mut quotient = self.clone();
        for term in quotient.factors.values_mut().chain([&mut quotient.base]) {
            *term = term.divided(divisor)?;
        }
        Some(quotient)
    }

    pub(super) fn needing(mut self, other: &Self) -> Self {
        self.needs.extend(other.needs.iter().cloned());
        self
    }
}

/// What is known at one point of the region.
#[derive(Clone, Default)]
pub(super) struct View {
    /// Each variable's lower and upper bounds. They all hold, and name only earlier variables.
    pub(super) variables: Vec<[Vec<Form>; 2]>,
    pub(super) floors: Floors,
    pub(super) known: Map<(Value, Reading), Form>,
    /// The values that nothing is known about but their type.
    pub(super) leaves: Map<Value, Form>,
    /// The chosen pointers for which one case is being looked at.
    pub(super) copies: Map<Value, Form>,
    /// For each loop, the number of the iteration, and that of the last one.
    pub(super) iterations: Map<Op, (Form, Option<Form>)>,
}

/// Finds bounds for the values of one region.
pub(crate) struct Bounds<'a> {
    pub(super) ir: &'a Ir,
    pub(super) layout: &'a DataLayout,
    pub(super) region: SpatialRegion,
    /// The values that the host can compute too.
    pub(super) invariants: Set<Value>,
    pub(super) atoms: Atoms,
    pub(super) view: View,
    /// The carried values whose steps are being worked out.
    pub(super) open: Set<Value>,
    pub(super) fuel: u32,
    pub(super) depth: u32,
}

impl Bounds<'_> {
    /// Runs one step of a recursion, if the budget allows.
    pub(super) fn step<T>(&mut self, run: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// The fixed bounds of what `find` gives from another point of view.
    pub(super) fn seen_from(
        &mut self,
        view: View,
        find: impl FnOnce(&mut Self) -> Option<Form>,
    ) -> [Option<Form>; 2] {
        let own = std::mem::replace(&mut self.view, view);
        let ends = find(self).map(|form| self.ends(&form));
        self.view = own;
        ends.unwrap_or_default()
    }

    pub(super) fn variable(&mut self, bounds: [impl IntoIterator<Item = Form>; 2]) -> Form {
        let index = self.view.variables.len();
        self.view.variables.push(bounds.map(Vec::from_iter));
        Form { factors: [(index, Term::number(1))].into(), ..Form::default() }
    }

    /// Some number between two bounds.
    pub(super) fn between(&mut self, ends: [Option<Form>; 2]) -> Form {
        match ends {
            [Some(lower), Some(upper)] if lower == upper => lower,
            ends => self.variable(ends),
        }
    }

    pub(super) fn ends(&mut self, form: &Form) -> [Option<Form>; 2] {
        Side::BOTH.map(|side| self.bound(form.clone(), side))
    }

    /// A fixed bound, found by replacing each variable with one of its own, the latest first.
    pub(super) fn bound(&mut self, mut rest: Form, side: Side) -> Option<Form> {
        let Some((variable, factor)) = rest.factors.pop_last() else {
            return (!rest.base.is_lost).then_some(rest);
        };
        let ends = match self.atoms.range_given(&factor, &self.view.floors) {
            [(0..), _] => vec![side],
            [_, ..=0] => vec![side.opposite()],
            _ => Side::BOTH.to_vec(),
        };
        let limits = self.view.variables[variable].clone();
        // What cannot cancel against the rest is bounded apart, so that the rest is bounded once.
        let is_apart = ends.iter().flat_map(|&end| &limits[end as usize]).all(Form::is_fixed);
        let (apart, together) =
            if is_apart { (rest, Form::default()) } else { (Form::default(), rest) };
        self.step(|this| {
            let mut reaches = Vec::new();
            for end in ends {
                let mut candidates = Vec::new();
                for limit in &limits[end as usize] {
                    let replaced = this.times(limit, &factor).plus(&together, 1);
                    candidates.extend(this.bound(replaced, side));
                }
                reaches.push(this.extreme(side.opposite(), candidates)?);
            }
            let sum = this.extreme(side, reaches)?.plus(&apart, 1);
            this.bound(sum, side)
        })
    }

    /// The least or the greatest of some fixed forms.
    pub(super) fn extreme(
        &mut self,
        side: Side,
        forms: impl IntoIterator<Item = Form>,
    ) -> Option<Form> {
        let operator = if side == Side::Lower { Operator::Min } else { Operator::Max };
        forms.into_iter().reduce(|a, b| {
            let base = self.atoms.extreme(operator, &a.base, &b.base, &self.view.floors);
            Form { base, ..a }.needing(&b)
        })
    }

    /// Bounds that hold for whichever of several numbers is chosen.
    pub(super) fn hull(&mut self, choices: &[[Option<Form>; 2]]) -> [Option<Form>; 2] {
        Side::BOTH.map(|side| {
            let ends: Option<Vec<_>> =
                choices.iter().map(|ends| ends[side as usize].clone()).collect();
            self.extreme(side, ends?)
        })
    }

    fn times(&mut self, form: &Form, by: &Term) -> Form {
        let mut product = form.clone();
        for term in product.factors.values_mut().chain([&mut product.base]) {
            *term = self.atoms.product(term, by);
        }
        product.factors.retain(|_, factor| factor.as_number() != Some(0));
        product
    }

    pub(super) fn product(&mut self, a: &Form, b: &Form) -> Form {
        if b.is_fixed() {
            return self.times(a, &b.base).needing(b);
        } else if a.is_fixed() {
            return self.product(b, a);
        }
        let [Some(least), Some(most)] = self.ends(b) else { return self.between([None, None]) };
        let corners = [least, most].map(|end| {
            let scaled = self.product(a, &end);
            self.ends(&scaled)
        });
        let ends = self.hull(&corners);
        self.between(ends)
    }

    /// `form` on the launches where `low <= high`, for two fixed forms. `None` if there are none.
    pub(super) fn provided(&mut self, form: Form, low: &Form, high: &Form) -> Option<Form> {
        let mut form = form.needing(low).needing(high);
        let slack = high.base.clone().plus(&low.base, -1);
        match self.atoms.range_given(&slack, &self.view.floors) {
            _ if slack.is_lost => return None,
            [(0..), _] => {}
            [_, ..0] => return None,
            _ => _ = form.needs.insert(AtMost(low.base.clone(), high.base.clone())),
        }
        Some(form)
    }

    /// Records that `slack` is not negative here.
    pub(super) fn assume_slack(&mut self, mut slack: Form) {
        // A fact is not worth the risk that the test fails for it.
        if !slack.needs.is_empty() {
            return;
        }
        if let Some((variable, factor)) = slack.factors.pop_last() {
            match factor.as_number() {
                Some(1) => self.view.variables[variable][0].push(slack.scaled(-1)),
                Some(-1) => self.view.variables[variable][1].push(slack),
                _ => {}
            }
        } else if let [(&atom, 1)] = slack.base.parts.iter().collect::<Vec<_>>()[..] {
            let floor = self.view.floors.entry(atom).or_insert(-slack.base.constant);
            *floor = (*floor).max(-slack.base.constant);
        }
        self.view.known.retain(|_, form| form.needs.is_empty());
    }
}
