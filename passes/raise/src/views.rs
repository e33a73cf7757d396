//! Has accesses to a view of a memref go to the buffer itself, and turns copies into loops.

use weftc_arith as arith;
use weftc_core::{Builder, Ir, Op, Position, Type, Value};
use weftc_structured::{
    Index,
    memref::{self, Reindexing},
};

use crate::emit::{Emit, terminator};

/// Removes each view in `scope` that is only loaded from, stored to, copied and measured.
pub fn fold(ir: &mut Ir, scope: Op) {
    let views = Vec::from_iter(scope.descendants(ir).into_iter().filter(|&op| is_view(ir, op)));
    // A view's users come to its source, so each goes before that.
    for view in views.into_iter().rev() {
        let viewed = view.result(ir, 0);
        while let Some(copy) = viewed.uses(ir).iter().find(|it| is_ranked_copy(ir, it.op)) {
            expand_copy(ir, copy.op);
        }
        for user in viewed.uses(ir) {
            let (op, operands) = (user.op, user.op.operands(ir));
            let b = &mut Builder::before(ir, op);
            if op.is::<memref::Load>(b.ir) || (op.is::<memref::Store>(b.ir) && user.index == 1) {
                let (stored, indices) = (&operands[..user.index], &operands[user.index + 1..]);
                let indices = source_indices(b, view, indices);
                let source = view.operand(ir, 0);
                op.set_operands(ir, &[stored, &[source], &indices].concat());
            } else if op.is::<memref::Dim>(b.ir)
                && let Some(dimension) = operands[1].constant_int(b.ir)
                && (0..rank(b.ir, viewed) as i128).contains(&dimension)
            {
                let size = view_size(b, view, dimension as usize);
                op.replace_with(ir, &[size]);
            }
        }
        if viewed.uses(ir).is_empty() {
            view.erase(ir);
        }
    }
}

/// Replaces a `memref.copy` with a nest of loops.
pub fn expand_copy(ir: &mut Ir, copy: Op) {
    let [source, target] = [0, 1].map(|index| copy.operand(ir, index));
    let b = &mut Builder::before(ir, copy);
    let [zero, one] = [0, 1].map(|number| b.int(number, Type::index()));
    let sizes: Vec<_> = (0..rank(b.ir, source)).map(|at| size(b, source, at)).collect();
    let mut counters = Vec::new();
    for size in sizes {
        let (_, body) = b.empty_for([zero, size, one], &[]);
        b.position = Position::End(body);
        b.yields([]);
        b.position = Position::Before(terminator(b.ir, body));
        counters.push(body.argument(b.ir, 0));
    }
    let load = memref::Load::build().operands([source]).operands(counters.iter().copied());
    let element = b.value(load.result(source.ty(b.ir).element_or_self()));
    b.insert(memref::Store::build().operands([element, target]).operands(counters));
    copy.erase(ir);
}

/// Whether `op` is a `memref.copy` that [`expand_copy`] takes.
pub fn is_ranked_copy(ir: &Ir, op: Op) -> bool {
    op.is::<memref::Copy>(ir) && op.operands(ir).iter().all(|it| it.ty(ir).memref_shape().is_some())
}

fn is_view(ir: &Ir, op: Op) -> bool {
    op.def(ir).dialect() == "memref" && Reindexing::of(ir, op).is_some()
}

fn reindexing(ir: &Ir, view: Op) -> Reindexing {
    Reindexing::of(ir, view).expect("it is a view")
}

fn rank(ir: &Ir, memref: Value) -> usize {
    memref.ty(ir).memref_shape().unwrap_or_default().len()
}

fn size(b: &mut Builder, memref: Value, dimension: usize) -> Value {
    if let Some(size) = memref.ty(b.ir).memref_shape().unwrap_or_default()[dimension] {
        return b.int(size, Type::index());
    }
    let operands = [memref, b.int(dimension as u64, Type::index())];
    b.value(memref::Dim::build().operands(operands).result(Type::index()))
}

fn view_size(b: &mut Builder, view: Op, dimension: usize) -> Value {
    let source = view.operand(b.ir, 0);
    match reindexing(b.ir, view) {
        Reindexing::Same => size(b, source, dimension),
        Reindexing::Window { ranges, kept } => b.index(ranges[kept[dimension]][1]),
        Reindexing::Permuted(order) => size(b, source, order[dimension]),
        Reindexing::Collapsed(groups) => {
            let sizes: Vec<_> = groups[dimension].iter().map(|&at| size(b, source, at)).collect();
            let product = sizes.into_iter().reduce(|x, y| b.binary::<arith::MulI>(x, y));
            product.expect("no group is empty")
        }
        Reindexing::Expanded { sizes, .. } | Reindexing::Restrided { sizes, .. } => {
            b.index(sizes[dimension])
        }
    }
}

fn source_indices(b: &mut Builder, view: Op, indices: &[Value]) -> Vec<Value> {
    let source = view.operand(b.ir, 0);
    let mut found = vec![Index::Fixed(0); rank(b.ir, source)];
    match reindexing(b.ir, view) {
        Reindexing::Same => return indices.to_vec(),
        Reindexing::Window { ranges, kept } => {
            found = ranges.iter().map(|&[offset, ..]| offset).collect();
            for (at, &index) in kept.into_iter().zip(indices) {
                found[at] = multiply_add(b, Index::Value(index), ranges[at][2], found[at]);
            }
        }
        Reindexing::Permuted(order) => {
            order.into_iter().zip(indices).for_each(|(at, &index)| found[at] = Index::Value(index));
        }
        Reindexing::Collapsed(groups) => {
            for (group, &index) in groups.iter().zip(indices) {
                spread(b, source, Index::Value(index), group, &mut found);
            }
        }
        Reindexing::Expanded { groups, sizes } => {
            for (sum, group) in found.iter_mut().zip(groups) {
                for at in group {
                    *sum = multiply_add(b, *sum, sizes[at], Index::Value(indices[at]));
                }
            }
        }
        Reindexing::Restrided { offset, strides, .. } => {
            let steps = indices.iter().zip(strides);
            let position =
                steps.fold(offset, |sum, (&at, by)| multiply_add(b, Index::Value(at), by, sum));
            spread(b, source, position, &Vec::from_iter(0..found.len()), &mut found);
        }
    }
    found.into_iter().map(|index| b.index(index)).collect()
}

/// Finds the indices, in adjacent `dimensions` of `source`, of a row-major position among their elements.
fn spread(
    b: &mut Builder,
    source: Value,
    mut rest: Index,
    dimensions: &[usize],
    found: &mut [Index],
) {
    let Some((&first, others)) = dimensions.split_first() else { return };
    for &at in others.iter().rev() {
        let (position, size) = (b.index(rest), size(b, source, at));
        found[at] = Index::Value(b.binary::<arith::RemUI>(position, size));
        rest = Index::Value(b.binary::<arith::DivUI>(position, size));
    }
    found[first] = rest;
}

fn multiply_add(b: &mut Builder, factor: Index, scale: Index, addend: Index) -> Index {
    let product = match (factor, scale) {
        (Index::Fixed(0), _) => return addend,
        (_, Index::Fixed(1)) => b.index(factor),
        _ => {
            let [factor, scale] = [factor, scale].map(|index| b.index(index));
            b.binary::<arith::MulI>(factor, scale)
        }
    };
    Index::Value(match addend {
        Index::Fixed(0) => product,
        _ => {
            let addend = b.index(addend);
            b.binary::<arith::AddI>(product, addend)
        }
    })
}
