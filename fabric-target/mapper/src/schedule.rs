//! Steady-state timing: how often each loop can iterate, which edges limit that, and how long each
//! token must wait for its user. The hardware is elastic, so if one such schedule fits the
//! buffers, it runs at least that fast.

use weftc_dataflow::ActorKind;
use weftc_fabric_model::{
    BIT_DEPTH, Fabric, Function, KindId, LoopEstimate, Timing, UnitKind, WORD_BYTES,
};

use crate::{
    critical::Constraint,
    graph::{Edge, Graph, LAUNCH},
};

/// What a register costs on the tightest recurrence of an innermost loop.
const MOST_URGENT: u32 = 512;
/// Keeps the durations of deep nests far from overflow.
pub(crate) const LONGEST: i64 = 1 << 48;
/// The trip count that stands in for an unknown one while mapping.
const ASSUMED_TRIPS: u64 = 16;
const MOST_TRIPS: u64 = 1 << 16;
const UNREACHED: i64 = i64::MIN / 2;
/// Passes after which a schedule that is still tightening falls back to the earliest one.
const SLIDES: usize = 64;

/// The time that each task and each wire takes.
#[derive(Clone)]
pub(crate) struct Delays<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) banks: i64,
    /// The parts of a cycle that times count, and of a trip that `trips` counts.
    pub(crate) tick: i64,
    /// For each level, the iterations each time that it is entered.
    pub(crate) trips: Vec<i64>,
    pub(crate) units: Vec<(&'a UnitKind, Timing)>,
    /// The registers on each edge.
    pub(crate) wire: Vec<u32>,
    /// For each level, a bound that a lack of buffers sets.
    pub(crate) least_intervals: Vec<i64>,
    /// For each task, the mean time that a run saw it wait for a bank. Empty without a run.
    pub(crate) bank_waits: Vec<i64>,
}

#[derive(Clone)]
pub(crate) struct Analysis {
    /// The cycles per iteration of each level.
    pub(crate) intervals: Vec<i64>,
    /// What one more register on each edge would cost.
    pub(crate) urgency: Vec<u32>,
    /// The length of a launch.
    pub(crate) cycles: i64,
    /// Whether each task is on a recurrence of its own level.
    recurrent: Vec<bool>,
}

/// What one edge's tokens must do, in cycles from when they leave their producer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wait {
    /// When the consumer takes the token.
    pub(crate) due: i64,
    /// How long the consumer's own FIFO can keep it.
    pub(crate) hold: i64,
}

/// How long a FIFO can keep each token, and still take one every `interval`.
pub(crate) fn hold(words: u32, one_bit: bool, interval: i64) -> i64 {
    i64::from(if one_bit { BIT_DEPTH } else { words }) * interval - 1
}

/// The first interval from `least` on that `fits`: it doubles, then bisects.
pub(crate) fn least_interval(least: i64, mut fits: impl FnMut(i64) -> bool) -> i64 {
    let (mut low, mut high) = (least, least);
    while high < LONGEST && !fits(high) {
        (low, high) = (high + 1, high * 2);
    }
    while low < high {
        let middle = low.midpoint(high);
        if fits(middle) { high = middle } else { low = middle + 1 }
    }
    high
}

impl<'a> Delays<'a> {
    pub(crate) fn new(
        fabric: &'a Fabric,
        graph: &'a Graph,
        kinds: impl Iterator<Item = KindId>,
        wire: Vec<u32>,
    ) -> Self {
        let units = graph.tasks.iter().zip(kinds).map(|(task, kind)| {
            let kind = fabric.kind(kind);
            (
                kind,
                kind.serve(&task.function).expect("a task is only given a kind that serves it").1,
            )
        });
        let least_intervals = vec![1; graph.levels.len()];
        let trips = graph.levels.iter().map(|level| {
            let assumed =
                level.at_most.map_or(ASSUMED_TRIPS, |most| ASSUMED_TRIPS.min(most.into()));
            level.trips.unwrap_or(assumed).clamp(1, MOST_TRIPS) as i64
        });
        let (banks, trips, units) = (fabric.banks().into(), trips.collect(), units.collect());
        Self { graph, banks, tick: 1, trips, units, wire, least_intervals, bank_waits: Vec::new() }
    }

