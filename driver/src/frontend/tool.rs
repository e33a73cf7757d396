//! Finding and running clang and flang.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use anyhow::{Context, Result, bail};

use crate::temporary::Scratch;

/// The newest release whose IR the reader is tested against.
const NEWEST_KNOWN: u32 = 22;

pub(crate) static CLANG: Tool = Tool::new(&["clang"], "WEFT_CLANG", 15);
pub(crate) static FLANG: Tool = Tool::new(&["flang", "flang-new"], "WEFT_FLANG", 19);

/// One of LLVM's compilers.
pub(crate) struct Tool {
    /// The usual one first. Each may be followed by a release.
    names: &'static [&'static str],
    /// The environment variable that chooses it.
    variable: &'static str,
    oldest: u32,
    path: OnceLock<Option<PathBuf>>,
}

impl Tool {
    const fn new(names: &'static [&'static str], variable: &'static str, oldest: u32) -> Self {
        Self { names, variable, oldest, path: OnceLock::new() }
    }

    /// A command without arguments.
    pub(crate) fn command(&self) -> Result<Command> {
        let Self { names: [name, ..], variable, oldest, .. } = self else { unreachable!() };
        let Some(path) = self.path.get_or_init(|| self.find()) else {
            bail!(
                "this needs {name} {oldest} or newer, and none is on PATH\n\
                 help: install it (`apt install {name}`), or set {variable} to its path"
            );
        };
        let mut command = Command::new(path);
        command.arg("-w");
        Ok(command)
    }

    /// Runs its command and gives the stdout. `task` completes "clang could not ...".
    pub(crate) fn run(
        &self,
        command: &mut Command,
        scratch: &Scratch,
        task: &str,
    ) -> Result<String> {
        let (name, variable) = (self.names[0], self.variable);
        let output = scratch.run(command).with_context(|| {
            format!(
                "cannot run `{}` ({variable} chooses the {name})",
                command.get_program().display()
            )
        })?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&output.stderr);
            let crash = output.status.code().is_none().then(|| format!(" ({})", output.status));
            let crash = crash.unwrap_or_default();
            bail!("{}", format!("{name} could not {task}{crash}\n{messages}").trim_end());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn find(&self) -> Option<PathBuf> {
        if let Some(chosen) = env::var_os(self.variable).filter(|path| !path.is_empty()) {
            return Some(chosen.into());
        }
        let search_path = env::var_os("PATH")?;
        let entries = env::split_paths(&search_path).flat_map(fs::read_dir).flatten().flatten();
        let is_own = |name: &OsStr| {
            self.names.iter().any(|own| name == *own) || self.version_in(name).is_some()
        };
        let named = entries.filter(|entry| is_own(&entry.file_name()));
        let found = named.map(|entry| entry.path()).filter(|path| path.is_file());
        // The first of the best wins: known releases from the newest down, then all others.
        let ranked = found.filter_map(|path| match self.version_of(&path) {
            Some(version) if version < self.oldest => None,
            Some(version @ ..=NEWEST_KNOWN) => Some((NEWEST_KNOWN - version, path)),
            Some(version) => Some((version, path)),
            None => Some((NEWEST_KNOWN, path)),
        });
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, path)| path)
    }

    /// Reads the release from the name, or from that of the file it links to, which spares a process.
    fn version_of(&self, path: &Path) -> Option<u32> {
        self.version_in(path.file_name()?).or_else(|| {
            let target = fs::canonicalize(path).ok()?;
            target.iter().rev().find_map(|part| {
                self.version_in(part).or_else(|| part.to_str()?.strip_prefix("llvm-")?.parse().ok())
            })
        })
    }

    fn version_in(&self, name: &OsStr) -> Option<u32> {
        let (stem, version) = name.to_str()?.rsplit_once('-')?;
        version.parse().ok().filter(|_| self.names.contains(&stem))
    }
}

/// `path`, spelled so that a compiler takes it for no flag, file of flags or path in the sysroot.
pub(super) fn operand(path: &Path) -> PathBuf {
    let is_misleading = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@' | b'=', ..]);
    Path::new(if is_misleading { "." } else { "" }).join(path)
}
