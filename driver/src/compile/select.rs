//! From a program to its best candidate, mapped, checked and encoded.

use std::sync::Arc;

use weftc_core::{Diagnostic, Map, Name, Op, Program, Result, verify};
use weftc_dataflow::{Graph, Launch, Netlist};
use weftc_execution_shape::Shape;
use weftc_fabric_model::{Fabric, Mapping};
use weftc_passes::{Candidate, Context, Decision};
use weftc_search::{Budget, Evaluator, Ranking};

use crate::target::{Kernel, Target};

pub(crate) struct Compilation<'target> {
    pub fabric: &'target Fabric,
    pub pipeline: String,
    pub selected: Candidate,
    /// The selected candidate, with a launch and a graph for each region.
    pub lowered: Program,
    pub graphs: Vec<MappedGraph>,
    pub ranking: Ranking,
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
        let evaluator = Arc::new(Evaluator::new(target.fabric.clone(), target.jobs));
        let context =
            Context::new().with_shared(target.fabric.clone()).with_shared(evaluator.clone());
        let outcome = target.pipeline.run(source, &context)?;
        Self::of_ranking(evaluator.rank(outcome, Budget::of(&target.pipeline))?, target, kernels)
    }

    /// Lowers and encodes the candidate that `ranking` selects.
    pub(crate) fn of_ranking(
        ranking: Ranking,
        target: &'target Target,
        kernels: &[Kernel],
    ) -> Result<Self> {
        let (fabric, best) = (&*target.fabric, &ranking.evaluated[0]);
        let mut lowered = best.candidate.thaw();
        weftc_to_dataflow::lower(&mut lowered)?;
        verify(&lowered.ir, *lowered.module).map_err(Diagnostic::into_internal)?;
        let mut graphs = Vec::new();
        for ((symbol, kernel), graph) in launches(&lowered, kernels)?.into_iter().zip(&best.graphs)
        {
            let netlist = graph.netlist.clone();
            let mapping = graph.mapping.clone().expect("the selected candidate is mapped");
            let image = weftc_image::encode(fabric, &netlist, &mapping)?;
            graphs.push(MappedGraph { symbol, kernel, netlist, mapping, image });
        }
        let (pipeline, selected) = (target.pipeline.to_string(), best.candidate.clone());
        Ok(Self { fabric, pipeline, selected, lowered, graphs, ranking })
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
