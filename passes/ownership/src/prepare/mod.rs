//! Rewrites a scope until it holds only scalar ops, plain accesses and `scf`.

mod aggregates;
mod blocks;
pub(crate) mod complex;
mod inline;
mod lanes;
mod library;
mod merge;
mod reads;
mod refuse;
mod special;
mod storage;
mod wide;

pub(crate) use inline::{Call, takes_floats};
pub(crate) use library::is_modelled;
pub use library::{intrinsic_op, is_library_sincos, library_op};
pub(crate) use refuse::{cause_of_refusal, place};
pub use special::by_squaring;

use weftc_core::{Block, CompositeLoc, Ir, Loc, Map, Name, Op, Program, Result, Set};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_raise::{
    emit::{Emit, body},
    parallel::ParallelLoop,
    views,
};
use weftc_structured::{SpatialRegion, scf::TripHint};

use crate::ComplexArithmetic;

/// What a scope needs of the program around it.
pub(crate) struct Surroundings {
    pub(crate) layout: DataLayout,
    pub(crate) symbols: Map<Name, Op>,
    pub(crate) complex: ComplexArithmetic,
}

impl Surroundings {
    pub(crate) fn of(program: &Program, complex: ComplexArithmetic) -> Result<Self> {
        Ok(Self { layout: DataLayout::of(program)?, symbols: program.symbols(), complex })
    }
}

/// Prepares a region that may still use values from outside. It puts what the host must provide,
/// such as storage, just before the region.
pub(crate) fn prepare(ir: &mut Ir, around: &Surroundings, region: SpatialRegion) -> Result<()> {
    inline::inline_calls(ir, around, region)?;
    merge::fold_and_merge(ir, region.body_block(ir));
    views::fold(ir, *region);
    for op in region.descendants(ir).into_iter().rev() {
        spell_as_loops(ir, op);
    }
    storage::hoist_scoped(ir, region);
    for op in region.descendants(ir) {
        drop_hint(ir, op);
    }
    for op in region.descendants(ir) {
        library::model_call(ir, around, op);
    }
    for op in region.descendants(ir) {
        blocks::expand(ir, op);
    }
    if complex::has_buffers(ir, region) {
        storage::hoist(ir, region);
        complex::split_accesses(ir, region);
    }
    complex::expand(ir, around, *region, None)?;
    finish(ir, around, region)
}

/// The last steps of [`prepare`], which an expansion of complex arithmetic calls for again.
pub(crate) fn finish(ir: &mut Ir, around: &Surroundings, region: SpatialRegion) -> Result<()> {
    aggregates::scalarize(ir, &around.layout, region)?;
    special::simplify(ir, *region);
    merge::fold_and_merge(ir, region.body_block(ir));
    weftc_raise::refine(ir, &around.layout, *region);
    storage::hoist(ir, region);
    storage::hoist_late(ir, &around.layout, region);
    refuse::check(ir, around, region)?;
    if reads::share(ir, &around.layout, *region) {
        merge::fold_and_merge(ir, region.body_block(ir));
        weftc_raise::refine(ir, &around.layout, *region);
    }
    for (op, trips) in weftc_analysis::short_loops(ir, *region, &around.layout) {
        TripHint { at_most: Some(trips), ..TripHint::of(ir, op) }.set(ir, op);
    }
    set_loops_apart(ir, region);
    Ok(())
}

/// The search and the report know a loop by its location. A macro, an array statement or a parallel
/// loop makes several at one place, and IR may have no places at all.
fn set_loops_apart(ir: &mut Ir, region: SpatialRegion) {
    let mut taken = Set::default();
    for (number, op) in (1..).zip(weftc_analysis::loops_of(ir, *region)) {
        let child = op.loc(ir);
        if !taken.insert(child) {
            let name = Name::new(&format!("loop {number}"));
            op.set_loc(ir, Loc::composite(CompositeLoc::Named { name, child }));
        }
    }
}

/// The one block of a function, which is raised first if it has branches.
pub(crate) fn structured_body(ir: &mut Ir, layout: &DataLayout, function: Op) -> Result<Block> {
    if function.region(ir, 0).blocks(ir).nth(1).is_some() {
        weftc_raise::raise_function(ir, layout, function).map_err(|error| {
            error.with_help("keep exceptions, computed `goto` and such code outside the kernel")
        })?;
    }
    Ok(body(ir, function, 0))
}

/// Schedules work on `scf.for`, so whatever would run as such loops becomes them now.
fn spell_as_loops(ir: &mut Ir, op: Op) {
    if views::is_ranked_copy(ir, op) {
        views::expand_copy(ir, op);
    } else if let Some(parallel) = ParallelLoop::of(ir, op).filter(|it| it.lanes(ir).is_none()) {
        parallel.make_sequential(ir);
    }
}

/// Removes an op that only speaks to the optimizer or the debugger. Storage in a region is
/// static, so the state of the stack is of no interest either.
fn drop_hint(ir: &mut Ir, op: Op) {
    if llvm::is_annotation(ir, op)
        || op.is::<llvm::StackRestore>(ir)
        || op.is::<llvm::InvariantEnd>(ir)
    {
        op.erase(ir);
    } else if op.is::<llvm::StackSave>(ir) || op.is::<llvm::InvariantStart>(ir) {
        let poison = weftc_core::Builder::before(ir, op).poison(llvm::ptr_type());
        op.replace_with(ir, &[poison]);
    } else if op.is::<llvm::Expect>(ir)
        || op.is::<llvm::ExpectWithProbability>(ir)
        || op.is::<llvm::LaunderInvariantGroup>(ir)
        || op.is::<llvm::StripInvariantGroup>(ir)
    {
        op.replace_with(ir, &[op.operand(ir, 0)]);
    }
}
