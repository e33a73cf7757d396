//! Conversions between felts and integers.

use weftc_core::{
    Attr, Effect, Ir, Op, Result, Type,
    declare::{AttrConstraint, Syntax, TypeConstraint, constraints::INDEX},
    op,
    text::{OpParser, OpPrinter, OpState},
};

use crate::{syntax, type_variable, types::FELT};

const OVERFLOWS: &[&str] = &["assert", "sat", "wrap", "trunc"];
const OVERFLOW: AttrConstraint = AttrConstraint::new("an overflow rule", |attr| {
    attr.as_str().is_some_and(|word| OVERFLOWS.contains(&word))
});
const INTEGER: TypeConstraint = TypeConstraint::new("i1 or index", |ty| {
    ty.is_index() || ty == Type::bool() || type_variable(ty).is_some()
});

/// What a cast does with a value that its result cannot hold.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Overflow {
    /// It fails.
    Assert,
    /// It gives the nearest value.
    Saturate,
    /// It reduces by the prime, or by 2^64 for an index.
    Wrap,
    /// It keeps as many low bits as the prime or an index has, and then wraps.
    Truncate,
}

impl Overflow {
    /// The rule of a cast. Where none is stated, `cast.toindex` asserts and `cast.tofelt` wraps.
    pub fn of(op: Op, ir: &Ir) -> Self {
        match op.attr(ir, "overflow").and_then(Attr::as_str) {
            Some("sat") => Self::Saturate,
            Some("wrap") => Self::Wrap,
            Some("trunc") => Self::Truncate,
            None if op.is::<ToFelt>(ir) => Self::Wrap,
            _ => Self::Assert,
        }
    }
}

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
    let is_stated = |&index: &usize| index != 0 || op.def().name == "cast.tofelt";
    if let Some(index) = p.eat_one_of(OVERFLOWS).filter(is_stated) {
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
