//! Runs a configured Fabric cycle by cycle, from its image alone. `docs/fabric.md` has the timing.
//!
//! Every decision in a cycle depends only on the state at its start. So elements may step in any
//! order, and one that could do nothing sleeps until a neighbour changes a FIFO between them.

mod activity;
mod banks;
mod build;
mod element;
mod fault;
mod machine;
mod watch;
mod wiring;

pub use activity::{Activity, BankActivity, Cycle, Flow, State, UnitActivity};
pub use fault::Fault;
use weftc_core::eval::Memory;
use weftc_fabric_model::Fabric;
use weftc_image::ImageError;

use crate::{
    machine::Machine,
    watch::{Tally, Watcher},
};

/// A Fabric with an image loaded. It can be launched any number of times.
#[derive(Clone)]
pub struct Simulator {
    machine: Machine,
    tally: Tally,
}

#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub results: Vec<u64>,
    pub cycles: u64,
    pub firings: u64,
}

impl Simulator {
    pub fn new(fabric: &Fabric, image: &[u8]) -> Result<Self, ImageError> {
        let machine = build::machine(fabric, &weftc_image::decode(fabric, image)?);
        Ok(Self { tally: Tally::new(&machine), machine })
    }

    /// Clears all state, and runs until every result is there and the memory ports have drained.
    pub fn launch(
        &mut self,
        arguments: &[u64],
        memory: &mut dyn Memory,
        cycle_limit: Option<u64>,
    ) -> Result<Outcome, Fault> {
        self.machine.launch(arguments, memory, cycle_limit, None)
    }

    /// Like [`Self::launch`], but slower: it counts all of [`Activity`], and shows each cycle.
    pub fn launch_watched(
        &mut self,
        arguments: &[u64],
        memory: &mut dyn Memory,
        cycle_limit: Option<u64>,
        each_cycle: &mut dyn FnMut(Cycle),
    ) -> Result<Outcome, Fault> {
        let mut watcher = Watcher::new(&self.machine, &mut self.tally, each_cycle);
        self.machine.launch(arguments, memory, cycle_limit, Some(&mut watcher))
    }

    pub fn activity(&self) -> Activity {
        self.tally.activity(&self.machine)
    }
}
