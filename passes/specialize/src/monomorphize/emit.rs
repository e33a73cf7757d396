//! Makes the clone that a draft describes.

use weftc_core::{Builder, Ir, Map, Op, Position, ValueMap};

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
            Edit::BecomeConstant(ref constant) => {
                let value = Builder::before(ir, copy).value(constant.to_op());
                copy.replace_with(ir, &[value]);
            }
        }
    }
    for repair in [subarrays::adapt, casts::guard] {
        clone.descendants(ir).into_iter().for_each(|op| repair(ir, op));
    }
    clone
}
