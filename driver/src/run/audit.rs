//! What `--check` does at each op of a special-math unit.

use weftc_core::{Diagnostic, Loc, Result};
use weftc_interpret::Evaluation;

use crate::summary::count;

/// How an interpreter runs the ops of special-math units.
#[derive(Clone, Copy)]
pub(super) enum SpecialMath {
    /// With each unit's bits.
    Units,
    /// The same, and each result must be within its op's tier.
    Audited(Audit),
    /// Correctly rounded, as the source does.
    Reference,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Audit {
    evaluations: u64,
    /// In ULP.
    worst: f64,
}

impl SpecialMath {
    pub(super) fn result(&mut self, evaluation: &Evaluation) -> Result<u64> {
        match self {
            Self::Units => Ok(evaluation.result()),
            Self::Audited(audit) => audit.record(evaluation).map(|()| evaluation.result()),
            Self::Reference => Ok(evaluation.reference()),
        }
    }

    /// A line for the summary.
    pub(super) fn verdict(&self) -> Option<String> {
        let Self::Audited(Audit { evaluations: evaluations @ 1.., worst }) = self else {
            return None;
        };
        Some(format!(
            "special math is within its tiers, op by op: {}, worst error {worst:.3} ULP",
            count(evaluations, "evaluation")
        ))
    }
}

impl Audit {
    fn record(&mut self, evaluation: &Evaluation) -> Result<()> {
        let error = evaluation.error();
        if !evaluation.meets_tier() {
            let message = format!(
                "`{}` of {} gives {:#x}, which is {error:.3} ULP off and not {}; the reference is {:#x}",
                evaluation.op().name,
                super::check::hexadecimal(evaluation.operands()),
                evaluation.result(),
                evaluation.tier(),
                evaluation.reference(),
            );
            return Err(
                Diagnostic::error(Loc::Unknown, message).with_help("the unit breaks its guarantee")
            );
        }
        self.evaluations += 1;
        self.worst = self.worst.max(error);
        Ok(())
    }
}
