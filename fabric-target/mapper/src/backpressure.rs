//! How fast a loop can run with the buffers that its routes have.
//!
//! A producer can lead a consumer only by the tokens that fit between them. That is an edge against
//! the flow, and the interval must leave no cycle of both kinds of edge too long.

use weftc_core::Map;
use weftc_fabric_model::{BIT_DEPTH, Fabric, Mapping, REGISTER_DEPTH, Sink};

use crate::{
    critical::Constraint,
    graph::Graph,
    schedule::{Analysis, Delays, least_interval},
};

/// Sweeps after which times that still rise are taken to rise for ever.
const SWEEPS: usize = 24;

/// For each edge, what lies on its route.
pub(crate) struct Buffers(Vec<Path>);

#[derive(Clone, Copy, Default)]
struct Path {
    /// Registers and FIFOs, each of which takes a cycle.
    stages: u32,
    /// The tokens that they and the consumer's input hold.
    tokens: u32,
}

impl Buffers {
    pub(crate) fn of(fabric: &Fabric, graph: &Graph, mapping: &Mapping) -> Self {
        let mut inputs = Map::default();
        for route in &mapping.routes {
            let depth = |words| if route.one_bit { BIT_DEPTH } else { words };
            let mut reached = Map::<_, Path>::default();
            for hop in &route.hops {
                let (stages, tokens) = match hop.to {
                    Sink::Input(unit, _) => (0, depth(fabric.kind_of(unit).depth)),
                    Sink::Fifo(fifo) => (1, depth(fabric.fifo(fifo).depth)),
                    Sink::Track(_) if hop.registered => (1, REGISTER_DEPTH),
                    Sink::Track(_) => (0, 0),
                };
                let before = reached.get(&hop.from).copied().unwrap_or_default();
                let path = Path { stages: before.stages + stages, tokens: before.tokens + tokens };
                match hop.to.far_end() {
                    Some(source) => reached.insert(source, path),
                    None => inputs.insert(hop.to, path),
                };
            }
        }
        let sinks = graph.edges.iter().map(|edge| Sink::Input(mapping.units[edge.to], edge.port));
        Self(sinks.map(|sink| inputs.get(&sink).copied().unwrap_or_default()).collect())
    }

    pub(crate) fn stages(&self) -> Vec<u32> {
        self.0.iter().map(|path| path.stages).collect()
    }

    /// The least interval of `level` that its buffers allow, from the one that `analysis` has.
    pub(crate) fn interval(&self, delays: &Delays, level: usize, analysis: &mut Analysis) -> i64 {
        least_interval(analysis.intervals[level], |interval| {
            analysis.intervals[level] = interval;
            self.allow(delays, level, analysis)
        })
    }

    /// What the edges within `level` demand along the flow, and then against it.
    pub(crate) fn constraints(
        &self,
        delays: &Delays,
        level: usize,
        analysis: &Analysis,
    ) -> Vec<Constraint> {
        let own = delays.graph.edges_in(level).rev().filter(|(_, edge)| edge.level == level);
        let against = own.map(|(index, edge)| {
            let (Path { stages, tokens }, (kind, timing)) =
                (self.0[index], delays.units[edge.from]);
            let under_way = match kind.queue {
                Some(queue) if delays.graph.tasks[edge.from].function.accesses_memory() => queue,
                _ if timing.latency == 1 => 0,
                _ => (timing.latency - 1) / timing.interval + 1,
            };
            let lead = i64::from(tokens + under_way) - i64::from(edge.carried);
            let freeing = i64::from(stages + 1 + u32::from(under_way > 0)) * delays.tick;
            let ahead = lead * analysis.intervals[level] + delays.rest_of_loop(edge, analysis);
            Constraint { from: edge.to, to: edge.from, length: freeing - ahead, edge: index }
        });
        let mut constraints = delays.constraints(level, analysis);
        constraints.extend(against);
        constraints
    }

    fn allow(&self, delays: &Delays, level: usize, analysis: &Analysis) -> bool {
        let constraints = self.constraints(delays, level, analysis);
        let mut times = vec![0; delays.graph.tasks.len()];
        (0..SWEEPS).any(|_| {
            let mut is_settled = true;
            for &Constraint { from, to, length, .. } in &constraints {
                let time = i64::saturating_add(times[from], length);
                is_settled &= time <= times[to];
                times[to] = times[to].max(time);
            }
            is_settled
        })
    }
}
