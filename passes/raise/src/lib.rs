//! Raises functions to S0: `scf` for control flow, `scf.for` for counted loops, and `arith` and
//! `math` for the `llvm` ops that they restate exactly. It makes no performance choice.

mod counted;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod hoist;
mod loops;
mod order;
#[doc(hidden)]
pub mod parallel;
mod respell;
mod structure;
#[doc(hidden)]
pub mod tidy;
#[doc(hidden)]
pub mod views;
mod walks;

use weftc_core::{Block, Ir, Op, Program, Result, Traits, Walk};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_passes::StepDef;
use weftc_structured::{func, scf};

#[doc(hidden)]
pub use respell::{is_held_by_policy, llvm_spelling};

/// The attribute in which a branch back to a loop's entry, and then the loop, keeps LLVM's hints.
const LOOP_ANNOTATION: &str = "loop_annotation";

inventory::submit!(
    StepDef::pass("raise", "Raises branches to scf, and llvm arithmetic to arith and math", |_| {
        Box::new(raise)
    })
    .local()
);

/// Raises every function. One whose control flow has no structured form keeps its branches.
pub fn raise(program: &mut Program) -> Result<()> {
    let layout = DataLayout::of(program)?;
    let ir = &mut program.ir;
    let is_function = |op: &Op| op.is::<llvm::Func>(ir) || op.is::<func::Func>(ir);
    let functions: Vec<Op> =
        program.module.descendants(ir).into_iter().filter(is_function).collect();
    for function in functions.into_iter().rev() {
        // Only a kernel has to be structured, and Ownership asks again for the reason.
        let _ = raise_function(ir, &layout, function);
    }
    Ok(())
}

/// Raises an `llvm.func` or `func.func`. An error says why it keeps its branches; it is still valid.
pub fn raise_function(ir: &mut Ir, layout: &DataLayout, function: Op) -> Result<()> {
    let region = function.region(ir, 0);
    let Some(entry) = region.entry(ir) else { return Ok(()) };
    respell::respell(ir, function);
    if region.blocks(ir).nth(1).is_some() {
        structure::structure(ir, region)?;
    } else if while_loops(ir, function).is_empty() {
        return Ok(());
    }
    tidy_and_count(ir, layout, function, entry);
    Ok(())
}

/// Raises the one block of `scope` afresh, after an edit such as inlining, and removes dead code.
pub fn refine(ir: &mut Ir, layout: &DataLayout, scope: Op) {
    respell::respell(ir, scope);
    tidy_and_count(ir, layout, scope, emit::body(ir, scope, 0));
}

fn tidy_and_count(ir: &mut Ir, layout: &DataLayout, scope: Op, body: Block) {
    for op in while_loops(ir, scope) {
        loops::gather(ir, op);
    }
    tidy::tidy(ir, body);
    let loops = while_loops(ir, scope);
    // Outer loops go first, as their bounds are facts for the loops inside.
    for &op in &loops {
        counted::count(ir, layout, op);
    }
    if loops.is_empty() {
        return;
    }
    tidy::tidy(ir, body);
    if walks::straighten_all(ir, layout, scope) {
        tidy::tidy(ir, body);
    }
}

fn while_loops(ir: &Ir, scope: Op) -> Vec<Op> {
    let mut loops = Vec::new();
    scope.walk(ir, &mut |op| {
        loops.extend(op.is::<scf::While>(ir).then_some(op));
        if op.def(ir).has(Traits::CALLABLE) { Walk::Skip } else { Walk::Enter }
    });
    loops
}
