//! Arithmetic in a prime field, on 64-bit words.
//!
//! [`Modulus::add`], [`Modulus::subtract`] and [`Modulus::multiply`] take and give words that need
//! not be reduced, so a sum of products is reduced once. All else wants residues.

mod reduce;

use weftc_arith::{
    AddI, AndI, DivUI, IntPredicate, MinUI, MulI, OrI, RemUI, ShRUI, SubI, TruncI, XOrI,
};
use weftc_core::Type;
use weftc_llzk::FieldOp;

use crate::plan::{Action, Draft, Word};
use reduce::{goldilocks_difference, goldilocks_product};

const GOLDILOCKS: u64 = 0xffff_ffff_0000_0001;

/// A constant power that takes more products than this is a loop, which takes two.
const UNROLLED_PRODUCTS: u32 = 4;

/// A prime that has a lowering.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Modulus(u64);

impl Modulus {
    pub(crate) fn new(prime: u64) -> Option<Self> {
        (matches!(prime, 2..0x8000_0000 | GOLDILOCKS)).then_some(Self(prime))
    }

    /// The largest residue.
    pub(crate) fn high(self) -> u64 {
        self.0 - 1
    }

    pub(crate) fn width(self) -> u32 {
        self.0.ilog2() + 1
    }

    /// The number whose [`Self::width`] bits are all set.
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    pub(crate) fn word_type() -> Type {
        Type::int(64)
    }

    pub(crate) fn constant(bits: u64) -> Word {
        Word::constant(bits, Self::word_type())
    }

    /// The result of `op`, which may not be reduced. A divisor must not be zero.
    pub(crate) fn apply(self, d: &mut Draft, op: FieldOp, a: Word, b: Word) -> Option<Word> {
        Some(match op {
            FieldOp::Add => self.add(d, a, b),
            FieldOp::Sub => self.subtract(d, a, b),
            FieldOp::Mul => self.multiply(d, a, b),
            FieldOp::Neg => self.subtract(d, Self::constant(0), a),
            FieldOp::Inv => self.power(d, a, Self::constant(self.0 - 2)),
            FieldOp::Div => {
                let inverse = self.apply(d, FieldOp::Inv, b, b)?;
                self.multiply(d, a, inverse)
            }
            FieldOp::Pow => self.power(d, a, b),
            FieldOp::UIntDiv => d.binary::<DivUI>(a, b),
            FieldOp::UMod => d.binary::<RemUI>(a, b),
            FieldOp::SIntDiv => {
                let ((a, a_sign), (b, b_sign)) = (self.signed(d, a), self.signed(d, b));
                let (quotient, sign) = (d.binary::<DivUI>(a, b), d.binary::<XOrI>(a_sign, b_sign));
                self.negate_if(d, sign, quotient)
            }
            FieldOp::SMod => {
                let ((a, sign), (b, _)) = (self.signed(d, a), self.signed(d, b));
                let remainder = d.binary::<RemUI>(a, b);
                self.negate_if(d, sign, remainder)
            }
            FieldOp::BitAnd => d.binary::<AndI>(a, b),
            FieldOp::BitOr => d.binary::<OrI>(a, b),
            FieldOp::BitXor => d.binary::<XOrI>(a, b),
            FieldOp::BitNot => d.with_constant::<XOrI>(a, self.mask()),
            FieldOp::Shl => {
                let two = self.reduce(d, Self::constant(2));
                let factor = self.power(d, two, b);
                self.multiply(d, a, factor)
            }
            FieldOp::Shr => {
                let is_near = d.compare_to(IntPredicate::Ult, b, self.width().into());
                let shifted = d.binary::<ShRUI>(a, b);
                d.select_or(is_near, shifted, 0)
            }
            _ => return None,
        })
    }

    pub(crate) fn add(self, d: &mut Draft, a: Word, b: Word) -> Word {
        let (a, b) = self.reduced_until(d, a, b, |a, b| a.checked_add(b).is_some());
        if a.high.checked_add(b.high).is_some() {
            return d.binary::<AddI>(a, b);
        }
        let complement = d.binary::<SubI>(Self::constant(self.0), b);
        goldilocks_difference(d, a, complement).at_most(self.high())
    }

