//! Follows a page of the manual as its reader would, in a folder that has only `examples`.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use crate::{script, tools};

/// The built `weftc` stands in for the one that cargo would run. The other cargo commands are
/// this very test run and what `cargo xtask distribution` tests.
const PRELUDE: &str = r#"set -o pipefail
exec 2>&1
cargo() {
  case "$1 $2 $3" in
    "run --release --") weftc "${@:4}" ;;
    "install --locked --path" | "xtask test ") ;;
    *) echo "the manual's test does not know: cargo $*"; return 1 ;;
  esac
}
"#;

/// What a fenced block asks of the reader.
enum Step<'a> {
    /// Source code whose first line is a comment with its file's name.
    Save { name: &'a str, text: &'a str },
    /// A line of an `sh` block, or a `$` line of a `console` block with what it prints.
    Run { command: &'a str, shown: Option<&'a str> },
}

pub(crate) fn follow(page: &Path) -> Result<()> {
    tools::find("clang")?;
    let text = fs::read_to_string(page)?;
    let steps = steps(&text);
    ensure!(steps.iter().any(|step| matches!(step, Step::Run { .. })), "it has no command");
    let scratch = tempfile::tempdir()?;
    symlink(PathBuf::from("../examples").canonicalize()?, scratch.path().join("examples"))?;
    let path = script::path_with_weftc(&scratch.path().join("bin"))?;
    for step in steps {
        match step {
            Step::Save { name, text } => fs::write(scratch.path().join(name), text)?,
            Step::Run { command, shown } => {
                if command.contains("--on rtl") {
                    tools::find("verilator")?;
                }
                let mut bash = tools::command("bash");
                bash.args(["-c", &format!("{PRELUDE}{command}")]).env("PATH", &path);
                let output = tools::output(bash.current_dir(&scratch))?;
                compare(output.status.success(), &String::from_utf8_lossy(&output.stdout), shown)
                    .with_context(|| format!("{}: $ {command}", page.display()))?;
            }
        }
    }
    Ok(())
}

fn steps(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for (language, text) in page.split("```").skip(1).step_by(2).filter_map(|b| b.split_once('\n'))
    {
        match language {
            "sh" => steps.extend(text.lines().map(|command| Step::Run { command, shown: None })),
            "console" => {
                steps.extend(text.trim_start_matches("$ ").split("\n$ ").map(|exchange| {
                    let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                    Step::Run { command, shown: Some(shown) }
                }))
            }
            _ => {
                let name = text.lines().next().and_then(|line| line.strip_prefix("// "));
                let name = name.filter(|name| !name.contains(' '));
                steps.extend(name.map(|name| Step::Save { name, text }));
            }
        }
    }
    steps
}

/// A command fails just if the page shows an error. In what it shows, `...` stands for any text.
fn compare(succeeded: bool, printed: &str, shown: Option<&str>) -> Result<()> {
    let shows_error = shown.is_some_and(|text| text.contains("error:"));
    let outcome = if succeeded { "succeeded" } else { "failed" };
    ensure!(succeeded != shows_error, "it {outcome}:\n{printed}");
    let Some(shown) = shown else { return Ok(()) };
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts: Vec<_> = shown.split("...").map(|part| regex_lite::escape(&words(part))).collect();
    let pattern = Regex::new(&format!("^{}$", parts.join(".*")))?;
    ensure!(pattern.is_match(&words(printed)), "the page shows\n{shown}\nbut it prints\n{printed}");
    Ok(())
}
