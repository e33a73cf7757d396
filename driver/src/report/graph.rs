//! A mapped graph as the page shows it: tasks on units, edges over links, and loops with their limits.

use serde::Serialize;
use weftc_core::Map;
use weftc_cycle_sim::Activity;
use weftc_dataflow::ActorKind;
use weftc_fabric_model::{
    Fabric, Function, Hop, LinkId, Mapping, Sink, Source, Task, UnitId, tasks,
};
use weftc_mapper::{Limit, Pace, Step, enclosing_loops};

use super::source::{Place, Sources};
use crate::{
    bottleneck::{Account, Finding},
    compile::MappedGraph,
    label::{self, Role},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GraphData<'a> {
    pub headline: &'a str,
    at: Option<Place>,
    is_fallback: bool,
    /// Whether a run would have counted its launches.
    was_watched: bool,
    /// Otherwise all figures are estimates for one launch.
    is_measured: bool,
    launches: u64,
    cycles: u64,
    /// The tasks after these are results.
    actors: usize,
    tasks: Vec<TaskData>,
    edges: Vec<EdgeData>,
    /// A loop comes after the one around it.
    loops: Vec<LoopData<'a>>,
    costliest: Option<usize>,
    /// The bottleneck, if the costliest loop is not.
    chain: Option<Vec<StepData>>,
    links: Vec<LinkUse>,
    banks: Vec<BankData>,
}

