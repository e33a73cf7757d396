//! Whether a Fabric has a unit for every task of a netlist. Routing is the mapper's question.

use weftc_core::{Diagnostic, Loc, Map, Result};
use weftc_dataflow::Netlist;

use crate::{BUILT_INS, Fabric, Function, KindId, Task, catalog, tasks};

/// A set of kinds of unit, with one bit for each.
type Kinds = u64;

/// Refuses a netlist that `fabric` provably cannot hold. Every actor that is not admitted is named,
/// by the error or by one of its notes.
pub fn admit(fabric: &Fabric, netlist: &Netlist) -> Result<()> {
    assign_kinds(fabric, netlist).map(drop)
}

/// Like [`admit`], and gives the proof: a kind of unit for each of the netlist's [`tasks`].
pub fn assign_kinds(fabric: &Fabric, netlist: &Netlist) -> Result<Vec<KindId>> {
    let tasks = tasks(netlist);
    match_kinds(fabric, &tasks).map_err(|refusals| {
        let (loc, message) = &refusals[0];
        let error = Diagnostic::error(*loc, message).with_help(advice(fabric, &tasks));
        refusals[1..].iter().fold(error, |error, (loc, message)| error.with_note(*loc, message))
    })
}

fn advice(refusing: &Fabric, tasks: &[Task]) -> String {
    let mut built_ins = BUILT_INS.into_iter().filter_map(Fabric::built_in);
    if let Some(fabric) = built_ins.find(|fabric| match_kinds(fabric, tasks).is_ok()) {
        return format!("try `--fabric {}`", fabric.name());
    }
    let unserved = |fabric: &Fabric| tasks.iter().any(|task| fabric.kinds_for(&task.function) == 0);
    if unserved(refusing) && BUILT_INS.into_iter().filter_map(Fabric::built_in).all(unserved) {
        "no built-in Fabric has such a unit: keep this work out of the kernel, or add a unit to a Fabric file".into()
    } else {
        "no built-in Fabric is large enough: split the kernel, or make a Fabric with `weftc fabric new`".into()
    }
}

fn members(kinds: Kinds) -> impl Iterator<Item = usize> {
    (0..(Kinds::BITS - kinds.leading_zeros()) as usize).filter(move |kind| kinds >> kind & 1 != 0)
}

/// A bipartite matching of tasks to kinds, each of which takes as many tasks as it has units.
struct Matching {
    choices: Vec<Kinds>,
    capacity: Vec<usize>,
    assigned: Vec<Vec<usize>>,
}

impl Matching {
    /// Finds room for `task`, moving others if it must. On failure, `full` has every kind that it tried.
    fn place(&mut self, task: usize, full: &mut Kinds) -> bool {
        let untried = self.choices[task] & !*full;
        if let Some(kind) = members(untried).find(|&k| self.assigned[k].len() < self.capacity[k]) {
            self.assigned[kind].push(task);
            return true;
        }
        *full |= untried;
        for kind in members(untried) {
            for seat in 0..self.assigned[kind].len() {
                if self.place(self.assigned[kind][seat], full) {
                    self.assigned[kind][seat] = task;
                    return true;
                }
            }
        }
        false
    }

    fn units_in(&self, kinds: Kinds) -> usize {
        members(kinds).map(|kind| self.capacity[kind]).sum()
    }
}

fn match_kinds(fabric: &Fabric, tasks: &[Task]) -> Result<Vec<KindId>, Vec<(Loc, String)>> {
    let capacity = fabric.unit_counts();
    let present: Kinds = (0..).zip(&capacity).map(|(kind, &n)| Kinds::from(n > 0) << kind).sum();
    let choices = tasks.iter().map(|task| fabric.kinds_for(&task.function) & present).collect();
    let mut matching = Matching { choices, assigned: vec![Vec::new(); capacity.len()], capacity };

    // The most demanding tasks go first, so that a shortage is blamed on the scarcest units.
    let mut order: Vec<_> = (0..tasks.len()).collect();
    order.sort_by_cached_key(|&task| matching.units_in(matching.choices[task]));
    let mut refusals = Vec::new();
    let mut shortages = Map::<Kinds, Vec<usize>>::default();
    for task in order {
        let choices = matching.choices[task];
        let known = shortages.keys().find(|&&short| choices & !short == 0).copied();
        let mut full = known.unwrap_or(0);
        if choices == 0 {
            let function = describe(&tasks[task].function);
            refusals
                .push((tasks[task].loc, format!("`{}` has no unit for {function}", fabric.name())));
        } else if !matching.place(task, &mut full) {
            shortages.entry(full).or_default().push(task);
        }
    }
    let mut left_over = Vec::new();
    for (&short, excess) in &shortages {
        let rivals = tasks.iter().zip(&matching.choices);
        let rivals = rivals.filter(|&(_, &choices)| choices != 0 && choices & !short == 0);
        let rivals: Vec<_> = rivals.map(|(task, _)| task.function.name()).collect();
        let (needs, has) = (rivals.len(), matching.units_in(short));
        let (units, name) = (catalog::units_for(&rivals), fabric.name());
        refusals.push((
            tasks[excess[0]].loc,
            format!("the kernel needs {needs} {units}, `{name}` has {has}"),
        ));
        left_over.extend(excess[1..].iter().map(|&task| &tasks[task]));
    }
    refusals.extend(
        left_over
            .into_iter()
            .map(|task| (task.loc, format!("no unit is left for {}", describe(&task.function)))),
    );
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let mut kinds = vec![KindId(0); tasks.len()];
    for (kind, assigned) in (0..).zip(&matching.assigned) {
        assigned.iter().for_each(|&task| kinds[task] = KindId(kind));
    }
    Ok(kinds)
}

fn describe(function: &Function) -> String {
    let name = function.name();
    match function.types() {
        None => format!("`{name}`"),
        Some([operand, result]) if operand == result || function.accesses_memory() => {
            format!("`{name}` on {result}")
        }
        Some([operand, result]) => format!("`{name}` from {operand} to {result}"),
    }
}
