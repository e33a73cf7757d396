//! Functions and calls.

use weftc_core::{
    Attr, AttrKind, Diagnostic, Effect, Ir, Map, Name, Op, OpView, Result, Type,
    declare::{Syntax, TypeConstraint, constraints::*},
    expect_types, fail, op,
    text::{FUNCTION_SYNTAX, OpParser, OpPrinter, OpState},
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
        syntax: FUNCTION_SYNTAX,
        verify: verify_func,
    }

    /// Returns from a function.
    pub Return = "func.return" {
        operands { values: Many(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict ($values^ `:` type($values))?"),
        verify: verify_return,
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
        verify_symbols: verify_call,
    }

    /// Calls a function value.
    pub CallIndirect = "func.call_indirect" {
        operands { callee: One(FUNCTION), arguments: Many(ANY) }
        results { results: Many(ANY) }
        attrs {
            arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR),
            res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR),
        }
        syntax: Syntax::Custom { parse: parse_call_indirect, print: print_call_indirect },
        verify: |op, ir| verify_signature(op, 1, op.operand(ir, 0).ty(ir), ir),
    }

    /// A function as a value.
    pub Constant = "func.constant" {
        results { result: One(ANY) }
        attrs { value = "value": One(SYMBOL_ATTR) }
        traits: CONSTANT,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict $value `:` type($result)"),
        verify_symbols: verify_constant,
        result_name: |_, _, _| Some("f".into()),
    }
}

impl Func {
    /// The types of its inputs and of its results.
    pub fn signature(self, ir: &Ir) -> (&'static [Type], &'static [Type]) {
        self.ty(ir).signature().unwrap_or_default()
    }

    fn ty(self, ir: &Ir) -> Type {
        self.function_type(ir).as_type().expect("the verifier requires a function type")
    }
}

const INDIRECT_CALL: &str = "$callee `(` $arguments `)` attr-dict `:` type($callee)";

fn parse_call_indirect<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, INDIRECT_CALL)?;
    let callee = op.types_of("callee")[0];
    let Some((inputs, results)) = callee.signature() else {
        fail!(op.loc(), "`func.call_indirect` needs a function type, not {callee}");
    };
    op.types("arguments", inputs.iter().copied());
    op.types("results", results.iter().copied());
    Ok(())
}

fn print_call_indirect(p: &mut OpPrinter, op: Op) {
    p.format(op, INDIRECT_CALL);
}

fn verify_func(op: Op, ir: &Ir) -> Result<()> {
    let func = Func::wrap(op);
    let is_public = matches!(func.visibility(ir).and_then(Attr::as_str), None | Some("public"));
    if is_public && func.body(ir).entry(ir).is_none() {
        let error = Diagnostic::error(op.loc(ir), "a function without a body cannot be public");
        return Err(error.with_help("write `func.func private`"));
    }
    for list in [func.arg_attrs(ir), func.res_attrs(ir)]
        .into_iter()
        .flatten()
        .filter_map(Attr::as_array)
        .flatten()
    {
        if let AttrKind::Dictionary(entries) = list.kind()
            && let Some((key, _)) = entries.iter().find(|(key, _)| !key.contains('.'))
        {
            fail!(
                op.loc(ir),
                "`{key}` is on an argument or a result, so it needs a dialect prefix"
            );
        }
    }
    Ok(())
}

fn verify_return(op: Op, ir: &Ir) -> Result<()> {
    let func = op.parent_op(ir).and_then(|parent| parent.cast::<Func>(ir));
    let results = func.map(|func| func.signature(ir).1).unwrap_or_default();
    expect_types(ir, op, "operands", &op.operands(ir), results, "the function's results")
}

fn verify_call(op: Op, ir: &Ir, symbols: &Map<Name, Op>) -> Result<()> {
    let callee: Func = lookup(op, "callee", symbols, ir)?;
    verify_signature(op, 0, callee.ty(ir), ir)
        .map_err(|error| error.with_note(callee.loc(ir), "the callee is here"))
}

fn verify_signature(call: Op, first_argument: usize, callee: Type, ir: &Ir) -> Result<()> {
    let (inputs, results) = callee.signature().unwrap_or_default();
    expect_types(
        ir,
        call,
        "arguments",
        &call.operands(ir)[first_argument..],
        inputs,
        "the callee",
    )?;
    expect_types(ir, call, "results", &call.results(ir), results, "the callee")
}

fn verify_constant(op: Op, ir: &Ir, symbols: &Map<Name, Op>) -> Result<()> {
    let func: Func = lookup(op, "value", symbols, ir)?;
    expect_types(ir, op, "results", &op.results(ir), &[func.ty(ir)], "the function")
}

/// The `V` that the attribute `key` of `op` refers to.
pub(crate) fn lookup<V: OpView>(op: Op, key: &str, symbols: &Map<Name, Op>, ir: &Ir) -> Result<V> {
    let reference = op.attr(ir, key).expect("the verifier requires the reference");
    let target = reference.as_symbol().and_then(|name| symbols.get(&name)?.cast(ir));
    target.ok_or_else(|| {
        let message = format!(
            "`{}` refers to `{reference}`, but no `{}` has that name",
            op.def(ir).name,
            V::DEF.name
        );
        Diagnostic::error(op.loc(ir), message)
    })
}
