//! Gives a buffer that each iteration fills and then reads two halves, which take turns.

use weftc_analysis::{Access, Sweeps, is_loop, loops_of};
use weftc_arith as arith;
use weftc_core::{Attr, Builder, Ir, Op, OpView, Position, Result, Type, Value, fail};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_passes::Offspring;
use weftc_raise::emit::Emit;
use weftc_structured::scf;

use crate::{
    buffer::{Buffer, add_input, displace, exact, iteration_number, resubscript},
    survey::Survey,
};

/// Marks the new allocation, which gains nothing from a second doubling.
const DOUBLED: &str = "weft.doubled";

pub(crate) fn decide(survey: &Survey, out: &mut Offspring) -> Result<()> {
    let (ir, layout, region) = (survey.ir(), &survey.layout, survey.site.region());
    let locals = Buffer::locals(ir, region);
    for (buffer, number) in locals.filter(|(it, _)| it.source.attr(ir, DOUBLED).is_none()) {
        let (accesses, _) = buffer.uses(ir, layout);
        for (op, loop_number) in loops_of(ir, *region).into_iter().zip(1..) {
            if !op.is::<scf::For>(ir) || !fills_and_reads(ir, op, &accesses) {
                continue;
            }
            let choice = survey.choice("double-buffer", op.loc(ir));
            let choice = choice.with("loop", loop_number).with("buffer", number);
            match check(ir, layout, buffer, op, &accesses) {
                Err(why) => survey.refuse(out, choice, why.or_at(op.loc(ir)))?,
                Ok(()) => survey.site.child(out, choice, |edit| {
                    let (buffer, op) = (buffer.in_copy(edit), scf::For::wrap(edit.op(op)));
                    double(edit.ir(), layout, buffer, op)
                })?,
            }
        }
    }
    Ok(())
}

/// Whether an inner loop of `op` writes the buffer, and another step of it only reads.
fn fills_and_reads(ir: &Ir, op: Op, accesses: &[Access]) -> bool {
    let step = |access: &Access| {
        access.op.ancestors(ir).take_while(|&it| it != op).filter(|&it| is_loop(ir, it)).last()
    };
    let inside = accesses.iter().filter(|access| access.op.is_inside(ir, op));
    let (stores, loads): (Vec<_>, Vec<_>) = inside.partition(|access| access.stored.is_some());
    let fills: Vec<_> = stores.into_iter().filter_map(step).collect();
    !fills.is_empty() && loads.into_iter().any(|it| step(it).is_none_or(|it| !fills.contains(&it)))
}

fn check(ir: &Ir, layout: &DataLayout, buffer: Buffer, op: Op, accesses: &[Access]) -> Result<()> {
    buffer.require_private(ir, layout)?;
    let (mut sweeps, size) = (Sweeps::new(ir, *buffer.region, layout), buffer.size(ir, layout));
    for (index, load) in accesses.iter().enumerate().filter(|(_, it)| it.stored.is_none()) {
        if !load.op.is_inside(ir, op) {
            fail!(load.op.loc(ir), "the buffer is read outside the loop");
        }
        let is_fill = |access: &&Access| access.stored.is_some() && access.op.is_inside(ir, op);
        if !accesses[..index].iter().filter(is_fill).any(|it| sweeps.covers(it, load, size)) {
            fail!(load.op.loc(ir), "this may read what the same iteration did not fill");
        }
    }
    Ok(())
}

fn double(ir: &mut Ir, layout: &DataLayout, buffer: Buffer, op: scf::For) -> Result<()> {
    let (mut accesses, _) = buffer.uses(ir, layout);
    // Nothing reads what is stored outside the loop.
    for store in accesses.extract_if(.., |it| !it.op.is_inside(ir, *op)).collect::<Vec<_>>() {
        store.op.erase(ir);
    }
    if let Some(alloca) = buffer.source.cast::<llvm::Alloca>(ir) {
        let Some(element) = layout.size(alloca.element_type(ir)).filter(|&size| size > 0) else {
            fail!(op.loc(ir), "the buffer has no size");
        };
        let (size, word) = (buffer.size(ir, layout), Type::int(64));
        let b = &mut Builder::before(ir, *alloca);
        let count = b.resize(alloca.operand(b.ir, 0), word, false);
        let twice = match size {
            Some(size) => b.int(2 * (size / element), word),
            None => b.with_constant::<arith::MulI>(count, 2),
        };
        let larger = llvm::Alloca::build().attrs(alloca.attrs(b.ir)).operands([twice]);
        let larger = b.insert(larger.result(alloca.result(b.ir, 0).ty(b.ir)));
        let bytes = match size {
            Some(size) => Builder::before(ir, *op).int(size, word),
            None => {
                let bytes = b.with_constant::<arith::MulI>(count, element);
                add_input(ir, buffer.region, bytes)
            }
        };
        let (mut b, half) = half(ir, op, word);
        let offset = exact::<arith::MulI>(&mut b, half, bytes);
        accesses.iter().for_each(|it| displace(ir, it, offset, size.unwrap_or(element)));
        buffer.replace(ir, larger);
    } else {
        let (_, half) = half(ir, op, Type::index());
        accesses.iter().for_each(|it| resubscript(ir, it, |all| all.insert(0, half)));
        buffer.reshape(ir, |extents| extents.insert(0, (Some(2), None)));
    }
    if let Some(doubled) = Buffer::at(ir, buffer.region, buffer.input) {
        doubled.source.set_attr(ir, DOUBLED, Attr::unit());
    }
    Ok(())
}

/// The half that this iteration uses, and a builder that follows it.
fn half(ir: &mut Ir, op: scf::For, ty: Type) -> (Builder<'_>, Value) {
    let (body, loc) = (op.body_block(ir), op.loc(ir));
    let first = body.first_op(ir).map_or(Position::End(body), Position::Before);
    let number = iteration_number(ir, op, ty);
    let mut b = Builder::new(ir, first, loc);
    let half = b.with_constant::<arith::AndI>(number, 1);
    (b, half)
}
