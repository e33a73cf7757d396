//! Global values.

use weftc_core::{
    Effect,
    declare::{
        Syntax,
        constraints::{ANY, ANY_ATTR, SYMBOL_NAME_ATTR, TYPE_ATTR, UNIT_ATTR},
    },
    op,
};

use crate::{
    syntax::{PATH_ATTR, print_other_attrs},
    types::{parse_argument, print_argument},
};

const HEAD: &str = "(`const` $constant^)? $sym_name `:` $type";

op! {
    /// A global of a circuit.
    pub Def = "global.def" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            is_constant = "constant": Optional(UNIT_ATTR),
            ty = "type": One(TYPE_ATTR),
            initial_value = "initial_value": Optional(ANY_ATTR),
        }
        traits: SYMBOL,
        syntax: Syntax::Custom {
            parse: |p, op| {
                p.format(op, HEAD)?;
                if p.eat("=") {
                    op.attr("initial_value", parse_argument(p)?);
                }
                p.attr_dict(op)
            },
            print: |p, op| {
                p.format(op, HEAD);
                if let Some(value) = op.attr(p.ir, "initial_value") {
                    print_argument(p.str(" = "), value);
                }
                print_other_attrs(p, op);
            },
        },
    }

    /// Reads a global.
    pub Read = "global.read" {
        results { result: One(ANY) }
        attrs { name = "name_ref": One(PATH_ATTR), is_constant = "constant": Optional(UNIT_ATTR) }
        effect: Effect::Read,
        syntax: Syntax::Format("(`const` $constant^)? $name_ref `:` type($result) attr-dict"),
    }
}
