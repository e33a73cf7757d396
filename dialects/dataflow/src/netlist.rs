//! A graph as flat data: all that the mapper and the simulators see of a program.

use smallvec::SmallVec;
use weftc_core::{Loc, Name, eval::Scalar};

use crate::{ActorKind, MAX_INPUTS, TripHint};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct ActorId(pub u32);

impl ActorId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One output of one actor. Each of its users sees every token; without users they are dropped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Output {
    pub actor: ActorId,
    pub port: u8,
}

/// What feeds one input. All but `Tokens` are *static*: firing never uses them up.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    Tokens(Output),
    /// The output's only token of this launch, kept once it has arrived.
    Held(Output),
    Constant(u64),
    /// A launch argument.
    Argument(u16),
}

impl Operand {
    /// The output that must be routed to this input.
    pub fn producer(self) -> Option<Output> {
        match self {
            Self::Tokens(output) | Self::Held(output) => Some(output),
            Self::Constant(_) | Self::Argument(_) => None,
        }
    }

    pub fn is_static(self) -> bool {
        !matches!(self, Self::Tokens(_))
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Actor {
    pub kind: ActorKind,
    pub operands: SmallVec<[Operand; MAX_INPUTS]>,
    pub loc: Loc,
    /// Of the loop whose phase it gives, if any.
    pub trips: TripHint,
}

impl Actor {
    /// See [`ActorKind::runs_once`].
    pub fn runs_once(&self) -> bool {
        let flags = self.operands.iter().enumerate();
        self.kind
            .runs_once(flags.map(|(index, operand)| u8::from(operand.is_static()) << index).sum())
    }
}

/// A dataflow graph. Every operand comes from an earlier actor, except on a back edge.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Netlist {
    pub name: Name,
    pub loc: Loc,
    pub arguments: Vec<Scalar>,
    pub actors: Vec<Actor>,
    /// Each gets exactly one token. The launch is over when these and `done` have theirs.
    pub results: Vec<Operand>,
    /// Its token follows every store.
    pub done: Operand,
}

impl Netlist {
    pub fn actor(&self, id: ActorId) -> &Actor {
        &self.actors[id.index()]
    }
}
