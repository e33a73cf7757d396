//! Copies a constant global into a local buffer at the start of the region, and reads that.

use weftc_analysis::Access;
use weftc_core::{Attr, Builder, Ir, Op, Position, Result, Type, Value, fail};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_passes::Offspring;
use weftc_raise::emit::{Emit, body};
use weftc_structured::memref;

use crate::{
    buffer::{Buffer, add_input, memref_bytes},
    survey::Survey,
};

/// The copy lives on the host's stack.
const MAX_BYTES: u64 = 1 << 16;
const WORD_BYTES: u64 = 8;

pub(crate) fn decide(survey: &Survey, out: &mut Offspring) -> Result<()> {
    let (ir, layout) = (survey.ir(), &survey.layout);
    let constants = Buffer::all(ir, survey.site.region()).filter_map(|buffer| {
        let name = buffer.source.attr(ir, "global_name").or(buffer.source.attr(ir, "name"))?;
        let global = *survey.site.program().symbols().get(&name.as_symbol()?)?;
        global.attr(ir, "constant").map(|_| (buffer, global))
    });
    for ((buffer, global), number) in constants.zip(1..) {
        let (loads, other) = buffer.uses(ir, layout);
        let Some(first) = loads.iter().find(|load| !feeds_a_local(survey, load)) else { continue };
        let choice = survey.choice("stage", first.op.loc(ir)).with("global", number);
        match size(ir, layout, buffer, global, other) {
            Err(why) => survey.refuse(out, choice, why.or_at(first.op.loc(ir)))?,
            Ok(bytes) => survey.site.child(out, choice, |edit| {
                let ty = global.attr(ir, "global_type").and_then(Attr::as_type);
                let stated = global.attr(ir, "alignment").and_then(Attr::as_u64);
                let alignment = stated.or_else(|| layout.alignment(ty?)).unwrap_or(1);
                let buffer = buffer.in_copy(edit);
                stage(edit.ir(), layout, buffer, bytes, alignment);
                Ok(())
            })?,
        }
    }
    Ok(())
}

/// Whether `load` is part of a copy to a local buffer already.
fn feeds_a_local(survey: &Survey, load: &Access) -> bool {
    let (ir, region) = (survey.ir(), survey.site.region());
    let mut accesses = Buffer::locals(ir, region).flat_map(|(it, _)| it.uses(ir, &survey.layout).0);
    load.stored.is_some() || accesses.any(|access| access.stored == Some(load.op.result(ir, 0)))
}

/// The bytes to copy, if a copy can stand for the global.
fn size(ir: &Ir, layout: &DataLayout, at: Buffer, global: Op, other: Option<Op>) -> Result<u64> {
    if let Some(op) = other {
        fail!(op.loc(ir), "`{}` uses the global's address, not its contents", op.def(ir).name);
    }
    let bytes = match global.attr(ir, "global_type").and_then(Attr::as_type) {
        Some(_) if global.attr(ir, "value").is_none() && !has_initializer(ir, global) => None,
        Some(ty) => layout.size(ty).filter(|_| at.base(ir).ty(ir) == llvm::ptr_type()),
        None => memref_bytes(at.base(ir).ty(ir)),
    };
    match bytes {
        None | Some(0) => fail!(global.loc(ir), "the size of the global is not known"),
        Some(bytes @ ..=MAX_BYTES) => Ok(bytes),
        Some(bytes) => fail!(global.loc(ir), "{bytes} bytes are over the {MAX_BYTES} of a copy"),
    }
}

fn has_initializer(ir: &Ir, global: Op) -> bool {
    global.region(ir, 0).entry(ir).is_some()
}

fn stage(ir: &mut Ir, layout: &DataLayout, buffer: Buffer, bytes: u64, alignment: u64) {
    let (region, global) = (buffer.region, buffer.base(ir));
    let (ty, loc) = (global.ty(ir), region.loc(ir));
    for load in buffer.uses(ir, layout).0 {
        load.op.remove_attr(ir, "invariant");
    }
    // At the function's entry, so that a loop of the host does not grow the stack.
    let entry = region.callable(ir).map(|function| Position::Start(body(ir, function, 0)));
    let b = &mut Builder::new(ir, entry.unwrap_or(Position::Before(*region)), loc);
    let allocation = if ty.is_memref() {
        memref::Alloca::build().operand_groups(&[&[], &[]])
    } else {
        let count = b.int(bytes, Type::int(64));
        llvm::Alloca::build().operands([count]).attr("elem_type", Attr::ty(Type::int(8)))
    };
    let aligned = Attr::i64(alignment.max(WORD_BYTES) as i64);
    let storage = b.value(allocation.attr("alignment", aligned).result(ty));
    let local = add_input(ir, region, storage);
    global.replace_uses_with(ir, local);

    let start = Position::Start(region.body_block(ir));
    let b = &mut Builder::new(ir, start, loc);
    if let Some(shape) = ty.memref_shape() {
        let at: Vec<_> = shape.iter().flatten().map(|&it| enter(b, it, Type::index())).collect();
        let load = memref::Load::build().operands([global]).operands(at.iter().copied());
        let value = b.value(load.result(ty.element_or_self()));
        b.insert(memref::Store::build().operands([value, local]).operands(at));
    } else {
        let piece = 1u64 << (bytes | alignment | WORD_BYTES).trailing_zeros();
        let (word, aligned) = (Type::int(8 * piece as u32), Attr::i64(piece as i64));
        let index = enter(b, bytes / piece, Type::int(64));
        let [from, to] = [global, local].map(|base| advance(b, base, index, word));
        let load = llvm::Load::build().operands([from]).attr("alignment", aligned);
        let value = b.value(load.result(word));
        b.insert(llvm::Store::build().operands([value, to]).attr("alignment", aligned));
    }
}

/// Adds a loop of `trips`, moves into it, and gives its counter.
fn enter(b: &mut Builder, trips: u64, ty: Type) -> Value {
    let bounds = [0, trips, 1].map(|number| b.int(number, ty));
    let (_, body) = b.empty_for(bounds, &[]);
    b.position = Position::End(body);
    b.yields([]);
    b.position = Position::Start(body);
    body.argument(b.ir, 0)
}

/// The address that is `count` elements after `base`.
fn advance(b: &mut Builder, base: Value, count: Value, element: Type) -> Value {
    let gep = llvm::Gep::build()
        .operands([base, count])
        .attr("rawConstantIndices", Attr::int_array(32, [llvm::Gep::DYNAMIC]))
        .attr("elem_type", Attr::ty(element));
    b.value(gep.result(base.ty(b.ir)))
}
