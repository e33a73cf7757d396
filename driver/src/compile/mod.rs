//! `weftc compile`, and the compilation that `run` shares with it.

pub(crate) mod artifacts;
mod build;
mod manifest;
mod select;

use std::path::PathBuf;

use anyhow::Result;

pub(crate) use build::{Build, MappedGraph};
pub(crate) use manifest::Recorded;
pub(crate) use select::Compilation;

use crate::{frontend::Inputs, job::Job, report::Page, run::Level, summary::Stats, target};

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
        let mut job = Job::read(&self.inputs, &target, None)?;
        let compiled = job.compile(&target)?;
        let Job { kernels, seconds, .. } = job;
        let mut stats = Stats::new(Level::Fabric, &target, &kernels, Some(&compiled));
        stats.seconds = seconds;
        if !self.target.quiet {
            stats.name_bottlenecks(&compiled.selected, None);
        }

        let page = Page { inputs: &self.inputs, target: &target, kernels: &kernels };
        let report = page.of_selected(Some(&compiled), &stats, None);
        let Compilation { selected, ranking, .. } = &compiled;
        let files =
            artifacts::files(selected, &target.pipeline, &ranking.dropped, &kernels, report);
        artifacts::write(&self.output, &files)?;
        stats.publish(&self.target)
    }
}
