//! Reads a cell that the kernel never writes only once, as each load takes a memory port.
//!
//! LLVM repeats such a load in each branch that needs it, as it does the fields of a Fortran
//! descriptor or of a `std::vector`.

use std::iter::successors;

use weftc_analysis::{Access, Dependences};
use weftc_core::{Effect, Ir, Op, Position, Set, Type, Value};
use weftc_llvm::DataLayout;

/// Each round follows one more pointer.
const MAX_ROUNDS: usize = 4;

/// Says whether any load went.
pub(super) fn share(ir: &mut Ir, layout: &DataLayout, region: Op) -> bool {
    if !may_have_repeated_loads(ir, layout, region) {
        return false;
    }
    let mut has_changed = false;
    for _ in 0..MAX_ROUNDS {
        let shared = share_once(ir, layout, region);
        has_changed |= !shared.is_empty();
        // Only an integer or a pointer can make two more addresses equal.
        if shared.iter().all(|ty| ty.float_kind().is_some()) {
            break;
        }
    }
    has_changed
}

/// Gives the types of the loads that went.
fn share_once(ir: &mut Ir, layout: &DataLayout, region: Op) -> Vec<Type> {
    let dependences = Dependences::of(ir, region, layout);
    let (stores, loads): (Vec<_>, Vec<_>) =
        dependences.accesses().partition(|access| access.stored.is_some());
    let mut kept: Vec<&Access> = Vec::new();
    let mut shared = Vec::new();
    for load in loads {
        if stores.iter().any(|store| dependences.may_alias(store.op, load.op)) {
            continue;
        }
        let is_equal = |it: &Access| it.ty == load.ty && dependences.is_same_cell(it.op, load.op);
        let is_merged = kept.iter_mut().filter(|first| is_equal(first)).any(|first| {
            let (stays, goes) = if dominates(ir, first.op, load.op) {
                (*first, load)
            } else if move_ahead(ir, load.op, first.op) {
                (load, *first)
            } else {
                return false;
            };
            goes.op.replace_with(ir, &stays.op.results(ir));
            *first = stays;
            true
        });
        shared.extend(is_merged.then_some(load.ty));
        kept.extend((!is_merged).then_some(load));
    }
    shared
}

/// Whether all effects are plain accesses, and two of those load one type. This spares the analysis.
fn may_have_repeated_loads(ir: &Ir, layout: &DataLayout, region: Op) -> bool {
    let mut ops = region.descendants(ir);
    ops.retain(|op| !matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap | Effect::Regions));
    let plain = |&op: &Op| Access::of(ir, op, layout).filter(|access| access.is_plain);
    let Some(accesses) = ops.iter().map(plain).collect::<Option<Vec<_>>>() else { return false };
    let mut types = Set::default();
    accesses.len() <= Dependences::MAX_ACCESSES
        && accesses.iter().any(|access| access.stored.is_none() && !types.insert(access.ty))
}

/// `first` comes before `second` in the text.
fn dominates(ir: &Ir, first: Op, second: Op) -> bool {
    second.ancestors(ir).chain([second]).any(|op| op.block(ir) == first.block(ir))
}

/// Moves `load`, with what computes its address, before the op of its block that holds `inner`.
/// It is never `inner` that moves, as its address may be right only under its guards.
fn move_ahead(ir: &mut Ir, load: Op, inner: Op) -> bool {
    let Some(holder) = inner.ancestors(ir).find(|op| op.block(ir) == load.block(ir)) else {
        return false;
    };
    let (mut needed, mut moving) = (Set::from_iter([load]), Vec::new());
    for op in successors(Some(load), |&op| op.previous(ir).filter(|_| op != holder)) {
        if needed.contains(&op) {
            if op != load && op.def(ir).effect != Effect::Pure {
                return false;
            }
            needed.extend(op.operands(ir).into_iter().filter_map(Value::defining_op));
            moving.push(op);
        }
    }
    moving.into_iter().rev().for_each(|op| op.move_to(ir, Position::Before(holder)));
    true
}
