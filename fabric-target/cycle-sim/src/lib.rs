//! Runs a configured Fabric cycle by cycle, from its image alone. `docs/fabric.md` has the timing.
//!
//! Every decision in a cycle depends only on the state at its start. So elements may step in any
//! order, and one that could do nothing sleeps until a neighbour changes a FIFO between them.

mod banks;
mod build;
mod element;
mod fault;
mod machine;
mod wiring;

pub use fault::Fault;
use weftc_core::eval::Memory;
use weftc_fabric_model::{Fabric, UnitId};
use weftc_image::ImageError;

/// A Fabric with an image loaded. It can be launched any number of times.
#[derive(Clone)]
pub struct Simulator(machine::Machine);

#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub results: Vec<u64>,
    pub cycles: u64,
    pub firings: u64,
}

impl Simulator {
    pub fn new(fabric: &Fabric, image: &[u8]) -> Result<Self, ImageError> {
        Ok(Self(build::machine(fabric, &weftc_image::decode(fabric, image)?)))
    }

    /// Clears all state, and runs until every result is there and the memory ports have drained.
    pub fn launch(
        &mut self,
        arguments: &[u64],
        memory: &mut dyn Memory,
        cycle_limit: Option<u64>,
    ) -> Result<Outcome, Fault> {
        self.0.launch(arguments, memory, cycle_limit.unwrap_or(u64::MAX))
    }

    /// How often the unit has fired, over all launches so far.
    pub fn firings_of(&self, unit: UnitId) -> u64 {
        let units = &self.0.units;
        units.binary_search_by_key(&unit, |own| own.id).map_or(0, |index| units[index].firings)
    }
}
