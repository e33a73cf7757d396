//! Division by a constant, as a multiplication: exact, pipelined, and with no need for a divider.

use weftc_arith as arith;
use weftc_core::{OpDef, OpView, eval::Scalar};

use crate::graph::{Graph, Wire};

/// The widest dividend whose product with a reciprocal fits a word.
const MAX_WIDTH: u32 = 32;

impl Graph {
    /// The quotient or remainder, if `def` is one and it can be had without dividing.
    pub(crate) fn divide_by_constant(
        &mut self,
        def: &'static OpDef,
        dividend: Wire,
        divisor: Wire,
    ) -> Option<Wire> {
        let quotient = if def == arith::DivUI::DEF || def == arith::RemUI::DEF {
            self.unsigned_quotient(
                dividend,
                self.as_constant(divisor).filter(|&divisor| divisor != 0)?,
            )?
        } else if def == arith::DivSI::DEF || def == arith::RemSI::DEF {
            self.signed_quotient(
                dividend,
                self.as_signed(divisor).filter(|&divisor| divisor > 1)? as u64,
            )?
        } else {
            return None;
        };
        if def == arith::DivUI::DEF || def == arith::DivSI::DEF {
            return Some(quotient);
        }
        let product = self.binary::<arith::MulI>(quotient, divisor);
        Some(self.binary::<arith::SubI>(dividend, product))
    }

    fn unsigned_quotient(&mut self, dividend: Wire, divisor: u64) -> Option<Wire> {
        let ty = self.ty(dividend);
        if divisor.is_power_of_two() {
            return Some(self.with_constant::<arith::ShRUI>(dividend, divisor.ilog2().into()));
        }
        let (multiplier, shift) =
            reciprocal(divisor, Some(ty.width()).filter(|&width| width <= MAX_WIDTH)?);
        let wide = self.resize(dividend, Scalar::WORD, false);
        let quotient = if multiplier.ilog2() + ty.width() < 64 {
            let product = self.with_constant::<arith::MulI>(wide, multiplier);
            self.with_constant::<arith::ShRUI>(product, shift)
        } else {
            // The multiplier has 33 bits, so its top one is added apart.
            let low = self.with_constant::<arith::MulI>(wide, multiplier - (1 << MAX_WIDTH));
            let low = self.with_constant::<arith::ShRUI>(low, MAX_WIDTH.into());
            let product = self.binary::<arith::AddI>(low, wide);
            self.with_constant::<arith::ShRUI>(product, shift - u64::from(MAX_WIDTH))
        };
        Some(self.resize(quotient, ty, false))
    }

    fn signed_quotient(&mut self, dividend: Wire, divisor: u64) -> Option<Wire> {
        let ty = self.ty(dividend);
        let width = u64::from(ty.width());
        if divisor.is_power_of_two() {
            // Shifting rounds down, so a negative dividend first gains all but one of the divisor.
            let shift = divisor.ilog2().into();
            let sign = if shift == 1 {
                dividend
            } else {
                self.with_constant::<arith::ShRSI>(dividend, width - 1)
            };
            let bias = self.with_constant::<arith::ShRUI>(sign, width - shift);
            let biased = self.binary::<arith::AddI>(dividend, bias);
            return Some(self.with_constant::<arith::ShRSI>(biased, shift));
        }
        let (multiplier, shift) =
            reciprocal(divisor, Some(ty.width()).filter(|&width| width <= MAX_WIDTH)? - 1);
        let wide = self.resize(dividend, Scalar::WORD, true);
        let product = self.with_constant::<arith::MulI>(wide, multiplier);
        let floor = self.with_constant::<arith::ShRSI>(product, shift);
        let floor = self.resize(floor, ty, true);
        let is_negative = self.with_constant::<arith::ShRUI>(dividend, width - 1);
        Some(self.binary::<arith::AddI>(floor, is_negative))
    }
}

/// The smallest `(multiplier, shift)` with `x * multiplier >> shift == x / divisor` for every
/// `x <= 2^bits`. The multiplier is too large by `error / divisor`, which must not add up to one step.
fn reciprocal(divisor: u64, bits: u32) -> (u64, u64) {
    let divisor = u128::from(divisor);
    let mut shift = bits;
    loop {
        let multiplier = (1 << shift) / divisor + 1;
        let error = multiplier * divisor - (1 << shift);
        if error << bits < 1 << shift {
            return (multiplier as u64, shift.into());
        }
        shift += 1;
    }
}
