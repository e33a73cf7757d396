//! A function's branches as a graph of numbered blocks, and its strongly connected components.

use weftc_core::{Block, Effect, Ir, Map, Op, Region};
use weftc_llvm as llvm;
use weftc_structured::{cf, func, ub};

/// The kinds of terminator that structured control flow can restate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    Always,
    TwoWay,
    Switch,
    Return,
    Unreachable,
}

impl Branch {
    pub(super) fn of(ir: &Ir, op: Op) -> Option<Self> {
        Some(if op.is::<llvm::Br>(ir) || op.is::<cf::Br>(ir) {
            Self::Always
        } else if op.is::<llvm::CondBr>(ir) || op.is::<cf::CondBr>(ir) {
            Self::TwoWay
        } else if op.is::<llvm::Switch>(ir) || op.is::<cf::Switch>(ir) {
            Self::Switch
        } else if op.is::<llvm::Return>(ir) || op.is::<func::Return>(ir) {
            Self::Return
        } else if op.is::<llvm::Unreachable>(ir) || op.is::<ub::Unreachable>(ir) {
            Self::Unreachable
        } else {
            return None;
        })
    }
}

pub(super) struct Edge {
    /// The terminator's successor that this edge stands for.
    pub(super) successor: usize,
    pub(super) to: usize,
}

/// Block 0 is the entry.
pub(super) struct Graph {
    pub(super) blocks: Vec<Block>,
    pub(super) branches: Vec<Branch>,
    /// Leaves out the edges that no defined run takes. A switch's default comes last.
    pub(super) edges: Vec<Vec<Edge>>,
}

impl Graph {
    /// The graph of a region, or the op that ties the region to its blocks.
    pub(super) fn of(ir: &Ir, region: Region) -> Result<Self, Op> {
        let numbers: Map<Block, usize> = region.blocks(ir).zip(0..).collect();
        let blocks: Vec<Block> = numbers.keys().copied().collect();
        let (mut branches, mut terminators, mut is_undefined) = (vec![], vec![], vec![]);
        for block in &blocks {
            let terminator = block.last_op(ir).ok_or(region.parent_op(ir))?;
            let branch = Branch::of(ir, terminator).ok_or(terminator)?;
            if let Some(op) = block.ops(ir).find(|&op| needs_its_block(ir, op)) {
                return Err(op);
            }
            let is_silent = |op: Op| op == terminator || op.def(ir).effect == Effect::Pure;
            is_undefined.push(branch == Branch::Unreachable && block.ops(ir).all(is_silent));
            branches.push(branch);
            terminators.push(terminator);
        }
        let edges = terminators.iter().zip(&branches).map(|(terminator, &branch)| {
            let successors = terminator.successors(ir).into_iter().enumerate();
            let mut edges: Vec<Edge> = successors
                .map(|(successor, block)| Edge { successor, to: numbers[&block] })
                .collect();
            if branch == Branch::Switch {
                edges.rotate_left(1);
            }
            edges.retain(|edge| !is_undefined[edge.to]);
            edges
        });
        Ok(Self { edges: edges.collect(), blocks, branches })
    }

    /// The strongly connected components that `roots` reach over the edges that `follows` accepts,
    /// in topological order. This is Tarjan's algorithm with an explicit stack.
    pub(super) fn components(
        &self,
        roots: &[usize],
        follows: impl Fn(usize) -> bool,
    ) -> Vec<Vec<usize>> {
        const CLOSED: usize = usize::MAX;
        // Each visited block's place in `open`, until its component is complete.
        let mut places: Map<usize, usize> = Map::default();
        let (mut open, mut components) = (Vec::new(), Vec::new());
        for &root in roots.iter().rev() {
            if places.contains_key(&root) {
                continue;
            }
            places.insert(root, open.len());
            let mut path = vec![(root, self.edges[root].iter(), open.len())];
            open.push(root);
            while let Some((block, edges, lowest)) = path.last_mut() {
                match edges.next_back().map(|edge| edge.to) {
                    Some(to) if !follows(to) => {}
                    Some(to) => match places.get(&to) {
                        Some(&place) => *lowest = place.min(*lowest),
                        None => {
                            places.insert(to, open.len());
                            path.push((to, self.edges[to].iter(), open.len()));
                            open.push(to);
                        }
                    },
                    None => {
                        let (block, lowest) = (*block, *lowest);
                        path.pop();
                        if lowest == places[&block] {
                            let component = open.split_off(lowest);
                            places.extend(component.iter().map(|&member| (member, CLOSED)));
                            components.push(component);
                        } else if let Some((.., parent)) = path.last_mut() {
                            *parent = lowest.min(*parent);
                        }
                    }
                }
            }
        }
        components.reverse();
        components
    }
}

/// Whether the op's meaning depends on the block that it is in, or on the return that follows it.
fn needs_its_block(ir: &Ir, op: Op) -> bool {
    op.is::<llvm::BlockTag>(ir)
        || op.attr(ir, "TailCallKind").is_some_and(|kind| kind.words().any(|w| w == "musttail"))
}
