//! Where unroll, jam and partial sums apply. All three replicate a loop's body into lanes.

use weftc_analysis::{Carried, Direction};
use weftc_core::{Definition, Ir, Op, Result, Set, Value};
use weftc_passes::Offspring;
use weftc_structured::scf;

use crate::{
    choice::{Kind, LoopChoice},
    closed_form::is_float,
    demand::Demand,
    lanes::Lanes,
    replicate::replicate,
    share::{share_loads, sharing_candidates},
    subject::Subject,
};

pub(crate) fn decide(subject: &Subject, kind: Kind, out: &mut Offspring) -> Result<()> {
    let (ir, layout) = (subject.ir, &subject.survey.layout);
    if subject.factors().is_empty() {
        return Ok(());
    }
    let lanes = Lanes::of(ir, subject.counter.op, &subject.steady_loads, kind == Kind::Jam);
    let reductions = || {
        subject.carried.iter().filter_map(|carried| match carried {
            Carried::Reduction(reduction) => Some(reduction),
            _ => None,
        })
    };
    let legality = match kind {
        Kind::Jam if !lanes.roles.keys().any(|&op| lanes.is_jammed(op)) => return Ok(()),
        Kind::Jam => check_carried(subject, &lanes).and_then(|()| check_accesses(subject, &lanes)),
        Kind::PartialSums if reductions().next().is_none() => match ordered_float(subject) {
            Some(index) => Err(subject.carried_error(
                index,
                "this float must be computed in order, as it is no reduction with `reassoc`",
            )),
            None => return Ok(()),
        },
        _ => Ok(()),
    };
    if let Err(cause) = legality {
        return subject.refuse(kind, cause, out);
    }

    let changes_rounding = kind == Kind::PartialSums && reductions().any(is_float);
    let sharable = sharing_candidates(subject, &lanes);
    let demand = Demand::of(subject, &lanes, &sharable);
    for factor in demand.prune(subject, kind, out)? {
        let choice = LoopChoice { changes_rounding, ..subject.choice(kind, Some(factor)) };
        subject.child(choice, out, |edit, counter| {
            let copies = |ops: &Set<Op>| ops.iter().map(|&op| edit.op(op)).collect::<Set<_>>();
            let (steady_loads, sharable) = (copies(&subject.steady_loads), copies(&sharable));
            let (region, ir) = (*edit.region, edit.ir());
            let lanes = Lanes::of(ir, counter.op, &steady_loads, kind == Kind::Jam);
            let carried = Carried::all(ir, counter.op, layout);
            let mut loads = replicate(ir, &counter, &lanes, &carried, kind, factor);
            loads.retain(|load| sharable.contains(&load.original));
            share_loads(ir, region, layout, &loads);
        })?;
    }
    Ok(())
}

fn ordered_float(subject: &Subject) -> Option<usize> {
    let ir = subject.ir;
    subject.counter.op.carried(ir).iter().position(|value| value.ty(ir).float_kind().is_some())
}

/// Refuses a value that one lane needs before the lane ahead of it can have computed it.
fn check_carried(subject: &Subject, lanes: &Lanes) -> Result<()> {
    let (ir, body) = (subject.ir, subject.counter.op.body_block(subject.ir));
    let (stages, next) = (lanes.stages(ir, body), subject.counter.yielded(ir));
    let is_chained = |index: usize| match &subject.carried[index] {
        Carried::Induction(_) => false,
        Carried::Reduction(reduction) => is_float(reduction),
        Carried::Other => true,
    };
    let ready = |mut value: Value| {
        // A value may pass through each of the other carried ones.
        for _ in 0..=next.len() {
            match value.definition(ir) {
                Definition::Result(op, _) => return stages.get(&op).copied().unwrap_or(0),
                Definition::Argument(block, index)
                    if block == body && index > 0 && is_chained(index - 1) =>
                {
                    value = next[index - 1];
                }
                Definition::Argument(..) => break,
            }
        }
        0
    };
    for (index, current) in subject.counter.op.carried(ir).into_iter().enumerate() {
        // What a jammed op computes is there for the stage after it.
        let ready = ready(next[index]).next_multiple_of(2);
        let is_early = |user: Op| {
            enclosing(ir, user).find_map(|op| stages.get(&op)).is_some_and(|&stage| stage < ready)
        };
        if is_chained(index) && current.uses(ir).iter().any(|used| is_early(used.op)) {
            let message = "the next iteration needs this value before its inner loop ends";
            return Err(subject.carried_error(index, message));
        }
    }
    Ok(())
}

/// Refuses a conflict whose sink, in a later lane, could run before its source.
fn check_accesses(subject: &Subject, lanes: &Lanes) -> Result<()> {
    let ir = subject.ir;
    // From the op of the body down to the first that is not jammed.
    let path = |access: Op| {
        let mut path: Vec<_> =
            enclosing(ir, access).filter(|op| lanes.roles.contains_key(op)).collect();
        path.reverse();
        path
    };
    subject.check_order(|source, sink| {
        if !subject.can_conflict(source, sink, &[Direction::Later]) {
            return false;
        }
        let mut directions = vec![Direction::Later];
        for (first, second) in path(source).into_iter().zip(path(sink)) {
            if first != second {
                // All lanes take the same arm of a jammed selection.
                let Some(block) = first.block(ir).filter(|&it| second.block(ir) == Some(it)) else {
                    return false;
                };
                let stages = lanes.stages(ir, block);
                return stages[&second] < stages[&first]
                    && subject.can_conflict(source, sink, &directions);
            }
            if lanes.is_jammed(first) && first.is::<scf::For>(ir) {
                let backward = [&directions[..], &[Direction::Earlier]].concat();
                if subject.can_conflict(source, sink, &backward) {
                    return true;
                }
                directions.push(Direction::Same);
            }
        }
        false
    })
}

/// An op, and then those round it.
fn enclosing(ir: &Ir, op: Op) -> impl Iterator<Item = Op> + '_ {
    [op].into_iter().chain(op.ancestors(ir))
}
