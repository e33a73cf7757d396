//! Calls, and their operand bundles.

use weftc_core::{
    Attr, Op, Result, Type, Value,
    declare::Syntax,
    fail,
    text::{OpParser, OpPrinter, OpState},
};

use super::{
    control::{parse_bracketed, parse_edge, parse_typed_operands},
    custom,
};
use crate::{CallSite, Callee, Invoke, is_void, keywords};

/// What the syntax of a call spells outside its attribute dictionary.
#[rustfmt::skip]
const SPELLED: &[&str] = &[
    "callee", "intrin", "var_callee_type", "CConv", "TailCallKind", "op_bundle_sizes",
    "op_bundle_tags", "arg_attrs", "res_attrs",
];
const CONVENTION: &str = "($CConv^)?";
const VARIADIC_TYPE: &str = "(`vararg` `(` $var_callee_type^ `)`)?";

pub(crate) const CALL: Syntax = custom!(|p, op| parse_call(p, op, false), print_call);
pub(crate) const INVOKE: Syntax = custom!(|p, op| parse_call(p, op, true), print_call);

pub(super) fn parse_convention(p: &mut OpParser, op: &mut OpState) -> Result<()> {
    if p.peek_word().is_some_and(keywords::is_calling_convention) {
        op.attr("CConv", Attr::keywords("llvm.cconv", [p.word()?]));
    }
    Ok(())
}

fn parse_call<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>, is_invoke: bool) -> Result<()> {
    parse_convention(p, op)?;
    if !is_invoke {
        p.format(op, "($TailCallKind^)?")?;
    }
    let is_indirect = p.peek("%");
    match is_indirect {
        true => op.operands("callee_operands", [p.operand()?]),
        false => op.attr("callee", Attr::symbol(p.symbol()?)),
    }
    p.format(op, "`(` $callee_operands `)`")?;
    if is_invoke {
        for (word, group) in [("to", "normal_dest_operands"), ("unwind", "unwind_dest_operands")] {
            p.expect(word)?;
            parse_edge(p, op, group)?;
        }
    }
    p.format(op, VARIADIC_TYPE)?;
    parse_bundles(p, op)?;
    p.format(op, "attr-dict `:`")?;
    if is_indirect {
        op.types("callee_operands", [p.ty()?]);
        p.expect(",")?;
    }
    parse_signature(p, op, "callee_operands")
}

fn print_call(p: &mut OpPrinter, op: Op) {
    let ir = p.ir;
    let Some(site) = CallSite::of(ir, op) else { return };
    let (is_invoke, arguments) = (op.is::<Invoke>(ir), site.arguments(ir));
    p.format(op, CONVENTION);
    if !is_invoke {
        p.format(op, "($TailCallKind^)?");
    }
    match site.callee(ir) {
        Callee::Direct(name) => p.str(" ").symbol(&name),
        Callee::Indirect(pointer) => p.str(" ").value(pointer),
    };
    p.str("(").values(&arguments).str(")");
    if is_invoke {
        p.str(" to ").successor(op, 0).str(" unwind ").successor(op, 1);
    }
    print_bundles(p.format(op, VARIADIC_TYPE), op);
    p.attr_dict(op, SPELLED).str(" : ");
    if let Callee::Indirect(pointer) = site.callee(ir) {
        p.ty(pointer.ty(ir)).str(", ");
    }
    print_signature(p, op, &arguments);
}

pub(crate) const INTRINSIC_CALL: Syntax = custom!(
    |p, op| {
        p.format(op, "$intrin `(` $args `)`")?;
        parse_bundles(p, op)?;
        p.format(op, "attr-dict `:`")?;
        parse_signature(p, op, "args")
    },
    |p, op| {
        print_bundles(p.format(op, "$intrin `(` $args `)`"), op);
        let arguments = op.operand_group(p.ir, 0);
        print_signature(p.attr_dict(op, SPELLED).str(" : "), op, &arguments);
    },
);

pub(crate) const ASSUME: Syntax = custom!(
    |p, op| {
        p.format(op, "$cond")?;
        parse_bundles(p, op)?;
        p.format(op, "`:` type($cond) attr-dict")
    },
    |p, op| {
        print_bundles(p.format(op, "$cond"), op);
        p.str(" : i1").attr_dict(op, SPELLED);
    },
);

fn parse_signature(p: &mut OpParser, op: &mut OpState, group: &str) -> Result<()> {
    let signature = p.signature(op)?;
    if signature.is_variadic
        || !signature.arguments.is_empty()
        || signature.results.iter().any(|&ty| is_void(ty))
    {
        fail!(op.loc(), "a call lists the type of each argument, and a result that is not void");
    }
    op.types(group, signature.inputs);
    op.types("result", signature.results);
    Ok(())
}

fn print_signature(p: &mut OpPrinter, op: Op, arguments: &[Value]) {
    let types = |values: &[Value]| values.iter().map(|value| value.ty(p.ir)).collect::<Vec<Type>>();
    let (inputs, results) = (types(arguments), types(&op.results(p.ir)));
    p.signature(op, None, &inputs, false, &results);
}

fn parse_bundles<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let (mut sizes, mut tags) = (Attr::int_array(32, []), Vec::new());
    if p.peek("[") {
        sizes = parse_bracketed(p, |p| {
            tags.push(Attr::string(p.string()?));
            parse_typed_operands(p, op, "op_bundle_operands")
        })?;
    }
    op.attr("op_bundle_sizes", sizes);
    if !tags.is_empty() {
        op.attr("op_bundle_tags", Attr::array(tags));
    }
    Ok(())
}

fn print_bundles(p: &mut OpPrinter, op: Op) {
    let bundles = crate::operand_bundles(p.ir, op);
    if bundles.is_empty() {
        return;
    }
    p.str(" [").separated(bundles, |p, (tag, operands)| match operands.is_empty() {
        true => p.attr(tag).str("()"),
        false => p.attr(tag).str("(").values(&operands).str(" : ").types_of(&operands).str(")"),
    });
    p.str("]");
}
