//! Whole programs, which must behave on the Fabric exactly as their native builds do.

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
    stalls: Option<u64>,
    search: Search,
    /// The file's own flags, which `FLAGS` and `ALSO-WITH` give.
    flags: &'a str,
}

#[derive(Clone, Copy)]
enum Search {
    Budget(&'static str),
    /// The seed of a chain of random decisions.
    Random(u32),
}

pub(crate) fn compare_with_native(test: &TestFile) -> Result<()> {
    let always: Vec<_> = test.directives("FLAGS").map(|(_, flags)| flags).collect();
    let always = always.join(" ");
    compare_under(test, &always, 1)?;
    let mut sets = test.directives("ALSO-WITH");
    sets.try_for_each(|(_, more)| compare_under(test, &format!("{always} {more}"), 0))
}

/// `chains` is the number of random chains to try outside a full run.
fn compare_under(test: &TestFile, flags: &str, chains: u32) -> Result<()> {
    let fabric = test.directives("FABRIC").next().map_or("default", |(_, name)| name);
    let search = Search::Budget("off");
    let split = Setup { oracle: &SPLIT, fabric, on: "fabric", stalls: None, search, flags };
    let simulate = |setup| {
        let stats = compare(test, setup)?;
        if let Some((_, bound)) = test.directives("MAX-CYCLES").next() {
            let cycles = cycles(&stats);
            ensure!(cycles <= bound.parse()?, "it took {cycles} cycles, and MAX-CYCLES is {bound}");
        }
        Ok(stats)
    };
    // A kernel with no multiply-add is the same candidate under both shapes.
    let stats = simulate(split)?;
    let mut unsearched = vec![(split, cycles(&stats))];
    if stats["kernels"].to_string().contains("execution-shape:") || tools::is_full() {
        tools::find("fma")?;
        let fused = Setup { oracle: &FUSED, ..split };
        unsearched.push((fused, cycles(&simulate(fused)?)));
    }
    compare_searched(test, &unsearched, chains)?;
    compare_rtl(test, Setup { on: "rtl", ..split })
}

/// The search must not slow a kernel down, and no legal chain of decisions may change its bits.
fn compare_searched(test: &TestFile, unsearched: &[(Setup, u64)], chains: u32) -> Result<()> {
    let (shapes, budgets, chains) = match tools::is_full() {
        true => (unsearched, &["fast", "full"][..], 4),
        false => (&unsearched[..1], &["fast"][..], chains),
    };
    let name = test.path.file_name().unwrap_or_default().as_encoded_bytes();
    let mut seed = name.iter().fold(0, |seed: u32, &byte| seed.wrapping_mul(31) ^ u32::from(byte));
    for &(setup, before) in shapes {
        for &budget in budgets {
            let after = cycles(&compare(test, Setup { search: Search::Budget(budget), ..setup })?);
            ensure!(
                after <= before,
                "it takes {after} cycles under `{budget}`, and {before} under `off`"
            );
        }
        for _ in 0..chains {
            seed = seed.wrapping_add(1);
            compare(test, Setup { search: Search::Random(seed), fabric: "large", ..setup })?;
        }
    }
    Ok(())
}

fn compare_rtl(test: &TestFile, split: Setup) -> Result<()> {
    let is_in = |folder| test.path.parent().is_some_and(|parent| parent.ends_with(folder));
    // `small` has no special math.
    let needs_default = ["math", "complex"].into_iter().any(is_in) && split.fabric == "default";
    if !(["core", "hazards", "half"].into_iter().any(is_in) || (needs_default && tools::is_full()))
    {
        return Ok(());
    }
    tools::find("verilator")?;
    let exact_then_stalled = |setup: Setup, stalls: bool| {
        let exact = cycles(&compare(test, setup)?);
        if !stalls {
            return Ok(());
        }
        // A loop that waits for a recurrence hides every stall but those as it starts and ends.
        for seed in 1..=4 {
            if cycles(&compare(test, Setup { stalls: Some(seed), ..setup })?) > exact {
                return Ok(());
            }
        }
        bail!("it takes {exact} cycles, and no more with stalls")
    };
    if !needs_default && fits(test, Setup { fabric: "small", ..split })? {
        exact_then_stalled(Setup { fabric: "small", ..split }, is_in("hazards"))?;
    }
    if tools::is_full() {
        exact_then_stalled(split, true)?;
        compare(test, Setup { oracle: &FUSED, ..split })?;
        compare(test, Setup { search: Search::Budget("fast"), ..split })?;
        compare(test, Setup { oracle: &FUSED, search: Search::Budget("full"), ..split })?;
    }
    Ok(())
}

/// Only a lack of units is an excuse. A kernel that has enough must also be placed and routed.
fn fits(test: &TestFile, setup: Setup) -> Result<bool> {
    let output = tools::output(weftc("compile", test, setup).args(["-o", setup.fabric]))?;
    Ok(!String::from_utf8_lossy(&output.stderr).contains(&format!(", `{}` has ", setup.fabric)))
}

impl Setup<'_> {
    fn target_flags(&self) -> Vec<String> {
        let shape = self.oracle.shape;
        let own = || self.flags.split_whitespace();
        let value_of = |flag| own().skip_while(|&word| word != flag).nth(1);
        let complex = value_of("--complex").unwrap_or("precise");
        let max_ulp = value_of("--max-ulp");
        let grant = max_ulp.map(|ulps| format!("{{max-ulp={ulps}}}")).unwrap_or_default();
        let (flag, value) = match self.search {
            Search::Budget(budget) => ("--search", budget.to_owned()),
            // What `default` admits is sure to route on `large`, where the chains run.
            Search::Random(seed) => (
                "-p",
                format!(
                    "raise,ownership{{kernel=kernel}},complex{{range={complex}}},execution-shape{{shape={shape}}},\
                     random-chain{{seed={seed} fits=default}},narrowing,special-math{grant}"
                ),
            ),
        };
        ["--shape", shape, "--fabric", self.fabric, flag, &value]
            .into_iter()
            .chain(own())
            .map(str::to_owned)
            .collect()
    }
}

