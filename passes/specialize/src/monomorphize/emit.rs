//! Makes the clone that a draft describes.

use weftc_core::{Attr, Builder, Ir, Map, Op, Position, ValueMap};
use weftc_llzk::felt;

use super::{
    casts,
    draft::{Draft, Edit},
    subarrays,
    types::{defined_values, ops_of},
};

pub(super) fn emit(ir: &mut Ir, draft: &Draft) -> Op {
    let clone = draft.home.map_or(draft.body, |module| {
        let end = Position::End(module.region(ir, 0).entry(ir).expect("it holds the source"));
        let loc = draft.body.loc(ir);
        Builder::new(ir, end, loc).clone_op(draft.body, &mut ValueMap::default())
    });
    let copies: Map<Op, Op> = ops_of(ir, draft.body).into_iter().zip(ops_of(ir, clone)).collect();
    let values: Vec<_> = copies.values().flat_map(|&op| defined_values(ir, op)).collect();
    for value in values {
        value.set_type(ir, draft.types[&value.ty(ir)]);
    }
    for (op, edit) in &draft.edits {
        let copy = copies[op];
        match *edit {
            Edit::Set(key, value) => copy.set_attr(ir, key, value),
            Edit::Remove(key) => copy.remove_attr(ir, key),
            Edit::BecomeConstant(value) => replace_with_constant(ir, copy, value),
        }
    }
    for repair in [subarrays::adapt, casts::guard] {
        clone.descendants(ir).into_iter().for_each(|op| repair(ir, op));
    }
    clone
}

fn replace_with_constant(ir: &mut Ir, op: Op, value: Attr) {
    let constant = match felt::constant_of(value) {
        Some(_) => felt::Const::build(),
        None => weftc_arith::Constant::build(),
    };
    let ty = op.result(ir, 0).ty(ir);
    let result = Builder::before(ir, op).value(constant.attr("value", value).result(ty));
    op.replace_with(ir, &[result]);
}
