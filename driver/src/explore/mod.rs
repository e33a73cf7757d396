//! `weftc explore`: the candidates on one or more Fabrics, measured and compared.

mod measure;
mod survey;
mod table;

use std::path::{Path, PathBuf};

use anyhow::Result;
use weftc_core::Severity;

use self::survey::{Explored, Survey};
use crate::{
    choices,
    compile::{Build, artifacts},
    frontend::Inputs,
    job::Job,
    output, render,
    run::{Level, caller},
    summary::{self, Stats},
    target,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write explore.json here, and the files of each mapped candidate to a folder of its number
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// List every dropped candidate, and not just the first of each reason
    #[arg(long)]
    all: bool,
    /// Do not run the program, and so measure nothing
    #[arg(long)]
    no_run: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    caller: caller::Flags,
    #[command(flatten)]
    target: target::Flags,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let entry = self.caller.entry.as_ref();
        let targets = self.target.resolve_each(entry.map(String::as_str))?;
        let mut job = Job::read(&self.inputs, &targets[0], entry)?;
        if !self.no_run {
            job.profile(&self.inputs, &targets[0], &self.caller.arguments)?;
        }

        let mut explored = Vec::new();
        let mut refusals = Vec::new();
        for target in &targets {
            match job.compile(target) {
                Ok(compiled) => explored.push(Explored::of(target, compiled, &job.kernels)?),
                Err(cause) if cause.severity() == Severity::Error => refusals.push((target, cause)),
                Err(bug) => return Err(bug.into()),
            }
        }
        if explored.is_empty() {
            let (_, last) = refusals.pop().expect("there is always a Fabric");
            refusals.into_iter().for_each(|(_, cause)| render::report(&cause.into()));
            return Err(last.into());
        }
        if !self.target.quiet {
            choices::discovery(&explored[0].compiled).iter().for_each(|line| summary::say(line));
        }
        let totals = match self.no_run {
            true => None,
            false => measure::all(&self.caller, &self.inputs, &mut job, &mut explored)?,
        };

        let survey = Survey::of(&explored, &refusals);
        if let Some(folder) = &self.output {
            write(folder, &survey, &explored, &job)?;
        }
        if let Some(path) = &self.target.stats {
            let Explored { target, compiled, .. } = &explored[0];
            let mut stats = Stats::new(Level::Fabric, target, &job.kernels, Some(compiled));
            stats.seconds = job.seconds;
            for (kernel, &totals) in totals.iter().flatten().enumerate() {
                stats.count(kernel, Level::Fabric, totals);
            }
            output::write_file(path, &summary::json(&stats))?;
        }
        output::print(&crate::terminal::printable(&table::text(&survey, self.all)))
    }
}

fn write(folder: &Path, survey: &Survey, explored: &[Explored], job: &Job) -> Result<()> {
    for row in &survey.candidates {
        let Some((fabric, index)) = row.mapped else { continue };
        let Explored { target, mapped, .. } = &explored[fabric];
        let build: &Build = &mapped[index].build;
        let files = artifacts::files(build, &target.pipeline, &[], &job.kernels);
        artifacts::write(&folder.join(row.number.to_string()), &files)?;
    }
    output::write_folder(folder, &[("explore.json".into(), summary::json(survey))])
}
