//! Turns any graph of branches into nested `scf.if` and `scf.while`, and copies no op.

mod graph;
mod nest;
mod plan;

use weftc_core::{Block, Builder, Diagnostic, Ir, Map, Op, Position, Region, Result, Set, Value};
use weftc_llvm as llvm;
use weftc_structured::{func, scf, ub};

use crate::emit::{Emit, body, push_operands, terminator};
use graph::{Branch, Graph};

/// Leaves a function's body with one block, or leaves it alone and says why.
pub(crate) fn structure(ir: &mut Ir, body: Region) -> Result<()> {
    let function = body.parent_op(ir);
    let graph = Graph::of(ir, body).map_err(|op| {
        let message = format!("`{}` has no structured form", op.def(ir).name);
        Diagnostic::error(op.loc(ir).or(function.loc(ir)), message)
    })?;
    let steps = plan::plan(&graph).ok_or_else(|| {
        let message = format!("control flow nests more than {} deep", plan::MAX_DEPTH);
        Diagnostic::error(function.loc(ir), message)
    })?;
    let returns = graph.branches.iter().rposition(|&branch| branch == Branch::Return);
    let last = returns.and_then(|block| graph.blocks[block].last_op(ir));
    let loc = last.unwrap_or(function).loc(ir);

    let entry = graph.blocks[0];
    let results = nest::nest(ir, &graph, &steps);
    let b = &mut Builder::new(ir, Position::End(entry), loc);
    let is_llvm = function.is::<llvm::Func>(b.ir);
    let terminator = match results {
        Some(results) if is_llvm => llvm::Return::build().operands(results),
        Some(results) => func::Return::build().operands(results),
        None if is_llvm => llvm::Unreachable::build(),
        None => ub::Unreachable::build(),
    };
    b.insert(terminator);
    Block::erase_all(ir, &graph.blocks[1..]);
    Exports::default().repair(ir, entry);
    Ok(())
}

/// Brings values that a loop defines out to their users after it.
#[derive(Default)]
struct Exports {
    /// The blocks whose values are no longer in scope.
    closed: Set<Block>,
    /// The result through which a value leaves the op around it.
    results: Map<Value, Value>,
}

impl Exports {
    fn repair(&mut self, ir: &mut Ir, block: Block) {
        for op in block.op_list(ir) {
            for (index, operand) in op.operands(ir).into_iter().enumerate() {
                let mut value = operand;
                while let Some(home) = value.block(ir).filter(|home| self.closed.contains(home)) {
                    value = *self.results.entry(value).or_insert_with(|| export(ir, home, value));
                }
                if value != operand {
                    op.set_operand(ir, index, value);
                }
            }
            let blocks: Vec<_> = op.regions(ir).iter().flat_map(|r| r.blocks(ir)).collect();
            for &inner in &blocks {
                self.repair(ir, inner);
            }
            self.closed.extend(blocks);
        }
    }
}

/// Adds a result for `value` to the `scf.if` or `scf.while` that holds `home`.
fn export(ir: &mut Ir, home: Block, value: Value) -> Value {
    let op: Op = home.parent_op(ir).expect("a closed block is nested");
    let ty = value.ty(ir);
    for block in [0, 1].map(|index| body(ir, op, index)) {
        if block != home && op.is::<scf::While>(ir) {
            block.add_argument(ir, ty);
            continue;
        }
        let passed = if block == home { value } else { Builder::before(ir, op).poison(ty) };
        push_operands(ir, terminator(ir, block), &[passed]);
    }
    op.add_result(ir, ty)
}
