//! Moves the ops of one nest into the loops of another.

use weftc_analysis::{Link, is_loop};
use weftc_arith as arith;
use weftc_core::{Block, Builder, Effect, Ir, Op, OpView, Position, Type, Value};
use weftc_raise::emit::{Emit, inline_block, push_operands, terminator, yielded};
use weftc_structured::scf;

use super::plan::Plan;
use crate::buffer::{carry, exact, iteration_number, yield_last};

/// Gives the innermost loop of the joined nest.
pub(super) fn join(ir: &mut Ir, plan: Plan) -> Op {
    let Plan { driver, follower, producer_drives, groups, early, late, .. } = plan;
    let mut roots = [driver[0].op, follower[0].op];
    if !producer_drives {
        roots.reverse();
    }
    early.iter().for_each(|op| op.move_to(ir, Position::Before(roots[0])));
    late.iter().rev().for_each(|op| op.move_to(ir, Position::After(roots[1])));

    let mut loops: Vec<scf::For> = Vec::new();
    let depth = follower.iter().filter(|link| is_loop(ir, link.op)).count();
    for link in follower.iter().rev() {
        match link.op.cast(ir) {
            Some(counted) => loops.insert(0, counted),
            None => {
                let guarded = link.implied_by.map(|by| by + loops.len() - depth);
                dissolve(ir, link, &loops, guarded);
            }
        }
    }
    driver[0].op.move_to(ir, Position::Before(*loops[0]));

    let mut rest = &driver[..];
    for (level, (&own, &size)) in loops.iter().zip(&groups).enumerate() {
        let mut ends = rest.iter().zip(1..).filter(|(link, _)| is_loop(ir, link.op));
        let group;
        (group, rest) = rest.split_at(ends.nth(size - 1).map_or(rest.len(), |(_, end)| end));
        let body = group[group.len() - 1].block;
        let first = body.first_op(ir).expect("a body has a terminator");
        let counter = counter(ir, own, group, first);
        // The follower's next loop must come to stand beside the driver's.
        let position = match rest.first() {
            Some(next) => Position::Before(next.op),
            None if producer_drives => Position::Before(terminator(ir, body)),
            None => Position::Before(first),
        };
        absorb(ir, own, group, counter, position);
        if let (Some(next), Some(inner)) = (rest.first(), loops.get(level + 1)) {
            next.op.move_to(ir, Position::Before(**inner));
        }
    }
    driver[driver.len() - 1].op
}

/// Replaces a guard by one round each op that needs it. Inside `loops[last]`, none does.
fn dissolve(ir: &mut Ir, guard: &Link, loops: &[scf::For], last: Option<usize>) {
    let (op, condition) = (guard.op, guard.op.operand(ir, 0));
    let arms: Vec<_> = op.regions(ir).iter().filter_map(|region| region.entry(ir)).collect();
    let mut values = Vec::new();
    for (arm, &block) in arms.iter().enumerate() {
        let inner = loops[..last.unwrap_or(loops.len())].iter().filter(|_| block == guard.block);
        let blocks: Vec<_> = inner.map(|it| it.body_block(ir)).chain([block]).collect();
        for inside in blocks.into_iter().flat_map(|it| it.op_list(ir)).collect::<Vec<_>>() {
            if inside.def(ir).effect != Effect::Pure && !loops.iter().any(|it| **it == inside) {
                predicate(ir, inside, condition, arm);
            }
        }
        values.push(inline_block(ir, block, Position::Before(op)));
    }
    let b = &mut Builder::before(ir, op);
    let results: Vec<_> = (0..values[0].len())
        .map(|index| b.select(condition, values[0][index], values[1][index]))
        .collect();
    op.replace_with(ir, &results);
}

/// Puts `op` in one arm of a new `scf.if`.
fn predicate(ir: &mut Ir, op: Op, condition: Value, arm: usize) {
    let (results, loc) = (op.results(ir), op.loc(ir));
    let (guard, blocks) = Builder::before(ir, op).empty_if(condition);
    op.move_to(ir, Position::End(blocks[arm]));
    let b = &mut Builder::new(ir, Position::End(blocks[1 - arm]), loc);
    let mut unused = Vec::new();
    for result in &results {
        let ty = result.ty(b.ir);
        let outside = guard.add_result(b.ir, ty);
        result.replace_uses_with(b.ir, outside);
        unused.push(b.poison(ty));
    }
    b.yields(unused);
    b.position = Position::End(blocks[arm]);
    b.yields(results);
}

