//! The choice among the candidates that have passed the gate.

use weftc_core::{Diagnostic, Loc, Name, Result, Set};
use weftc_passes::{Decision, DropReason, Dropped, Outcome};
use weftc_special_math::Accuracy;

use crate::{Budget, Evaluated, Evaluator, cost::Cost};

/// The best candidate may not route, or not run at its bound, so leaner ones go with it. For each
/// pick after it: the eighths of the way from the smallest size to its own that the pick may have.
const CEILINGS: [Option<u64>; 7] = [Some(6), None, Some(3), None, Some(5), None, Some(1)];

#[non_exhaustive]
pub struct Ranking {
    /// Every candidate that got a bound, the selected one first.
    pub evaluated: Vec<Evaluated>,
    /// All but the selected one, with reasons.
    pub dropped: Vec<Dropped>,
}

impl Evaluator {
    /// Bounds all candidates, maps the best few, and selects one. Fails if none is left.
    pub fn rank(&self, outcome: Outcome, budget: Budget) -> Result<Ranking> {
        let Outcome { candidates, mut dropped, .. } = outcome;
        let mut admitted = Vec::new();
        for verdict in self.in_parallel("lowering", &candidates, |own| self.admit(own, None)) {
            admitted.extend(verdict?.map_err(|why| dropped.push(why)));
        }
        let source = admitted.iter().min_by_key(|own| searched(own.candidate.decisions()).count());
        let loops = self.source_loops(source.ok_or_else(|| refusal(&dropped))?);
        let bounded =
            self.in_parallel("bounding", &admitted, |own| self.bound(own.clone(), &loops));

        // What has been mapped already costs nothing more, and what is unsearched is the yardstick.
        let (mut chosen, mut waiting): (Vec<_>, Vec<_>) =
            bounded.into_iter().partition(|own| !own.is_searched() || self.has_mapped(own));
        let plain = yardstick(&chosen);
        let (mut mapped, mut unmapped) = (Vec::new(), Vec::new());
        while !chosen.is_empty() || (mapped.is_empty() && !waiting.is_empty()) {
            let view =
                |own: &Evaluated| (own.cost.clone(), own.objection(plain.as_ref()).is_some());
            chosen.extend(take_best(&mut waiting, budget.limits().finalists, view));
            let verdicts = self.map(&chosen, &loops, usize::MAX)?;
            for (own, verdict) in chosen.drain(..).zip(verdicts) {
                match verdict {
                    Ok(own) => mapped.push(own),
                    Err(why) => {
                        unmapped.push(own);
                        dropped.push(why);
                    }
                }
            }
        }

        let plain = yardstick(&mapped);
        // The sort is stable, so the order of the candidates settles a tie.
        mapped.sort_by_cached_key(|own| {
            let decisions = own.candidate.lineage().len();
            let tier =
                own.candidate.decisions().find_map(Decision::typed).map(|it: &Accuracy| it.0);
            (own.objection(plain.as_ref()).is_some(), own.cost.score(), tier, decisions)
        });
        let best = mapped.first().ok_or_else(|| refusal(&dropped))?;
        for own in &mapped[1..] {
            dropped.push(own.ranked_out(&own.cost, &best.cost, own.objection(plain.as_ref()))?);
        }
        for own in &waiting {
            dropped.push(own.ranked_out(&own.cost, &best.cost, None)?);
        }

        let mut evaluated = mapped;
        evaluated.extend(unmapped.into_iter().chain(waiting));
        evaluated.append(&mut self.passed_over.lock().expect("no thread panics with the lock"));
        let mut seen = Set::default();
        evaluated.retain(|own| seen.insert(own.candidate.identity()));
        let selected = evaluated[0].candidate.identity();
        dropped.retain(|own| own.identity != Some(selected));
        Ok(Ranking { evaluated, dropped })
    }
}

impl Evaluated {
    fn is_searched(&self) -> bool {
        searched(self.candidate.decisions()).next().is_some()
    }

