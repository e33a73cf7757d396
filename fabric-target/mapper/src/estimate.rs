//! The cycles of a launch for given trip counts, before or after mapping.

use std::cell::OnceCell;

use weftc_core::Loc;
use weftc_dataflow::{Netlist, TripHint};
use weftc_fabric_model::{Fabric, KindId, Mapping, UnitId};

use crate::{
    backpressure::Buffers,
    banks::{Strides, Traffic},
    graph::{Graph, LAUNCH},
    schedule::{Analysis, Delays, LONGEST},
};

/// Mean trip counts and intervals are fractions, in this many parts.
pub(crate) const TICK: i64 = 64;

/// The timing model of one graph.
pub struct Estimator<'a> {
    fabric: &'a Fabric,
    netlist: &'a Netlist,
    pub(crate) graph: Graph,
    kinds: Vec<KindId>,
    /// `None` before mapping, when wires take no time and buffers never fill.
    pub(crate) buffers: Option<Buffers>,
    /// For each kind of [`Strides`].
    traffic: [OnceCell<Traffic>; 2],
}

/// What is known of one loop.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Loop {
    pub loc: Loc,
    pub is_innermost: bool,
    /// Its trip count, if that is a constant.
    pub trips: Option<u64>,
    pub hint: TripHint,
}

/// The cycles of one launch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launch {
    pub cycles: u64,
    /// What its innermost loops would take if no two ran at once.
    pub in_loops: u64,
}

impl<'a> Estimator<'a> {
    /// Knows recurrences, units and banks, but no placement. `kinds` has one for each task.
    pub fn unplaced(fabric: &'a Fabric, netlist: &'a Netlist, kinds: &[KindId]) -> Self {
        let (graph, kinds) = (Graph::of(netlist), kinds.to_vec());
        Self { fabric, netlist, graph, kinds, buffers: None, traffic: Default::default() }
    }

    /// Also knows the registers and the buffers on each route.
    pub fn mapped(fabric: &'a Fabric, netlist: &'a Netlist, mapping: &Mapping) -> Self {
        let kinds: Vec<_> = mapping.units.iter().map(|&unit| fabric.unit(unit).kind).collect();
        let unplaced = Self::unplaced(fabric, netlist, &kinds);
        Self { buffers: Some(Buffers::of(fabric, &unplaced.graph, mapping)), ..unplaced }
    }

    /// Outer loops come before the loops in them.
    pub fn loops(&self) -> impl Iterator<Item = Loop> {
        self.graph.levels[1..].iter().map(|level| Loop {
            loc: self.graph.tasks[level.header].loc,
            is_innermost: level.height == 0,
            trips: level.trips,
            hint: self.netlist.actors[level.header].trips,
        })
    }

    /// A launch under each case: the trips of each of [`Self::loops`], and the strides.
    pub fn launches(&self, cases: impl IntoIterator<Item = (Vec<u64>, Strides)>) -> Vec<Launch> {
        let mut delays = self.delays();
        let launches = cases.into_iter().map(|(trips, strides)| {
            let iterations = self.assume_trips(&mut delays, &trips);
            let analysis = self.analyze(&delays, strides);
            let mut in_loops = 0;
            for (index, level) in self.graph.levels.iter().enumerate().skip(1) {
                let interval = if level.height == 0 { analysis.intervals[index] as u64 } else { 0 };
                in_loops +=
                    iterations[index].saturating_mul(interval).min(LONGEST as u64) / TICK as u64;
            }
            Launch { cycles: (analysis.cycles / TICK) as u64, in_loops }
        });
        launches.collect()
    }

    pub(crate) fn delays(&self) -> Delays<'_> {
        let wire = match &self.buffers {
            Some(buffers) => buffers.stages(),
            None => vec![0; self.graph.edges.len()],
        };
        let mut delays = Delays::new(self.fabric, &self.graph, self.kinds.iter().copied(), wire);
        delays.tick = TICK;
        delays.least_intervals.fill(TICK);
        delays
    }

    /// Gives each of [`Self::loops`] its trips. Returns the iterations of each level in a launch.
    pub(crate) fn assume_trips(&self, delays: &mut Delays, trips: &[u64]) -> Vec<u64> {
        let ticks = trips.iter().map(|&trips| trips.min(LONGEST as u64) as i64 * TICK);
        delays.trips = [TICK].into_iter().chain(ticks).collect();
        let mut iterations = vec![1];
        for (level, &trips) in self.graph.levels[1..].iter().zip(trips) {
            iterations.push(trips.saturating_mul(iterations[level.parent]));
        }
        iterations
    }

    /// Gives each loop its mean trips, from how often each task fired in all `launches`. Returns
    /// the iterations of each level in them.
    pub(crate) fn count_trips(
        &self,
        delays: &mut Delays,
        launches: u64,
        firings: &dyn Fn(usize) -> u64,
    ) -> Vec<u64> {
        let mut iterations = vec![launches];
        delays.trips[LAUNCH] = TICK;
        for (index, level) in self.graph.levels.iter().enumerate().skip(1) {
            // A header fires for each iteration, and once more for each time that the loop is entered.
            let entries = iterations[level.parent];
            iterations.push(firings(level.header).saturating_sub(entries));
            delays.trips[index] = mean_ticks(iterations[index], entries);
        }
        iterations
    }

    pub(crate) fn traffic(&self, strides: Strides) -> &Traffic {
        self.traffic[strides as usize].get_or_init(|| Traffic::of(&self.graph, strides))
    }

    pub(crate) fn buffered_interval(
        &self,
        delays: &Delays,
        level: usize,
        analysis: &mut Analysis,
    ) -> i64 {
        match &self.buffers {
            Some(buffers) => buffers.interval(delays, level, analysis),
            None => analysis.intervals[level],
        }
    }

    fn analyze(&self, delays: &Delays, strides: Strides) -> Analysis {
        let traffic = self.traffic(strides);
        delays.analyze_with(|level, analysis| {
            traffic.interval(delays, level, self.buffered_interval(delays, level, analysis))
        })
    }
}

/// `total` over `count`, to the nearest tick.
pub(crate) fn mean_ticks(total: u64, count: u64) -> i64 {
    let ticks = total.saturating_mul(TICK as u64).saturating_add(count / 2);
    (ticks / count.max(1)).min(LONGEST as u64) as i64
}

/// The cycles of all `launches` of a mapping together, with the mean trip count that each loop had.
/// `firings` tells how often a unit fired in all.
pub fn estimate(
    fabric: &Fabric,
    netlist: &Netlist,
    mapping: &Mapping,
    launches: u64,
    firings: &dyn Fn(UnitId) -> u64,
) -> u64 {
    let estimator = Estimator::mapped(fabric, netlist, mapping);
    let mut delays = estimator.delays();
    estimator.count_trips(&mut delays, launches, &|task| firings(mapping.units[task]));
    (estimator.analyze(&delays, Strides::Odd).cycles as u64).saturating_mul(launches) / TICK as u64
}
