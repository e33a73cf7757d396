//! Gathers what `report.html` shows.

use weftc_core::Map;
use weftc_cycle_sim::Activity;
use weftc_report::{Graph, Report};

use crate::{
    bottleneck::{self, Account},
    choices,
    compile::{Build, Compilation, MappedGraph},
    frontend::Inputs,
    run::Level,
    summary::{KernelStats, Stats},
    survey::Survey,
    target::{Kernel, Target},
};

/// What a report is about.
pub(crate) struct Page<'a> {
    pub inputs: &'a Inputs,
    pub target: &'a Target,
    pub kernels: &'a [Kernel],
}

/// A run of the candidate that a report shows.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub on: Level,
    /// For each graph, if that level counts it.
    pub activity: Option<&'a [Activity]>,
}

impl Page<'_> {
    /// `compiled` is `None` if the Fabric refused the program.
    pub(crate) fn of_selected(
        &self,
        compiled: Option<&Compilation>,
        stats: &Stats,
        run: Option<Run>,
    ) -> Vec<u8> {
        let mut report = self.start(compiled.map(|it| &it.selected), &stats.remarks, run);
        if let Some(Compilation { ranking, .. }) = compiled {
            let survey = Survey::of(&[(&self.target.fabric, ranking)], &[], &Map::default());
            report.compare(&survey, survey.fabrics[0].selected.expect("it took the program"));
        }
        finish(report, &stats.kernels)
    }

    /// For the candidate with this `number` in `survey`.
    pub(crate) fn of_candidate(&self, build: &Build, survey: &Survey, number: usize) -> Vec<u8> {
        let mut report = self.start(Some(build), &choices::waiver(self.target), None);
        report.compare(survey, number);
        finish(report, &KernelStats::all(self.kernels, Some(build)))
    }

    fn start(&self, build: Option<&Build>, remarks: &[String], run: Option<Run>) -> Report<'_> {
        let names = self.inputs.files.iter().filter_map(|path| path.file_name());
        let title = names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(", ");
        let on = run.map(|run| run.on.to_string());
        let mut report = Report::new(&title, &self.target.fabric, on.as_deref(), remarks);
        for (index, kernel) in self.kernels.iter().enumerate() {
            let decisions = build.into_iter().flat_map(|build| build.candidate.decisions());
            let own = decisions.filter(|decision| decision.concerns(&kernel.name));
            let graphs = build.map(|build| graphs(build, index, run.and_then(|run| run.activity)));
            let own = own.map(|decision| (decision.to_string(), decision.loc()));
            report.add_kernel(&kernel.name, own, graphs.unwrap_or_default());
        }
        report
    }
}

fn graphs<'a>(build: &'a Build, kernel: usize, measured: Option<&'a [Activity]>) -> Vec<Graph<'a>> {
    let describe = |(index, mapped): (usize, &'a MappedGraph)| {
        let activity = measured.map(|all| &all[index]);
        let Account { headline, chain, launch, loops } =
            bottleneck::account(build.fabric, mapped, activity);
        let mut graph = Graph::new(&mapped.netlist, &mapped.mapping, headline, launch);
        (graph.is_fallback, graph.activity, graph.chain) = (mapped.is_fallback, activity, chain);
        loops.into_iter().for_each(|it| graph.add_loop(it.pace, it.words, it.advice));
        graph
    };
    let own = build.graphs.iter().enumerate().filter(|(_, graph)| graph.kernel == kernel);
    own.map(describe).collect()
}

fn finish(report: Report, counts: &[KernelStats]) -> Vec<u8> {
    report.html(&counts, |name| std::fs::read(&*name).ok().map(|it| &*it.leak())).into_bytes()
}
