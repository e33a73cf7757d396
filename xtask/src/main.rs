//! The project's chores: `cargo xtask test`, `bench`, `fuzz`, `bless`, `area` and `sweep`.

mod bench;
mod bless;
mod distribution;
mod fuzz;
mod test;

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Test(test::Args),
    Bench(bench::Args),
    Fuzz(fuzz::Args),
    /// Rewrites the op and pass reference in docs/ from the declarations.
    Bless,
    /// Installs the last commit from Git and from its packages, and runs each outside the checkout.
    Distribution,
    /// Measures the built-in kinds of unit with Yosys, and rewrites the area model.
    Area,
    /// Measures the error of the special-math units, and fails if one misses its tier.
    Sweep {
        /// Such as `exp` or `pow`. The default is all of them.
        functions: Vec<String>,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Bless => bless::reference(),
        Task::Distribution => distribution::run(),
        Task::Area => bless::area_model(),
        Task::Sweep { functions } => sweep(&functions),
        Task::Bench(args) => bench::run(&args),
        Task::Fuzz(args) => fuzz::run(&args),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The sweep is built for this very processor, and so in a folder of its own.
fn sweep(functions: &[String]) -> Result<()> {
    let run = "run --quiet --target-dir target/sweep --package weftc-elementary --example sweep --";
    execute(cargo(run).env("RUSTFLAGS", "-Ctarget-cpu=native").args(functions))
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

fn target_folder() -> PathBuf {
    workspace().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The binary that was given, or else a release build.
fn weftc(given: Option<&Path>) -> Result<PathBuf> {
    if given.is_none() {
        execute(&mut cargo("build --release --locked --package weftc"))?;
    }
    let path = given.map_or_else(|| target_folder().join("release/weftc"), Path::to_owned);
    path.canonicalize().with_context(|| format!("no `{}`", path.display()))
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' ')).current_dir(workspace());
    command
}

/// The command as a shell would show it.
fn spell(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// Runs a command on this terminal. It must succeed.
fn execute(command: &mut Command) -> Result<()> {
    let text = spell(command);
    eprintln!("$ {text}");
    let status = command.status().with_context(|| format!("cannot start `{text}`"))?;
    ensure!(status.success(), "`{text}` failed ({status})");
    Ok(())
}
