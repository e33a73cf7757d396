//! `weftc run`.

mod audit;
pub(crate) mod caller;
mod check;
mod entry;
mod level;
mod libm;
mod npy;
mod scalar;
mod value;

use std::{
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{ExitCode, ExitStatus},
};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use weftc_core::{Loc, Name, Program, Severity, eval::Memory};
use weftc_execution_shape::Shape;
use weftc_ownership::ComplexArithmetic;
use weftc_passes::Decision;
use weftc_special_math::Accuracy;

use audit::{Audit, SpecialMath};
use caller::{Caller, Output};
pub(crate) use check::rehearse;
use level::Returned;
pub(crate) use level::{Call, Executor, Level, Totals};

use crate::{
    compile::Build,
    frontend::Inputs,
    function::Function,
    job::Job,
    rtl::{self, Board},
    summary::{self, Seconds, Stats, timed},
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
    /// Write the entry's arrays and results to this folder, as argN.npy and resultN.npy
    #[arg(long, value_name = "DIR", requires = "entry")]
    save: Option<PathBuf>,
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
        if let Some(flag) = self.rtl.first_given() {
            ensure!(self.on == Level::Rtl, "{flag} works only with `--on rtl`");
        }
        let entry = self.caller.entry.as_ref();
        let target = self.target.resolve(entry.map(String::as_str))?;
        let mut job = Job::read(&self.inputs, &target, entry)?;
        job.profile(&self.inputs, &target, &self.caller.arguments)?;
        let (compiled, refusal) = match job.compile(&target) {
            Ok(compiled) => (Some(compiled), None),
            // The source level does not depend on what the Fabric can hold.
            Err(cause) if self.on == Level::Source && cause.severity() == Severity::Error => {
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
        let output = Output::Shown(self.save.as_deref());
        let status = caller.run(&mut |call, memory| runner.call(call, memory), output);
        let audit = runner.levels[0].special_math.verdict();
        let verdict = self.check.then(|| runner.verdict()).into_iter().chain(audit);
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
pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
    if status.signal().is_some_and(|signal| signal != libc::SIGPIPE) {
        summary::say(&format!("the program crashed in host code, with {status}"));
    }
    ExitCode::from(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)) as u8)
}

/// Makes calls at the level or levels that the flags ask for, and keeps count.
struct Runner<'a> {
    levels: Vec<Executor<'a>>,
    /// Where units have bits of their own, the source is not among `levels`. It is here, with a
    /// candidate whose special math is correctly rounded too.
    exact: Vec<Executor<'a>>,
    /// The place of each function, and its index if it is a kernel.
    functions: Vec<(Loc, Option<usize>)>,
    totals: Vec<Totals>,
    calls: u64,
    /// A decision for which the candidate need not give the bits of the source.
    rounds_otherwise: Option<Decision>,
    seconds: f64,
}

impl<'a> Runner<'a> {
    fn new(
        args: &Args,
        source: &Program,
        build: Option<&'a Build>,
        mut board: Option<&'a mut Board>,
        kernels: &[Kernel],
        functions: &[Name],
        shape: Shape,
    ) -> Result<Self> {
        let limit = args.caller.max_cycles;
        let mut executor = |level| match build.filter(|_| level != Level::Source) {
            None => Executor::interpreting(level, source, functions, shape, limit),
            Some(build) => {
                let board = board.take_if(|_| level == Level::Rtl);
                Executor::compiled(level, build, functions, shape, limit, board)
            }
        };
        let mut decisions = build.into_iter().flat_map(|build| build.candidate.decisions());
        let rounds_otherwise =
            decisions.find(|it| it.changes_rounding() && it.typed::<Accuracy>().is_none()).cloned();
        let is_audited =
            args.check && args.on > Level::Source && build.is_some_and(Build::has_special_math);
        let mut exact = Vec::new();
        if is_audited && rounds_otherwise.is_none() {
            let candidate = executor(Level::Candidate)?.with_special_math(SpecialMath::Reference);
            exact = vec![executor(Level::Source)?, candidate];
        }
        let first =
            if is_audited || rounds_otherwise.is_some() { Level::Candidate } else { Level::Source };
        let is_wanted =
            |&level: &Level| level == args.on || (args.check && (first..args.on).contains(&level));
        let levels = Level::value_variants().iter().copied().filter(is_wanted);
        let mut levels: Vec<_> = levels.map(executor).collect::<Result<_, _>>()?;
        if is_audited {
            levels[0].special_math = SpecialMath::Audited(Audit::default());
        }
        let describe = |&symbol| {
            let kernel = kernels.iter().position(|kernel| kernel.symbol == symbol);
            (Function::named(source, symbol).loc(&source.ir), kernel)
        };
        Ok(Self {
            levels,
            exact,
            functions: functions.iter().map(describe).collect(),
            totals: vec![Totals::default(); kernels.len()],
            calls: 0,
            rounds_otherwise,
            seconds: 0.0,
        })
    }

    fn call(&mut self, call: Call, memory: &mut dyn Memory) -> weftc_core::Result<Returned> {
        let (loc, kernel) = self.functions[call.function];
        if !self.exact.is_empty() {
            timed(&mut self.seconds, || check::agree_aside(&mut self.exact, call, memory, loc))?;
        }
        let returned = timed(&mut self.seconds, || match &mut self.levels[..] {
            [only] => only.call(call, memory),
            several => check::agree(several, call, memory, loc),
        })?;
        self.calls += 1;
        self.totals.iter_mut().zip(&returned.totals).for_each(|(total, &more)| *total += more);
        if let Some(kernel) = kernel.filter(|_| returned.totals.is_empty()) {
            self.totals[kernel].launches += 1;
        }
        Ok(returned)
    }

    fn verdict(&self) -> String {
        let levels: Vec<_> = self.levels.iter().map(|it| it.level.to_string()).collect();
        let calls = summary::count(self.calls, "call");
        let but_for_tiers = "but for the error of special math";
        match &levels[..] {
            [only] if !self.exact.is_empty() && self.calls > 0 => {
                format!("check passed: source and {only} agree on {calls}, {but_for_tiers}")
            }
            [first @ .., last] if !first.is_empty() && self.calls > 0 => {
                let is_exact = self.levels.iter().any(Executor::is_cycle_exact);
                let timing = if is_exact { ", and the last two cycle for cycle" } else { "" };
                let source = match &self.rounds_otherwise {
                    Some(decision) => {
                        format!("; source is left out, as {decision} rounds otherwise")
                    }
                    None if self.exact.is_empty() => String::new(),
                    None => format!("; so does source, {but_for_tiers}"),
                };
                format!(
                    "check passed: {} and {last} agree bit for bit on {calls}{timing}{source}",
                    first.join(", ")
                )
            }
            _ => "the check had nothing to compare".to_owned(),
        }
    }
}
