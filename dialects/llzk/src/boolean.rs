//! The `bool` dialect: comparisons of felts, logic and assertions.

use weftc_core::{
    Effect, Ir,
    declare::{
        AttrConstraint, Spelling, Syntax,
        constraints::{I1, STRING_ATTR},
    },
    op,
};

use crate::{syntax::typed, types::FELT, unify::verify_pair};

const PREDICATE: AttrConstraint =
    AttrConstraint::new("a comparison", |attr| matches!(attr.as_int(), Some(0..6)))
        .spelled(Spelling::Enum { words: &["eq", "ne", "lt", "le", "gt", "ge"], width: 32 });

macro_rules! connectives {
    ($(#[doc = $doc:literal] $view:ident = $name:literal,)*) => {
        op! {$(
            #[doc = $doc]
            pub $view = $name {
                operands { lhs: One(I1), rhs: One(I1) }
                results { result: One(I1) }
                effect: Effect::Pure,
                syntax: typed!("$lhs `,` $rhs", "lhs", "rhs"),
            }
        )*}
    };
}

connectives! {
    /// Whether both hold.
    And = "bool.and",
    /// Whether either holds.
    Or = "bool.or",
    /// Whether exactly one holds.
    Xor = "bool.xor",
}

op! {
    /// Whether a condition fails.
    pub Not = "bool.not" {
        operands { input: One(I1) }
        results { result: One(I1) }
        effect: Effect::Pure,
        syntax: typed!("$input", "input"),
    }

    /// Compares felts as unsigned integers.
    pub Cmp = "bool.cmp" {
        operands { lhs: One(FELT), rhs: One(FELT) }
        results { result: One(I1) }
        attrs { predicate = "predicate": One(PREDICATE) }
        effect: Effect::Pure,
        syntax: typed!("$predicate `(` $lhs `,` $rhs `)`", "lhs", "rhs"),
        verify: verify_pair,
    }

    /// Stops unless a condition holds.
    pub Assert = "bool.assert" {
        operands { condition: One(I1) }
        attrs { message = "msg": Optional(STRING_ATTR) }
        syntax: Syntax::Format("$condition (`,` $msg^)? attr-dict"),
    }
}

impl Cmp {
    /// Whether it holds of a left side that is smaller than, equal to and greater than the right.
    pub(crate) fn outcomes(self, ir: &Ir) -> Option<[bool; 3]> {
        let predicate = self.predicate(ir).as_u64()? as usize;
        let holds = |a: i8| [a == 0, a != 0, a < 0, a <= 0, a > 0, a >= 0].get(predicate).copied();
        Some([holds(-1)?, holds(0)?, holds(1)?])
    }
}
