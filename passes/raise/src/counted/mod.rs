//! Recovers `scf.for` from each loop whose number of iterations is known on entry.

mod counter;
mod knowledge;
mod linear;
mod trips;
mod twice;

use weftc_arith as arith;
use weftc_core::{Attr, Block, Builder, Effect, Ir, Op, Position, Traits, Value, ValueMap, Values};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_structured::scf;

use crate::{
    LOOP_ANNOTATION,
    emit::{Emit, body, inline_block, terminator, yielded},
    loops::DoWhile,
    order::{Comparison, Sign, negation},
    tidy::is_removable,
};
use knowledge::Knowledge;
use trips::{Study, Trips};

/// The attribute of an `scf.for` whose bounds are unsigned.
const UNSIGNED: &str = "unsignedCmp";

/// Replaces an `scf.while` by an `scf.for`, if it can. Either way it may leave dead ops.
pub(crate) fn count(ir: &mut Ir, layout: &DataLayout, op: Op) {
    let Some(repeat) = DoWhile::of(ir, op) else { return };
    let mut repeat = derive_trailing_counters(ir, repeat);
    if let Some(trips) = twice::trips(ir, &mut repeat) {
        return rewrite(ir, &repeat, &trips, None);
    }
    let mut tests = Vec::new();
    if !Comparison::implied(ir, repeat.again, true, &mut tests) {
        return;
    }
    hoist_invariants(ir, &repeat);
    let work = guarded_work(ir, &repeat);
    let is_closed = tests.len() == 1 && !op.descendants(ir).into_iter().any(|op| may_exit(ir, op));
    let progress = op.attr(ir, LOOP_ANNOTATION).and_then(|attr| attr.get("mustProgress"));
    let must_end = is_closed && progress == Some(Attr::bool(true));
    let known = Knowledge::before(ir, layout, op);
    let b = Builder::before(ir, op);
    let mut study =
        Study { b, known, repeat: &repeat, tests_first: work.is_some(), is_closed, must_end };
    if let Some(trips) = study.trips(&tests) {
        rewrite(ir, &repeat, &trips, work);
    }
}

/// clang carries `i` as last iteration's `i + step` in `for (i = 0; i + step <= n; i += step)`.
/// Computing it from the counter instead saves a carried value, and shows that it is a counter.
fn derive_trailing_counters(ir: &mut Ir, repeat: DoWhile) -> DoWhile {
    let (carried, initial) = (repeat.body.arguments(ir), repeat.op.operands(ir));
    for (trailing, next) in repeat.next.iter().enumerate() {
        let Some(leading) = carried.iter().position(|own| own == next) else { continue };
        let step =
            constant_difference(ir, repeat.next[leading], *next).filter(|_| leading != trailing);
        if let Some(step) = step
            && constant_difference(ir, initial[leading], initial[trailing]) == Some(step)
        {
            let loc = repeat.op.loc(ir);
            let b = &mut Builder::new(ir, Position::Start(repeat.body), loc);
            let derived = b.with_constant::<arith::SubI>(*next, step);
            carried[trailing].replace_uses_with(ir, derived);
        }
    }
    DoWhile::of(ir, repeat.op).unwrap_or(repeat)
}

/// `value - base`, where both are constants or the one is the other plus a constant.
fn constant_difference(ir: &Ir, value: Value, base: Value) -> Option<i128> {
    match value.defined_by::<arith::AddI>(ir) {
        Some(add) => add.operand(ir, 1).constant_int(ir).filter(|_| add.operand(ir, 0) == base),
        None => value.constant_int(ir)?.checked_sub(base.constant_int(ir)?),
    }
}

/// Whether an op could end the program, or talk to something that could.
fn may_exit(ir: &Ir, op: Op) -> bool {
    let def = op.def(ir);
    let is_quiet = def.effect != Effect::Unknown
        || def.has(Traits::TERMINATOR)
        || def.name.starts_with("llvm.intr.mem")
        || llvm::is_annotation(ir, op);
    !is_quiet || llvm::is_volatile_or_atomic(ir, op)
}

