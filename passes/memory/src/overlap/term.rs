//! Whole numbers that the host can work out before a launch, as sums of shared atoms.

use std::collections::BTreeMap;

use weftc_core::{Map, Value};

/// Stands for all that lies beyond it, in a [`Range`].
const INFINITE: i128 = 1 << 72;
/// With these limits, no arithmetic on ranges overflows.
const MAX_COEFFICIENT: i128 = 1 << 48;
const MAX_CONSTANT: i128 = 1 << 66;
const MAX_PARTS: usize = 32;

/// The least and the greatest value.
pub(super) type Range = [i128; 2];

pub(super) const WORD: Range = [i64::MIN as i128, i64::MAX as i128];

/// A constant, plus multiples of atoms.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub(super) struct Term {
    pub(super) constant: i128,
    pub(super) parts: BTreeMap<usize, i128>,
    /// It outgrew the limits, and stands for any number.
    pub(super) is_lost: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Product,
    Min,
    Max,
    /// The divisor of a quotient is positive for all inputs.
    FlooredQuotient,
    TruncatedQuotient,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Atom {
    /// A value of the region that depends on its inputs alone. A memref stands for its address.
    Value {
        value: Value,
        is_signed: bool,
    },
    Size {
        memref: Value,
        dimension: usize,
    },
    Binary(Operator, Term, Term),
    /// The second term if the first is negative, and else the third.
    IfNegative(Term, Term, Term),
}

impl Term {
    pub(super) fn number(constant: i128) -> Self {
        Self { constant, ..Self::default() }.limited()
    }

    pub(super) fn atom(index: usize) -> Self {
        Self { parts: [(index, 1)].into(), ..Self::default() }
    }

    pub(super) fn as_number(&self) -> Option<i128> {
        (self.parts.is_empty() && !self.is_lost).then_some(self.constant)
    }

    /// `self + other * by`.
    pub(super) fn plus(mut self, other: &Self, by: i128) -> Self {
        let add = |sum: &mut i128, part: i128| *sum = sum.saturating_add(part.saturating_mul(by));
        add(&mut self.constant, other.constant);
        for (&atom, &coefficient) in &other.parts {
            add(self.parts.entry(atom).or_default(), coefficient);
        }
        self.parts.retain(|_, coefficient| *coefficient != 0);
        self.is_lost |= other.is_lost;
        self.limited()
    }

    pub(super) fn scaled(&self, by: i128) -> Self {
        Self::default().plus(self, by)
    }

    /// The quotient, if `divisor` divides every coefficient.
    pub(super) fn divided(&self, divisor: i128) -> Option<Self> {
        let mut quotient = self.clone();
        for number in quotient.parts.values_mut().chain([&mut quotient.constant]) {
            *number = (*number % divisor == 0).then_some(*number / divisor)?;
        }
        Some(quotient)
    }

    fn limited(self) -> Self {
        let is_small = self.constant.saturating_abs() <= MAX_CONSTANT
            && self.parts.len() <= MAX_PARTS
            && self.parts.values().all(|part| part.saturating_abs() <= MAX_COEFFICIENT);
        if is_small && !self.is_lost { self } else { Self::lost() }
    }

    fn lost() -> Self {
        Self { is_lost: true, ..Self::default() }
    }
}

/// Lower bounds of atoms that hold at some point of the region.
pub(super) type Floors = BTreeMap<usize, i128>;

/// Each atom, with the range that it has for all inputs.
#[derive(Default)]
pub(super) struct Atoms(Map<Atom, Range>);

impl Atoms {
    pub(super) fn get(&self, index: usize) -> (&Atom, Range) {
        let (atom, &range) = self.0.get_index(index).expect("terms name only known atoms");
        (atom, range)
    }

    pub(super) fn term(&mut self, atom: Atom, [least, most]: Range) -> Term {
        let range = [least.clamp(-INFINITE, INFINITE - 1), most.clamp(1 - INFINITE, INFINITE)];
        Term::atom(self.0.insert_full(atom, range).0)
    }

    pub(super) fn range(&self, term: &Term) -> Range {
        self.range_given(term, &Floors::new())
    }

