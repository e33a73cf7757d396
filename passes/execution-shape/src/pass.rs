//! The stand-alone pass.

use weftc_core::Program;
use weftc_passes::StepDef;

use crate::{
    Shape,
    materialize::{check_representable, materialize, multiply_adds},
};

/// Gives `shape` to each representable `fmuladd` that a function owns, and leaves the others.
fn materialize_fmuladd(program: &mut Program, shape: Shape) {
    for op in multiply_adds(program) {
        let ir = &mut program.ir;
        // A global's initializer must stay an LLVM constant.
        if op.callable(ir).is_some() && check_representable(op, ir).is_ok() {
            materialize(op, shape, ir);
        }
    }
}

inventory::submit!(
    StepDef::pass(
        "materialize-fmuladd",
        "Gives every representable llvm.intr.fmuladd in a function one shape",
        |options| {
            let shape = options.parsed("shape").expect("the option is required");
            Box::new(move |program: &mut Program| {
                materialize_fmuladd(program, shape);
                Ok(())
            })
        },
    )
    .aliases(&["loom-materialize-fmuladd"])
    .local()
    .options(const { &[Shape::option("One math.fma, or arith.mulf then arith.addf").required()] })
);
