//! Tips for the mistakes on a command line that clap has none for, or a misleading one.

use std::path::Path;

use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

/// The commands that take a program.
const COMPILING: [&str; 3] = ["run", "compile", "explore"];

/// `command` is the first word after `weftc`.
pub(crate) fn add(error: &mut Error, weftc: &clap::Command, command: &str) {
    let word = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let has = |kind| error.get(kind).is_some();
    let tip = match error.kind() {
        ErrorKind::InvalidSubcommand if !has(ContextKind::SuggestedSubcommand) => {
            for_command(&word(ContextKind::InvalidSubcommand), weftc, command)
        }
        ErrorKind::UnknownArgument if has(ContextKind::SuggestedArg) => None,
        ErrorKind::UnknownArgument => for_flag(&word(ContextKind::InvalidArg), command),
        _ => return,
    };
    // Clap's own tip is to put the word after `--`.
    error.remove(ContextKind::Suggested);
    if let Some(tip) = tip {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
}

fn for_command(typed: &str, weftc: &clap::Command, command: &str) -> Option<String> {
    let parent = weftc.find_subcommand(command);
    let known = parent.unwrap_or(weftc).get_subcommands().map(clap::Command::get_name);
    weftc_core::did_you_mean(typed, known).or_else(|| match parent {
        Some(_) => Some(format!("to describe a Fabric, use `weftc fabric show {typed}`")),
        None => Path::new(typed).is_file().then(|| format!("to run it, use `weftc run {typed}`")),
    })
}

fn for_flag(flag: &str, command: &str) -> Option<String> {
    let tip = match flag {
        _ if !COMPILING.contains(&command) => return None,
        "-k" | "--entry" | "--function" => "name a function with `--kernel NAME`".to_owned(),
        "-o" | "--output" => "`weftc compile` writes the images".to_owned(),
        "-O" | "-W" | "-g" | "-f" | "-m" | "-s" | "-L" | "-U" => {
            "of clang's flags, Weft takes -I, -D and -l; for others, give it the `.ll` of `clang -S -emit-llvm`"
                .to_owned()
        }
        _ if command == "compile" => return None,
        _ => format!("to pass it to the program, write `-- {flag}`"),
    };
    Some(tip)
}
