//! The values that selections and loops pass on unchanged.

use weftc_arith as arith;
use weftc_core::{Definition, Ir, Op, Set, Value};
use weftc_llvm as llvm;
use weftc_structured::{scf, ub};

use crate::loops::is_selection;

/// The values of which `value` may be a copy, and that are no copies themselves. Poison is left out.
pub fn originals(ir: &Ir, value: Value) -> Vec<Value> {
    trace_back(ir, value, |value| copied_from(ir, value))
}

/// Follows `sources` from `value` to those that have none, and are not poison.
pub(crate) fn trace_back(
    ir: &Ir,
    value: Value,
    sources: impl Fn(Value) -> Option<Vec<Value>>,
) -> Vec<Value> {
    let is_unset =
        |op: Op| op.is::<ub::Poison>(ir) || op.is::<llvm::Poison>(ir) || op.is::<llvm::Undef>(ir);
    let mut seen = Set::from_iter([value]);
    let mut roots = Vec::new();
    let mut next = 0;
    while let Some(&value) = seen.get_index(next) {
        next += 1;
        match sources(value) {
            Some(sources) => seen.extend(sources),
            None if value.defining_op().is_some_and(is_unset) => {}
            None => roots.push(value),
        }
    }
    roots
}

pub(crate) fn is_select(ir: &Ir, op: Op) -> bool {
    op.is::<llvm::Select>(ir) || op.is::<arith::Select>(ir)
}

/// What a selection or a loop gives as `value`, one for each way that leads there. The values of one
/// op or block list those ways in the same order.
pub(crate) fn copied_from(ir: &Ir, value: Value) -> Option<Vec<Value>> {
    let yielded = |op: Op, region: usize, index: usize| {
        Some(op.region(ir, region).entry(ir)?.terminator(ir)?.operand(ir, index))
    };
    let carried =
        |op: Op, index: usize| Some(vec![op.operand(ir, index + 3), yielded(op, 0, index)?]);
    match value.definition(ir) {
        Definition::Result(op, _) if is_select(ir, op) => Some(op.operands(ir)[1..].to_vec()),
        Definition::Result(op, index) if op.is::<scf::For>(ir) => carried(op, index),
        Definition::Result(op, index) if op.is::<scf::While>(ir) => {
            Some(vec![yielded(op, 0, index + 1)?])
        }
        Definition::Result(op, index) if is_selection(ir, op) => {
            (0..op.regions(ir).len()).map(|region| yielded(op, region, index)).collect()
        }
        Definition::Result(..) => None,
        Definition::Argument(block, index) => match block.parent_op(ir)? {
            op if op.is::<scf::For>(ir) => carried(op, index.checked_sub(1)?),
            op if !op.is::<scf::While>(ir) => None,
            op if block.region(ir) == Some(op.region(ir, 0)) => {
                Some(vec![op.operand(ir, index), yielded(op, 1, index)?])
            }
            op => Some(vec![yielded(op, 0, index + 1)?]),
        },
    }
}
