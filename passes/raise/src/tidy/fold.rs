//! Local rewrites that make values dead. Replacing poison by any value is allowed, and used freely.

use weftc_arith as arith;
use weftc_core::{Attr, Block, Builder, Ir, Map, Op, Position, Type, Value, Values};
use weftc_structured::scf;

use crate::{
    emit::{Emit, body, inline_block, is_control, is_poison, terminator, yielded},
    loops::DoWhile,
    order::{Comparison, negation},
};

/// Whether anything changed.
pub(super) fn fold_block(ir: &mut Ir, block: Block) -> bool {
    let mut changed = false;
    for op in block.op_list(ir) {
        if is_control(ir, op) {
            for region in op.regions(ir) {
                changed |= region.entry(ir).is_some_and(|inner| fold_block(ir, inner));
            }
        }
        changed |= fold_op(ir, op);
    }
    changed
}

/// Folds one `scf` op, select or negation, and says whether anything changed.
pub fn fold_op(ir: &mut Ir, op: Op) -> bool {
    if op.is::<scf::If>(ir) {
        fold_if(ir, op)
    } else if op.is::<scf::For>(ir) {
        let carried = body(ir, op, 0).arguments(ir);
        let (initial, next) = (op.operands(ir), yielded(ir, body(ir, op, 0)));
        fold_carried(ir, &[&carried[1..], &op.results(ir)], &initial[3..], &next)
    } else if let Some(repeat) = DoWhile::of(ir, op) {
        fold_while(ir, &repeat)
    } else if op.is::<arith::Select>(ir) && op.operand(ir, 0).ty(ir) == Type::bool() {
        let [condition, on_true, on_false] = [0, 1, 2].map(|index| op.operand(ir, index));
        let result = op.result(ir, 0);
        result.is_used(ir)
            && choose(&mut Builder::before(ir, op), condition, [on_true, on_false])
                .is_some_and(|value| replace(ir, result, value))
    } else {
        fold_not(ir, op)
    }
}

fn replace(ir: &mut Ir, old: Value, new: Value) -> bool {
    let changes = old != new && old.is_used(ir);
    if changes {
        old.replace_uses_with(ir, new);
    }
    changes
}

fn truth(ir: &Ir, value: Value) -> Option<bool> {
    value.constant_int(ir).filter(|_| value.ty(ir) == Type::bool()).map(|bit| bit != 0)
}

/// Folds the negation of a constant, of a negation, and of a comparison with no other user.
fn fold_not(ir: &mut Ir, op: Op) -> bool {
    if !op.is::<arith::XOrI>(ir) || !op.is_used(ir) {
        return false;
    }
    let result = op.result(ir, 0);
    let Some(operand) = negation(ir, result) else { return false };
    if truth(ir, operand).is_some() || negation(ir, operand).is_some() {
        let value = Builder::before(ir, op).not(operand);
        return replace(ir, result, value);
    }
    invert(ir, operand) && replace(ir, result, operand)
}

/// Inverts a comparison in place, if it has just one user.
fn invert(ir: &mut Ir, value: Value) -> bool {
    let (Some(op), 1) = (value.defining_op(), value.use_count(ir)) else { return false };
    let Some(comparison) = Comparison::computed_by(ir, op) else { return false };
    op.set_attr(ir, "predicate", Attr::from(comparison.predicate.inverse()));
    true
}

/// What `condition ? lanes[0] : lanes[1]` is without a select.
fn choose(b: &mut Builder, condition: Value, lanes: [Value; 2]) -> Option<Value> {
    if let Some(holds) = truth(b.ir, condition) {
        return Some(lanes[usize::from(!holds)]);
    }
    let [on_true, on_false] = lanes;
    let constants = lanes.map(|lane| lane.constant(b.ir));
    if on_true == on_false
        || is_poison(b.ir, on_false)
        || (constants[0].is_some() && constants[0] == constants[1])
    {
        return Some(on_true);
    }
    if is_poison(b.ir, on_true) {
        return Some(on_false);
    }
    match (known(b.ir, on_true, condition, true)?, known(b.ir, on_false, condition, false)?) {
        (true, false) => Some(condition),
        (false, true) => Some(b.not(condition)),
        (both, _) => Some(b.int(both, Type::bool())),
    }
}

