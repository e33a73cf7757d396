//! A mapped candidate, made ready to run.

use weftc_core::{Diagnostic, Map, Name, Op, Program, Result, verify};
use weftc_dataflow::{Graph, Launch, Netlist};
use weftc_execution_shape::Shape;
use weftc_fabric_model::{Fabric, Mapping};
use weftc_passes::{Candidate, Decision};
use weftc_search::Evaluated;
use weftc_sfu::Model;
use weftc_structured::SpatialRegion;

use crate::target::Kernel;

pub(crate) struct Build<'target> {
    pub fabric: &'target Fabric,
    pub candidate: Candidate,
    /// The candidate, with a launch and a graph for each region.
    pub lowered: Program,
    pub graphs: Vec<MappedGraph>,
}

pub(crate) struct MappedGraph {
    pub symbol: Name,
    /// The index of the kernel that launches it.
    pub kernel: usize,
    /// Whether it runs only where the overlap test fails.
    pub is_fallback: bool,
    pub netlist: Netlist,
    pub mapping: Mapping,
    pub image: Vec<u8>,
}

impl<'target> Build<'target> {
    /// `None` if the candidate was not mapped.
    pub(crate) fn of(
        fabric: &'target Fabric,
        evaluated: &Evaluated,
        kernels: &[Kernel],
    ) -> Result<Option<Self>> {
        let mappings = evaluated.graphs.iter().map(|graph| graph.mapping.clone());
        let mappings = mappings.collect::<Option<Vec<_>>>();
        let Some(mappings) = mappings.filter(|_| evaluated.estimate.is_some()) else {
            return Ok(None);
        };
        let candidate = evaluated.candidate.clone();
        let mut lowered = candidate.thaw();
        weftc_to_dataflow::lower(&mut lowered)?;
        verify(&lowered.ir, *lowered.module).map_err(Diagnostic::into_internal)?;
        let mut graphs = Vec::new();
        for ((symbol, kernel), (graph, mapping)) in
            launches(&lowered, kernels)?.into_iter().zip(evaluated.graphs.iter().zip(mappings))
        {
            let (netlist, is_fallback) = (graph.netlist.clone(), graph.is_fallback);
            let image = weftc_image::encode(fabric, &netlist, &mapping)?;
            graphs.push(MappedGraph { symbol, kernel, is_fallback, netlist, mapping, image });
        }
        Ok(Some(Self { fabric, candidate, lowered, graphs }))
    }

    /// The shape that was taken, if there was a choice.
    pub(crate) fn shape(&self) -> Option<Shape> {
        self.candidate.decisions().find_map(|decision| decision.typed().copied())
    }

    /// Whether the candidate has an op of a special-math unit, even one that the lowering folds.
    pub(crate) fn has_special_math(&self) -> bool {
        let Program { ir, module } =
            self.candidate.edit(|item| item.contains::<SpatialRegion>()).program;
        module.descendants(&ir).into_iter().any(|op| Model::of(op.def(&ir)).is_some())
    }

    pub(crate) fn graphs_of(&self, kernel: usize) -> impl Iterator<Item = &MappedGraph> {
        self.graphs.iter().filter(move |graph| graph.kernel == kernel)
    }

    /// The decisions that bear on one kernel, as `generator:choice`.
    pub(crate) fn decisions_for(&self, kernel: &Kernel) -> Vec<String> {
        let own = self.candidate.decisions().filter(|decision| decision.concerns(&kernel.name));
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
