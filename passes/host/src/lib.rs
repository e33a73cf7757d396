//! Turns a program into its host code, in which each kernel is a call to Weft.

mod frame;
mod stub;

use weftc_core::{Attr, Builder, Name, Program, Result, Type};
use weftc_execution_shape::Shape;
use weftc_llvm::{Constant, FAdd, FMul, FMulAdd, Fma, Func, FunctionType, Return};

pub use frame::Frame;

/// Lowers `program` to the `llvm` dialect, with a stub for each of the functions `kernels`, and
/// gives their frames. Its own multiply-adds take `shape`.
pub fn prepare(program: &mut Program, kernels: &[Name], shape: Shape) -> Result<Vec<Frame>> {
    let frames = stub::replace_kernels(program, kernels)?;
    give_main_a_status(program);
    resolve_multiply_adds(program, shape);
    Ok(frames)
}

/// Makes a `main` that returns nothing, as is usual in MLIR, return 0.
fn give_main_a_status(program: &mut Program) {
    let main =
        program.symbols().get(&Name::new("main")).and_then(|it| it.cast::<Func>(&program.ir));
    let (ir, status) = (&mut program.ir, Type::int(32));
    let Some(main) = main.filter(|main| main.signature(ir).result.is_none()) else { return };
    let parameters: Vec<_> = main.signature(ir).parameters().collect();
    main.set_attr(
        ir,
        "function_type",
        Attr::ty(FunctionType::get(Some(status), &parameters, false)),
    );
    for op in main.descendants(ir) {
        if op.is::<Return>(ir) {
            let zero = Constant::build().attr("value", Attr::int(0, status)).result(status);
            let zero = Builder::before(ir, op).value(zero);
            op.set_operands(ir, &[zero]);
        }
    }
}

/// Gives every `fmuladd` a shape, in ops that the `.ll` writer knows. Where the processor has no
/// FMA, LLVM turns the fused one into a call of libm's.
fn resolve_multiply_adds(program: &mut Program, shape: Shape) {
    let ir = &mut program.ir;
    for op in program.module.descendants(ir) {
        if !op.is::<FMulAdd>(ir) {
            continue;
        }
        let ([a, b, c], ty) =
            ([0, 1, 2].map(|index| op.operand(ir, index)), op.result(ir, 0).ty(ir));
        let mut builder = Builder::before(ir, op);
        let result = match shape {
            Shape::Fused => builder.value(Fma::build().operands([a, b, c]).result(ty)),
            Shape::Split => {
                let product = builder.value(FMul::build().operands([a, b]).result(ty));
                builder.value(FAdd::build().operands([product, c]).result(ty))
            }
        };
        op.replace_with(ir, &[result]);
    }
}
