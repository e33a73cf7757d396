//! Places, routes and buffers a netlist on a Fabric. `docs/mapping.md` says what it promises and
//! how it searches. All costs are integers and all budgets are counts, so the answer is the same
//! on every machine.

mod backpressure;
mod banks;
mod buffer;
mod critical;
mod distance;
mod estimate;
mod explain;
mod graph;
mod pace;
mod place;
mod route;
mod schedule;
mod search;
mod tree;

use weftc_core::{Diagnostic, Result};
use weftc_dataflow::Netlist;
use weftc_fabric_model::{BUILT_INS, Fabric, Mapping, UnitId, assign_kinds};

pub use banks::Strides;
pub use estimate::{Estimator, Launch, Loop, estimate};
pub use graph::enclosing_loops;
pub use pace::{Count, Limit, Pace, Paces, Step};

use crate::{
    distance::Distances,
    graph::Graph,
    place::{Effort, Placer},
    route::{Failure, Router},
    schedule::Delays,
};

/// The effort of each try, while none has routed.
const ESCALATION: [Effort; 6] = [
    Effort { moves: 12, crowding: 0 },
    Effort { moves: 24, crowding: 2 },
    Effort { moves: 48, crowding: 6 },
    Effort { moves: 96, crowding: 3 },
    Effort { moves: 128, crowding: 12 },
    Effort { moves: 256, crowding: 6 },
];
/// The tries after which a mapping is taken even though its wires slow it down.
const TRIES_FOR_SPEED: usize = 3;
/// The cycles that wires may add to filling the pipelines, which is paid once and worth no new try.
const FILL_ALLOWANCE: u64 = 8;

/// All that the stages share, and none changes.
struct Problem<'a> {
    fabric: &'a Fabric,
    graph: Graph,
    distances: Distances,
}

/// Maps a netlist, or says why it is not admitted or did not route within the budget.
pub fn map(fabric: &Fabric, netlist: &Netlist) -> Result<Mapping> {
    map_within(fabric, netlist, ESCALATION.len())
}

/// Like [`map`], but gives up if none of the first `tries` placements routes. A mapping that it
/// finds is the one that `map` finds.
pub fn map_within(fabric: &Fabric, netlist: &Netlist, tries: usize) -> Result<Mapping> {
    let kinds = assign_kinds(fabric, netlist)?;
    let problem = Problem { fabric, graph: Graph::of(netlist), distances: Distances::of(fabric) };
    let graph = &problem.graph;
    let ideal = Delays::new(fabric, graph, kinds.iter().copied(), vec![0; graph.edges.len()]);
    let ideal = ideal.analyze();
    let mut urgency = ideal.urgency.clone();

    let (mut best, mut failure) = (None::<Mapping>, Failure::Congested { links: 0 });
    for (attempt, effort) in ESCALATION.into_iter().enumerate() {
        let units = Placer::new(&problem, &kinds, &urgency).anneal(effort, attempt as u64);
        match connect(&problem, units, &mut urgency) {
            Ok(mapping) if best.as_ref().is_none_or(|best| mapping.cost < best.cost) => {
                best = Some(mapping);
            }
            Ok(_) => {}
            Err(why) => failure = why,
        }
        let good = |best: &Mapping| {
            best.cost <= (ideal.cycles + ideal.cycles / 32) as u64 + FILL_ALLOWANCE
        };
        if best.as_ref().is_some_and(|best| good(best) || attempt + 1 >= TRIES_FOR_SPEED) {
            break;
        }
        if best.is_none() && attempt + 1 >= tries {
            break;
        }
    }
    best.ok_or_else(|| refusal(&problem, netlist, failure, tries.min(ESCALATION.len())))
}

/// Routes and buffers one placement. The edges that then limit a loop become more urgent.
fn connect(problem: &Problem, units: Vec<UnitId>, urgency: &mut [u32]) -> Result<Mapping, Failure> {
    let Problem { fabric, graph, .. } = problem;
    let mut router = Router::new(problem, &units, urgency.to_vec());
    router.negotiate()?;
    let kinds = units.iter().map(|&unit| fabric.unit(unit).kind);
    let mut delays = Delays::new(fabric, graph, kinds, router.registers());
    let mut analysis = delays.analyze();
    for (edge, urgency) in urgency.iter_mut().enumerate() {
        *urgency += analysis.urgency[edge] * u32::from(delays.wire[edge] > 0);
    }
    let floors = router.balance(&delays.waits(&analysis), &analysis.intervals);
    if floors != analysis.intervals {
        delays.least_intervals = floors;
        analysis = delays.analyze();
    }

    let mut mapping = Mapping::default();
    mapping.routes = router.routes();
    mapping.loops = analysis.estimates(graph);
    mapping.cost = analysis.cycles as u64;
    mapping.units = units;
    Ok(mapping)
}

fn refusal(problem: &Problem, netlist: &Netlist, failure: Failure, tries: usize) -> Diagnostic {
    let Problem { fabric, graph, .. } = problem;
    let name = fabric.name();
    let (loc, cause) = match failure {
        Failure::Congested { links } => {
            (netlist.loc, format!("{links} links need more tracks than they have"))
        }
        Failure::Unreachable { task } => {
            let task = &graph.tasks[task];
            (task.loc, format!("no path leads to an operand of `{}`", task.function.name()))
        }
    };
    let larger = BUILT_INS.into_iter().filter_map(Fabric::built_in).find(|other| {
        other.tracks().len() > fabric.tracks().len() && assign_kinds(other, netlist).is_ok()
    });
    let help = larger.map_or_else(
        || "split the kernel, or give the Fabric more links or tracks".into(),
        |larger| format!("try `--fabric {}`", larger.name()),
    );
    let message =
        format!("the mapper ran out of budget on `{name}`: after {tries} placements, {cause}");
    Diagnostic::error(loc, message).with_help(help)
}
