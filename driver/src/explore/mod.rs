//! `weftc explore`: the candidates on one or more Fabrics, measured and compared.

mod measure;
mod table;

use std::path::{Path, PathBuf};

use anyhow::Result;
use weftc_core::{Map, Severity};

use crate::{
    choices,
    compile::{Build, Compilation, artifacts},
    dot,
    frontend::Inputs,
    job::Job,
    output, render,
    report::Page,
    run::{Level, caller},
    summary::{self, Stats},
    survey::Survey,
    target::{self, Kernel, Target},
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
    /// Draw the candidates as a tree of decisions, for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    caller: caller::Flags,
    #[command(flatten)]
    target: target::Flags,
}

/// The candidates on one Fabric.
struct Explored<'target> {
    target: &'target Target,
    compiled: Compilation<'target>,
    /// The mapped ones by their place in the ranking, so the selected one comes first.
    builds: Map<usize, Build<'target>>,
}

impl<'target> Explored<'target> {
    fn of(
        target: &'target Target,
        compiled: Compilation<'target>,
        kernels: &[Kernel],
    ) -> weftc_core::Result<Self> {
        let mut builds = Map::default();
        for (index, evaluated) in compiled.ranking.evaluated.iter().enumerate() {
            builds
                .extend(Build::of(&target.fabric, evaluated, kernels)?.map(|build| (index, build)));
        }
        Ok(Self { target, compiled, builds })
    }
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
                Err(cause) if cause.severity() == Severity::Error => {
                    refusals.push((&*target.fabric, cause))
                }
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
        let measured = match self.no_run {
            true => measure::Measured::default(),
            false => measure::all(&self.caller, &self.inputs, &mut job, &explored)?,
        };

        let ranked = explored.iter().map(|it| (&*it.target.fabric, &it.compiled.ranking));
        let survey = Survey::of(&ranked.collect::<Vec<_>>(), &refusals, &measured.candidates);
        if let Some(folder) = &self.output {
            self.write(folder, &survey, &explored, &job.kernels)?;
        }
        if let Some(path) = &self.dot {
            output::write_file(path, dot::lineage(&survey).as_bytes())?;
        }
        if let Some(path) = &self.target.stats {
            let Explored { target, compiled, .. } = &explored[0];
            let mut stats = Stats::new(Level::Fabric, target, &job.kernels, Some(compiled));
            stats.seconds = job.seconds;
            for (kernel, &totals) in measured.totals.iter().enumerate() {
                stats.count(kernel, Level::Fabric, totals);
            }
            output::write_file(path, &summary::json(&stats))?;
        }
        if [&self.dot, &self.target.stats].iter().any(|path| output::takes_stdout(path.as_deref()))
        {
            return Ok(());
        }
        output::print(&crate::terminal::printable(&table::text(&survey, self.all)))
    }

    fn write(
        &self,
        folder: &Path,
        survey: &Survey,
        explored: &[Explored],
        kernels: &[Kernel],
    ) -> Result<()> {
        for row in &survey.candidates {
            let Some((fabric, index)) = row.mapped else { continue };
            let Explored { target, builds, .. } = &explored[fabric];
            let build = &builds[&index];
            let page = Page { inputs: &self.inputs, target, kernels };
            let report = page.of_candidate(build, survey, row.number);
            let files = artifacts::files(build, &target.pipeline, &[], kernels, report);
            artifacts::write(&folder.join(row.number.to_string()), &files)?;
        }
        output::write_folder(folder, &[("explore.json".into(), summary::json(survey))])
    }
}
