//! Deals the range of a loop with independent iterations out to the lanes of an `scf.forall`.

use weftc_analysis::{Carried, Direction};
use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Attr, Block, Builder, Ir, Position, Result, Set, Type};
use weftc_passes::Offspring;
use weftc_raise::emit::Emit;
use weftc_structured::scf::{self, TripHint};

use crate::{
    choice::Kind,
    closed_form::{advance, settle_inductions},
    counter::Counter,
    demand::Demand,
    lanes::Lanes,
    subject::Subject,
};

pub(crate) fn decide(subject: &Subject, out: &mut Offspring) -> Result<()> {
    if subject.factors().is_empty() {
        return Ok(());
    }
    let chained = subject.carried.iter().position(|it| !matches!(it, Carried::Induction(_)));
    let legality = match chained {
        Some(index) => Err(subject.carried_error(index, "the next iteration needs this value")),
        None => subject.check_order(|a, b| subject.can_conflict(a, b, &[Direction::Later])),
    };
    if let Err(cause) = legality {
        return subject.refuse(Kind::Parallelize, cause, out);
    }
    // Each lane is a loop of its own, so it shares no load.
    let none = &Set::default();
    let demand = Demand::of(subject, &Lanes::of(subject.ir, subject.counter.op, none, false), none);
    for count in demand.prune(subject, Kind::Parallelize, out)? {
        subject.child(subject.choice(Kind::Parallelize, Some(count)), out, |edit, counter| {
            let carried = Carried::all(edit.ir(), counter.op, &subject.survey.layout);
            parallelize(edit.ir(), &counter, &carried, count);
        })?;
    }
    Ok(())
}

fn parallelize(ir: &mut Ir, counter: &Counter, carried: &[Carried], count: u32) {
    settle_inductions(ir, counter, carried);
    let op = *counter.op;
    let b = &mut Builder::before(ir, op);
    let trips = counter.trips(b);
    let padded = b.with_constant::<arith::AddI>(trips, count - 1);
    let chunk = b.with_constant::<arith::DivUI>(padded, count);

    let body = open_forall(b, count);
    let lane = b.resize(body.argument(b.ir, 0), Type::int(64), false);
    let lanes = [lane, b.with_constant::<arith::AddI>(lane, 1)];
    let firsts = lanes.map(|lane| b.binary::<arith::MulI>(lane, chunk));
    // The counter of an iteration past the end may not fit its type.
    let [lower, upper] = firsts.map(|first| {
        let exists = b.compare(IntPredicate::Ult, first, trips);
        let first = b.resize(first, counter.ty, false);
        let distance = b.binary::<arith::MulI>(first, counter.step);
        let value = b.binary::<arith::AddI>(counter.lower, distance);
        b.select(exists, value, counter.upper)
    });
    let mut operands = vec![lower, upper, counter.step];
    for (carried, init) in carried.iter().zip(counter.op.inits(b.ir)) {
        let Carried::Induction(induction) = carried else { unreachable!("others are refused") };
        operands.push(advance(b, induction, init, firsts[0]));
    }
    op.set_operands(b.ir, &operands);
    b.place(op);
    let end = b.insert(scf::InParallel::build());
    end.region(ir, 0).add_block(ir, &[]);
    let at_most = TripHint::of(ir, op).at_most.map(|trips| trips.div_ceil(count));
    TripHint { share: count, at_most }.set(ir, op);
}

/// Inserts `scf.forall (%lane) in (count)`, and leaves `b` in its empty body.
fn open_forall(b: &mut Builder, count: u32) -> Block {
    let mut forall = scf::Forall::build().operand_groups(&[&[], &[], &[], &[]]);
    for (key, number) in [("staticLowerBound", 0), ("staticUpperBound", count), ("staticStep", 1)] {
        forall = forall.attr(key, Attr::int_array(64, [number.into()]));
    }
    let body = b.insert(forall).region(b.ir, 0).add_block(b.ir, &[Type::index()]);
    b.position = Position::End(body);
    body
}
