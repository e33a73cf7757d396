//! `weftc opt` with no pass: reading, verifying and printing MLIR.

use std::{fmt::Write, fs, path::Path, process::Command};

use anyhow::Result;

use super::{Bench, Figure, c_files, compile::CLANG, usage::measure};

const CORPUS_BYTES: usize = 10_000_000;
/// The size of the smaller input of each shape; the larger has ten times as much.
const ITEMS: usize = 20_000;

type Shape = fn(usize) -> String;

const SHAPES: [(&str, Shape); 3] =
    [("many functions", many_functions), ("one long block", long_block), ("many uses", many_uses)];

pub(super) fn against_mlir_opt(bench: &Bench) -> Result<Vec<Figure>> {
    let (input, output) =
        (bench.scratch.path().join("in.mlir"), bench.scratch.path().join("out.mlir"));
    let opt = |mut command: Command, input: &Path| {
        command.arg("--mlir-disable-threading").arg(input).arg("-o").arg(&output);
        command
    };
    let weftc = |input: &Path| {
        let mut command = Command::new(&bench.weftc);
        command.arg("opt");
        opt(command, input)
    };

    println!(
        "\n{:<22} {:>9} {:>12} {:>10} {:>13}",
        "10 MB of kernels", "weftc ms", "mlir-opt ms", "weftc MiB", "mlir-opt MiB"
    );
    let mut figures = Vec::new();
    for flags in ["-O2", "-O2 -g"] {
        fs::write(&input, corpus(bench, flags)?)?;
        let (ours, theirs) =
            bench.side_by_side(weftc(&input), opt(Command::new("mlir-opt-22"), &input))?;
        println!(
            "{flags:<22} {:>9.1} {:>12.1} {:>10.1} {:>13.1}",
            ours.milliseconds, theirs.milliseconds, ours.mebibytes, theirs.mebibytes
        );
        figures.push(Figure::new(
            format!("MLIR text CPU time over mlir-opt's, {flags}"),
            ours.milliseconds / theirs.milliseconds,
            0.5,
        ));
        figures.push(Figure::new(
            format!("MLIR text peak memory over mlir-opt's, {flags}"),
            ours.mebibytes / theirs.mebibytes,
            1.3,
        ));
    }

    let tenfold = bench.scratch.path().join("tenfold.mlir");
    for (name, shape) in SHAPES {
        fs::write(&input, shape(ITEMS))?;
        fs::write(&tenfold, shape(10 * ITEMS))?;
        let (small, large) = bench.side_by_side(weftc(&input), weftc(&tenfold))?;
        let growth = large.milliseconds / small.milliseconds;
        figures.push(Figure::new(
            format!("MLIR text time for ten times the input, {name}"),
            growth,
            13.0,
        ));
    }
    Ok(figures)
}

/// The core kernels as MLIR's importer gives them, each in a module of its own, over and over.
fn corpus(bench: &Bench, flags: &str) -> Result<String> {
    let (ll, mlir) =
        (bench.scratch.path().join("kernel.ll"), bench.scratch.path().join("kernel.mlir"));
    let mut kernels = Vec::new();
    for (_, source) in c_files("testdata/kernels/core")? {
        measure(
            Command::new(CLANG)
                .args(flags.split(' '))
                .args(["-S", "-emit-llvm"])
                .arg(source)
                .arg("-o")
                .arg(&ll),
        )?;
        measure(
            Command::new("mlir-translate-22").arg("--import-llvm").arg(&ll).arg("-o").arg(&mlir),
        )?;
        kernels.push(fs::read_to_string(&mlir)?);
    }
    let mut corpus = String::new();
    for (copy, kernel) in kernels.iter().cycle().enumerate() {
        if corpus.len() >= CORPUS_BYTES {
            break;
        }
        corpus += &with_own_aliases(kernel, copy);
    }
    Ok(corpus)
}

/// Renames aliases and distinct attributes, so that copies share no more than real modules would.
fn with_own_aliases(module: &str, copy: usize) -> String {
    let module = module.replace("distinct[", &format!("distinct[{}000", copy + 1));
    let mut pieces = module.split('#');
    let mut renamed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_name = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_alias =
            piece.starts_with(|c: char| c.is_ascii_alphabetic()) && !after_name.starts_with('.');
        let _ = if is_alias {
            write!(renamed, "#m{copy}_{piece}")
        } else {
            write!(renamed, "#{piece}")
        };
    }
    renamed
}

fn many_functions(count: usize) -> String {
    let function = |n: usize| {
        let callee = n.saturating_sub(1);
        format!(
            "func.func @f{n}(%a: i32) -> i32 {{\n  %r = call @f{callee}(%a) : (i32) -> i32\n  return %r : i32\n}}\n"
        )
    };
    (0..count).map(function).collect()
}

fn long_block(count: usize) -> String {
    additions(count, |n| n)
}

fn many_uses(count: usize) -> String {
    additions(count, |_| 0)
}

/// A block in which each addition doubles the value that `source` picks.
fn additions(count: usize, source: fn(usize) -> usize) -> String {
    let add = |n: usize| format!("  %v{} = arith.addi %v{1}, %v{1} : i32\n", n + 1, source(n));
    let body: String = (0..count).map(add).collect();
    format!("func.func @f(%v0: i32) -> i32 {{\n{body}  return %v{count} : i32\n}}\n")
}
