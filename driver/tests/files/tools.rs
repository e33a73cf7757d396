//! Finding and running the programs that tests use.

use std::{
    env,
    ffi::OsStr,
    fmt,
    path::PathBuf,
    process::{Command, Output, Stdio},
};

use anyhow::{Context, Result, ensure};

pub(crate) const WEFTC: &str = env!("CARGO_BIN_EXE_weftc");

/// Long enough for any test on a busy machine, so only a hang meets it.
/// A test may have to wait for an RTL model, which under `--full` is that of `default`.
fn time_limit() -> &'static str {
    if is_full() { "1800s" } else { "600s" }
}

const TIMED_OUT: i32 = 124;

/// The reason to skip a test.
#[derive(Debug)]
pub(crate) struct Missing(pub(crate) String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "needs {}", self.0)
    }
}

impl std::error::Error for Missing {}

pub(crate) fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| value == "true" || value == "1")
}

/// Whether the slow variants of tests run too.
pub(crate) fn is_full() -> bool {
    is_set("WEFT_TEST_FULL")
}

/// Finds a tool on `PATH`. LLVM's test tools may carry the suffix of their version.
pub(crate) fn find(tool: &str) -> Result<PathBuf> {
    if tool == "fma" {
        return has_fma().then(PathBuf::new).ok_or(Missing("a processor with FMA".into()).into());
    }
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let names = [format!("{tool}-22"), tool.to_owned()];
    let mut paths =
        names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    Ok(paths.find(|path| path.is_file()).ok_or_else(|| Missing(tool.to_owned()))?)
}

fn has_fma() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::arch::is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    return false;
}

/// A command that has no input and cannot hang.
pub(crate) fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.arg(time_limit()).arg(program).stdin(Stdio::null());
    // Tests share their RTL models, and leave the user's cache alone.
    command.env("WEFT_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub(crate) fn output(command: &mut Command) -> Result<Output> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.code() != Some(TIMED_OUT), "it ran for over {}", time_limit());
    Ok(output)
}

/// Runs a command that must succeed.
pub(crate) fn succeed(command: &mut Command) -> Result<()> {
    let Output { status, stdout, stderr } = output(command)?;
    ensure!(status.success(), "{status}\n{}", String::from_utf8_lossy(&[stdout, stderr].concat()));
    Ok(())
}
