//! Vectors, lane by lane. They are how the C ABI passes a pair of floats.

use weftc_arith::{AndI, OrI, ShLI, ShRUI};
use weftc_core::{Op, OpView, Result, eval::Scalar};
use weftc_llvm::fixed_vector;

use super::Translator;
use crate::code::{Reg, ZERO};

impl Translator<'_, '_> {
    /// An op with a meaning, whose operands and result are all vectors of one length.
    pub(super) fn lanewise_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
        let first = op.results(ir).first().and_then(|result| fixed_vector(result.ty(ir)));
        let Some((length, _)) = first else { return Ok(None) };
        let lane_of = |ty| fixed_vector(ty).filter(|&(own, _)| own == length)?.1.scalar();
        let Some(computation) = op.computation_on(ir, lane_of) else { return Ok(None) };
        let lanes = self.operands_by_lane(op)?;
        Ok(Some(lanes.iter().map(|operands| self.compute(computation, operands)).collect()))
    }

    /// For each lane, its register in every operand. A scalar is one lane.
    pub(super) fn operands_by_lane(&mut self, op: Op) -> Result<Vec<Vec<Reg>>> {
        let (length, words) = (self.operand(op, 0)?.len(), self.flattened(&op.operands(self.ir))?);
        Ok((0..length)
            .map(|lane| words[lane..].iter().copied().step_by(length).collect())
            .collect())
    }

    pub(super) fn vector_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        Ok(Some(match op.def(self.ir).name {
            "llvm.extractelement" => {
                let (lanes, index) = (self.operand(op, 0)?, self.scalar_operand(op, 1)?);
                vec![self.choose(index, &lanes)]
            }
            "llvm.insertelement" => {
                let (value, index) = (self.scalar_operand(op, 1)?, self.scalar_operand(op, 2)?);
                let lanes = (0..).zip(self.operand(op, 0)?);
                lanes.map(|(place, lane)| self.select_at(index, place, value, lane)).collect()
            }
            "llvm.shufflevector" => {
                let lanes = self.flattened(&op.operands(self.ir))?;
                let mask = op.attr(self.ir, "mask").and_then(|mask| mask.as_int_array());
                let lane = |&index: &i64| lanes.get(index as usize).copied().unwrap_or(ZERO);
                mask.unwrap_or_default().iter().map(lane).collect()
            }
            "llvm.bitcast" | "arith.bitcast" => return self.regroup(op),
            _ => return Ok(None),
        }))
    }

    /// A bit cast of at most 64 bits, by way of one word.
    fn regroup(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let from = self.scalars(op.operand(self.ir, 0).ty(self.ir))?;
        if from.iter().map(|lane| lane.width()).sum::<u32>() > 64 {
            return Ok(None);
        }
        let mut word = ZERO;
        for ((place, lane), ty) in (0..).zip(self.operand(op, 0)?).zip(from) {
            let shift = self.constant(place * u64::from(ty.width()));
            let lane = self.apply(ShLI::DEF, Scalar::WORD, &[lane, shift]);
            word = self.apply(OrI::DEF, Scalar::WORD, &[word, lane]);
        }
        let to = self.scalars(op.result(self.ir, 0).ty(self.ir))?;
        let lane = |(place, ty): (u64, Scalar)| {
            let shift = self.constant(place * u64::from(ty.width()));
            let (low, mask) = (
                self.apply(ShRUI::DEF, Scalar::WORD, &[word, shift]),
                self.constant(ty.truncate(!0)),
            );
            self.apply(AndI::DEF, Scalar::WORD, &[low, mask])
        };
        Ok(Some((0..).zip(to).map(lane).collect()))
    }
}
