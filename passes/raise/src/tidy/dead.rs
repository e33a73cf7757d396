//! Removes what no effect depends on, including values that only feed themselves around a loop.

use weftc_core::{Block, Definition, Effect, Ir, Op, Set, Traits, Value, Values};
use weftc_structured::scf;

use crate::emit::{body, terminator};

/// Cleans a block, whose values have no use outside it, and all that is nested in it.
pub fn remove_dead(ir: &mut Ir, block: Block) {
    let mut live = Liveness::default();
    live.seed(ir, block);
    while let Some(value) = live.unvisited.pop() {
        live.visit(ir, value);
    }
    // Every dead use goes before any definition, so the order of blocks does not matter.
    let mut dead = Dead::default();
    live.sweep(ir, block, &mut dead);
    dead.erase(ir);
}

/// Whether an op may go when nothing uses its results.
pub fn is_removable(ir: &Ir, op: Op) -> bool {
    let def = op.def(ir);
    let is_silent = match def.effect {
        Effect::Pure | Effect::MayTrap | Effect::Allocate => true,
        Effect::Read => !weftc_llvm::is_volatile_or_atomic(ir, op),
        _ => false,
    };
    is_silent && def.regions.is_empty() && !def.has(Traits::TERMINATOR)
}

/// Values that stand or fall together: those that take a value, and the operands that give it.
struct Channel {
    receivers: Values,
    senders: Vec<(Op, usize)>,
}

/// The structured ops that values flow through.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Choice,
    For,
    While,
}

/// An `scf.for` has its bounds and its step ahead of the values that it carries.
const FOR_BOUNDS: usize = 3;

impl Flow {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        if op.is::<scf::If>(ir) || op.is::<scf::IndexSwitch>(ir) {
            Some(Self::Choice)
        } else if op.is::<scf::For>(ir) {
            Some(Self::For)
        } else {
            op.is::<scf::While>(ir).then_some(Self::While)
        }
    }

    /// The channel that ends in a result.
    fn result(self, ir: &Ir, op: Op, index: usize) -> Channel {
        let mut receivers = Values::from_elem(op.result(ir, index), 1);
        let end = |block| terminator(ir, block);
        let senders = match self {
            Self::Choice => blocks(ir, op).into_iter().map(|arm| (end(arm), index)).collect(),
            Self::For => {
                receivers.push(body(ir, op, 0).argument(ir, index + 1));
                vec![(op, index + FOR_BOUNDS), (end(body(ir, op, 0)), index)]
            }
            Self::While => {
                receivers.push(body(ir, op, 1).argument(ir, index));
                vec![(end(body(ir, op, 0)), index + 1)]
            }
        };
        Channel { receivers, senders }
    }

    /// The channel that ends in a block argument. A counter has none.
    fn argument(self, ir: &Ir, op: Op, block: Block, index: usize) -> Option<Channel> {
        match self {
            Self::While if block == body(ir, op, 0) => Some(Channel {
                receivers: Values::from_elem(block.argument(ir, index), 1),
                senders: vec![(op, index), (terminator(ir, body(ir, op, 1)), index)],
            }),
            Self::For => Some(self.result(ir, op, index.checked_sub(1)?)),
            _ => Some(self.result(ir, op, index)),
        }
    }
}

fn blocks(ir: &Ir, op: Op) -> Vec<Block> {
    op.regions(ir).into_iter().flat_map(|region| region.blocks(ir)).collect()
}

#[derive(Default)]
struct Liveness {
    ops: Set<Op>,
    values: Set<Value>,
    unvisited: Vec<Value>,
}

impl Liveness {
    /// Keeps each op that has an effect. An `scf.while` has one: it may never end.
    fn seed(&mut self, ir: &Ir, block: Block) {
        let in_flow = block.parent_op(ir).is_some_and(|op| Flow::of(ir, op).is_some());
        // In a graph, an op may matter just by taking its operands.
        let in_graph = block.parent_op(ir).is_some_and(|op| {
            op.def(ir).traits.intersects(Traits::GRAPH_REGIONS | Traits::UNREGISTERED)
        });
        for op in block.ops(ir) {
            let is_kept = match Flow::of(ir, op) {
                _ if in_graph => true,
                Some(flow) => flow == Flow::While,
                None if in_flow && op.def(ir).has(Traits::TERMINATOR) => false,
                None => !is_removable(ir, op),
            };
            if is_kept {
                self.keep(ir, op);
            }
            for inner in blocks(ir, op) {
                self.seed(ir, inner);
            }
        }
    }

