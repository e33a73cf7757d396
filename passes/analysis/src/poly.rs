//! Small polynomials with integer coefficients.

use smallvec::SmallVec;

/// Past these a polynomial proves nothing that is worth its cost.
const MAX_TERMS: usize = 48;
const MAX_DEGREE: usize = 5;

/// A variable. Its bounds only mention variables that sort before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Var {
    /// How many loops round its definition it varies in.
    pub(crate) depth: u32,
    pub(crate) symbol: u32,
    /// Whether this is the later of two accesses' copy.
    pub(crate) is_sink: bool,
}

/// A sorted product of variables.
pub(crate) type Monomial = SmallVec<[Var; 2]>;

/// Terms sorted by monomial, none of them zero. Arithmetic gives `None` when it grows too large.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub(crate) struct Poly(Vec<(Monomial, i128)>);

impl Poly {
    pub(crate) fn constant(value: i128) -> Self {
        Self(if value == 0 { vec![] } else { vec![(Monomial::new(), value)] })
    }

    pub(crate) fn var(var: Var) -> Self {
        Self::term(Monomial::from_slice(&[var]), 1)
    }

    pub(crate) fn term(monomial: Monomial, coefficient: i128) -> Self {
        Self(vec![(monomial, coefficient)])
    }

    pub(crate) fn into_only_term(mut self) -> Option<(Monomial, i128)> {
        self.0.pop().filter(|_| self.0.is_empty())
    }

    fn collect(terms: impl IntoIterator<Item = (Monomial, i128)>) -> Option<Self> {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_unstable();
        let mut merged: Vec<(Monomial, i128)> = Vec::with_capacity(terms.len());
        for (monomial, coefficient) in terms {
            match merged.last_mut() {
                Some((last, sum)) if *last == monomial => *sum = sum.checked_add(coefficient)?,
                _ => merged.push((monomial, coefficient)),
            }
        }
        merged.retain(|&(_, coefficient)| coefficient != 0);
        let is_small =
            |(monomial, c): &(Monomial, i128)| monomial.len() <= MAX_DEGREE && *c != i128::MIN;
        (merged.len() <= MAX_TERMS && merged.iter().all(is_small)).then_some(Self(merged))
    }

    pub(crate) fn add(&self, other: &Self) -> Option<Self> {
        Self::collect(self.0.iter().chain(&other.0).cloned())
    }

    pub(crate) fn sub(&self, other: &Self) -> Option<Self> {
        self.add(&other.negated())
    }

    pub(crate) fn offset(&self, by: i128) -> Option<Self> {
        let constant = self.constant_term().checked_add(by).filter(|&sum| sum != i128::MIN)?;
        let mut sum = Self::constant(constant);
        sum.0.extend_from_slice(self.variable_terms());
        Some(sum)
    }

    pub(crate) fn negated(&self) -> Self {
        Self(
            self.0.iter().map(|(monomial, coefficient)| (monomial.clone(), -coefficient)).collect(),
        )
    }

    pub(crate) fn mul(&self, other: &Self) -> Option<Self> {
        let mut terms = Vec::new();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                let mut monomial: Monomial = left.iter().chain(right).copied().collect();
                monomial.sort_unstable();
                terms.push((monomial, a.checked_mul(*b)?));
            }
        }
        Self::collect(terms)
    }

    pub(crate) fn scaled(&self, by: i128) -> Option<Self> {
        let scale = |(monomial, c): &(Monomial, i128)| {
            Some((monomial.clone(), c.checked_mul(by).filter(|&product| product != i128::MIN)?))
        };
        self.0.iter().filter(|_| by != 0).map(scale).collect::<Option<_>>().map(Self)
    }

    /// The quotient, if `divisor` divides every term.
    pub(crate) fn divided(&self, divisor: &Monomial) -> Option<Self> {
        divisor.iter().try_fold(self.clone(), |poly, &var| {
            let (factor, rest) = poly.split(var);
            rest.0.is_empty().then_some(factor)
        })
    }

    /// The greatest common divisor of the coefficients of its variables.
    pub(crate) fn period(&self) -> i128 {
        self.variable_terms().iter().map(|&(_, c)| c).fold(0, num_integer::gcd)
    }

    /// The polynomial with the least coefficients that is negative just where this one is.
    pub(crate) fn tightened(mut self) -> Self {
        let period = self.period();
        if period > 1 {
            self.0.iter_mut().for_each(|(_, c)| *c = c.div_euclid(period));
            self.0.retain(|&(_, coefficient)| coefficient != 0);
        }
        self
    }

    pub(crate) fn substituted(&self, var: Var, value: &Self) -> Option<Self> {
        if !self.mentions(var) {
            return Some(self.clone());
        }
        let (factor, rest) = self.split(var);
        factor.substituted(var, value)?.mul(value)?.add(&rest)
    }

    /// A polynomial that is equal modulo 2^`width`, with coefficients nearest to zero.
    pub(crate) fn wrapped(mut self, width: u32) -> Self {
        for (_, coefficient) in &mut self.0 {
            *coefficient = *coefficient << (128 - width) >> (128 - width);
        }
        self.0.retain(|&(_, coefficient)| coefficient != 0);
        self
    }

    pub(crate) fn renamed(&self, rename: impl Fn(Var) -> Var) -> Self {
        let rename_all = |(monomial, coefficient): &(Monomial, i128)| {
            let mut monomial: Monomial = monomial.iter().map(|&var| rename(var)).collect();
            monomial.sort_unstable();
            (monomial, *coefficient)
        };
        let mut terms: Vec<_> = self.0.iter().map(rename_all).collect();
        terms.sort_unstable();
        Self(terms)
    }

    pub(crate) fn constant_term(&self) -> i128 {
        self.0.first().filter(|(monomial, _)| monomial.is_empty()).map_or(0, |&(_, value)| value)
    }

    pub(crate) fn as_constant(&self) -> Option<i128> {
        self.variable_terms().is_empty().then(|| self.constant_term())
    }

    pub(crate) fn variable_terms(&self) -> &[(Monomial, i128)] {
        &self.0[usize::from(self.constant_term() != 0)..]
    }

    pub(crate) fn vars(&self) -> impl Iterator<Item = Var> {
        self.0.iter().flat_map(|(monomial, _)| monomial.iter().copied())
    }

    pub(crate) fn mentions(&self, var: Var) -> bool {
        self.0.iter().any(|(monomial, _)| monomial.contains(&var))
    }

    pub(crate) fn last_var(&self) -> Option<Var> {
        self.0.iter().filter_map(|(monomial, _)| monomial.last().copied()).max()
    }

    /// `(factor, rest)` such that this is `factor * var + rest`, and `rest` lacks `var`.
    pub(crate) fn split(&self, var: Var) -> (Self, Self) {
        let (mut factor, mut rest) = (Vec::new(), Vec::new());
        for (mut monomial, coefficient) in self.0.iter().cloned() {
            match monomial.iter().position(|&other| other == var) {
                Some(index) => {
                    monomial.remove(index);
                    factor.push((monomial, coefficient));
                }
                None => rest.push((monomial, coefficient)),
            }
        }
        factor.sort_unstable();
        (Self(factor), Self(rest))
    }
}
