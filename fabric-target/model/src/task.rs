//! A netlist as a Fabric sees it: tasks, each of which takes one unit.

use smallvec::{SmallVec, smallvec};
use weftc_core::{Loc, eval::Scalar};
use weftc_dataflow::{ActorKind, MAX_INPUTS, MAX_OUTPUTS, Netlist, Operand};

/// What a unit can be configured to do.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Function {
    Actor(ActorKind),
    /// Keeps its one token for the host. Result 0 is `done`, and the netlist's results follow.
    Result(u16),
}

impl Function {
    /// The name that a unit must list.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Actor(kind) => kind.name(),
            Self::Result(_) => weftc_fabric::RESULT,
        }
    }

    /// The operand and result types that a unit must serve. Functions that only move tokens have none.
    pub fn types(&self) -> Option<[Scalar; 2]> {
        let Self::Actor(kind) = self else { return None };
        match *kind {
            ActorKind::Compute { computation, .. } => {
                Some([computation.signature().operand, computation.signature().result])
            }
            ActorKind::Stream { counter: ty, .. } | ActorKind::Accumulate { sum: ty } => {
                Some([ty; 2])
            }
            ActorKind::Load(addressing) | ActorKind::Store(addressing) => {
                Some([addressing.index, addressing.value])
            }
            _ => None,
        }
    }

    pub fn input_count(&self) -> usize {
        match self {
            Self::Actor(kind) => kind.input_count(),
            Self::Result(_) => 1,
        }
    }

    pub fn output_count(&self) -> usize {
        match self {
            Self::Actor(kind) => kind.output_count(),
            Self::Result(_) => 0,
        }
    }

    pub fn accesses_memory(&self) -> bool {
        weftc_fabric::is_memory_op(self.name())
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Task {
    pub function: Function,
    pub operands: SmallVec<[Operand; MAX_INPUTS]>,
    pub loc: Loc,
}

/// The actors, each at the index of its id, then `done` and the results.
pub fn tasks(netlist: &Netlist) -> Vec<Task> {
    let actors = netlist.actors.iter().map(|actor| Task {
        function: Function::Actor(actor.kind),
        operands: actor.operands.clone(),
        loc: actor.loc.or(netlist.loc),
    });
    let results = [&netlist.done].into_iter().chain(&netlist.results).enumerate();
    let results = results.map(|(index, &operand)| Task {
        function: Function::Result(index as u16),
        operands: smallvec![operand],
        loc: netlist.loc,
    });
    actors.chain(results).collect()
}

/// For each output of each actor, whether all of its tokens are 0 or 1.
pub fn one_bit_outputs(netlist: &Netlist) -> Vec<[bool; MAX_OUTPUTS]> {
    // Start by assuming so, as a carried flag is one bit wide only by induction.
    let mut narrow = vec![[true; MAX_OUTPUTS]; netlist.actors.len()];
    loop {
        let mut changed = false;
        for (index, actor) in netlist.actors.iter().enumerate() {
            let input = |port: usize| match actor.operands[port] {
                Operand::Tokens(from) | Operand::Held(from) => {
                    narrow[from.actor.index()][usize::from(from.port)]
                }
                Operand::Constant(bits) => bits <= 1,
                Operand::Argument(index) => netlist.arguments[usize::from(index)] == Scalar::BOOL,
            };
            let outputs = match actor.kind {
                ActorKind::Compute { computation, .. } => {
                    [computation.signature().result == Scalar::BOOL; 2]
                }
                ActorKind::Stream { .. } => [false, true],
                ActorKind::Load(addressing) => [addressing.value == Scalar::BOOL, true],
                ActorKind::Await | ActorKind::Store(_) => [true; 2],
                ActorKind::Iterate => [input(0) && input(1); 2],
                ActorKind::Carry | ActorKind::Mux => [input(1) && input(2); 2],
                ActorKind::Repeat | ActorKind::Demux => [input(1); 2],
                ActorKind::Sync { .. } => [input(0); 2],
                _ => [false; 2],
            };
            changed |= std::mem::replace(&mut narrow[index], outputs) != outputs;
        }
        if !changed {
            return narrow;
        }
    }
}
