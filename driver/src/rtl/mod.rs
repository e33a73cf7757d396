//! `--on rtl`: launches on the Fabric's SystemVerilog, as Verilator compiles it.

pub(crate) mod area;
mod banks;
mod build;
mod cache;
mod model;
mod progress;
#[cfg(test)]
mod tests;
mod tools;

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use weftc_core::{
    Diagnostic, Name,
    eval::{Memory, Trap},
};
use weftc_cycle_sim::{Fault, Simulator};
use weftc_dataflow::{ActorKind, Netlist, Operand};
use weftc_fabric_model::{Fabric, UnitId};

use banks::{Server, Stalls};
use build::Recipe;
use model::{Inputs, Model, Outputs};
use progress::Progress;

use crate::{compile::MappedGraph, output::Staged, run::Level, target::Target};

/// The cycles from a wild access until `trap` is high: one for `mem_error`, and one to latch it.
const TRAP_DELAY: u64 = 2;

#[derive(clap::Args)]
#[group(id = "rtl")]
pub(crate) struct Flags {
    /// With --on rtl, write the signals of every cycle to this VCD file
    #[arg(long, value_name = "FILE")]
    waves: Option<PathBuf>,
    /// With --on rtl, make the banks refuse requests at random
    #[arg(long, value_name = "SEED")]
    stalls: Option<u64>,
}

impl Flags {
    pub(crate) fn check(&self, on: Level) -> Result<()> {
        match self.waves.as_ref().map(|_| "--waves").or(self.stalls.map(|_| "--stalls")) {
            Some(flag) if on != Level::Rtl => bail!("{flag} works only with `--on rtl`"),
            _ => Ok(()),
        }
    }
}

/// One Fabric, which all kernels of a run take turns on.
pub(crate) struct Board {
    fabric: Arc<Fabric>,
    model: Model,
    /// The graph whose image is loaded.
    configured: Option<Name>,
    stalls: Option<Stalls>,
    waves: Option<Staged>,
}

pub(crate) struct Outcome {
    pub results: Vec<u64>,
    pub cycles: u64,
}

impl Board {
    /// Builds the model, unless the cache has it.
    pub(crate) fn new(flags: &Flags, target: &Target) -> Result<Self> {
        let fabric = &target.fabric;
        let waves = flags.waves.as_deref().map(Staged::new).transpose()?;
        let recipe = Recipe::new(fabric, flags.waves.is_some())?;
        let progress = Progress::new(fabric.name(), target.quiet);
        let build = |scratch: &_| recipe.build(scratch, target.jobs, &progress);
        let library = cache::find_or_build(&recipe.key(), &progress, build)?;

        Ok(Self {
            fabric: fabric.clone(),
            model: Model::open(&library, fabric.banks(), waves.as_ref().map(Staged::path))?,
            configured: None,
            stalls: flags.stalls.map(|seed| Stalls::new(seed, fabric.banks())),
            waves,
        })
    }

    pub(crate) fn has_stalls(&self) -> bool {
        self.stalls.is_some()
    }

    /// Runs one launch. The outer error is the model's, and the inner one the program's.
    ///
    /// The pins show that there is a deadlock, but not where, and a stream that cannot advance
    /// just runs on. `simulator` is asked only for those two.
    pub(crate) fn launch(
        &mut self,
        graph: &MappedGraph,
        simulator: &mut Simulator,
        arguments: &[u64],
        memory: &mut dyn Memory,
        cycle_limit: u64,
    ) -> weftc_core::Result<Result<Outcome, Fault>> {
        let mut launch = || {
            if may_not_advance(&graph.netlist) {
                let mut rehearsal = Server::new(&mut *memory);
                let outcome = simulator.launch(arguments, &mut rehearsal, Some(cycle_limit));
                rehearsal.roll_back()?;
                if let Err(fault @ Fault::Trap { trap: Trap::Step(_), .. }) = outcome {
                    return Ok(Err(fault));
                }
            }
            self.start(graph, arguments)?;
            let mut server = Server::new(&mut *memory);
            Ok(match self.run(&mut server, cycle_limit)? {
                End::Done { cycles } => Ok(Outcome { results: self.results(graph)?, cycles }),
                End::Fault(fault) => Err(fault),
                End::Still { cycle } => {
                    match simulator.launch(arguments, server.roll_back()?, Some(cycle_limit)) {
                        Err(Fault::Deadlock { unit, .. }) => Err(Fault::Deadlock { unit, cycle }),
                        _ => bail!("the RTL deadlocks in cycle {cycle}, and `fabric` does not"),
                    }
                }
            })
        };
        launch().map_err(|error| Diagnostic::error(graph.netlist.loc, format!("{error:#}")))
    }

