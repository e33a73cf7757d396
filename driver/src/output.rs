//! Output that appears whole or not at all.
//!
//! A command's files wait beside their places. [`commit`] puts them all there once the command has
//! succeeded, so one that fails or is interrupted changes nothing.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    mem,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{input, temporary::Temporary};

/// Each file's path within a folder, and its contents.
pub(crate) type Files = Vec<(PathBuf, Vec<u8>)>;

const STDOUT: &str = "-";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// What the command has written so far. The files go before the folders that hold them.
#[derive(Default)]
struct Pending {
    files: Vec<Staged>,
    stale: Vec<PathBuf>,
    /// The innermost first.
    new_folders: Vec<Temporary>,
}

fn pending() -> MutexGuard<'static, Pending> {
    static PENDING: Mutex<Pending> =
        Mutex::new(Pending { files: Vec::new(), stale: Vec::new(), new_folders: Vec::new() });
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn print(text: &str) -> Result<()> {
    to_stdout(text.as_bytes())
}

/// Whether the output that a flag names takes the place of what the command would print.
pub(crate) fn takes_stdout(path: Option<&Path>) -> bool {
    path.is_some_and(|path| path == STDOUT)
}

fn to_stdout(bytes: &[u8]) -> Result<()> {
    send(io::stdout().lock(), bytes).context("cannot write to stdout")
}

/// A reader that has seen enough, such as `head`, is no error.
fn send(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Has [`commit`] replace one file. A stream is written at once.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if path == STDOUT {
        return to_stdout(bytes);
    }
    let staged = Staged::new(path)?;
    staged.open().and_then(|file| send(file, bytes)).with_context(|| unwritable(path))?;
    pending().files.push(staged);
    Ok(())
}

/// Refuses now, before long work, a path that [`write_file`] would refuse after it.
pub(crate) fn check(path: &Path) -> Result<()> {
    Staged::new(path).map(drop)
}

/// Has [`commit`] replace files under `folder`, which need not exist.
pub(crate) fn write_folder(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        make_folder(parent(&path)).with_context(|| unwritable(&path))?;
        write_file(&path, bytes)?;
    }
    Ok(())
}

/// Has [`commit`] remove the file at this real path, and the folders that are then empty, unless
/// the command has read it or writes it anew.
pub(crate) fn remove_stale(path: PathBuf) {
    pending().stale.push(path);
}

/// Puts all that the command has written in its place.
pub(crate) fn commit() -> Result<()> {
    let Pending { files, stale, .. } = &mem::take(&mut *pending());
    files.iter().try_for_each(Staged::commit)?;
    let is_written = |path: &PathBuf| files.iter().any(|file| file.destination == *path);
    for path in stale.iter().filter(|path| !is_written(path) && input::same_as(path).is_none()) {
        fs::remove_file(path)
            .with_context(|| format!("cannot remove the stale `{}`", path.display()))?;
        // This stops, as it should, at a folder that holds anything else.
        let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
    }
    Ok(())
}

/// Forgets all that the command has written.
pub(crate) fn discard() {
    drop(mem::take(&mut *pending()));
}

/// A file's next contents, waiting beside it. Whoever fills one while the command runs commits it.
pub(crate) struct Staged {
    /// A stream has none, as it cannot be replaced by renaming.
    file: Option<Temporary>,
    destination: PathBuf,
}

impl Staged {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let path = if path == STDOUT { Path::new("/dev/stdout") } else { path };
        if is_stream(path) {
            return Ok(Self { file: None, destination: path.to_owned() });
        }
        Self::beside(path).with_context(|| unwritable(path))
    }

    fn beside(path: &Path) -> Result<Self> {
        let destination = real_path(path)?;
        ensure!(!destination.is_dir(), "it is a folder");
        if let Some(input) = input::same_as(&destination) {
            bail!("it is the input `{input}`\nhelp: write to another place");
        }
        let is_taken = pending().files.iter().any(|file| file.destination == destination);
        ensure!(!is_taken, "another output goes there");
        let file = Temporary::file_in(parent(&destination))?;
        if let Ok(old) = fs::metadata(&destination) {
            // It has yet to be written, even if the old one is read-only.
            let mode = old.permissions().mode() | 0o200;
            // Some file systems have no permissions.
            let _ = fs::set_permissions(file.path(), fs::Permissions::from_mode(mode));
        }
        Ok(Self { file: Some(file), destination })
    }

    /// Where to write.
    pub(crate) fn path(&self) -> &Path {
        self.file.as_ref().map_or(&self.destination, Temporary::path)
    }

    pub(crate) fn open(&self) -> io::Result<fs::File> {
        fs::File::options().append(true).open(self.path())
    }

    pub(crate) fn commit(&self) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        fs::rename(file.path(), &self.destination).with_context(|| unwritable(&self.destination))
    }
}

/// Whether it is a device, a pipe or an open descriptor.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it))
        || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Through a symbolic link, the file that it names is written, even if that is not yet there.
fn real_path(path: &Path) -> Result<PathBuf> {
    ensure!(!path.as_os_str().as_encoded_bytes().ends_with(b"/"), "it is a folder");
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = parent(&path);
        ensure!(!folder.is_file(), "`{}` is not a folder", folder.display());
        let folder = match folder.canonicalize() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("there is no folder `{}`", folder.display())
            }
            found => found?,
        };
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(path.file_name().context("it is a folder")?)),
        }
    }
    bail!("its symbolic links form a loop")
}

fn make_folder(folder: &Path) -> io::Result<()> {
    let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
    for path in folder.ancestors().take_while(is_missing).collect::<Vec<_>>().into_iter().rev() {
        match Temporary::while_empty(path) {
            Ok(made) => pending().new_folders.insert(0, made),
            // Another command has just made it.
            Err(_) if path.is_dir() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn unwritable(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}
