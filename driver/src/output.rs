//! Output that appears whole or not at all.

use std::{
    fs::{self, Permissions},
    io::{self, ErrorKind, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

/// Each file's path within a folder, and its contents.
pub(crate) type Files = Vec<(PathBuf, Vec<u8>)>;

/// Writes to stdout. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to stdout")
        }
        _ => Ok(()),
    }
}

/// Replaces one file.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || match is_stream(path) {
        true => fs::File::options().append(true).open(path)?.write_all(bytes),
        false => Staged::new(path, bytes)?.commit(),
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

/// A device, a pipe or an open descriptor cannot be replaced by renaming.
pub(crate) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// Writes files under `folder`. None is replaced until all have been written in full.
pub(crate) fn write_folder(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let mut staged = Vec::new();
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.is_dir() {
            bail!("cannot write `{}`: it is a folder", path.display());
        }
        let stage = || {
            fs::create_dir_all(parent(&path))?;
            Staged::new(&path, bytes)
        };
        staged.push(stage().with_context(|| format!("cannot write `{}`", path.display()))?);
    }
    let committed = staged.into_iter().try_for_each(Staged::commit);
    committed.with_context(|| format!("cannot write to `{}`", folder.display()))
}

/// A file's next contents, waiting beside it.
pub(crate) struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    pub(crate) fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        // Through a symbolic link, the file that it names is replaced.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let permissions = fs::metadata(&destination)
            .map_or_else(|_| Permissions::from_mode(0o666), |old| old.permissions());
        let mut file = tempfile::Builder::new()
            .prefix(".weftc")
            .permissions(permissions)
            .tempfile_in(parent(&destination))
            .map_err(|error| io::Error::from(error.kind()))?;
        file.write_all(bytes)?;
        Ok(Self { file, destination })
    }

    /// Where the contents wait.
    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.persist(self.destination).map(drop).map_err(|error| error.error)
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A folder that is removed when its handle is dropped.
pub(crate) fn temporary_folder() -> Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("weftc").tempdir();
    folder.context("cannot make a temporary folder (TMPDIR chooses where)")
}
