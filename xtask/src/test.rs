//! `cargo xtask test`: everything that must pass before a change lands.

use std::{env, process::Command};

use anyhow::{Result, ensure};

use crate::{cargo, execute, fuzz};

/// Checks formatting, runs clippy with warnings denied, and runs all tests and a few random programs.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// First install the missing Debian tools, with apt-get
    #[arg(long)]
    install: bool,
    /// Include the slow variants of tests
    #[arg(long)]
    full: bool,
}

/// Each outside tool that tests compare against, and the Debian package that has it.
const TOOLS: &[(&str, &str)] = &[
    ("clang-22", "clang-22"),
    ("clang-15", "clang-15"),
    ("flang-22", "flang-22"),
    ("mlir-opt-22", "mlir-22-tools"),
    ("llvm-as-22", "llvm-22"),
    ("FileCheck-22", "llvm-22-tools"),
    ("verilator", "verilator"),
    ("g++", "g++"),
    ("yosys", "yosys"),
    ("python3", "python3"),
    ("chromium", "chromium"),
    ("dot", "graphviz"),
];

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.install && !missing().is_empty() {
        execute(&mut apt_get(&["update"]))?;
        let packages = missing().into_iter().map(|(_, package)| package);
        execute(apt_get(&["install", "--yes", "--no-install-recommends"]).args(packages))?;
    }
    let missing = missing().iter().map(|(tool, _)| *tool).collect::<Vec<_>>().join(", ");
    let is_ci = env::var_os("CI").is_some_and(|value| value == "true" || value == "1");
    ensure!(missing.is_empty() || !is_ci, "CI skips no test, and these are missing: {missing}");

    execute(&mut cargo("fmt --all --check"))?;
    execute(&mut cargo("clippy --workspace --all-targets --locked -- --deny warnings"))?;
    let mut tests = cargo("test --workspace --locked --no-fail-fast");
    execute(tests.envs(args.full.then_some(("WEFT_TEST_FULL", "1"))))?;
    if is_on_path(fuzz::CLANG) {
        fuzz::check_a_few(args.full)?;
    }
    if !missing.is_empty() {
        eprintln!("skipped the tests that need {missing}; `cargo xtask test --install` gets them");
    }
    Ok(())
}

fn missing() -> Vec<(&'static str, &'static str)> {
    TOOLS.iter().copied().filter(|(tool, _)| !is_on_path(tool)).collect()
}

pub(crate) fn is_on_path(tool: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(tool).is_file())
}

fn apt_get(arguments: &[&str]) -> Command {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]).args(arguments);
    command
}
