//! From a program to its best candidate, mapped, checked and encoded.

use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use weftc_core::{Program, Result};
use weftc_ownership::ComplexArithmetic;
use weftc_passes::{Candidate, Context, Outcome};
use weftc_search::{Budget, Evaluator, Progress, Ranking};
use weftc_special_math::Grant;

use super::Build;
use crate::target::{Kernel, Target};

pub(crate) struct Compilation<'target> {
    pub ranking: Ranking,
    pub selected: Build<'target>,
    /// How the kernels were found, if they were not named.
    pub basis: Option<String>,
}

impl<'target> Compilation<'target> {
    /// `kernels_of` gives the kernels of the selected candidate.
    pub(crate) fn of(
        source: Program,
        target: &'target Target,
        context: Context,
        kernels_of: impl FnOnce(&Candidate) -> Result<Vec<Kernel>>,
    ) -> Result<Self> {
        let bar = progress_bar(target.quiet);
        let ranking = rank(source, target, context, bar.clone());
        bar.finish_and_clear();
        let ranking = ranking?;
        let kernels = &kernels_of(&ranking.evaluated[0].candidate)?;
        let selected = Build::of(&target.fabric, &ranking.evaluated[0], kernels)?;
        let selected = selected.expect("only a mapped candidate is selected");
        Ok(Self { ranking, selected, basis: None })
    }
}

fn rank(
    source: Program,
    target: &Target,
    mut context: Context,
    bar: ProgressBar,
) -> Result<Ranking> {
    let show = move |progress: Progress| {
        bar.set_message(progress.stage);
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    };
    let grant = Grant::of(&target.pipeline);
    let evaluator = Evaluator::new(target.fabric.clone(), target.jobs).with_grant(grant);
    let evaluator = Arc::new(evaluator.with_progress(show));
    context = context.with(grant).with(ComplexArithmetic::of(&target.pipeline));
    if let Some(shape) = target.shape {
        context = context.with(shape);
    }
    let context = context.with_shared(target.fabric.clone()).with_shared(evaluator.clone());
    let outcome = match &target.replay {
        None => target.pipeline.run(source, &context)?,
        Some(recorded) => {
            let candidate = target.pipeline.replay(source, &context, &recorded.decisions)?;
            recorded.confirm(&candidate)?;
            Outcome::new(vec![candidate], Vec::new())
        }
    };
    evaluator.rank(outcome, Budget::of(&target.pipeline))
}

/// It shows only on a terminal.
fn progress_bar(quiet: bool) -> ProgressBar {
    let style = ProgressStyle::with_template("weftc: {msg:10} [{bar:30}] {pos}/{len} candidates");
    let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(0) };
    bar.with_style(style.expect("the template is well formed").progress_chars("=> "))
}
