//! Dominators by Lengauer and Tarjan's method, without recursion. pliron's iterative method takes
//! quadratic time on a long chain of early exits.

use super::{Block, Ir, Region};
use crate::{Map, Set};

impl Region {
    /// The immediate dominator of each reachable block but the entry, in block order.
    pub fn immediate_dominators(self, ir: &Ir) -> Map<Block, Block> {
        let (mut preorder, mut parents, mut edges) = (Set::default(), Vec::new(), Vec::new());
        let mut pending = Vec::from_iter(self.entry(ir).map(|entry| (0, entry)));
        while let Some((from, block)) = pending.pop() {
            let (to, is_new) = preorder.insert_full(block);
            edges.push((from, to));
            if is_new {
                parents.push(from);
                pending.extend(block.successors(ir).into_iter().map(|next| (to, next)));
            }
        }
        let dominators = dominators(&parents, edges);
        let with_dominator =
            |block| Some((block, preorder[dominators[preorder.get_index_of(&block)?]]));
        self.blocks(ir).skip(1).filter_map(with_dominator).collect()
    }
}

/// Nodes are numbered in the preorder of a depth-first tree, which `parents` gives.
fn dominators(parents: &[usize], mut edges: Vec<(usize, usize)>) -> Vec<usize> {
    let count = parents.len();
    let mut forest = Forest {
        ancestors: parents.to_vec(),
        least: (0..count).collect(),
        semi: (0..count).collect(),
        path: Vec::new(),
    };
    let (mut dominators, mut waiting) = (vec![0; count], vec![Vec::new(); count]);
    edges.sort_unstable_by_key(|&(_, to)| to);
    for node in (0..count).rev() {
        for own in std::mem::take(&mut waiting[node]) {
            let least = forest.least_above(own, node);
            dominators[own] = if forest.semi[least] < node { least } else { node };
        }
        while let Some((from, _)) = edges.pop_if(|&mut (_, to)| to == node) {
            let least = forest.least_above(from, node);
            forest.semi[node] = forest.semi[node].min(forest.semi[least]);
        }
        waiting[forest.semi[node]].push(node);
    }
    for node in 1..count {
        if dominators[node] != forest.semi[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    dominators
}

/// The part of the tree that has been visited, with its paths compressed.
struct Forest {
    ancestors: Vec<usize>,
    /// The node with the least semidominator from each one up to, but without, its ancestor.
    least: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// Of `node` and those of its ancestors that come after `current`, the one with the least semidominator.
    fn least_above(&mut self, node: usize, current: usize) -> usize {
        let mut top = node;
        while self.ancestors[top] > current {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.least[top]] < self.semi[self.least[below]] {
                self.least[below] = self.least[top];
            }
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.least[node]
    }
}
