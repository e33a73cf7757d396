//! Orders the accesses that can conflict, and only those.
//!
//! At each level the *steps* are its accesses and its inner loops, and each has a done token. A step
//! waits for the token of an earlier one, or for that of `d` iterations back through `d` carries. A
//! memory port works in order, so one token speaks for all earlier runs of its step too, and no access
//! waits for itself. A single carry starts a loop's next run only after the last token of this one, so
//! it covers the levels further out; a chain does not, and there the analysis reports those too.
//! A wait is left out when other waits, or the flow of data, already imply it.

use weftc_analysis::{Dependences, Order, is_loop};
use weftc_core::{Ir, Map, Op, Set, eval::Scalar};
use weftc_dataflow as dataflow;

use crate::{
    graph::{Graph, Kind, Level, Node, NodeId, Wire},
    lanes::Lanes,
};

/// An access or an inner loop.
pub(crate) struct Step {
    pub(crate) op: Op,
    /// The port, or the head of the loop.
    pub(crate) node: NodeId,
    /// The input of `node` that can be held back.
    pub(crate) trigger: usize,
    /// `None` for a loop that nothing waits for.
    pub(crate) done: Option<Wire>,
}

/// The conflicts of one region, between steps.
#[derive(Default)]
pub(crate) struct Conflicts {
    /// For each step, those that it must follow, and by how many iterations at most.
    sources: Map<Op, Map<Op, u32>>,
    /// The steps that the done token of their level must cover.
    awaited: Set<Op>,
}

impl Conflicts {
    pub(crate) fn of(ir: &Ir, region: Op, dependences: &Dependences, lanes: &Lanes) -> Self {
        let mut conflicts = Self::default();
        let paths =
            dependences.accesses().map(|access| (access.op, steps_to(ir, region, access.op)));
        let paths: Map<_, _> = paths.collect();
        for (source, sink, order) in dependences.conflicts(ir, |a, b| lanes.part(ir, a, b)) {
            let (sources, sinks) = (&paths[&source], &paths[&sink]);
            let (depth, distance) = match order {
                Order::SameIteration => {
                    (sources.iter().zip(sinks).take_while(|(a, b)| a == b).count(), 0)
                }
                Order::CarriedBy { carrier, distance } => {
                    (sources.iter().take_while(|&&step| step != carrier).count() + 1, distance)
                }
            };
            let known = conflicts.sources.entry(sinks[depth]).or_default();
            let least = known.entry(sources[depth]).or_insert(distance);
            *least = distance.min(*least);
            conflicts.awaited.extend(&sources[depth + 1..]);
        }
        conflicts
    }

    /// A launch is not done before this store or loop is.
    pub(crate) fn await_step(&mut self, ir: &Ir, region: Op, step: Op) {
        self.awaited.extend(steps_to(ir, region, step));
    }

    /// Makes each step of `level` wait as it must, and gives the token that follows the awaited ones.
    pub(crate) fn enforce(&self, graph: &mut Graph, level: Level, steps: &[Step]) -> Option<Wire> {
        let position: Map<Op, usize> =
            steps.iter().enumerate().map(|(index, step)| (step.op, index)).collect();
        // The latest first, each with its distance.
        let sources = |sink: &Step| {
            let sources = self.sources.get(&sink.op).into_iter().flatten();
            let mut sources: Vec<_> =
                sources.map(|(op, &distance)| (position[op], distance)).collect();
            sources.sort_unstable_by(|a, b| b.cmp(a));
            sources
        };

        // `follows[a]` holds `b` when `a` cannot start before `b` is done.
        let mut follows: Vec<Steps> = Vec::new();
        let mut waits: Vec<Vec<usize>> = Vec::new();
        let mut loads = Loads::new(graph, steps);
        for step in steps {
            let mut implied = loads.feeding(graph, step.node, level, &follows);
            let mut direct = Vec::new();
            for (source, distance) in sources(step) {
                if distance == 0 && !implied.put(source) {
                    implied.union_with(&follows[source]);
                    direct.push(source);
                }
            }
            follows.push(implied);
            waits.push(direct);
        }

        let last_of = |group: Vec<usize>| -> Vec<usize> {
            let is_last = |&step: &usize| !group.iter().any(|&other| follows[other].contains(step));
            group.iter().copied().filter(is_last).collect()
        };
        let tokens = |group: &[usize]| -> Vec<Wire> {
            group.iter().filter_map(|&step| steps[step].done).collect()
        };
        // `lags[a][b]` is `d` when `a` cannot start before `b` is done with the iteration `d` back.
        let mut lags: Vec<Vec<u32>> = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let mut lag = vec![u32::MAX; steps.len()];
            for earlier in follows[index].ones().rev() {
                // One that a later step follows has been counted with that step.
                if std::mem::take(&mut lag[earlier]) != 0 {
                    lag.iter_mut().zip(&lags[earlier]).for_each(|(own, &it)| *own = it.min(*own));
                }
            }
            let mut carried = sources(step);
            carried.retain(|&(source, distance)| {
                let is_needed = distance < lag[source];
                if is_needed {
                    let covered = follows[source].ones().chain([source]);
                    covered.for_each(|step| lag[step] = lag[step].min(distance));
                }
                is_needed
            });
            lags.push(lag);

            graph.loc = graph.loc_of(step.node);
            let mut after = tokens(&waits[index]);
            let carried = carried.iter().rev();
            let carried: Vec<_> =
                carried.filter_map(|&(source, by)| Some((steps[source].done?, by))).collect();
            after.extend(delayed(graph, &carried, level));
            hold_back(graph, step, &after, level);
        }

