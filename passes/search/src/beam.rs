//! The beam search of one kernel.

use std::cmp::Reverse;

use weftc_core::{Name, Result, Set};
use weftc_passes::{
    Candidate, Context, Decision, DropReason, Focus, Identity, Offspring, Outcome, Step, Turn,
};

use crate::{
    Evaluated, Evaluator,
    budget::Limits,
    cost::{Cost, SourceLoops},
    rank::take_best,
};

/// A child that has not been counted is taken to have this many times the actors of its parent.
const GROWTH: usize = 2;
/// If mapping spoils all the finalists, the next few get their chance.
const FINALS: usize = 2;

pub(crate) struct Beam<'a> {
    evaluator: &'a Evaluator,
    context: Context,
    loops: &'a SourceLoops,
    /// What is left to spend.
    limits: Limits,
    kernel: Name,
    seen: Set<Identity>,
    /// Each node that a generator has been run on.
    expanded: Set<(usize, &'static str)>,
    /// The kinds of decision that were refused or gained nothing, each with the epoch of that trial.
    barren: Set<(usize, String)>,
    /// The drops that generators have made, by parent and decision.
    reported: Set<(usize, String)>,
    /// All that have a bound: the one that it starts from, and then each after its parent.
    nodes: Vec<Node>,
}

struct Node {
    evaluated: Evaluated,
    parent: usize,
    /// The last node on its lineage that is more than a matter of degree, and may have opened a way.
    epoch: usize,
    /// Whether an enabling generator made it.
    enables: bool,
    /// Of this kernel alone.
    cost: Cost,
    outlook: Cost,
}

/// Which decisions of each family to try. One with no family is a first.
enum Members {
    First,
    RestOf(Vec<String>),
}

impl<'a> Beam<'a> {
    pub(crate) fn new(
        evaluator: &'a Evaluator,
        context: &Context,
        loops: &'a SourceLoops,
        limits: Limits,
        kernel: Name,
        start: Evaluated,
    ) -> Self {
        let (context, seen) = (context.clone().with(Focus(kernel)), [start.candidate.identity()]);
        let (seen, (expanded, barren, reported, nodes)) =
            (seen.into_iter().collect(), Default::default());
        let mut beam = Self {
            evaluator,
            context,
            loops,
            limits,
            kernel,
            seen,
            expanded,
            barren,
            reported,
            nodes,
        };
        beam.add(evaluator.bound(start, loops), 0, false);
        beam
    }

    /// Emits the finalists and drops the rest. Gives the best, which may be where it started.
    pub(crate) fn search(mut self, steps: &[Step], out: &mut Offspring) -> Result<Evaluated> {
        for step in (0..self.limits.laps).flat_map(|_| steps) {
            for _ in 0..self.limits.rounds {
                let mut parents = self.leaders();
                parents.retain(|&node| self.expanded.insert((node, step.def().name)));
                if parents.is_empty() {
                    break;
                }
                self.expand(&parents, step, out)?;
            }
        }
        self.finish(out)
    }

    fn add(&mut self, evaluated: Evaluated, parent: usize, enables: bool) -> usize {
        let (index, cost) = (self.nodes.len(), evaluated.cost.of_kernel(self.kernel));
        let is_degree = index > 0 && last_family(&evaluated.candidate).is_some();
        let epoch = if is_degree { self.nodes[parent].epoch } else { index };
        let outlook = cost.clone().outlook();
        self.nodes.push(Node { evaluated, parent, epoch, enables, cost, outlook });
        index
    }

    /// The nodes to go on from.
    fn leaders(&self) -> Vec<usize> {
        let nodes = &self.nodes;
        let is_live = |&index: &usize| {
            let node = &nodes[index];
            node.epoch == index || node.outlook.score() < nodes[node.parent].outlook.score()
        };
        let mut pool: Vec<_> = (0..nodes.len()).filter(is_live).collect();
        // An enabling decision wins a tie with its parent, and any other loses it.
        pool.sort_by_key(|&index| {
            let node = &nodes[index];
            Reverse(if node.enables { node.evaluated.candidate.lineage().len() } else { 0 })
        });
        let mut leaders = take_best(&mut pool, self.limits.width, |&index| {
            (nodes[index].outlook.clone(), nodes[index].cost.ever_loses_to(&nodes[0].cost))
        });
        let modest = self.modest(leaders[0]);
        if !leaders.contains(&modest) {
            leaders.truncate(self.limits.width - 1);
            leaders.push(modest);
        }
        leaders
    }

