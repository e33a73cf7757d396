//! `weftc run`.

mod audit;
pub(crate) mod caller;
mod check;
mod entry;
mod executor;
mod level;
mod libm;
mod limit;
mod npy;
mod runner;
mod scalar;
mod trace;
mod value;
mod world;

use std::{
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{ExitCode, ExitStatus},
};

use anyhow::{Result, ensure};
use weftc_core::Severity;
use weftc_execution_shape::Shape;
use weftc_ownership::ComplexArithmetic;

use caller::{Caller, Output};
pub(crate) use check::rehearse;
pub(crate) use executor::Executor;
pub(crate) use level::{Call, Level, Totals};
pub(crate) use limit::Limit;
use runner::Runner;
use trace::Trace;
use world::Watch;

use crate::{
    bottleneck,
    compile::Build,
    dot,
    frontend::Inputs,
    job::Job,
    output,
    report::Page,
    rtl::{self, Board},
    summary::{self, Seconds, Stats, timed},
    target,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The level at which kernels run
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "fabric")]
    on: Level,
    /// Run every level up to --on, and name the first that differs
    #[arg(long)]
    check: bool,
    /// Write the entry's arrays and results to this folder, as argN.npy and resultN.npy
    #[arg(long, value_name = "DIR", requires = "entry")]
    save: Option<PathBuf>,
    /// Write each actor's firings and stalls, cycle by cycle, as a trace for ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write an HTML page that shows, with measured figures, what limits each kernel
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Draw each kernel's dataflow graph, with its tiles and measured limits, for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    #[command(flatten)]
    rtl: rtl::Flags,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    caller: caller::Flags,
    #[command(flatten)]
    pub target: target::Flags,
}

impl Args {
    pub(crate) fn execute(self) -> Result<ExitCode> {
        self.rtl.check(self.on)?;
        ensure!(
            self.trace.is_none() || self.on == Level::Fabric,
            "--trace works only with `--on fabric`\nhelp: {}",
            match self.on {
                Level::Rtl => "`--waves` records the RTL's cycles".to_owned(),
                level => format!("the level `{level}` has no cycles"),
            }
        );
        let entry = self.caller.entry.as_ref();
        let target = self.target.resolve(entry.map(String::as_str))?;
        let mut job = Job::read(&self.inputs, &target, entry)?;
        let outputs = [&self.report, &self.dot, &self.target.stats];
        outputs.into_iter().flatten().try_for_each(|path| output::check(path))?;
        job.profile(&self.inputs, &target, &self.caller.arguments)?;
        let (compiled, refusal) = match job.compile(&target) {
            Ok(compiled) => (Some(compiled), None),
            // The source level does not depend on what the Fabric can hold.
            Err(cause)
                if self.on == Level::Source
                    && self.dot.is_none()
                    && cause.severity() == Severity::Error =>
            {
                (None, Some(format!("no other level could run this: {}", cause.message())))
            }
            Err(error) => return Err(error.into()),
        };
        let compiled = compiled.as_ref();
        let build = compiled.map(|compiled| &compiled.selected);
        let shape = build.and_then(Build::shape).or(target.shape).unwrap_or(Shape::Split);

        let caller = Caller::new(&self.caller, &self.inputs, &target, &mut job)?;
        let functions = caller.functions.clone();
        let Job { mut source, kernels, mut seconds, .. } = job;
        let symbols = kernels.iter().map(|kernel| kernel.symbol);
        ComplexArithmetic::of(&target.pipeline).apply_to_source(&mut source, symbols)?;
        let prepare = || Board::new(&self.rtl, &target);
        let mut board = (self.on == Level::Rtl)
            .then(|| timed(seconds.model.insert(0.0), prepare))
            .transpose()?;
        let mut runner =
            Runner::new(&self, &source, build, board.as_mut(), &kernels, &functions, shape)?;
        let trace = self.trace.as_deref().map(|path| Trace::create(path, &target.fabric));
        if let Some(simulated) = runner.at(Level::Fabric) {
            simulated.watch =
                Watch { counts_stalls: self.report.is_some(), trace: trace.transpose()? };
        }
        let output = Output::Shown(self.save.as_deref());
        let status = caller.run(&mut |call, memory| runner.call(call, memory), output);
        let verdict = self.check.then(|| runner.verdict()).into_iter().chain(runner.audit());
        let measured = runner.at(Level::Fabric).map(|simulated| simulated.activity());
        let trace = runner.at(Level::Fabric).and_then(|simulated| simulated.watch.trace.take());
        let Runner { totals, seconds: simulate, .. } = runner;
        // The waves or the trace of a launch that failed are the ones most wanted.
        let saved = board.map_or(Ok(()), Board::finish).and(trace.map_or(Ok(()), Trace::finish));
        let status = status?;
        saved?;

        let mut stats = Stats::new(self.on, &target, &kernels, compiled);
        stats.seconds = Seconds { simulate, ..seconds };
        for (index, kernel) in kernels.iter().enumerate() {
            // Below `dataflow`, only the calls that come from outside are seen.
            if self.on >= Level::Dataflow || functions.contains(&kernel.symbol) {
                stats.count(index, self.on, totals[index]);
            }
        }
        let is_explained = !self.target.quiet || self.report.is_some() || self.dot.is_some();
        let accounts =
            build.filter(|_| is_explained).map(|it| bottleneck::accounts(it, measured.as_deref()));
        let accounts = accounts.unwrap_or_default();
        stats.name_bottlenecks(&accounts);
        stats.remarks.extend(refusal);
        if compiled.is_none() && target.shape.is_none() {
            stats.remarks.push("took the split shape, as none was given".to_owned());
        }
        stats.remarks.extend(verdict);
        if let Some(path) = &self.report {
            let page = Page { inputs: &self.inputs, target: &target, kernels: &kernels };
            output::write_file(
                path,
                &page.of_selected(compiled, &accounts, &stats, Some(self.on)),
            )?;
        }
        if let Some(path) = &self.dot {
            output::write_file(path, dot::mapped_graphs(&target.fabric, &accounts).as_bytes())?;
        }
        let status = exit_code(status);
        stats.publish(&self.target)?;
        Ok(status)
    }
}

/// The program's status. A crash is reported, and becomes the status that a shell would give.
pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
    match status.signal() {
        None | Some(libc::SIGPIPE) => {}
        Some(libc::SIGHUP | libc::SIGINT | libc::SIGKILL | libc::SIGTERM) => {
            summary::say(&format!("the program was stopped by {status}"));
        }
        Some(_) => summary::say(&format!("the program crashed in host code, with {status}")),
    }
    ExitCode::from(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)) as u8)
}
