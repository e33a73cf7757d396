//! Folds integer ops on constants and merges equal ops, both of which inlining leaves many of.

use weftc_arith as arith;
use weftc_core::{
    Attr, Block, Builder, Effect, Ir, Map, NamedAttr, Op, OpDef, Traits, Type, Value, Values,
};

pub(super) fn fold_and_merge(ir: &mut Ir, block: Block) {
    visit(ir, block, &mut Map::default());
}

type Available = Map<(&'static OpDef, Values, Vec<NamedAttr>, Type), Value>;

fn visit(ir: &mut Ir, block: Block, available: &mut Available) {
    let outer = available.len();
    for mut op in block.op_list(ir) {
        let def = op.def(ir);
        if !def.has(Traits::ISOLATED) {
            let blocks: Vec<_> =
                op.regions(ir).iter().filter_map(|region| region.entry(ir)).collect();
            blocks.into_iter().for_each(|inner| visit(ir, inner, available));
        }
        if !matches!(def.effect, Effect::Pure | Effect::MayTrap) || op.result_count(ir) != 1 {
            continue;
        }
        if let Some(constant) = folded(ir, op) {
            let value = arith::constant(&mut Builder::before(ir, op), constant);
            op.replace_with(ir, &[value]);
            op = value.defining_op().expect("a constant is an op");
        }
        let result = op.result(ir, 0);
        let key = (op.def(ir), op.operands(ir), op.attrs(ir), result.ty(ir));
        let first = *available.entry(key).or_insert(result);
        if first != result {
            op.replace_with(ir, &[first]);
        }
    }
    available.truncate(outer);
}

/// Floats are left alone: how they round is for later decisions to say.
fn folded(ir: &Ir, op: Op) -> Option<Attr> {
    let ty =
        Some(op.result(ir, 0).ty(ir)).filter(|ty| ty.int_width().is_some() || ty.is_index())?;
    let mut bits = [0; 3];
    for (bits, operand) in bits.iter_mut().zip(op.operands(ir)) {
        *bits = operand.ty(ir).scalar()?.truncate(operand.constant_int(ir)? as u64);
    }
    Some(Attr::int(op.computation(ir)?.eval(bits).ok()?, ty))
}
