//! Moves local arrays and the addresses of globals out to the host, which passes them in.

use weftc_core::{Builder, Ir, Map, Op, Position, Value, ValueMap};
use weftc_llvm as llvm;
use weftc_raise::emit::terminator;
use weftc_structured::{SpatialRegion, memref, scf};

use crate::scope::is_inside;

pub(super) fn hoist(ir: &mut Ir, region: SpatialRegion) {
    // One input for each global, or the alias analysis would see unrelated pointers.
    let mut addresses = Map::default();
    for op in region.descendants(ir) {
        let is_known = |value: &Value| {
            value.constant(ir).is_some()
                || value
                    .block(ir)
                    .and_then(|home| home.first_op(ir))
                    .is_some_and(|op| !is_inside(ir, op, region))
        };
        let is_ready = op.operands(ir).iter().all(is_known);
        let runs_once = op.parent_op(ir) == Some(*region);
        if op.is::<llvm::AddressOf>(ir)
            || op.is::<memref::GetGlobal>(ir)
            || (op.is::<llvm::ThreadlocalAddress>(ir) && is_ready)
        {
            match *addresses.entry((op.attrs(ir), op.operands(ir))).or_insert(op) {
                first if first == op => move_out(ir, op, region),
                first => op.replace_with(ir, &first.results(ir)),
            }
        } else if is_ready
            && runs_once
            && (op.is::<memref::Alloc>(ir) || op.is::<memref::Alloca>(ir) || sizes_a_buffer(ir, op))
        {
            move_out(ir, op, region);
        } else if is_ready && runs_once && op.is::<memref::Dealloc>(ir) {
            op.move_to(ir, Position::After(*region));
        } else if op.is::<memref::Alloca>(ir)
            || (op.is::<llvm::Alloca>(ir) && !repeats(ir, op, region))
        {
            hoist_allocation(ir, op, region);
        }
    }
    forward_buffers(ir, region);
}

fn sizes_a_buffer(ir: &Ir, op: Op) -> bool {
    let allocates = |user: Op| user.is::<memref::Alloc>(ir) || user.is::<memref::Alloca>(ir);
    op.is::<memref::Dim>(ir) && op.result(ir, 0).uses(ir).iter().any(|site| allocates(site.op))
}

/// A buffer that the region would give back is one that the host already has.
fn forward_buffers(ir: &mut Ir, region: SpatialRegion) {
    let end = terminator(ir, region.body_block(ir));
    let mut yielded = end.operands(ir);
    for index in (0..yielded.len()).rev() {
        let buffer = yielded[index].defined_by::<memref::Alloc>(ir);
        if buffer.is_some_and(|buffer| !is_inside(ir, *buffer, region)) {
            region.result(ir, index).replace_uses_with(ir, yielded.remove(index));
            region.remove_result(ir, index);
        }
    }
    end.set_operands(ir, &yielded);
}

/// Whether an op is in a loop. There, each run of an `llvm.alloca` gives new storage.
fn repeats(ir: &Ir, op: Op, region: SpatialRegion) -> bool {
    let mut inside = op.ancestors(ir).take_while(|&outer| outer != *region);
    inside.any(|outer| outer.is::<scf::For>(ir) || outer.is::<scf::While>(ir))
}

/// Moves an op ahead of the region, if it is an `alloca` of constant size.
pub(super) fn hoist_allocation(ir: &mut Ir, op: Op, region: SpatialRegion) {
    let is_alloca = op.is::<llvm::Alloca>(ir) || op.is::<memref::Alloca>(ir);
    if is_alloca && op.operands(ir).iter().all(|size| size.constant(ir).is_some()) {
        move_out(ir, op, region);
    }
}

/// Moves an op ahead of the region, with copies of the constants that it uses.
fn move_out(ir: &mut Ir, op: Op, region: SpatialRegion) {
    let b = &mut Builder::before(ir, *region);
    for (index, operand) in op.operands(b.ir).into_iter().enumerate() {
        if let Some(constant) = operand.constant(b.ir).and(operand.defining_op()) {
            let copy = b.clone_op(constant, &mut ValueMap::default());
            op.set_operand(b.ir, index, copy.result(b.ir, 0));
        }
    }
    b.place(op);
}
