//! `report.html`: one offline page that shows why a kernel takes its cycles. `docs/report.md` describes it.
//!
//! This crate only copies data into the page. The scripts in `page/` lay it out when it is opened,
//! so a compile does not pay for that.

mod fabric;
mod graph;
mod page;
mod source;

use serde::Serialize;
use weftc_core::{Loc, Name};
use weftc_cycle_sim::Activity;
use weftc_dataflow::Netlist;
use weftc_fabric_model::{Fabric, Mapping};
use weftc_mapper::{Pace, Step};

use crate::{
    fabric::FabricData,
    graph::GraphData,
    source::{FileData, Place, Sources},
};

/// The version of the data in the page.
const FORMAT: u32 = 1;

/// A page in the making.
pub struct Report<'a> {
    fabric: &'a Fabric,
    sources: Sources,
    data: Data,
    /// The JSON of `explore.json`.
    survey: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    format: u32,
    weftc: &'static str,
    title: String,
    ran_on: Option<String>,
    remarks: Vec<String>,
    /// The number in the survey of the candidate that the page shows.
    candidate: Option<usize>,
    fabric: FabricData,
    files: Vec<FileData>,
    kernels: Vec<KernelData>,
}

#[derive(Serialize)]
struct KernelData {
    name: String,
    decisions: Vec<DecisionData>,
    graphs: Vec<GraphData>,
}

#[derive(Serialize)]
struct DecisionData {
    text: String,
    at: Option<Place>,
}

/// One mapped graph of a kernel.
pub struct Graph<'a> {
    netlist: &'a Netlist,
    mapping: &'a Mapping,
    headline: String,
    launch: f64,
    loops: Vec<Loop>,
    /// Whether it runs only where the overlap test fails.
    pub is_fallback: bool,
    /// The longest chain of a launch, if the headline is about that and not about the first loop.
    pub chain: Option<Vec<Step>>,
    /// What a run has counted. Without a launch in it, the page's figures are estimates.
    pub activity: Option<&'a Activity>,
}

struct Loop {
    pace: Pace,
    words: String,
    advice: Option<String>,
}

impl<'a> Graph<'a> {
    /// `headline` names the bottleneck, and `launch` is the estimate of a launch's cycles.
    pub fn new(netlist: &'a Netlist, mapping: &'a Mapping, headline: String, launch: f64) -> Self {
        let (loops, is_fallback, chain, activity) = Default::default();
        Self { netlist, mapping, headline, launch, loops, is_fallback, chain, activity }
    }

    /// Call this for every loop, from the costliest. `words` say what limits it.
    pub fn add_loop(&mut self, pace: Pace, words: String, advice: Option<&str>) {
        self.loops.push(Loop { pace, words, advice: advice.map(str::to_owned) });
    }
}

impl<'a> Report<'a> {
    /// `ran_on` is the level of the run, if there was one. `remarks` close the page.
    pub fn new(title: &str, fabric: &'a Fabric, ran_on: Option<&str>, remarks: &[String]) -> Self {
        let data = Data {
            format: FORMAT,
            weftc: env!("CARGO_PKG_VERSION"),
            title: title.to_owned(),
            ran_on: ran_on.map(str::to_owned),
            remarks: remarks.to_vec(),
            candidate: None,
            fabric: FabricData::of(fabric),
            files: Vec::new(),
            kernels: Vec::new(),
        };
        Self { fabric, sources: Sources::default(), data, survey: None }
    }

    pub fn add_kernel<'graph>(
        &mut self,
        name: &str,
        decisions: impl IntoIterator<Item = (String, Loc)>,
        graphs: impl IntoIterator<Item = Graph<'graph>>,
    ) {
        let sources = &mut self.sources;
        let graphs = graphs.into_iter().map(|it| GraphData::of(self.fabric, it, sources)).collect();
        let decision = |(text, loc)| DecisionData { text, at: sources.place(loc) };
        let decisions = decisions.into_iter().map(decision).collect();
        self.data.kernels.push(KernelData { name: name.to_owned(), decisions, graphs });
    }

    /// `survey` has the form of `explore.json`, and the page is about its candidate `number`.
    pub fn compare(&mut self, survey: &impl Serialize, number: usize) {
        (self.survey, self.data.candidate) = (Some(page::json(survey)), Some(number));
    }

    /// `counts` has the form of the stats file's `kernels`. `read` gives the text of a source file.
    pub fn html<'text>(
        mut self,
        counts: &impl Serialize,
        read: impl Fn(Name) -> Option<&'text [u8]>,
    ) -> String {
        self.data.files = self.sources.excerpts(read);
        page::assemble(&self.data, &page::json(counts), self.survey.as_deref())
    }
}
