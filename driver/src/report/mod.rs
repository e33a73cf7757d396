//! `report.html`: one offline page that shows why a kernel takes its cycles. `docs/report.md` describes it.
//!
//! This only copies data into the page. The scripts in `page/` lay it out when it is opened, so a
//! compile does not pay for that.

mod fabric;
mod graph;
mod html;
mod source;

use serde::Serialize;
use weftc_core::Map;

use self::{
    fabric::FabricData,
    graph::GraphData,
    source::{FileData, Place, Sources},
};
use crate::{
    bottleneck::{self, Account},
    choices,
    compile::{Build, Compilation},
    frontend::Inputs,
    run::Level,
    summary::{KernelStats, Stats},
    survey::Survey,
    target::{Kernel, Target},
};

/// The version of the data in the page.
const FORMAT: u32 = 1;

/// What a report is about.
pub(crate) struct Page<'a> {
    pub inputs: &'a Inputs,
    pub target: &'a Target,
    pub kernels: &'a [Kernel],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    format: u32,
    weftc: &'static str,
    title: String,
    ran_on: Option<String>,
    remarks: &'a [String],
    survey: Option<&'a Survey>,
    /// The number in the survey of the candidate that the page shows.
    candidate: Option<usize>,
    fabric: FabricData,
    files: Vec<FileData>,
    kernels: Vec<KernelData<'a>>,
}

#[derive(Serialize)]
struct KernelData<'a> {
    name: &'a str,
    counts: &'a KernelStats,
    decisions: Vec<DecisionData>,
    graphs: Vec<GraphData<'a>>,
}

#[derive(Serialize)]
struct DecisionData {
    text: String,
    at: Option<Place>,
}

impl Page<'_> {
    /// `compiled` is `None` if the Fabric refused the program.
    pub(crate) fn of_selected(
        &self,
        compiled: Option<&Compilation>,
        accounts: &[Account],
        stats: &Stats,
        ran_on: Option<Level>,
    ) -> Vec<u8> {
        let survey = compiled
            .map(|it| Survey::of(&[(&self.target.fabric, &it.ranking)], &[], &Map::default()));
        html::assemble(&Data {
            ran_on: ran_on.map(|level| level.to_string()),
            remarks: &stats.remarks,
            survey: survey.as_ref(),
            candidate: survey.as_ref().and_then(|survey| survey.fabrics[0].selected),
            ..self.data(compiled.map(|it| &it.selected), accounts, &stats.kernels)
        })
    }

    /// For the candidate with this `number` in `survey`.
    pub(crate) fn of_candidate(&self, build: &Build, survey: &Survey, number: usize) -> Vec<u8> {
        let counts = KernelStats::all(self.kernels, Some(build));
        html::assemble(&Data {
            remarks: &choices::waiver(self.target),
            survey: Some(survey),
            candidate: Some(number),
            ..self.data(Some(build), &bottleneck::accounts(build, None), &counts)
        })
    }

    fn data<'a>(
        &'a self,
        build: Option<&Build>,
        accounts: &'a [Account],
        counts: &'a [KernelStats],
    ) -> Data<'a> {
        let (fabric, mut sources) = (&self.target.fabric, Sources::default());
        let kernels =
            self.kernels.iter().zip(counts).enumerate().map(|(index, (kernel, counts))| {
                let own = accounts.iter().filter(|account| account.graph.kernel == index);
                let graphs =
                    own.map(|account| GraphData::of(fabric, account, &mut sources)).collect();
                let decisions = build.into_iter().flat_map(|build| build.candidate.decisions());
                let decisions = decisions
                    .filter(|decision| decision.concerns(&kernel.name))
                    .map(|it| DecisionData { text: it.to_string(), at: sources.place(it.loc()) });
                KernelData { name: &kernel.name, counts, decisions: decisions.collect(), graphs }
            });
        let names = self.inputs.files.iter().filter_map(|path| path.file_name());
        Data {
            format: FORMAT,
            weftc: env!("CARGO_PKG_VERSION"),
            title: names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(", "),
            ran_on: None,
            remarks: &[],
            survey: None,
            candidate: None,
            fabric: FabricData::of(fabric),
            kernels: kernels.collect(),
            files: sources.excerpts(),
        }
    }
}
