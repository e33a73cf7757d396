//! Loops whose trip count is unknown but provably small, as in a triangle or a remainder.

use weftc_core::{Ir, Op, Region};
use weftc_llvm::DataLayout;
use weftc_structured::scf;

use crate::{
    expand::{Expander, Knowledge, Symbols},
    poly::Poly,
};

/// A loop that may make more trips than this is not short.
const LONGEST: u32 = 64;

/// Each short `scf.for` inside `scope` whose bounds are not all constants, with the most trips that
/// it makes.
pub fn short_loops(ir: &Ir, scope: Op, layout: &DataLayout) -> Vec<(Op, u32)> {
    let mut symbols = Symbols::new(scope);
    let mut pending: Vec<(Region, Knowledge)> =
        inner_regions(ir, scope.region(ir, 0)).map(|own| (own, Knowledge::default())).collect();
    let mut found = Vec::new();
    while let Some((region, around)) = pending.pop() {
        let op = region.parent_op(ir);
        let mut expander = Expander::new(ir, layout, &mut symbols, around);
        expander.enter(region);
        let varies = |index| op.operand(ir, index).constant_int(ir).is_none();
        if op.is::<scf::For>(ir) && (0..3).any(varies) {
            let earlier = Poly::var(expander.iteration(op));
            let facts = &expander.knowledge.facts;
            let suffices = |&trips: &u32| facts.proves_at_most(&earlier, i128::from(trips) - 1);
            if suffices(&LONGEST) {
                found.extend((1..=LONGEST).find(suffices).map(|trips| (op, trips)));
            }
        }
        pending.extend(inner_regions(ir, region).map(|own| (own, expander.knowledge.clone())));
    }
    found
}

/// The regions of the ops directly in `region` that are or hold a counted loop.
fn inner_regions(ir: &Ir, region: Region) -> impl Iterator<Item = Region> {
    let is_counted = |op: &Op| op.is::<scf::For>(ir);
    let ops = region.blocks(ir).flat_map(|block| block.ops(ir));
    ops.filter(move |op| is_counted(op) || op.descendants(ir).iter().any(is_counted))
        .flat_map(|op| op.regions(ir))
}
