//! Running one call at one level.

use std::{fmt, ops::AddAssign};

use weftc_complex_lowering::Routine;
use weftc_core::{
    Diagnostic, Loc, Name, Program, Result,
    eval::{Memory, Trap},
};
use weftc_cycle_sim::{Fault, Simulator};
use weftc_fabric_model::Fabric;
use weftc_interpret::{Arena, Evaluation, Host, Interpreter, Shape};

use super::audit::SpecialMath;
use crate::{
    compile::{Build, MappedGraph},
    rtl::Board,
};

/// Local arrays live from here up, where no system maps a program's memory.
const SCRATCH: u64 = 1 << 60;

/// A generous bound on the source's branches that one cycle stands for.
const BRANCHES_PER_CYCLE: u64 = 256;

const LONGER: &str = "if it is meant to run longer, raise --max-cycles";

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

/// One call of one of an [`Executor`]'s functions.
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

/// Some functions of the program, ready to run at one level.
pub(crate) struct Executor<'a> {
    pub level: Level,
    pub(super) special_math: SpecialMath,
    functions: Vec<Interpreter>,
    graphs: Vec<LoadedGraph<'a>>,
    board: Option<&'a mut Board>,
    kernel_count: usize,
    max_cycles: u64,
    shares_limit: bool,
}

struct LoadedGraph<'a> {
    graph: &'a MappedGraph,
    /// The configured Fabric, from that level on.
    machine: Option<Simulator>,
    launches: u64,
}

impl<'a> Executor<'a> {
    pub(super) fn interpreting(
        level: Level,
        program: &Program,
        functions: &[Name],
        shape: Shape,
        max_cycles: u64,
    ) -> Result<Self> {
        let lowered = weftc_complex_lowering::with_library_calls(program)?;
        let program = lowered.as_ref().unwrap_or(program);
        let fuel = max_cycles.saturating_mul(BRANCHES_PER_CYCLE);
        let translate = |&name| Ok(Interpreter::new(program, name, Some(shape))?.with_fuel(fuel));
        let functions = functions.iter().map(translate).collect::<Result<_>>()?;
        let special_math = SpecialMath::Units;
        Ok(Self {
            level,
            special_math,
            functions,
            graphs: Vec::new(),
            board: None,
            kernel_count: 0,
            max_cycles,
            shares_limit: false,
        })
    }

    /// For any level but the source. `rtl` needs a board.
    pub(crate) fn compiled(
        level: Level,
        build: &'a Build,
        functions: &[Name],
        shape: Shape,
        max_cycles: u64,
        board: Option<&'a mut Board>,
    ) -> Result<Self> {
        if level == Level::Candidate {
            return Self::interpreting(
                level,
                &build.candidate.thaw(),
                functions,
                shape,
                max_cycles,
            );
        }
        Ok(Self { board, ..Self::launching(level, build, functions, shape, max_cycles)? })
    }

    /// For a level that runs graphs.
    pub(crate) fn launching(
        level: Level,
        build: &'a Build,
        functions: &[Name],
        shape: Shape,
        max_cycles: u64,
    ) -> Result<Self> {
        let mut executor = Self::interpreting(level, &build.lowered, functions, shape, max_cycles)?;
        for graph in &build.graphs {
            let is_timed = level >= Level::Fabric;
            let machine = is_timed.then(|| Simulator::new(build.fabric, &graph.image)).transpose();
            let machine = machine
                .map_err(|error| Diagnostic::internal(graph.netlist.loc, error.to_string()))?;
            executor.graphs.push(LoadedGraph { graph, machine, launches: 0 });
            executor.kernel_count = executor.kernel_count.max(graph.kernel + 1);
        }
        Ok(executor)
    }

    /// What the mapper's model gives for the launches so far, knowing only their loops' trips.
    pub(crate) fn estimated_cycles(&self, fabric: &Fabric) -> u64 {
        let estimate = |LoadedGraph { graph, machine, launches }: &LoadedGraph| {
            let machine = machine.as_ref().filter(|_| *launches > 0)?;
            let firings = &|unit| machine.firings_of(unit);
            Some(weftc_mapper::estimate(fabric, &graph.netlist, &graph.mapping, *launches, firings))
        };
        self.graphs.iter().filter_map(estimate).sum()
    }

    pub(super) fn with_special_math(self, special_math: SpecialMath) -> Self {
        Self { special_math, ..self }
    }

    /// Makes the limit on cycles hold for all launches of a call together.
    pub(crate) fn with_shared_limit(self) -> Self {
        Self { shares_limit: true, ..self }
    }

    /// Whether its cycle counts must equal those of the cycle simulator.
    pub(super) fn is_cycle_exact(&self) -> bool {
        self.board.as_ref().is_some_and(|board| !board.has_stalls())
    }

    pub(crate) fn call(&mut self, call: Call, memory: &mut dyn Memory) -> Result<Returned> {
        let mut heap = Arena::new();
        let mut totals = vec![Totals::default(); self.kernel_count];
        let mut world = World {
            spaces: Spaces { program: memory, scratch: &mut heap },
            globals: call.globals,
            graphs: &mut self.graphs,
            board: self.board.as_deref_mut(),
            totals: &mut totals,
            special_math: &mut self.special_math,
            max_cycles: self.max_cycles,
            shares_limit: self.shares_limit,
        };
        let results = self.functions[call.function].call(call.arguments, &mut world)?;
        Ok(Returned { results, heap, totals })
    }
}

/// The program's memory, and above it the call's own.
struct Spaces<'a> {
    program: &'a mut dyn Memory,
    scratch: &'a mut Arena,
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

struct World<'a, 'graphs> {
    spaces: Spaces<'a>,
    globals: &'a dyn Fn(Name) -> Result<u64>,
    graphs: &'a mut [LoadedGraph<'graphs>],
    board: Option<&'a mut Board>,
    totals: &'a mut [Totals],
    special_math: &'a mut SpecialMath,
    max_cycles: u64,
    shares_limit: bool,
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
        let Some(LoadedGraph { graph, machine, launches }) = loaded else {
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
        *launches += 1;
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
        let outcome = machine.launch(arguments, memory, Some(limit)).map_err(diagnose)?;
        totals.cycles += outcome.cycles;
        totals.firings += outcome.firings;
        Ok(outcome.results)
    }
}
