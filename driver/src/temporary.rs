//! Files, folders and tools that end when their handle is dropped, or when a signal ends Weft.

use std::{
    env, fs, io,
    os::unix::{fs::DirBuilderExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};

/// A path that is removed when this is dropped. To keep a file, rename it.
pub(crate) struct Temporary(PathBuf);

type Remove = fn(&Path) -> io::Result<()>;

/// All that a signal must end.
struct Live {
    paths: Vec<(PathBuf, Remove)>,
    /// Each leads a process group, with whatever it has started.
    tools: Vec<u32>,
}

fn live() -> MutexGuard<'static, Live> {
    static LIVE: Mutex<Live> = Mutex::new(Live { paths: Vec::new(), tools: Vec::new() });
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends all that is temporary. Any thread that comes here afterwards waits for the process's end.
#[allow(unsafe_code)]
pub(crate) fn abandon() {
    let live = live();
    for &tool in &live.tools {
        // SAFETY: it takes no pointer.
        unsafe { libc::killpg(tool as i32, libc::SIGKILL) };
    }
    for (path, remove) in live.paths.iter().rev() {
        // A tool that is dying can still add a file.
        let _ = remove(path).or_else(|_| remove(path));
    }
    std::mem::forget(live);
}

impl Temporary {
    fn new(make: impl FnOnce() -> io::Result<PathBuf>, remove: Remove) -> io::Result<Self> {
        let mut live = live();
        let path = make()?;
        live.paths.push((path.clone(), remove));
        Ok(Self(path))
    }

    /// Gives a new name in `folder` to what `create` makes.
    fn named_in(
        folder: &Path,
        prefix: &str,
        create: fn(&Path) -> io::Result<()>,
        remove: Remove,
    ) -> io::Result<Self> {
        let make = || {
            let made = tempfile::Builder::new().prefix(prefix).make_in(folder, create)?;
            Ok(made.into_temp_path().keep()?)
        };
        Self::new(make, remove)
    }

    /// An empty file.
    pub(crate) fn file_in(folder: &Path) -> io::Result<Self> {
        let create = |path: &Path| fs::File::create_new(path).map(drop);
        Self::named_in(folder, ".weftc", create, |path| fs::remove_file(path))
    }

    /// A new folder, which stays if it has been filled.
    pub(crate) fn while_empty(path: &Path) -> io::Result<Self> {
        Self::new(|| fs::create_dir(path).map(|()| path.to_owned()), |path| fs::remove_dir(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        for (path, remove) in live().paths.extract_if(.., |(path, _)| *path == self.0) {
            // What stays costs only space.
            let _ = remove(&path);
        }
    }
}

/// A folder in which tools work.
pub(crate) struct Scratch(Temporary);

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let root = Some(env::temp_dir()).filter(|root| !root.as_os_str().is_empty());
        let root = root.unwrap_or_else(|| "/tmp".into());
        Self::within(&root, "weftc").with_context(|| {
            format!("cannot make a temporary folder in `{}` (TMPDIR chooses where)", root.display())
        })
    }

    pub(crate) fn within(root: &Path, prefix: &str) -> io::Result<Self> {
        let create = |path: &Path| fs::DirBuilder::new().mode(0o700).create(path);
        Temporary::named_in(root, prefix, create, |path| fs::remove_dir_all(path)).map(Self)
    }

    /// It is absolute, so no tool takes it for a flag.
    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and gives its path.
    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path().join(name);
        fs::write(&path, bytes)
            .with_context(|| format!("cannot write the temporary file `{}`", path.display()))?;
        Ok(path)
    }

    /// Runs a tool to its end.
    pub(crate) fn run(&self, tool: &mut Command) -> io::Result<Output> {
        tool.process_group(0).env("TMPDIR", self.path());
        // Stdin belongs to the user's program.
        tool.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = {
            let mut live = live();
            tool.spawn().inspect(|child| live.tools.push(child.id()))?
        };
        let id = child.id();
        let output = child.wait_with_output();
        live().tools.retain(|&tool| tool != id);
        output
    }
}
