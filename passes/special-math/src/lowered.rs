//! A candidate's Spatial regions as netlists.

use std::sync::Arc;

use weftc_core::Name;
use weftc_dataflow::{Graph, Netlist};
use weftc_fabric_model::Fabric;
use weftc_passes::{Candidate, Item};
use weftc_structured::SpatialRegion;

use crate::{Grant, Refusal, assign::Demands};

/// The graphs of a candidate. As its fact, this saves lowering it again.
#[derive(Clone)]
pub struct Lowered(Vec<LoweredGraph>);

#[derive(Clone)]
#[non_exhaustive]
pub struct LoweredGraph {
    pub netlist: Arc<Netlist>,
    /// Whether it runs only where a test at launch fails.
    pub is_fallback: bool,
    /// Whether its special math has units that the candidate does not record.
    is_provisional: bool,
    /// The top-level op that holds its region.
    owner: Option<Name>,
}

impl Lowered {
    /// Lowers `candidate`, but for what it shares with a `relative` that has this fact.
    ///
    /// Special math that the gate has yet to decide takes the units of the loosest tier it may have,
    /// and narrowings fuse as they will.
    pub fn of(
        candidate: &Candidate,
        relative: Option<&Candidate>,
        fabric: &Fabric,
        grant: Grant,
    ) -> Result<Self, Refusal> {
        if let Some(known) = candidate.fact::<Self>() {
            return Ok(known.clone());
        }
        let known = relative.and_then(|relative| Some((relative, relative.fact::<Self>()?)));
        let is_known =
            |name: Name| known.is_some_and(|(relative, _)| candidate.shares_with(relative, name));
        let is_new = |item: &Item| {
            item.contains::<SpatialRegion>() && !item.symbol_name().is_some_and(is_known)
        };
        let mut program = candidate.edit(is_new).program;

        let mut regions = Vec::new();
        for top in program.body().ops(&program.ir) {
            let (ir, owner) = (&program.ir, top.symbol_name(&program.ir));
            let ops = [top].into_iter().chain(top.descendants(ir));
            let own = ops.filter_map(|op| op.cast::<SpatialRegion>(ir));
            regions.extend(own.map(|region| (owner, region.fallback(ir).is_some())));
        }
        grant.fusion.apply(&mut program, fabric);
        let demands = Demands::of(&program, grant);
        let open = demands.open_regions();
        demands.assign(&mut program.ir, fabric, grant.loosest())?;
        weftc_to_dataflow::lower(&mut program)?;
        let ir = &program.ir;
        let ops = program.module.descendants(ir).into_iter().filter_map(|op| op.cast::<Graph>(ir));
        let mut graphs = Vec::new();
        for ((graph, &(owner, is_fallback)), is_provisional) in ops.zip(&regions).zip(open) {
            let netlist = Netlist::of(ir, graph).map_err(|bug| bug.into_internal())?;
            graphs.push(LoweredGraph {
                netlist: Arc::new(netlist),
                is_fallback,
                is_provisional,
                owner,
            });
        }

        let is_kept = |graph: &&LoweredGraph| {
            graph.owner.is_some_and(is_known) && regions.iter().all(|it| it.0 != graph.owner)
        };
        graphs.extend(known.iter().flat_map(|(_, known)| &known.0).filter(is_kept).cloned());
        graphs.sort_by_cached_key(|graph| {
            candidate.items().position(|item| item.symbol_name() == graph.owner)
        });
        Ok(Self(graphs))
    }

    pub(crate) fn is_provisional(&self) -> bool {
        self.0.iter().any(|graph| graph.is_provisional)
    }

    /// One for each Spatial region, in program order.
    pub fn graphs(&self) -> &[LoweredGraph] {
        &self.0
    }
}
