//! Inlines direct calls, callees first, so that no copy is ever visited again.

mod admit;
mod splice;
mod unused;

pub use splice::mark_inlined;
use weftc_core::{Attr, Ir, Map, Name, Op, Set, Traits, Walk};
use weftc_llvm as llvm;
use weftc_structured::func;

use self::admit::Callee;
use crate::blocks;

/// Inlining may copy this many ops for each op of a module, and [`SPARE_OPS`] more.
const MAX_GROWTH: usize = 10;
const SPARE_OPS: usize = 20_000;

type Symbols = Map<Name, Op>;

pub(crate) fn run(ir: &mut Ir, module: Op) {
    let members: Vec<Op> = blocks(ir, module).iter().flat_map(|block| block.ops(ir)).collect();
    let symbols: Symbols =
        members.iter().filter_map(|&op| Some((op.symbol_name(ir)?, op))).collect();
    let mut budget = MAX_GROWTH * module.descendants(ir).len() + SPARE_OPS;
    let (mut ready, mut inlined) = (Map::<Op, Callee>::default(), Set::default());
    for function in callees_first(ir, &members, &symbols) {
        // From the last call to the first, so that splitting blocks moves each op only once.
        for (call, target) in calls(ir, function, &symbols).into_iter().rev() {
            if let Some(callee) = ready.get(&target)
                && callee.size <= budget
                && callee.fits(ir, call, function)
            {
                budget -= callee.size;
                splice::inline(ir, call, callee, function);
                inlined.insert(target);
            }
        }
        ready.extend(Callee::of(ir, function, &symbols).map(|callee| (function, callee)));
    }
    unused::remove(ir, module, &symbols, &inlined);
    for member in members {
        if member.exists(ir) && member.def(ir).has(Traits::SYMBOL_TABLE) {
            run(ir, member);
        }
    }
}

fn target(ir: &Ir, op: Op, symbols: &Symbols) -> Option<Op> {
    let is_call = op.is::<func::Call>(ir) || op.is::<llvm::Call>(ir);
    let name = is_call.then(|| op.attr(ir, "callee"))?.and_then(Attr::as_symbol)?;
    symbols.get(&name).copied()
}

/// A function's own direct calls, each with its callee.
fn calls(ir: &Ir, function: Op, symbols: &Symbols) -> Vec<(Op, Op)> {
    let mut calls = Vec::new();
    function.walk(ir, &mut |op| {
        calls.extend(target(ir, op, symbols).map(|callee| (op, callee)));
        let is_foreign = op.def(ir).traits.intersects(Traits::CALLABLE | Traits::SYMBOL_TABLE);
        if is_foreign || !crate::is_ordered(ir, op) { Walk::Skip } else { Walk::Enter }
    });
    calls
}

fn callees_first(ir: &Ir, members: &[Op], symbols: &Symbols) -> Vec<Op> {
    let (mut seen, mut order) = (Set::default(), Vec::new());
    let mut pending: Vec<_> = members.iter().rev().map(|&op| (op, false)).collect();
    while let Some((op, is_done)) = pending.pop() {
        if is_done {
            order.push(op);
        } else if op.def(ir).has(Traits::CALLABLE) && seen.insert(op) {
            pending.push((op, true));
            pending.extend(calls(ir, op, symbols).into_iter().map(|(_, callee)| (callee, false)));
        }
    }
    order
}
