//! A* from a tree to a tile. A state is a tile and the switches crossed in the cycle so far.

use std::{cmp::Reverse, collections::BinaryHeap};

use weftc_fabric_model::{LinkId, MAX_SWITCHES, TileId};

use crate::{
    Problem,
    distance::registers,
    tree::{Step, Tree},
};

/// What the least contested link costs.
pub(crate) const LINK: u64 = 16;

#[derive(Clone, Copy)]
enum Origin {
    Tree(usize),
    State(usize, Step),
}

/// Keeps its tables between searches, and tells old entries by their stamp.
pub(crate) struct Search<'a> {
    problem: &'a Problem<'a>,
    stamp: u32,
    best: Vec<(u32, u64, Origin)>,
    /// The estimate of the whole path, that of its rest, and the state.
    frontier: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

pub(crate) struct Goal<Prices, Stops> {
    /// Where the path is heading.
    pub(crate) target: TileId,
    pub(crate) per_register: u64,
    /// What a link costs, or `None` if it is closed.
    pub(crate) price: Prices,
    /// Whether the path may end at a tile.
    pub(crate) stops_at: Stops,
}

impl<'a> Search<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let states = problem.fabric.tiles().len() * MAX_SWITCHES as usize;
        Self {
            problem,
            stamp: 0,
            best: vec![(0, 0, Origin::Tree(0)); states],
            frontier: BinaryHeap::new(),
        }
    }

    /// Extends `tree` by the cheapest path from one of `starts`, each a node and its cost. Gives the
    /// path's last node.
    pub(crate) fn extend(
        &mut self,
        tree: &mut Tree,
        starts: &[(usize, u64)],
        goal: Goal<impl Fn(LinkId) -> Option<u64>, impl Fn(TileId) -> bool>,
    ) -> Option<usize> {
        let Problem { fabric, distances, .. } = self.problem;
        self.stamp += 1;
        self.frontier.clear();
        let reach = |search: &mut Self, tile: TileId, crossed: u32, cost: u64, origin| {
            let state = tile.0 * MAX_SWITCHES + crossed - 1;
            let best = &mut search.best[state as usize];
            if best.0 != search.stamp || cost < best.1 {
                *best = (search.stamp, cost, origin);
                let links = distances.between(tile, goal.target);
                let rest = u64::from(links) * LINK
                    + u64::from(registers(crossed, links)) * goal.per_register;
                search.frontier.push(Reverse((cost + rest, rest as u32, state)));
            }
        };
        for &(index, cost) in starts {
            let node = &tree.nodes[index];
            reach(self, node.tile, node.crossed, cost, Origin::Tree(index));
        }
        while let Some(Reverse((estimate, rest, state))) = self.frontier.pop() {
            let (tile, crossed) = (TileId(state / MAX_SWITCHES), state % MAX_SWITCHES + 1);
            let (state, cost) = (state as usize, self.best[state as usize].1);
            if estimate > cost + u64::from(rest) {
                continue;
            }
            if (goal.stops_at)(tile) {
                return Some(self.graft(tree, state));
            }
            for &link in &fabric.tile(tile).outgoing {
                let Some(price) = (goal.price)(link) else { continue };
                // A register comes as late as it can, which leaves the most to share before it.
                let registered = crossed == MAX_SWITCHES;
                let (crossed, price) =
                    if registered { (1, price + goal.per_register) } else { (crossed + 1, price) };
                let origin = Origin::State(state, Step::Link { link, registered });
                reach(self, fabric.link(link).to, crossed, cost + price, origin);
            }
        }
        None
    }

    fn graft(&self, tree: &mut Tree, mut state: usize) -> usize {
        let mut steps = Vec::new();
        let start = loop {
            match self.best[state].2 {
                Origin::Tree(node) => break node,
                Origin::State(previous, step) => {
                    steps.push((step, TileId(state as u32 / MAX_SWITCHES)));
                    state = previous;
                }
            }
        };
        steps.into_iter().rev().fold(start, |parent, (step, tile)| tree.grow(parent, step, tile))
    }
}
