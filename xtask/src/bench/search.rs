//! What the search gains, what it costs, and how well it estimates.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Bench, Figure, c_files, compile, fabric::simulate, median, usage::measure};
use crate::workspace;

const ELEMENTS: u32 = 4096;
const SIDE: u32 = 32;
const NESTS: [&str; 8] =
    ["saxpy", "relu_quant", "gemm", "gemv", "fir", "conv2d", "horner", "jacobi2d"];

pub(super) fn gains_and_costs(bench: &Bench) -> Result<Vec<Figure>> {
    let program = workspace().join("xtask/bench/searched.c");
    // The whole launch counts, with the cycles that fill and drain it.
    let figure = |name: &str, kernel, size, work: u32, target| {
        let run = simulate(bench, &program, kernel, "full", &["--check"], size)?;
        anyhow::Ok(Figure::new(name, run.cycles / f64::from(work), target))
    };
    let each = |name, kernel, target| figure(name, kernel, ELEMENTS, ELEMENTS, target);
    let mut figures = vec![
        each("Cycles per element, saxpy", "saxpy", 0.4)?,
        each("Cycles per element, a loop without restrict", "blend", 0.6)?,
        each("Cycles per element, integer sum", "total", 0.6)?,
        figure("Cycles per multiply-add, matrix product", "product", SIDE, SIDE.pow(3), 1.0)?,
    ];
    figures.extend(gains(bench)?);
    for (search, target) in [("fast", 10.0), ("full", 100.0)] {
        let times = compile::ratios(bench, search)?.times.into_iter().map(|(_, ratio)| ratio);
        let name = format!("Compile CPU time over clang -O2's, median, `{search}`");
        figures.push(Figure::new(name, median(times), target));
    }
    figures.push(Figure::new("Error of the estimate, median, in percent", errors(bench)?, 15.0));
    Ok(figures)
}

fn gains(bench: &Bench) -> Result<[Figure; 2]> {
    println!("\n{:<18} {:>9} {:>9} {:>9} {:>9}", "Cycles", "off", "fast", "full", "off/full");
    let (mut product, mut slowest) = (1.0, Vec::new());
    for (name, path) in c_files("testdata/kernels/core")? {
        let cycles = |search| Ok(simulate(bench, &path, "kernel", search, &[], 0)?.cycles);
        let [off, fast, full]: [Result<_>; 3] = ["off", "fast", "full"].map(cycles);
        let (off, fast, full) = (off?, fast?, full?);
        println!("{name:<18} {off:>9} {fast:>9} {full:>9} {:>9.2}", off / full);
        if NESTS.contains(&name.as_str()) {
            product *= full / off;
        }
        slowest.push((name, fast.max(full) / off));
    }
    let mean = product.powf(1.0 / NESTS.len() as f64);
    Ok([
        Figure::new("Cycles under `full` over `off`, geometric mean of eight", mean, 0.5),
        Figure::worst("Cycles searched over `off`", &slowest, 1.0),
    ])
}

/// The median over every candidate that `explore` maps for the core programs.
fn errors(bench: &Bench) -> Result<f64> {
    println!("\n{:<18} {:>10} {:>9} {:>9}", "Estimates", "candidates", "median %", "worst %");
    let mut all = Vec::new();
    for (name, path) in c_files("testdata/kernels/core")? {
        let folder = bench.scratch.path().join(format!("{name}.explored"));
        measure(bench.weftc("explore", &path, "kernel", "full").arg("-o").arg(&folder))?;
        let survey: Value = serde_json::from_slice(&fs::read(folder.join("explore.json"))?)?;
        let error = |row: &Value| {
            let measured = row["measured_cycles"].as_f64()?;
            Some(100.0 * (row["estimated_cycles"].as_f64()? - measured).abs() / measured)
        };
        let own: Vec<_> =
            survey["candidates"].as_array().into_iter().flatten().filter_map(error).collect();
        ensure!(!own.is_empty(), "`explore` measured no candidate of `{name}`");
        let (typical, worst) = (median(own.clone()), own.iter().copied().fold(0.0, f64::max));
        println!("{name:<18} {:>10} {typical:>9.1} {worst:>9.1}", own.len());
        all.extend(own);
    }
    Ok(median(all))
}
