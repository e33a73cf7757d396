//! `cargo xtask bench`: each figure that the project has a target for, beside that target.

mod compile;
mod complex;
mod fabric;
mod llzk;
mod narrowing;
mod rtl;
mod search;
mod text;
mod usage;
mod witness;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use tempfile::TempDir;

use self::usage::{Usage, measure};
use crate::workspace;

/// Measures compile time, memory, throughput and simulator speed against their targets.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Measure only these
    #[arg(value_enum)]
    suites: Vec<Suite>,
    /// Measure this binary, and build no release
    #[arg(long, value_name = "PATH")]
    weftc: Option<PathBuf>,
    /// How often to repeat each timing; the median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Suite {
    /// CPU time and peak memory of `weftc compile`, over clang's
    Compile,
    /// Cycles per iteration of simple loops
    Throughput,
    /// What the search gains, what it costs, and how well it estimates
    Search,
    /// The units and cycles that proofs about narrowings to f16 save
    Narrowing,
    /// The errors of complex functions, against those of the lowering in mlir-opt
    Complex,
    /// The simulator's time per cycle on `large`, over that on `default`
    Simulator,
    /// The simulator's time over Verilator's, and the time to build the RTL model of `default`
    Rtl,
    /// Reading, verifying and printing MLIR, against mlir-opt and against a tenth of the input
    Text,
    /// LLZK monomorphization, against a tenth of the iterations and of the specializations
    Llzk,
    /// The cycles of the example permutation's witness
    Witness,
}

struct Bench {
    weftc: PathBuf,
    runs: u16,
    scratch: TempDir,
}

/// A measured value, which should be no more than its target.
struct Figure {
    name: String,
    value: f64,
    target: f64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let weftc = crate::weftc(args.weftc.as_deref())?;
    let bench = Bench { weftc, runs: args.runs, scratch: TempDir::new()? };
    let mut figures = Vec::new();
    for suite in if args.suites.is_empty() { Suite::value_variants() } else { &args.suites } {
        figures.extend(match suite {
            Suite::Compile => compile::against_clang(&bench)?,
            Suite::Throughput => fabric::throughput(&bench)?,
            Suite::Search => search::gains_and_costs(&bench)?,
            Suite::Narrowing => narrowing::savings(&bench)?,
            Suite::Complex => complex::against_mlir_opt(&bench)?,
            Suite::Simulator => fabric::simulator_cost(&bench)?,
            Suite::Rtl => rtl::against_verilator(&bench)?,
            Suite::Text => text::against_mlir_opt(&bench)?,
            Suite::Llzk => llzk::growth(&bench)?,
            Suite::Witness => witness::permutation(&bench)?,
        });
    }

    println!("\n{:<66} {:>8} {:>8}", "Figure", "measured", "at most");
    for figure @ Figure { name, value, target } in &figures {
        let verdict = if figure.is_met() { "ok" } else { "MISSED" };
        println!("{name:<66} {value:>8.3} {target:>8.3}  {verdict}");
    }
    let missed = figures.iter().filter(|figure| !figure.is_met()).count();
    ensure!(missed == 0, "{missed} of {} targets are missed", figures.len());
    Ok(())
}

impl Bench {
    /// `weftc SUBCOMMAND FILE --kernel KERNEL --search SEARCH`.
    fn weftc(&self, subcommand: &str, file: &Path, kernel: &str, search: &str) -> Command {
        let mut command = Command::new(&self.weftc);
        command.arg(subcommand).arg(file).args(["--kernel", kernel, "--search", search]);
        // An empty cache makes the first RTL run build its model.
        command.env("WEFT_CACHE_DIR", self.scratch.path());
        command
    }

    /// The median usage of two commands. They take turns, so that a change in load meets both.
    fn side_by_side(&self, mut first: Command, mut second: Command) -> Result<(Usage, Usage)> {
        let pairs = (0..self.runs).map(|_| Ok((measure(&mut first)?, measure(&mut second)?)));
        let (first, second): (Vec<_>, Vec<_>) = pairs.collect::<Result<_>>()?;
        let typical = |runs: &[Usage]| Usage {
            milliseconds: median(runs.iter().map(|run| run.milliseconds)),
            mebibytes: median(runs.iter().map(|run| run.mebibytes)),
        };
        Ok((typical(&first), typical(&second)))
    }
}

impl Figure {
    fn new(name: impl Into<String>, value: f64, target: f64) -> Self {
        Self { name: name.into(), value, target }
    }

    /// The largest of several named values.
    fn worst(name: &str, values: &[(String, f64)], target: f64) -> Self {
        let (which, value) = values.iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("measured");
        Self::new(format!("{name}, worst ({which})"), *value, target)
    }

    fn is_met(&self) -> bool {
        self.value <= self.target
    }
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// The C files in a folder of the workspace, by name.
fn c_files(folder: &str) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(workspace().join(folder))? {
        let path = entry?.path();
        if let Some(stem) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".c")) {
            files.push((stem.to_owned(), path));
        }
    }
    ensure!(!files.is_empty(), "`{folder}` holds no C file");
    files.sort();
    Ok(files)
}
