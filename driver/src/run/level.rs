//! The levels at which a call can run, and what it gives back.

use std::{fmt, ops::AddAssign};

use weftc_core::{
    Name, Result,
    eval::{Memory, Trap},
};
use weftc_interpret::Arena;

use super::world::Spaces;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, clap::ValueEnum)]
pub(crate) enum Level {
    /// Interpret the program as it was read
    Source,
    /// Interpret the selected candidate
    Candidate,
    /// Simulate its dataflow graph, token by token
    Dataflow,
    /// Simulate the Fabric, cycle by cycle, from the configuration image
    Fabric,
    /// Run the same image on the Fabric's SystemVerilog, with Verilator
    Rtl,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(clap::ValueEnum::to_possible_value(self).expect("none is hidden").get_name())
    }
}

/// What the launches of one kernel have cost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub launches: u64,
    /// Those that failed the overlap test.
    pub fallback_launches: u64,
    pub cycles: u64,
    pub firings: u64,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.launches += more.launches;
        self.fallback_launches += more.fallback_launches;
        self.cycles += more.cycles;
        self.firings += more.firings;
    }
}

/// One call of one of an [`Executor`](super::Executor)'s functions.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub function: usize,
    pub arguments: &'a [u64],
    /// Where the program's globals are.
    pub globals: &'a dyn Fn(Name) -> Result<u64>,
}

pub(crate) struct Returned {
    pub results: Vec<u64>,
    /// What the call allocated and did not free.
    pub heap: Arena,
    /// For each kernel.
    pub totals: Vec<Totals>,
}

impl Returned {
    /// Loads from the heap or from `memory`, whichever holds `address`.
    pub(super) fn load(
        &mut self,
        memory: &mut dyn Memory,
        address: u64,
        bytes: u8,
    ) -> Result<u64, Trap> {
        Spaces { program: memory, scratch: &mut self.heap }.load(address, bytes)
    }
}