    pub(crate) fn analyze(&self) -> Analysis {
        self.analyze_with(|level, analysis| analysis.intervals[level])
    }

    /// `slow_down` may raise the interval of each level, inner ones first.
    pub(crate) fn analyze_with(
        &self,
        mut slow_down: impl FnMut(usize, &mut Analysis) -> i64,
    ) -> Analysis {
        let graph = self.graph;
        let mut analysis = Analysis {
            intervals: self.least_intervals.clone(),
            urgency: vec![0; graph.edges.len()],
            cycles: 0,
            recurrent: vec![false; graph.tasks.len()],
        };
        for (&level, (_, timing)) in graph.level_of.iter().zip(&self.units) {
            analysis.intervals[level] =
                analysis.intervals[level].max(i64::from(timing.interval) * self.tick);
        }
        for level in (1..graph.levels.len()).rev() {
            self.bound(level, &mut analysis);
            analysis.intervals[level] = slow_down(level, &mut analysis);
            // A loop spends one more cycle on the token that ends it.
            let (parent, whole) =
                (graph.levels[level].parent, self.duration(level, &analysis) + self.tick);
            analysis.intervals[parent] = analysis.intervals[parent].max(whole);
        }
        let times = self.earliest(LAUNCH, &self.lengths(LAUNCH, &analysis)).unwrap_or_default();
        analysis.cycles = times.into_iter().fold(analysis.intervals[LAUNCH], i64::max);
        analysis
    }

    pub(crate) fn duration(&self, level: usize, analysis: &Analysis) -> i64 {
        let whole = i128::from(self.trips[level]) * i128::from(analysis.intervals[level]);
        (whole / i128::from(self.tick)).min(LONGEST.into()) as i64
    }

    /// How long the loop that an edge leaves still runs after its producer first fires.
    pub(crate) fn rest_of_loop(&self, edge: &Edge, analysis: &Analysis) -> i64 {
        let source = self.graph.level_of[edge.from];
        match self.graph.tasks[edge.from].function {
            _ if source == edge.level => 0,
            // It first fires when the first iteration is over, and takes a cycle to end the loop.
            Function::Actor(ActorKind::Await) => {
                (self.duration(source, analysis) - analysis.intervals[source]).max(0) + self.tick
            }
            _ => self.duration(source, analysis),
        }
    }

    /// The bytes of each access that `level` makes in an iteration.
    fn accesses(&self, level: usize) -> impl Iterator<Item = i64> {
        let functions = self.graph.tasks_of(level).map(|task| &self.graph.tasks[task].function);
        let ports = functions.filter(|function| function.accesses_memory());
        ports.filter_map(|port| Some(port.types()?[1].bytes().into()))
    }

    pub(crate) fn bank_wait(&self, task: usize) -> i64 {
        self.bank_waits.get(task).copied().unwrap_or(0)
    }

    /// The least time from a firing to that of its consumer, within one iteration.
    fn delay(&self, index: usize, edge: &Edge, analysis: &Analysis) -> i64 {
        let cycles = i64::from(self.units[edge.from].1.latency + self.wire[index]);
        cycles * self.tick + self.bank_wait(edge.from) + self.rest_of_loop(edge, analysis)
    }

    /// The least difference between the times of an edge's ends.
    pub(crate) fn length(&self, index: usize, edge: &Edge, analysis: &Analysis) -> i64 {
        let next_iteration = if edge.carried { analysis.intervals[edge.level] } else { 0 };
        self.delay(index, edge, analysis) - next_iteration
    }

