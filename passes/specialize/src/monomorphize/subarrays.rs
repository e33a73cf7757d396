//! An array whose element type is bound to an array has the dimensions of both, so what were its
//! elements are subarrays.

use weftc_core::{Builder, Ir, NewOp, Op, Position, Value};
use weftc_llzk::{ArrayType, Constant, array};

/// Turns an op on an element into the op on a subarray, if the element has become one.
pub(super) fn adapt(ir: &mut Ir, op: Op) {
    let is_array = |value: Value| ArrayType::of(value.ty(ir)).is_some();
    if op.is::<array::Read>(ir) && is_array(op.result(ir, 0)) {
        rebuild(ir, op, array::Extract::build());
    } else if op.cast::<array::Write>(ir).is_some_and(|write| is_array(write.value(ir))) {
        rebuild(ir, op, array::Insert::build());
    } else if let Some(new) = op.cast::<array::New>(ir)
        && new.elements(ir).first().is_some_and(|&first| is_array(first))
    {
        insert_one_by_one(ir, new);
    }
}

fn rebuild(ir: &mut Ir, op: Op, kind: NewOp) {
    let types = op.results(ir).into_iter().map(|result| result.ty(ir));
    let new = kind.operands(op.operands(ir)).results(types).attrs(op.attrs(ir));
    let results = Builder::before(ir, op).insert(new).results(ir);
    op.replace_with(ir, &results);
}

fn insert_one_by_one(ir: &mut Ir, new: array::New) {
    let (elements, whole, loc) = (new.elements(ir), new.result(ir), new.loc(ir));
    let dimensions = |value: Value| ArrayType::of(value.ty(ir)).map_or(&[][..], |a| a.dimensions);
    let outer = dimensions(whole).len().saturating_sub(dimensions(elements[0]).len());
    let sizes: Vec<_> = dimensions(whole)[..outer].iter().filter_map(|s| s.as_u64()).collect();

    let empty = array::New::build().attrs(new.attrs(ir)).operand_groups(&[&[], &[]]);
    let empty = empty.result(whole.ty(ir));
    let mut builder = Builder::new(ir, Position::Before(*new), loc);
    let array = builder.value(empty);
    for (position, element) in (0u64..).zip(elements) {
        let index = |axis: usize| {
            let stride: u64 = sizes[axis + 1..].iter().product();
            builder.value(Constant::index((position / stride % sizes[axis]) as i64).to_op())
        };
        let indices: Vec<_> = (0..sizes.len()).map(index).collect();
        builder.insert(array::Insert::build().operand_groups(&[&[array], &indices, &[element]]));
    }
    new.replace_with(ir, &[array]);
}
