//! The cycles of the example permutation's witness.

use std::{fs, process::Command};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Bench, Figure, usage::measure};
use crate::workspace;

/// The permutation has 900 products, in 21 rounds that each wait for the one before.
const TARGET_CYCLES: f64 = 2000.0;

pub(super) fn permutation(bench: &Bench) -> Result<Vec<Figure>> {
    println!(
        "\n{:<25} {:>9} {:>9} {:>9}",
        "Poseidon-style witness", "kernels", "launches", "cycles"
    );
    let (examples, stats) =
        (workspace().join("examples"), bench.scratch.path().join("witness.json"));
    let mut figures = Vec::new();
    for fabric in ["default", "large"] {
        let mut command = Command::new(&bench.weftc);
        command.arg("witness").arg(examples.join("poseidon.llzk"));
        command.arg("--inputs").arg(examples.join("poseidon.json")).arg("--stats").arg(&stats);
        measure(command.args(["--on", "fabric", "--fabric", fabric, "--check", "--quiet"]))?;
        let stats: Value = serde_json::from_slice(&fs::read(&stats)?)?;
        let kernels = stats["kernels"].as_array().context("the stats list no kernels")?;
        let total = |key: &str| {
            let counts = kernels.iter().map(|kernel| kernel[key].as_f64());
            counts.sum::<Option<f64>>().with_context(|| format!("the stats have no `{key}`"))
        };
        let (launches, cycles) = (total("launches")?, total("cycles")?);
        println!("{fabric:<25} {:>9} {launches:>9} {cycles:>9}", kernels.len());
        figures.push(Figure::new(
            format!("Cycles of the permutation on `{fabric}`"),
            cycles,
            TARGET_CYCLES,
        ));
    }
    Ok(figures)
}
