//! Dissolves regions that run once, and turns parallel loops into nests of `scf.for`.

use weftc_core::{Builder, Ir, Op};
use weftc_llvm as llvm;
use weftc_raise::{
    emit::{body, splice},
    parallel::ParallelLoop,
};
use weftc_structured::{SpatialRegion, memref};

use crate::emit::EmitLlvm;

pub(crate) fn simplify(ir: &mut Ir, op: Op) {
    if let Some(parallel) = ParallelLoop::of(ir, op) {
        return parallel.make_sequential(ir);
    }
    let b = &mut Builder::before(ir, op);
    let results = if op.is::<SpatialRegion>(b.ir) {
        let (block, inputs) = (body(b.ir, op, 0), op.operands(b.ir));
        splice(b, block, &inputs)
    } else if op.is::<memref::AllocaScope>(b.ir) {
        let stack = b.op::<llvm::StackSave>(&[], llvm::ptr_type());
        let results = splice(b, body(b.ir, op, 0), &[]);
        b.insert(llvm::StackRestore::build().operands([stack]));
        results
    } else {
        return;
    };
    op.replace_with(ir, &results);
}
