//! Teaches `canonicalize` to fold LLZK's ops, in the named fields and in those that a program declares.

use weftc_core::{Ir, NewOp, Op, inventory};
use weftc_llzk::{Constant, Fields, Fold};
use weftc_simplify::Folder;

inventory::submit!(Folder::new(&["felt", "bool", "cast", "poly"], |ir, module| {
    // The verifier has reported any fault in the declarations that a definition could use.
    let fields = Fields::new(ir, module).unwrap_or_default();
    Box::new(move |ir, op| fold(ir, op, &fields))
}));

fn fold(ir: &Ir, op: Op, fields: &Fields) -> Option<NewOp> {
    let operands = op.operands(ir).into_iter();
    let operands: Option<Vec<_>> =
        operands.map(|operand| Constant::from_attr(operand.constant(ir)?, fields)).collect();
    let operands = operands?;
    let value = Fold::of(op, ir, fields)?.apply(&operands, fields).ok()?;
    (value.ty() == op.result(ir, 0).ty(ir)).then(|| value.to_op())
}
