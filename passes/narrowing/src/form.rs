use weftc_core::{Ir, Value};

use crate::{Bound, Facts};

/// How a narrowing must be emitted.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    Barrier,
    Plain,
    SignedProduct(Value, Value),
}

pub fn form(_: &Ir, _: &Facts, _narrowed: Value) -> Form {
    Form::Barrier
}

pub fn needs_barrier(ir: &Ir, facts: &Facts, narrowed: Value) -> bool {
    form(ir, facts, narrowed) == Form::Barrier
}

pub fn exact(_: &Ir, _: &Facts, _: Value) -> Option<Bound> {
    None
}
