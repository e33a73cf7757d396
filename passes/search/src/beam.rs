//! The `search` generator: a beam search over the decisions of other generators.

use weftc_core::{Diagnostic, Loc, Name, Result, Set};
use weftc_fabric_model::Fabric;
use weftc_passes::{
    Candidate, Context, Decision, Focus, Generator, Identity, Offspring, OptionDef, Outcome, Step,
    StepDef, Turn,
};

use crate::{
    Budget, Evaluated, Evaluator,
    budget::Limits,
    cost::{Cost, SourceLoops},
    rank::take_best,
};

pub(crate) const NAME: &str = "search";
/// A child is taken to have this many times the actors of its parent.
const GROWTH: usize = 2;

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
        let mut searched: Vec<_> =
            StepDef::all().into_iter().filter(|it| it.turn.is_some()).collect();
        searched.sort_by_key(|def| def.turn);
        let steps: Vec<_> =
            searched.iter().map(|def| Step::parse(def.name, "")).collect::<Result<_>>()?;
        if let Some(lineage) = out.replayed() {
            return replay(parent, lineage, &steps, context, out);
        }

        let own_evaluator;
        let evaluator = match (context.get::<Evaluator>(), context.get::<Fabric>()) {
            (Some(evaluator), _) => evaluator,
            (None, Some(fabric)) => {
                own_evaluator = Evaluator::on_all_cores(fabric);
                &own_evaluator
            }
            (None, None) => {
                let error = Diagnostic::error(Loc::Unknown, "`search` needs a Fabric");
                return Err(error.with_help("name one with `--fabric`"));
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
            let beam = Beam {
                evaluator,
                context: context.clone().with(Focus(kernel)),
                loops: &loops,
                limits: self.0.limits(),
                kernel,
                unsearched: best.cost.of_kernel(kernel),
                seen: [best.candidate.identity()].into_iter().collect(),
                expanded: Set::default(),
                idle: Set::default(),
                found: vec![best],
            };
            best = beam.search(&steps, out)?;
        }
        Ok(())
    }
}

