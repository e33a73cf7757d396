//! What `explore` found, as plain data: `explore.json`, and the source of the table.

use std::collections::BTreeMap;

use serde::Serialize;
use weftc_core::{Diagnostic, Result};
use weftc_fabric_model::{Fabric, KindId};
use weftc_passes::{Decision, Dropped};
use weftc_rtl::AreaModel;
use weftc_search::{Evaluated, EvaluatedGraph};

use crate::{
    compile::{Build, Compilation},
    target::{Kernel, Target},
};

const FORMAT: u32 = 1;

/// The candidates on one Fabric.
pub(super) struct Explored<'target> {
    pub target: &'target Target,
    pub compiled: Compilation<'target>,
    /// The selected one comes first.
    pub mapped: Vec<Mapped<'target>>,
}

pub(super) struct Mapped<'target> {
    pub build: Build<'target>,
    pub measurement: Option<Measurement>,
}

/// Totals over the program's launches.
#[derive(Clone, Copy)]
pub(super) struct Measurement {
    pub cycles: u64,
    pub estimate: u64,
}

#[derive(Serialize)]
pub(super) struct Survey {
    format: u32,
    /// `cells`, or `units` where the area model lacks a kind of unit.
    pub area_in: &'static str,
    pub fabrics: Vec<FabricRow>,
    /// The mapped ones first, from the fastest.
    pub candidates: Vec<Row>,
}

#[derive(Serialize)]
pub(super) struct FabricRow {
    pub name: String,
    /// Of all of its units.
    pub area: u64,
    /// The number of its selected candidate.
    pub selected: Option<usize>,
    pub refusal: Option<String>,
    pub pareto: bool,
}

#[derive(Serialize, Default)]
pub(super) struct Row {
    pub number: usize,
    pub fabric: String,
    pub decisions: Vec<Step>,
    /// These two are for a launch with assumed trip counts, as the search saw it.
    pub bound: Option<u64>,
    pub cost: Option<u64>,
    /// These two are totals over the program's launches.
    pub estimated_cycles: Option<u64>,
    pub measured_cycles: Option<u64>,
    /// By kind, for its largest graph.
    pub units: BTreeMap<String, u64>,
    pub area: Option<u64>,
    pub pareto: bool,
    /// `selected`, or why it was dropped.
    pub outcome: String,
    pub causes: Vec<Step>,
    /// The index of its [`Explored`], and of its [`Mapped`] there.
    #[serde(skip)]
    pub mapped: Option<(usize, usize)>,
}

/// A decision or a cause, with its place in the source.
#[derive(Serialize)]
pub(super) struct Step {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    pub source: Option<String>,
}

pub(super) const SELECTED: &str = "selected";

impl<'target> Explored<'target> {
    pub(super) fn of(
        target: &'target Target,
        compiled: Compilation<'target>,
        kernels: &[Kernel],
    ) -> Result<Self> {
        let mut mapped = Vec::new();
        for evaluated in &compiled.ranking.evaluated {
            let build = Build::of(&target.fabric, evaluated, kernels)?;
            mapped.extend(build.map(|build| Mapped { build, measurement: None }));
        }
        Ok(Self { target, compiled, mapped })
    }

    fn rows(&self, own_index: usize, areas: &Areas) -> Vec<Row> {
        let (fabric, ranking) = (&*self.target.fabric, &self.compiled.ranking);
        let blank = |decisions: Vec<Step>, dropped: Option<&Dropped>| Row {
            fabric: fabric.name().to_string(),
            decisions,
            outcome: dropped.map_or(SELECTED.into(), |dropped| dropped.reason.to_string()),
            causes: dropped.iter().flat_map(|it| &it.diagnostics).map(Step::from).collect(),
            ..Row::default()
        };
        let mut dropped: Vec<_> = ranking.dropped.iter().map(Some).collect();
        let mut rows = Vec::new();
        for Evaluated { candidate, bound, estimate, graphs, .. } in &ranking.evaluated {
            let identity = Some(candidate.identity());
            let mut own = dropped.iter_mut();
            let own = own.find_map(|slot| slot.take_if(|it| it.identity == identity));
            let is_built = |it: &Mapped| Some(it.build.candidate.identity()) == identity;
            let index = self.mapped.iter().position(is_built);
            let measurement = index.and_then(|index| self.mapped[index].measurement);
            let counts = graphs.iter().map(|graph| units_of(fabric, graph));
            let counts = counts.max_by_key(|counts| areas.of(fabric, counts)).unwrap_or_default();
            let named = (0..).zip(&counts).filter(|&(_, &count)| count > 0);
            rows.push(Row {
                bound: Some(*bound),
                cost: *estimate,
                estimated_cycles: measurement.map(|it| it.estimate),
                measured_cycles: measurement.map(|it| it.cycles),
                units: named
                    .map(|(kind, &count)| {
                        (fabric.kind(KindId(kind)).name.to_string(), count as u64)
                    })
                    .collect(),
                area: Some(areas.of(fabric, &counts)),
                mapped: index.map(|index| (own_index, index)),
                ..blank(
                    candidate.decisions().map(Step::from).collect(),
                    own.filter(|_| !rows.is_empty()),
                )
            });
        }
        let unbounded = dropped.into_iter().flatten();
        rows.extend(
            unbounded.map(|it| blank(it.decisions.iter().map(Step::from).collect(), Some(it))),
        );
        rows
    }
}