    /// The smallest of a node's family that has most of its gain, and so leaves units for other loops.
    fn modest(&self, index: usize) -> usize {
        let (nodes, best) = (&self.nodes, &self.nodes[index]);
        if best.epoch == index {
            return index;
        }
        let family = last_family(&best.evaluated.candidate);
        let gain =
            |node: &Node| nodes[best.parent].outlook.score().saturating_sub(node.outlook.score());
        let near = (1..nodes.len()).filter(|&other| {
            let other = &nodes[other];
            other.parent == best.parent
                && last_family(&other.evaluated.candidate) == family
                && 5 * gain(other) >= 4 * gain(best)
        });
        near.min_by_key(|&other| nodes[other].size()).unwrap_or(index)
    }

    /// One round: the first decision of each family, and then the rest of the best that gain.
    fn expand(&mut self, parents: &[usize], step: &Step, out: &mut Offspring) -> Result<()> {
        let firsts: Vec<_> = parents.iter().map(|&parent| (parent, Members::First)).collect();
        let mut probes = self.breed(&firsts, step, out)?;
        probes.sort_by_cached_key(|&child| self.nodes[child].outlook.score());
        let mut rest = Vec::new();
        for &parent in parents {
            let (plain, mut families) = (&self.nodes[parent], Vec::new());
            let mut scores = Set::default();
            for probe in probes.iter().map(|&it| &self.nodes[it]).filter(|it| it.parent == parent) {
                let Some(family) = last_family(&probe.evaluated.candidate) else { continue };
                if !probe.outlook.ever_gains_on(&plain.outlook) {
                    self.barren.insert((plain.epoch, family));
                } else if scores.insert(probe.outlook.score()) {
                    // Families that start out with the very same cost are likely to go on so.
                    families.push(family);
                }
            }
            families.truncate(self.limits.families);
            rest.extend((!families.is_empty()).then_some((parent, Members::RestOf(families))));
        }
        self.breed(&rest, step, out).map(drop)
    }

    /// Makes and bounds children, as far as the budget goes. Gives their nodes.
    fn breed(
        &mut self,
        orders: &[(usize, Members)],
        step: &Step,
        out: &mut Offspring,
    ) -> Result<Vec<usize>> {
        let (evaluator, loops) = (self.evaluator, self.loops);
        let outcomes = evaluator.in_parallel("generating", orders, |(parent, members)| {
            self.children(&self.nodes[*parent], members, step, self.limits.actors / orders.len())
        });
        let mut children = Vec::new();
        for (&(parent, _), outcome) in orders.iter().zip(outcomes) {
            let Outcome { candidates, mut dropped, .. } = outcome?;
            // A generator may decline a decision that it was not asked for, each time that it runs.
            dropped
                .retain(|it| self.reported.insert((parent, format!("{:?}", it.decisions.last()))));
            let illegal = dropped.iter().filter(|it| it.reason == DropReason::Illegal);
            let refused = illegal.filter_map(|it| it.decisions.last());
            self.barren.extend(refused.map(|it| (self.nodes[parent].epoch, kind_of(it))));
            out.report(dropped);
            let new = candidates.into_iter().filter(|it| self.seen.insert(it.identity()));
            children.extend(new.map(|child| (parent, child)));
        }
        let verdicts = evaluator.in_parallel("bounding", &children, |(parent, child)| {
            let verdict = evaluator.admit(child, Some(&self.nodes[*parent].evaluated));
            verdict.map(|verdict| verdict.map(|admitted| evaluator.bound(admitted, loops)))
        });
        let (mut born, enables) = (Vec::new(), step.def().turn == Some(Turn::Enabling));
        for (&(parent, _), verdict) in children.iter().zip(verdicts) {
            let spent = match verdict? {
                Ok(child) => {
                    born.push(self.add(child, parent, enables));
                    self.nodes[self.nodes.len() - 1].size()
                }
                Err(why) => {
                    out.report([why]);
                    GROWTH * self.nodes[parent].size()
                }
            };
            self.limits.actors = self.limits.actors.saturating_sub(spent);
        }
        Ok(born)
    }