#[derive(Serialize)]
struct TaskData {
    op: &'static str,
    label: &'static str,
    role: Role,
    r#type: Option<String>,
    /// `None` where an edge arrives.
    operands: Vec<Option<String>>,
    at: Option<Place>,
    r#loop: Option<usize>,
    unit: UnitId,
    latency: u32,
    firings: u64,
    stalls: Option<Stalls>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stalls {
    output_full: u64,
    memory: u64,
    busy: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EdgeData {
    from: usize,
    output: u8,
    to: usize,
    input: u8,
    is_one_bit: bool,
    is_held: bool,
    is_carried: bool,
    links: Vec<LinkId>,
}

#[derive(Serialize)]
struct LoopData<'a> {
    parent: Option<usize>,
    at: Option<Place>,
    /// The first copy of the same loop of the source.
    original: Option<usize>,
    width: u64,
    interval: f64,
    iterations: u64,
    cycles: u64,
    limit: &'static str,
    /// The tasks that set the limit.
    culprits: Vec<usize>,
    /// Empty unless that is a recurrence.
    steps: Vec<StepData>,
    words: &'a str,
    reason: &'a str,
    advice: Option<&'static str>,
}

/// One firing of a chain, or the run of a loop, with its cycles.
#[derive(Serialize)]
#[serde(untagged)]
enum StepData {
    Firing { task: usize, output: u8, cycles: u32, bank: f64, wire: u32 },
    Loop { header: usize, exit: usize, cycles: f64 },
}

#[derive(Serialize)]
struct LinkUse {
    link: LinkId,
    tracks: u32,
    /// Those of the track that had the most, as are the cycles in which it was `blocked`.
    tokens: u64,
    blocked: u64,
}

#[derive(Serialize)]
struct BankData {
    accesses: u64,
    conflicts: u64,
}

impl<'a> GraphData<'a> {
    pub(super) fn of(fabric: &Fabric, account: &'a Account, sources: &mut Sources) -> Self {
        let MappedGraph { netlist, mapping, is_fallback, .. } = account.graph;
        let measured = account.measured();
        let at = sources.place(netlist.loc);
        let mut loops: Vec<_> = account.loops.iter().collect();
        let costliest = loops.first().map(|it| it.pace.header);
        loops.sort_by_key(|it| it.pace.header);
        let index = |header| loops.binary_search_by_key(&header, |it| it.pace.header).ok();
        let pace = |header: Option<usize>| Some(&loops[index(header?)?].pace);

        let tasks = tasks(netlist);
        let enclosing = enclosing_loops(netlist);
        let placed = tasks.iter().zip(&mapping.units).enumerate().map(|(id, (task, &unit))| {
            // A header is drawn in its own loop, and a result in none.
            let header = index(id).map(|_| id).or_else(|| *enclosing.get(id)?);
            let counted = measured.map(|activity| activity.unit(unit));
            let around = pace(header).and_then(|own| pace(own.parent));
            let estimate = || estimated_firings(task, pace(header), around);
            TaskData {
                op: task.function.name(),
                label: label::function(&task.function),
                role: Role::of(&task.function),
                r#type: task.function.types().map(|[_, result]| result.to_string()),
                operands: task.operands.iter().map(|&it| label::operand(task, it)).collect(),
                at: sources.place(task.loc),
                r#loop: header.and_then(index),
                unit,
                latency: fabric.kind_of(unit).serve(&task.function).map_or(0, |it| it.1.latency),
                firings: counted.as_ref().map_or_else(estimate, |it| it.firings),
                stalls: counted.map(|it| Stalls {
                    output_full: it.output_full,
                    memory: it.memory,
                    busy: it.busy,
                }),
            }
        });
        let placed = placed.collect();
        let paced = loops.iter().map(|Finding { pace, lanes, words, reason }| LoopData {
            parent: pace.parent.and_then(index),
            at: sources.place(tasks[pace.header].loc),
            interval: pace.interval,
            iterations: pace.iterations,
            cycles: pace.cycles,
            limit: reason.kind,
            culprits: pace.limit.actors(),
            steps: match &pace.limit {
                Limit::Recurrence { steps: own, .. } => steps(own),
                _ => Vec::new(),
            },
            advice: reason.advice,
            reason: &reason.words,
            original: index(lanes.original),
            width: lanes.width,
            words,
        });
        let banks = measured.iter().flat_map(|activity| &activity.banks);
        let banks = banks.map(|it| BankData { accesses: it.accesses, conflicts: it.conflicts });
        Self {
            headline: &account.headline,
            at,
            is_fallback: *is_fallback,
            was_watched: account.activity.is_some(),
            is_measured: measured.is_some(),
            launches: measured.map_or(1, |activity| activity.launches),
            cycles: account.cycles,
            actors: netlist.actors.len(),
            tasks: placed,
            edges: edges(fabric, &tasks, mapping),
            loops: paced.collect(),
            costliest: costliest.and_then(index),
            chain: account.chain.as_deref().map(steps),
            links: links(fabric, mapping, measured),
            banks: banks.collect(),
        }
    }
}

fn steps(steps: &[Step]) -> Vec<StepData> {
    let step = |step: &Step| match *step {
        Step::Firing { actor, port, latency, waiting, routing, .. } => StepData::Firing {
            task: actor,
            output: port,
            cycles: latency,
            bank: waiting,
            wire: routing,
        },
        Step::Loop { header, exit, cycles, .. } => StepData::Loop { header, exit, cycles },
    };
    steps.iter().map(step).collect()
}

/// What gives or takes a phase also fires on the token that ends the loop.
fn estimated_firings(task: &Task, own: Option<&Pace>, around: Option<&Pace>) -> u64 {
    use ActorKind::{Accumulate, Await, Carry, Iterate, Repeat, Stream};
    let iterations = |pace: Option<&Pace>| pace.map_or(1, |pace| pace.iterations);
    match task.function {
        Function::Actor(Stream { .. } | Iterate | Carry | Accumulate { .. } | Repeat | Await) => {
            iterations(own).saturating_add(iterations(around))
        }
        _ => iterations(own),
    }
}

fn edges(fabric: &Fabric, tasks: &[Task], mapping: &Mapping) -> Vec<EdgeData> {
    let hops = mapping.routes.iter().flat_map(|route| route.hops.iter().map(move |it| (it, route)));
    let into: Map<_, _> = hops.map(|(hop, route)| (hop.to, (hop, route.one_bit))).collect();
    let earlier = |hop: &&Hop| match hop.from {
        Source::Output(..) => None,
        Source::Fifo(fifo) => Some(into[&Sink::Fifo(fifo)].0),
        Source::Track(track) => Some(into[&Sink::Track(track)].0),
    };
    let mut edges = Vec::new();
    for (to, task) in tasks.iter().enumerate() {
        for (input, operand) in (0..).zip(&task.operands) {
            let Some(output) = operand.producer() else { continue };
            let (last, is_one_bit) = into[&Sink::Input(mapping.units[to], input)];
            let way: Vec<_> = std::iter::successors(Some(last), earlier).collect();
            let is_back = matches!(task.function, Function::Actor(kind) if kind.back_edge() == Some(input.into()));
            edges.push(EdgeData {
                from: output.actor.index(),
                output: output.port,
                to,
                input,
                is_one_bit,
                is_held: operand.is_static(),
                is_carried: is_back && !operand.is_static(),
                links: way.iter().rev().filter_map(|hop| link_of(fabric, hop)).collect(),
            });
        }
    }
    edges
}

fn link_of(fabric: &Fabric, hop: &Hop) -> Option<LinkId> {
    let Sink::Track(track) = hop.to else { return None };
    Some(fabric.track(track).link)
}

fn links(fabric: &Fabric, mapping: &Mapping, measured: Option<&Activity>) -> Vec<LinkUse> {
    let mut links = Map::default();
    for hop in mapping.routes.iter().flat_map(|route| &route.hops) {
        let Some(link) = link_of(fabric, hop) else { continue };
        let own = links.entry(link).or_insert(LinkUse { link, tracks: 0, tokens: 0, blocked: 0 });
        own.tracks += 1;
        let flow = measured.map(|it| it.flow(hop.to)).unwrap_or_default();
        (own.tokens, own.blocked) = (own.tokens.max(flow.tokens), own.blocked.max(flow.blocked));
    }
    links.into_values().collect()
}
