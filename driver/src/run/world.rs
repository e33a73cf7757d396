//! What an interpreted call can reach: memory, the C library's complex functions, and launches.

use weftc_complex_lowering::Routine;
use weftc_core::{
    Diagnostic, Loc, Name, Result,
    eval::{Memory, Trap},
};
use weftc_cycle_sim::{Fault, Outcome, Simulator};
use weftc_interpret::{Arena, Evaluation, Host};

use super::{audit::SpecialMath, level::Totals, trace::Trace};
use crate::{compile::MappedGraph, rtl::Board};

/// Local arrays live from here up, where no system maps a program's memory.
const SCRATCH: u64 = 1 << 60;

const LONGER: &str = "if it is meant to run longer, raise --max-cycles";

pub(super) struct LoadedGraph<'a> {
    pub graph: &'a MappedGraph,
    /// The configured Fabric, from that level on.
    pub machine: Option<Simulator>,
}

/// What is wanted of the cycle simulator beyond its totals.
#[derive(Default)]
pub(super) struct Watch {
    pub counts_stalls: bool,
    pub trace: Option<Trace>,
}

impl Watch {
    fn launch(
        &mut self,
        graph: &MappedGraph,
        machine: &mut Simulator,
        arguments: &[u64],
        memory: &mut dyn Memory,
        limit: Option<u64>,
    ) -> Result<Outcome, Fault> {
        match self.trace.as_mut().and_then(|trace| trace.launch(graph)) {
            Some(mut recording) => {
                let outcome =
                    machine.launch_watched(arguments, memory, limit, &mut |it| recording.cycle(it));
                recording.end(outcome.as_ref().err());
                outcome
            }
            None if self.counts_stalls => {
                machine.launch_watched(arguments, memory, limit, &mut |_| {})
            }
            None => machine.launch(arguments, memory, limit),
        }
    }
}

/// The program's memory, and above it the call's own.
pub(super) struct Spaces<'a> {
    pub program: &'a mut dyn Memory,
    pub scratch: &'a mut Arena,
}

impl Memory for Spaces<'_> {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        match address.checked_sub(SCRATCH) {
            Some(own) => self.scratch.load(own, bytes).map_err(|_| Trap::WildLoad(address)),
            None => self.program.load(address, bytes),
        }
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        match address.checked_sub(SCRATCH) {
            Some(own) => self.scratch.store(own, bytes, bits).map_err(|_| Trap::WildStore(address)),
            None => self.program.store(address, bytes, bits),
        }
    }
}

pub(super) struct World<'a, 'graphs> {
    pub spaces: Spaces<'a>,
    pub globals: &'a dyn Fn(Name) -> Result<u64>,
    pub graphs: &'a mut [LoadedGraph<'graphs>],
    pub board: Option<&'a mut Board>,
    pub totals: &'a mut [Totals],
    pub special_math: &'a mut SpecialMath,
    pub watch: &'a mut Watch,
    pub max_cycles: u64,
    pub shares_limit: bool,
}

impl Memory for World<'_, '_> {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        self.spaces.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        self.spaces.store(address, bytes, bits)
    }
}

impl Host for World<'_, '_> {
    fn allocate(&mut self, bytes: u64, alignment: u64) -> Option<u64> {
        Some(SCRATCH + self.spaces.scratch.allocate(bytes, alignment)?)
    }

    fn free(&mut self, address: u64) {
        if let Some(own) = address.checked_sub(SCRATCH) {
            self.spaces.scratch.free(own);
        }
    }

    fn address_of(&mut self, symbol: Name) -> Result<u64> {
        (self.globals)(symbol)
    }

    fn complex_function(&mut self, routine: Routine, arguments: &[u64]) -> Result<Vec<u64>> {
        super::libm::call(routine, arguments)
    }

    fn special(&mut self, evaluation: &Evaluation) -> Result<u64> {
        self.special_math.result(evaluation)
    }

    fn launch(&mut self, symbol: Name, arguments: &[u64]) -> Result<Vec<u64>> {
        let loaded = self.graphs.iter_mut().find(|loaded| loaded.graph.symbol == symbol);
        let Some(LoadedGraph { graph, machine }) = loaded else {
            let message =
                format!("the graph @{symbol} runs only on `dataflow`, `fabric` and `rtl`");
            return Err(Diagnostic::error(Loc::Unknown, message));
        };
        let (memory, limit) = (&mut self.spaces, self.max_cycles);
        // A launch that is not timed counts as one cycle.
        let spent = self.totals.iter().map(|totals| totals.cycles.max(totals.launches));
        if self.shares_limit && spent.sum::<u64>() > limit {
            let message = format!("the kernels have run for more than {limit} cycles");
            return Err(Diagnostic::error(graph.netlist.loc, message).with_help(LONGER));
        }
        let totals = &mut self.totals[graph.kernel];
        totals.launches += 1;
        totals.fallback_launches += u64::from(graph.is_fallback);
        let Some(machine) = machine else {
            let outcome = weftc_token_sim::run_at_most(&graph.netlist, arguments, memory, limit)?;
            totals.firings += outcome.firings;
            return Ok(outcome.results);
        };
        let diagnose = |fault: Fault| {
            let error = fault.diagnose(&graph.netlist, &graph.mapping);
            match fault {
                Fault::CycleLimit(_) => error.with_help(LONGER),
                _ => error,
            }
        };
        if let Some(board) = &mut self.board {
            let outcome =
                board.launch(graph, machine, arguments, memory, limit)?.map_err(diagnose)?;
            totals.cycles += outcome.cycles;
            return Ok(outcome.results);
        }
        let outcome =
            self.watch.launch(graph, machine, arguments, memory, Some(limit)).map_err(diagnose)?;
        totals.cycles += outcome.cycles;
        totals.firings += outcome.firings;
        Ok(outcome.results)
    }
}
