//! Loops whose iterations may run in any order.

use weftc_core::{
    Effect, TypeKind,
    declare::{Syntax, TypeConstraint, constraints::*},
    op,
};

const RANKED_TENSOR: TypeConstraint =
    TypeConstraint::new("a ranked tensor", |ty| matches!(ty.kind(), TypeKind::Tensor { .. }));

op! {
    /// A nest of loops whose iterations are independent. Each bound and step is a number in the
    /// static list, or, where that holds `i64::MIN`, the next operand of its group.
    pub Forall = "scf.forall" {
        operands {
            lower_bounds: Many(INDEX),
            upper_bounds: Many(INDEX),
            steps: Many(INDEX),
            outputs: Many(RANKED_TENSOR),
        }
        results { results: Many(ANY) }
        attrs {
            static_lower_bounds = "staticLowerBound": One(I64_ARRAY_ATTR),
            static_upper_bounds = "staticUpperBound": One(I64_ARRAY_ATTR),
            static_steps = "staticStep": One(I64_ARRAY_ATTR),
            mapping = "mapping": Optional(ARRAY_ATTR),
        }
        regions { body }
        traits: SINGLE_BLOCK,
        effect: Effect::Regions,
    }

    /// Ends the body of `scf.forall`, and holds the ops that write its outputs.
    pub InParallel = "scf.forall.in_parallel" {
        regions { body }
        traits: TERMINATOR | SINGLE_BLOCK | NO_TERMINATOR | GRAPH_REGIONS,
        effect: Effect::Pure,
        syntax: Syntax::Format("$body attr-dict"),
        parents: &["scf.forall"],
    }

    /// A nest of loops whose iterations are independent but for their reductions.
    pub Parallel = "scf.parallel" {
        operands {
            lower_bounds: Many(INDEX),
            upper_bounds: Many(INDEX),
            steps: Many(INDEX),
            inits: Many(ANY),
        }
        results { results: Many(ANY) }
        regions { body }
        traits: SINGLE_BLOCK,
        effect: Effect::Regions,
    }

    /// Ends the body of `scf.parallel`. Each value has a region that combines two of its kind.
    pub Reduce = "scf.reduce" {
        operands { values: Many(ANY) }
        traits: TERMINATOR | SINGLE_BLOCK | MORE_REGIONS,
        effect: Effect::Regions,
        parents: &["scf.parallel"],
    }

    /// Gives the combined value of a reduction.
    pub ReduceReturn = "scf.reduce.return" {
        operands { value: One(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("$value attr-dict `:` type($value)"),
        parents: &["scf.reduce"],
    }
}
