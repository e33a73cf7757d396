//! Files, folders and tools that end when Weft does, however that happens.
//!
//! Each goes when its handle is dropped, or on a signal that can be caught. Against SIGKILL and
//! crashes, one that lasts long has a watcher: a shell that waits for Weft's end of a pipe to close.

use std::{
    env, fs, io,
    os::unix::{fs::DirBuilderExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};

/// It leads a process group of its own, which the tools join. `$1` is the path.
const WATCHER: &str = r#"trap '' TERM; read _; kill -TERM 0; command -p rm -rf -- "$1""#;

/// A path that is removed when this is dropped. To keep a file, rename it.
pub(crate) struct Temporary(PathBuf);

struct Entry {
    path: PathBuf,
    remove: fn(&Path) -> io::Result<()>,
    watcher: Option<Child>,
}

/// Whoever holds this is not interrupted.
fn entries() -> MutexGuard<'static, Vec<Entry>> {
    static ENTRIES: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
    ENTRIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` to its end before any signal takes effect. It may not make or drop a [`Temporary`].
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _entries = entries();
    work()
}

/// Ends all that is temporary. Any thread that comes here afterwards waits for the process's end.
pub(crate) fn abandon() {
    let mut entries = entries();
    entries.drain(..).rev().for_each(Entry::end);
    std::mem::forget(entries);
}

impl Temporary {
    fn new(
        make: impl FnOnce() -> io::Result<PathBuf>,
        remove: fn(&Path) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut entries = entries();
        let path = make()?;
        entries.push(Entry { path: path.clone(), remove, watcher: None });
        Ok(Self(path))
    }

    /// Gives a new name in `folder` to what `create` makes.
    fn named_in(
        folder: &Path,
        prefix: &str,
        create: fn(&Path) -> io::Result<()>,
        remove: fn(&Path) -> io::Result<()>,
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

    /// Has it removed even if Weft is killed, and gives the watcher's process group.
    pub(crate) fn watch(&self) -> io::Result<i32> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHER, "weftc-watcher"]).arg(&self.0).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut entries = entries();
        let unstarted = |error| io::Error::other(format!("cannot run `/bin/sh`: {error}"));
        let watcher = shell.spawn().map_err(unstarted)?;
        let entry = entries.iter_mut().find(|entry| entry.path == self.0);
        Ok(entry.expect("it has a handle").watcher.insert(watcher).id() as i32)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        entries().extract_if(.., |entry| entry.path == self.0).for_each(Entry::end);
    }
}

impl Entry {
    #[allow(unsafe_code)]
    fn end(self) {
        if let Some(mut watcher) = self.watcher {
            // SAFETY: it takes no pointer. The group is still the watcher's, which is not yet reaped.
            unsafe { libc::killpg(watcher.id() as i32, libc::SIGKILL) };
            let _ = watcher.wait();
        }
        // A tool that is dying can still add a file. What stays after all costs only space.
        let _ = (self.remove)(&self.path).or_else(|_| (self.remove)(&self.path));
    }
}

/// A folder in which tools work. They, and whatever they start, end with it.
pub(crate) struct Scratch {
    folder: Temporary,
    group: i32,
}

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
        let folder = Temporary::named_in(root, prefix, create, |path| fs::remove_dir_all(path))?;
        Ok(Self { group: folder.watch()?, folder })
    }

    /// It is absolute, so no tool takes it for a flag.
    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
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
        tool.process_group(self.group).env("TMPDIR", self.path());
        // Stdin belongs to the user's program.
        tool.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        uninterrupted(|| tool.spawn())?.wait_with_output()
    }
}
