//! The commands and their exit statuses.

use std::process::ExitCode;

use clap::Parser;

const REFUSED: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Compiles C, C++, LLVM IR and MLIR to the Fabric, a reconfigurable dataflow array.
#[derive(Parser)]
#[command(name = "weftc", version, arg_required_else_help = true)]
pub(crate) enum Command {}

/// Reads the process's arguments. On `--help` or wrong usage, prints and gives the exit status.
pub(crate) fn parse() -> Result<Command, ExitCode> {
    Command::try_parse().map_err(|error| {
        // A closed pipe leaves nowhere to report to.
        let _ = error.print();
        ExitCode::from(if error.use_stderr() { WRONG_USAGE } else { 0 })
    })
}

impl Command {
    pub(crate) fn execute(self) -> anyhow::Result<ExitCode> {
        match self {}
    }

    /// The status with which this command reports an error.
    pub(crate) fn failure_status(&self) -> ExitCode {
        ExitCode::from(REFUSED)
    }
}
