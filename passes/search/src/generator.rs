//! The `search` generator, which searches the decisions of other generators one kernel at a time.

use weftc_core::{Diagnostic, Loc, Result};
use weftc_fabric_model::Fabric;
use weftc_passes::{Candidate, Context, Decision, Generator, Offspring, OptionDef, Step, StepDef};

use crate::{Budget, Evaluator, beam::Beam};

pub(crate) const NAME: &str = "search";

inventory::submit!(
    StepDef::generator(
        NAME,
        "Chains memory and schedule decisions, and keeps the best few candidates",
        |options| Box::new(Search(options.parsed("budget").unwrap_or_default()))
    )
    .options(
        const {
            &[OptionDef::one_of(
                "budget",
                "How much work to do; fast by default",
                &["fast", "full"],
            )]
        }
    )
);

struct Search(Budget);

impl Generator for Search {
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
        let steps = searched_steps()?;
        if let Some(lineage) = out.replayed() {
            return replay(parent, lineage, &steps, context, out);
        }

        let own_evaluator;
        let evaluator = match context.get::<Evaluator>() {
            Some(evaluator) => evaluator,
            None => {
                own_evaluator = Evaluator::standalone(target(context, NAME)?, context);
                &own_evaluator
            }
        };
        // The gate says why a parent is refused.
        let Ok(admitted) = evaluator.admit(parent, None)? else {
            out.emit(parent.clone());
            return Ok(());
        };
        let loops = evaluator.source_loops(&admitted);
        let mut best = evaluator.bound(admitted, &loops);
        out.emit(best.candidate.clone());
        for kernel in best.cost.clone().kernels() {
            let beam = Beam::new(evaluator, context, &loops, self.0.limits(), kernel, best);
            best = beam.search(&steps, out)?;
        }
        Ok(())
    }
}

/// The generators that are declared to be searched, in the order of their turns.
pub(crate) fn searched_steps() -> Result<Vec<Step>> {
    let mut searched: Vec<_> = StepDef::all().into_iter().filter(|it| it.turn.is_some()).collect();
    searched.sort_by_key(|def| def.turn);
    searched.iter().map(|def| Step::parse(def.name, "")).collect()
}

pub(crate) fn target<'a>(context: &'a Context, step: &str) -> Result<&'a Fabric> {
    context.get().ok_or_else(|| {
        Diagnostic::error(Loc::Unknown, format!("`{step}` needs a Fabric"))
            .with_help("name one with `--fabric`")
    })
}

/// Follows the decisions of `lineage` that come after `parent`, as far as they are those of `steps`.
pub(crate) fn replay(
    parent: &Candidate,
    lineage: &[Decision],
    steps: &[Step],
    context: &Context,
    out: &mut Offspring,
) -> Result<()> {
    let mut current = parent.clone();
    out.emit(current.clone());
    if !parent.decisions().eq(lineage.iter().take(parent.lineage().len())) {
        return Ok(());
    }
    for decision in &lineage[parent.lineage().len()..] {
        let Some(step) = steps.iter().find(|it| it.def().name == decision.generator()) else {
            break;
        };
        let mut outcome = step.children(&current, context, |own| own == decision)?;
        out.report(outcome.dropped);
        let Some(child) = outcome.candidates.pop() else { break };
        current = child;
        out.emit(current.clone());
    }
    Ok(())
}
