//! `cargo xtask distribution`: Weft as its users get it, from Git and from packages.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};

use crate::{cargo, execute, workspace};

pub(crate) fn run() -> Result<()> {
    do_main_job(&install_from_git()?)?;
    do_main_job(&install_from_packages()?)
}

/// Builds are kept here, so that a second run is quick.
fn folder(name: &str) -> PathBuf {
    workspace().join("target/distribution").join(name)
}

fn install(command: &mut Command, name: &str) -> Result<PathBuf> {
    let root = folder(name);
    execute(command.arg("--force").arg("--root").arg(&root).arg("--target-dir").arg(&root))?;
    Ok(root.join("bin/weftc"))
}

fn install_from_git() -> Result<PathBuf> {
    let url = format!("file://{}", workspace().display());
    install(cargo("install --locked weftc --git").arg(url), "git")
}

/// No registry has these packages yet, so each is patched in from its unpacked archive.
fn install_from_packages() -> Result<PathBuf> {
    let (archives, unpacked) = (tempfile::tempdir()?, tempfile::tempdir()?);
    execute(cargo("package --workspace --locked --no-verify --target-dir").arg(archives.path()))?;
    let suffix = format!("-{}", env!("CARGO_PKG_VERSION"));
    let mut command = cargo("install --debug --path");
    command.arg(unpacked.path().join(format!("weftc{suffix}"))).current_dir(&unpacked);
    for entry in fs::read_dir(archives.path().join("package"))? {
        let archive = entry?.path();
        let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
        let Some(name) = stem.strip_suffix(&suffix) else { continue };
        execute(Command::new("tar").arg("-xzf").arg(&archive).current_dir(&unpacked))?;
        let path = unpacked.path().join(&*stem);
        command.arg("--config").arg(format!("patch.crates-io.{name}.path={path:?}"));
    }
    install(&mut command, "packages")
}

/// Runs, compiles and emits hardware in a folder that holds nothing but one program.
fn do_main_job(weftc: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    fs::copy(workspace().join("examples/saxpy.c"), scratch.path().join("saxpy.c"))?;
    for arguments in [
        "run saxpy.c --kernel saxpy --check",
        "compile saxpy.c --kernel saxpy -o out",
        "fabric rtl small -o rtl",
    ] {
        execute(Command::new(weftc).args(arguments.split(' ')).current_dir(&scratch))?;
    }
    for file in ["out/config.bin", "out/report.html", "rtl"] {
        ensure!(scratch.path().join(file).exists(), "{} wrote no {file}", weftc.display());
    }
    Ok(())
}
