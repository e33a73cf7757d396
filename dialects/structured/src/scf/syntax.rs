//! The custom forms of sequential control flow.

use weftc_core::{
    Attr, Block, Op, OpView, Result, Type,
    text::{Argument, OpParser, OpPrinter, OpState, RegionStyle},
};

use super::{For, If, IndexSwitch, While, Yield};
use crate::regions::{
    bind_to_results, parse_assignments, parse_typed_arguments, print_assignments,
};

const IMPLICIT_YIELD: RegionStyle = RegionStyle::NoEntryLabelOrBareTerminator;
const SIGNEDNESS: &str = "(`unsigned` $unsignedCmp^)?";
const BOUNDS: &str = "`=` $lower_bound `to` $upper_bound `step` $step";
const SWITCH_RESULTS: &str = "(`->` type($results)^)?";
const NO_INLINE: &str = "(`no_inline` $no_inline^)?";

/// Takes a region whose `scf.yield` may be left out.
fn yielding_region<'a>(
    p: &mut OpParser<'a>,
    op: &OpState,
    arguments: &[Argument<'a>],
) -> Result<Vec<Block>> {
    let mut blocks = p.region(op, arguments)?;
    p.ensure_terminator(op, &mut blocks, Yield::build());
    Ok(blocks)
}

pub(super) fn parse_for<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, SIGNEDNESS)?;
    let counter = p.operand()?;
    p.format(op, BOUNDS)?;
    let mut arguments = Vec::new();
    if p.eat("iter_args") {
        let names = parse_assignments(p, op, "inits")?;
        arguments = bind_to_results(p, op, "inits", names)?;
    }
    let ty = if p.eat(":") { p.ty()? } else { Type::index() };
    op.types("lower_bound", [ty]);
    arguments.insert(0, p.bind(op, counter, ty));
    op.region(yielding_region(p, op, &arguments)?);
    p.attr_dict(op)
}

pub(super) fn print_for(p: &mut OpPrinter, op: Op) {
    let (ir, view) = (p.ir, For::wrap(op));
    let (counter, carried) = (view.induction_variable(ir), view.carried(ir));
    p.format(op, SIGNEDNESS).str(" ").value(counter).format(op, BOUNDS);
    if !carried.is_empty() {
        print_assignments(p.str(" iter_args"), &carried, &view.inits(ir));
        p.str(" -> (").types_of(&carried).str(")");
    }
    if !counter.ty(ir).is_index() {
        p.str("  : ").ty(counter.ty(ir));
    }
    p.str(" ").region(view.body(ir), IMPLICIT_YIELD).attr_dict(op, &["unsignedCmp"]);
}

pub(super) fn parse_if<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, "$condition")?;
    op.types("results", p.arrow_types()?);
    op.region(yielding_region(p, op, &[])?);
    if p.eat("else") {
        op.region(yielding_region(p, op, &[])?);
    }
    p.attr_dict(op)
}

pub(super) fn print_if(p: &mut OpPrinter, op: Op) {
    let (ir, view) = (p.ir, If::wrap(op));
    p.str(" ").value(view.condition(ir));
    if op.result_count(ir) > 0 {
        p.str(" -> (").types_of(&op.results(ir)).str(")");
    }
    p.str(" ").region(view.then_region(ir), IMPLICIT_YIELD);
    if view.else_block(ir).is_some() {
        p.str(" else ").region(view.else_region(ir), IMPLICIT_YIELD);
    }
    p.attr_dict(op, &[]);
}

pub(super) fn parse_while<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let names = if p.peek("(") { parse_assignments(p, op, "inits")? } else { Vec::new() };
    let arguments = parse_typed_arguments(p, op, "inits", names)?;
    op.region(p.region(op, &arguments)?);
    p.expect("do")?;
    op.region(p.region(op, &[])?);
    p.attr_dict_with_keyword(op)
}

pub(super) fn print_while(p: &mut OpPrinter, op: Op) {
    let (ir, view) = (p.ir, While::wrap(op));
    let inits = view.inits(ir);
    if !inits.is_empty() {
        print_assignments(p.str(" "), &view.before_block(ir).arguments(ir), &inits);
    }
    p.str(" : ").functional_type(&inits, &view.results(ir));
    p.str(" ").region(view.before(ir), RegionStyle::NoEntryLabel);
    p.str(" do ").region(view.after(ir), RegionStyle::Full).attr_dict_with_keyword(op, &[]);
}

pub(super) fn parse_index_switch<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, "$index attr-dict")?;
    p.format(op, SWITCH_RESULTS)?;
    let (mut values, mut cases) = (Vec::new(), Vec::new());
    while p.eat("case") {
        values.push(p.integer()?);
        cases.push(yielding_region(p, op, &[])?);
    }
    p.expect("default")?;
    op.attr("cases", Attr::int_array(64, values));
    op.region(yielding_region(p, op, &[])?);
    cases.into_iter().for_each(|case| op.region(case));
    Ok(())
}

pub(super) fn print_index_switch(p: &mut OpPrinter, op: Op) {
    let (ir, view) = (p.ir, IndexSwitch::wrap(op));
    p.str(" ").value(view.index(ir)).attr_dict(op, &["cases"]).format(op, SWITCH_RESULTS).str(" ");
    for (value, region) in view.cases(ir) {
        p.newline().str("case ").display(value).str(" ").region(region, RegionStyle::NoEntryLabel);
    }
    p.newline().str("default ").region(view.default_region(ir), IMPLICIT_YIELD);
}

pub(super) fn parse_execute_region<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    op.types("results", p.arrow_types()?);
    p.format(op, NO_INLINE)?;
    p.format(op, "$body attr-dict")
}

pub(super) fn print_execute_region(p: &mut OpPrinter, op: Op) {
    p.arrow_types(op).format(op, NO_INLINE).format(op, "$body").attr_dict(op, &["no_inline"]);
}
