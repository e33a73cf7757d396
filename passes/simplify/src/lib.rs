//! The passes `canonicalize`, `cse` and `inline`. None of them changes a rounding.

mod canonicalize;
mod cse;
mod inline;

pub use canonicalize::{FoldOp, Folder};
#[doc(hidden)]
pub use inline::mark_inlined;
use weftc_core::{Block, Ir, Op, Program, Traits};
use weftc_passes::{Pass, StepDef};

inventory::submit!(
    StepDef::pass("canonicalize", "Folds constants and branches, and removes dead code", |_| {
        pass(canonicalize::run)
    })
    .local()
);
inventory::submit!(
    StepDef::pass("cse", "Merges equal ops, and repeated loads", |_| pass(cse::run)).local()
);
inventory::submit!(StepDef::pass("inline", "Replaces calls by their callees' bodies", |_| {
    pass(inline::run)
}));

fn pass(run: fn(&mut Ir, Op)) -> Box<dyn Pass> {
    Box::new(move |program: &mut Program| {
        run(&mut program.ir, *program.module);
        Ok(())
    })
}

/// Whether the ops in the regions of `op` are known to run one after another.
fn is_ordered(ir: &Ir, op: Op) -> bool {
    !op.def(ir).traits.intersects(Traits::GRAPH_REGIONS | Traits::UNREGISTERED)
}

fn blocks(ir: &Ir, op: Op) -> Vec<Block> {
    op.regions(ir).into_iter().flat_map(|region| region.blocks(ir)).collect()
}
