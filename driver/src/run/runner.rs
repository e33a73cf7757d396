//! The levels of one run, and how they are compared.

use anyhow::Result;
use clap::ValueEnum;
use weftc_core::{Loc, Name, Program, eval::Memory};
use weftc_execution_shape::Shape;
use weftc_passes::Decision;
use weftc_special_math::Accuracy;

use super::{
    Args, Call, Executor, Level, Limit, Totals,
    audit::{Audit, SpecialMath},
    check,
    level::Returned,
};
use crate::{
    compile::Build,
    function::Function,
    rtl::Board,
    summary::{count, timed},
    target::Kernel,
};

/// Makes calls at the level or levels that the flags ask for, and keeps count.
pub(super) struct Runner<'a> {
    levels: Vec<Executor<'a>>,
    /// Where units have bits of their own, the source is not among `levels`. It is here, with a
    /// candidate whose special math is correctly rounded too.
    exact: Vec<Executor<'a>>,
    /// The place of each function, and its index if it is a kernel.
    functions: Vec<(Loc, Option<usize>)>,
    pub totals: Vec<Totals>,
    calls: u64,
    /// A decision for which the candidate need not give the bits of the source.
    rounds_otherwise: Option<Decision>,
    pub seconds: f64,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        args: &Args,
        source: &Program,
        build: Option<&'a Build>,
        mut board: Option<&'a mut Board>,
        kernels: &[Kernel],
        functions: &[Name],
        shape: Shape,
    ) -> Result<Self> {
        let limit = Limit(args.caller.max_cycles);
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

    pub(super) fn call(
        &mut self,
        call: Call,
        memory: &mut dyn Memory,
    ) -> weftc_core::Result<Returned> {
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

    pub(super) fn at(&mut self, level: Level) -> Option<&mut Executor<'a>> {
        self.levels.iter_mut().find(|executor| executor.level == level)
    }

    /// The summary's line on special math, if that was checked.
    pub(super) fn audit(&self) -> Option<String> {
        self.levels[0].special_math.verdict()
    }

    /// The summary's line for `--check`.
    pub(super) fn verdict(&self) -> String {
        let levels: Vec<_> = self.levels.iter().map(|it| it.level.to_string()).collect();
        let calls = count(self.calls, "call");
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
