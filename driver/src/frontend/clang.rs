//! Finding and running clang.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};

use anyhow::{Context, Result, bail};

const OLDEST: u32 = 15;
/// The newest release whose IR the reader is tested against.
const NEWEST_KNOWN: u32 = 22;

/// A clang command without arguments.
pub(crate) fn command() -> Result<Command> {
    static CLANG: OnceLock<Option<PathBuf>> = OnceLock::new();
    let Some(path) = CLANG.get_or_init(find) else {
        bail!(
            "this needs clang {OLDEST} or newer, and none is on PATH\n\
             help: install it (`apt install clang`), or set WEFT_CLANG to its path"
        );
    };
    let mut command = Command::new(path);
    // Stdin belongs to the user's program.
    command.stdin(Stdio::null()).arg("-w");
    Ok(command)
}

/// Runs clang and gives its stdout. `task` completes "clang could not ...".
pub(crate) fn run(command: &mut Command, task: &str) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| {
        format!("cannot run `{}` (WEFT_CLANG chooses the clang)", command.get_program().display())
    })?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        bail!("{}", format!("clang could not {task}\n{messages}").trim_end());
    }
    Ok(output.stdout)
}

fn find() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("WEFT_CLANG").filter(|path| !path.is_empty()) {
        return Some(chosen.into());
    }
    let search_path = env::var_os("PATH")?;
    let entries = env::split_paths(&search_path).flat_map(fs::read_dir).flatten().flatten();
    let named = entries
        .filter(|entry| entry.file_name() == "clang" || version_in(&entry.file_name()).is_some());
    let found = named.map(|entry| entry.path()).filter(|path| path.is_file());
    // The first of the best wins: known releases from the newest down, then all others.
    let ranked = found.filter_map(|path| match version_of(&path) {
        Some(..OLDEST) => None,
        Some(version @ ..=NEWEST_KNOWN) => Some((NEWEST_KNOWN - version, path)),
        Some(version) => Some((version, path)),
        None => Some((NEWEST_KNOWN, path)),
    });
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, path)| path)
}

/// Reads the release from the name, or from that of the file it links to, which spares a process.
fn version_of(path: &Path) -> Option<u32> {
    version_in(path.file_name()?).or_else(|| {
        let target = fs::canonicalize(path).ok()?;
        target.iter().rev().find_map(|part| {
            version_in(part).or_else(|| part.to_str()?.strip_prefix("llvm-")?.parse().ok())
        })
    })
}

fn version_in(name: &OsStr) -> Option<u32> {
    name.to_str()?.strip_prefix("clang-")?.parse().ok()
}
