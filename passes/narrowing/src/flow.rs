//! Where a value that is only handed on comes from, in structured code and across branches.

use weftc_arith as arith;
use weftc_core::{Block, Definition, Ir, Op, OpView, Use, Value};
use weftc_llvm as llvm;
use weftc_structured::{SpatialRegion, cf, scf};

/// Whether `op` is the `arith` or `math` op `V`, or its counterpart in the `llvm` dialect.
pub(crate) fn spells<V: OpView>(ir: &Ir, op: Op) -> bool {
    let def = op.def(ir);
    def == V::DEF || weftc_raise::llvm_spelling(V::DEF) == Some(def)
}

/// The operands of which `value` is always one; `None` if it is computed, or comes from outside.
pub(crate) fn origins(ir: &Ir, value: Value) -> Option<Vec<Use>> {
    let exit = |op: Op, region: usize, index: usize| {
        Some(Use { op: op.region(ir, region).entry(ir)?.terminator(ir)?, index })
    };
    let (op, region, index) = match value.definition(ir) {
        Definition::Result(op, index) => (op, None, index),
        Definition::Argument(block, index) => {
            let region = block.region(ir)?;
            if region.entry(ir) != Some(block) {
                return branch_operands(ir, block, index);
            }
            (region.parent_op(ir), Some(region), index)
        }
    };
    let own = |index| Use { op, index };
    if spells::<arith::Select>(ir, op) {
        Some(vec![own(1), own(2)])
    } else if op.is::<scf::If>(ir) || op.is::<scf::IndexSwitch>(ir) {
        (0..op.regions(ir).len()).map(|arm| exit(op, arm, index)).collect()
    } else if op.is::<scf::For>(ir) {
        let carried = index.checked_sub(region.is_some().into())?;
        Some(vec![own(carried + 3), exit(op, 0, carried)?])
    } else if op.is::<scf::While>(ir) && region == Some(op.region(ir, 0)) {
        Some(vec![own(index), exit(op, 1, index)?])
    } else if op.is::<scf::While>(ir) {
        Some(vec![exit(op, 0, index + 1)?])
    } else if op.is::<SpatialRegion>(ir) {
        Some(vec![if region.is_some() { own(index) } else { exit(op, 0, index)? }])
    } else {
        None
    }
}

/// The values of [`origins`].
pub(crate) fn choices(ir: &Ir, value: Value) -> Option<Vec<Value>> {
    Some(origins(ir, value)?.iter().map(|origin| origin.op.operand(ir, origin.index)).collect())
}

fn branch_operands(ir: &Ir, block: Block, index: usize) -> Option<Vec<Use>> {
    let mut operands = Vec::new();
    for predecessor in block.predecessors(ir) {
        let op = predecessor.terminator(ir)?;
        for (edge, _) in op.successors(ir).iter().enumerate().filter(|(_, to)| **to == block) {
            let index = (op.def(ir).successor_operands?)(op, ir, edge).nth(index)?;
            operands.push(Use { op, index });
        }
    }
    Some(operands).filter(|operands| !operands.is_empty())
}

/// The condition of a two-way branch, which takes its first successor when that holds.
pub(crate) fn branch_condition(ir: &Ir, op: Op) -> Option<Value> {
    (op.is::<llvm::CondBr>(ir) || op.is::<cf::CondBr>(ir)).then(|| op.operand(ir, 0))
}
