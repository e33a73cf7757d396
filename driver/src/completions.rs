//! `weftc completions`.

use std::{env, path::PathBuf};

use clap::{Arg, ArgAction, Command};
use clap_complete::Shell;
use weftc_passes::StepDef;

/// The script for `shell`. It is for the name that this driver was started by.
pub(crate) fn script(weftc: Command, shell: Shell) -> String {
    let started = PathBuf::from(env::args_os().next().unwrap_or_default());
    let is_plain =
        |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let name = started.file_name().and_then(|name| name.to_str()).filter(is_plain);
    // `opt` makes a flag of each pass before clap sees it.
    let flag = |def: &StepDef| {
        Arg::new(def.name).long(def.name).help(def.description).action(ArgAction::SetTrue)
    };
    let passes = StepDef::all().into_iter().map(flag);
    let mut weftc = weftc.mut_subcommand("opt", |opt| opt.args(passes));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut weftc, name.unwrap_or("weftc"), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