/// The counter of `own`, from those of the loops of `group`, computed before `first`.
fn counter(ir: &mut Ir, own: scf::For, group: &[Link], first: Op) -> Value {
    let loops: Vec<scf::For> = group.iter().filter_map(|link| link.op.cast(ir)).collect();
    let is_alike = |other: scf::For, index| {
        let (a, b) = (own.operand(ir, index), other.operand(ir, index));
        a == b || (a.constant(ir).is_some() && a.constant(ir) == b.constant(ir))
    };
    if let [only] = loops[..]
        && is_alike(only, 0)
        && is_alike(only, 2)
    {
        return only.induction_variable(ir);
    }
    let ty = own.induction_variable(ir).ty(ir);
    let word = if ty.is_index() { ty } else { Type::int(64) };
    let numbers: Vec<_> = loops.iter().map(|&it| iteration_number(ir, it, word)).collect();
    let b = &mut Builder::before(ir, first);
    let bounds = |b: &mut Builder, op: scf::For| {
        [0, 1, 2].map(|index| b.resize(op.operand(b.ir, index), word, !op.is_unsigned(b.ir)))
    };
    let mut number = numbers[0];
    for (&inner, &within) in loops.iter().zip(&numbers).skip(1) {
        let [start, limit, step] = bounds(b, inner);
        let mut trips = exact::<arith::SubI>(b, limit, start);
        if inner.operand(b.ir, 2).constant_int(b.ir) != Some(1) {
            let padded = b.binary::<arith::AddI>(trips, step);
            let padded = b.with_constant::<arith::SubI>(padded, 1);
            trips = b.binary::<arith::DivUI>(padded, step);
        }
        let before = exact::<arith::MulI>(b, number, trips);
        number = exact::<arith::AddI>(b, before, within);
    }
    let [start, _, step] = bounds(b, own);
    let gone = exact::<arith::MulI>(b, number, step);
    let counter = exact::<arith::AddI>(b, start, gone);
    b.resize(counter, ty, true)
}

/// Moves the body of `own` to `position`, and lets `group` carry its values.
fn absorb(ir: &mut Ir, own: scf::For, group: &[Link], counter: Value, position: Position) {
    let (body, mut results) = (own.body_block(ir), Vec::new());
    let mut replaced = vec![(own.induction_variable(ir), counter)];
    for (index, argument) in own.carried(ir).into_iter().enumerate() {
        let initial = own.inits(ir)[index];
        let inside = group.iter().fold(initial, |value, link| thread(ir, link.op, value));
        replaced.push((argument, inside));
        let next = yielded(ir, body)[index];
        results.push(group.iter().rev().fold(next, |value, link| {
            yield_last(ir, link.block, value);
            last_result(ir, link.op)
        }));
    }
    replaced.into_iter().for_each(|(old, new)| old.replace_uses_with(ir, new));
    inline_block(ir, body, position);
    own.replace_with(ir, &results);
}

/// Passes one more value through an `scf.for` or a selection, and gives it as seen inside.
pub(super) fn thread(ir: &mut Ir, op: Op, value: Value) -> Value {
    if op.is::<scf::For>(ir) {
        return carry(ir, scf::For::wrap(op), value);
    }
    let (ty, loc) = (value.ty(ir), op.loc(ir));
    op.add_result(ir, ty);
    for region in op.regions(ir) {
        let block: Block = region.entry(ir).unwrap_or_else(|| {
            let block = region.add_block(ir, &[]);
            Builder::new(ir, Position::End(block), loc).yields([]);
            block
        });
        push_operands(ir, terminator(ir, block), &[value]);
    }
    value
}

pub(super) fn last_result(ir: &Ir, op: Op) -> Value {
    op.result(ir, op.result_count(ir) - 1)
}
