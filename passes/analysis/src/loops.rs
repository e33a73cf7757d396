//! The sequential loops and the selections of structured code.

use weftc_core::{Ir, Op};
use weftc_structured::scf;

/// Whether `op` is an `scf.for` or an `scf.while`.
pub fn is_loop(ir: &Ir, op: Op) -> bool {
    op.is::<scf::For>(ir) || op.is::<scf::While>(ir)
}

/// The loops inside `scope` in program order, each before those that it holds.
pub fn loops_of(ir: &Ir, scope: Op) -> Vec<Op> {
    scope.descendants(ir).into_iter().filter(|&op| is_loop(ir, op)).collect()
}

/// Whether `op` runs at most one of its regions.
pub(crate) fn is_selection(ir: &Ir, op: Op) -> bool {
    op.is::<scf::If>(ir) || op.is::<scf::IndexSwitch>(ir)
}