    /// The length of each edge within `level`, by its index.
    fn lengths(&self, level: usize, analysis: &Analysis) -> Vec<i64> {
        let mut lengths = vec![0; self.graph.edges.len()];
        for (index, edge) in self.graph.edges_in(level) {
            lengths[index] = self.length(index, edge, analysis);
        }
        lengths
    }

    /// What the edges within `level` demand.
    pub(crate) fn constraints(&self, level: usize, analysis: &Analysis) -> Vec<Constraint> {
        let along = self.graph.edges_in(level).map(|(index, edge)| Constraint {
            from: edge.from,
            to: edge.to,
            length: self.length(index, edge, analysis),
            edge: index,
        });
        along.collect()
    }

    /// The earliest time of each task, or `None` if a recurrence is longer than its interval allows.
    fn earliest(&self, level: usize, lengths: &[i64]) -> Option<Vec<i64>> {
        let edges = self.graph.edges_in(level);
        let mut times = vec![0; self.graph.tasks.len()];
        for _ in 0..edges.clone().filter(|(_, edge)| edge.carried).count() + 2 {
            let mut changed = false;
            for (index, edge) in edges.clone() {
                let time = times[edge.from] + lengths[index];
                changed |= time > times[edge.to];
                times[edge.to] = times[edge.to].max(time);
            }
            if !changed {
                return Some(times);
            }
        }
        None
    }

    /// Finds the interval of `level`, and the urgency of the edges on its recurrences.
    fn bound(&self, level: usize, analysis: &mut Analysis) {
        let cycles = self.longest_cycles(level, analysis);
        let by_banks =
            self.accesses(level).sum::<i64>() * self.tick / (self.banks * WORD_BYTES as i64);
        let least = cycles.iter().copied().fold(analysis.intervals[level].max(by_banks), i64::max);

        // A recurrence over several iterations may ask for more.
        analysis.intervals[level] = least_interval(least, |interval| {
            analysis.intervals[level] = interval;
            self.earliest(level, &self.lengths(level, analysis)).is_some()
        });

        let scale = MOST_URGENT >> (3 * self.graph.levels[level].height).min(31);
        for (index, edge) in self.graph.edges_in(level).filter(|&(index, _)| cycles[index] > 0) {
            // A cycle with a quarter of the interval to spare is half as urgent.
            let (slack, unit) = (least - cycles[index], (least / 4).max(1));
            let urgency = i64::from(scale) * unit / (unit + slack);
            analysis.urgency[index] = analysis.urgency[index].max(urgency as u32);
            analysis.recurrent[edge.from] |= self.graph.level_of[edge.from] == level;
        }
    }

    /// For each edge, the longest cycle through it that spans one iteration of `level`; else 0.
    fn longest_cycles(&self, level: usize, analysis: &Analysis) -> Vec<i64> {
        let graph = self.graph;
        let forward = graph.edges_in(level).filter(|(_, edge)| !edge.carried);
        let forward: Vec<_> =
            forward.map(|(i, edge)| (i, edge, self.delay(i, edge, analysis))).collect();
        let mut cycles = vec![0; graph.edges.len()];
        let closing = graph.edges_in(level).filter(|(_, edge)| edge.carried && edge.level == level);
        for (back_index, back) in closing {
            let [mut from_start, mut to_end] = [(); 2].map(|()| vec![UNREACHED; graph.tasks.len()]);
            from_start[back.to] = 0;
            to_end[back.from] = self.delay(back_index, back, analysis);
            for &(_, edge, delay) in &forward {
                from_start[edge.to] = from_start[edge.to].max(from_start[edge.from] + delay);
            }
            for &(index, edge, delay) in forward.iter().rev() {
                let rest = to_end[edge.to] + delay;
                to_end[edge.from] = to_end[edge.from].max(rest);
                cycles[index] = cycles[index].max(from_start[edge.from] + rest);
            }
            cycles[back_index] = to_end[back.to].max(0);
        }
        cycles
    }

