//! Lets lanes that read the same cell, as those of a stencil do, share one load.

use weftc_analysis::{Access, Dependences};
use weftc_core::{Ir, Op, Set};
use weftc_llvm::{self as llvm, DataLayout};

use crate::{lanes::Lanes, subject::Subject};

/// One lane's copy of a load.
pub(crate) struct LaneLoad {
    pub(crate) original: Op,
    pub(crate) lane: usize,
    pub(crate) copy: Op,
    /// The copy, or the selection that guards it.
    pub(crate) outer: Op,
}

/// The steady loads that have another from the same array in their block.
pub(crate) fn sharing_candidates(subject: &Subject, lanes: &Lanes) -> Set<Op> {
    let ir = subject.ir;
    let key = |access: &Access| {
        let array = llvm::Gep::origin_of(ir, access.pointer);
        (access.op, (array, access.op.block(ir)))
    };
    let is_open = |op| subject.steady_loads.contains(&op) && lanes.roles.contains_key(&op);
    let loads: Vec<_> =
        subject.accesses.iter().filter(|access| is_open(access.op)).map(|it| key(it)).collect();
    let has_peer = |(op, key): &&(Op, _)| loads.iter().any(|peer| peer.0 != *op && peer.1 == *key);
    loads.iter().filter(has_peer).map(|&(op, _)| op).collect()
}

/// `loads` are in program order, and nothing writes their cells between them.
pub(crate) fn share_loads(ir: &mut Ir, region: Op, layout: &DataLayout, loads: &[LaneLoad]) {
    if loads.is_empty() {
        return;
    }
    let dependences = Dependences::of(ir, region, layout);
    let mut kept: Vec<&LaneLoad> = Vec::new();
    for load in loads {
        let value = load.outer.result(ir, 0);
        // Wherever a lane is in range, so are those before it.
        let serves = |earlier: &&&LaneLoad| {
            earlier.lane <= load.lane
                && earlier.outer.block(ir) == load.outer.block(ir)
                && earlier.outer.result(ir, 0).ty(ir) == value.ty(ir)
                && dependences.is_same_cell(earlier.copy, load.copy)
        };
        match kept.iter().find(serves) {
            Some(earlier) => value.replace_uses_with(ir, earlier.outer.result(ir, 0)),
            None => kept.push(load),
        }
    }
}
