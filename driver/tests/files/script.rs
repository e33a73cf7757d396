//! RUN lines, in the style of LLVM's lit. Each is one bash command, and every stage must succeed.

use std::{env, ffi::OsString, fs, os::unix::fs::symlink, path::Path};

use anyhow::{Context, Result, ensure};

use crate::{TestFile, tools};

/// `not` wants an orderly refusal: a signal, a panic or a missing command is still a failure.
const PRELUDE: &str = r#"set -o pipefail
not() { "$@"; local s=$?; [ $s -ne 0 ] && [ $s -ne 101 ] && [ $s -lt 126 ]; }
"#;

/// Tools that a RUN line may name without their version.
const UNVERSIONED: [&str; 2] = ["FileCheck", "split-file"];

pub(crate) fn run(test: &TestFile) -> Result<()> {
    let commands = commands(test)?;
    let bin = test.scratch.path().join("bin");
    let path = path_with_weftc(&bin)?;
    for tool in commands.iter().flat_map(|(_, command)| tools_in(command)) {
        let found = tools::find(tool)?;
        if UNVERSIONED.contains(&tool) && !bin.join(tool).exists() {
            symlink(found, bin.join(tool))?;
        }
    }
    for (line, command) in commands {
        let command = substitute(&command, test);
        let mut bash = tools::command("bash");
        bash.args(["-c", &format!("{PRELUDE}{command}")]).env("PATH", &path);
        tools::succeed(bash.current_dir(&test.scratch))
            .with_context(|| format!("{}:{line}: RUN: {command}\nfailed", test.path.display()))?;
    }
    Ok(())
}

/// Makes the folder `bin` with `weftc` in it, and gives a `PATH` that starts there.
pub(crate) fn path_with_weftc(bin: &Path) -> Result<OsString> {
    fs::create_dir(bin)?;
    symlink(tools::WEFTC, bin.join("weftc"))?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths([bin.to_owned()].into_iter().chain(env::split_paths(&inherited)))?)
}

/// Each command with its first line. A final backslash continues it on the next RUN line.
fn commands(test: &TestFile) -> Result<Vec<(usize, String)>> {
    let mut commands: Vec<(usize, String)> = Vec::new();
    for (line, text) in test.directives("RUN") {
        match commands.last_mut() {
            Some((_, open)) if open.ends_with('\\') => open.replace_range(open.len() - 1.., text),
            _ => commands.push((line, text.to_owned())),
        }
    }
    ensure!(commands.iter().all(|(_, command)| !command.ends_with('\\')), "a RUN line has no end");
    Ok(commands)
}

/// The outside tools that a command needs.
fn tools_in(command: &str) -> impl Iterator<Item = &str> {
    let is_versioned = |word: &str| {
        word.rsplit_once('-').is_some_and(|(stem, version)| {
            let is_llvm = ["clang", "flang", "llvm-", "mlir-", "FileCheck"]
                .iter()
                .any(|p| stem.starts_with(p));
            (is_llvm || ["opt", "llc", "lli"].contains(&stem)) && version.parse::<u8>().is_ok()
        })
    };
    let words = command.split([' ', '|', '(', ')', ';', '=']);
    words.filter(move |word| UNVERSIONED.contains(word) || is_versioned(word))
}

/// `%s` is the file, `%S` its folder, `%t` a scratch path and `%%` a percent sign.
fn substitute(command: &str, test: &TestFile) -> String {
    let quoted = |path: &Path| {
        shlex::try_quote(&path.to_string_lossy()).expect("a path has no NUL").into_owned()
    };
    let (file, scratch) = (quoted(&test.path), quoted(&test.scratch.path().join("t")));
    let folder = quoted(test.path.parent().expect("a file is in a folder"));
    let expand =
        |part: &str| part.replace("%s", &file).replace("%S", &folder).replace("%t", &scratch);
    command.split("%%").map(expand).collect::<Vec<_>>().join("%")
}