    /// The wait of each edge. Each level is scheduled alone, as outer values do not pace a loop.
    pub(crate) fn waits(&self, analysis: &Analysis) -> Vec<Wait> {
        let mut waits = vec![Wait { due: 1, hold: LONGEST }; self.graph.edges.len()];
        for level in 1..self.graph.levels.len() {
            // Streams that meet in a bank slip by a cycle or two for each, so loads may be that late.
            let spare = 2 * self.accesses(level).count() as i64 + 2;
            let scheduled = self.schedule(level, spare, analysis);
            for (index, wait) in
                scheduled.or_else(|| self.schedule(level, 0, analysis)).unwrap_or_default()
            {
                waits[index] = wait;
            }
        }
        waits
    }

    fn schedule(
        &self,
        level: usize,
        spare: i64,
        analysis: &Analysis,
    ) -> Option<Vec<(usize, Wait)>> {
        let graph = self.graph;
        let edges = graph.edges_in(level);
        let mut lengths = self.lengths(level, analysis);
        let mut holds = vec![0; graph.edges.len()];
        let mut token_inputs = vec![0; graph.tasks.len()];
        edges.clone().for_each(|(_, edge)| token_inputs[edge.to] += 1);
        for (index, edge) in edges.clone() {
            let interval = analysis.intervals[edge.level];
            // The cycles for which a memory port's queue can keep a result beyond its latency.
            let queue_slack = |task: usize| match self.units[task] {
                (UnitKind { queue: Some(queue), .. }, timing)
                    if edge.level == level
                        && !analysis.recurrent[task]
                        && graph.tasks[task].function.accesses_memory() =>
                {
                    (hold(*queue, false, interval) + 1 - i64::from(timing.latency)).max(0)
                }
                _ => 0,
            };
            lengths[index] += spare.min(queue_slack(edge.from));
            holds[index] =
                hold(self.units[edge.to].0.depth, graph.nets[edge.net].one_bit, interval);
            if token_inputs[edge.to] == 1 {
                holds[index] += (queue_slack(edge.to) - spare).max(0);
            }
        }
        let earliest = self.earliest(level, &lengths)?;
        let times = slide(edges.clone(), &lengths, &holds, &earliest).unwrap_or(earliest);
        let waits = edges.filter(|(_, edge)| edge.level == level).map(|(index, edge)| {
            let idle = times[edge.to] - times[edge.from] - lengths[index];
            (index, Wait { due: idle + 1 + i64::from(self.wire[index]), hold: holds[index] })
        });
        Some(waits.collect())
    }
}

/// Makes each task as late as its consumers allow and its own input FIFOs can pay for. That moves
/// waiting to where it is free, above all to one-bit phases.
fn slide<'a>(
    edges: impl DoubleEndedIterator<Item = (usize, &'a Edge)> + Clone,
    lengths: &[i64],
    holds: &[i64],
    earliest: &[i64],
) -> Option<Vec<i64>> {
    let end = earliest.iter().copied().max().unwrap_or(0);
    let mut times = vec![end; earliest.len()];
    for _ in 0..SLIDES {
        let mut changed = false;
        let mut limit = |times: &mut [i64], task: usize, time: i64| {
            changed |= time < times[task];
            times[task] = times[task].min(time);
        };
        for (index, edge) in edges.clone().rev() {
            let in_time = times[edge.to] - lengths[index];
            limit(&mut times, edge.from, in_time);
        }
        for (index, edge) in edges.clone() {
            let affordable = times[edge.from] + lengths[index] + holds[index] - 1;
            limit(&mut times, edge.to, affordable.max(earliest[edge.to]));
        }
        if !changed {
            return Some(times);
        }
    }
    None
}

impl Analysis {
    pub(crate) fn estimates(&self, graph: &Graph) -> Vec<LoopEstimate> {
        let loops = graph.levels.iter().zip(&self.intervals).skip(1);
        let estimates = loops.map(|(level, &interval)| LoopEstimate {
            task: level.header,
            depth: level.depth,
            innermost: level.height == 0,
            cycles_per_iteration: interval as u64,
        });
        estimates.collect()
    }
}
