//! The ops of `felt` and `cast`, and comparisons of felts.

use weftc_arith::{AddI, AndI, ExtUI, IndexCast, IntPredicate, MaxSI, MinUI, SubI};
use weftc_core::{Attr, Op, Result, Type, fail};
use weftc_llzk::{
    FieldOp, FoldError,
    cast::{self, Overflow},
};

use super::{Translator, mismatch};
use crate::{failure::Cause, field::Modulus, plan::Word};

impl Translator<'_> {
    pub(super) fn felt_op(&mut self, op: Op, operands: &[Word]) -> Result<Word> {
        let (ir, a, b) = (self.ir, operands[0], operands[operands.len() - 1]);
        if op.is::<cast::ToFelt>(ir) {
            return self.cast_to_felt(a, op.result(ir, 0).ty(ir), Overflow::of(op, ir));
        }
        let modulus = self.modulus(op.operand(ir, 0).ty(ir))?;
        if self.modulus(op.operand(ir, operands.len() - 1).ty(ir))? != modulus {
            fail!(op.loc(ir), "this mixes two fields");
        }
        if operands.iter().any(|word| word.ty != Modulus::word_type()) {
            return Err(mismatch());
        }
        if let Some(arithmetic) = FieldOp::of(op, ir) {
            return self
                .arithmetic(op, modulus, arithmetic, [a, b])
                .ok_or_else(|| self.unsupported(op));
        }
        if op.is::<cast::ToIndex>(ir) {
            return Ok(self.cast_to_index(a, Overflow::of(op, ir)));
        }
        use IntPredicate::{Eq, Ne, Uge, Ugt, Ule, Ult};
        let position = op.attr(ir, "predicate").and_then(Attr::as_u64);
        let predicate =
            position.and_then(|it| [Eq, Ne, Ult, Ule, Ugt, Uge].get(it as usize).copied());
        Ok(self.d.compare(predicate.ok_or_else(|| self.unsupported(op))?, a, b))
    }

    fn arithmetic(
        &mut self,
        op: Op,
        modulus: Modulus,
        arithmetic: FieldOp,
        [a, mut b]: [Word; 2],
    ) -> Option<Word> {
        use FieldOp::*;
        let ir = self.ir;
        if let Some(&sum) = self.sums.get(&op) {
            let (sum, addend) = if op.operand(ir, 0) == sum { (a, b) } else { (b, a) };
            let addend = modulus.reduce(&mut self.d, addend);
            return Some(self.d.binary::<AddI>(sum, addend));
        }
        if matches!(arithmetic, Inv | Div | UIntDiv | UMod | SIntDiv | SMod) {
            let error =
                if arithmetic == Inv { FoldError::InverseOfZero } else { FoldError::ZeroDivisor };
            let is_nonzero = self.d.compare_to(IntPredicate::Ne, b, 0);
            self.check(is_nonzero, error, &[]);
            b = self.d.select_or(is_nonzero, b, 1);
        }
        let result = modulus.apply(&mut self.d, arithmetic, a, b)?;
        // A value with several users is reduced once for all of them.
        let takes_any_word = |user: Op| {
            user.block(ir) == op.block(ir)
                && matches!(FieldOp::of(user, ir), Some(Add | Sub | Mul | Neg))
        };
        let value = op.result(ir, 0);
        let can_wait = value.use_count(ir) == 1 && takes_any_word(value.uses(ir)[0].op);
        Some(if can_wait { result } else { modulus.reduce(&mut self.d, result) })
    }

    pub(super) fn cast_to_felt(
        &mut self,
        integer: Word,
        ty: Type,
        overflow: Overflow,
    ) -> Result<Word> {
        let (modulus, d) = (self.modulus(ty)?, &mut self.d);
        let word = match integer.ty {
            ty if ty.is_index() => d.cast::<IndexCast>(integer, Modulus::word_type()),
            ty if ty == Type::bool() => d.cast::<ExtUI>(integer, Modulus::word_type()),
            _ => return Err(mismatch()),
        };
        let high = modulus.high().min(i64::MAX as u64);
        let fitted = match overflow {
            _ if word.high <= high => word,
            Overflow::Assert => {
                let fits = d.compare_to(IntPredicate::Ule, word, high);
                self.check(fits, Cause::Cast { is_felt: false }, &[word]);
                self.d.select_or(fits, word, 0).at_most(high)
            }
            Overflow::Saturate => {
                let natural = d.with_constant::<MaxSI>(word, 0);
                d.with_constant::<MinUI>(natural, high)
            }
            Overflow::Truncate => d.with_constant::<AndI>(word, modulus.mask()),
            Overflow::Wrap => {
                let is_negative = d.compare_to(IntPredicate::Slt, word, 0);
                let negated = d.binary::<SubI>(Modulus::constant(0), word);
                let magnitude = d.select(is_negative, negated, word).at_most(1 << 63);
                let residue = modulus.reduce(d, magnitude);
                modulus.negate_if(d, is_negative, residue)
            }
        };
        Ok(modulus.reduce(&mut self.d, fitted))
    }

    fn cast_to_index(&mut self, felt: Word, overflow: Overflow) -> Word {
        let fits = self.d.compare_to(IntPredicate::Ule, felt, i64::MAX as u64);
        if overflow == Overflow::Assert {
            self.check(fits, Cause::Cast { is_felt: true }, &[felt]);
        }
        let word = match overflow {
            Overflow::Saturate => self.d.select_or(fits, felt, i64::MAX as u64),
            _ => felt,
        };
        self.d.cast::<IndexCast>(word, Type::index())
    }
}