    fn objection(&self, unsearched: Option<&Cost>) -> Option<String> {
        let is_searched = |kernel: Name| {
            searched(self.candidate.decisions()).any(|decision| decision.concerns(&kernel))
        };
        self.cost.objection(unsearched?, is_searched)
    }

    /// Its drop, where it costs `own` and the winner `best`.
    pub(crate) fn ranked_out(
        &self,
        own: &Cost,
        best: &Cost,
        objection: Option<String>,
    ) -> Result<Dropped> {
        let (cycles, least) = (own.cycles(), best.cycles());
        let why = objection.unwrap_or_else(|| match cycles > least {
            true => format!("{cycles} cycles against {least}"),
            false => {
                let (units, fewest) = (own.tasks(), best.tasks());
                format!("{cycles} cycles on {units} units, against {least} on {fewest}")
            }
        });
        let stage = if self.estimate.is_some() { "estimate" } else { "bound" };
        let why = Diagnostic::error(Loc::Unknown, format!("its {stage} is {why}"));
        Dropped::new(&self.candidate, DropReason::RankedOut, vec![why])
    }
}

fn searched<'a>(all: impl Iterator<Item = &'a Decision>) -> impl Iterator<Item = &'a Decision> {
    all.filter(|decision| decision.is_searched())
}

/// The cost of what would be selected with no search.
fn yardstick(all: &[Evaluated]) -> Option<Cost> {
    let unsearched = all.iter().filter(|own| !own.is_searched());
    unsearched.map(|own| &own.cost).min_by_key(|cost| cost.score()).cloned()
}

/// Takes up to `count` good candidates of different sizes out of `pool`. `view` gives the cost that
/// counts, and whether there is an objection to it.
pub(crate) fn take_best<T>(
    pool: &mut Vec<T>,
    count: usize,
    view: impl Fn(&T) -> (Cost, bool),
) -> Vec<T> {
    let mut views: Vec<_> = pool.iter().map(view).collect();
    let smallest = views.iter().map(|(cost, _)| cost.tasks()).min().unwrap_or(0);
    let mut widest = None;
    let ceilings = [None].into_iter().chain(CEILINGS.into_iter().cycle());
    let taken = ceilings.take(count).map_while(|eighths| {
        let most =
            eighths.zip(widest).map(|(part, widest)| smallest + (widest - smallest) * part / 8);
        let index = (0..views.len()).min_by_key(|&index| {
            let (cost, has_objection) = &views[index];
            (has_objection, most.is_some_and(|most| cost.tasks() > most), cost.score())
        })?;
        widest.get_or_insert(views.remove(index).0.tasks());
        Some(pool.remove(index))
    });
    taken.collect()
}

/// Why no candidate is left: the first cause, and each other one as a note. What a search tried in
/// vain would only hide that.
fn refusal(dropped: &[Dropped]) -> Diagnostic {
    let is_plain = |own: &&Dropped| searched(own.decisions.iter()).next().is_none();
    let has_plain = dropped.iter().any(|own| is_plain(&own));
    let telling = dropped.iter().filter(|own| !has_plain || is_plain(own));
    let mut causes = telling.flat_map(|it| it.diagnostics.iter().map(move |cause| (it, cause)));
    let Some((first, error)) = causes.next() else {
        return Diagnostic::error(Loc::Unknown, "the pipeline leaves no candidate")
            .with_help("a step with `drop-parent` found nothing to decide");
    };
    let is_new = |cause: &Diagnostic| !first.diagnostics.contains(cause);
    causes.fold(error.clone(), |error, (candidate, cause)| {
        let own = candidate.decisions.iter().filter(|decision| !first.decisions.contains(decision));
        match own.map(Decision::to_string).collect::<Vec<_>>().join(" ").as_str() {
            "" => error.with_note(cause.loc(), cause.message()),
            own if is_new(cause) => {
                error.with_note(cause.loc(), format!("with {own}, {}", cause.message()))
            }
            _ => error,
        }
    })
}
