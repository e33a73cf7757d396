//! How fast loops run on the Fabric, and how fast the simulator runs them.
//!
//! Each program in `xtask/bench` runs every one of its kernels once, on as many elements as its
//! argument says.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Bench, Figure, median, usage::measure};
use crate::workspace;

/// The slope between two sizes leaves out the cycles that fill and drain a pipeline.
const SIZES: [u32; 2] = [1000, 3000];
const SIMULATED_SIZE: u32 = 200_000;

pub(super) fn throughput(bench: &Bench) -> Result<Vec<Figure>> {
    println!("\n{:<24} {:>8} {:>8}", "Cycles per iteration", "split", "fused");
    let streams = slopes(bench, "streams.c")?;
    let sums = slopes(bench, "sums.c")?;
    Ok(vec![
        Figure::worst("Cycles per iteration, no recurrence", &streams, 1.1),
        Figure::worst("Cycles per iteration, in-order float sum", &sums, 5.0),
    ])
}

/// For each kernel of a program, the worse of its two shapes.
fn slopes(bench: &Bench, program: &str) -> Result<Vec<(String, f64)>> {
    let program = workspace().join("xtask/bench").join(program);
    let text = fs::read_to_string(&program)?;
    let kernels = text.lines().filter_map(|line| line.strip_prefix("KERNEL ")?.split('(').next());
    let slopes = kernels.map(|kernel| {
        let slope = |shape| {
            let flags = ["--shape", shape, "--check"];
            let [small, large] =
                SIZES.map(|size| simulate(bench, &program, kernel, "off", &flags, size));
            anyhow::Ok((large?.cycles - small?.cycles) / f64::from(SIZES[1] - SIZES[0]))
        };
        let (split, fused) = (slope("split")?, slope("fused")?);
        println!("{kernel:<24} {split:>8.3} {fused:>8.3}");
        Ok((kernel.to_owned(), split.max(fused)))
    });
    slopes.collect()
}

pub(super) fn simulator_cost(bench: &Bench) -> Result<Vec<Figure>> {
    let program = workspace().join("xtask/bench/streams.c");
    let cost = |fabric| {
        let flags = ["--shape", "split", "--fabric", fabric];
        let run = simulate(bench, &program, "saxpy", "off", &flags, SIMULATED_SIZE)?;
        anyhow::Ok(run.seconds * 1e9 / run.cycles)
    };
    let pairs = (0..bench.runs).map(|_| Ok((cost("default")?, cost("large")?)));
    let (default, large): (Vec<_>, Vec<_>) = pairs.collect::<Result<_>>()?;
    let (default, large) = (median(default), median(large));
    println!(
        "\nSimulating saxpy takes {default:.0} ns a cycle on `default`, and {large:.0} on `large`"
    );
    Ok(vec![Figure::new("Simulator time per cycle, `large` over `default`", large / default, 1.3)])
}

pub(super) struct Simulation {
    pub actors: f64,
    pub cycles: f64,
    pub seconds: f64,
    /// To find or build the RTL model, if the run has one.
    pub model_seconds: Option<f64>,
}

pub(super) fn simulate(
    bench: &Bench,
    program: &Path,
    kernel: &str,
    search: &str,
    flags: &[&str],
    size: u32,
) -> Result<Simulation> {
    let path = bench.scratch.path().join("stats.json");
    let mut weftc = bench.weftc("run", program, kernel, search);
    measure(weftc.args(flags).arg("--stats").arg(&path).arg("--").arg(size.to_string()))?;
    let stats: Value = serde_json::from_slice(&fs::read(path)?)?;
    let number = |pointer: &str| {
        let number = stats.pointer(pointer).and_then(Value::as_f64).filter(|&number| number > 0.0);
        number.with_context(|| format!("the statistics of `{kernel}` lack {pointer}"))
    };
    Ok(Simulation {
        actors: number("/kernels/0/actors")?,
        cycles: number("/kernels/0/cycles")?,
        seconds: number("/seconds/simulate")?,
        model_seconds: number("/seconds/model").ok(),
    })
}
