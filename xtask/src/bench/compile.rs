//! `weftc compile` from `.ll` to image, beside `clang -O2 -c` on the same source.

use std::process::Command;

use anyhow::Result;

use super::{Bench, Figure, c_files, median, usage::measure};

pub(super) const CLANG: &str = "clang-22";

/// The flags that give the best IR for raising.
const FRONT_END_FLAGS: &str = "-S -emit-llvm -O1 -ffp-contract=on -fno-math-errno -fno-vectorize \
    -fno-slp-vectorize -fno-unroll-loops -gline-tables-only \
    -mllvm -disable-loop-idiom-all -mllvm -inline-threshold=100000";

pub(super) fn against_clang(bench: &Bench) -> Result<Vec<Figure>> {
    let Ratios { times, memories } = ratios(bench, "off")?;
    let time = "Compile CPU time over clang -O2's";
    Ok(vec![
        Figure::new(format!("{time}, median"), median(times.iter().map(|entry| entry.1)), 1.0),
        Figure::worst(time, &times, 10.0),
        Figure::worst("Compile peak memory over clang -O2's", &memories, 1.0),
    ])
}

/// Weft's usage over clang's, for each core program.
pub(super) struct Ratios {
    pub times: Vec<(String, f64)>,
    memories: Vec<(String, f64)>,
}

pub(super) fn ratios(bench: &Bench, search: &str) -> Result<Ratios> {
    println!(
        "\n{:<18} {:>9} {:>9} {:>6} {:>10} {:>10}",
        format!("Compile, {search}"),
        "weftc ms",
        "clang ms",
        "ratio",
        "weftc MiB",
        "clang MiB"
    );
    let (mut times, mut memories) = (Vec::new(), Vec::new());
    for (name, source) in c_files("testdata/kernels/core")? {
        let output = bench.scratch.path().join(&name);
        let clang = |flags: &str, extension: &str| {
            let mut command = Command::new(CLANG);
            command
                .args(flags.split(' '))
                .arg(&source)
                .arg("-o")
                .arg(output.with_extension(extension));
            command
        };
        measure(&mut clang(FRONT_END_FLAGS, "ll"))?;
        let mut weftc = bench.weftc("compile", &output.with_extension("ll"), "kernel", search);
        weftc.arg("-o").arg(&output);
        let (ours, theirs) = bench.side_by_side(weftc, clang("-O2 -c", "o"))?;
        let ratio = ours.milliseconds / theirs.milliseconds;
        println!(
            "{name:<18} {:>9.1} {:>9.1} {ratio:>6.2} {:>10.1} {:>10.1}",
            ours.milliseconds, theirs.milliseconds, ours.mebibytes, theirs.mebibytes
        );
        times.push((name.clone(), ratio));
        memories.push((name, ours.mebibytes / theirs.mebibytes));
    }
    Ok(Ratios { times, memories })
}