/// How many units of each kind a graph needs. The placer may put an actor on a larger one.
fn units_of(fabric: &Fabric, graph: &EvaluatedGraph) -> Vec<usize> {
    let mut counts = vec![0; fabric.unit_counts().len()];
    graph.kinds.iter().for_each(|kind| counts[kind.0 as usize] += 1);
    counts
}

/// The area model, if it knows every kind of unit. Otherwise each unit counts as one.
struct Areas(Option<AreaModel>);

impl Areas {
    fn new<'a>(mut fabrics: impl Iterator<Item = &'a Fabric>) -> Self {
        let model = AreaModel::built_in();
        let is_known = |fabric: &Fabric| {
            let mut kinds = (0..).map(KindId).zip(fabric.unit_counts());
            kinds.all(|(kind, units)| units == 0 || model.get(fabric.kind(kind)).is_some())
        };
        Self(fabrics.all(is_known).then_some(model))
    }

    fn of(&self, fabric: &Fabric, counts: &[usize]) -> u64 {
        let size = |kind| self.0.as_ref().and_then(|model| model.get(fabric.kind(KindId(kind))));
        (0..).zip(counts).map(|(kind, &n)| n as u64 * size(kind).map_or(1, |it| it.cells)).sum()
    }
}

impl Survey {
    pub(super) fn of(explored: &[Explored], refusals: &[(&Target, Diagnostic)]) -> Self {
        let targets = || explored.iter().map(|it| it.target).chain(refusals.iter().map(|it| it.0));
        let areas = Areas::new(targets().map(|target| &*target.fabric));
        let rows = explored.iter().enumerate().flat_map(|(index, it)| it.rows(index, &areas));
        let mut candidates: Vec<_> = rows.collect();

        // Measured and assumed cycles do not compare, so a failed run leaves a candidate out.
        let is_measured = candidates.iter().any(|row| row.measured_cycles.is_some());
        let cycles = |row: &Row| if is_measured { row.measured_cycles } else { row.cost };
        candidates.sort_by_key(|row| {
            let last = |figure: Option<u64>| figure.unwrap_or(u64::MAX);
            (row.mapped.is_none(), last(cycles(row)), last(row.bound), row.area)
        });
        let points: Vec<_> = candidates.iter().map(|row| cycles(row).zip(row.area)).collect();
        for ((row, pareto), number) in candidates.iter_mut().zip(pareto_front(&points)).zip(1..) {
            (row.number, row.pareto) = (number, pareto);
        }

        let selected = |index| candidates.iter().find(|row| row.mapped == Some((index, 0)));
        let whole = |target: &Target| areas.of(&target.fabric, &target.fabric.unit_counts());
        let point = |(index, target)| Some((cycles(selected(index)?)?, whole(target)));
        let front = pareto_front(&targets().enumerate().map(point).collect::<Vec<_>>());
        let fabrics = targets().zip(front).enumerate().map(|(index, (target, pareto))| FabricRow {
            name: target.fabric.name().to_string(),
            area: whole(target),
            selected: selected(index).map(|row| row.number),
            refusal: index.checked_sub(explored.len()).map(|it| refusals[it].1.message().into()),
            pareto,
        });
        let area_in = if areas.0.is_some() { "cells" } else { "units" };
        Self { format: FORMAT, area_in, fabrics: fabrics.collect(), candidates }
    }
}

/// For each point, whether no other is as low in both figures and lower in one.
fn pareto_front(points: &[Option<(u64, u64)>]) -> Vec<bool> {
    let is_beaten = |own: (u64, u64)| {
        points.iter().flatten().any(|&other| other != own && other.0 <= own.0 && other.1 <= own.1)
    };
    points.iter().map(|point| point.is_some_and(|own| !is_beaten(own))).collect()
}

impl From<&Decision> for Step {
    fn from(decision: &Decision) -> Self {
        Self {
            text: decision.to_string(),
            kernel: decision.entity().map(|name| name.to_string()),
            source: decision.loc().source().map(|point| point.to_string()),
        }
    }
}

impl From<&Diagnostic> for Step {
    fn from(cause: &Diagnostic) -> Self {
        let source = cause.loc().source().map(|point| point.to_string());
        Self { text: cause.message().to_owned(), kernel: None, source }
    }
}
