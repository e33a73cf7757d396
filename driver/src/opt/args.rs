//! The flags of `weftc opt`, which follow those of `mlir-opt`.

use std::{ffi::OsString, path::PathBuf};

use clap::{Args as _, Command, ValueEnum};
use weftc_core::{Diagnostic, Loc, Result, did_you_mean};
use weftc_passes::{Pipeline, Step, StepDef};

/// Run passes on MLIR text or a `.ll` file, and print the result.
///
/// Each pass is also a flag: `--raise`, `--execution-shape=shape=split`. A long flag may have one
/// dash or two.
#[derive(clap::Args)]
#[command(args_override_self = true)]
pub(crate) struct Args {
    /// MLIR text, or LLVM IR if it is named *.ll or *.bc
    #[arg(default_value = "-", value_name = "FILE")]
    pub(super) input: PathBuf,
    /// Where to write the result
    #[arg(short, long, default_value = "-", value_name = "FILE")]
    pub(super) output: PathBuf,
    /// The steps to run, such as 'raise,ownership{kernel=f},execution-shape'
    #[arg(short, long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// What a pass's own flag becomes.
    #[arg(long = STEP_FLAG, hide = true)]
    steps: Vec<String>,
    /// List the passes and generators with their options
    #[arg(long)]
    pub(super) list_passes: bool,
    /// The language of the result [default: llvm for an output named *.ll, else mlir]
    #[arg(long, value_enum)]
    emit: Option<Language>,
    /// Also draw each dataflow graph of the result, for Graphviz
    #[arg(long, value_name = "FILE")]
    pub(super) dot: Option<PathBuf>,
    /// The Fabric that the gate checks against
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    pub(super) fabric: PathBuf,
    /// Head a lone candidate with its identity and decisions too
    #[arg(long)]
    pub(super) print_identity: bool,
    /// Before any step, replace each `include.from` of LLZK with its file
    #[arg(long)]
    pub(super) llzk_inline_includes: bool,
    /// A folder to search for LLZK's includes, after that of the including file
    #[arg(short = 'I', value_name = "DIR")]
    pub(super) include_folders: Vec<PathBuf>,

    /// Treat the parts between marker lines as separate inputs
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = super::SEPARATOR)]
    pub(super) split_input_file: Option<String>,
    /// Succeed only if the errors are those that `expected-error` comments announce
    #[arg(long)]
    pub(super) verify_diagnostics: bool,
    /// Keep ops, types and attributes of unknown dialects
    #[arg(long)]
    pub(super) allow_unregistered_dialect: bool,
    /// Print every op in the generic form
    #[arg(long)]
    pub(super) mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    pub(super) mlir_print_debuginfo: bool,
    /// Print the program to stderr before each step
    #[arg(long)]
    pub(super) mlir_print_ir_before_all: bool,
    /// Print the program to stderr after each step
    #[arg(long)]
    pub(super) mlir_print_ir_after_all: bool,
    /// Print the time that each step took to stderr
    #[arg(long)]
    pub(super) mlir_timing: bool,
    /// Use one thread, as `opt` always does
    #[arg(long)]
    mlir_disable_threading: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Language {
    /// MLIR text
    Mlir,
    /// LLVM IR, for a program in the llvm dialect
    Llvm,
}

const STEP_FLAG: &str = "step";

impl Args {
    pub(super) fn language(&self) -> Language {
        let is_ll = crate::input::has_extension(&self.output, "ll");
        self.emit.unwrap_or(if is_ll { Language::Llvm } else { Language::Mlir })
    }

    pub(crate) fn pipeline(&self) -> Result<Pipeline> {
        let mut pipeline = Pipeline::parse(self.pass_pipeline.as_deref().unwrap_or_default())?;
        for flag in &self.steps {
            let (name, options) = flag.split_once('=').unwrap_or((flag, ""));
            let step = Step::parse(name, options)?;
            if self.pass_pipeline.is_some() {
                let message = format!("`--{name}` cannot be used with a pipeline string");
                return Err(
                    Diagnostic::error(Loc::Unknown, message).with_help("add it to the string")
                );
            }
            pipeline.push(step);
        }
        Ok(pipeline)
    }
}

/// Respells a whole `weftc opt` command line for clap: long flags get two dashes, `=true` and
/// `=false` are resolved, and each pass's flag becomes a step. Other commands are left alone.
pub(crate) fn respell(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = arguments.into_iter();
    let mut respelt: Vec<_> = arguments.by_ref().take(2).collect();
    if respelt.get(1).is_some_and(|command| command == "opt") {
        let mut command = Args::augment_args(Command::new("opt"));
        command.build();
        for argument in arguments.by_ref() {
            match argument.to_str() {
                Some("--") => {
                    respelt.push(argument);
                    break;
                }
                Some(flag) if flag.starts_with('-') && !flag.starts_with("-I") => {
                    respelt.extend(respell_flag(flag, &command))
                }
                _ => respelt.push(argument),
            }
        }
    }
    respelt.extend(arguments);
    respelt
}

fn respell_flag(flag: &str, command: &Command) -> Option<OsString> {
    let bare = flag.trim_start_matches('-');
    let (name, value) = bare.split_once('=').map_or((bare, None), |(name, v)| (name, Some(v)));
    let longs = || command.get_arguments().filter_map(|option| option.get_long());
    if let Some(option) = command.get_arguments().find(|option| option.get_long() == Some(name)) {
        return match value.filter(|_| !option.get_action().takes_values()) {
            Some("false" | "0") => None,
            Some("true" | "1") => Some(format!("--{name}").into()),
            _ => Some(format!("--{bare}").into()),
        };
    }
    // What is neither a pass nor close to a flag is reported as an unknown pass, with its suggestions.
    let is_clap_matter = name.len() <= 1 || did_you_mean(name, longs()).is_some();
    let is_step = StepDef::lookup(name).is_ok() || !is_clap_matter;
    Some(match (is_step, name.len()) {
        (true, _) => format!("--{STEP_FLAG}={bare}").into(),
        (false, 0 | 1) => flag.into(),
        (false, _) => format!("--{bare}").into(),
    })
}
