//! The `struct` dialect: the components of a circuit.

use weftc_core::{
    Effect,
    declare::{
        Syntax,
        constraints::{ANY, SYMBOL_ATTR, SYMBOL_NAME_ATTR, TYPE_ATTR},
    },
    op,
};

use crate::{syntax::typed, types::STRUCT};

op! {
    /// A component: its members, and the functions that compute and constrain them.
    pub Def = "struct.def" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR) }
        regions { body }
        traits: ISOLATED | SYMBOL | SYMBOL_TABLE | NO_TERMINATOR,
        syntax: Syntax::Format("$sym_name $body attr-dict"),
    }

    /// A member of a component.
    pub Member = "struct.member" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR), ty = "type": One(TYPE_ATTR) }
        traits: SYMBOL,
        syntax: Syntax::Format("$sym_name `:` $type attr-dict"),
        parents: &["struct.def"],
    }

    /// A new instance of a component.
    pub New = "struct.new" {
        results { result: One(STRUCT) }
        effect: Effect::Allocate,
        syntax: typed!("", "result"),
    }

    /// Reads a member.
    pub ReadMember = "struct.readm" {
        operands { component: One(STRUCT) }
        results { result: One(ANY) }
        attrs { member = "member_name": One(SYMBOL_ATTR) }
        effect: Effect::Read,
        syntax: typed!("$component `[` $member_name `]`", "component", "result"),
    }

    /// Writes a member.
    pub WriteMember = "struct.writem" {
        operands { component: One(STRUCT), value: One(ANY) }
        attrs { member = "member_name": One(SYMBOL_ATTR) }
        effect: Effect::Write,
        syntax: typed!("$component `[` $member_name `]` `=` $value", "component", "value"),
    }
}
