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
mod storage;
mod wide;

pub(crate) use inline::{Call, takes_floats};
pub(crate) use library::is_modelled;
pub use library::{intrinsic_op, is_library_sincos, library_op};
pub(crate) use refuse::{cause_of_refusal, place};

use weftc_core::{Block, Ir, Map, Name, Op, Program, Result};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_raise::emit::{Emit, body};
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
    merge::fold_and_merge(ir, region.body_block(ir));
    weftc_raise::refine(ir, &around.layout, *region);
    storage::hoist(ir, region);
    refuse::check(ir, around, region)?;
    if reads::share(ir, &around.layout, *region) {
        merge::fold_and_merge(ir, region.body_block(ir));
        weftc_raise::refine(ir, &around.layout, *region);
    }
    for (op, trips) in weftc_analysis::short_loops(ir, *region, &around.layout) {
        TripHint { at_most: Some(trips), ..TripHint::of(ir, op) }.set(ir, op);
    }
    Ok(())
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
