//! The gate that every pipeline to a Fabric ends with.
//!
//! It lowers each candidate to dataflow graphs and checks every actor against the exact Fabric. An
//! admitted candidate goes on unchanged, with its graphs as a [`Lowered`] fact. No unit serves
//! special math yet, so there is no accuracy tier to choose, and such an op is refused by name.

mod lowered;

pub use lowered::{Lowered, LoweredGraph};
use weftc_core::{Diagnostic, Loc, Result};
use weftc_fabric_model::{Fabric, admit};
use weftc_passes::{Candidate, Context, DropReason, Generator, Offspring, StepDef};

inventory::submit!(StepDef::gate(
    "special-math",
    "Keeps the candidates whose dataflow graphs the Fabric admits",
    |_| Box::new(Gate)
));

struct Gate;

impl Generator for Gate {
    fn generate(
        &self,
        parent: &Candidate,
        context: &Context,
        offspring: &mut Offspring,
    ) -> Result<()> {
        let Some(fabric) = context.get::<Fabric>() else {
            return Err(Diagnostic::error(Loc::Unknown, "`special-math` needs a Fabric")
                .with_help("name one with `--fabric`"));
        };
        let lowered = match Lowered::of(parent, None) {
            Ok(lowered) => lowered,
            Err(refusal) => return offspring.discard(parent, DropReason::Illegal, vec![refusal]),
        };
        let refusals: Vec<_> =
            lowered.graphs().iter().filter_map(|it| admit(fabric, &it.netlist).err()).collect();
        if !refusals.is_empty() {
            return offspring.discard(parent, DropReason::DoesNotFit, refusals);
        }
        offspring.emit(parent.clone().with_fact(lowered));
        Ok(())
    }
}
