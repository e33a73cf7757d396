//! What the units, routes and banks of a Fabric did.

use std::ops::AddAssign;

use weftc_core::Map;
use weftc_fabric_model::{Sink, UnitId};

/// Sums over all launches of one image, those that failed too.
///
/// Stalls, flows and banks count only [watched](crate::Simulator::launch_watched) launches.
#[derive(Clone, Default, Debug)]
pub struct Activity {
    pub launches: u64,
    pub cycles: u64,
    pub banks: Vec<BankActivity>,
    pub(crate) units: Map<UnitId, UnitActivity>,
    pub(crate) flows: Map<Sink, Flow>,
}

impl Activity {
    /// All zeros for a unit that runs no actor.
    pub fn unit(&self, unit: UnitId) -> UnitActivity {
        self.units.get(&unit).copied().unwrap_or_default()
    }

    /// The tokens that left a switch through `sink`. All zeros if no route does.
    pub fn flow(&self, sink: Sink) -> Flow {
        self.flows.get(&sink).copied().unwrap_or_default()
    }
}

/// What a unit does in one cycle: the first of these that holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum State {
    Firing,
    /// A FIFO that it feeds has no room.
    OutputFull,
    /// An access of an earlier cycle still waits for its bank, or fills the port's queue.
    Memory,
    /// It has its operands, but its interval since the last firing is not over.
    Busy,
    /// It waits for operands, or has finished.
    Idle,
}

/// The cycles of a unit in each [`State`] but the idle one, and its requests to the banks.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[non_exhaustive]
pub struct UnitActivity {
    pub firings: u64,
    pub output_full: u64,
    pub memory: u64,
    pub busy: u64,
    /// The cycles in which a bank served it.
    pub grants: u64,
    /// The cycles in which its bank served another port.
    pub conflicts: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[non_exhaustive]
pub struct Flow {
    pub tokens: u64,
    /// The cycles in which a token waited to pass, as one of the FIFOs that it goes to was full.
    pub blocked: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[non_exhaustive]
pub struct BankActivity {
    /// The words that it served.
    pub accesses: u64,
    /// The requests that it refused. One counts again in each cycle that it waits.
    pub conflicts: u64,
}

impl AddAssign for BankActivity {
    fn add_assign(&mut self, more: Self) {
        self.accesses += more.accesses;
        self.conflicts += more.conflicts;
    }
}

/// One cycle of a watched launch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cycle<'a> {
    /// The units that run actors, in the order of their ids.
    pub units: &'a [(UnitId, State)],
    pub banks: &'a [BankActivity],
}
