//! `weftc run`.

mod check;
mod entry;
mod level;
mod npy;
mod scalar;

use std::{
    ffi::OsString,
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{ExitCode, ExitStatus},
};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use weftc_core::{Loc, Name, Program, Severity, eval::Memory};
use weftc_execution_shape::Shape;

use entry::Entry;
pub(crate) use level::{Call, Level, Totals};
use level::{Executor, Returned};

use crate::{
    compile::Compilation,
    frontend::Inputs,
    function::Function,
    host::HostProgram,
    report::{self, Seconds, Stats, timed},
    rtl::{self, Board},
    target::{self, Kernel},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The level at which kernels run
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "fabric")]
    on: Level,
    /// Run every level up to --on, and name the first that differs
    #[arg(long)]
    check: bool,
    /// Stop a launch that takes more cycles than this
    #[arg(long, value_name = "N", default_value_t = 1_000_000_000)]
    max_cycles: u64,
    /// Call this function instead of `main`; it is the kernel unless --kernel names another
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The entry's next argument: a number, or an array for a pointer or memref
    #[arg(
        long = "arg",
        value_name = "VALUE|FILE.npy",
        requires = "entry",
        allow_hyphen_values = true
    )]
    values: Vec<String>,
    /// Write the entry's arrays and results to this folder, as argN.npy and resultN.npy
    #[arg(long, value_name = "DIR", requires = "entry")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rtl: rtl::Flags,
    #[command(flatten)]
    inputs: Inputs,
    /// The arguments of the program's `main`
    #[arg(last = true, value_name = "PROGRAM ARGS", conflicts_with = "entry")]
    arguments: Vec<OsString>,
    #[command(flatten)]
    target: target::Flags,
}

enum Caller {
    Entry(Box<Entry>),
    Host(HostProgram),
}

impl Args {
    pub(crate) fn names_a_kernel(&self) -> bool {
        self.entry.is_some() || self.target.names_a_kernel()
    }

    pub(crate) fn execute(self) -> Result<ExitCode> {
        if let Some(flag) = self.rtl.first_given() {
            ensure!(self.on == Level::Rtl, "{flag} works only with `--on rtl`");
        }
        let target = self.target.resolve(self.entry.as_deref())?;
        let mut seconds = Seconds::default();

        let text = timed(&mut seconds.frontend, || {
            self.inputs.translate(&target.kernels, self.entry.as_ref())
        })?;
        let source = timed(&mut seconds.frontend, || text.read())?;
        let kernels = target.find_kernels(&source)?;

        let compile = || Compilation::of(text.read()?, &target, &kernels);
        let (compiled, refusal) = match timed(&mut seconds.compile, compile) {
            Ok(compiled) => (Some(compiled), None),
            // The source level does not depend on what the Fabric can hold.
            Err(cause) if self.on == Level::Source && cause.severity() == Severity::Error => {
                (None, Some(format!("no other level could run this: {}", cause.message())))
            }
            Err(error) => return Err(error.into()),
        };
        let compiled = compiled.as_ref();
        let shape = compiled.and_then(Compilation::shape).or(target.shape).unwrap_or(Shape::Split);

        let (caller, functions) = match &self.entry {
            Some(name) => {
                let symbol = target::find_function(&source, name)?;
                (
                    Caller::Entry(Box::new(Entry::new(&source, name, symbol, &self.values)?)),
                    vec![symbol],
                )
            }
            None => {
                let shape = target.shape.unwrap_or(Shape::Split);
                let build =
                    || HostProgram::build(text.read()?, &kernels, shape, &self.inputs.libraries);
                let symbols = kernels.iter().map(|kernel| kernel.symbol).collect();
                (Caller::Host(timed(&mut seconds.frontend, build)?), symbols)
            }
        };
        let prepare = || Board::new(&self.rtl, &target, self.target.quiet);
        let mut board = (self.on == Level::Rtl)
            .then(|| timed(seconds.model.insert(0.0), prepare))
            .transpose()?;
        let mut runner =
            Runner::new(&self, &source, compiled, board.as_mut(), &kernels, &functions, shape)?;
        let status = match caller {
            Caller::Entry(entry) => {
                entry.run(&mut runner, self.save.as_deref()).map(|()| ExitStatus::default())
            }
            Caller::Host(host) => {
                let name = self.inputs.files[0].file_stem().unwrap_or_default();
                host.run(name, &self.arguments, &mut |call, memory| {
                    Ok(runner.call(call, memory)?.results)
                })
            }
        };
        let verdict = self.check.then(|| runner.verdict());
        let Runner { totals, seconds: simulate, .. } = runner;
        // The waves of a launch that failed are the ones most wanted.
        let saved = board.map_or(Ok(()), Board::finish);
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
        stats.remarks.extend(refusal);
        if compiled.is_none() && target.shape.is_none() {
            stats.remarks.push("took the split shape, as none was given".to_owned());
        }
        stats.remarks.extend(verdict);
        let status = exit_code(status);
        stats.publish(&self.target)?;
        Ok(status)
    }
}

