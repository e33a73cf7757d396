use weftc_core::{Ir, Op};

/// What is known about the parameters and arrays of one body.
pub struct Facts;

impl Facts {
    pub fn of_kernel(_: &Ir, _scope: Op) -> Self {
        Self
    }

    pub fn of_helper(_: &Ir, _function: Op) -> Self {
        Self
    }

    pub fn empty() -> Self {
        Self
    }
}
