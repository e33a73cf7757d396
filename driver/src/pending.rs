//! TODO: delete once `weftc_core` has MLIR text and the verifier.

use weftc_core::{Ir, Loc, Name, Op, Program, Result, fail};

pub(crate) fn parse(_: Name, _: &[u8], _: &()) -> Result<Program> {
    fail!(Loc::Unknown, "MLIR text cannot be read yet")
}

pub(crate) fn print(_: &Ir, _: Op, _: &()) -> String {
    "// MLIR text cannot be printed yet\n".into()
}

pub(crate) fn verify(_: &Ir, _: Op) -> Result<()> {
    Ok(())
}
