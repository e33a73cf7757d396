//! Lowers the `@compute` of a monomorphized circuit to `func`, `arith`, `scf` and `memref`.
//!
//! `translate` makes a `plan` of it, with the arithmetic of `field` and the layouts of `shape`.
//! [`split`] then cuts the function into kernels that each fit a Fabric. `docs/witness.md` says more.

mod failure;
mod field;
mod function;
mod interface;
mod plan;
mod shape;
mod split;
mod translate;

use weftc_core::{Diagnostic, Name, Program, Result, verify};
use weftc_passes::{Context, OptionDef, State, Step, StepDef};

pub use interface::Interface;
pub use split::{Trial, split};

/// The name of the lowered function.
pub const ENTRY: &str = "compute";

weftc_core::inventory::submit!(
    StepDef::pass(
        "llzk-lower-compute",
        "Replaces a monomorphized circuit with its @compute, in func, arith, scf and memref",
        |options| {
            let field = options.text("field").map(Name::new);
            Box::new(move |program: &mut Program| {
                *program = lower(program, field)?.0;
                Ok(())
            })
        }
    )
    .options(const { &[OptionDef::text("field", "The field of the felts that name none")] })
);

/// Gives a program with the one function [`ENTRY`], and the way to call that.
///
/// `circuit` must be verified. The passes `canonicalize` and `cse` must be linked, as they are in `weftc`.
pub fn lower(circuit: &Program, unnamed_field: Option<Name>) -> Result<(Program, Interface)> {
    let (ir, module) = (&circuit.ir, *circuit.module);
    let translate::Translated { plan, inputs, output, failures } =
        translate::translate(ir, module, unnamed_field)?;
    let program = plan.into_program(Name::new(ENTRY), module.loc(ir));
    verify(&program.ir, *program.module).map_err(Diagnostic::into_internal)?;
    let mut state = State::from(program);
    for name in ["canonicalize", "cse", "canonicalize"] {
        state = Step::parse(name, "")?.run(state, &Context::new())?;
    }
    let State::Program(program) = state else { unreachable!("passes make no candidates") };
    Ok((*program, Interface { inputs, output, failures }))
}
