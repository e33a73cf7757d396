//! Removes writes that nothing reads, such as those of private members.

use weftc_core::{Map, Set};

use super::{Action, BufferId, Offset, Plan, Storage, Temp, Word, retain, survey::Survey};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Temp(Temp),
    Buffer(BufferId),
}

/// What a step gives its value to. Control flow has none, and is left to `canonicalize`.
fn holder(action: &Action) -> Option<Holder> {
    let held = action.target().map(|to| Holder::Buffer(to.buffer));
    held.or(action.result().filter(|_| action.blocks().is_empty()).map(Holder::Temp))
}

fn needs(action: &Action) -> impl Iterator<Item = Holder> {
    let words: &[Word] = match action {
        Action::Compute { operands, .. } => operands,
        Action::For { bounds, .. } => bounds,
        Action::Store { value: word, .. }
        | Action::If { condition: word, .. }
        | Action::While { condition: word, .. } => std::slice::from_ref(word),
        _ => &[],
    };
    let addresses = action.source().into_iter().chain(action.target());
    let indices = addresses.flat_map(|address| &address.offset.terms).map(|(word, _)| word);
    let temps = words.iter().chain(indices).filter_map(|word| word.temp().map(Holder::Temp));
    temps.chain(action.source().map(|from| Holder::Buffer(from.buffer)))
}

pub(super) fn remove_unread(plan: &mut Plan) {
    let mut live: Set<_> =
        plan.results.iter().filter_map(|it| it.temp().map(Holder::Temp)).collect();
    let passed = plan.buffers.iter().enumerate().filter(|it| it.1.storage == Storage::Passed);
    live.extend(passed.map(|(index, _)| Holder::Buffer(BufferId(index))));
    let mut needed = Map::<_, Vec<_>>::default();
    retain(&mut plan.steps, &mut |_, action| {
        match holder(action) {
            Some(holder) => needed.entry(holder).or_default().extend(needs(action)),
            None => live.extend(needs(action)),
        }
        true
    });
    let mut next = 0;
    while let Some(holder) = live.get_index(next) {
        live.extend(needed.swap_remove(holder).unwrap_or_default());
        next += 1;
    }
    retain(&mut plan.steps, &mut |_, action| holder(action).is_none_or(|it| live.contains(&it)));
}

/// Removes the zeros or constants that a buffer is given, if it is then written whole before it is read.
pub(super) fn remove_overwritten_constants(plan: &mut Plan) {
    let survey = Survey::of(plan);
    let is_overwritten = |position: usize| {
        let is_table = |id: BufferId| matches!(plan.buffers[id.0].storage, Storage::Table(_));
        let (to, count) = match survey.steps[position].action {
            Action::Clear { to, count } => (to, count),
            Action::Copy { from, to, count } if is_table(from.buffer) => (to, count),
            _ => return None,
        };
        let mut later = survey.accesses[to.buffer.0].all.range(position + 1..);
        let write = *later.next()?;
        let (action, nest) = (survey.steps[write].action, survey.beside(position, write)?);
        let is_alone = later.next().is_none_or(|&next| next > survey.steps[nest].last);
        let only_writes = action.source().is_none_or(|from| from.buffer != to.buffer);
        let is_covered = to.offset == Offset::default() && covered(&survey, write, nest)? == *count;
        Some(is_alone && only_writes && is_covered)
    };
    let dead: Vec<_> = (0..survey.steps.len()).map(|it| is_overwritten(it) == Some(true)).collect();
    retain(&mut plan.steps, &mut |position, _| !dead[position]);
}

/// How many elements, from the first on, the step at `write` is sure to set in one run of `nest`.
fn covered(survey: &Survey, write: usize, nest: usize) -> Option<u64> {
    let action = survey.steps[write].action;
    let offset = &action.target()?.offset;
    let mut strides = Vec::new();
    for outer in survey.outwards(write).skip(1).take_while(|&outer| outer >= nest) {
        let Action::For { counter, bounds, .. } = survey.steps[outer].action else { return None };
        let [Some(0), Some(trips @ 1..), Some(1)] = bounds.map(Word::signed) else { return None };
        let term = offset.terms.iter().find(|term| term.0.temp() == counter.temp());
        strides.extend(term.map(|term| (term.1, trips as u64)));
    }
    strides.sort_unstable();
    let extend = |size: u64, &(stride, trips)| size.checked_mul(trips).filter(|_| stride == size);
    let is_plain = offset.constant == 0 && strides.len() == offset.terms.len();
    strides.iter().try_fold(action.count(), extend).filter(|_| is_plain)
}