    /// Puts the waves in their place.
    pub(crate) fn finish(self) -> Result<()> {
        self.model.finish()?;
        self.waves.as_ref().map_or(Ok(()), Staged::commit)
    }

    /// Loads the image and the arguments, and raises `launch`.
    fn start(&mut self, graph: &MappedGraph, arguments: &[u64]) -> Result<()> {
        self.refuse_requests();
        if self.configured.replace(graph.symbol) != Some(graph.symbol) {
            self.model.tick(&Inputs { reset: true, ..Inputs::default() })?;
            for (address, data) in weftc_image::port_writes(&self.fabric, &graph.image)? {
                self.model.tick(&Inputs {
                    config_valid: true,
                    address,
                    data,
                    ..Inputs::default()
                })?;
            }
        }
        for (address, &data) in (0..).zip(arguments) {
            self.model.tick(&Inputs {
                argument_valid: true,
                address,
                data,
                ..Inputs::default()
            })?;
        }
        self.model.tick(&Inputs { launch: true, ..Inputs::default() }).map(drop)
    }

    fn run(&mut self, server: &mut Server, cycle_limit: u64) -> Result<End> {
        let mut wild: Vec<(Trap, u64)> = Vec::new();
        let mut cycle = 0;
        loop {
            for (index, bank) in self.model.banks().iter_mut().enumerate() {
                bank.ready = self.stalls.as_mut().is_none_or(|stalls| stalls.is_ready(index));
            }
            let outputs = self.model.tick(&Inputs::default())?;
            if outputs.trap {
                return trap_of(&outputs, &wild, cycle).map(End::Fault);
            }
            match wild.first() {
                Some(&(trap, since)) => {
                    ensure!(cycle < since + TRAP_DELAY, "the RTL does not trap on a {trap}");
                }
                None if outputs.done => return Ok(End::Done { cycles: cycle }),
                None if !outputs.active => return Ok(End::Still { cycle }),
                None if cycle == cycle_limit => return Ok(End::Fault(Fault::CycleLimit(cycle))),
                None => {}
            }
            let refused = self.model.banks().iter_mut().filter_map(|bank| server.serve(bank).err());
            wild.extend(refused.map(|trap| (trap, cycle)));
            cycle += 1;
        }
    }

    fn results(&mut self, graph: &MappedGraph) -> Result<Vec<u64>> {
        self.refuse_requests();
        // Result 0 is the token of `done`.
        let numbers = 1..=graph.netlist.results.len() as u32;
        let read = |address| self.model.tick(&Inputs { address, ..Inputs::default() });
        numbers.map(read).map(|outputs| Ok(outputs?.result_data)).collect()
    }

    /// Memory belongs to the host between launches.
    fn refuse_requests(&mut self) {
        self.model.banks().fill(Default::default());
    }
}

/// Whether a stream's step is not known to be positive.
fn may_not_advance(netlist: &Netlist) -> bool {
    netlist.actors.iter().any(|actor| match (actor.kind, actor.operands.get(2)) {
        (ActorKind::Stream { counter, .. }, Some(&Operand::Constant(step))) => {
            counter.sign_extend(step) <= 0
        }
        (kind, _) => matches!(kind, ActorKind::Stream { .. }),
    })
}

enum End {
    Done {
        cycles: u64,
    },
    /// Nothing moves, and a result is missing.
    Still {
        cycle: u64,
    },
    Fault(Fault),
}

/// Reads the trap pins, which rose in `cycle`. Only the banks know the address of a wild access.
fn trap_of(outputs: &Outputs, wild: &[(Trap, u64)], cycle: u64) -> Result<Fault> {
    let first = |is_it: fn(&Trap) -> bool| wild.iter().copied().find(|(trap, _)| is_it(trap));
    let latched = cycle.saturating_sub(1);
    let found = match outputs.trap_cause {
        1 => Some((Trap::DivisionByZero, latched)),
        2 => Some((Trap::DivisionOverflow, latched)),
        3 => first(|trap| matches!(trap, Trap::WildLoad(_))),
        4 => first(|trap| matches!(trap, Trap::WildStore(_))),
        _ => None,
    };
    let (unit, cause) = (outputs.trap_unit, outputs.trap_cause);
    let (trap, cycle) = found
        .with_context(|| format!("the RTL traps at unit {unit} with the false cause {cause}"))?;
    Ok(Fault::Trap { unit: UnitId(unit), trap, cycle })
}
