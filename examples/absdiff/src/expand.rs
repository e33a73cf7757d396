//! The pass `expand-absdiff`, for a Fabric or a tool that does not know the op.

use weftc::{
    dialects::{arith::SubI, math::AbsI},
    inventory,
    ir::{Builder, Program, Result},
    passes::StepDef,
};

use crate::AbsDiff;

fn expand(program: &mut Program) -> Result<()> {
    let ir = &mut program.ir;
    for op in program.module.descendants(ir) {
        let Some(op) = op.cast::<AbsDiff>(ir) else { continue };
        let (operands, ty) = (op.operands(ir), op.result(ir).ty(ir));
        let mut builder = Builder::before(ir, *op);
        let difference = builder.value(SubI::build().operands(operands).result(ty));
        let magnitude = builder.value(AbsI::build().operands([difference]).result(ty));
        op.replace_with(ir, &[magnitude]);
    }
    Ok(())
}

inventory::submit!(StepDef::pass(
    "expand-absdiff",
    "Replaces each video.absdiff with arith.subi and math.absi",
    |_| Box::new(expand),
));
