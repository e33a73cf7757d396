//! Complex arithmetic in a region: what needs a choice of range, and its expansion.

use weftc_arith as arith;
use weftc_complex::{self as complex, part_type};
use weftc_complex_lowering::{Function, Range, Routine, to_standard};
use weftc_core::{Builder, Ir, Op, Result, Type, TypeKind, Value, Values};
use weftc_llvm as llvm;
use weftc_raise::emit::Emit;
use weftc_structured::{SpatialRegion, memref};

use super::{Surroundings, blocks, inline::Call, library};

/// The declared routine that an op calls with the right prototype, and the arguments.
pub(super) fn routine_of(ir: &Ir, around: &Surroundings, op: Op) -> Option<(Routine, Values)> {
    let call = Call::of(ir, op).filter(|call| call.definition(ir, around).is_none())?;
    let (routine, &[result]) = (Routine::named(&call.callee?)?, &op.results(ir)[..]) else {
        return None;
    };
    let types: Vec<Type> = call.arguments.iter().map(|value| value.ty(ir)).collect();
    routine.accepts(&types, result.ty(ir)).then_some((routine, call.arguments))
}

fn modelled(ir: &Ir, around: &Surroundings, op: Op) -> Option<(Routine, Values)> {
    routine_of(ir, around, op).filter(|_| !library::is_nobuiltin(ir, around, op))
}

/// Whether an op is a library call, or would be one under `precise`.
pub(crate) fn needs_range(ir: &Ir, around: &Surroundings, op: Op) -> bool {
    use Function::{Add, Conj, Mul, Neg, Sub};
    Function::of(op.def(ir)).is_some_and(|it| !matches!(it, Add | Sub | Mul | Neg | Conj))
        || modelled(ir, around, op).is_some()
}

/// Whether anything in `scope` waits for a range.
pub(crate) fn is_open(ir: &Ir, around: &Surroundings, scope: Op) -> bool {
    scope.descendants(ir).into_iter().any(|op| needs_range(ir, around, op))
}

/// Replaces the complex arithmetic in `scope` by scalar code, unless that takes a range and there is none.
pub(crate) fn expand(
    ir: &mut Ir,
    around: &Surroundings,
    scope: Op,
    range: Option<Range>,
) -> Result<()> {
    let exact = || (!is_open(ir, around, scope)).then_some(Range::Improved);
    let Some(range) = range.or_else(exact) else { return Ok(()) };
    let mut has_ops = false;
    for op in scope.descendants(ir) {
        has_ops |= op.def(ir).name.starts_with("complex.");
        if let Some((routine, arguments)) = modelled(ir, around, op) {
            routine.expand_call(ir, op, &arguments, range);
        }
    }
    if has_ops { to_standard(ir, scope, range) } else { Ok(()) }
}

/// The type of an element's parts, if `value` is a row-major memref of complex numbers.
fn element_part(ir: &Ir, value: Value) -> Option<Type> {
    match value.ty(ir).kind() {
        TypeKind::MemRef { element, layout: None, .. } => part_type(*element),
        _ => None,
    }
}

pub(super) fn has_buffers(ir: &Ir, region: SpatialRegion) -> bool {
    let mut operands = region.descendants(ir).into_iter().flat_map(|op| op.operands(ir));
    operands.any(|value| element_part(ir, value).is_some())
}

/// Turns each access to the host's memrefs of complex numbers into two, through a pointer.
pub(super) fn split_accesses(ir: &mut Ir, region: SpatialRegion) {
    let word = Type::int(64);
    let mut addresses = weftc_core::Map::default();
    for op in region.descendants(ir) {
        let (operands, is_store) = (op.operands(ir), op.is::<memref::Store>(ir));
        let (stored, [buffer, indices @ ..]) = operands.split_at(is_store.into()) else { continue };
        let is_local = buffer.defining_op().is_some_and(|source| source.is_inside(ir, *region));
        let is_access = is_store || op.is::<memref::Load>(ir);
        let Some(part) = element_part(ir, *buffer).filter(|_| is_access && !is_local) else {
            continue;
        };
        let Some(bytes) = part.scalar().map(|it| u64::from(it.bytes())) else { continue };
        let (base, sizes) = addresses
            .entry(*buffer)
            .or_insert_with(|| describe(&mut Builder::before(ir, *region), *buffer));

        let b = &mut Builder::before(ir, op);
        let mut position = None;
        for (&index, &size) in indices.iter().zip(&*sizes) {
            let index = b.resize(index, word, true);
            position = Some(position.map_or(index, |rows| {
                let before = b.binary::<arith::MulI>(rows, size);
                b.binary::<arith::AddI>(before, index)
            }));
        }
        let position = position.unwrap_or_else(|| b.int(0, word));
        let start = b.with_constant::<arith::MulI>(position, 2 * bytes);
        let offsets = [start, b.with_constant::<arith::AddI>(start, bytes)];
        if let &[whole] = stored {
            let parts = [b.cast::<complex::Re>(whole, part), b.cast::<complex::Im>(whole, part)];
            for (value, offset) in parts.into_iter().zip(offsets) {
                blocks::store(b, value, *base, offset, bytes);
            }
            op.erase(ir);
        } else {
            let parts = offsets.map(|offset| blocks::load(b, part, *base, offset, bytes));
            let whole =
                complex::Create::build().operands(parts).result(op.result(b.ir, 0).ty(b.ir));
            let whole = b.value(whole);
            op.replace_with(ir, &[whole]);
        }
    }
}

/// A memref's address and its sizes.
fn describe(b: &mut Builder, buffer: Value) -> (Value, Vec<Value>) {
    let word = Type::int(64);
    let address = b.cast::<memref::ExtractAlignedPointerAsIndex>(buffer, Type::index());
    let address = b.resize(address, word, false);
    let base = b.cast::<llvm::IntToPtr>(address, llvm::ptr_type());
    let shape = buffer.ty(b.ir).memref_shape().unwrap_or_default();
    let sizes = shape.iter().zip(0..).map(|(size, dimension)| match *size {
        Some(size) => b.int(size, word),
        None => {
            let operands = [buffer, b.int(dimension, Type::index())];
            let size = b.value(memref::Dim::build().operands(operands).result(Type::index()));
            b.resize(size, word, true)
        }
    });
    (base, sizes.collect())
}
