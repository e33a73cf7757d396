//! Undefined behaviour.

use weftc_core::{
    Attr, AttrDef, Effect,
    declare::{AttrConstraint, Syntax, constraints::ANY},
    inventory, op,
};

const POISON_KIND: AttrConstraint =
    AttrConstraint::new("`#ub.poison`", |attr| attr == plain_poison()).or_default(plain_poison);

inventory::submit!(&AttrDef { bare: true, ..AttrDef::named("ub.poison") });

fn plain_poison() -> Attr {
    Attr::keywords("ub.poison", [])
}

op! {
    /// A value on which no defined behaviour may depend.
    pub Poison = "ub.poison" {
        results { result: One(ANY) }
        attrs { kind = "value": Optional(POISON_KIND) }
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict (`<` $value^ `>`)? `:` type($result)"),
    }

    /// Ends a block that no defined run reaches.
    pub Unreachable = "ub.unreachable" {
        traits: TERMINATOR,
        syntax: Syntax::Format("attr-dict"),
    }
}
