//! Balancing: reroutes through FIFOs each edge whose tokens wait longer than its input can keep them.
//!
//! It takes only free tracks and FIFOs, so it cannot make a routed graph unroutable. A net's users
//! are served from the earliest to the latest, so that a later one taps the delay line of the others.

use std::cmp::Reverse;

use weftc_fabric_model::TileId;

use crate::{
    Problem,
    distance::registers,
    route::{REGISTER, Router},
    schedule::{Wait, hold},
    search::{Goal, LINK},
    tree::{Node, Step, Tree},
};

impl Router<'_> {
    /// Gives the interval that each level can keep with the buffers that it got.
    pub(crate) fn balance(&mut self, waits: &[Wait], intervals: &[i64]) -> Vec<i64> {
        let graph = &self.problem.graph;
        let mut order: Vec<_> = (0..graph.edges.len()).collect();
        order.sort_by_key(|&index| {
            let (edge, level) = (&graph.edges[index], &graph.levels[graph.edges[index].level]);
            (level.height, Reverse(level.depth), edge.net, waits[index].due)
        });
        let mut kept = intervals.to_vec();
        for index in order {
            let (edge, wait) = (&graph.edges[index], waits[index]);
            let (tree, interval) = (&self.trees[edge.net], intervals[edge.level]);
            let end = tree.ends.iter().find(|end| end.0 == index).map_or(0, |end| end.1);
            let stay = wait.due - tree.nodes[end].time;
            if stay > wait.hold && !self.delay(index, wait, interval) {
                let tokens = (wait.hold + 1) / interval;
                kept[edge.level] = kept[edge.level].max((stay + tokens / 2) / tokens);
            }
        }
        kept
    }

    /// Replaces the branch of one edge with one that meets `wait`, if there is room for that.
    fn delay(&mut self, edge: usize, wait: Wait, interval: i64) -> bool {
        let net = self.problem.graph.edges[edge].net;
        let (mut tree, one_bit) = (self.trees[net].without(edge), self.trees[net].one_bit);
        self.usage.release(&self.trees[net].nodes, one_bit);
        self.usage.take(&tree.nodes, one_bit);
        let grown = self.grow_delayed(&mut tree, edge, wait, interval).is_some();
        if grown {
            self.trees[net] = tree;
        } else {
            self.usage.release(&tree.nodes, one_bit);
            self.usage.take(&self.trees[net].nodes, one_bit);
        }
        grown
    }

    /// Whatever it adds to `tree` is counted as in use, even if it fails.
    fn grow_delayed(
        &mut self,
        tree: &mut Tree,
        edge: usize,
        wait: Wait,
        interval: i64,
    ) -> Option<()> {
        let Problem { fabric, distances, .. } = self.problem;
        let (target, one_bit, first_new) = (self.target(edge), tree.one_bit, tree.nodes.len());
        let deepest = fabric.fifos().iter().map(|fifo| fifo.depth).max()?;
        let most_per_fifo = hold(deepest, one_bit, interval);
        let latest = |node: &Node| {
            wait.due - 1 - i64::from(registers(node.crossed, distances.between(node.tile, target)))
        };
        let fifos_needed = |node: &Node| {
            ((wait.due - wait.hold - node.time).max(0) + most_per_fifo - 1) / most_per_fifo
        };

        let in_time = tree.nodes.iter().enumerate().filter(|(_, node)| node.time <= latest(node));
        let fewest = in_time.clone().map(|(_, node)| fifos_needed(node)).min()?;
        let best = in_time.filter(|(_, node)| fifos_needed(node) == fewest);
        let mut starts: Vec<_> = best.map(|(index, _)| (index, 0)).collect();
        let end = loop {
            let last_leg = fifos_needed(&tree.nodes[starts[0].0]) == 0;
            let usage = &self.usage;
            let free_fifo = |tile: TileId| {
                let free = fabric.tile(tile).fifos().filter(|fifo| !usage.fifo_taken[fifo.index()]);
                free.max_by_key(|&fifo| fabric.fifo(fifo).depth)
            };
            let goal = Goal {
                target,
                per_register: REGISTER,
                price: |link| (usage.spare(link, one_bit) > 0).then_some(LINK),
                stops_at: |tile| if last_leg { tile == target } else { free_fifo(tile).is_some() },
            };
            let known = tree.nodes.len();
            let reached = self.search.extend(tree, &starts, goal)?;
            let Node { tile, time, .. } = tree.nodes[reached];
            if let Some(fifo) = free_fifo(tile).filter(|_| !last_leg) {
                let index = tree.grow(reached, Step::Fifo(fifo), tile);
                tree.nodes[index].time = time + hold(fabric.fifo(fifo).depth, one_bit, interval);
                starts = vec![(index, 0)];
            }
            self.usage.take(&tree.nodes[known..], one_bit);
            if last_leg {
                break reached;
            }
        };

        // Each FIFO keeps tokens as long as it can. Take back what would make this user late.
        let (mut node, mut deadline) = (end, wait.due - 1);
        while node >= first_new {
            let Node { parent, step, time, .. } = &mut tree.nodes[node];
            *time = deadline.min(*time);
            (node, deadline) = (*parent, *time - step.latency());
        }
        tree.ends.push((edge, end));
        (tree.nodes[node].time <= deadline).then_some(())
    }
}
