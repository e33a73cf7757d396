//! Whole programs, which must behave on the Fabric exactly as clang's build of them does.

use std::{fs, process::Output};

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

pub(crate) fn compare_with_clang(test: &TestFile) -> Result<()> {
    let stats = compare(test, &SPLIT).context("under --shape split")?;
    // A kernel with no multiply-add is the same candidate under both shapes.
    let has_shape = stats["kernels"].to_string().contains("execution-shape:");
    if has_shape || tools::is_set("WEFT_TEST_FULL") {
        tools::find("fma")?;
        compare(test, &FUSED).context("under --shape fused")?;
    }
    Ok(())
}

/// Gives the statistics of Weft's run.
fn compare(test: &TestFile, oracle: &Oracle) -> Result<Value> {
    let expected = native(test, oracle)?;
    let stats_path = test.scratch.path().join("stats.json");
    let fabric = test.directives("FABRIC").next().map_or("default", |(_, name)| name);
    let mut weftc = tools::command(tools::WEFTC);
    weftc.arg("run").arg(&test.path).args(["--kernel", "kernel", "--search", "off", "--check"]);
    weftc.args(["--shape", oracle.shape, "--fabric", fabric, "--stats"]).arg(&stats_path);
    let actual = tools::output(weftc.current_dir(&test.scratch))?;
    let stderr = String::from_utf8_lossy(&actual.stderr);
    ensure!(
        actual.status == expected.status,
        "{}, not {}\n{stderr}",
        actual.status,
        expected.status
    );
    same_text(&actual.stdout, &expected.stdout)?;

    let stats: Value = serde_json::from_slice(&fs::read(stats_path)?)?;
    let kernels = stats["kernels"].as_array().context("the statistics list no kernels")?;
    let cycles: u64 = kernels.iter().filter_map(|kernel| kernel["cycles"].as_u64()).sum();
    ensure!(stats["on"] == "fabric" && cycles > 0, "nothing ran on the Fabric: {stats}");
    if let Some((_, bound)) = test.directives("MAX-CYCLES").next() {
        ensure!(cycles <= bound.parse()?, "it took {cycles} cycles, and MAX-CYCLES is {bound}");
    }
    Ok(stats)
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
