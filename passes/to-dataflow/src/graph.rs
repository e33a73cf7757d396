//! The graph under construction.
//!
//! Each wire belongs to a *level*: the top, or a loop, in whose every iteration it carries one token.
//! An input may name a wire of an outer level. The repeats and holds that bring it in are added
//! last, so that every simplification sees straight through them.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;
use weftc_core::{Loc, Map, NamedAttr, OpDef, OpView, eval::Scalar};
use weftc_dataflow as dataflow;

use crate::guard::Guard;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct NodeId(pub(crate) usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Wire {
    pub(crate) node: NodeId,
    pub(crate) port: usize,
}

impl NodeId {
    pub(crate) fn port(self, port: usize) -> Wire {
        Wire { node: self, port }
    }
}

/// A loop is numbered after those round it, so the deeper of two nested levels is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Level(usize);

impl Level {
    pub(crate) const TOP: Self = Self(0);
}

pub(crate) struct Loop {
    pub(crate) parent: Level,
    /// A stream or an iterate.
    pub(crate) head: NodeId,
    pub(crate) phase: Wire,
    /// The loop makes no trip unless this holds.
    pub(crate) guard: Guard,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Kind {
    Constant(u64),
    /// Any value will do.
    Poison,
    Argument(usize),
    Op(&'static OpDef, Vec<NamedAttr>),
}

impl Kind {
    pub(crate) fn of<V: OpView>() -> Self {
        Self::Op(V::DEF, Vec::new())
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    /// Each with the level at which it is consumed.
    pub(crate) inputs: SmallVec<[(Wire, Level); 3]>,
    pub(crate) outputs: SmallVec<[(Scalar, Level); 2]>,
}

impl Node {
    /// A node whose inputs and only output are all at one level.
    pub(crate) fn flat(kind: Kind, inputs: &[Wire], ty: Scalar, level: Level) -> Self {
        let inputs = inputs.iter().map(|&wire| (wire, level)).collect();
        Self { kind, inputs, outputs: SmallVec::from_slice(&[(ty, level)]) }
    }

    pub(crate) fn new(kind: Kind, inputs: &[(Wire, Level)], outputs: &[(Scalar, Level)]) -> Self {
        Self { kind, inputs: inputs.into(), outputs: outputs.into() }
    }

    pub(crate) fn is<V: OpView>(&self) -> bool {
        matches!(self.kind, Kind::Op(def, _) if def == V::DEF)
    }

    pub(crate) fn input(&self, index: usize) -> Wire {
        self.inputs[index].0
    }

    pub(crate) fn is_carry(&self) -> bool {
        self.is::<dataflow::Carry>() || self.is::<dataflow::Accumulate>()
    }

    /// The inputs before the back edge, if there is one.
    pub(crate) fn forward_inputs(&self) -> &[(Wire, Level)] {
        let has_back_edge = self.is_carry() || self.is::<dataflow::Iterate>();
        &self.inputs[..self.inputs.len() - usize::from(has_back_edge)]
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<(Node, Loc)>,
    shared: Map<Node, NodeId>,
    loops: Vec<Loop>,
    /// The location of the nodes that are added next.
    pub(crate) loc: Loc,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0].0
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0].0
    }
}

impl Index<Level> for Graph {
    type Output = Loop;

    fn index(&self, level: Level) -> &Loop {
        &self.loops[level.0 - 1]
    }
}

impl Graph {
    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn loc_of(&self, id: NodeId) -> Loc {
        self.nodes[id.0].1
    }

    /// Adds a node that may still be edited.
    pub(crate) fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push((node, self.loc));
        NodeId(self.nodes.len() - 1)
    }

    /// Adds a node, or finds its equal.
    pub(crate) fn share(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.shared.get(&node) {
            return id;
        }
        let id = self.add(node.clone());
        self.shared.insert(node, id);
        id
    }

    pub(crate) fn leaf(&mut self, kind: Kind, ty: Scalar) -> Wire {
        self.share(Node::flat(kind, &[], ty, Level::TOP)).port(0)
    }

    pub(crate) fn constant(&mut self, bits: u64, ty: Scalar) -> Wire {
        self.leaf(Kind::Constant(ty.truncate(bits)), ty)
    }

    pub(crate) fn truth(&mut self) -> Wire {
        self.constant(1, Scalar::BOOL)
    }

    pub(crate) fn ty(&self, wire: Wire) -> Scalar {
        self[wire.node].outputs[wire.port].0
    }

    pub(crate) fn level(&self, wire: Wire) -> Level {
        self[wire.node].outputs[wire.port].1
    }

    pub(crate) fn deepest(&self, wires: &[Wire]) -> Level {
        wires.iter().map(|&wire| self.level(wire)).max().unwrap_or(Level::TOP)
    }

    pub(crate) fn as_constant(&self, wire: Wire) -> Option<u64> {
        match self[wire.node].kind {
            Kind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub(crate) fn as_signed(&self, wire: Wire) -> Option<i64> {
        self.as_constant(wire).map(|bits| self.ty(wire).sign_extend(bits))
    }

    pub(crate) fn is_poison(&self, wire: Wire) -> bool {
        self[wire.node].kind == Kind::Poison
    }

    /// The inputs of the `V` that drives `wire`.
    pub(crate) fn inputs_of<V: OpView, const N: usize>(&self, wire: Wire) -> Option<[Wire; N]> {
        let node = &self[wire.node];
        node.is::<V>().then(|| std::array::from_fn(|index| node.input(index)))
    }

    /// Whether an input at `level` sees `wire` as a value that is never used up.
    pub(crate) fn is_static(&self, wire: Wire, level: Level) -> bool {
        let node = &self[wire.node];
        match node.kind {
            Kind::Op(def, _) if def.has(weftc_core::Traits::KEEPS_BITS) => {
                self.is_static(node.input(0), level)
            }
            Kind::Op(..) => level != Level::TOP && self.level(wire) == Level::TOP,
            Kind::Constant(_) | Kind::Poison | Kind::Argument(_) => true,
        }
    }

    /// Adds the head of a loop; `head` gets the new level, and its last output is the phase.
    pub(crate) fn open_loop(
        &mut self,
        parent: Level,
        guard: Guard,
        head: impl FnOnce(Level) -> Node,
    ) -> Level {
        let level = Level(self.loops.len() + 1);
        let head = self.add(head(level));
        let phase = head.port(self[head].outputs.len() - 1);
        self.loops.push(Loop { parent, head, phase, guard });
        level
    }

    /// A carry, with the body's value on port 0 and the exit's on port 1.
    pub(crate) fn carry_node(&self, level: Level, initial: Wire, next: Wire) -> Node {
        let (Loop { parent, phase, .. }, ty) = (&self[level], self.ty(initial));
        let inputs = [(*phase, level), (initial, *parent), (next, level)];
        Node::new(Kind::of::<dataflow::Carry>(), &inputs, &[(ty, level), (ty, *parent)])
    }

    /// `value`, once each of `tokens` has arrived.
    pub(crate) fn sync(&mut self, value: Wire, tokens: &[Wire], level: Level) -> Wire {
        let mut tokens = tokens.to_vec();
        let sync = |graph: &mut Self, inputs: &[Wire]| {
            graph
                .share(Node::flat(Kind::of::<dataflow::Sync>(), inputs, graph.ty(inputs[0]), level))
                .port(0)
        };
        // A balanced tree keeps the wait short.
        while tokens.len() > 2 {
            let group: Vec<_> = tokens.drain(..3).collect();
            let joined = sync(self, &group);
            tokens.push(joined);
        }
        if tokens.is_empty() {
            return value;
        }
        tokens.insert(0, value);
        sync(self, &tokens)
    }

    /// One true, once each of the `done` tokens has arrived.
    pub(crate) fn join(&mut self, done: &[Wire], level: Level) -> Wire {
        match done {
            [] => self.truth(),
            [first, rest @ ..] => self.sync(*first, rest, level),
        }
    }

    /// `value` as exactly one token for each iteration of `level`.
    pub(crate) fn paced(&mut self, value: Wire, level: Level) -> Wire {
        if !self.is_static(value, level) {
            return value;
        }
        if level == Level::TOP {
            let truth = self.truth();
            return self.sync(value, &[truth], level);
        }
        let Loop { head, phase, .. } = self[level];
        if self[head].is::<dataflow::Stream>() {
            return self.sync(value, &[head.port(0)], level);
        }
        let inputs = [(phase, level), (value, self[level].parent)];
        self.share(Node::new(Kind::of::<dataflow::Repeat>(), &inputs, &[(self.ty(value), level)]))
            .port(0)
    }

    /// `wire` as an input at `level` must see it.
    pub(crate) fn bring(&mut self, wire: Wire, level: Level) -> Wire {
        let (own, ty) = (self.level(wire), self.ty(wire));
        if own == level || self.is_static(wire, Level::TOP) {
            return wire;
        }
        if own == Level::TOP {
            return self.share(Node::flat(Kind::of::<dataflow::Hold>(), &[wire], ty, own)).port(0);
        }
        let Loop { parent, phase, .. } = self[level];
        let outer = self.bring(wire, parent);
        let inputs = [(phase, level), (outer, parent)];
        self.share(Node::new(Kind::of::<dataflow::Repeat>(), &inputs, &[(ty, level)])).port(0)
    }
}
