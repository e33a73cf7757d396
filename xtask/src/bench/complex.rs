//! The errors of complex functions, beside those of MLIR's lowering.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Bench, Figure};
use crate::{execute, workspace};

const SAMPLES: &str = "200000";

pub(super) fn against_mlir_opt(bench: &Bench) -> Result<Vec<Figure>> {
    let (inputs, scratch) = (workspace().join("testdata/complex/Inputs"), bench.scratch.path());
    let mut build = Command::new("bash");
    build.arg(inputs.join("expansions.sh")).arg(&bench.weftc).arg(inputs.join("sweep.c"));
    execute(build.current_dir(scratch))?;
    let output = Command::new(scratch.join("expansions")).arg(SAMPLES).output()?;
    ensure!(output.status.success(), "the sweep failed: {}", output.status);

    println!("\nWorst norm-wise error   moderate: Weft, MLIR   whole range: Weft, MLIR");
    let mut ratios = Vec::new();
    for line in String::from_utf8(output.stdout)?.lines() {
        let words: Vec<_> = line.split(' ').collect();
        let (name, errors) = words.split_at_checked(2).context("the sweep printed a short line")?;
        let name = name.join(", f");
        println!("{name:<20}{}", errors.iter().map(|it| format!("{it:>12}")).collect::<String>());
        for pair in errors.chunks_exact(2) {
            let (weft, mlir): (f64, f64) = (pair[0].parse()?, pair[1].parse()?);
            // A NaN stands for an op that MLIR lacks, and two infinite errors are a tie.
            if !mlir.is_nan() {
                ratios.push((name.clone(), if weft == mlir { 1.0 } else { weft / mlir }));
            }
        }
    }
    Ok(vec![Figure::worst("Complex error over mlir-opt's", &ratios, 1.0)])
}
