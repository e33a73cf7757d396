//! What a command says when it is done: the summary on stderr, and the stats file.

use std::{fmt::Display, time::Instant};

use anyhow::Result;
use serde::Serialize;

use crate::{
    bottleneck::{self, Account},
    choices,
    compile::{Build, Compilation},
    output,
    run::{Level, Totals},
    target::{self, Kernel, Target},
};

const STATS_FORMAT: u32 = 1;

/// The stats file. A figure that was not measured is absent.
#[derive(Serialize)]
pub(crate) struct Stats {
    format: u32,
    on: String,
    fabric: String,
    pub seconds: Seconds,
    pub kernels: Vec<KernelStats>,
    /// The last lines of the summary.
    #[serde(skip)]
    pub remarks: Vec<String>,
}

#[derive(Serialize, Default)]
pub(crate) struct Seconds {
    pub frontend: f64,
    pub compile: f64,
    /// Finding or building the RTL model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<f64>,
    pub simulate: f64,
}

#[derive(Serialize, Default)]
pub(crate) struct KernelStats {
    name: String,
    decisions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actors: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    launches: Option<u64>,
    /// Absent where the kernel has no overlap test.
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback_launches: Option<u64>,
    #[serde(skip)]
    has_fallback: bool,
    #[serde(skip)]
    bottleneck: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cycles: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    firings: Option<u64>,
}

impl KernelStats {
    /// What is known before a run.
    pub(crate) fn all(kernels: &[Kernel], build: Option<&Build>) -> Vec<Self> {
        let describe = |(index, kernel): (usize, &Kernel)| {
            let unbuilt = Self { name: kernel.name.clone(), ..Self::default() };
            let Some(build) = build else { return unbuilt };
            let usual = build.graphs_of(index).filter(|graph| !graph.is_fallback);
            Self {
                decisions: build.decisions_for(kernel),
                actors: Some(usual.map(|graph| graph.netlist.actors.len()).sum()),
                has_fallback: build.graphs_of(index).any(|graph| graph.is_fallback),
                ..unbuilt
            }
        };
        kernels.iter().enumerate().map(describe).collect()
    }
}

impl Stats {
    pub(crate) fn new(
        on: Level,
        target: &Target,
        kernels: &[Kernel],
        compiled: Option<&Compilation>,
    ) -> Self {
        Self {
            format: STATS_FORMAT,
            on: on.to_string(),
            fabric: target.fabric.name().to_string(),
            seconds: Seconds::default(),
            kernels: KernelStats::all(kernels, compiled.map(|it| &it.selected)),
            remarks: compiled.map_or_else(Vec::new, |it| {
                [choices::discovery(it), choices::explain(&it.ranking), choices::waiver(target)]
                    .concat()
            }),
        }
    }

    /// Adds what a run at `level` has counted for one kernel.
    pub(crate) fn count(&mut self, kernel: usize, level: Level, totals: Totals) {
        let kernel = &mut self.kernels[kernel];
        kernel.launches = Some(totals.launches);
        kernel.fallback_launches =
            (kernel.has_fallback && level >= Level::Dataflow).then_some(totals.fallback_launches);
        kernel.firings = matches!(level, Level::Dataflow | Level::Fabric).then_some(totals.firings);
        kernel.cycles = (level >= Level::Fabric).then_some(totals.cycles);
    }

    /// Adds a line for each kernel.
    pub(crate) fn name_bottlenecks(&mut self, accounts: &[Account]) {
        for (index, kernel) in self.kernels.iter_mut().enumerate() {
            kernel.bottleneck = bottleneck::headline(accounts, index).map(str::to_owned);
        }
    }

    pub(crate) fn publish(&self, flags: &target::Flags) -> Result<()> {
        if let Some(path) = &flags.stats {
            output::write_file(path, &json(self))?;
        }
        if !flags.quiet {
            for kernel in &self.kernels {
                say(&self.summary(kernel));
                kernel.bottleneck.iter().for_each(|it| say(&format!("{}: {it}", kernel.name)));
            }
            self.remarks.iter().for_each(|line| say(line));
        }
        Ok(())
    }

    fn summary(&self, kernel: &KernelStats) -> String {
        let KernelStats {
            name,
            decisions,
            actors,
            launches,
            fallback_launches,
            cycles,
            firings,
            ..
        } = kernel;
        let figures = [
            actors.map(|actors| format!("{} on `{}`", count(actors, "actor"), self.fabric)),
            launches.map(|launches| match launches {
                0 => "never launched".to_owned(),
                1 => "1 launch".to_owned(),
                _ => format!("{launches} launches"),
            }),
            fallback_launches.filter(|&n| n > 0).map(|n| format!("{n} on the ordered graph")),
            cycles.map(|cycles| count(cycles, "cycle")),
            firings.map(|firings| count(firings, "firing")),
        ];
        let mut line =
            format!("{name}: {}", figures.into_iter().flatten().collect::<Vec<_>>().join(", "));
        if launches.is_some() && self.on != Level::Fabric.to_string() {
            line += &format!(" at level `{}`", self.on);
        }
        if !decisions.is_empty() {
            line += &format!(" [{}]", decisions.join(" "));
        }
        line
    }
}

/// Prints one line of Weft's own on stderr, if that is still open.
pub(crate) fn say(line: &str) {
    crate::terminal::eprint(&format!("weftc: {}\n", crate::terminal::one_line(line)));
}

pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub(crate) fn json(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("it is plain data") + "\n").into_bytes()
}

/// Runs `work`, and adds the time that it took to `seconds`.
pub(crate) fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}
