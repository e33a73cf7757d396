//! The custom forms that no format can state.

use weftc_core::{
    Attr, Op, OpView, Result, Signedness, Type, TypeKind,
    declare::{OPERAND_SEGMENTS, Syntax},
    fail,
    text::{OpParser, OpPrinter, OpState},
};

use crate::{Alloca, Declare, types::reference_to};

pub(crate) const ALLOCA: Syntax = Syntax::Custom { parse: parse_alloca, print: print_alloca };
pub(crate) const DECLARE: Syntax = Syntax::Custom { parse: parse_declare, print: print_declare };

pub(crate) fn unsigned(value: u32, width: u32) -> Attr {
    Attr::int(value, Type::new(TypeKind::Integer { width, signedness: Signedness::Unsigned }))
}

fn parse_alloca<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let ty = p.ty()?;
    if p.peek("(") || p.peek(",") {
        return Err(p.error("`fir.alloca` with a length or a shape is not covered"));
    }
    p.attr_dict(op)?;
    op.attr("in_type", Attr::ty(ty));
    op.types("result", [reference_to(ty)]);
    Ok(())
}

fn print_alloca(p: &mut OpPrinter, op: Op) {
    let ty = Alloca::wrap(op).in_type(p.ir);
    p.str(" ").attr(ty).attr_dict(op, &["in_type", OPERAND_SEGMENTS]);
}

fn parse_declare<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    op.operands("memref", [p.operand()?]);
    let refuse_more =
        |p: &OpParser| match ["(", "typeparams", "storage"].iter().any(|it| p.peek(it)) {
            true => Err(p.error("`fir.declare` with a shape, a length or storage is not covered")),
            false => Ok(()),
        };
    refuse_more(p)?;
    if p.eat("dummy_scope") {
        op.operands("dummy_scope", [p.operand()?]);
        if p.eat("arg") {
            op.attr("dummy_arg_no", unsigned(p.integer()?, 32));
        }
    }
    refuse_more(p)?;
    p.attr_dict(op)?;
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    let Some((&memref, scope)) = inputs.split_first() else {
        fail!(op.loc(), "`fir.declare` needs the type of its variable");
    };
    op.types("memref", [memref]);
    op.types("dummy_scope", scope.iter().copied());
    op.types("result", results);
    Ok(())
}

fn print_declare(p: &mut OpPrinter, op: Op) {
    let (ir, declare) = (p.ir, Declare::wrap(op));
    let mut elided = vec![OPERAND_SEGMENTS];
    p.str(" ").value(declare.memref(ir));
    if let Some(scope) = declare.dummy_scope(ir) {
        p.str(" dummy_scope ").value(scope);
        if let Some(number) = declare.argument_number(ir).and_then(Attr::as_int) {
            p.str(" arg ").display(number);
            elided.push("dummy_arg_no");
        }
    }
    p.attr_dict(op, &elided).str(" : ").functional_type(&op.operands(ir), &op.results(ir));
}
