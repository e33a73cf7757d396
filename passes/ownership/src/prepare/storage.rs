//! Moves local arrays and the addresses of globals out to the host, which passes them in.

use weftc_analysis::is_loop;
use weftc_arith as arith;
use weftc_core::{
    Builder, Effect, Ir, Map, Op, Position, Set, Traits, Type, Use, Value, ValueMap, eval::Stop,
};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_raise::{
    emit::{Emit, is_pointer, terminator},
    parallel::{ParallelLoop, is_parallel},
};
use weftc_structured::{SpatialRegion, memref, scf};

/// The longest chain of ops that the host runs to size an array.
const MAX_SIZE_DEPTH: u32 = 12;

pub(super) fn hoist(ir: &mut Ir, region: SpatialRegion) {
    // One input for each global, or the alias analysis would see unrelated pointers.
    let mut addresses = Map::default();
    for op in region.descendants(ir) {
        if !op.exists(ir) {
            continue;
        }
        let is_ready =
            || op.operands(ir).iter().all(|&value| is_known(ir, value, region, MAX_SIZE_DEPTH));
        let runs_once = op.parent_op(ir) == Some(*region);
        if op.is::<llvm::AddressOf>(ir)
            || op.is::<memref::GetGlobal>(ir)
            || (op.is::<llvm::ThreadlocalAddress>(ir) && is_ready())
        {
            match *addresses.entry((op.attrs(ir), op.operands(ir))).or_insert(op) {
                first if first == op => move_out(ir, op, region),
                first => op.replace_with(ir, &first.results(ir)),
            }
        } else if runs_once && (op.is::<memref::Alloc>(ir) || is_alloca(ir, op)) && is_ready() {
            move_out(ir, op, region);
        } else if runs_once && op.is::<memref::Dealloc>(ir) && is_ready() {
            op.move_to(ir, Position::After(*region));
        } else if op.is::<memref::Alloca>(ir)
            || (op.is::<llvm::Alloca>(ir) && !repeats(ir, op, region))
        {
            hoist_allocation(ir, op, region);
        }
    }
    forward_buffers(ir, region);
}

fn is_alloca(ir: &Ir, op: Op) -> bool {
    op.is::<llvm::Alloca>(ir) || op.is::<memref::Alloca>(ir)
}

/// Whether the host has `value` before the launch, or can work it out in `depth` steps.
fn is_known(ir: &Ir, value: Value, region: SpatialRegion, depth: u32) -> bool {
    let is_outside = |op: Op| !op.is_inside(ir, *region);
    let follows = |op: Op| {
        let is_pure = op.def(ir).effect == Effect::Pure || op.is::<memref::Dim>(ir);
        (is_pure || reads_at_launch(ir, op, region))
            && op.operands(ir).iter().all(|&operand| is_known(ir, operand, region, depth - 1))
    };
    value.block(ir).and_then(|home| home.first_op(ir)).is_some_and(is_outside)
        || (depth > 0 && value.defining_op().is_some_and(follows))
}

/// Whether an op always loads what memory holds at the launch. So Fortran reads its arrays' extents.
fn reads_at_launch(ir: &Ir, op: Op, region: SpatialRegion) -> bool {
    let is_harmless = |op: Op| {
        matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap) && op.def(ir).regions.is_empty()
            || op.is::<llvm::Load>(ir)
            || op.is::<llvm::StackSave>(ir)
            || llvm::is_annotation(ir, op)
            || is_alloca(ir, op)
    };
    let earlier = || region.body_block(ir).op_list(ir).into_iter().take_while(|&it| it != op);
    op.is::<llvm::Load>(ir)
        && !llvm::is_volatile_or_atomic(ir, op)
        && op.parent_op(ir) == Some(*region)
        && earlier().all(is_harmless)
}

/// Hoists each array of a size known at launch that ends with its block, so one copy serves all runs.
pub(super) fn hoist_scoped(ir: &mut Ir, region: SpatialRegion) {
    for op in region.descendants(ir) {
        if !op.exists(ir) {
            continue;
        }
        if op.is::<llvm::Alloca>(ir)
            && op.parent_op(ir) != Some(*region)
            && is_scoped(ir, op)
            && is_known(ir, op.operand(ir, 0), region, MAX_SIZE_DEPTH)
        {
            move_out_early(ir, op, region);
        }
    }
}

/// Moves out an `alloca` that might not have run, in which case its size may be negative.
fn move_out_early(ir: &mut Ir, alloca: Op, region: SpatialRegion) {
    move_out(ir, alloca, region);
    let size = alloca.operand(ir, 0);
    if size.constant(ir).is_none() {
        let size = Builder::before(ir, alloca).with_constant::<arith::MaxSI>(size, 0);
        alloca.set_operand(ir, 0, size);
    }
}

/// Hoists the arrays that [`hoist`] has left, if no two runs of one are needed at once.
/// One whose size the host cannot work out gets a fixed room.
pub(super) fn hoist_late(ir: &mut Ir, layout: &DataLayout, region: SpatialRegion) {
    for op in region.descendants(ir) {
        if !op.exists(ir) || !op.is::<llvm::Alloca>(ir) {
            continue;
        }
        let element = op.attr(ir, "elem_type").and_then(|ty| layout.size(ty.as_type()?));
        let may_be_shared = !repeats(ir, op, region) || ends_with_its_iteration(ir, op);
        let Some(element) = element.filter(|_| may_be_shared) else { continue };
        if !is_known(ir, op.operand(ir, 0), region, MAX_SIZE_DEPTH) {
            limit_size(ir, op, Stop::ROOM / element.max(1));
        }
        move_out_early(ir, op, region);
    }
}