/// The value of a flag wherever `condition` is `holds`.
fn known(ir: &Ir, flag: Value, condition: Value, holds: bool) -> Option<bool> {
    if flag == condition {
        Some(holds)
    } else if negation(ir, flag) == Some(condition) || negation(ir, condition) == Some(flag) {
        Some(!holds)
    } else {
        truth(ir, flag)
    }
}

fn fold_if(ir: &mut Ir, op: Op) -> bool {
    let condition = op.operand(ir, 0);
    let arms = [0, 1].map(|index| op.region(ir, index).entry(ir));
    if let Some(holds) = truth(ir, condition) {
        let arm = arms[usize::from(!holds)];
        let values = arm.map(|arm| inline_block(ir, arm, Position::Before(op)));
        op.replace_with(ir, &values.unwrap_or_default());
        return true;
    }
    let [Some(then), Some(otherwise)] = arms else { return false };
    let is_empty = [then, otherwise].map(|arm| arm.first_op(ir) == arm.last_op(ir));
    let is_outside = |ir: &Ir, value: Value| !arms.contains(&value.block(ir));
    let mut changed = false;
    let mut seen = Map::default();
    let lanes = yielded(ir, then).into_iter().zip(yielded(ir, otherwise));
    for (result, lanes) in op.results(ir).into_iter().zip(lanes.map(<[Value; 2]>::from)) {
        if !result.is_used(ir) {
            continue;
        }
        let b = &mut Builder::before(ir, op);
        let value = match choose(b, condition, lanes).filter(|&value| is_outside(b.ir, value)) {
            Some(value) => value,
            None if is_empty == [true; 2] => b.select(condition, lanes[0], lanes[1]),
            None => *seen.entry(lanes).or_insert(result),
        };
        changed |= replace(ir, result, value);
    }
    // Work belongs in the first arm, and a condition reads best without a negation.
    let plain = negation(ir, condition).filter(|_| !is_empty[1]);
    if plain.is_some() || (is_empty == [true, false] && invert(ir, condition)) {
        op.set_operand(ir, 0, plain.unwrap_or(condition));
        let regions = op.regions(ir);
        then.move_to_end(ir, regions[1]);
        otherwise.move_to_end(ir, regions[0]);
        changed = true;
    }
    changed
}

fn fold_while(ir: &mut Ir, repeat: &DoWhile) -> bool {
    let op = repeat.op;
    let (initial, carried) = (op.operands(ir), repeat.body.arguments(ir));
    let mut changed = fold_carried(ir, &[&carried], &initial, &repeat.next);

    let after = body(ir, op, 1);
    let forwarded = terminator(ir, repeat.body).operands(ir);
    let mut seen = Map::default();
    for (index, &value) in forwarded[1..].iter().enumerate() {
        let (result, argument) = (op.result(ir, index), after.argument(ir, index));
        let first = *seen.entry(value).or_insert(index);
        let (on_exit, on_repeat) = if value.block(ir) != Some(repeat.body) {
            (value, value)
        } else if let Some(repeats) = known(ir, value, forwarded[0], true)
            && truth(ir, value).is_none()
        {
            let b = &mut Builder::before(ir, op);
            (b.int(!repeats, Type::bool()), b.int(repeats, Type::bool()))
        } else {
            (op.result(ir, first), after.argument(ir, first))
        };
        changed |= replace(ir, result, on_exit) | replace(ir, argument, on_repeat);
    }
    changed
}

/// Folds carried values that never change, or that copy another. Each list in `receivers` has a
/// value for each of `initial`; the first list is the body's arguments.
fn fold_carried(ir: &mut Ir, receivers: &[&[Value]], initial: &[Value], next: &Values) -> bool {
    let mut changed = false;
    let mut seen = Map::default();
    for (index, (&initial, &next)) in initial.iter().zip(next).enumerate() {
        let is_fixed = next == receivers[0][index] || next == initial || is_poison(ir, next);
        let first = *seen.entry((initial, next)).or_insert(index);
        for values in receivers {
            changed |= replace(ir, values[index], if is_fixed { initial } else { values[first] });
        }
    }
    changed
}
