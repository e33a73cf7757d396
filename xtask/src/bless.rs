//! `cargo xtask bless` and `area`: rewrite the files that `weftc` generates.

use std::{fs, process::Stdio};

use anyhow::{Context, Result, ensure};

use crate::{cargo, spell, workspace};

pub(crate) fn reference() -> Result<()> {
    rewrite("docs/ops.md", "reference ops")?;
    rewrite("docs/pass-reference.md", "reference passes")
}

pub(crate) fn area_model() -> Result<()> {
    rewrite("fabric-target/rtl/area.txt", "fabric measure small default large")
}

/// Replaces `file` with what `weftc` prints for these arguments.
fn rewrite(file: &str, arguments: &str) -> Result<()> {
    let mut command = cargo(&format!("run --quiet --package weftc -- {arguments}"));
    let text = spell(command.stderr(Stdio::inherit()));
    let output = command.output().with_context(|| format!("cannot start `{text}`"))?;
    ensure!(output.status.success(), "`{text}` failed ({})", output.status);
    fs::write(workspace().join(file), output.stdout)
        .with_context(|| format!("cannot write `{file}`"))?;
    eprintln!("wrote {file}");
    Ok(())
}
