//! Moves local arrays and the addresses of globals out to the host, which passes them in.

use weftc_core::{Builder, Ir, Map, Op, Position, ValueMap};
use weftc_llvm as llvm;
use weftc_structured::{SpatialRegion, memref, scf};

use crate::scope::is_inside;

pub(super) fn hoist(ir: &mut Ir, region: SpatialRegion) {
    // One input for each global, or the alias analysis would see unrelated pointers.
    let mut addresses = Map::default();
    for op in region.descendants(ir) {
        let is_from_host = |value: &weftc_core::Value| {
            value.defining_op().is_some_and(|op| !is_inside(ir, op, region))
        };
        if op.is::<llvm::AddressOf>(ir)
            || op.is::<memref::GetGlobal>(ir)
            || (op.is::<llvm::ThreadlocalAddress>(ir) && op.operands(ir).iter().all(is_from_host))
        {
            match *addresses.entry((op.attrs(ir), op.operands(ir))).or_insert(op) {
                first if first == op => op.move_to(ir, Position::Before(*region)),
                first => op.replace_with(ir, &first.results(ir)),
            }
        } else if op.is::<memref::Alloca>(ir)
            || (op.is::<llvm::Alloca>(ir) && !repeats(ir, op, region))
        {
            hoist_allocation(ir, op, region);
        }
    }
}

/// Whether an op is in a loop. There, each run of an `llvm.alloca` gives new storage.
fn repeats(ir: &Ir, op: Op, region: SpatialRegion) -> bool {
    let mut inside = op.ancestors(ir).take_while(|&outer| outer != *region);
    inside.any(|outer| outer.is::<scf::For>(ir) || outer.is::<scf::While>(ir))
}

/// Moves an op ahead of the region, if it is an `alloca` of constant size.
pub(super) fn hoist_allocation(ir: &mut Ir, op: Op, region: SpatialRegion) {
    let sizes = op.operands(ir);
    let is_alloca = op.is::<llvm::Alloca>(ir) || op.is::<memref::Alloca>(ir);
    if !is_alloca || sizes.iter().any(|size| size.constant(ir).is_none()) {
        return;
    }
    let b = &mut Builder::before(ir, *region);
    for (index, size) in sizes.iter().filter_map(|size| size.defining_op()).enumerate() {
        let copy = b.clone_op(size, &mut ValueMap::default());
        op.set_operand(b.ir, index, copy.result(b.ir, 0));
    }
    b.place(op);
}
