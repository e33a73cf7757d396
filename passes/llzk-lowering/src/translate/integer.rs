//! Integer arithmetic, logic and affine maps, with a check wherever one could trap.

use weftc_arith::{
    AddI, AndI, CeilDivSI, CmpI, DivSI, FloorDivSI, IntPredicate, MulI, OrI, RemSI, SubI, XOrI,
};
use weftc_core::{Attr, Diagnostic, Effect, Loc, Name, Op, Result, eval::Trap};
use weftc_llzk::{AffineMap, AffineOp, AffineTerm, FoldError, MapOperands, Poison};

use super::{Translator, mismatch};
use crate::plan::{Draft, Word};

impl Translator<'_> {
    pub(super) fn integer_op(&mut self, op: Op, operands: &[Word]) -> Result<Word> {
        let (ir, def) = (self.ir, op.def(self.ir));
        if operands.iter().zip(op.operands(ir)).any(|(word, value)| word.ty != value.ty(ir)) {
            return Err(mismatch());
        }
        let mode = def
            .meaning
            .and_then(|it| it.mode)
            .and_then(|key| Some((Name::new(key), op.attr(ir, key)?)));
        let is_integer = op.computation(ir).is_some_and(|computation| {
            let signature = computation.signature();
            !signature.operand.is_float() && !signature.result.is_float()
        });
        Ok(match (def.name, operands) {
            ("bool.not", &[a]) => self.d.not(a),
            ("bool.and", &[a, b]) => self.d.binary::<AndI>(a, b),
            ("bool.or", &[a, b]) => self.d.binary::<OrI>(a, b),
            ("bool.xor", &[a, b]) => self.d.binary::<XOrI>(a, b),
            ("poly.applymap", _) => {
                self.apply_map(op.attr(ir, "map").ok_or_else(mismatch)?, operands)?
            }
            _ if !is_integer => return Err(self.unsupported(op)),
            (_, &[a, b]) if op.is::<CmpI>(ir) => {
                let predicate = mode.and_then(|mode| IntPredicate::from_attr(mode.1));
                self.d.compare(predicate.ok_or_else(mismatch)?, a, b)
            }
            (name, &[a, b]) if def.effect == Effect::MayTrap => {
                let errors = [Trap::DivisionByZero, Trap::DivisionOverflow].map(FoldError::from);
                let b = self.divisor([a, b], name.ends_with("si"), errors);
                self.d.compute(def, Vec::new(), &[a, b], a.ty)
            }
            _ => self.d.compute(def, Vec::from_iter(mode), operands, op.result(ir, 0).ty(ir)),
        })
    }

    /// `b`, or 1 once a check has found it zero or the quotient too large.
    fn divisor(
        &mut self,
        [a, b]: [Word; 2],
        is_signed: bool,
        [zero, overflow]: [FoldError; 2],
    ) -> Word {
        let mut is_sound = self.d.compare_to(IntPredicate::Ne, b, 0);
        self.check(is_sound, zero, &[]);
        if is_signed {
            let is_above_least =
                self.d.compare_to(IntPredicate::Ne, a, Word::largest(a.ty) / 2 + 1);
            let keeps_sign = self.d.compare_to(IntPredicate::Ne, b, u64::MAX);
            let fits = self.d.binary::<OrI>(is_above_least, keeps_sign);
            self.check(fits, overflow, &[]);
            is_sound = self.d.binary::<AndI>(is_sound, fits);
        }
        self.d.select_or(is_sound, b, 1)
    }

    pub(super) fn apply_map_to(&mut self, map: Attr, operands: &MapOperands) -> Result<Word> {
        let inputs = operands.dimensions.iter().chain(&operands.symbols);
        let inputs = inputs.map(|value| self.values[value].word()).collect::<Result<Vec<_>>>()?;
        self.apply_map(map, &inputs)
    }

    fn apply_map(&mut self, map: Attr, inputs: &[Word]) -> Result<Word> {
        let miscounted = || Diagnostic::error(Loc::Unknown, Poison::InputCount.to_string());
        AffineMap::of(map).ok_or_else(miscounted)?.reduce(|term| match term {
            AffineTerm::Number(number) => Ok(Word::index(number as u64)),
            AffineTerm::Input(position) => inputs.get(position).copied().ok_or_else(miscounted),
            AffineTerm::Binary(op, a, b) => Ok(self.affine(op, a, b)),
        })
    }

    fn affine(&mut self, op: AffineOp, a: Word, b: Word) -> Word {
        let errors = [Poison::DivisionByZero, Poison::Overflow].map(FoldError::from);
        let result = match op {
            AffineOp::Add => self.d.binary::<AddI>(a, b),
            AffineOp::Sub => self.d.binary::<SubI>(a, b),
            AffineOp::Mul => self.d.binary::<MulI>(a, b),
            AffineOp::FloorDiv | AffineOp::CeilDiv => {
                let b = self.divisor([a, b], true, errors);
                let divide = if op == AffineOp::CeilDiv {
                    Draft::binary::<CeilDivSI>
                } else {
                    Draft::binary::<FloorDivSI>
                };
                return divide(&mut self.d, a, b);
            }
            AffineOp::Mod => {
                let b = self.divisor([a, b], false, errors);
                let is_positive = self.d.compare_to(IntPredicate::Sgt, b, 0);
                self.check(is_positive, FoldError::from(Poison::NegativeModulus), &[]);
                let b = self.d.select_or(is_positive, b, 1);
                let remainder = self.d.binary::<RemSI>(a, b);
                let is_negative = self.d.compare_to(IntPredicate::Slt, remainder, 0);
                let lifted = self.d.binary::<AddI>(remainder, b);
                return self.d.select(is_negative, lifted, remainder).at_most(b.high - 1);
            }
        };
        let magnitude = |it: Word| u128::from(it.signed().map_or(it.high, i64::unsigned_abs));
        let (x, y) = (magnitude(a), magnitude(b));
        if i64::try_from(if op == AffineOp::Mul { x * y } else { x + y }).is_err() {
            let is_exact = self.is_exact(op, [a, b], result);
            self.check(is_exact, errors[1], &[]);
        }
        result
    }

    /// Whether a signed sum, difference or product has not wrapped.
    fn is_exact(&mut self, op: AffineOp, [a, b]: [Word; 2], result: Word) -> Word {
        let d = &mut self.d;
        if op != AffineOp::Mul {
            let order = if op == AffineOp::Add { IntPredicate::Slt } else { IntPredicate::Sgt };
            let (has_turned, is_negative) =
                (d.compare(order, result, a), d.compare_to(IntPredicate::Slt, b, 0));
            let has_wrapped = d.binary::<XOrI>(has_turned, is_negative);
            return d.not(has_wrapped);
        }
        // The quotient gives a factor back, but that by 0 or -1 could trap.
        let (a, b) = if a.known().is_some() { (b, a) } else { (a, b) };
        let [is_zero, negates] = [0, u64::MAX].map(|it| d.compare_to(IntPredicate::Eq, b, it));
        let is_special = d.binary::<OrI>(is_zero, negates);
        let divisor = d.select(is_special, Word::index(1), b);
        let quotient = d.binary::<DivSI>(result, divisor);
        let is_undone = d.compare(IntPredicate::Eq, quotient, a);
        let is_above_least = d.compare_to(IntPredicate::Ne, a, 1 << 63);
        let is_harmless = d.binary::<OrI>(is_zero, is_above_least);
        d.select(is_special, is_harmless, is_undone)
    }
}
