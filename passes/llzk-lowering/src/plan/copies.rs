//! Removes copies that no program could notice, by letting one buffer live inside another.
//!
//! LLZK copies an aggregate at each read and store, and each copy would cost a loop and two ports.

use weftc_core::{Map, Set};

use super::{Action, Address, BufferId, Plan, Storage, retain, survey::Survey};

/// Lets a buffer that starts as a copy be its source, if neither changes while both are in use, or
/// if it is changed and then copied back.
pub(super) fn use_sources(plan: &mut Plan) {
    let (mut survey, mut moves) = (Survey::of(plan), Moves::default());
    for position in 0..survey.steps.len() {
        let Action::Copy { from, to, count } = survey.steps[position].action else { continue };
        let from = moves.resolve(from);
        let (own, source) = (&survey.accesses[to.buffer.0], &survey.accesses[from.buffer.0]);
        let Some((_, last)) = own.span().filter(|span| span.0 == position) else { continue };
        let Some(end) = survey.beside(position, last) else { continue };
        if !is_whole_local(plan, to, *count) || from.buffer == to.buffer {
            continue;
        }
        let lifetime = position + 1..survey.steps[end].last + 1;
        let is_copied_back = matches!(survey.steps[end].action,
            Action::Copy { from: changed, to: back, count: all }
                if changed == to && all == count && moves.resolve(back) == from);
        if is_copied_back && !source.any_in(position + 1..end) {
            moves.add(&mut survey, to.buffer, from, &[position, end]);
        } else if own.writes.len() == 1 && source.writes.range(lifetime).next().is_none() {
            moves.add(&mut survey, to.buffer, from, &[position]);
        }
    }
    moves.apply(plan);
}

/// Builds an array where it is finally copied to, if that place is unused meanwhile.
pub(super) fn build_in_place(plan: &mut Plan) {
    let (mut survey, mut moves) = (Survey::of(plan), Moves::default());
    let results = survey.steps.iter().enumerate();
    let defined: Map<_, _> =
        results.filter_map(|(at, it)| Some((it.action.result()?, at))).collect();
    for position in (0..survey.steps.len()).rev() {
        let Action::Copy { from, to, count } = survey.steps[position].action else { continue };
        let to = moves.resolve(to);
        let span = survey.accesses[from.buffer.0].span().filter(|span| span.1 == position);
        let Some(start) = span.and_then(|span| survey.beside(position, span.0)) else { continue };
        let mut indices = to.offset.terms.iter().filter_map(|term| term.0.temp());
        // A buffer that is never indexed does better as SSA values.
        if is_whole_local(plan, from, *count)
            && survey.is_indexed(from.buffer)
            && indices.all(|temp| defined[&temp] < start)
            && !survey.accesses[to.buffer.0].any_in(start..position)
        {
            moves.add(&mut survey, from.buffer, to, &[position]);
        }
    }
    moves.apply(plan);
}

fn is_whole_local(plan: &Plan, address: &Address, count: u64) -> bool {
    let buffer = &plan.buffers[address.buffer.0];
    buffer.storage == Storage::Local && buffer.size == count
}

/// Where buffers now live, and the copies that this has made idle.
#[derive(Default)]
struct Moves {
    homes: Map<BufferId, Address>,
    idle: Set<usize>,
}

impl Moves {
    fn resolve(&self, address: &Address) -> Address {
        let mut address = address.clone();
        while let Some(home) = self.homes.get(&address.buffer) {
            address = Address { buffer: home.buffer, offset: home.offset.plus(&address.offset) };
        }
        address
    }

    fn add(&mut self, survey: &mut Survey, buffer: BufferId, home: Address, idle: &[usize]) {
        let own = std::mem::take(&mut survey.accesses[buffer.0]);
        let joined = &mut survey.accesses[home.buffer.0];
        joined.all.extend(own.all);
        joined.writes.extend(own.writes);
        for position in idle {
            joined.all.remove(position);
            joined.writes.remove(position);
        }
        self.idle.extend(idle);
        self.homes.insert(buffer, home);
    }

    fn apply(&self, plan: &mut Plan) {
        retain(&mut plan.steps, &mut |position, action| {
            if let Action::Load { from, .. } | Action::Copy { from, .. } = action {
                *from = self.resolve(from);
            }
            if let Action::Store { to, .. } | Action::Copy { to, .. } | Action::Clear { to, .. } =
                action
            {
                *to = self.resolve(to);
            }
            !self.idle.contains(&position)
        });
    }
}
