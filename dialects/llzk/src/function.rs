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
    types::{StructType, parse_arguments, print_arguments},
    unify::expect_unifies,
};

pub(crate) const ALLOW_WITNESS: &str = "function.allow_witness";
pub(crate) const ALLOW_CONSTRAINT: &str = "function.allow_constraint";
pub(crate) const ALLOW_NON_NATIVE: &str = "function.allow_non_native_field_ops";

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
        syntax: Syntax::Custom { parse: parse_def, print: print_def },
        verify: verify_def,
        verify_symbols: crate::verify::verify_if_last,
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

/// What a function allows by having the name and the shape of a method.
fn implied(name: &str, inputs: &[Type], results: &[Type]) -> &'static [&'static str] {
    let is_struct = |ty: &Type| StructType::of(*ty).is_some();
    match (name, inputs, results) {
        ("compute", _, [own]) if is_struct(own) => &[ALLOW_WITNESS],
        ("product", _, [own]) if is_struct(own) => &[ALLOW_WITNESS, ALLOW_CONSTRAINT],
        ("constrain", [own, ..], []) if is_struct(own) => &[ALLOW_CONSTRAINT],
        _ => &[],
    }
}

fn parse_def<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let Syntax::Custom { parse, .. } = FUNCTION_SYNTAX else { unreachable!("it is custom") };
    parse(p, op)?;
    let name = op.get("sym_name").and_then(Attr::as_str).unwrap_or_default();
    let ty = op.get("function_type").and_then(Attr::as_type);
    let (inputs, results) = ty.and_then(Type::signature).unwrap_or_default();
    for key in implied(name, inputs, results) {
        if op.get(key).is_none() {
            op.attr(key, Attr::unit());
        }
    }
    Ok(())
}

fn print_def(p: &mut OpPrinter, op: Op) {
    let Syntax::Custom { print, .. } = FUNCTION_SYNTAX else { unreachable!("it is custom") };
    print(p, op);
}

/// The types of the arguments and of the results of a [`Def`].
pub fn signature(function: Op, ir: &Ir) -> (&'static [Type], &'static [Type]) {
    let ty = function.attr(ir, "function_type").and_then(Attr::as_type);
    ty.and_then(Type::signature).unwrap_or_default()
}

fn verify_def(op: Op, ir: &Ir) -> Result<()> {
    let (inputs, results) = signature(op, ir);
    let name = op.attr(ir, "sym_name").and_then(Attr::as_str).unwrap_or_default();
    // Only the generic form can leave one out.
    if let Some(key) = implied(name, inputs, results).iter().find(|key| op.attr(ir, key).is_none())
    {
        fail!(op.loc(ir), "`@{name}` needs the attribute `{key}`");
    }
    let Some(entry) = op.region(ir, 0).entry(ir) else { return Ok(()) };
    expect_types(ir, op, "arguments", &entry.arguments(ir), inputs, "its type")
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
