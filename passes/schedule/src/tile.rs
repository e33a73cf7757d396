//! Strip-mines a loop. The iterations keep their order, so it is always legal.

use weftc_core::{Builder, Ir, Position, Result};
use weftc_passes::Offspring;
use weftc_raise::emit::Emit;
use weftc_structured::scf::TripHint;

use crate::{
    choice::Kind,
    counter::{Counter, Groups},
    subject::Subject,
};

pub(crate) fn decide(subject: &Subject, out: &mut Offspring) -> Result<()> {
    if TripHint::of(subject.ir, *subject.counter.op).at_most.is_some() {
        return Ok(());
    }
    let trips = subject.counter.constant_trips();
    for size in subject.factors().into_iter().filter(|&size| trips != Some(size.into())) {
        let choice = subject.choice(Kind::Tile, Some(size));
        subject.child(choice, out, |edit, counter| tile(edit.ir(), &counter, size))?;
    }
    Ok(())
}

fn tile(ir: &mut Ir, counter: &Counter, size: u32) {
    let (inner, inits) = (*counter.op, counter.op.inits(ir));
    let b = &mut Builder::before(ir, inner);
    let tiles = Groups::open(b, counter, size, &inits);
    for (old, new) in inner.results(b.ir).into_iter().zip(tiles.op.results(b.ir)) {
        old.replace_uses_with(b.ir, new);
    }
    let bounds = [tiles.counter(b, 0), tiles.end(b), counter.step];
    inner.set_operands(b.ir, &[&bounds, &tiles.body.arguments(b.ir)[1..]].concat());
    inner.move_to(b.ir, Position::End(tiles.body));
    b.yields(inner.results(b.ir));
    TripHint { share: 1, at_most: Some(size) }.set(ir, inner);
}