    fn subtract(self, d: &mut Draft, a: Word, b: Word) -> Word {
        let b = self.reduce(d, b);
        if a.low >= b.high {
            d.binary::<SubI>(a, b)
        } else if self.0 == GOLDILOCKS {
            goldilocks_difference(d, a, b).at_most(a.high.max(self.high()))
        } else {
            let complement = d.binary::<SubI>(Self::constant(self.0), b);
            self.add(d, a, complement)
        }
    }

    fn multiply(self, d: &mut Draft, a: Word, b: Word) -> Word {
        // A larger product would be dearer to reduce than its factor.
        let limit = self.0.saturating_mul(self.0);
        let fits = |a: u64, b| a.checked_mul(b).is_some_and(|product| product <= limit);
        if self.0 == GOLDILOCKS && !fits(a.high, b.high) {
            return goldilocks_product(d, a, b);
        }
        let (a, b) = self.reduced_until(d, a, b, fits);
        d.binary::<MulI>(a, b)
    }

    /// Reduces the larger operand, and then the other, unless their bounds are small enough.
    fn reduced_until(
        self,
        d: &mut Draft,
        mut a: Word,
        mut b: Word,
        fit: impl Fn(u64, u64) -> bool,
    ) -> (Word, Word) {
        for _ in 0..2 {
            if !fit(a.high, b.high) {
                let larger = if a.high >= b.high { &mut a } else { &mut b };
                *larger = self.reduce(d, *larger);
            }
        }
        (a, b)
    }

    fn product(self, d: &mut Draft, a: Word, b: Word) -> Word {
        let product = self.multiply(d, a, b);
        self.reduce(d, product)
    }

    fn power(self, d: &mut Draft, base: Word, exponent: Word) -> Word {
        match exponent.known() {
            Some(0) => Self::constant(1),
            Some(n)
                if base.known().is_some()
                    || n.ilog2() + n.count_ones() <= UNROLLED_PRODUCTS + 1 =>
            {
                (0..n.ilog2()).rev().fold(base, |power, bit| {
                    let square = self.product(d, power, power);
                    if n >> bit & 1 == 1 { self.product(d, square, base) } else { square }
                })
            }
            _ => self.power_loop(d, base, exponent),
        }
    }

    /// From the lowest bit up, so that the two products of an iteration run at once.
    fn power_loop(self, d: &mut Draft, base: Word, exponent: Word) -> Word {
        let power = d.variable(Self::constant(1), self.high());
        let (square, bits) = (d.variable(base, self.high()), d.variable(exponent, exponent.high));
        d.open(Vec::new());
        let [so_far, factor, rest] = [power, square, bits].map(|variable| d.load(variable));
        let (is_set, more) =
            (d.cast::<TruncI>(rest, Type::bool()), self.product(d, so_far, factor));
        let so_far = d.select(is_set, more, so_far);
        let (factor, rest) = (self.product(d, factor, factor), d.with_constant::<ShRUI>(rest, 1));
        d.store(power, so_far);
        d.store(square, factor);
        d.store(bits, rest);
        let condition = d.compare_to(IntPredicate::Ne, rest, 0);
        let test = d.close();
        d.push(Action::While { condition, test_and_body: [test, Vec::new()] });
        d.load(power)
    }

    /// The magnitude of a residue's signed reading, and whether that is negative.
    fn signed(self, d: &mut Draft, x: Word) -> (Word, Word) {
        let complement = d.binary::<SubI>(Self::constant(self.0), x);
        (d.binary::<MinUI>(x, complement), d.compare_to(IntPredicate::Ugt, x, self.high() / 2))
    }

    /// The result may not be reduced.
    pub(crate) fn negate_if(self, d: &mut Draft, condition: Word, residue: Word) -> Word {
        let complement = d.binary::<SubI>(Self::constant(self.0), residue);
        d.select(condition, complement, residue)
    }
}
