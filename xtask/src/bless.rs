//! `cargo xtask bless`: rewrites the pages of the manual that are generated.

use std::{fs, process::Stdio};

use anyhow::{Context, Result, ensure};

use crate::{cargo, spell, workspace};

/// Each page of `weftc reference`, and its file.
const PAGES: [(&str, &str); 2] = [("ops", "docs/ops.md"), ("passes", "docs/pass-reference.md")];

pub(crate) fn run() -> Result<()> {
    for (page, file) in PAGES {
        let mut command = cargo("run --quiet --package weftc -- reference");
        let text = spell(command.arg(page).stderr(Stdio::inherit()));
        let output = command.output().with_context(|| format!("cannot start `{text}`"))?;
        ensure!(output.status.success(), "`{text}` failed ({})", output.status);
        fs::write(workspace().join(file), output.stdout)
            .with_context(|| format!("cannot write `{file}`"))?;
        eprintln!("wrote {file}");
    }
    Ok(())
}