/// Gives an `alloca` `room` elements, and stops the run where it asks for more.
fn limit_size(ir: &mut Ir, alloca: Op, room: u64) {
    let (word, wanted) = (Type::int(64), alloca.operand(ir, 0));
    let b = &mut Builder::before(ir, alloca);
    let (wanted, room) = (b.resize(wanted, word, false), b.int(room, word));
    let is_too_long = b.compare(arith::IntPredicate::Sgt, wanted, room);
    let (_, [too_long, fits]) = b.empty_if(is_too_long);
    b.position = Position::End(too_long);
    b.stop(Stop::NoRoom);
    b.yields([]);
    b.position = Position::End(fits);
    b.yields([]);
    alloca.set_operand(ir, 0, room);
}

/// Whether no pointer into an `alloca` can reach another iteration of a loop round it.
fn ends_with_its_iteration(ir: &Ir, alloca: Op) -> bool {
    let mut pointers = Set::from_iter(alloca.results(ir));
    let mut next = 0;
    while let Some(&pointer) = pointers.get_index(next) {
        next += 1;
        for Use { op, index } in pointer.uses(ir) {
            let is_exit = op.def(ir).has(Traits::TERMINATOR);
            let user = op.parent_op(ir).filter(|_| is_exit).unwrap_or(op);
            let is_carried = alloca.is_inside(ir, user) && !user.is::<scf::If>(ir);
            let is_kept = op.is::<llvm::PtrToInt>(ir) || (op.is::<llvm::Store>(ir) && index == 0);
            if is_carried || is_kept {
                return false;
            }
            let blocks = user.regions(ir).into_iter().filter_map(|it| it.entry(ir));
            let made = blocks.flat_map(|block| block.arguments(ir)).chain(user.results(ir));
            pointers.extend(made.filter(|it| is_pointer(it.ty(ir)) && !op.is::<llvm::Load>(ir)));
        }
    }
    true
}

/// Whether the life of an `alloca` ends in its own block.
fn is_scoped(ir: &Ir, alloca: Op) -> bool {
    let ends = |op: Op| op.is::<llvm::LifetimeEnd>(ir) && op.parent_op(ir) == alloca.parent_op(ir);
    alloca.result(ir, 0).uses(ir).iter().any(|site| ends(site.op))
}

/// A buffer that the region would give back is one that the host already has.
fn forward_buffers(ir: &mut Ir, region: SpatialRegion) {
    let end = terminator(ir, region.body_block(ir));
    let mut yielded = end.operands(ir);
    for index in (0..yielded.len()).rev() {
        let buffer = yielded[index].defined_by::<memref::Alloc>(ir);
        if buffer.is_some_and(|buffer| !buffer.is_inside(ir, *region)) {
            region.result(ir, index).replace_uses_with(ir, yielded.remove(index));
            region.remove_result(ir, index);
        }
    }
    end.set_operands(ir, &yielded);
}

/// Whether an op is in a loop. There, each run of an `llvm.alloca` gives new storage.
fn repeats(ir: &Ir, op: Op, region: SpatialRegion) -> bool {
    let mut inside = op.ancestors(ir).take_while(|&outer| outer != *region);
    inside.any(|outer| is_loop(ir, outer) || is_parallel(ir, outer))
}

/// Moves an op ahead of the region, if it is an `alloca` of constant size.
pub(super) fn hoist_allocation(ir: &mut Ir, op: Op, region: SpatialRegion) {
    if is_alloca(ir, op) && op.operands(ir).iter().all(|size| size.constant(ir).is_some()) {
        move_out(ir, op, region);
    }
}

/// Makes the parallel loops round `op` sequential, as their iterations are to share its storage.
pub(super) fn take_turns(ir: &mut Ir, op: Op, region: SpatialRegion) {
    for outer in Vec::from_iter(op.ancestors(ir).take_while(|&outer| outer != *region)) {
        if outer.exists(ir)
            && let Some(parallel) = ParallelLoop::of(ir, outer)
        {
            parallel.make_sequential(ir);
        }
    }
}

/// Moves an op ahead of the region, with copies of what computes its operands.
fn move_out(ir: &mut Ir, op: Op, region: SpatialRegion) {
    if is_alloca(ir, op) {
        take_turns(ir, op, region);
    }
    let b = &mut Builder::before(ir, *region);
    let copies = &mut ValueMap::default();
    copy_operands(b, op, region, copies);
    let operands: Vec<_> = op.operands(b.ir).into_iter().map(|value| copies.get(value)).collect();
    op.set_operands(b.ir, &operands);
    b.place(op);
}

fn copy_operands(b: &mut Builder, op: Op, region: SpatialRegion, copies: &mut ValueMap) {
    for operand in op.operands(b.ir) {
        if let Some(source) = operand.defining_op()
            && source.is_inside(b.ir, *region)
            && copies.get(operand) == operand
        {
            copy_operands(b, source, region, copies);
            b.clone_op(source, copies);
        }
    }
}
