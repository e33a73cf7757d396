//! Calls such as `f(n, a, a)`, where each element is read and then replaced by what came of it.

use weftc_analysis::{Access, Dependences, Direction, Subscripts, is_loop, without_poison_flags};
use weftc_arith as arith;
use weftc_core::{Effect, Ir, Op, OpView, Set, Value};

use super::{
    expand::Reading,
    form::{Bounds, FUEL, Form, View},
};

/// A number that is 0 only if all `loads` read the very cell that the one store then writes. They
/// need no order then: the store waits for their values, and no other iteration has that cell.
pub(super) fn displacement(
    bounds: &mut Bounds,
    dependences: &Dependences,
    loads: &Set<Op>,
    stores: &Set<Op>,
) -> Option<Form> {
    let (ir, region, layout) = (bounds.ir, *bounds.region, bounds.layout);
    let access = |op| Access::of(ir, op, layout).filter(|access| access.is_plain);
    let store = access(*stores.first().filter(|_| stores.len() == 1)?)?;
    let owners = store.op.ancestors(ir).take_while(|&op| op != region);
    let is_rewritten = (0..owners.filter(|&op| is_loop(ir, op)).count()).any(|depth| {
        let directions = [vec![Direction::Same; depth], vec![Direction::Later]].concat();
        dependences.can_conflict(store.op, store.op, &directions)
    });
    if is_rewritten || !matches!(store.subscripts, Subscripts::None) {
        return None;
    }
    let feeding = feeding(ir, store.stored?);
    let mut found = None;
    for &op in loads {
        let load = access(op).filter(|load| {
            load.stored.is_none()
                && load.bytes == store.bytes
                && op.block(ir) == store.op.block(ir)
                && feeding.contains(&op.result(ir, 0))
        })?;
        bounds.fuel = FUEL;
        let [gap, _] = bounds.seen_from(View::default(), |bounds| {
            bounds.enter(store.op);
            let [from, to] = [&load, &store].map(|it| bounds.read(it.pointer, Reading::Modular));
            Some(to.plus(&from, -1)).filter(Form::is_fixed)
        });
        let gap = gap?;
        (*found.get_or_insert_with(|| gap.clone()) == gap).then_some(())?;
    }
    found
}

/// The values without which `value` cannot be computed.
fn feeding(ir: &Ir, value: Value) -> Set<Value> {
    let (mut values, mut next) = (Set::from_iter([value]), 0);
    while let Some(value) = values.get_index(next) {
        next += 1;
        if let Some(op) = value.defining_op()
            && matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap)
        {
            // A choice need not wait for what it does not choose.
            let is_choice = without_poison_flags(op.def(ir)) == arith::Select::DEF;
            values.extend(op.operands(ir).into_iter().take(if is_choice { 1 } else { usize::MAX }));
        }
    }
    values
}
