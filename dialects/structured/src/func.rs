//! Functions and calls.

use weftc_core::{
    Effect,
    declare::{Syntax, TypeConstraint, constraints::*},
    op,
};

const FUNCTION: TypeConstraint = TypeConstraint::new("a function", |ty| ty.signature().is_some());

op! {
    /// A function. Without a body, it declares one that is defined elsewhere.
    pub Func = "func.func" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            function_type = "function_type": One(FUNCTION_TYPE_ATTR),
            visibility = "sym_visibility": Optional(STRING_ATTR),
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
            no_inline = "no_inline": Optional(UNIT_ATTR),
        }
        regions { body }
        traits: ISOLATED | SYMBOL | CALLABLE | DEFAULT_DIALECT,
    }

    /// Returns from a function.
    pub Return = "func.return" {
        operands { values: Many(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict ($values^ `:` type($values))?"),
        parents: &["func.func"],
    }

    /// Calls a function by name.
    pub Call = "func.call" {
        operands { arguments: Many(ANY) }
        results { results: Many(ANY) }
        attrs {
            callee = "callee": One(SYMBOL_ATTR),
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
            no_inline = "no_inline": Optional(UNIT_ATTR),
        }
        syntax: Syntax::Format(
            "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"
        ),
    }

    /// Calls a function value.
    pub CallIndirect = "func.call_indirect" {
        operands { callee: One(FUNCTION), arguments: Many(ANY) }
        results { results: Many(ANY) }
        attrs {
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
        }
    }

    /// A function as a value.
    pub Constant = "func.constant" {
        results { result: One(ANY) }
        attrs { value = "value": One(SYMBOL_ATTR) }
        traits: CONSTANT,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict $value `:` type($result)"),
        result_name: |_, _, _| Some("f".into()),
    }
}
