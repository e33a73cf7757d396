//! The route of one net while it is being built, and the resources that routes take.

use weftc_fabric_model::{Fabric, FifoId, LinkId, TileId};

/// How a route gets from one switch to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Start,
    Link { link: LinkId, registered: bool },
    Fifo(FifoId),
}

impl Step {
    /// The cycles that it takes at least.
    pub(crate) fn latency(self) -> i64 {
        matches!(self, Self::Fifo(_) | Self::Link { registered: true, .. }).into()
    }
}

/// One visit of a route to a switch.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) parent: usize,
    pub(crate) step: Step,
    pub(crate) tile: TileId,
    /// The switches crossed in this cycle, with this one.
    pub(crate) crossed: u32,
    /// The cycles from the producer until a token passes here, with its planned waits in FIFOs.
    pub(crate) time: i64,
}

#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) one_bit: bool,
    /// A node comes after its parent.
    pub(crate) nodes: Vec<Node>,
    /// Each edge that is routed, with the node that feeds its input.
    pub(crate) ends: Vec<(usize, usize)>,
}

impl Tree {
    pub(crate) fn new(tile: TileId, one_bit: bool) -> Self {
        let root = Node { parent: 0, step: Step::Start, tile, crossed: 1, time: 0 };
        Self { one_bit, nodes: vec![root], ends: Vec::new() }
    }

    pub(crate) fn grow(&mut self, parent: usize, step: Step, tile: TileId) -> usize {
        let Node { crossed, time, .. } = self.nodes[parent];
        let crossed = if step.latency() > 0 { 1 } else { crossed + 1 };
        self.nodes.push(Node { parent, step, tile, crossed, time: time + step.latency() });
        self.nodes.len() - 1
    }

    /// This tree without the branch that serves only `edge`.
    pub(crate) fn without(&self, edge: usize) -> Self {
        let mut ends: Vec<_> = self.ends.iter().copied().filter(|end| end.0 != edge).collect();
        let mut needed = vec![false; self.nodes.len()];
        needed[0] = true;
        ends.iter().for_each(|&(_, node)| needed[node] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            needed[node.parent] |= needed[index];
        }
        let (mut nodes, mut renumbered) = (Vec::new(), vec![0; self.nodes.len()]);
        for (index, node) in self.nodes.iter().enumerate().filter(|&(index, _)| needed[index]) {
            renumbered[index] = nodes.len();
            nodes.push(Node { parent: renumbered[node.parent], ..*node });
        }
        ends.iter_mut().for_each(|(_, node)| *node = renumbered[*node]);
        Self { one_bit: self.one_bit, nodes, ends }
    }
}

/// What all routes take together. A switch is a full crossbar, so a link's tracks need only be counted.
pub(crate) struct Usage {
    /// For each link, the word tracks left and all tracks left. Negative when overused.
    spare: Vec<[i32; 2]>,
    pub(crate) fifo_taken: Vec<bool>,
}

impl Usage {
    pub(crate) fn new(fabric: &Fabric) -> Self {
        let links = fabric.links().iter();
        Self {
            spare: links.map(|link| [link.words as i32, (link.words + link.bits) as i32]).collect(),
            fifo_taken: vec![false; fabric.fifos().len()],
        }
    }

    /// The tracks of `link` that a net of this width could still take.
    #[inline]
    pub(crate) fn spare(&self, link: LinkId, one_bit: bool) -> i32 {
        let [words, all] = self.spare[link.index()];
        if one_bit { all } else { words.min(all) }
    }

    pub(crate) fn take(&mut self, nodes: &[Node], one_bit: bool) {
        self.change(nodes, one_bit, -1);
    }

    pub(crate) fn release(&mut self, nodes: &[Node], one_bit: bool) {
        self.change(nodes, one_bit, 1);
    }

    fn change(&mut self, nodes: &[Node], one_bit: bool, by: i32) {
        for node in nodes {
            match node.step {
                Step::Start => {}
                Step::Link { link, .. } => {
                    let [words, all] = &mut self.spare[link.index()];
                    *words += if one_bit { 0 } else { by };
                    *all += by;
                }
                Step::Fifo(fifo) => self.fifo_taken[fifo.index()] = by < 0,
            }
        }
    }
}
