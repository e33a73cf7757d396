//! `weftc compile`, and the compilation that `run` shares with it.

mod artifacts;
mod select;

use std::path::PathBuf;

use anyhow::Result;

pub(crate) use select::{Compilation, MappedGraph};

use crate::{
    frontend::Inputs,
    report::{Seconds, Stats, timed},
    run::Level,
    target,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write the files to this folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    pub target: target::Flags,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let target = self.target.resolve(None)?;
        let mut seconds = Seconds::default();
        let text = timed(&mut seconds.frontend, || self.inputs.translate(&target.kernels, None))?;
        let source = timed(&mut seconds.frontend, || text.read())?;
        let kernels = target.find_kernels(&source)?;
        let compiled = timed(&mut seconds.compile, || Compilation::of(source, &target, &kernels))?;
        artifacts::write(&self.output, &artifacts::files(&compiled, &kernels))?;

        let mut stats = Stats::new(Level::Fabric, &target, &kernels, Some(&compiled));
        stats.seconds = seconds;
        stats.publish(&self.target)
    }
}
