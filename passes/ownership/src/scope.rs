//! Draws a Spatial region's boundary: its results first, and its inputs once its body is final.

use weftc_core::{
    Attr, Builder, Definition, Ir, Name, Op, OpView, Position, Set, Traits, Value, ValueMap,
};
use weftc_structured::{SpatialRegion, SpatialYield};

/// Moves the ops that stand just before `next` into a new region, which is not yet isolated.
pub(crate) fn enclose(ir: &mut Ir, ops: &[Op], next: Op, name: Name) -> SpatialRegion {
    let region = SpatialRegion::build().attr("name", Attr::string(&*name));
    let region = SpatialRegion::wrap(Builder::before(ir, next).insert(region));
    let block = region.body(ir).add_block(ir, &[]);
    for op in ops {
        op.move_to(ir, Position::End(block));
    }
    let mut yielded = Vec::new();
    for value in ops.iter().flat_map(|op| op.results(ir)).collect::<Vec<_>>() {
        let mut uses = value.uses(ir);
        uses.retain(|site| !site.op.is_inside(ir, *region));
        if !uses.is_empty() {
            let result = region.add_result(ir, value.ty(ir));
            uses.iter().for_each(|site| site.op.set_operand(ir, site.index, result));
            yielded.push(value);
        }
    }
    let loc = next.loc(ir);
    Builder::new(ir, Position::End(block), loc).insert(SpatialYield::build().operands(yielded));
    region
}

/// The values from outside that are used inside `op`.
pub(crate) fn captured(ir: &Ir, op: Op) -> Set<Value> {
    let ops = op.descendants(ir);
    let regions = ops.iter().chain([&op]).flat_map(|op| op.regions(ir));
    let blocks: Set<_> = regions.flat_map(|inner| inner.blocks(ir)).collect();
    let is_outside = |value: &Value| value.block(ir).is_none_or(|home| !blocks.contains(&home));
    ops.iter().flat_map(|op| op.operands(ir)).filter(is_outside).collect()
}

/// Makes each value from outside an input, parameters first. Constants are copied in.
pub(crate) fn isolate(ir: &mut Ir, region: SpatialRegion) {
    let block = region.body_block(ir);
    let ops = region.descendants(ir);
    let mut captured = captured(ir, *region);
    captured.sort_by_cached_key(|value| match value.definition(ir) {
        Definition::Argument(_, index) => index,
        Definition::Result(..) => usize::MAX,
    });

    let (mut inputs, mut inner) = (Vec::new(), ValueMap::default());
    let b = &mut Builder::new(ir, Position::Start(block), Default::default());
    for &value in &captured {
        if let Some(op) = value.defining_op().filter(|op| op.def(b.ir).has(Traits::CONSTANT)) {
            b.clone_op(op, &mut inner);
        } else {
            inputs.push(value);
            inner.insert(value, block.add_argument(b.ir, value.ty(b.ir)));
        }
    }
    region.set_operands(ir, &inputs);
    for op in ops {
        for (index, operand) in op.operands(ir).into_iter().enumerate() {
            if captured.contains(&operand) {
                op.set_operand(ir, index, inner.get(operand));
            }
        }
    }
}