fn weftc(subcommand: &str, test: &TestFile, setup: Setup) -> Command {
    let mut weftc = tools::command(tools::WEFTC);
    weftc.current_dir(&test.scratch);
    weftc.arg(subcommand).arg(&test.path).args(["--kernel", "kernel"]).args(setup.target_flags());
    weftc
}

/// Gives the statistics of Weft's run.
fn compare(test: &TestFile, setup: Setup) -> Result<Value> {
    let Setup { oracle, on, stalls, .. } = setup;
    let mut flags = vec!["--on".to_owned(), on.to_owned()];
    flags.extend(stalls.into_iter().flat_map(|seed| ["--stalls".to_owned(), seed.to_string()]));
    let run = || {
        let expected = native(test, oracle)?;
        let mut weftc = weftc("run", test, setup);
        weftc.args(&flags).args(["--check", "--stats", "stats.json"]);
        let Output { status, stdout, stderr } = tools::output(&mut weftc)?;
        let stderr = String::from_utf8_lossy(&stderr);
        ensure!(status == expected.status, "{status}, not {}\n{stderr}", expected.status);
        same_text(&stdout, &expected.stdout).with_context(|| stderr.into_owned())?;

        let stats = fs::read(test.scratch.path().join("stats.json"))?;
        let stats: Value = serde_json::from_slice(&stats)?;
        ensure!(stats["on"] == on && cycles(&stats) > 0, "nothing ran on the Fabric: {stats}");
        Ok(stats)
    };
    run().with_context(|| format!("under {} {}", setup.target_flags().join(" "), flags.join(" ")))
}

fn cycles(stats: &Value) -> u64 {
    let kernels = stats["kernels"].as_array().into_iter().flatten();
    kernels.filter_map(|kernel| kernel["cycles"].as_u64()).sum()
}

fn native(test: &TestFile, oracle: &Oracle) -> Result<Output> {
    let is_cpp = test.path.extension().is_some_and(|extension| extension == "cpp");
    // Fortran has no multiply-add whose shape is open, so it is split under both.
    let (name, oracle) = match test.is_fortran() {
        true => ("flang-22", &SPLIT),
        false => (if is_cpp { "clang++-22" } else { "clang-22" }, oracle),
    };
    let binary = test.scratch.path().join(oracle.shape);
    let mut compiler = tools::command(tools::find(name)?);
    compiler
        .args(["-O1", "-w"])
        .args(oracle.flags)
        .arg(&test.path)
        .args(["-lm", "-o"])
        .arg(&binary);
    if !binary.exists() {
        tools::succeed(compiler.current_dir(&test.scratch))
            .with_context(|| format!("{name} refuses it"))?;
    }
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
    bail!("line {} differs\n  weftc: {}\n  native: {}", index + 1, line(actual), line(expected))
}
