//! A witness at a level above the source: the circuit is lowered, split into kernels and compiled.

use std::cell::RefCell;

use anyhow::{Context as _, Result};
use weftc_core::{Diagnostic, Loc, Name, Program};
use weftc_fabric_model::{Fabric, admit};
use weftc_interpret::{Arena, Host, Shape};
use weftc_llzk_lowering::{ENTRY, Interface, Trial, lower, split};
use weftc_passes::{Context, Pipeline};
use weftc_special_math::{Grant, Lowered};
use weftc_specialize::{MonomorphizeOptions, UnknownLoop, monomorphize};
use weftc_witness::{Inputs, Witness};

use super::Args;
use crate::{
    compile::Compilation,
    rtl::Board,
    run::{Call, Executor, Level, Limit, Totals},
    summary::{Seconds, Stats, count, timed},
    target::{Kernel, OWNERSHIP},
};

/// The placements after which a kernel is made smaller instead.
const PLACEMENTS: usize = 2;

pub(super) fn compute(
    args: &Args,
    circuit: Program,
    inputs: &Inputs,
    unnamed_field: Option<Name>,
) -> Result<(Witness, Stats)> {
    let (mut seconds, entry) = (Seconds::default(), Name::new(ENTRY));
    let fabric = args.target().resolve(None)?.fabric;
    let (program, interface, kernels) =
        timed(&mut seconds.compile, || to_kernels(circuit, unnamed_field, &fabric))?;
    let globals = RefCell::new(Arena::with_globals(&program)?);
    let target = args.target().with_kernels(&kernels).resolve(None)?;
    let compile = || Compilation::of(program, &target, Context::new(), |_| Ok(kernels.clone()));
    let compiled = timed(&mut seconds.compile, compile)?;

    let prepare = || Board::new(&args.rtl, &target);
    let mut board =
        (args.on == Level::Rtl).then(|| timed(seconds.model.insert(0.0), prepare)).transpose()?;
    let (build, limit) = (&compiled.selected, Limit(args.max_cycles));
    let executor =
        Executor::compiled(args.on, build, &[entry], Shape::Split, limit, board.as_mut())?;
    let run = || call(executor.with_shared_limit(), &interface, inputs, globals);
    let outcome = timed(&mut seconds.simulate, run);
    // The waves of a launch that failed are the ones most wanted.
    let saved = board.map_or(Ok(()), Board::finish);
    let (witness, totals) = outcome?;
    saved?;

    let mut stats = Stats::new(args.on, &target, &kernels, Some(&compiled));
    stats.seconds = seconds;
    let mut all = Totals::default();
    for (kernel, &totals) in totals.iter().enumerate() {
        stats.count(kernel, args.on, totals);
        all += totals;
    }
    if kernels.len() > 1 {
        let (name, kernels) = (fabric.name(), kernels.len());
        let mut remark = format!(
            "@compute does not fit `{name}` at once, so the host starts {kernels} kernels in turn"
        );
        if args.on >= Level::Fabric {
            remark += &format!(": {} in all", count(all.cycles, "cycle"));
        }
        stats.remarks.push(remark);
    }
    Ok((witness, stats))
}

fn to_kernels(
    mut circuit: Program,
    unnamed_field: Option<Name>,
    fabric: &Fabric,
) -> weftc_core::Result<(Program, Interface, Vec<Kernel>)> {
    // A loop may depend on the inputs. One that chooses a specialization still may not.
    let mut options = MonomorphizeOptions::default();
    options.discovery.unknown_while = UnknownLoop::Explore;
    options.discovery.unknown_for = UnknownLoop::Explore;
    options.unnamed_field = unnamed_field;
    monomorphize(&mut circuit, &options)?;
    let (mut program, interface) = lower(&circuit, unnamed_field)?;
    let symbols =
        split(&mut program, &mut |kernel, name, trial| judge(fabric, kernel, name, trial))?;
    let kernel = |symbol: Name| Kernel { name: symbol.to_string(), symbol };
    Ok((program, interface, symbols.into_iter().map(kernel).collect()))
}

fn judge(fabric: &Fabric, kernel: Program, name: Name, trial: Trial) -> weftc_core::Result<()> {
    let pipeline = Pipeline::parse(&format!("raise,{OWNERSHIP}{{kernel={name}}}"))?;
    let mut outcome = pipeline.run(kernel, &Context::new())?;
    let Some(candidate) = outcome.candidates.pop() else {
        let cause = outcome.dropped.into_iter().flat_map(|dropped| dropped.diagnostics).next();
        return Err(cause.unwrap_or_else(|| Diagnostic::internal(Loc::Unknown, "a kernel is lost")));
    };
    let lowered = Lowered::of(&candidate, None, fabric, Grant::default()).map_err(|it| it.cause)?;
    lowered.graphs().iter().try_for_each(|graph| match trial {
        Trial::Admission => admit(fabric, &graph.netlist),
        Trial::Mapping => weftc_mapper::map_within(fabric, &graph.netlist, PLACEMENTS).map(drop),
    })
}

fn call(
    mut executor: Executor,
    interface: &Interface,
    inputs: &Inputs,
    globals: RefCell<Arena>,
) -> Result<(Witness, Vec<Totals>)> {
    let (mut memory, mut arguments) = (globals.borrow().clone(), Vec::new());
    for (bytes, elements) in interface.buffers(inputs) {
        arguments
            .extend([memory.add(&bytes).context("the circuit's data is too large")?, elements]);
    }
    let globals = &|symbol| globals.borrow_mut().address_of(symbol);
    let returned =
        executor.call(Call { function: 0, arguments: &arguments, globals }, &mut memory)?;
    let buffers = arguments.iter().step_by(2).filter_map(|&address| memory.contents(address));
    Ok((interface.witness(&returned.results, &buffers.collect::<Vec<_>>())?, returned.totals))
}
