//! From a program to its best candidate, mapped, checked and encoded.

use std::{sync::Mutex, thread};

use weftc_core::{Diagnostic, Loc, Map, Name, Op, Program, Result};
use weftc_dataflow::{Graph, Launch, Netlist};
use weftc_execution_shape::Shape;
use weftc_fabric_model::{Fabric, Mapping};
use weftc_passes::{Candidate, Context, Decision, DropReason, Dropped, Outcome};
use weftc_special_math::Admitted;

use crate::target::{Kernel, Target};

pub(crate) struct Compilation<'target> {
    pub fabric: &'target Fabric,
    pub pipeline: String,
    pub selected: Candidate,
    /// The selected candidate, with a launch and a graph for each region.
    pub lowered: Program,
    pub graphs: Vec<MappedGraph>,
    pub dropped: Vec<Dropped>,
}

pub(crate) struct MappedGraph {
    pub symbol: Name,
    /// The index of the kernel that launches it.
    pub kernel: usize,
    pub netlist: Netlist,
    pub mapping: Mapping,
    pub image: Vec<u8>,
}

impl<'target> Compilation<'target> {
    pub(crate) fn of(source: Program, target: &'target Target, kernels: &[Kernel]) -> Result<Self> {
        let fabric = &*target.fabric;
        let context = Context::new().with_shared(target.fabric.clone());
        let Outcome { candidates, mut dropped, .. } = target.pipeline.run(source, &context)?;

        let all = candidates.iter().flat_map(netlists).collect();
        let mut outcomes =
            in_parallel(all, target.jobs, |netlist| map(fabric, netlist)).into_iter();
        let mut mapped = Vec::new();
        for candidate in &candidates {
            let own: Vec<_> = outcomes.by_ref().take(netlists(candidate).len()).collect();
            match own.into_iter().collect::<Result<Vec<_>>>() {
                Ok(mappings) => mapped.push((cost(candidate, &mappings), candidate, mappings)),
                Err(why) => {
                    dropped.push(Dropped::new(candidate, DropReason::DoesNotFit, vec![why])?)
                }
            }
        }

        // The sort is stable, so the order of the candidates settles a tie.
        mapped.sort_by_key(|&(cost, ..)| cost);
        let mut ranked = mapped.into_iter();
        let ((best, best_actors), selected, mappings) =
            ranked.next().ok_or_else(|| refusal(&dropped))?;
        for ((own, own_actors), candidate, _) in ranked {
            let why = match own == best {
                true => format!(
                    "no faster by the mapper's estimate, with {own_actors} actors against {best_actors}"
                ),
                false => format!("the mapper estimates its cost at {own}, against {best}"),
            };
            let why = vec![Diagnostic::error(Loc::Unknown, why)];
            dropped.push(Dropped::new(candidate, DropReason::RankedOut, why)?);
        }

        let mut lowered = selected.thaw();
        weftc_to_dataflow::lower(&mut lowered)?;
        let mut graphs = Vec::new();
        for ((symbol, kernel), (netlist, mapping)) in
            launches(&lowered, kernels)?.into_iter().zip(netlists(selected).iter().zip(mappings))
        {
            let image = weftc_image::encode(fabric, netlist, &mapping)?;
            graphs.push(MappedGraph { symbol, kernel, netlist: netlist.clone(), mapping, image });
        }
        let (pipeline, selected) = (target.pipeline.to_string(), selected.clone());
        Ok(Self { fabric, pipeline, selected, lowered, graphs, dropped })
    }

    /// The shape that was taken, if there was a choice.
    pub(crate) fn shape(&self) -> Option<Shape> {
        self.selected.decisions().find_map(|decision| decision.typed().copied())
    }

    pub(crate) fn graphs_of(&self, kernel: usize) -> impl Iterator<Item = &MappedGraph> {
        self.graphs.iter().filter(move |graph| graph.kernel == kernel)
    }

    /// The decisions that bear on one kernel, as `generator:choice`.
    pub(crate) fn decisions_for(&self, kernel: &Kernel) -> Vec<String> {
        let own = self.selected.decisions().filter(|decision| decision.concerns(&kernel.name));
        own.map(Decision::to_string).collect()
    }
}

/// The graphs that the gate admitted, in program order.
fn netlists(candidate: &Candidate) -> &[Netlist] {
    candidate.fact::<Admitted>().map_or(&[], |admitted| &admitted.netlists)
}

fn map(fabric: &Fabric, netlist: &Netlist) -> Result<Mapping> {
    let mapping = weftc_mapper::map(fabric, netlist)?;
    weftc_checker::check(fabric, netlist, &mapping).map(|()| mapping)
}

/// Each graph in program order, with the index of the kernel that launches it.
fn launches(lowered: &Program, kernels: &[Kernel]) -> Result<Vec<(Name, usize)>> {
    let (ir, symbols) = (&lowered.ir, lowered.symbols());
    let mut launchers = Map::default();
    for (index, kernel) in kernels.iter().enumerate() {
        let ops = symbols.get(&kernel.symbol).into_iter().flat_map(|it| it.descendants(ir));
        launchers.extend(ops.filter_map(|op| Some((op.cast::<Launch>(ir)?.graph_name(ir), index))));
    }
    let graphs = symbols.iter().filter(|(_, op)| op.is::<Graph>(ir));
    let with_kernel = |(&symbol, graph): (&Name, &Op)| match launchers.get(&symbol) {
        Some(&kernel) => Ok((symbol, kernel)),
        None => Err(Diagnostic::error(
            graph.loc(ir),
            "this region is in no function that `--kernel` names",
        )),
    };
    graphs.map(with_kernel).collect()
}

/// Estimated cycles, then actors.
fn cost(candidate: &Candidate, mappings: &[Mapping]) -> (u64, usize) {
    let cycles = mappings.iter().map(|mapping| mapping.cost).fold(0, u64::saturating_add);
    (cycles, netlists(candidate).iter().map(|netlist| netlist.actors.len()).sum())
}

/// Why no candidate is left: the first cause, and each other one as a note.
fn refusal(dropped: &[Dropped]) -> Diagnostic {
    let mut causes =
        dropped.iter().flat_map(|it| it.diagnostics.iter().map(move |cause| (it, cause)));
    let Some((first, error)) = causes.next() else {
        return Diagnostic::error(Loc::Unknown, "the pipeline leaves no candidate");
    };
    let is_new = |cause: &Diagnostic| !first.diagnostics.contains(cause);
    causes.fold(error.clone(), |error, (candidate, cause)| {
        let own = candidate.decisions.iter().filter(|decision| !first.decisions.contains(decision));
        match own.map(Decision::to_string).collect::<Vec<_>>().join(" ").as_str() {
            "" => error.with_note(cause.loc(), cause.message()),
            own if is_new(cause) => {
                error.with_note(cause.loc(), format!("with {own}, {}", cause.message()))
            }
            _ => error,
        }
    })
}

/// Does `work` on each item, on up to `jobs` threads, and gives the results in the items' order.
fn in_parallel<T: Send, R: Send>(
    items: Vec<T>,
    jobs: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let helpers = jobs.min(items.len()).saturating_sub(1);
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("no thread panics with the lock").next();
    let drain =
        || std::iter::from_fn(next).map(|(index, item)| (index, work(item))).collect::<Vec<_>>();
    let mut results = thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().stack_size(crate::STACK_BYTES).spawn_scoped(scope, drain);
        let helpers: Vec<_> = (0..helpers).flat_map(spawn).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
