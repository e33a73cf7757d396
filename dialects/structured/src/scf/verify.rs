//! The invariants of sequential control flow: values keep their types along every edge between an
//! op and its regions, and each region ends in the terminator that belongs there.

use weftc_core::{Ir, Op, OpView, Result, Set, expect_types, fail};

use super::{Condition, For, If, IndexSwitch, While, Yield};
use crate::regions::{only_block, terminator, types, verify_arguments, verify_yield};

pub(super) fn verify_for(op: Op, ir: &Ir) -> Result<()> {
    let view = For::wrap(op);
    let (block, mut expected) = (view.body_block(ir), types(&view.inits(ir), ir));
    expect_types(ir, op, "results", &op.results(ir), &expected, "its initial values")?;
    expected.insert(0, view.step(ir).ty(ir));
    verify_arguments(op, block, &expected, "its counter and initial values", ir)?;
    verify_yield::<Yield>(op, block, ir)
}

pub(super) fn verify_if(op: Op, ir: &Ir) -> Result<()> {
    let view = If::wrap(op);
    let [then_blocks, else_blocks] = [0, 1].map(|index| op.region(ir, index).blocks(ir).count());
    if then_blocks != 1 || else_blocks > 1 {
        fail!(op.loc(ir), "`scf.if` needs one block for `then`, and at most one for `else`");
    }
    if op.result_count(ir) > 0 && view.else_block(ir).is_none() {
        fail!(op.loc(ir), "`scf.if` has results, so it needs an `else`");
    }
    verify_alternatives(op, ir)
}

pub(super) fn verify_index_switch(op: Op, ir: &Ir) -> Result<()> {
    let values = IndexSwitch::wrap(op).case_values(ir).as_int_array().unwrap_or_default();
    let cases = op.regions(ir).len() - 1;
    if values.len() != cases {
        fail!(
            op.loc(ir),
            "`scf.index_switch` needs a value for each case, but has {} for {cases}",
            values.len()
        );
    }
    let mut seen = Set::default();
    if let Some(value) = values.iter().find(|&value| !seen.insert(value)) {
        fail!(op.loc(ir), "`scf.index_switch` has the case {value} twice");
    }
    verify_alternatives(op, ir)
}

fn verify_alternatives(op: Op, ir: &Ir) -> Result<()> {
    op.regions(ir).into_iter().filter_map(|region| region.entry(ir)).try_for_each(|block| {
        verify_arguments(op, block, &[], "what it passes", ir)?;
        verify_yield::<Yield>(op, block, ir)
    })
}

pub(super) fn verify_while(op: Op, ir: &Ir) -> Result<()> {
    let view = While::wrap(op);
    let (before, after) = (view.before_block(ir), view.after_block(ir));
    let (inits, results) = (types(&view.inits(ir), ir), types(&op.results(ir), ir));
    verify_arguments(op, before, &inits, "its initial values", ir)?;
    verify_arguments(op, after, &results, "its results", ir)?;
    let condition = terminator::<Condition>(op, before, ir)?;
    expect_types(
        ir,
        *condition,
        "values",
        &condition.values(ir),
        &results,
        "the results of `scf.while`",
    )?;
    let end = terminator::<Yield>(op, after, ir)?;
    expect_types(ir, *end, "operands", &end.values(ir), &inits, "the initial values of `scf.while`")
}

pub(super) fn verify_execute_region(op: Op, ir: &Ir) -> Result<()> {
    let body = op.region(ir, 0);
    if body.entry(ir).is_none() {
        fail!(op.loc(ir), "`scf.execute_region` needs at least one block");
    }
    verify_arguments(op, only_block(body, ir), &[], "what it passes", ir)?;
    let mut exits =
        body.blocks(ir).filter(|block| block.last_op(ir).is_some_and(|last| last.is::<Yield>(ir)));
    exits.try_for_each(|block| verify_yield::<Yield>(op, block, ir))
}
