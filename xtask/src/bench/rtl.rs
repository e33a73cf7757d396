//! The cycle simulator beside Verilator, on the same Fabric, image and input.

use anyhow::{Context, Result, ensure};

use super::{Bench, Figure, fabric::simulate, median};
use crate::workspace;

/// A stream, a recurrence, a nest, and a kernel that fills much of the Fabric.
const PROGRAMS: [&str; 4] = ["saxpy", "crc32", "gemm", "fft"];

pub(super) fn against_verilator(bench: &Bench) -> Result<Vec<Figure>> {
    let run = |program: &str, on| {
        let path = workspace().join(format!("testdata/kernels/core/{program}.c"));
        // These programs choose their own sizes.
        simulate(bench, &path, "kernel", "off", &["--shape", "split", "--on", on], 0)
    };
    println!("\nBuilding the RTL model of `default`, which takes minutes");
    let build = run(PROGRAMS[0], "rtl")?.model_seconds.context("no model was built")?;

    println!("\n{:<24} {:>10} {:>10} {:>8}", "ns a cycle", "simulator", "Verilator", "times");
    let compare = |program: &str| {
        let pairs = (0..bench.runs).map(|_| {
            let (own, peer) = (run(program, "fabric")?, run(program, "rtl")?);
            ensure!(own.cycles == peer.cycles, "`{program}` takes other cycles on `rtl`");
            Ok((own.seconds * 1e9 / own.cycles, peer.seconds * 1e9 / peer.cycles))
        });
        let (own, peer): (Vec<_>, Vec<_>) = pairs.collect::<Result<_>>()?;
        let (own, peer) = (median(own), median(peer));
        println!("{program:<24} {own:>10.0} {peer:>10.0} {:>8.0}", peer / own);
        Ok((program.to_owned(), own / peer))
    };
    let ratios = PROGRAMS.into_iter().map(compare).collect::<Result<Vec<_>>>()?;
    Ok(vec![
        Figure::worst("Simulator time over Verilator's", &ratios, 1.0 / 30.0),
        Figure::new("Minutes to build the RTL model of `default`", build / 60.0, 10.0),
    ])
}
