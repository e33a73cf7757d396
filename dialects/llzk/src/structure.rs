//! The `struct` dialect: the components of a circuit.

use weftc_core::{
    Effect,
    declare::{
        Syntax,
        constraints::{ANY, INDEX, SYMBOL_ATTR, SYMBOL_NAME_ATTR, TYPE_ATTR},
    },
    op,
};

use crate::{
    COPY_OUT,
    syntax::{self, typed},
    types::STRUCT,
};

const MEMBER: &str = "$component `[` $member_name `]`";

op! {
    /// A component: its members, and the functions that compute and constrain them.
    pub Def = "struct.def" {
        attrs { name = "sym_name": One(SYMBOL_NAME_ATTR) }
        regions { body }
        traits: ISOLATED | SYMBOL | SYMBOL_TABLE | NO_TERMINATOR,
        syntax: Syntax::Format("$sym_name $body attr-dict"),
        verify_symbols: crate::verify::verify_if_last,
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

    /// Reads a member. The map operands feed a column's `tableOffset`.
    pub ReadMember = "struct.readm" {
        operands { component: One(STRUCT), map_operands: Many(INDEX) }
        results { result: One(ANY) }
        attrs { member = "member_name": One(SYMBOL_ATTR) }
        effect: COPY_OUT,
        syntax: Syntax::Custom {
            parse: |p, op| {
                p.format(op, MEMBER)?;
                syntax::parse_braced_maps(p, op)?;
                syntax::parse_types(p, op, &["component", "result"])
            },
            print: |p, op| {
                syntax::print_maps(p.format(op, MEMBER), op, " {", "}");
                syntax::print_types(p, op, &["component", "result"]);
            },
        },
        verify: syntax::verify_maps,
    }

    /// Writes a member.
    pub WriteMember = "struct.writem" {
        operands { component: One(STRUCT), value: One(ANY) }
        attrs { member = "member_name": One(SYMBOL_ATTR) }
        effect: Effect::Write,
        syntax: typed!("$component `[` $member_name `]` `=` $value", "component", "value"),
    }
}
