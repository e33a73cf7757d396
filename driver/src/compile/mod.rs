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

use crate::{
    bottleneck, dot, frontend::Inputs, job::Job, output, report::Page, run::Level, summary::Stats,
    target,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write the files to this folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Draw each kernel's dataflow graph, with its tiles and limits, for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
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
        let accounts = bottleneck::accounts(&compiled.selected, None);
        stats.name_bottlenecks(&accounts);

        let page = Page { inputs: &self.inputs, target: &target, kernels: &kernels };
        let report = page.of_selected(Some(&compiled), &accounts, &stats, None);
        let Compilation { selected, ranking, .. } = &compiled;
        let files =
            artifacts::files(selected, &target.pipeline, &ranking.dropped, &kernels, report);
        artifacts::write(&self.output, &files)?;
        if let Some(path) = &self.dot {
            output::write_file(path, dot::mapped_graphs(&target.fabric, &accounts).as_bytes())?;
        }
        stats.publish(&self.target)
    }
}