        let awaited = (0..steps.len()).filter(|&step| self.awaited.contains(&steps[step].op));
        let done = tokens(&last_of(awaited.collect()));
        (!done.is_empty()).then(|| graph.join(&done, level))
    }

    /// The done token of the loop `op`, from that of its body.
    pub(crate) fn loop_done(graph: &mut Graph, level: Level, body_done: Wire) -> Wire {
        let (phase, parent) = (graph[level].phase, graph[level].parent);
        let inputs = [(phase, level), (body_done, level)];
        graph
            .add(Node::new(Kind::of::<dataflow::Await>(), &inputs, &[(Scalar::BOOL, parent)]))
            .port(0)
    }
}

/// The loops round `access`, outermost first, and then the access.
fn steps_to(ir: &Ir, region: Op, access: Op) -> Vec<Op> {
    let inside = access.ancestors(ir).take_while(|&op| op != region);
    let loops = inside.filter(|&op| is_loop(ir, op));
    let mut steps: Vec<_> = std::iter::once(access).chain(loops).collect();
    steps.reverse();
    steps
}

/// A token that follows each of `done` by its number of iterations. They share one chain of carries.
fn delayed(graph: &mut Graph, done: &[(Wire, u32)], level: Level) -> Option<Wire> {
    let farthest = done.iter().map(|&(_, distance)| distance).max()?;
    (1..=farthest).rev().fold(None, |chain, link| {
        let joining = done.iter().filter(|&&(_, distance)| distance == link);
        let tokens: Vec<_> = joining.map(|&(token, _)| token).chain(chain).collect();
        let (ready, next) = (graph.truth(), graph.join(&tokens, level));
        Some(graph.share(graph.carry_node(level, ready, next)).port(0))
    })
}

/// Makes `step` wait for `after`, and run exactly once in each iteration of `level`.
fn hold_back(graph: &mut Graph, step: &Step, after: &[Wire], level: Level) {
    let node = &graph[step.node];
    let trigger = node.input(step.trigger);
    let is_free_running =
        node.forward_inputs().iter().all(|&(wire, _)| graph.is_static(wire, level));
    graph[step.node].inputs[step.trigger].0 = match after {
        [] if is_free_running && level != Level::TOP => graph.paced(trigger, level),
        [] => trigger,
        _ if trigger == graph.truth() => graph.join(after, level),
        _ => graph.sync(trigger, after, level),
    };
}

type Steps = fixedbitset::FixedBitSet;

/// Finds the loads whose data a node cannot fire without.
struct Loads {
    step_of: Map<NodeId, usize>,
    known: Map<NodeId, Steps>,
    count: usize,
}

impl Loads {
    fn new(graph: &Graph, steps: &[Step]) -> Self {
        let loads =
            steps.iter().enumerate().filter(|(_, step)| graph[step.node].is::<dataflow::Load>());
        Self {
            step_of: loads.map(|(index, step)| (step.node, index)).collect(),
            known: Map::default(),
            count: steps.len(),
        }
    }

    /// Those loads and all that they follow.
    fn feeding(&mut self, graph: &Graph, id: NodeId, level: Level, follows: &[Steps]) -> Steps {
        let node = &graph[id];
        let strict =
            if node.is::<dataflow::Mux>() { &node.inputs[..1] } else { node.forward_inputs() };
        let mut loads = Steps::with_capacity(self.count);
        for &(wire, _) in strict.iter().filter(|&&(wire, _)| graph.level(wire) == level) {
            if let Some(&load) = self.step_of.get(&wire.node) {
                loads.insert(load);
                loads.union_with(&follows[load]);
            } else if !graph[wire.node].is_carry() {
                if !self.known.contains_key(&wire.node) {
                    let feeding = self.feeding(graph, wire.node, level, follows);
                    self.known.insert(wire.node, feeding);
                }
                loads.union_with(&self.known[&wire.node]);
            }
        }
        loads
    }
}
