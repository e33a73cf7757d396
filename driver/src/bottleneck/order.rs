//! The memory order on a recurrence: which access waits for which, and whether `restrict` could tell
//! them apart.

use weftc_core::Set;
use weftc_dataflow::{ActorKind, Operand};
use weftc_mapper::Step;

use super::names::Names;

/// `later` waits for the done token of `earlier`. Each is an access or an inner loop.
pub(super) struct Order {
    earlier: Step,
    later: Step,
}

impl Order {
    /// The last one round the cycle, which is the one between iterations if there is such a one.
    pub(super) fn on(names: &Names, cycle: &[Step]) -> Option<Self> {
        let gives_done = |step: &Step| match *step {
            Step::Firing { actor, port, .. } => {
                matches!(
                    (names.kind(actor), port),
                    (ActorKind::Store(_), _) | (ActorKind::Load(_), 1)
                )
            }
            Step::Loop { exit, .. } => names.kind(exit) == ActorKind::Await,
        };
        let at = cycle.iter().rposition(gives_done)?;
        let mut onwards = cycle[at + 1..].iter().chain(&cycle[..=at]);
        let later = *onwards.find(|&&step| !accesses(names, step).is_empty())?;
        Some(Self { earlier: cycle[at], later })
    }

    pub(super) fn describe(&self, names: &Names, failed_overlap_test: bool) -> String {
        let name = |step: Step| match step {
            Step::Firing { actor, .. } => names.definite(actor),
            Step::Loop { header, .. } => names.looping(header),
        };
        let (later, earlier) = (name(self.later), name(self.earlier));
        let order = match self.later.actor() == self.earlier.actor() {
            true => format!("{later} must follow its own last run"),
            false => format!("{later} must follow {earlier}"),
        };
        match (self.is_between_pointers(names), failed_overlap_test) {
            (true, true) => format!("{order}, as the arrays failed the overlap test"),
            (true, false) => {
                format!("{order} in case their arrays overlap, so `restrict` may help")
            }
            (false, _) => format!("{order}, as both may touch the same address"),
        }
    }

    /// Whether each pair of its accesses with a store in it goes through different arguments.
    fn is_between_pointers(&self, names: &Names) -> bool {
        let [earlier, later] = [self.earlier, self.later].map(|step| {
            let with_roots = |actor| (actor, roots(names, actor));
            accesses(names, step).into_iter().map(with_roots).collect::<Vec<_>>()
        });
        let writes = |actor| matches!(names.kind(actor), ActorKind::Store(_));
        let pairs = earlier.iter().flat_map(|a| later.iter().map(move |b| (a, b)));
        let mut conflicts = pairs.filter(|(a, b)| a.0 != b.0 && (writes(a.0) || writes(b.0)));
        conflicts.clone().next().is_some()
            && conflicts.all(|((_, a), (_, b))| !a.is_empty() && !b.is_empty() && a.is_disjoint(b))
    }
}

fn accesses(names: &Names, step: Step) -> Vec<usize> {
    let is_access =
        |&it: &usize| matches!(names.kind(it), ActorKind::Load(_) | ActorKind::Store(_));
    match step {
        Step::Firing { actor, .. } => Vec::from_iter(Some(actor).filter(is_access)),
        Step::Loop { header, .. } => {
            let all = (0..names.netlist.actors.len()).filter(is_access);
            all.filter(|&actor| names.is_in(actor, header)).collect()
        }
    }
}

/// The launch arguments that the base address of `access` may be an offset from.
fn roots(names: &Names, access: usize) -> Set<u16> {
    let actors = &names.netlist.actors;
    let (mut roots, mut seen) = (Set::default(), Set::default());
    let mut pending = vec![actors[access].operands[0]];
    while let Some(operand) = pending.pop() {
        if let Operand::Argument(index) = operand {
            roots.insert(index);
        }
        let Some(output) = operand.producer().filter(|output| seen.insert(output.actor)) else {
            continue;
        };
        let actor = names.netlist.actor(output.actor);
        let passed: &[usize] = match (actor.kind, actor.kind.name()) {
            (ActorKind::Stream { .. } | ActorKind::Sync { .. }, _) | (_, "arith.subi") => &[0],
            (ActorKind::Repeat | ActorKind::Demux | ActorKind::Accumulate { .. }, _) => &[1],
            (ActorKind::Carry | ActorKind::Mux, _) | (_, "arith.select") => &[1, 2],
            (_, "arith.addi") => &[0, 1],
            _ => &[],
        };
        pending.extend(passed.iter().map(|&port| actor.operands[port]));
    }
    roots
}
