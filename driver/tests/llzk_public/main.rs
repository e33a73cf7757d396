//! LLZK's public test files, from `WEFT_LLZK_TESTS` or `../shared/llzk-tests`, if they are there.

mod monomorphize;
mod round_trip;
mod witness;

use std::{
    env, fs,
    io::{Seek, Write},
    path::PathBuf,
    process::Command,
};

/// A public file, with its path from the folder of them all.
struct PublicFile {
    name: String,
    text: String,
}

impl PublicFile {
    /// Its LLZK modules, from between `// -----` lines and from under `//--- name` headings.
    fn modules(&self) -> impl Iterator<Item = &str> {
        let sections = self.text.split("\n//--- ").enumerate().filter_map(|(index, section)| {
            let (heading, body) =
                if index == 0 { ("", section) } else { section.split_once('\n')? };
            (!heading.trim_end().ends_with(".json")).then_some(body)
        });
        sections.flat_map(|section| section.split("\n// -----"))
    }
}

/// The files in some folders, by name. Without the public files there are none, and it says so.
fn public_files(folders: &[&str]) -> Vec<PublicFile> {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/llzk-tests");
    let root = env::var_os("WEFT_LLZK_TESTS").map_or(beside.into(), PathBuf::from);
    if !root.is_dir() {
        eprintln!("skipped: there is no {}", root.display());
        return Vec::new();
    }
    let mut files = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap) {
            let name = format!("{folder}/{}", entry.file_name().display());
            files.push(PublicFile { name, text: fs::read_to_string(entry.path()).unwrap() });
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}

/// Checks each file, and then fails with all that went wrong.
fn check_each(folders: &[&str], check: impl Fn(&PublicFile) -> Result<(), String>) {
    let failure = |file: &PublicFile| Some(format!("{}: {}", file.name, check(file).err()?));
    let failures: Vec<_> = public_files(folders).iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn weftc(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_weftc"));
    command.arg(subcommand);
    command
}

/// What a command prints for `input`, or what it complains of.
fn pipe(command: &mut Command, input: &str) -> Result<String, String> {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let output = command.stdin(stdin).output().map_err(|error| format!("{command:?}: {error}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

/// Checks `output` against the CHECK lines in `patterns`.
fn file_check(patterns: &str, flags: &[&str], output: &str) -> Result<(), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, patterns).unwrap();
    pipe(Command::new("FileCheck-22").arg(file.path()).args(flags), output).map(drop)
}
