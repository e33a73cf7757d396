//! Runs the timing model, and names the bound that decides each loop's interval.

use crate::{
    Count, Estimator, Limit, Pace, Paces, Step, Strides,
    critical::{Constraint, longest_path, positive_cycle},
    estimate::{TICK, mean_ticks},
    graph::LAUNCH,
    schedule::{Analysis, Delays},
};

/// A bound decides only if it adds more than one part in this many.
const NOTICEABLE: i64 = 20;

impl Estimator<'_> {
    /// With constant trip counts, and `assumed` trips for the source's other loops.
    pub fn expected_paces(&self, assumed: u64) -> Paces {
        let mut delays = self.delays();
        let trips = self.loops().map(|own| own.trips.unwrap_or(own.hint.trips(assumed)));
        let iterations = self.assume_trips(&mut delays, &trips.collect::<Vec<_>>());
        let traffic = self.traffic(Strides::Odd);
        let at_banks = |level, interval| traffic.interval(&delays, level, interval);
        Explainer::new(self, &delays, at_banks, &|_| 0).paces(&iterations)
    }

    /// With the trips and the bank conflicts of `launches`. `count` is asked about actors.
    pub fn counted_paces(&self, launches: u64, count: &dyn Fn(usize) -> Count) -> Paces {
        let mut delays = self.delays();
        let iterations = self.count_trips(&mut delays, launches, &|actor| count(actor).firings);
        // The ticks in each firing for which a port asks for banks, and those beyond the one cycle.
        let [mut asking, mut waiting] = [(); 2].map(|()| vec![0; self.graph.tasks.len()]);
        for (port, task) in self.graph.tasks.iter().enumerate() {
            if task.function.accesses_memory() {
                let Count { firings, grants, conflicts } = count(port);
                asking[port] = mean_ticks(grants + conflicts, firings);
                waiting[port] = mean_ticks(grants.saturating_sub(firings) + conflicts, firings);
            }
        }
        delays.bank_waits = waiting;
        let at_banks = |level, interval: i64| {
            let busiest = self.graph.tasks_of(level).map(|task| asking[task]).max().unwrap_or(0);
            // The token that ends each run gives the ports a cycle to catch up.
            interval.max(busiest - TICK * TICK / delays.trips[level].max(TICK))
        };
        Explainer::new(self, &delays, at_banks, &|port| asking[port]).paces(&iterations)
    }
}

fn cycles(ticks: i64) -> f64 {
    ticks as f64 / TICK as f64
}

struct Explainer<'a> {
    estimator: &'a Estimator<'a>,
    delays: &'a Delays<'a>,
    analysis: Analysis,
    /// For each level, its interval with endless buffers, and with the real ones, before the banks.
    bounds: Vec<[i64; 2]>,
    /// How busy each port is.
    asking: &'a dyn Fn(usize) -> i64,
}

impl<'a> Explainer<'a> {
    fn new(
        estimator: &'a Estimator<'a>,
        delays: &'a Delays<'a>,
        at_banks: impl Fn(usize, i64) -> i64,
        asking: &'a dyn Fn(usize) -> i64,
    ) -> Self {
        let mut bounds = vec![[0; 2]; delays.graph.levels.len()];
        let analysis = delays.analyze_with(|level, analysis| {
            let unbuffered = analysis.intervals[level];
            bounds[level] = [unbuffered, estimator.buffered_interval(delays, level, analysis)];
            at_banks(level, bounds[level][1])
        });
        Self { estimator, delays, analysis, bounds, asking }
    }

    fn paces(&self, iterations: &[u64]) -> Paces {
        let Self { delays, analysis, .. } = self;
        let graph = delays.graph;
        let pace = |level: usize| {
            let (limit, interval) = (self.limit(level), cycles(analysis.intervals[level]));
            let own = match &limit {
                Limit::Recurrence { steps, distance } => {
                    self.own(level, interval, steps, *distance)
                }
                _ => self.own(level, interval, &[], 1),
            };
            let (header, parent) = (graph.levels[level].header, graph.levels[level].parent);
            Pace {
                header,
                parent: (parent != LAUNCH).then(|| graph.levels[parent].header),
                interval,
                iterations: iterations[level],
                cycles: (own * iterations[level] as f64).round() as u64,
                limit,
            }
        };
        let along = delays.constraints(LAUNCH, analysis);
        let chain = longest_path(graph.tasks.len(), &along);
        let longest_chain = self.steps(LAUNCH, chain.into_iter().map(|index| along[index].edge));
        let launch = cycles(analysis.cycles);
        Paces {
            launch,
            latency: self.own(LAUNCH, launch, &longest_chain, 1),
            longest_chain,
            loops: (1..graph.levels.len()).map(pace).collect(),
        }
    }

    /// What is left of an `interval` of `level` after the iterations of its inner loops, given the
    /// chain that decides it, over `distance` iterations.
    fn own(&self, level: usize, interval: f64, chain: &[Step], distance: u32) -> f64 {
        let levels = chain.iter().map(|step| self.delays.graph.level_of[step.actor()]);
        let runs =
            levels.filter(|&it| it != level).map(|it| self.delays.duration(it, &self.analysis));
        let longest = self.longest_inner(level).map_or(0, |(ticks, _)| ticks);
        (interval - cycles(longest.max(runs.sum::<i64>() / i64::from(distance)))).max(0.0)
    }

