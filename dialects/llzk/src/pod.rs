//! Mutable records.

use weftc_core::{
    Attr, Effect, Ir, Name, Op, Result, Value,
    declare::{
        Syntax,
        constraints::{ANY, ARRAY_ATTR, INDEX, SYMBOL_ATTR},
    },
    fail, op,
    text::{OpParser, OpPrinter, OpState},
};

use crate::{
    COPY_OUT,
    syntax::{self, typed},
    types::{POD, PodType},
    unify::expect_unifies,
};

op! {
    /// A new pod, with values for some of its records.
    pub New = "pod.new" {
        operands { values: Many(ANY), map_operands: Many(INDEX) }
        results { result: One(POD) }
        attrs { records = "initializedRecords": One(ARRAY_ATTR) }
        effect: Effect::Allocate,
        syntax: Syntax::Custom { parse: parse_new, print: print_new },
        verify: verify_new,
    }

    /// Reads a record.
    pub Read = "pod.read" {
        operands { pod: One(POD) }
        results { result: One(ANY) }
        attrs { record = "record_name": One(SYMBOL_ATTR) }
        effect: COPY_OUT,
        syntax: typed!("$pod `[` $record_name `]`", "pod", "result"),
        verify: |op, ir| verify_access(op, ir, op.result(ir, 0)),
    }

    /// Writes a record.
    pub Write = "pod.write" {
        operands { pod: One(POD), value: One(ANY) }
        attrs { record = "record_name": One(SYMBOL_ATTR) }
        effect: Effect::Write,
        syntax: typed!("$pod `[` $record_name `]` `=` $value", "pod", "value"),
        verify: |op, ir| verify_access(op, ir, op.operand(ir, 1)),
    }
}

fn initialized(op: Op, ir: &Ir) -> Vec<Name> {
    let names = op.attr(ir, "initializedRecords").and_then(Attr::as_array).unwrap_or_default();
    names.iter().filter_map(|name| name.as_symbol()).collect()
}

fn parse_new<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let mut names = Vec::new();
    if p.eat("{") {
        while !p.eat("}") {
            if !names.is_empty() {
                p.expect(",")?;
            }
            names.push(p.symbol()?);
            p.expect("=")?;
            op.operands("values", [p.operand()?]);
        }
    }
    if p.peek("(") {
        syntax::parse_maps(p, op)?;
    }
    syntax::parse_types(p, op, &["result"])?;
    let ty = op.types_of("result")[0];
    for &name in &names {
        let Some(record) = PodType::of(ty).and_then(|pod| pod.record(name)) else {
            fail!(op.loc(), "{ty} has no record `@{name}`");
        };
        op.types("values", [record]);
    }
    op.attr("initializedRecords", Attr::array(names.into_iter().map(Attr::symbol)));
    Ok(())
}

fn print_new(p: &mut OpPrinter, op: Op) {
    let (names, values) = (initialized(op, p.ir), op.operand_group(p.ir, 0));
    if !names.is_empty() {
        p.str(" { ")
            .separated(names.iter().zip(values), |p, (name, value)| {
                p.symbol(name).str(" = ").value(value)
            })
            .str(" }");
    }
    syntax::print_maps(p, op, if names.is_empty() { "" } else { " " }, "");
    syntax::print_types(p, op, &["result"]);
}

fn verify_new(op: Op, ir: &Ir) -> Result<()> {
    let (names, values) = (initialized(op, ir), op.operand_group(ir, 0));
    if names.len() != values.len() || weftc_core::Set::from_iter(&names).len() != names.len() {
        fail!(op.loc(ir), "`pod.new` must name a different record for each value");
    }
    for (name, value) in names.into_iter().zip(values) {
        verify_record(op, ir, op.result(ir, 0), name, value)?;
    }
    syntax::verify_maps(op, ir)
}

fn verify_access(op: Op, ir: &Ir, value: Value) -> Result<()> {
    let name =
        op.attr(ir, "record_name").and_then(Attr::as_symbol).expect("the constraint has passed");
    verify_record(op, ir, op.operand(ir, 0), name, value)
}

fn verify_record(op: Op, ir: &Ir, pod: Value, name: Name, value: Value) -> Result<()> {
    match PodType::of(pod.ty(ir)).and_then(|pod| pod.record(name)) {
        Some(ty) => expect_unifies(op, ir, value, ty),
        None => fail!(op.loc(ir), "{} has no record `@{name}`", pod.ty(ir)),
    }
}
