//! The two stages of evaluation: a bound for any candidate, and a mapping for a few.

use std::{
    num::NonZero,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use weftc_core::{Diagnostic, Result};
use weftc_dataflow::Netlist;
use weftc_fabric_model::{Fabric, KindId, Mapping, assign_kinds};
use weftc_mapper::Estimator;
use weftc_passes::{Candidate, Context, DropReason, Dropped};
use weftc_special_math::{Grant, Lowered, LoweredGraph};

use crate::cost::{Cost, Figures, SourceLoops};

/// Cloning and verifying recurse on nested regions. Unused stack costs no memory.
pub const STACK_BYTES: usize = 512 << 20;
/// No batch keeps more threads than this busy.
const MOST_THREADS: usize = 16;

/// Evaluates candidates for one Fabric. Offer it to the steps through the `Context`, and then let it
/// [`rank`](Self::rank) the outcome.
pub struct Evaluator {
    fabric: Arc<Fabric>,
    grant: Grant,
    jobs: usize,
    pool: OnceLock<Option<ThreadPool>>,
    report: Box<dyn Fn(Progress) + Send + Sync>,
    /// Each netlist that has been mapped.
    mapped: Mutex<Vec<Arc<EvaluatedGraph>>>,
    /// The candidates that a search has bounded and dropped, until they are ranked.
    pub(crate) passed_over: Mutex<Vec<Evaluated>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: &'static str,
    pub done: usize,
    pub total: usize,
}

/// A candidate that the Fabric admits. Its cycles are those of one launch of each kernel, as a mean
/// over several guesses at the trip counts.
#[derive(Clone)]
#[non_exhaustive]
pub struct Evaluated {
    pub candidate: Candidate,
    /// From recurrences, units and banks alone.
    pub bound: u64,
    /// From its mappings, if it was mapped.
    pub estimate: Option<u64>,
    /// One for each region, in program order.
    pub graphs: Vec<Arc<EvaluatedGraph>>,
    /// By the last stage that it reached.
    pub(crate) cost: Cost,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct EvaluatedGraph {
    pub netlist: Netlist,
    pub is_fallback: bool,
    /// The kind of unit of each task.
    pub kinds: Vec<KindId>,
    pub mapping: Option<Mapping>,
}

/// A candidate after a stage, or why it goes no further.
pub(crate) type Verdict = std::result::Result<Evaluated, Dropped>;

impl Evaluator {
    /// It works on up to `jobs` threads. No result depends on their number.
    pub fn new(fabric: Arc<Fabric>, jobs: usize) -> Self {
        let (pool, mapped, passed_over) = Default::default();
        Self {
            fabric,
            grant: Grant::default(),
            jobs,
            pool,
            report: Box::new(|_| ()),
            mapped,
            passed_over,
        }
    }

    /// `report` is called from any thread, as each item of a stage is done.
    pub fn with_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { report: Box::new(report), ..self }
    }

    /// It evaluates special math at the loosest tier that `grant` allows.
    pub fn with_grant(self, grant: Grant) -> Self {
        Self { grant, ..self }
    }

    /// One that the driver did not make: it has all cores, and the grant of `context`.
    pub(crate) fn standalone(fabric: &Fabric, context: &Context) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self::new(Arc::new(fabric.clone()), cores)
            .with_grant(context.get().copied().unwrap_or_default())
    }

    /// Does `work` on each item, and gives the results in the items' order.
    pub(crate) fn in_parallel<T: Sync, R: Send>(
        &self,
        stage: &'static str,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let (finished, total) = (AtomicUsize::new(0), items.len());
        let work = |item| {
            let result = work(item);
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            (self.report)(Progress { stage, done, total });
            result
        };
        let start = || {
            let threads = ThreadPoolBuilder::new().num_threads(self.jobs.min(MOST_THREADS));
            threads.stack_size(STACK_BYTES).build().ok()
        };
        match (self.jobs.min(total) > 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => {
                pool.install(|| items.par_iter().with_max_len(1).map(work).collect())
            }
            _ => items.iter().map(work).collect(),
        }
    }

    /// Lowers a candidate, and admits it. It has no cost yet.
    pub(crate) fn admit(
        &self,
        candidate: &Candidate,
        parent: Option<&Evaluated>,
    ) -> Result<Verdict> {
        let refuse = |reason, why| Dropped::new(candidate, reason, vec![why]).map(Err);
        let relative = parent.map(|parent| &parent.candidate);
        let lowered = match Lowered::of(candidate, relative, &self.fabric, self.grant) {
            Ok(lowered) => lowered,
            Err(why) => return refuse(why.reason, why.cause),
        };
        let graph = |&LoweredGraph { ref netlist, is_fallback, .. }| {
            let mut inherited = parent.into_iter().flat_map(|parent| &parent.graphs);
            if let Some(same) =
                inherited.find(|it| it.is_fallback == is_fallback && it.netlist == **netlist)
            {
                return Ok(same.clone());
            }
            let (kinds, netlist) = (assign_kinds(&self.fabric, netlist)?, Netlist::clone(netlist));
            Ok(Arc::new(EvaluatedGraph { netlist, is_fallback, kinds, mapping: None }))
        };
        let graphs = match lowered.graphs().iter().map(graph).collect() {
            Ok(graphs) => graphs,
            Err(why) => return refuse(DropReason::DoesNotFit, why),
        };
        let candidate = candidate.clone().with_fact(lowered);
        Ok(Ok(Evaluated { candidate, bound: 0, estimate: None, graphs, cost: Cost::default() }))
    }

    pub(crate) fn source_loops(&self, unsearched: &Evaluated) -> SourceLoops {
        let mut loops = SourceLoops::default();
        unsearched.graphs.iter().for_each(|graph| loops.extend(self.unplaced(graph).loops()));
        loops
    }

    fn unplaced<'a>(&'a self, graph: &'a EvaluatedGraph) -> Estimator<'a> {
        Estimator::unplaced(&self.fabric, &graph.netlist, &graph.kinds)
    }

    /// The first stage.
    pub(crate) fn bound(&self, admitted: Evaluated, loops: &SourceLoops) -> Evaluated {
        let cost = cost_of(&admitted.graphs, |graph| {
            loops.figures(&self.unplaced(graph), graph.kinds.len())
        });
        Evaluated { bound: cost.cycles(), estimate: None, cost, ..admitted }
    }

    /// The second stage. A netlist that does not route within `placements` tries drops its candidates.
    pub(crate) fn map(
        &self,
        bounded: &[Evaluated],
        loops: &SourceLoops,
        placements: usize,
    ) -> Result<Vec<Verdict>> {
        let mut mapped = self.mapped.lock().expect("no thread panics with the lock");
        let mut wanted: Vec<&EvaluatedGraph> = Vec::new();
        for graph in bounded.iter().flat_map(|it| &it.graphs) {
            let mut known = mapped.iter().map(|it| &**it).chain(wanted.iter().copied());
            if !known.any(|it| it.netlist == graph.netlist) {
                wanted.push(graph);
            }
        }
        let results =
            self.in_parallel("mapping", &wanted, |graph| self.map_graph(graph, placements));
        let mut failures = Vec::new();
        for (graph, result) in wanted.into_iter().zip(results) {
            match result {
                Ok(graph) => mapped.push(Arc::new(graph)),
                Err(why) => failures.push((&graph.netlist, why)),
            }
        }

        let with_mapping = |graph: &Arc<EvaluatedGraph>| -> Result<_, Diagnostic> {
            let Some(known) = mapped.iter().find(|it| it.netlist == graph.netlist) else {
                let failure = failures.iter().find(|it| *it.0 == graph.netlist);
                return Err(failure.expect("each netlist has been tried").1.clone());
            };
            Ok(Arc::new(EvaluatedGraph { is_fallback: graph.is_fallback, ..(**known).clone() }))
        };
        let verdicts = bounded.iter().map(|own| {
            let graphs: Vec<_> = match own.graphs.iter().map(with_mapping).collect() {
                Ok(graphs) => graphs,
                // A mapping may exist, so this is no proof that it does not fit.
                Err(why) => {
                    return Dropped::new(&own.candidate, DropReason::RankedOut, vec![why]).map(Err);
                }
            };
            let cost = cost_of(&graphs, |graph| {
                let mapping = graph.mapping.as_ref().expect("it has just been mapped");
                loops.figures(
                    &Estimator::mapped(&self.fabric, &graph.netlist, mapping),
                    graph.kinds.len(),
                )
            });
            Ok(Ok(Evaluated { estimate: Some(cost.cycles()), graphs, cost, ..own.clone() }))
        });
        verdicts.collect()
    }

    pub(crate) fn has_mapped(&self, own: &Evaluated) -> bool {
        let mapped = self.mapped.lock().expect("no thread panics with the lock");
        own.graphs.iter().all(|graph| mapped.iter().any(|it| it.netlist == graph.netlist))
    }

    fn map_graph(&self, graph: &EvaluatedGraph, placements: usize) -> Result<EvaluatedGraph> {
        let mapping = weftc_mapper::map_within(&self.fabric, &graph.netlist, placements)?;
        weftc_checker::check(&self.fabric, &graph.netlist, &mapping)?;
        let kinds = mapping.units.iter().map(|&unit| self.fabric.unit(unit).kind).collect();
        Ok(EvaluatedGraph { kinds, mapping: Some(mapping), ..graph.clone() })
    }
}

fn cost_of(graphs: &[Arc<EvaluatedGraph>], figures: impl Fn(&EvaluatedGraph) -> Figures) -> Cost {
    let mut cost = Cost::default();
    for graph in graphs.iter().filter(|graph| !graph.is_fallback) {
        cost.add(graph.netlist.name, figures(graph));
    }
    cost
}