/// Moves pure ops on invariants ahead of the loop, where its bounds can use them.
fn hoist_invariants(ir: &mut Ir, repeat: &DoWhile) {
    for op in repeat.body.op_list(ir) {
        let is_pure = op.def(ir).effect == Effect::Pure && is_removable(ir, op);
        if is_pure && op.operands(ir).iter().all(|value| value.block(ir) != Some(repeat.body)) {
            op.move_to(ir, Position::Before(repeat.op));
        }
    }
}

/// The one `scf.if` that holds all of a loop's effects, and runs only when the loop goes on.
#[derive(Clone, Copy)]
struct Work {
    guard: Op,
    arm: usize,
}

fn guarded_work(ir: &Ir, repeat: &DoWhile) -> Option<Work> {
    let end = terminator(ir, repeat.body);
    let mut effects = repeat.body.ops(ir).filter(|&op| op != end && !is_removable(ir, op));
    let guard = effects.next().filter(|guard| guard.is::<scf::If>(ir))?;
    let condition = guard.operand(ir, 0);
    let arm = usize::from(condition != repeat.again);
    let is_opposite = negation(ir, condition) == Some(repeat.again)
        || negation(ir, repeat.again) == Some(condition);
    let idle = guard.region(ir, 1 - arm).entry(ir);
    let is_idle = idle.is_none_or(|idle| idle.first_op(ir) == idle.last_op(ir));
    let has_work = guard.region(ir, arm).entry(ir).is_some();
    (effects.next().is_none() && (arm == 0 || is_opposite) && is_idle && has_work)
        .then_some(Work { guard, arm })
}

fn rewrite(ir: &mut Ir, repeat: &DoWhile, trips: &Trips, work: Option<Work>) {
    let op = repeat.op;
    let carried = repeat.body.arguments(ir);
    let mut initial = op.operands(ir);
    let b = &mut Builder::before(ir, op);
    // What the last iteration leaves behind is carried too.
    let extra = repeat.last.iter().filter(|last| work.is_none() && !repeat.next.contains(last));
    let passed: Values = repeat.next.iter().chain(extra).copied().collect();
    initial.extend(passed[carried.len()..].iter().map(|value| b.poison(value.ty(b.ir))));
    let (counted, block) = b.empty_for(trips.bounds, &initial);
    if trips.sign == Sign::Unsigned {
        counted.set_attr(b.ir, UNSIGNED, Attr::unit());
    }
    let mut finals = counted.results(b.ir);
    if let (Some(index), true) = (trips.replaces, trips.lands) {
        finals[index] = trips.bounds[1];
    }
    let results: Values = match work {
        Some(work) => last_test(b, repeat, work, &finals),
        None => {
            let place = |last| passed.iter().position(|value| value == last);
            repeat.last.iter().filter_map(place).map(|index| finals[index]).collect()
        }
    };

    let loc = b.loc;
    inline_block(ir, repeat.body, Position::End(block));
    Builder::new(ir, Position::End(block), loc).yields(passed);
    for (index, argument) in carried.into_iter().enumerate() {
        let place = if trips.replaces == Some(index) { 0 } else { index + 1 };
        argument.replace_uses_with(ir, block.argument(ir, place));
    }
    if let Some(Work { guard, arm }) = work {
        let values = inline_block(ir, body(ir, guard, arm), Position::Before(guard));
        guard.replace_with(ir, &values);
    }
    op.replace_with(ir, &results);
}

/// The results of a loop that tests first: they come from the iteration that only tests.
fn last_test(b: &mut Builder, repeat: &DoWhile, work: Work, finals: &Values) -> Values {
    let mut map = ValueMap::default();
    for (argument, &value) in repeat.body.arguments(b.ir).into_iter().zip(finals) {
        map.insert(argument, value);
    }
    let idle: Option<Block> = work.guard.region(b.ir, 1 - work.arm).entry(b.ir);
    for op in repeat.body.op_list(b.ir) {
        if is_removable(b.ir, op) {
            b.clone_op(op, &mut map);
        } else if let (true, Some(idle)) = (op == work.guard, idle) {
            for (result, value) in op.results(b.ir).into_iter().zip(yielded(b.ir, idle)) {
                map.insert(result, map.get(value));
            }
        }
    }
    repeat.last.iter().map(|&value| map.get(value)).collect()
}