    /// Keeps an op, and the ops around it.
    fn keep(&mut self, ir: &Ir, op: Op) {
        for op in [op].into_iter().chain(op.ancestors(ir)) {
            if !self.ops.insert(op) {
                break;
            }
            let operands = op.operands(ir);
            match Flow::of(ir, op) {
                None => self.need(&operands),
                Some(Flow::Choice) => self.need(&operands[..1]),
                Some(Flow::For) => self.need(&operands[..FOR_BOUNDS]),
                Some(Flow::While) => self.need(&[terminator(ir, body(ir, op, 0)).operand(ir, 0)]),
            }
        }
    }

    fn need(&mut self, values: &[Value]) {
        self.unvisited.extend(values.iter().filter(|&&value| self.values.insert(value)));
    }

    fn visit(&mut self, ir: &Ir, value: Value) {
        let channel = match value.definition(ir) {
            Definition::Result(op, index) => {
                self.keep(ir, op);
                Flow::of(ir, op).map(|flow| flow.result(ir, op, index))
            }
            Definition::Argument(block, index) => {
                block.parent_op(ir).and_then(|op| Flow::of(ir, op)?.argument(ir, op, block, index))
            }
        };
        if let Some(Channel { receivers, senders }) = channel {
            self.need(&receivers);
            for (op, index) in senders {
                self.need(&[op.operand(ir, index)]);
            }
        }
    }

    /// Cuts every dead use, and lists the dead definitions.
    fn sweep(&self, ir: &mut Ir, block: Block, dead: &mut Dead) {
        for op in block.op_list(ir) {
            if !self.ops.contains(&op) && !op.def(ir).has(Traits::TERMINATOR) {
                for user in op.descendants(ir).into_iter().chain([op]) {
                    user.set_operands(ir, &[]);
                }
                dead.ops.push(op);
                continue;
            }
            if let Some(flow) = Flow::of(ir, op) {
                self.narrow(ir, op, flow, dead);
            }
            for inner in blocks(ir, op) {
                self.sweep(ir, inner, dead);
            }
        }
    }

    /// Cuts the dead channels of a live op.
    fn narrow(&self, ir: &mut Ir, op: Op, flow: Flow, dead: &mut Dead) {
        let mut channels: Vec<_> =
            (0..op.result_count(ir)).map(|index| flow.result(ir, op, index)).collect();
        if flow == Flow::While {
            let carried = 0..op.operand_count(ir);
            channels.extend(carried.filter_map(|i| flow.argument(ir, op, body(ir, op, 0), i)));
        }
        channels.retain(|channel| !self.values.contains(&channel.receivers[0]));
        let cut: Set<(Op, usize)> = channels.iter().flat_map(|c| c.senders.clone()).collect();
        for sender in cut.iter().map(|&(sender, _)| sender).collect::<Set<Op>>() {
            let operands = sender.operands(ir).into_iter().enumerate();
            let kept = operands.filter(|&(index, _)| !cut.contains(&(sender, index)));
            sender.set_operands(ir, &kept.map(|(_, value)| value).collect::<Values>());
        }
        dead.receivers.extend(channels.iter().rev().flat_map(|channel| &channel.receivers));
        dead.choices.extend(op.cast::<scf::If>(ir));
    }
}

#[derive(Default)]
struct Dead {
    ops: Vec<Op>,
    receivers: Vec<Value>,
    /// Live choices, whose `else` may end up empty.
    choices: Vec<scf::If>,
}

impl Dead {
    fn erase(self, ir: &mut Ir) {
        self.ops.into_iter().for_each(|op| op.erase(ir));
        for receiver in self.receivers {
            match receiver.definition(ir) {
                Definition::Result(op, index) => op.remove_result(ir, index),
                Definition::Argument(block, index) => block.remove_argument(ir, index),
            }
        }
        for op in self.choices {
            if op.result_count(ir) == 0
                && let Some(arm) = op.else_block(ir)
                && arm.first_op(ir) == arm.last_op(ir)
            {
                Block::erase_all(ir, &[arm]);
            }
        }
    }
}