    /// As many of `members` as may have `actors` between them.
    fn children(
        &self,
        parent: &Node,
        members: &Members,
        step: &Step,
        actors: usize,
    ) -> Result<Outcome> {
        let growth = if matches!(members, Members::First) { 1 } else { GROWTH };
        let mut allowed = 0..actors / (growth * parent.size());
        // A second decision of one family would only make a factor that has been tried.
        let taken = parent.evaluated.candidate.decisions().filter(|it| it.concerns(&self.kernel));
        let mut met: Set<_> = taken.filter_map(Decision::family).collect();
        if allowed.is_empty() {
            return Ok(Outcome::new(Vec::new(), Vec::new()));
        }
        step.children(&parent.evaluated.candidate, &self.context, |decision| {
            let trial = (parent.epoch, kind_of(decision));
            let is_first = met.insert(trial.1.clone()) || decision.family().is_none();
            let is_wanted = match members {
                Members::First => is_first && !self.barren.contains(&trial),
                Members::RestOf(families) => !is_first && families.contains(&trial.1),
            };
            is_wanted && allowed.next().is_some()
        })
    }

    /// Maps the best few.
    fn finish(self, out: &mut Offspring) -> Result<Evaluated> {
        let Self { evaluator, loops, limits, kernel, nodes, .. } = &self;
        let objection = |cost: &Cost, plain: &Cost| cost.objection(plain, |_| true);
        let (mut hopeful, hopeless): (Vec<_>, Vec<_>) = nodes[1..].iter().partition(|node| {
            node.cost.score() < nodes[node.parent].cost.score()
                && objection(&node.cost, &nodes[0].cost).is_none()
        });
        hopeful.sort_by_key(|node| node.evaluated.candidate.lineage().len());

        let start = &nodes[0].evaluated;
        let mapped_start = evaluator.map(std::slice::from_ref(start), loops, usize::MAX)?;
        let mut best = mapped_start.into_iter().flatten().next().unwrap_or_else(|| start.clone());
        let (plain, mut passed_over) = (best.cost.of_kernel(*kernel), Vec::new());
        for _ in 0..FINALS {
            let finalists =
                take_best(&mut hopeful, limits.finalists, |it| (it.cost.clone(), false));
            let finalists: Vec<_> = finalists.iter().map(|node| node.evaluated.clone()).collect();
            let verdicts = evaluator.map(&finalists, loops, limits.placements)?;
            for (own, verdict) in finalists.into_iter().zip(verdicts) {
                let Ok(own) = verdict.map_err(|why| out.report([why])) else {
                    passed_over.push(own);
                    continue;
                };
                out.emit(own.candidate.clone());
                let [cost, least] = [&own, &best].map(|it| it.cost.of_kernel(*kernel));
                if objection(&cost, &plain).is_none() && cost.score() < least.score() {
                    best = own;
                }
            }
            if best.candidate.identity() != start.candidate.identity() {
                break;
            }
        }

        let least = best.cost.of_kernel(*kernel);
        for Node { evaluated, cost, .. } in hopeful.into_iter().chain(hopeless) {
            out.report([evaluated.ranked_out(cost, &least, objection(cost, &nodes[0].cost))?]);
            passed_over.push(evaluated.clone());
        }
        evaluator.passed_over.lock().expect("no thread panics with the lock").extend(passed_over);
        Ok(best)
    }
}

impl Node {
    fn size(&self) -> usize {
        self.cost.tasks().max(1) as usize
    }
}

fn last_family(candidate: &Candidate) -> Option<String> {
    candidate.decisions().last()?.family()
}

/// Its family, or else the decision itself.
fn kind_of(decision: &Decision) -> String {
    decision.family().unwrap_or_else(|| decision.to_string())
}
