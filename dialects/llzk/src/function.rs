//! Functions, free or in a struct.

use weftc_core::{
    Attr, Effect, Ir, Op, Result, Type,
    declare::{
        Syntax,
        constraints::{
            ANY, ARRAY_ATTR, DICTIONARIES_ATTR, FUNCTION_TYPE_ATTR, INDEX, STRING_ATTR,
            SYMBOL_NAME_ATTR,
        },
    },
    expect_types, fail, op,
    text::{FUNCTION_SYNTAX, OpParser, OpPrinter, OpState},
};

use crate::{
    syntax::{self, PATH_ATTR},
    types::{parse_arguments, print_arguments},
    unify::expect_unifies,
};

op! {
    /// A function of a circuit. Without a body, it is defined elsewhere.
    pub Def = "function.def" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            function_type = "function_type": One(FUNCTION_TYPE_ATTR),
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
            visibility = "sym_visibility": Optional(STRING_ATTR),
        }
        regions { body }
        traits: ISOLATED | SYMBOL | CALLABLE,
        syntax: FUNCTION_SYNTAX,
        verify: |op, ir| match op.region(ir, 0).entry(ir) {
            Some(entry) => expect_types(ir, op, "arguments", &entry.arguments(ir), signature(op, ir).0, "its type"),
            None => Ok(()),
        },
    }

    /// Returns from a function of a circuit.
    pub Return = "function.return" {
        operands { values: Many(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict ($values^ `:` type($values))?"),
        verify: verify_return,
        parents: &["function.def"],
    }

    /// Calls a function by its path, with arguments for its template and inputs for affine maps.
    pub Call = "function.call" {
        operands { arguments: Many(ANY), map_operands: Many(INDEX) }
        results { results: Many(ANY) }
        attrs { callee = "callee": One(PATH_ATTR), template_arguments = "templateParams": Optional(ARRAY_ATTR) }
        syntax: Syntax::Custom { parse: parse_call, print: print_call },
        verify: syntax::verify_maps,
    }
}

fn signature(function: Op, ir: &Ir) -> (&'static [Type], &'static [Type]) {
    let ty = function.attr(ir, "function_type").and_then(Attr::as_type);
    ty.and_then(Type::signature).unwrap_or_default()
}

fn verify_return(op: Op, ir: &Ir) -> Result<()> {
    let types = op.parent_op(ir).map(|function| signature(function, ir).1).unwrap_or_default();
    let (count, expected) = (op.operand_count(ir), types.len());
    if count != expected {
        fail!(op.loc(ir), "the function has {expected} results, but this returns {count}");
    }
    op.operands(ir)
        .into_iter()
        .zip(types)
        .try_for_each(|(value, &ty)| expect_unifies(op, ir, value, ty))
}

fn parse_call<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    op.attr("callee", p.attr()?);
    let arguments = parse_arguments(p)?;
    if !arguments.is_empty() {
        op.attr("templateParams", Attr::array(arguments));
    }
    p.format(op, "`(` $arguments `)`")?;
    syntax::parse_braced_maps(p, op)?;
    p.format(op, "`:` functional-type($arguments, results)")?;
    p.attr_dict(op)
}

fn print_call(p: &mut OpPrinter, op: Op) {
    let ir = p.ir;
    let Some(call) = op.cast::<Call>(ir) else { return };
    p.str(" ").attr(call.callee(ir));
    print_arguments(p, call.template_arguments(ir).and_then(Attr::as_array).unwrap_or_default());
    p.str("(").values(&call.arguments(ir)).str(")");
    syntax::print_maps(p, op, " {", "}");
    p.str(" : ").functional_type(&call.arguments(ir), &op.results(ir));
    syntax::print_other_attrs(p, op);
}
