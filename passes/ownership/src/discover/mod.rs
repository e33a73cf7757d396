//! Ownership with no kernel named: finds the scopes that are worth their launches.

mod choose;
mod decision;
mod islands;
mod model;
mod obstacle;
mod outline;
mod profile;
mod survey;

pub use decision::Discovered;
pub use profile::{Instrumented, Profile};

use weftc_core::{Diagnostic, Loc, Result};
use weftc_execution_shape::Shape;
use weftc_fabric_model::Fabric;
use weftc_passes::{Candidate, Context, Decision, DropReason, Offspring, Pipeline};
use weftc_special_math::{Grant, Lowered};

use choose::{Chooser, Rejection, Trial, Verdict};
use decision::Offload;
use model::Model;
use obstacle::Obstacle;
use survey::{ScopeId, Survey};

use crate::ComplexArithmetic;

/// In a `Context`, a lineage whose kernels are taken again, as when Fabrics are compared.
pub struct Settled(pub Vec<Decision>);

/// Emits one candidate with all chosen kernels, which is the parent if nothing pays.
pub(crate) fn generate(parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
    let survey = Survey::of(parent.thaw(), ComplexArithmetic::in_context(context))?;
    let offloads = Offload::of_all(&survey, parent);
    let chosen = match out.replayed().or(context.get::<Settled>().map(|settled| &settled.0[..])) {
        Some(recorded) => {
            let is_recorded =
                |&id: &ScopeId| recorded.iter().any(|it| offloads[id].is_recorded_as(it));
            survey.order.iter().rev().copied().filter(is_recorded).collect()
        }
        None => choose(parent, &survey, &offloads, context, out)?,
    };
    let mut candidate = parent.clone();
    for id in chosen {
        match offloads[id].apply(&candidate, out)? {
            Some(child) => candidate = child,
            None => return Ok(()),
        }
    }
    out.emit(candidate);
    Ok(())
}

fn choose(
    parent: &Candidate,
    survey: &Survey,
    offloads: &[Offload],
    context: &Context,
    out: &mut Offspring,
) -> Result<Vec<ScopeId>> {
    let Some(fabric) = context.get::<Fabric>() else {
        return Err(Diagnostic::error(Loc::Unknown, "`ownership` needs a Fabric to find kernels")
            .with_help("name one with `--fabric`"));
    };
    let model = Model::new(survey, profile::runs(survey, context.get())?);
    let obstacles = Obstacle::of_all(survey);
    let chooser = Chooser::new(survey, model, obstacles.iter().map(Option::is_some));
    let Verdict { chosen, rejected } =
        chooser.choose(|id| try_on(fabric, parent, &offloads[id], context, out))?;
    for (id, rejection) in rejected {
        let offload = &offloads[id];
        let (reason, cause) = match (rejection, &obstacles[id]) {
            (Rejection::Ranked(why), _) => {
                let message = format!("`{}` {why}", offload.kernel);
                (DropReason::RankedOut, Diagnostic::error(offload.loc, message))
            }
            (Rejection::Blocked, Some(obstacle)) => {
                (DropReason::Illegal, obstacle.diagnostic(survey, &offload.kernel))
            }
            (Rejection::Blocked, None) => continue,
        };
        out.decline(parent, offload.clone(), reason, cause)?;
    }
    Ok(chosen)
}

/// Takes one kernel through the gate and the mapper, and records why if it does not get there.
fn try_on(
    fabric: &Fabric,
    parent: &Candidate,
    offload: &Offload,
    context: &Context,
    out: &mut Offspring,
) -> Result<Trial> {
    let Some(child) = offload.apply(parent, out)? else { return Ok(Trial::Failed) };
    // Unless the user chose, one shape must suit all kernels, and every Fabric has Split.
    let shape = context.get::<Shape>().copied().unwrap_or(Shape::Split);
    let grant = context.get::<Grant>().copied().unwrap_or_default();
    let gate = grant.gate();
    let complex = ComplexArithmetic::in_context(context).step();
    let rest = Pipeline::parse(&format!("{complex}execution-shape{{shape={shape}}},{gate}"))?;
    let mut alone = child.edit(|item| item.symbol_name() == Some(offload.symbol)).program;
    grant.fusion.apply(&mut alone, fabric);
    let mut outcome = rest.run(alone, context)?;
    // The last has the loosest tier.
    let lowered = outcome.candidates.last().and_then(Candidate::fact::<Lowered>);
    let (reason, causes) = match lowered.and_then(|it| it.graphs().first()) {
        Some(graph) => match weftc_mapper::map(fabric, &graph.netlist) {
            Ok(mapping) => {
                let innermost = mapping.loops.iter().filter(|it| it.innermost);
                return Ok(Trial::Mapped(innermost.map(|it| it.cycles_per_iteration).collect()));
            }
            Err(cause) => (DropReason::DoesNotFit, vec![cause]),
        },
        None => match outcome.dropped.pop() {
            Some(dropped) => (dropped.reason, dropped.diagnostics),
            None => return Err(Diagnostic::internal(offload.loc, "the kernel has no graph")),
        },
    };
    out.discard(&child, reason, causes).map(|()| Trial::Failed)
}
