//! Lowers a program to the `llvm` dialect. It makes no choice: every rounding stays as decided.
//!
//! Complex arithmetic takes the precise route, and regions become branches. Then each value takes
//! its LLVM type in place, and each op is replaced by itself, knowing the types that it had.

mod arithmetic;
mod branches;
mod complex;
mod emit;
mod expansions;
mod functions;
mod memrefs;
mod mixed;
mod narrowings;
mod nests;
mod runtime;
mod types;

use weftc_core::{Builder, Diagnostic, Ir, Op, Program, Result, Type, Values};
use weftc_llvm::DataLayout;
use weftc_passes::StepDef;

use runtime::Runtime;

inventory::submit!(
    StepDef::pass("to-llvm", "Lowers everything to the llvm dialect", |_| Box::new(lower))
        .aliases(&["convert-to-llvm"])
);

/// Lowers every op that is not yet in the `llvm` dialect. After an error the program is not valid.
pub fn lower(program: &mut Program) -> Result<()> {
    if foreign_ops(program).is_empty() {
        narrowings::protect(program);
        return Ok(());
    }
    weftc_raise::views::fold(&mut program.ir, *program.module);
    weftc_complex_lowering::from_fir(program)?;
    weftc_complex_lowering::to_library(program)?;
    let foreign = foreign_ops(program);
    for &op in &foreign {
        types::check(&program.ir, op)?;
        if op.attr(&program.ir, weftc_sfu::Tier::KEY).is_some() {
            let cause = ": the C library keeps neither its accuracy tier nor its unit's bits";
            return Err(refusal(&program.ir, op, cause).with_help(
                "lower the program as it is before `special-math`, or run it with `--on candidate`",
            ));
        }
    }
    narrowings::classify_in_regions(program);
    for op in foreign.into_iter().rev() {
        nests::simplify(&mut program.ir, op);
    }
    narrowings::protect(program);
    // Going backwards, a block that is split gives away only the ops up to the last split.
    for op in foreign_ops(program).into_iter().rev() {
        branches::flatten(&mut program.ir, op);
    }

    let sources: Vec<_> =
        foreign_ops(program).into_iter().map(|op| Source::of(&program.ir, op)).collect();
    types::retype(program)?;
    let (layout, mut runtime) = (DataLayout::of(program)?, Runtime::of(program));
    for source in sources {
        let b = &mut Builder::before(&mut program.ir, source.op);
        let results = match source.op.def(b.ir).dialect() {
            "arith" | "math" => arithmetic::lower(b, source.op, &mut runtime),
            "complex" => complex::lower(b, source.op),
            "func" => functions::lower(b, &source),
            "memref" => memrefs::lower(b, &source, &layout, &mut runtime),
            "sfu" => mixed::lower(b, source.op),
            _ => branches::lower(b, source.op, &mut runtime),
        };
        let results = results.ok_or_else(|| refusal(b.ir, source.op, ""))?;
        source.op.replace_with(b.ir, &results);
    }
    Ok(())
}

fn foreign_ops(program: &Program) -> Vec<Op> {
    let mut ops = program.module.descendants(&program.ir);
    ops.retain(|&op| op != *program.module && op.def(&program.ir).dialect() != "llvm");
    ops
}

/// An op, with the types that it had before they were lowered.
struct Source {
    op: Op,
    operands: Vec<Type>,
    results: Vec<Type>,
}

impl Source {
    fn of(ir: &Ir, op: Op) -> Self {
        let types = |values: Values| values.iter().map(|value| value.ty(ir)).collect();
        Self { op, operands: types(op.operands(ir)), results: types(op.results(ir)) }
    }
}

fn refusal(ir: &Ir, op: Op, cause: &str) -> Diagnostic {
    Diagnostic::error(op.loc(ir), format!("cannot lower `{}` to LLVM{cause}", op.def(ir).name))
}
