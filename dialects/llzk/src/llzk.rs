//! What belongs to no other dialect.

use weftc_core::{
    Effect,
    declare::{Syntax, constraints::ANY},
    op,
};

op! {
    /// A value that is not specified.
    pub Nondet = "llzk.nondet" {
        results { result: One(ANY) }
        effect: Effect::Allocate,
        syntax: Syntax::Format("`:` type($result) attr-dict"),
    }
}
