//! What the proofs about narrowings to f16 save.

use anyhow::Result;

use super::{Bench, Figure, c_files, fabric::simulate};

/// Each program runs under the pipeline that the flags stand for, and under that without `narrowing`.
pub(super) fn savings(bench: &Bench) -> Result<Vec<Figure>> {
    println!(
        "\n{:<25} {:>9} {:>9} {:>9} {:>9}",
        "Without, with `narrowing`", "units", "units", "cycles", "cycles"
    );
    let (mut units, mut cycles) = (1.0f64, Vec::new());
    for (name, path) in c_files("testdata/kernels/half")? {
        for (search, step) in [("off", ""), ("fast", "search,")] {
            let bare =
                format!("raise,ownership{{kernel=kernel}},execution-shape,{step}special-math");
            let without = simulate(bench, &path, "kernel", search, &["--check", "-p", &bare], 0)?;
            let with = simulate(bench, &path, "kernel", search, &["--check"], 0)?;
            let name = format!("{name}, {search}");
            println!(
                "{name:<25} {:>9} {:>9} {:>9} {:>9}",
                without.actors, with.actors, without.cycles, with.cycles
            );
            // A search spends what it saves on more lanes.
            if search == "off" {
                units = units.min(with.actors / without.actors);
            }
            cycles.push((name, with.cycles / without.cycles));
        }
    }
    Ok(vec![
        Figure::new("Units with `narrowing` over without, best", units, 0.9),
        Figure::worst("Cycles with `narrowing` over without", &cycles, 1.0),
    ])
}