    fn limit(&self, level: usize) -> Limit {
        let (graph, interval) = (self.delays.graph, self.analysis.intervals[level]);
        let [unbuffered, buffered] = self.bounds[level];
        let explains = |bound: i64| interval <= bound + bound / NOTICEABLE;
        let banks = || {
            let is_port = |&task: &usize| graph.tasks[task].function.accesses_memory();
            let mut ports: Vec<_> = graph.tasks_of(level).filter(is_port).collect();
            ports.sort_by_key(|&port| -(self.asking)(port));
            Limit::Banks { ports }
        };
        if explains(TICK) {
            Limit::Nothing
        } else if explains(unbuffered) {
            // All that is left is the width of the banks together.
            self.structural_limit(level, unbuffered).unwrap_or_else(banks)
        } else if explains(buffered) {
            Limit::Buffers { edges: self.full_edges(level, buffered) }
        } else {
            banks()
        }
    }

    /// What keeps `level` at `interval`, whatever the buffers and the addresses.
    fn structural_limit(&self, level: usize, interval: i64) -> Option<Limit> {
        let graph = self.delays.graph;
        let timings = graph.tasks_of(level).map(|task| (self.delays.units[task].1.interval, task));
        let slowest = timings.max_by_key(|&(interval, _)| interval);
        if let Some((cycles, actor)) = slowest.filter(|it| i64::from(it.0) * TICK >= interval) {
            return Some(Limit::Unit { actor, interval: cycles });
        }
        if let Some((_, inner)) = self.longest_inner(level).filter(|it| it.0 + TICK >= interval) {
            return Some(Limit::InnerLoop { header: graph.levels[inner].header });
        }
        let along = self.delays.constraints(level, &self.just_below(level, interval));
        let cycle = positive_cycle(graph.tasks.len(), &along)?;
        let mut edges: Vec<_> = cycle.into_iter().map(|index| along[index].edge).collect();
        let closes = |&edge: &usize| graph.edges[edge].carried && graph.edges[edge].level == level;
        let last = edges.iter().rposition(closes)?;
        edges.rotate_left(last + 1);
        let distance = edges.iter().copied().filter(closes).count() as u32;
        Some(Limit::Recurrence { steps: self.steps(level, edges), distance })
    }

    /// The edges whose lack of room keeps `level` at `interval`.
    fn full_edges(&self, level: usize, interval: i64) -> Vec<[usize; 2]> {
        let Some(buffers) = &self.estimator.buffers else { return Vec::new() };
        let graph = self.delays.graph;
        let constraints =
            buffers.constraints(self.delays, level, &self.just_below(level, interval));
        let cycle = positive_cycle(graph.tasks.len(), &constraints).unwrap_or_default();
        let is_against = |it: &Constraint| it.from != graph.edges[it.edge].from;
        let against = cycle.into_iter().map(|index| constraints[index]).filter(is_against);
        against.map(|it| [it.to, it.from]).collect()
    }

    /// The analysis with `level` a tick too fast, so that what forbids that shows as a cycle.
    fn just_below(&self, level: usize, interval: i64) -> Analysis {
        let mut analysis = self.analysis.clone();
        analysis.intervals[level] = interval - 1;
        analysis
    }

    /// The longest run of a loop in `level`, and that loop.
    fn longest_inner(&self, level: usize) -> Option<(i64, usize)> {
        let levels = &self.delays.graph.levels;
        let inner = (level + 1..levels.len()).filter(|&inner| levels[inner].parent == level);
        inner.map(|inner| (self.delays.duration(inner, &self.analysis), inner)).max()
    }

    /// A chain of `edges` as `level` sees it: all that lies in one inner loop is one step.
    fn steps(&self, level: usize, edges: impl IntoIterator<Item = usize>) -> Vec<Step> {
        let (delays, graph) = (self.delays, self.delays.graph);
        let mut steps = Vec::new();
        for index in edges {
            let edge = &graph.edges[index];
            let outwards = |&inner: &usize| Some(graph.levels[inner].parent);
            let levels = std::iter::successors(Some(graph.level_of[edge.from]), outwards);
            let Some(inner) = levels.take_while(|&it| it != level && it != LAUNCH).last() else {
                steps.push(Step::Firing {
                    actor: edge.from,
                    port: graph.nets[edge.net].port,
                    latency: delays.units[edge.from].1.latency,
                    waiting: cycles(delays.bank_wait(edge.from)),
                    routing: delays.wire[index],
                });
                continue;
            };
            let header = graph.levels[inner].header;
            let before = match steps.pop_if(|last| last.actor() == header) {
                Some(Step::Loop { cycles, .. }) => cycles,
                _ => 0.0,
            };
            let more = cycles(delays.length(index, edge, &self.analysis));
            // The length of an edge that closes the chain leaves out the iteration between.
            let next_iteration = match edge.carried && edge.level == level {
                true => cycles(self.analysis.intervals[level]),
                false => 0.0,
            };
            steps.push(Step::Loop {
                header,
                exit: edge.from,
                cycles: before + more + next_iteration,
            });
        }
        steps
    }
}
