//! A chain of dependent firings, in words.

use weftc_core::Map;
use weftc_dataflow::ActorKind;
use weftc_mapper::Step;

use super::{
    names::{Names, cycles},
    order::Order,
};

/// A longer chain has only its slowest operations named.
const MOST_NAMED: usize = 4;
/// Less than this would read as no cycles.
const NEGLIGIBLE: f64 = 0.05;

/// Why an iteration waits for the one `distance` before it, and what might help.
pub(super) fn recurrence(
    names: &Names,
    header: usize,
    steps: &[Step],
    distance: u32,
    failed_overlap_test: bool,
) -> (String, Option<&'static str>) {
    let earlier = match distance {
        1 => "the one before".to_owned(),
        _ => format!("the one {distance} before"),
    };
    let firings = || steps.iter().filter(|step| matches!(step, Step::Firing { .. }));
    let is_tested = firings().any(|step| names.kind(step.actor()) == ActorKind::Iterate);
    let awaited = if is_tested { format!("the exit test of {earlier}") } else { earlier };
    let mut words =
        format!("each waits for {awaited}, through {}", describe(names, steps, Some(header)));
    if distance > 1 {
        words += &format!(", which {distance} iterations share");
    }
    if let Some(order) = Order::on(names, steps) {
        return (format!("{words}; {}", order.describe(names, failed_overlap_test)), None);
    }
    let advice = "if this sum may round otherwise, mark it `reassoc`, in C with \
                  `#pragma clang fp reassociate(on)`; the search can then keep partial sums";
    (words, is_one_sum(names, header, steps).then_some(advice))
}

/// Whether a recurrence only adds floats to the value that it carries, for all lanes of its loop.
/// With partial sums, each lane has a recurrence of its own.
fn is_one_sum(names: &Names, header: usize, steps: &[Step]) -> bool {
    let adds = |pair: &[Step]| {
        let (before, own) = (pair[0].actor(), &names.netlist.actors[pair[1].actor()]);
        match own.kind.name() {
            "arith.addf" => true,
            "math.fma" => own.operands[2].producer().is_some_and(|it| it.actor.index() == before),
            _ => false,
        }
    };
    let mut operations = steps.windows(2).filter(|pair| !names.is_control(pair[1].actor()));
    steps.iter().all(|step| matches!(step, Step::Firing { .. }))
        && operations.clone().count() >= names.netlist.actors[header].trips.share as usize
        && operations.all(adds)
}

/// Operations of one kind on one line, or an inner loop.
struct Part {
    first: Step,
    steps: usize,
    cycles: f64,
}

/// "the float add at f.c:5 (3 cycles) and control (1 cycle)". The cycles add up to the chain's.
/// The line of the actor `named` goes without saying.
pub(super) fn describe(names: &Names, steps: &[Step], named: Option<usize>) -> String {
    let known_line = named.and_then(|actor| names.line(actor));
    let (mut control, mut at_banks, mut on_routes) = (0.0, 0.0, 0.0);
    let mut parts = Map::<String, Part>::default();
    for &step in steps {
        let (name, cycles) = match step {
            Step::Loop { header, cycles, .. } => (names.looping(header), cycles),
            Step::Firing { actor, latency, waiting, routing, .. } => {
                at_banks += waiting;
                on_routes += f64::from(routing);
                if names.is_control(actor) {
                    control += f64::from(latency);
                    continue;
                }
                match known_line.is_some() && names.line(actor) == known_line {
                    true => (format!("the {}", names.noun(actor)), f64::from(latency)),
                    false => (names.definite(actor), f64::from(latency)),
                }
            }
        };
        let part = parts.entry(name).or_insert(Part { first: step, steps: 0, cycles: 0.0 });
        (part.steps, part.cycles) = (part.steps + 1, part.cycles + cycles);
    }

    let mut slowest: Vec<_> = (0..parts.len()).collect();
    slowest.sort_by(|&a, &b| parts[b].cycles.total_cmp(&parts[a].cycles));
    let rest =
        slowest.split_off(if parts.len() > MOST_NAMED { MOST_NAMED - 1 } else { parts.len() });
    slowest.sort_unstable();
    let named = slowest.into_iter().filter_map(|index| parts.get_index(index));
    let named = named.map(|(name, part)| match (part.steps, part.first) {
        (1, _) => (name.clone(), part.cycles),
        (copies, Step::Loop { .. }) => (format!("{copies} copies of {name}"), part.cycles),
        (2, _) => (format!("{name} twice"), part.cycles),
        (copies, _) => (format!("{name} {copies} times"), part.cycles),
    });
    let more: usize = rest.iter().map(|&index| parts[index].steps).sum();
    let unnamed = [
        (format!("{more} more steps"), rest.iter().map(|&index| parts[index].cycles).sum()),
        ("waiting for banks".to_owned(), at_banks),
        ("control".to_owned(), control),
        ("routing".to_owned(), on_routes),
    ];
    let items = named.chain(unnamed.into_iter().filter(|&(_, time)| time >= NEGLIGIBLE));
    let items: Vec<_> = items.map(|(name, time)| format!("{name} ({})", cycles(time))).collect();
    match &items[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}
