//! Branches with many targets, and landing pads.

use weftc_core::{
    Attr, Op, Result,
    declare::Syntax,
    fail,
    text::{OpParser, OpPrinter, OpState},
};

use super::custom;
use crate::{ArrayType, Switch};

/// Takes `(%a, %b : i32, i32)` into `group`, and gives the number of operands.
pub(super) fn parse_typed_operands<'a>(
    p: &mut OpParser<'a>,
    op: &mut OpState<'a>,
    group: &str,
) -> Result<i64> {
    p.expect("(")?;
    let operands = p.operands()?;
    let types =
        if operands.is_empty() { Vec::new() } else { p.expect(":").and_then(|()| p.types())? };
    if types.len() != operands.len() {
        return Err(p.error(format!("expected {} types, found {}", operands.len(), types.len())));
    }
    op.types(group, types);
    op.operands(group, operands.iter().copied());
    p.expect(")").map(|()| operands.len() as i64)
}

/// Takes a successor with its operands, and gives their number.
pub(super) fn parse_edge<'a>(
    p: &mut OpParser<'a>,
    op: &mut OpState<'a>,
    group: &str,
) -> Result<i64> {
    op.successor(p.successor()?);
    if p.peek("(") { parse_typed_operands(p, op, group) } else { Ok(0) }
}

/// Takes `[item, item]`.
pub(super) fn parse_bracketed<'a>(
    p: &mut OpParser<'a>,
    mut item: impl FnMut(&mut OpParser<'a>) -> Result<i64>,
) -> Result<Attr> {
    let mut sizes = Vec::new();
    p.expect("[")?;
    while !p.eat("]") {
        if !sizes.is_empty() {
            p.expect(",")?;
        }
        sizes.push(item(p)?);
    }
    Ok(Attr::int_array(32, sizes))
}

/// Writes the successors from `first` on, one on each line, after what `head` writes for each.
fn print_edges(p: &mut OpPrinter, op: Op, first: usize, head: impl Fn(&mut OpPrinter, usize)) {
    let count = op.successors(p.ir).len();
    p.str(" [");
    for index in first..count {
        head(p.str(if index > first { "," } else { "" }).newline().str("  "), index - first);
        p.successor(op, index);
    }
    p.newline().str("]");
}

pub(crate) const SWITCH: Syntax = custom!(parse_switch, print_switch);

fn parse_switch<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, "$value `:` type($value) `,`")?;
    let Some(&ty) =
        op.types_of("value").first().filter(|ty| matches!(ty.int_width(), Some(1..=128)))
    else {
        fail!(op.loc(), "`llvm.switch` needs an integer of at most 128 bits");
    };
    parse_edge(p, op, "default_operands")?;
    let mut cases = Vec::new();
    let sizes = parse_bracketed(p, |p| {
        cases.push(p.integer()?);
        p.expect(":")?;
        parse_edge(p, op, "case_operands")
    })?;
    op.attr("case_operand_segments", sizes);
    if !cases.is_empty() {
        op.attr("case_values", Attr::int_vector(ty, &cases));
    }
    p.attr_dict(op)
}

fn print_switch(p: &mut OpPrinter, op: Op) {
    let cases = op.cast::<Switch>(p.ir).map(|switch| switch.cases(p.ir)).unwrap_or_default();
    p.format(op, "$value `:` type($value) `,` ` `").successor(op, 0);
    print_edges(p, op, 1, |p, case| _ = p.display(cases[case]).str(": "));
    p.attr_dict(op, &["case_values", "case_operand_segments"]);
}

pub(crate) const INDIRECT_BRANCH: Syntax = custom!(
    |p, op| {
        p.format(op, "$addr `:` type($addr) `,`")?;
        let sizes = parse_bracketed(p, |p| parse_edge(p, op, "succ_operands"))?;
        op.attr("indbr_operand_segments", sizes);
        p.attr_dict(op)
    },
    |p, op| {
        print_edges(p.format(op, "$addr `:` type($addr) `,`"), op, 0, |_, _| {});
        p.attr_dict(op, &["indbr_operand_segments"]);
    },
);

pub(crate) const LANDING_PAD: Syntax = custom!(
    |p, op| {
        p.format(op, "(`cleanup` $cleanup^)?")?;
        while p.eat("(") {
            p.one_of(&["catch", "filter"])?;
            op.operands("clauses", [p.operand()?]);
            p.expect(":")?;
            op.types("clauses", [p.ty()?]);
            p.expect(")")?;
        }
        p.format(op, "attr-dict `:` type($res)")
    },
    |p, op| {
        p.format(op, "(`cleanup` $cleanup^)?");
        for clause in op.operands(p.ir) {
            let ty = clause.ty(p.ir);
            p.str(if ArrayType::of(ty).is_some() { " (filter " } else { " (catch " });
            p.value(clause).str(" : ").ty(ty).str(")");
        }
        p.attr_dict(op, &["cleanup"]).format(op, "`:` type($res)");
    },
);
