//! Decides how the blocks nest, before the IR is touched.
//!
//! Each cycle collapses to one node, whose body is planned the same way once the edges back to its
//! entries are cut. What remains is acyclic. A node is followed by its children in the dominator
//! tree, in topological order; each runs under a guard, unless control can be headed nowhere else.

use std::collections::{BTreeSet, VecDeque};

use weftc_core::{Map, Set};

use super::graph::{Branch, Graph};

/// The deepest nest that raising builds. Later passes recurse over it.
pub(crate) const MAX_DEPTH: usize = 100;

/// The most ways that a chain of `else` arms chooses among. More become guards side by side.
const MAX_CHAIN: usize = 8;

/// Where control is headed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Block(usize),
    /// The next iteration of the loop that has this block as an entry.
    Repeat(usize),
    Return,
}

pub(super) enum Step {
    /// A block, with the target of each of its edges.
    Run(usize, Vec<Target>),
    Loop {
        entries: Vec<usize>,
        body: Vec<Step>,
    },
    /// Runs `then` if control is headed for one of `entries`.
    Guard {
        entries: Vec<usize>,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
}

/// The steps of a whole function, or `None` if they would nest too deep.
pub(super) fn plan(graph: &Graph) -> Option<Vec<Step>> {
    let count = graph.blocks.len();
    let mut planner = Planner { graph, is_open_entry: vec![false; count], depth: 0 };
    let (steps, _) = planner.level(&[0], &(0..count).collect())?;
    Some(steps)
}

type Targets = BTreeSet<Target>;

/// A block, or a collapsed cycle.
#[derive(Default)]
struct Node {
    members: Vec<usize>,
    /// The members that are entered from outside.
    entries: Vec<usize>,
    is_cycle: bool,
    /// In ascending order. Node 0 stands for the way into the level.
    predecessors: Vec<usize>,
    children: Vec<usize>,
}

impl Node {
    fn targets(&self) -> impl Iterator<Item = Target> + '_ {
        self.entries.iter().map(|&entry| Target::Block(entry))
    }

    fn takes_all(&self, pending: &Targets) -> bool {
        pending.len() == self.entries.len()
            && self.targets().all(|target| pending.contains(&target))
    }
}

struct Planner<'a> {
    graph: &'a Graph,
    /// The entries of the loops around the blocks that are being planned.
    is_open_entry: Vec<bool>,
    depth: usize,
}

impl Planner<'_> {
    /// Plans a function's or a loop's body, and gives the targets that it leaves for.
    fn level(&mut self, entries: &[usize], members: &Set<usize>) -> Option<(Vec<Step>, Targets)> {
        let nodes = self.collapse(entries, members);
        let pending = entries.iter().map(|&entry| Target::Block(entry)).collect();
        self.sequence(&nodes, &nodes[0].children, pending)
    }

    /// The acyclic graph of one level, in topological order, with its dominator tree.
    fn collapse(&self, entries: &[usize], members: &Set<usize>) -> Vec<Node> {
        let follows = |to: usize| !self.is_open_entry[to] && members.contains(&to);
        let mut nodes = vec![Node::default()];
        let mut node_of = Map::default();
        for members in self.graph.components(entries, follows) {
            node_of.extend(members.iter().map(|&member| (member, nodes.len())));
            nodes.push(Node { members, ..Node::default() });
        }
        let mut edges: Vec<(usize, usize)> = entries.iter().map(|&entry| (0, entry)).collect();
        for (&block, &node) in &node_of {
            let targets = self.graph.edges[block].iter().map(|edge| edge.to);
            edges.extend(targets.filter(|&to| follows(to)).map(|to| (node, to)));
        }
        for (from, to) in edges {
            let node = &mut nodes[node_of[&to]];
            if from == node_of[&to] {
                node.is_cycle = true;
            } else {
                node.entries.push(to);
                node.predecessors.push(from);
            }
        }
        let mut dominators = vec![0; nodes.len()];
        for index in 1..nodes.len() {
            let node = &mut nodes[index];
            node.entries.sort_unstable();
            node.entries.dedup();
            node.predecessors.dedup();
            // From the last predecessor back, the common dominator only ever climbs.
            let common = node.predecessors.iter().rev().copied().reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = dominators[a] } else { b = dominators[b] }
                }
                a
            });
            dominators[index] = common.unwrap_or(0);
        }
        // The arms of a branch come before the places where paths meet.
        for is_merge in [false, true] {
            for index in 1..nodes.len() {
                if (nodes[index].predecessors.len() > 1) == is_merge {
                    nodes[dominators[index]].children.push(index);
                }
            }
        }
        nodes
    }

    /// Plans the nodes `first` and all that they dominate.
    fn sequence(
        &mut self,
        nodes: &[Node],
        first: &[usize],
        mut pending: Targets,
    ) -> Option<(Vec<Step>, Targets)> {
        if self.depth > MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let mut queue: VecDeque<usize> = first.iter().copied().collect();
        let mut steps = Vec::new();
        while let Some(&next) = queue.front() {
            let node = &nodes[next];
            if node.takes_all(&pending) {
                // Whatever else was waiting lies beyond this node, so it is among its children.
                queue = node.children.iter().copied().collect();
                let (step, targets) = self.node(node)?;
                steps.push(step);
                pending = targets;
            } else {
                let mut reached = Targets::new();
                steps.extend(self.choice(nodes, &mut queue, &mut pending, &mut reached)?);
                pending.extend(reached);
            }
        }
        self.depth -= 1;
        Some((steps, pending))
    }

    /// Guards the first node of `queue`, and puts the next in the `else` arm if the two exclude
    /// each other. Takes their targets from `pending`, and adds where they lead to `reached`.
    fn choice(
        &mut self,
        nodes: &[Node],
        queue: &mut VecDeque<usize>,
        pending: &mut Targets,
        reached: &mut Targets,
    ) -> Option<Vec<Step>> {
        let index = queue.pop_front()?;
        let node = &nodes[index];
        let is_last = node.takes_all(pending);
        for target in node.targets() {
            pending.remove(&target);
        }
        let (then, targets) = self.sequence(nodes, &[index], node.targets().collect())?;
        reached.extend(targets);
        if is_last {
            return Some(then);
        }
        let is_exclusive = |&next: &usize| !nodes[next].targets().any(|t| reached.contains(&t));
        let mut otherwise = Vec::new();
        if pending.len() < MAX_CHAIN && queue.front().is_some_and(is_exclusive) {
            self.depth += 1;
            otherwise = self.choice(nodes, queue, pending, reached)?;
            self.depth -= 1;
        }
        Some(vec![Step::Guard { entries: node.entries.clone(), then, otherwise }])
    }

    fn node(&mut self, node: &Node) -> Option<(Step, Targets)> {
        if !node.is_cycle {
            let block = node.members[0];
            let target =
                |to| if self.is_open_entry[to] { Target::Repeat(to) } else { Target::Block(to) };
            let targets: Vec<_> = self.graph.edges[block].iter().map(|e| target(e.to)).collect();
            let returns = (self.graph.branches[block] == Branch::Return).then_some(Target::Return);
            let pending = targets.iter().copied().chain(returns).collect();
            return Some((Step::Run(block, targets), pending));
        }
        for &entry in &node.entries {
            self.is_open_entry[entry] = true;
        }
        let (body, mut exits) =
            self.level(&node.entries, &node.members.iter().copied().collect())?;
        for &entry in &node.entries {
            self.is_open_entry[entry] = false;
            exits.remove(&Target::Repeat(entry));
        }
        Some((Step::Loop { entries: node.entries.clone(), body }, exits))
    }
}
