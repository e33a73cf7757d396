//! Running one call at one level.

use weftc_core::{Diagnostic, Name, Program, Result, eval::Memory};
use weftc_cycle_sim::{Activity, Simulator};
use weftc_fabric_model::Fabric;
use weftc_interpret::{Arena, Interpreter, Shape};

use super::{
    audit::SpecialMath,
    level::{Call, Level, Returned, Totals},
    limit::Limit,
    world::{LoadedGraph, Spaces, Watch, World},
};
use crate::{compile::Build, rtl::Board};

/// Some functions of the program, ready to run at one level.
pub(crate) struct Executor<'a> {
    pub level: Level,
    pub(super) special_math: SpecialMath,
    pub(super) watch: Watch,
    functions: Vec<Interpreter>,
    graphs: Vec<LoadedGraph<'a>>,
    board: Option<&'a mut Board>,
    kernel_count: usize,
    max_cycles: u64,
    shares_limit: bool,
}

impl<'a> Executor<'a> {
    pub(super) fn interpreting(
        level: Level,
        program: &Program,
        functions: &[Name],
        shape: Shape,
        limit: Limit,
    ) -> Result<Self> {
        let lowered = weftc_complex_lowering::with_library_calls(program)?;
        let program = lowered.as_ref().unwrap_or(program);
        let fuel = limit.branches();
        let translate = |&name| Ok(Interpreter::new(program, name, Some(shape))?.with_fuel(fuel));
        let functions = functions.iter().map(translate).collect::<Result<_>>()?;
        let special_math = SpecialMath::Units;
        Ok(Self {
            level,
            special_math,
            watch: Watch::default(),
            functions,
            graphs: Vec::new(),
            board: None,
            kernel_count: 0,
            max_cycles: limit.cycles(level),
            shares_limit: false,
        })
    }

    /// For any level but the source. `rtl` needs a board.
    pub(crate) fn compiled(
        level: Level,
        build: &'a Build,
        functions: &[Name],
        shape: Shape,
        limit: Limit,
        board: Option<&'a mut Board>,
    ) -> Result<Self> {
        if level == Level::Candidate {
            return Self::interpreting(level, &build.candidate.thaw(), functions, shape, limit);
        }
        Ok(Self { board, ..Self::launching(level, build, functions, shape, limit)? })
    }

    /// For a level that runs graphs.
    pub(crate) fn launching(
        level: Level,
        build: &'a Build,
        functions: &[Name],
        shape: Shape,
        limit: Limit,
    ) -> Result<Self> {
        let mut executor = Self::interpreting(level, &build.lowered, functions, shape, limit)?;
        for graph in &build.graphs {
            let is_timed = level >= Level::Fabric;
            let machine = is_timed.then(|| Simulator::new(build.fabric, &graph.image)).transpose();
            let machine = machine
                .map_err(|error| Diagnostic::internal(graph.netlist.loc, error.to_string()))?;
            executor.graphs.push(LoadedGraph { graph, machine });
            executor.kernel_count = executor.kernel_count.max(graph.kernel + 1);
        }
        Ok(executor)
    }

    /// What the mapper's model gives for the launches so far, knowing only their loops' trips.
    pub(crate) fn estimated_cycles(&self, fabric: &Fabric) -> u64 {
        let estimate = |(LoadedGraph { graph, .. }, activity): (&LoadedGraph, Activity)| {
            let firings = &|unit| activity.unit(unit).firings;
            weftc_mapper::estimate(
                fabric,
                &graph.netlist,
                &graph.mapping,
                activity.launches,
                firings,
            )
        };
        self.graphs.iter().zip(self.activity()).map(estimate).sum()
    }

    /// What the cycle simulator has counted so far, for each graph of the build.
    pub(crate) fn activity(&self) -> Vec<Activity> {
        let machines = self.graphs.iter().map(|loaded| loaded.machine.as_ref());
        machines.map(|machine| machine.map(Simulator::activity).unwrap_or_default()).collect()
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
            watch: &mut self.watch,
            max_cycles: self.max_cycles,
            shares_limit: self.shares_limit,
        };
        let results = self.functions[call.function].call(call.arguments, &mut world)?;
        Ok(Returned { results, heap, totals })
    }
}
