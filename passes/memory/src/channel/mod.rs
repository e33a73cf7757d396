//! Turns a temporary that nests write and read in one order into an edge of the graph. The nests
//! are joined to run in lock step, and the stored value then flows straight to its readers.

mod forward;
mod join;
mod plan;

use weftc_analysis::{Access, Sweeps};
use weftc_core::{Ir, Op, Result, fail};
use weftc_llvm::DataLayout;
use weftc_passes::Offspring;

use crate::{
    buffer::{Buffer, clean},
    survey::Survey,
};

pub(crate) fn decide(survey: &Survey, out: &mut Offspring) -> Result<()> {
    let (ir, layout) = (survey.ir(), &survey.layout);
    for (buffer, number) in Buffer::locals(ir, survey.site.region()) {
        let Some((store, other)) = ends(ir, layout, buffer) else { continue };
        let loc = store.op.loc(ir);
        let choice = survey.choice("channel", loc).with("buffer", number);
        let first_join = || plan::Plan::of(ir, layout, buffer, [&store, &other], &[]).map(drop);
        match buffer.require_private(ir, layout).and_then(|()| first_join()) {
            Err(why) => survey.refuse(out, choice, why.or_at(loc))?,
            Ok(()) => survey.site.child(out, choice, |edit| {
                let buffer = buffer.in_copy(edit);
                connect(edit.ir(), layout, buffer).map_err(|why| why.or_at(loc))
            })?,
        }
    }
    Ok(())
}

/// The first access, if it is a store, and the loop that moves it.
fn producer(ir: &Ir, layout: &DataLayout, buffer: Buffer) -> Option<(Op, Vec<Access>)> {
    let (accesses, _) = buffer.uses(ir, layout);
    let store = accesses.first().filter(|first| first.stored.is_some())?;
    Some((Sweeps::new(ir, *buffer.region, layout).carrier(store)?, accesses))
}

/// The producer's store and the first access after its loop, if a load is among those.
fn ends(ir: &Ir, layout: &DataLayout, buffer: Buffer) -> Option<(Access, Access)> {
    let (carrier, accesses) = producer(ir, layout, buffer)?;
    let later: Vec<_> = accesses.iter().filter(|it| !it.op.is_inside(ir, carrier)).collect();
    later.iter().any(|it| it.stored.is_none()).then(|| (accesses[0].clone(), later[0].clone()))
}

fn connect(ir: &mut Ir, layout: &DataLayout, buffer: Buffer) -> Result<()> {
    let region = buffer.region;
    let others = Buffer::locals(ir, region).map(|(other, _)| other);
    let mut temporaries: Vec<_> = others.filter(|&it| ends(ir, layout, it).is_some()).collect();
    let mut joined = Vec::new();
    let mut carrier = None;
    while let Some((store, other)) = ends(ir, layout, buffer) {
        if joined.contains(&other.op) {
            fail!(
                other.op.loc(ir),
                "the order of this access is not known once its loop is joined"
            );
        }
        let plan = plan::Plan::of(ir, layout, buffer, [&store, &other], &joined)?;
        joined.extend(&plan.accesses);
        carrier = Some(join::join(ir, plan));
    }
    let (accesses, _) = buffer.uses(ir, layout);
    let Some(carrier) = carrier.filter(|_| accesses.iter().all(|it| joined.contains(&it.op)))
    else {
        fail!(buffer.source.loc(ir), "the buffer is also used outside the joined loops");
    };
    forward::forward(ir, carrier, &accesses)?;

    // Other temporaries between the same ends have become channels too.
    temporaries.retain(|&other| other.input == buffer.input || follows(ir, layout, other));
    clean(ir, region);
    for gone in temporaries.into_iter().rev() {
        if !gone.base(ir).is_used(ir) {
            gone.remove(ir);
        }
    }
    Ok(())
}

/// Forwards the stores of a buffer that one iteration of one loop now writes and reads.
fn follows(ir: &mut Ir, layout: &DataLayout, buffer: Buffer) -> bool {
    let Some((carrier, accesses)) = producer(ir, layout, buffer) else { return false };
    let mut sweeps = Sweeps::new(ir, *buffer.region, layout);
    accesses.iter().all(|it| it.op.is_inside(ir, carrier) && sweeps.coincide(&accesses[0], it))
        && buffer.require_private(ir, layout).is_ok()
        && forward::forward(ir, carrier, &accesses).is_ok()
}