/// Follows the decisions of `lineage` that come after `parent`, as far as they are those of `steps`.
fn replay(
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

/// Which decisions of each family to try. One with no family is a first.
enum Members {
    First,
    RestOf(Vec<String>),
}

/// The search of one kernel.
struct Beam<'a> {
    evaluator: &'a Evaluator,
    context: Context,
    loops: &'a SourceLoops,
    /// What is left to spend.
    limits: Limits,
    kernel: Name,
    unsearched: Cost,
    seen: Set<Identity>,
    /// Each candidate that a generator has been run on.
    expanded: Set<(Identity, &'static str)>,
    /// Those that are no better than their parents.
    idle: Set<Identity>,
    /// All that have a bound: the one that it started from, and then each after its parent.
    found: Vec<Evaluated>,
}

impl Beam<'_> {
    /// Emits the finalists and drops the rest. Gives the best, which may be where it started.
    fn search(mut self, steps: &[Step], out: &mut Offspring) -> Result<Evaluated> {
        let mut leaders = vec![0];
        for step in (0..self.limits.laps).flat_map(|_| steps) {
            for _ in 0..self.limits.rounds {
                let is_new = |index: &usize| {
                    self.expanded.insert((self.found[*index].candidate.identity(), step.def().name))
                };
                let parents: Vec<_> = leaders.iter().copied().filter(is_new).collect();
                if parents.is_empty() {
                    break;
                }
                self.expand(&parents, step, out)?;
                leaders = self.leaders();
            }
        }
        self.finish(out)
    }

    fn cost(&self, own: &Evaluated) -> Cost {
        own.cost.of_kernel(self.kernel)
    }

    /// The candidates to go on from. An enabling decision is as good as none, so the later candidate
    /// wins a tie if that is what it adds.
    fn leaders(&self) -> Vec<usize> {
        // A matter of degree that gains nothing is waste. Any other decision may open a way.
        let is_live = |&index: &usize| {
            let own = &self.found[index].candidate;
            !self.idle.contains(&own.identity())
                || own.decisions().last().is_some_and(|last| last.family().is_none())
        };
        let (enabled, others): (Vec<_>, Vec<_>) = (0..self.found.len())
            .filter(is_live)
            .partition(|&index| ends_enabling(&self.found[index].candidate));
        let depth = |&index: &usize| std::cmp::Reverse(self.found[index].candidate.lineage().len());
        let mut pool = enabled;
        pool.sort_by_key(depth);
        pool.extend(others);
        take_best(&mut pool, self.limits.width, |&index| {
            let cost = self.cost(&self.found[index]);
            let is_slower = cost.loss(&self.unsearched).is_some();
            (cost, is_slower)
        })
    }

    /// One round: the first decision of each family, and then the rest of the best that gain.
    fn expand(&mut self, parents: &[usize], step: &Step, out: &mut Offspring) -> Result<()> {
        let firsts: Vec<_> = parents.iter().map(|&parent| (parent, Members::First)).collect();
        let mut probes = self.breed(&firsts, step, out)?;
        probes.sort_by_cached_key(|&(_, child)| self.cost(&self.found[child]).score());
        let rest = parents.iter().filter_map(|&parent| {
            let plain = self.cost(&self.found[parent]);
            let own = probes.iter().filter(|probe| probe.0 == parent).map(|it| &self.found[it.1]);
            let gainers = own.filter(|child| self.cost(child).ever_gains_on(&plain));
            let families = gainers.filter_map(|it| it.candidate.decisions().last()?.family());
            let families: Vec<_> = families.take(self.limits.families).collect();
            (!families.is_empty()).then_some((parent, Members::RestOf(families)))
        });
        self.breed(&rest.collect::<Vec<_>>(), step, out).map(drop)
    }

    /// Makes and bounds children, as far as the budget goes. Gives each parent and child, by index.
    fn breed(
        &mut self,
        orders: &[(usize, Members)],
        step: &Step,
        out: &mut Offspring,
    ) -> Result<Vec<(usize, usize)>> {
        let (evaluator, context, loops) = (self.evaluator, &self.context, self.loops);
        let found = &self.found;
        let size = |own: &Evaluated| own.cost.of_kernel(self.kernel).tasks() as usize;
        let outcomes = evaluator.in_parallel("generating", orders, |(parent, members)| {
            let (parent, share) = (&found[*parent], self.limits.actors / orders.len());
            let (mut allowed, mut met) =
                (0..share / (GROWTH * size(parent)).max(1), Set::default());
            if allowed.is_empty() {
                return Ok(Outcome::new(Vec::new(), Vec::new()));
            }
            step.children(&parent.candidate, context, |decision| {
                let family = decision.family();
                let is_first = family.clone().is_none_or(|family| met.insert(family));
                let is_wanted = match members {
                    Members::First => is_first,
                    Members::RestOf(chosen) => {
                        !is_first && family.is_some_and(|it| chosen.contains(&it))
                    }
                };
                is_wanted && allowed.next().is_some()
            })
        });
        let mut children = Vec::new();
        for (&(parent, _), outcome) in orders.iter().zip(outcomes) {
            let outcome = outcome?;
            out.report(outcome.dropped);
            let new = outcome.candidates.into_iter().filter(|it| self.seen.insert(it.identity()));
            children.extend(new.map(|child| (parent, child)));
        }
        let verdicts = evaluator.in_parallel("bounding", &children, |(parent, child)| {
            let verdict = evaluator.admit(child, Some(&found[*parent]));
            verdict.map(|verdict| verdict.map(|admitted| evaluator.bound(admitted, loops)))
        });
        let mut born = Vec::new();
        for (&(parent, _), verdict) in children.iter().zip(verdicts) {
            let verdict = verdict?;
            let spent = verdict.as_ref().map_or(GROWTH * size(&self.found[parent]), size);
            self.limits.actors = self.limits.actors.saturating_sub(spent);
            match verdict {
                Ok(child) => {
                    if self.cost(&child).score() >= self.cost(&self.found[parent]).score() {
                        self.idle.insert(child.candidate.identity());
                    }
                    born.push((parent, self.found.len()));
                    self.found.push(child);
                }
                Err(why) => out.report([why]),
            }
        }
        Ok(born)
    }

    /// Maps the best few.
    fn finish(mut self, out: &mut Offspring) -> Result<Evaluated> {
        let start = self.found.remove(0);
        let objection = |own: &Evaluated, plain: &Cost| self.cost(own).objection(plain, |_| true);
        let (mut hopeful, hopeless): (Vec<_>, Vec<_>) =
            self.found.iter().cloned().partition(|own| {
                !self.idle.contains(&own.candidate.identity())
                    && objection(own, &self.unsearched).is_none()
            });
        hopeful.sort_by_key(|own| own.candidate.lineage().len());

        let mapped_start =
            self.evaluator.map(std::slice::from_ref(&start), self.loops, usize::MAX)?;
        let mut best = mapped_start.into_iter().flatten().next().unwrap_or(start);
        let plain = self.cost(&best);
        let mut passed_over = Vec::new();
        let unsearched = best.candidate.identity();
        // If mapping spoils all the finalists, the next few get their chance.
        for _ in 0..2 {
            if best.candidate.identity() != unsearched {
                break;
            }
            let view = |own: &Evaluated| (self.cost(own), false);
            let finalists = take_best(&mut hopeful, self.limits.finalists, view);
            let verdicts = self.evaluator.map(&finalists, self.loops, self.limits.placements)?;
            for (own, verdict) in finalists.into_iter().zip(verdicts) {
                match verdict {
                    Ok(own) => {
                        out.emit(own.candidate.clone());
                        if objection(&own, &plain).is_none()
                            && self.cost(&own).score() < self.cost(&best).score()
                        {
                            best = own;
                        }
                    }
                    Err(why) => {
                        out.report([why]);
                        passed_over.push(own);
                    }
                }
            }
        }

        for own in hopeful.into_iter().chain(hopeless) {
            let why = objection(&own, &self.unsearched);
            out.report([own.ranked_out(&self.cost(&own), &self.cost(&best), why)?]);
            passed_over.push(own);
        }
        self.evaluator
            .passed_over
            .lock()
            .expect("no thread panics with the lock")
            .extend(passed_over);
        Ok(best)
    }
}

fn ends_enabling(candidate: &Candidate) -> bool {
    let last = candidate.decisions().last().and_then(|it| StepDef::lookup(it.generator()).ok());
    last.is_some_and(|def| def.turn == Some(Turn::Enabling))
}
