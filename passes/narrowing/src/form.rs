//! How a narrowing must be emitted.

use weftc_arith as arith;
use weftc_core::{Ir, Op, Value};

use crate::{Facts, exact::Prover, flow::spells};

/// How to emit a narrowing so that it gives the bits of two roundings.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    /// Nothing is proved, so nothing may be fused into it.
    Barrier,
    /// One rounding equals two, whatever is fused into it.
    Plain,
    /// It narrows the exact product of these. Fused, it must take its sign from theirs.
    SignedProduct(Value, Value),
}

impl Form {
    /// The form of one of [`narrowings`](crate::narrowings). The proofs are for rounding to nearest
    /// with ties to even, so one that states another mode is a `Barrier`.
    pub fn of(ir: &Ir, facts: &Facts, narrowing: Op) -> Self {
        match narrowing.attr(ir, "roundingmode").is_none_or(|mode| mode.as_int() == Some(0)) {
            true => form(ir, facts, narrowing.operand(ir, 0)),
            false => Self::Barrier,
        }
    }
}

/// The form of a narrowing of the f32 `narrowed`, to nearest. For a vector it is `Barrier`.
pub fn form(ir: &Ir, facts: &Facts, narrowed: Value) -> Form {
    let operands_if = |is_wanted: fn(&Ir, Op) -> bool| {
        let op = narrowed.defining_op().filter(|&op| is_wanted(ir, op))?;
        Some([op.operand(ir, 0), op.operand(ir, 1)])
    };
    let mut prover = Prover::new(ir, facts);
    match prover.prove(narrowed) {
        Ok(proof) if !proof.risks_zero_sign => Form::Plain,
        Ok(_) => operands_if(spells::<arith::MulF>)
            .map_or(Form::Barrier, |[a, b]| Form::SignedProduct(a, b)),
        Err(_) => {
            // With 24 >= 2 * 11 + 2 bits, rounding such a sum to f32 first never changes its f16.
            let is_half = |term| prover.prove(term).is_ok_and(|proof| proof.bound.binary16);
            let terms = operands_if(spells::<arith::AddF>).or(operands_if(spells::<arith::SubF>));
            match terms.is_some_and(|terms| terms.into_iter().all(is_half)) {
                true => Form::Plain,
                false => Form::Barrier,
            }
        }
    }
}

/// Whether [`form`] is [`Form::Barrier`].
pub fn needs_barrier(ir: &Ir, facts: &Facts, narrowed: Value) -> bool {
    form(ir, facts, narrowed) == Form::Barrier
}
