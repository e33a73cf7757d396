//! Special math: a unit's result beside the correctly rounded one.

use weftc_arith::float::{round, value};
use weftc_core::{
    OpDef,
    eval::{Computation, Scalar},
};
use weftc_sfu::{Reference, Tier};

/// An op of a special-math unit.
pub(crate) struct UnitOp {
    pub(crate) computation: Computation,
    pub(crate) tier: Tier,
    pub(crate) reference: Reference,
}

/// One evaluation of a special-math unit's op.
pub struct Evaluation<'a> {
    pub(crate) op: &'a UnitOp,
    pub(crate) operands: [u64; 2],
    pub(crate) result: u64,
}

impl Evaluation<'_> {
    pub fn op(&self) -> &'static OpDef {
        self.op.computation.def()
    }

    pub fn tier(&self) -> Tier {
        self.op.tier
    }

    pub fn operands(&self) -> &[u64] {
        &self.operands[..self.op().operands.len().min(2)]
    }

    /// The bits that the unit gives.
    pub fn result(&self) -> u64 {
        self.result
    }

    /// The bits of the correctly rounded result.
    pub fn reference(&self) -> u64 {
        self.op.reference.eval(self.operands)
    }

    /// The unit's error in ULP. That of an f64 is counted from the correctly rounded result.
    pub fn error(&self) -> f64 {
        let (ty, exact) = (self.op.reference.ty(), self.op.reference.in_double(self.operands));
        match ty {
            Scalar::F32 => weftc_elementary::ulps(self.result as u32, exact),
            _ => round(ty, value(ty, self.result)).abs_diff(round(ty, exact)) as f64,
        }
    }

    /// Whether the result is as accurate as the tier demands. All NaNs count as one.
    pub fn meets_tier(&self) -> bool {
        let ty = self.op.reference.ty();
        match self.tier() {
            // The error is measured independently, but only to the precision of an f64.
            Tier::CorrectlyRounded => {
                round(ty, value(ty, self.result)) == self.reference() && self.error() < 0.5 + 1e-8
            }
            tier => self.error() <= tier.ulps().into(),
        }
    }
}
