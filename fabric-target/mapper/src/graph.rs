//! A netlist as edges, nets and a tree of loops.

use weftc_core::Map;
use weftc_dataflow::{ActorKind, Netlist, Operand};
use weftc_fabric_model::{Function, Task, one_bit_outputs, tasks};

/// The level of what happens once in a launch. Each loop is a further level.
pub(crate) const LAUNCH: usize = 0;

pub(crate) struct Graph {
    pub(crate) tasks: Vec<Task>,
    /// In the order of their consumers, which is topological but for carried edges.
    pub(crate) edges: Vec<Edge>,
    pub(crate) nets: Vec<Net>,
    /// A level comes after the one around it.
    pub(crate) levels: Vec<Level>,
    /// The level at whose rate each task fires.
    pub(crate) level_of: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// The consumer's input.
    pub(crate) port: u8,
    pub(crate) net: usize,
    /// It has one token for each iteration of this level.
    pub(crate) level: usize,
    /// Whether its token is used in the next iteration.
    pub(crate) carried: bool,
}

/// One output and its users.
pub(crate) struct Net {
    pub(crate) from: usize,
    pub(crate) port: u8,
    pub(crate) one_bit: bool,
    pub(crate) edges: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Level {
    pub(crate) parent: usize,
    /// The task that gives the phase.
    pub(crate) header: usize,
    pub(crate) depth: u32,
    /// How many levels nest inside it.
    pub(crate) height: u32,
    /// Its trip count, if that is a constant.
    pub(crate) trips: Option<u64>,
    /// A schedule has left it no more trips than this.
    pub(crate) at_most: Option<u32>,
    /// The edges of this level and of those inside it, in order.
    pub(crate) edges: Vec<usize>,
}

impl Graph {
    pub(crate) fn of(netlist: &Netlist) -> Self {
        let tasks = tasks(netlist);
        let (mut levels, level_of) = nest(netlist, &tasks);
        let narrow = one_bit_outputs(netlist);
        let (mut edges, mut nets) = (Vec::new(), Map::default());
        for (to, task) in tasks.iter().enumerate() {
            for (port, operand) in task.operands.iter().enumerate() {
                let Some(output) = operand.producer() else { continue };
                let from = output.actor.index();
                let entry = nets.entry(output);
                let net = entry.index();
                let one_bit = narrow[from][usize::from(output.port)];
                let new = || Net { from, port: output.port, one_bit, edges: Vec::new() };
                entry.or_insert_with(new).edges.push(edges.len());

                let level = level_of_tokens(*operand, &tasks, &levels, &level_of);
                let mut around = level;
                levels[around].edges.push(edges.len());
                while around != LAUNCH {
                    around = levels[around].parent;
                    levels[around].edges.push(edges.len());
                }
                let carried = back_edge(task) == Some(port) && !operand.is_static();
                edges.push(Edge { from, to, port: port as u8, net, level, carried });
            }
        }
        Self { tasks, edges, nets: nets.into_values().collect(), levels, level_of }
    }

    /// The tasks that fire at the rate of `level`.
    pub(crate) fn tasks_of(&self, level: usize) -> impl Iterator<Item = usize> {
        (0..self.tasks.len()).filter(move |&task| self.level_of[task] == level)
    }

    /// The edges within `level`, each with its index.
    pub(crate) fn edges_in(
        &self,
        level: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &Edge)> + Clone {
        self.levels[level].edges.iter().map(|&index| (index, &self.edges[index]))
    }
}

/// For each actor, the actor that gives the phase of the innermost loop around it. A loop is not
/// around its own such actor.
pub fn enclosing_loops(netlist: &Netlist) -> Vec<Option<usize>> {
    let (levels, level_of) = nest(netlist, &tasks(netlist));
    let around = |actor: usize| {
        let own = level_of[actor];
        let level = if levels[own].header == actor { levels[own].parent } else { own };
        (level != LAUNCH).then(|| levels[level].header)
    };
    (0..netlist.actors.len()).map(around).collect()
}

fn back_edge(task: &Task) -> Option<usize> {
    match task.function {
        Function::Actor(actor) => actor.back_edge(),
        Function::Result(_) => None,
    }
}

/// The levels, and the level of each task.
fn nest(netlist: &Netlist, tasks: &[Task]) -> (Vec<Level>, Vec<usize>) {
    let mut levels = vec![Level { trips: Some(1), ..Level::default() }];
    let mut level_of = vec![LAUNCH; tasks.len()];
    for (index, task) in tasks.iter().enumerate() {
        let forward =
            task.operands.iter().enumerate().filter(|&(port, _)| back_edge(task) != Some(port));
        let inputs =
            forward.map(|(_, &operand)| level_of_tokens(operand, tasks, &levels, &level_of));
        let deepest = inputs.max_by_key(|&level| levels[level].depth).unwrap_or(LAUNCH);
        level_of[index] = deepest;
        if let Function::Actor(ActorKind::Stream { .. } | ActorKind::Iterate) = task.function {
            level_of[index] = levels.len();
            levels.push(Level {
                parent: deepest,
                header: index,
                depth: levels[deepest].depth + 1,
                trips: constant_trips(task),
                at_most: netlist.actors[index].trips.at_most,
                ..Level::default()
            });
        }
    }
    for level in (1..levels.len()).rev() {
        let Level { parent, height, .. } = levels[level];
        levels[parent].height = levels[parent].height.max(height + 1);
    }
    (levels, level_of)
}

fn level_of_tokens(
    operand: Operand,
    tasks: &[Task],
    levels: &[Level],
    level_of: &[usize],
) -> usize {
    let Operand::Tokens(output) = operand else { return LAUNCH };
    let level = level_of[output.actor.index()];
    match (tasks[output.actor.index()].function, output.port) {
        (Function::Actor(ActorKind::Carry | ActorKind::Accumulate { .. }), 1)
        | (Function::Actor(ActorKind::Await), _) => levels[level].parent,
        _ => level,
    }
}

fn constant_trips(task: &Task) -> Option<u64> {
    let Function::Actor(ActorKind::Stream { counter, signed }) = task.function else { return None };
    let constant = |port: usize| match task.operands[port] {
        Operand::Constant(bits) if signed => Some(i128::from(counter.sign_extend(bits))),
        Operand::Constant(bits) => Some(i128::from(bits)),
        _ => None,
    };
    let (span, step) = (constant(1)? - constant(0)?, constant(2).filter(|&step| step > 0)?);
    Some(((span + step - 1) / step).max(0) as u64)
}
