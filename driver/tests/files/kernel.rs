//! Whole programs, which must behave on the Fabric exactly as clang's build of them does.

use std::{
    fs,
    process::{Command, Output},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::{TestFile, tools};

/// A shape, and the flags under which clang makes the same rounding choices.
struct Oracle {
    shape: &'static str,
    flags: &'static [&'static str],
}

const SPLIT: Oracle = Oracle { shape: "split", flags: &["-ffp-contract=off"] };
const FUSED: Oracle = Oracle { shape: "fused", flags: &["-mfma", "-ffp-contract=on"] };

/// Where a program runs. `--check` adds the levels before it, and for `rtl` compares the cycles.
#[derive(Clone, Copy)]
struct Setup<'a> {
    oracle: &'a Oracle,
    fabric: &'a str,
    on: &'a str,
    stalls: bool,
}

pub(crate) fn compare_with_clang(test: &TestFile) -> Result<()> {
    let fabric = test.directives("FABRIC").next().map_or("default", |(_, name)| name);
    let split = Setup { oracle: &SPLIT, fabric, on: "fabric", stalls: false };
    let simulate = |setup| {
        let stats = compare(test, setup)?;
        if let Some((_, bound)) = test.directives("MAX-CYCLES").next() {
            let cycles = cycles(&stats);
            ensure!(cycles <= bound.parse()?, "it took {cycles} cycles, and MAX-CYCLES is {bound}");
        }
        Ok(stats)
    };
    // A kernel with no multiply-add is the same candidate under both shapes.
    let has_shape = simulate(split)?["kernels"].to_string().contains("execution-shape:");
    if has_shape || tools::is_full() {
        tools::find("fma")?;
        simulate(Setup { oracle: &FUSED, ..split })?;
    }
    compare_rtl(test, Setup { on: "rtl", ..split })
}

fn compare_rtl(test: &TestFile, split: Setup) -> Result<()> {
    let is_in = |folder| test.path.parent().is_some_and(|parent| parent.ends_with(folder));
    if !is_in("core") && !is_in("hazards") {
        return Ok(());
    }
    tools::find("verilator")?;
    let exact_then_stalled = |setup: Setup, stalls: bool| {
        let exact = cycles(&compare(test, setup)?);
        if stalls {
            let stalled = cycles(&compare(test, Setup { stalls, ..setup })?);
            ensure!(stalled > exact, "it takes {stalled} cycles with stalls, and {exact} without");
        }
        Ok(())
    };
    if fits_small(test)? {
        exact_then_stalled(Setup { fabric: "small", ..split }, is_in("hazards"))?;
    }
    if tools::is_full() {
        exact_then_stalled(split, true)?;
        compare(test, Setup { oracle: &FUSED, ..split })?;
    }
    Ok(())
}

/// Only a lack of units is an excuse. A kernel that has enough must also be placed and routed.
fn fits_small(test: &TestFile) -> Result<bool> {
    let mut weftc = weftc("compile", test, &SPLIT, "small");
    let output = tools::output(weftc.args(["-o", "small"]))?;
    Ok(!String::from_utf8_lossy(&output.stderr).contains(", `small` has "))
}

fn weftc(subcommand: &str, test: &TestFile, oracle: &Oracle, fabric: &str) -> Command {
    let mut weftc = tools::command(tools::WEFTC);
    weftc.arg(subcommand).arg(&test.path).args(["--kernel", "kernel", "--search", "off"]);
    weftc.args(["--shape", oracle.shape, "--fabric", fabric]).current_dir(&test.scratch);
    weftc
}

/// Gives the statistics of Weft's run.
fn compare(test: &TestFile, setup: Setup) -> Result<Value> {
    let Setup { oracle, fabric, on, stalls } = setup;
    let stalls: &[&str] = if stalls { &["--stalls", "1"] } else { &[] };
    let run = || {
        let expected = native(test, oracle)?;
        let mut weftc = weftc("run", test, oracle, fabric);
        weftc.args(["--on", on, "--check", "--stats", "stats.json"]).args(stalls);
        let Output { status, stdout, stderr } = tools::output(&mut weftc)?;
        let stderr = String::from_utf8_lossy(&stderr);
        ensure!(status == expected.status, "{status}, not {}\n{stderr}", expected.status);
        same_text(&stdout, &expected.stdout)?;

        let stats = fs::read(test.scratch.path().join("stats.json"))?;
        let stats: Value = serde_json::from_slice(&stats)?;
        ensure!(stats["on"] == on && cycles(&stats) > 0, "nothing ran on the Fabric: {stats}");
        Ok(stats)
    };
    let flags =
        format!("--shape {} --fabric {fabric} --on {on} {}", oracle.shape, stalls.join(" "));
    run().with_context(|| format!("under {}", flags.trim_end()))
}

fn cycles(stats: &Value) -> u64 {
    let kernels = stats["kernels"].as_array().into_iter().flatten();
    kernels.filter_map(|kernel| kernel["cycles"].as_u64()).sum()
}

fn native(test: &TestFile, oracle: &Oracle) -> Result<Output> {
    let is_cpp = test.path.extension().is_some_and(|extension| extension == "cpp");
    let binary = test.scratch.path().join("native");
    let mut clang = tools::command(tools::find(if is_cpp { "clang++-22" } else { "clang-22" })?);
    clang.args(["-O1", "-w"]).args(oracle.flags).arg(&test.path).args(["-lm", "-o"]).arg(&binary);
    tools::succeed(&mut clang).context("clang refuses it")?;
    let output = tools::output(tools::command(binary).current_dir(&test.scratch))?;
    ensure!(!output.stdout.is_empty(), "it prints nothing, so there is nothing to compare");
    Ok(output)
}

fn same_text(actual: &[u8], expected: &[u8]) -> Result<()> {
    if actual == expected {
        return Ok(());
    }
    let common = actual.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let index = expected[..common].iter().filter(|&&byte| byte == b'\n').count();
    let line =
        |text| String::from_utf8_lossy(text).lines().nth(index).unwrap_or_default().to_owned();
    bail!("line {} differs\n  weftc: {}\n  clang: {}", index + 1, line(actual), line(expected))
}
