//! Kinds of unit: what each runs, and how fast.

use weftc_core::{Name, eval::Scalar};
use weftc_dataflow::MAX_INPUTS;

use crate::Function;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// Cycles from a firing until its consumer can use the result.
    pub latency: u32,
    /// Cycles from one firing to the next.
    pub interval: u32,
}

/// Ops that a unit runs on some types with one timing.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Capability {
    pub ops: Vec<Name>,
    /// An integer type covers the narrower ones.
    pub types: Vec<Scalar>,
    pub timing: Timing,
}

#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct UnitKind {
    pub name: Name,
    /// The words that the FIFO of each input holds.
    pub depth: u32,
    /// For a memory port, the accesses that it keeps under way.
    pub queue: Option<u32>,
    /// The first that serves a function gives its timing.
    pub capabilities: Vec<Capability>,
}

impl Capability {
    pub fn covers(&self, ty: Scalar) -> bool {
        self.types.iter().any(|&own| match (own, ty) {
            (Scalar::Int(most), Scalar::Int(width)) => width <= most,
            _ => own == ty,
        })
    }
}

impl UnitKind {
    pub fn input_count(&self) -> u8 {
        if self.queue.is_some() { MAX_INPUTS as u8 } else { 3 }
    }

    /// Every op that the unit lists. An op's place here is its opcode.
    pub fn ops(&self) -> impl Iterator<Item = Name> + '_ {
        self.capabilities.iter().flat_map(|capability| capability.ops.iter().copied())
    }

    /// The opcode and timing with which this unit runs `function`, if it can.
    pub fn serve(&self, function: &Function) -> Option<(u16, Timing)> {
        let (name, types) = (Name::new(function.name()), function.types());
        let mut first_opcode = 0;
        for capability in &self.capabilities {
            if let Some(index) = capability.ops.iter().position(|&op| op == name)
                && types.iter().flatten().all(|&ty| capability.covers(ty))
            {
                return Some(((first_opcode + index) as u16, capability.timing));
            }
            first_opcode += capability.ops.len();
        }
        None
    }
}
