//! The gate that every pipeline to a Fabric ends with.
//!
//! It lowers each candidate to dataflow graphs and checks every actor against the exact Fabric. An
//! admitted candidate goes on unchanged, with its graphs as an [`Admitted`] fact. No unit serves
//! special math yet, so there is no accuracy tier to choose, and such an op is refused by name.

use weftc_core::{Diagnostic, Loc, Result, verify};
use weftc_dataflow::{Graph, Netlist};
use weftc_fabric_model::{Fabric, admit};
use weftc_passes::{Candidate, Context, DropReason, Generator, Offspring, StepDef};
use weftc_structured::SpatialRegion;

inventory::submit!(StepDef::gate(
    "special-math",
    "Keeps the candidates whose dataflow graphs the Fabric admits",
    |_| Box::new(Gate)
));

/// What the gate found out about a candidate that it let through.
#[non_exhaustive]
pub struct Admitted {
    /// One for each Spatial region, in program order.
    pub netlists: Vec<Netlist>,
}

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
        let netlists = match netlists(parent) {
            Ok(netlists) => netlists,
            Err(refusal) => return offspring.discard(parent, DropReason::Illegal, vec![refusal]),
        };
        let refusals: Vec<_> =
            netlists.iter().filter_map(|netlist| admit(fabric, netlist).err()).collect();
        if !refusals.is_empty() {
            return offspring.discard(parent, DropReason::DoesNotFit, refusals);
        }
        offspring.emit(parent.clone().with_fact(Admitted { netlists }));
        Ok(())
    }
}

fn netlists(candidate: &Candidate) -> Result<Vec<Netlist>> {
    let mut program = candidate.edit(|item| item.contains::<SpatialRegion>()).program;
    weftc_to_dataflow::lower(&mut program)?;
    let ir = &program.ir;
    verify(ir, *program.module).map_err(Diagnostic::into_internal)?;
    let graphs = program.module.descendants(ir).into_iter().filter_map(|op| op.cast::<Graph>(ir));
    graphs.map(|graph| Netlist::of(ir, graph)).collect()
}
