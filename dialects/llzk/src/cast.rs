//! Conversions between felts and integers.

use weftc_core::{
    Attr, Effect, Op, Result, Type,
    declare::{AttrConstraint, Syntax, TypeConstraint, constraints::INDEX},
    op,
    text::{OpParser, OpPrinter, OpState},
};

use crate::{syntax, types::FELT};

const OVERFLOWS: &[&str] = &["assert", "sat", "wrap", "trunc"];
const OVERFLOW: AttrConstraint = AttrConstraint::new("an overflow rule", |attr| {
    attr.as_str().is_some_and(|word| OVERFLOWS.contains(&word))
});
const INTEGER: TypeConstraint =
    TypeConstraint::new("i1 or index", |ty| ty.is_index() || ty == Type::bool());

op! {
    /// An integer as a felt.
    pub ToFelt = "cast.tofelt" {
        operands { input: One(INTEGER) }
        results { result: One(FELT) }
        attrs { overflow = "overflow": Optional(OVERFLOW) }
        effect: Effect::MayTrap,
        syntax: Syntax::Custom { parse: |p, op| parse(p, op, &["input", "result"]), print: |p, op| print(p, op, &["input", "result"]) },
    }

    /// A felt as an index.
    pub ToIndex = "cast.toindex" {
        operands { input: One(FELT) }
        results { result: One(INDEX) }
        attrs { overflow = "overflow": Optional(OVERFLOW) }
        effect: Effect::MayTrap,
        syntax: Syntax::Custom { parse: |p, op| parse(p, op, &["input"]), print: |p, op| print(p, op, &["input"]) },
    }
}

fn parse<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>, groups: &[&str]) -> Result<()> {
    if let Some(index @ 1..) = p.eat_one_of(OVERFLOWS) {
        op.attr("overflow", Attr::string(OVERFLOWS[index]));
    }
    p.format(op, "$input")?;
    syntax::parse_types(p, op, groups)
}

fn print(p: &mut OpPrinter, op: Op, groups: &[&str]) {
    if let Some(word) = op.attr(p.ir, "overflow").and_then(Attr::as_str) {
        p.str(" ").str(word);
    }
    syntax::print_types(p.format(op, "$input"), op, groups);
}
