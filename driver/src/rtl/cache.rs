//! Built models, kept between runs. An entry is one file, which a rename puts in place whole.

use std::{
    env,
    fs::{self, File, TryLockError},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};

use super::progress::Progress;
use crate::temporary::Scratch;

/// The entry named `key`. If there is none, `build` makes it in the empty folder that it is given.
pub(super) fn find_or_build(
    key: &str,
    progress: &Progress,
    build: impl FnOnce(&Scratch) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let folder = folder()?;
    let entry = folder.join(format!("{key}.so"));
    if entry.is_file() {
        return Ok(entry);
    }
    let unwritable = || {
        format!("cannot write to the cache `{}` (WEFT_CACHE_DIR chooses where)", folder.display())
    };
    let _lock = lock(&folder, key, progress).with_context(unwritable)?;
    if !entry.is_file() {
        let prefix = format!("{key}.build");
        remove_leftovers(&folder, &prefix);
        let scratch = Scratch::within(&folder, &prefix).with_context(unwritable)?;
        let built = build(&scratch)?;
        let synced = File::open(&built).and_then(|file| file.sync_all());
        synced.and_then(|()| fs::rename(&built, &entry)).with_context(unwritable)?;
        progress.finish(&entry);
    }
    Ok(entry)
}

fn folder() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let of_user = || {
        let xdg = variable("XDG_CACHE_HOME").filter(|path| path.is_absolute());
        Some(xdg.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("weft"))
    };
    let root = variable("WEFT_CACHE_DIR").or_else(of_user);
    let root = root.context("there is no home folder for the cache\nhelp: set WEFT_CACHE_DIR")?;
    Ok(path::absolute(root)?.join("rtl"))
}

/// The system releases the lock when its holder ends, however that happens.
fn lock(folder: &Path, key: &str, progress: &Progress) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(format!("{key}.lock")))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            progress.wait();
            file.lock()?;
        }
        other => other?,
    }
    Ok(file)
}

/// Removes the folders of builds that were killed. One that stays costs only space.
fn remove_leftovers(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(prefix) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
