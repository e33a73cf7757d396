//! Reduction without division. Elements are plain residues, so comparisons, casts and bitwise ops
//! need no conversion: Montgomery's form would save one unit of a product's eight, and no cycle.

use weftc_arith::{AddI, AndI, ExtUI, IntPredicate, MinUI, MulI, ShRUI, SubI, TruncI};
use weftc_core::Type;

use super::{GOLDILOCKS, Modulus};
use crate::plan::{Draft, Word};

/// 2^64 modulo the Goldilocks prime.
const EPSILON: u64 = GOLDILOCKS.wrapping_neg();

impl Modulus {
    /// The residue of any word, in as few ops as its range allows.
    pub(crate) fn reduce(self, d: &mut Draft, mut x: Word) -> Word {
        let Self(p) = self;
        while self.subtractions(x.high) > 3 {
            x = if (p + 1).is_power_of_two() {
                let low = d.with_constant::<AndI>(x, p);
                let high = d.with_constant::<ShRUI>(x, self.width().into());
                d.binary::<AddI>(low, high)
            } else {
                self.barrett(d, x)
            };
        }
        for step in (0..self.subtractions(x.high)).rev() {
            // Where the difference wraps, it is the larger.
            let less = d.with_constant::<SubI>(x, p << step);
            x = d.binary::<MinUI>(x, less).at_most((p << step) - 1);
        }
        x
    }

    /// How many conditional subtractions reduce a number of up to `high`.
    fn subtractions(self, high: u64) -> u32 {
        u64::BITS - (high / self.0).leading_zeros()
    }

    /// Subtracts a multiple of the prime, by a quotient that may be a little too small.
    fn barrett(self, d: &mut Draft, x: Word) -> Word {
        let estimates = (0..x.high.ilog2()).map(|before| Estimate::new(self, x.high, before));
        let cost = |it: &Estimate| 2 * self.subtractions(it.remainder) + u32::from(it.before > 0);
        let estimate = estimates.min_by_key(cost).expect("the number exceeds the prime");
        let top = d.with_constant::<ShRUI>(x, estimate.before.into());
        let scaled = d.with_constant::<MulI>(top, estimate.reciprocal);
        let quotient = d.with_constant::<ShRUI>(scaled, estimate.after.into());
        let multiple = d.with_constant::<MulI>(quotient, self.0);
        d.binary::<SubI>(x, multiple).at_most(estimate.remainder)
    }
}

/// The quotient of x by p is about `((x >> before) * reciprocal) >> after`, within 64 bits.
struct Estimate {
    before: u32,
    after: u32,
    reciprocal: u64,
    /// The most that this quotient leaves of x.
    remainder: u64,
}

impl Estimate {
    fn new(modulus: Modulus, high: u64, before: u32) -> Self {
        let (p, top) = (u128::from(modulus.0), u128::from(high >> before));
        let room = u128::from(u64::MAX) / top;
        let after = ((room + 1) * p - 1).ilog2().saturating_sub(before).min(63);
        let scale = 1u128 << (before + after);
        // The three errors: the bits shifted out before, the reciprocal's, and those shifted out after.
        let slack = (top * (scale % p) + p * ((1 << after) - 1)) >> after;
        let remainder = ((1 << before) - 1 + slack).min(high.into());
        let fits = scale / p <= room;
        let remainder = if fits { remainder as u64 } else { high };
        Self { before, after, reciprocal: (scale / p) as u64, remainder }
    }
}

/// The product modulo 2^64 - 2^32 + 1, where 2^64 is 2^32 - 1 and 2^96 is -1.
pub(super) fn goldilocks_product(d: &mut Draft, a: Word, b: Word) -> Word {
    let ([a0, a1], [b0, b1]) = (halves(d, a), halves(d, b));
    let [p00, p01, p10, p11] =
        [(a0, b0), (a0, b1), (a1, b0), (a1, b1)].map(|(a, b)| d.binary::<MulI>(a, b));
    let [_, carried] = halves(d, p00);
    let first = d.binary::<AddI>(p10, carried);
    let [carried, first_high] = halves(d, first);
    let second = d.binary::<AddI>(p01, carried);
    let [_, second_high] = halves(d, second);
    let high = d.binary::<AddI>(p11, first_high);
    let high = d.binary::<AddI>(high, second_high);
    let ([h0, h1], low) = (halves(d, high), d.binary::<MulI>(a, b));

    let difference = goldilocks_difference(d, low, h1);
    let folded = d.with_constant::<MulI>(h0, EPSILON);
    let sum = d.binary::<AddI>(difference, folded);
    let has_wrapped = d.compare(IntPredicate::Ult, sum, folded);
    let lost = d.select_or(has_wrapped, Word::constant(EPSILON, a.ty), 0);
    d.binary::<AddI>(sum, lost)
}

/// `a - b`, plus the prime if that is negative. `b` is at most the prime.
pub(super) fn goldilocks_difference(d: &mut Draft, a: Word, b: Word) -> Word {
    let (difference, borrows) = (d.binary::<SubI>(a, b), d.compare(IntPredicate::Ult, a, b));
    let borrowed = d.select_or(borrows, Word::constant(GOLDILOCKS, a.ty), 0);
    d.binary::<AddI>(difference, borrowed)
}

/// The low half comes by casts, which take no arithmetic unit.
fn halves(d: &mut Draft, x: Word) -> [Word; 2] {
    let low = d.cast::<TruncI>(x, Type::int(32));
    [d.cast::<ExtUI>(low, x.ty), d.with_constant::<ShRUI>(x, 32)]
}
