//! The SpecialMathAccuracy generator, the gate that every pipeline to a Fabric ends with.
//!
//! It gives each special-math op a tier and a kind of unit, lowers the result to dataflow graphs and
//! checks every actor against the exact Fabric. What it admits has its graphs as a [`Lowered`] fact.

mod assign;
mod grant;
mod lowered;
mod offer;
mod refusal;

use std::fmt;

pub use grant::Grant;
pub use lowered::{Lowered, LoweredGraph};
pub use refusal::Refusal;
use weftc_core::{Diagnostic, Loc, Result};
use weftc_fabric_model::{Fabric, admit};
use weftc_passes::{Candidate, Choice, Context, DropReason, Generator, Offspring, StepDef};
use weftc_sfu::Tier;
use weftc_structured::SpatialRegion;

use crate::assign::Demands;

const NAME: &str = "special-math";

inventory::submit!(
    StepDef::gate(
        NAME,
        "Gives special math a tier and a unit, and keeps the candidates that the Fabric admits",
        |options| Box::new(Gate(Grant::from_options(options)))
    )
    .options(const { &[Grant::OPTION] })
);

/// The gate's choice: the tier of the ops that may have any, or else the loosest that an op states.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Accuracy(pub Tier);

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.word())
    }
}

impl Choice for Accuracy {
    fn changes_rounding(&self) -> bool {
        self.0 != Tier::CorrectlyRounded
    }
}

struct Gate(Grant);

impl Generator for Gate {
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
        let Some(fabric) = context.get::<Fabric>() else {
            return Err(Diagnostic::error(Loc::Unknown, "`special-math` needs a Fabric")
                .with_help("name one with `--fabric`"));
        };
        // What fails at the loosest tier fails at all of them, so it is refused once.
        let Some(lowered) = self.lower(parent, None, fabric, out)? else { return Ok(()) };
        if !lowered.is_provisional() || !refusals(&lowered, fabric).is_empty() {
            return publish(parent.clone(), lowered, fabric, out);
        }
        let parent = &parent.clone().with_fact(lowered);
        let thaw = || parent.edit(|item| item.contains::<SpatialRegion>());
        for tier in Demands::of(&thaw().program, self.0).tiers() {
            let mut draft = thaw();
            let demands = Demands::of(&draft.program, self.0);
            if let Err(Refusal { reason, cause }) =
                demands.assign(&mut draft.program.ir, fabric, tier)
            {
                out.decline(parent, Accuracy(tier), reason, cause)?;
            } else if let Some(child) = out.derive(parent, Accuracy(tier), || Ok(draft))?
                && let Some(lowered) = self.lower(&child, Some(parent), fabric, out)?
            {
                publish(child, lowered, fabric, out)?;
            }
        }
        Ok(())
    }
}

impl Gate {
    /// Drops a candidate that has no graphs.
    fn lower(
        &self,
        candidate: &Candidate,
        relative: Option<&Candidate>,
        fabric: &Fabric,
        out: &mut Offspring,
    ) -> Result<Option<Lowered>> {
        match Lowered::of(candidate, relative, fabric, self.0) {
            Ok(lowered) => Ok(Some(lowered)),
            Err(Refusal { reason, cause }) => {
                out.discard(candidate, reason, vec![cause]).map(|()| None)
            }
        }
    }
}

fn publish(
    candidate: Candidate,
    lowered: Lowered,
    fabric: &Fabric,
    out: &mut Offspring,
) -> Result<()> {
    let refusals = refusals(&lowered, fabric);
    if !refusals.is_empty() {
        return out.discard(&candidate, DropReason::DoesNotFit, refusals);
    }
    out.emit(candidate.with_fact(lowered));
    Ok(())
}

fn refusals(lowered: &Lowered, fabric: &Fabric) -> Vec<Diagnostic> {
    lowered.graphs().iter().filter_map(|it| admit(fabric, &it.netlist).err()).collect()
}