/// The program's status. A crash is reported, and becomes the status that a shell would give.
fn exit_code(status: ExitStatus) -> ExitCode {
    if status.signal().is_some_and(|signal| signal != libc::SIGPIPE) {
        report::say(&format!("the program crashed in host code, with {status}"));
    }
    ExitCode::from(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)) as u8)
}

/// Makes calls at the level or levels that the flags ask for, and keeps count.
struct Runner<'a> {
    levels: Vec<Executor<'a>>,
    /// The place of each function, and its index if it is a kernel.
    functions: Vec<(Loc, Option<usize>)>,
    totals: Vec<Totals>,
    calls: u64,
    seconds: f64,
}

impl<'a> Runner<'a> {
    fn new(
        args: &Args,
        source: &Program,
        compiled: Option<&'a Compilation>,
        mut board: Option<&'a mut Board>,
        kernels: &[Kernel],
        functions: &[Name],
        shape: Shape,
    ) -> Result<Self> {
        let executor = |level| {
            let interpret = |program: &Program| {
                Executor::interpreting(level, program, functions, shape, args.max_cycles)
            };
            match compiled.filter(|_| level != Level::Source) {
                None => interpret(source),
                Some(compiled) if level == Level::Candidate => interpret(&compiled.selected.thaw()),
                Some(compiled) => {
                    let board = board.take_if(|_| level == Level::Rtl);
                    interpret(&compiled.lowered)?.on_board(board).with_graphs(compiled)
                }
            }
        };
        let is_wanted = |&level: &Level| level == args.on || (args.check && level < args.on);
        let levels = Level::value_variants().iter().copied().filter(is_wanted);
        let describe = |&symbol| {
            let kernel = kernels.iter().position(|kernel| kernel.symbol == symbol);
            (Function::named(source, symbol).loc(&source.ir), kernel)
        };
        Ok(Self {
            levels: levels.map(executor).collect::<Result<_, _>>()?,
            functions: functions.iter().map(describe).collect(),
            totals: vec![Totals::default(); kernels.len()],
            calls: 0,
            seconds: 0.0,
        })
    }

    fn call(&mut self, call: Call, memory: &mut dyn Memory) -> weftc_core::Result<Returned> {
        let (loc, kernel) = self.functions[call.function];
        let returned = timed(&mut self.seconds, || match &mut self.levels[..] {
            [only] => only.call(call, memory),
            several => check::agree(several, call, memory, loc),
        })?;
        self.calls += 1;
        for (total, more) in self.totals.iter_mut().zip(&returned.totals) {
            total.launches += more.launches;
            total.cycles += more.cycles;
            total.firings += more.firings;
        }
        if let Some(kernel) = kernel.filter(|_| returned.totals.is_empty()) {
            self.totals[kernel].launches += 1;
        }
        Ok(returned)
    }

    fn verdict(&self) -> String {
        let levels: Vec<_> = self.levels.iter().map(|it| it.level.to_string()).collect();
        match &levels[..] {
            [first @ .., last] if !first.is_empty() && self.calls > 0 => {
                let calls = report::count(self.calls, "call");
                let is_exact = self.levels.iter().any(Executor::is_cycle_exact);
                let timing = if is_exact { ", and the last two cycle for cycle" } else { "" };
                format!(
                    "check passed: {} and {last} agree bit for bit on {calls}{timing}",
                    first.join(", ")
                )
            }
            _ => "the check had nothing to compare".to_owned(),
        }
    }
}
