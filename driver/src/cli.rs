//! The commands and their exit statuses.

use std::{env, process::ExitCode};

use clap::{CommandFactory, Parser, error::ErrorKind};

use crate::{advice, compile, completions, explore, fabric, opt, output, reference, run, witness};

pub(crate) const REFUSED: u8 = 1;
pub(crate) const WRONG_USAGE: u8 = 2;
/// Under `run` the low statuses belong to the program, as they do under `env` and `timeout`.
pub(crate) const RUN_FAILED: u8 = 125;

/// Compiles C, C++, Fortran, LLVM IR and MLIR to the Fabric, a reconfigurable dataflow array.
#[derive(Parser)]
#[command(
    name = "weftc",
    version,
    arg_required_else_help = true,
    after_help = "\
Examples:
  weftc run saxpy.c --kernel saxpy --check
  weftc compile saxpy.c --kernel saxpy -o out
  weftc fabric list"
)]
pub(crate) enum Command {
    /// Run a program, with its kernels on the simulated Fabric
    #[command(after_help = "\
Stdin, stdout, stderr and the exit status are the program's. Weft's own failure exits 125.

Examples:
  weftc run saxpy.c --kernel saxpy --check
  weftc run main.cpp filter.cpp --kernel dsp::fir --shape split --stats stats.json -- input.wav
  weftc run saxpy.c --kernel saxpy --report saxpy.html --trace saxpy.json
  weftc run saxpy.c --kernel saxpy --fabric small --on rtl --waves saxpy.vcd
  weftc run dot.mlir --entry dot --arg x.npy --arg y.npy --on dataflow")]
    Run(run::Args),
    /// Place and route kernels, and write their configuration images
    #[command(after_help = "\
Examples:
  weftc compile saxpy.c --kernel saxpy -o out
  weftc compile fft.ll --kernel forward --kernel inverse --fabric large -o out --dot fft.dot
  weftc compile saxpy.c --replay out/manifest.json -o again")]
    Compile(compile::Args),
    /// List the candidates, with their cycles, their area and why each was dropped
    #[command(after_help = "\
The program runs once, with its stdout discarded, and each mapped candidate is measured on its launches.

Examples:
  weftc explore gemm.c --kernel gemm
  weftc explore gemm.c --kernel gemm --search full --fabric small --fabric default -o found
  weftc explore dot.mlir --entry dot --arg x.npy --arg y.npy")]
    Explore(explore::Args),
    #[command(after_help = "\
Examples:
  weftc opt kernel.ll --raise
  weftc opt kernel.mlir -p 'raise,ownership{kernel=f},execution-shape{shape=split}' -o split.mlir
  weftc opt --list-passes")]
    Opt(opt::Args),
    /// Compute the public outputs of an LLZK circuit, and print them as JSON
    #[command(after_help = "\
Inputs are JSON numbers or decimal strings, as in {\"x\": 3, \"row\": [1, \"2\"]}.

Examples:
  weftc witness circuit.llzk --inputs inputs.json
  weftc witness circuit.llzk --inputs inputs.json --field bn254 --check
  weftc witness circuit.llzk --inputs inputs.json --on fabric --stats stats.json")]
    Witness(witness::Args),
    /// List, describe and make Fabrics, and write them as SystemVerilog
    #[command(
        subcommand,
        after_help = "\
Examples:
  weftc fabric list
  weftc fabric show small
  weftc fabric new --name wide --rows 4 --columns 12 --topology torus -o wide.mlir
  weftc fabric rtl small -o rtl"
    )]
    Fabric(fabric::Command),
    /// Print the reference for this driver's ops or passes, as Markdown
    #[command(after_help = "Examples:\n  weftc reference ops\n  weftc reference passes")]
    Reference { page: reference::Page },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "\
Examples:
  weftc completions bash > ~/.local/share/bash-completion/completions/weftc
  weftc completions zsh > ~/.zfunc/_weftc
  weftc completions fish > ~/.config/fish/completions/weftc.fish")]
    Completions { shell: clap_complete::Shell },
}

/// Reads the process's arguments. On `--help` or wrong usage, prints and gives the exit status.
pub(crate) fn parse() -> Result<Command, ExitCode> {
    Command::try_parse_from(opt::respell(env::args_os()))
        .and_then(Command::with_one_fabric)
        .map_err(|mut error| {
            let command = env::args_os().nth(1).unwrap_or_default();
            advice::add(&mut error, &Command::command(), &command.to_string_lossy());
            // A closed pipe leaves nowhere to report to.
            let _ = error.print();
            let failure = if command == "run" { RUN_FAILED } else { WRONG_USAGE };
            ExitCode::from(if error.use_stderr() { failure } else { 0 })
        })
}

impl Command {
    pub(crate) fn execute(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Run(args) => args.execute(),
            Self::Compile(args) => args.execute().map(|()| ExitCode::SUCCESS),
            Self::Explore(args) => args.execute().map(|()| ExitCode::SUCCESS),
            Self::Reference { page } => output::print(&page.text()).map(|()| ExitCode::SUCCESS),
            Self::Completions { shell } => {
                output::print(&completions::script(Self::command(), shell))
                    .map(|()| ExitCode::SUCCESS)
            }
            Self::Opt(args) => opt::run(&args),
            Self::Witness(args) => args.execute().map(|()| ExitCode::SUCCESS),
            Self::Fabric(command) => command.execute().map(|()| ExitCode::SUCCESS),
        }
    }

    /// The status with which this command reports an error.
    pub(crate) fn failure_status(&self) -> ExitCode {
        ExitCode::from(if matches!(self, Self::Run(_)) { RUN_FAILED } else { REFUSED })
    }

    fn with_one_fabric(self) -> Result<Self, clap::Error> {
        let name = match &self {
            Self::Run(args) if args.target.names_several_fabrics() => "run",
            Self::Compile(args) if args.target.names_several_fabrics() => "compile",
            _ => return Ok(self),
        };
        let mut weftc = Self::command();
        weftc.build();
        let command = weftc.find_subcommand_mut(name).expect("it has just been parsed");
        let message = "only `weftc explore` takes several `--fabric`s";
        Err(command.error(ErrorKind::ArgumentConflict, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command, path: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let (_, examples) = help.split_once("Examples:\n").unwrap_or_default();
        assert!(!examples.is_empty(), "`{path} --help` has no examples");
        for example in examples.lines().map(str::trim) {
            assert!(example.starts_with(path), "`{example}` is no example of `{path}`");
            let words = shlex::split(example).expect("its quotes are closed").into_iter();
            let words = words.take_while(|word| !["|", ">"].contains(&word.as_str()));
            let parsed = Command::try_parse_from(opt::respell(words.map(Into::into)));
            match parsed.and_then(Command::with_one_fabric) {
                Ok(Command::Opt(args)) => drop(args.pipeline().expect(example)),
                Ok(_) => {}
                Err(error) => panic!("{example}\n{error}"),
            }
        }
        for inner in command.get_subcommands() {
            check_examples(inner, &format!("{path} {}", inner.get_name()));
        }
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        check_examples(&Command::command(), "weftc");
    }
}
