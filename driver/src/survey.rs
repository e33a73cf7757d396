//! The candidates side by side, as plain data: `explore.json`, and what the table and the report show.

use std::collections::BTreeMap;

use serde::Serialize;
use weftc_core::{Diagnostic, Map, eval::Scalar};
use weftc_dataflow::Netlist;
use weftc_fabric_model::{Fabric, Task, tasks};
use weftc_passes::{Decision, Dropped};
use weftc_rtl::AreaModel;
use weftc_search::{Evaluated, Ranking};

const FORMAT: u32 = 1;

/// A candidate: the index of its Fabric, and its own in [`Ranking::evaluated`].
pub(crate) type CandidateId = (usize, usize);

/// Totals over the program's launches.
#[derive(Clone, Copy)]
pub(crate) struct Measurement {
    pub cycles: u64,
    pub estimate: u64,
}

#[derive(Serialize)]
pub(crate) struct Survey {
    format: u32,
    /// `cells`, or `units` where the area model lacks a kind of unit.
    pub area_in: &'static str,
    pub fabrics: Vec<FabricRow>,
    /// The mapped ones first, from the fastest.
    pub candidates: Vec<Row>,
}

#[derive(Serialize)]
pub(crate) struct FabricRow {
    pub name: String,
    /// Of all of its units.
    pub area: u64,
    /// The number of its selected candidate.
    pub selected: Option<usize>,
    pub refusal: Option<String>,
    pub pareto: bool,
}

#[derive(Serialize, Default)]
pub(crate) struct Row {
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
    /// `None` if it was not mapped.
    #[serde(skip)]
    pub mapped: Option<CandidateId>,
}

/// A decision or a cause, with its place in the source.
#[derive(Serialize)]
pub(crate) struct Step {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    pub source: Option<String>,
}

pub(crate) const SELECTED: &str = "selected";

impl Survey {
    /// `ranked` has the Fabrics that took the program, and `refused` the others.
    pub(crate) fn of(
        ranked: &[(&Fabric, &Ranking)],
        refused: &[(&Fabric, Diagnostic)],
        measured: &Map<CandidateId, Measurement>,
    ) -> Self {
        let all = ranked.iter().map(|it| it.0).chain(refused.iter().map(|it| it.0));
        let all: Vec<_> = all.collect();
        let (area_in, sizes) = unit_sizes(&all);
        let mut candidates = Vec::new();
        for (index, &(fabric, ranking)) in ranked.iter().enumerate() {
            candidates.extend(rows(index, fabric, ranking, &sizes[index], measured));
        }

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
        let whole = |index: usize| area(&all[index].unit_counts(), &sizes[index]);
        let point = |index| Some((cycles(selected(index)?)?, whole(index)));
        let front = pareto_front(&(0..all.len()).map(point).collect::<Vec<_>>());
        let fabrics = front.into_iter().enumerate().map(|(index, pareto)| FabricRow {
            name: all[index].name().to_string(),
            area: whole(index),
            selected: selected(index).map(|row| row.number),
            refusal: index.checked_sub(ranked.len()).map(|it| refused[it].1.message().into()),
            pareto,
        });
        Self { format: FORMAT, area_in, fabrics: fabrics.collect(), candidates }
    }
}

fn rows(
    fabric_index: usize,
    fabric: &Fabric,
    ranking: &Ranking,
    sizes: &[u64],
    measured: &Map<CandidateId, Measurement>,
) -> Vec<Row> {
    let blank = |decisions: Vec<Step>, dropped: Option<&Dropped>| Row {
        fabric: fabric.name().to_string(),
        decisions,
        outcome: dropped.map_or(SELECTED.into(), |dropped| dropped.reason.to_string()),
        causes: dropped.iter().flat_map(|it| &it.diagnostics).map(Step::from).collect(),
        ..Row::default()
    };
    let mut dropped: Vec<_> = ranking.dropped.iter().map(Some).collect();
    let (mut rows, mut needs) = (Vec::new(), Needs::new(fabric, sizes));
    for (index, evaluated) in ranking.evaluated.iter().enumerate() {
        let Evaluated { candidate, bound, estimate, graphs, .. } = evaluated;
        let identity = Some(candidate.identity());
        let own = dropped.iter_mut().find_map(|slot| slot.take_if(|it| it.identity == identity));
        let measurement = measured.get(&(fabric_index, index));
        let counts = graphs.iter().map(|graph| needs.of(&graph.netlist));
        let counts = counts.max_by_key(|counts| area(counts, sizes)).unwrap_or_default();
        let named = fabric.kinds().iter().zip(&counts).filter(|&(_, &count)| count > 0);
        rows.push(Row {
            bound: Some(*bound),
            cost: *estimate,
            estimated_cycles: measurement.map(|it| it.estimate),
            measured_cycles: measurement.map(|it| it.cycles),
            units: named.map(|(kind, &count)| (kind.name.to_string(), count as u64)).collect(),
            area: Some(area(&counts, sizes)),
            mapped: estimate.and(Some((fabric_index, index))),
            ..blank(candidate.decisions().map(Step::from).collect(), own)
        });
    }
    let unbounded = dropped.into_iter().flatten();
    rows.extend(unbounded.map(|it| blank(it.decisions.iter().map(Step::from).collect(), Some(it))));
    rows
}

/// Counts the units that graphs need. Where the placer puts an actor is no part of that.
struct Needs<'a> {
    fabric: &'a Fabric,
    /// The kinds that the Fabric has units of, from the smallest and then the simplest.
    kinds: Vec<usize>,
    /// The first of those for each op and its types.
    cheapest: Map<(&'static str, Option<[Scalar; 2]>), usize>,
}

impl<'a> Needs<'a> {
    fn new(fabric: &'a Fabric, sizes: &[u64]) -> Self {
        let units = fabric.unit_counts();
        let mut kinds: Vec<_> = (0..units.len()).filter(|&kind| units[kind] > 0).collect();
        kinds.sort_by_key(|&kind| (sizes[kind], fabric.kinds()[kind].ops().count()));
        Self { fabric, kinds, cheapest: Map::default() }
    }

    /// For each kind.
    fn of(&mut self, netlist: &Netlist) -> Vec<usize> {
        let all = self.fabric.kinds();
        let mut counts = vec![0; all.len()];
        for Task { function, .. } in tasks(netlist) {
            let serves = |&kind: &usize| all[kind].serve(&function).is_some();
            let first = || self.kinds.iter().copied().find(serves).expect("the graph is admitted");
            counts[*self
                .cheapest
                .entry((function.name(), function.types()))
                .or_insert_with(first)] += 1;
        }
        counts
    }
}

/// What area is counted in, and the area of each kind of unit of each Fabric. Unless the area model
/// knows all that there are, each unit counts as one.
fn unit_sizes(fabrics: &[&Fabric]) -> (&'static str, Vec<Vec<u64>>) {
    let model = AreaModel::built_in();
    let in_cells = |fabric: &&Fabric| {
        let kinds = fabric.kinds().iter().zip(fabric.unit_counts());
        kinds
            .map(|(kind, units)| if units == 0 { Some(0) } else { Some(model.get(kind)?.cells) })
            .collect()
    };
    match fabrics.iter().map(in_cells).collect() {
        Some(sizes) => ("cells", sizes),
        None => ("units", fabrics.iter().map(|fabric| vec![1; fabric.kinds().len()]).collect()),
    }
}

fn area(counts: &[usize], sizes: &[u64]) -> u64 {
    counts.iter().zip(sizes).map(|(&count, size)| count as u64 * size).sum()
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