    pub(super) fn range_given(&self, term: &Term, floors: &Floors) -> Range {
        [(0, -INFINITE), (1, INFINITE)].map(|(end, infinite)| {
            let sum = term.parts.iter().try_fold(term.constant, |sum, (&atom, &coefficient)| {
                let (_, [least, most]) = self.get(atom);
                let least = floors.get(&atom).map_or(least, |&floor| floor.max(least));
                let value = [least, most][end ^ usize::from(coefficient < 0)];
                (value.abs() < INFINITE).then_some(sum + value * coefficient)
            });
            sum.filter(|_| !term.is_lost).unwrap_or(infinite).clamp(-INFINITE, INFINITE)
        })
    }

    pub(super) fn product(&mut self, a: &Term, b: &Term) -> Term {
        match (a.as_number(), b.as_number()) {
            (Some(by), _) => return b.scaled(by),
            (_, Some(by)) => return a.scaled(by),
            _ if a.is_lost || b.is_lost => return Term::lost(),
            _ => {}
        }
        // Multiplied out, so that `(rows - 1) * n + n` is one product.
        let mut sum = a.scaled(b.constant).plus(&Term { constant: 0, ..b.clone() }, a.constant);
        for (&x, &m) in &a.parts {
            for (&y, &n) in &b.parts {
                let ([p, q], [r, s]) = (self.get(x).1, self.get(y).1);
                let mut corners =
                    [(p, r), (p, s), (q, r), (q, s)].map(|(a, b)| a.saturating_mul(b));
                corners.sort_unstable();
                let [x, y] = [x.min(y), x.max(y)].map(Term::atom);
                let atom = Atom::Binary(Operator::Product, x, y);
                sum = sum.plus(&self.term(atom, [corners[0], corners[3]]), m * n);
            }
        }
        sum
    }

    /// The lesser or the greater of two terms, where `floors` hold.
    pub(super) fn extreme(
        &mut self,
        operator: Operator,
        a: &Term,
        b: &Term,
        floors: &Floors,
    ) -> Term {
        let is_max = operator == Operator::Max;
        match self.range_given(&a.clone().plus(b, -1), floors) {
            _ if a.is_lost || b.is_lost => return Term::lost(),
            [(0..), _] => return if is_max { a } else { b }.clone(),
            [_, ..=0] => return if is_max { b } else { a }.clone(),
            _ => {}
        }
        // What both have stays outside, where it can cancel.
        let mut common = Term { parts: a.parts.clone(), ..Term::default() };
        common.parts.retain(|atom, coefficient| b.parts.get(atom) == Some(coefficient));
        let mut rests = [a, b].map(|term| term.clone().plus(&common, -1));
        rests.sort();
        let [a, b] = rests;
        let (x, y) = (self.range(&a), self.range(&b));
        let range = [0, 1].map(|end| if is_max { x[end].max(y[end]) } else { x[end].min(y[end]) });
        common.plus(&self.term(Atom::Binary(operator, a, b), range), 1)
    }

    /// A divisor that is not positive counts as 1.
    pub(super) fn quotient(&mut self, operator: Operator, a: &Term, divisor: &Term) -> Term {
        let divisor = self.extreme(Operator::Max, divisor, &Term::number(1), &Floors::new());
        let [least, most] = self.range(a);
        let range = match divisor.as_number() {
            _ if a.is_lost || divisor.is_lost => return Term::lost(),
            Some(by) => {
                if let Some(exact) = a.divided(by) {
                    return exact;
                }
                [least, most].map(|end| match operator {
                    _ if end.abs() == INFINITE => end,
                    Operator::FlooredQuotient => end.div_euclid(by),
                    _ => end / by,
                })
            }
            None => [least.min(0), most.max(0)],
        };
        if range[0] == range[1] {
            return Term::number(range[0]);
        }
        self.term(Atom::Binary(operator, a.clone(), divisor), range)
    }

    pub(super) fn if_negative(&mut self, test: &Term, yes: Term, no: Term) -> Term {
        match self.range(test) {
            _ if test.is_lost || yes.is_lost || no.is_lost => Term::lost(),
            [(0..), _] => no,
            [_, ..0] => yes,
            _ => {
                let ([a, b], [c, d]) = (self.range(&yes), self.range(&no));
                self.term(Atom::IfNegative(test.clone(), yes, no), [a.min(c), b.max(d)])
            }
        }
    }
}
