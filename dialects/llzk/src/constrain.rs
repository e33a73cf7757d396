//! The equations of a circuit.

use weftc_core::{declare::constraints::ANY, op};

use crate::{syntax::typed, types::ARRAY, unify::verify_pair};

op! {
    /// Constrains two values to be equal.
    pub Equal = "constrain.eq" {
        operands { lhs: One(ANY), rhs: One(ANY) }
        syntax: typed!("$lhs `,` $rhs", "lhs", "rhs"),
        verify: verify_pair,
    }

    /// Constrains a value to be in an array.
    pub In = "constrain.in" {
        operands { array: One(ARRAY), value: One(ANY) }
        syntax: typed!("$array `,` $value", "array", "value"),
    }
}
