//! Ops that compute a value.

use weftc_arith::Overflow;
use weftc_core::{
    Attr, FloatKind, Op, Result, Type,
    declare::Syntax,
    fail,
    text::{OpParser, OpPrinter, OpState},
};

use super::custom;
use crate::{Gep, ShuffleVector, member_type, ops::GepIndex, overflow};

pub(crate) const WRAPPING: Syntax = custom!(
    |p, op| {
        p.format(op, "$lhs `,` $rhs")?;
        parse_overflow(p, op)?;
        p.format(op, "`:` type($res)")
    },
    |p, op| _ = print_overflow(p.format(op, "$lhs `,` $rhs"), op).format(op, "`:` type($res)"),
);

pub(crate) const TRUNCATION: Syntax = custom!(
    |p, op| {
        p.format(op, "$arg")?;
        parse_overflow(p, op)?;
        p.format(op, "`:` type($arg) `to` type($res)")
    },
    |p, op| _ =
        print_overflow(p.format(op, "$arg"), op).format(op, "`:` type($arg) `to` type($res)"),
);

/// Takes the overflow flags and the attributes after them.
fn parse_overflow(p: &mut OpParser, op: &mut OpState) -> Result<()> {
    if p.eat("overflow") {
        let flags = p.list("<", ">", |p| p.one_of(&["none", "nsw", "nuw"]))?;
        let bits = flags.iter().fold(0, |bits, &flag| bits | flag as u64);
        op.attr("overflowFlags", Attr::int(bits, Type::int(32)));
    }
    p.attr_dict(op)
}

fn print_overflow<'p, 'ir>(p: &'p mut OpPrinter<'ir>, op: Op) -> &'p mut OpPrinter<'ir> {
    let flags = overflow(p.ir, op);
    if flags != Overflow::empty() {
        p.str(" overflow<").separated(flags.words(), OpPrinter::str).str(">");
    }
    p.attr_dict(op, &["overflowFlags"])
}

/// The predicate is in quotes.
pub(crate) const COMPARISON: Syntax =
    custom!(|p, op| p.format(op, "$predicate $lhs `,` $rhs attr-dict `:` type($lhs)"), |p, op| {
        p.str(" \"").format(op, "`` $predicate").str("\"").format(op, "$lhs `,` $rhs");
        p.attr_dict(op, &["predicate"]).format(op, "`:` type($lhs)");
    },);

pub(crate) const ADDRESS: Syntax = custom!(parse_address, print_address);
const ADDRESS_TYPES: &str = "`:` functional-type(operands, results) `,` $elem_type";
const NO_WRAP_WORDS: [&str; 5] = ["none", "inbounds", "nusw", "nuw", "inbounds_flag"];
const NO_WRAP_BITS: [u64; 5] = [0, Gep::INBOUNDS, Gep::NUSW, Gep::NUW, 1];

fn parse_address<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    if !p.peek("%") {
        let mut bits = NO_WRAP_BITS[p.one_of(&NO_WRAP_WORDS)?];
        while p.eat("|") {
            bits |= NO_WRAP_BITS[p.one_of(&NO_WRAP_WORDS)?];
        }
        op.attr("noWrapFlags", Attr::int(bits, Type::int(32)));
    }
    p.format(op, "$base")?;
    let indices = p.list("[", "]", |p| {
        if !p.peek("%") {
            return p.integer::<i32>().map(i64::from);
        }
        op.operands("dynamic_indices", [p.operand()?]);
        Ok(Gep::DYNAMIC)
    })?;
    op.attr("rawConstantIndices", Attr::int_array(32, indices));
    p.attr_dict(op)?;
    p.format(op, ADDRESS_TYPES)
}

fn print_address(p: &mut OpPrinter, op: Op) {
    let Some(gep) = op.cast::<Gep>(p.ir) else { return };
    let (mut left, mut separator) =
        (gep.no_wrap_flags(p.ir).and_then(Attr::as_u64).unwrap_or(0), " ");
    for (word, bits) in NO_WRAP_WORDS.into_iter().zip(NO_WRAP_BITS).skip(1) {
        if left & bits == bits {
            p.str(std::mem::replace(&mut separator, "|")).str(word);
            left &= !bits;
        }
    }
    let indices = gep.indices(p.ir);
    p.format(op, "$base").str("[").separated(indices, |p, index| match index {
        GepIndex::Constant(constant) => p.display(constant),
        GepIndex::Dynamic(value) => p.value(value),
    });
    p.str("]")
        .attr_dict(op, &["noWrapFlags", "rawConstantIndices", "elem_type"])
        .format(op, ADDRESS_TYPES);
}

/// A format, and one group whose type follows from an operand's type and a list of numbers.
macro_rules! derived {
    ($format:literal, $group:literal = $derive:expr, $source:literal, $key:literal) => {
        custom!(
            |p, op| {
                p.format(op, $format)?;
                let numbers = op.get($key).and_then(Attr::as_int_array).unwrap_or_default();
                let Some(ty) = op.types_of($source).first().and_then(|&ty| $derive(ty, numbers))
                else {
                    fail!(
                        op.loc(),
                        "the {} {numbers:?} does not fit the type of `{}`",
                        $key,
                        $source
                    );
                };
                op.types($group, [ty]);
                Ok(())
            },
            |p, op| _ = p.format(op, $format),
        )
    };
}

pub(crate) const EXTRACT_VALUE: Syntax = derived!(
    "$container `` $position attr-dict `:` type($container)",
    "res" = member_type,
    "container",
    "position"
);
pub(crate) const INSERT_VALUE: Syntax = derived!(
    "$value `,` $container `` $position attr-dict `:` type($container)",
    "value" = member_type,
    "container",
    "position"
);
pub(crate) const SHUFFLE: Syntax =
    derived!("$v1 `,` $v2 $mask attr-dict `:` type($v1)", "res" = shuffled_type, "v1", "mask");

fn shuffled_type(source: Type, mask: &[i64]) -> Option<Type> {
    ShuffleVector::result_type(source, mask.len())
}

pub(crate) const EXPECT_WITH_PROBABILITY: Syntax = custom!(
    |p, op| {
        p.format(op, "$val `,` $expected `,`")?;
        op.attr("prob", p.number_of(Type::float(FloatKind::F64))?);
        p.format(op, "attr-dict `:` type($val)")
    },
    |p, op| {
        let probability = op.attr(p.ir, "prob").unwrap_or_else(Attr::unit);
        p.format(op, "$val `,` $expected `,` ` `").untyped_attr(probability);
        p.attr_dict(op, &["prob"]).format(op, "`:` type($val)");
    },
);

pub(crate) const SANITIZER_TRAP: Syntax = custom!(
    |p, op| p.format(op, "`<` `{` `failureKind` `=` $failureKind `}` `>` attr-dict"),
    |p, op| _ = p.format(op, "` ` `<` `{` `failureKind` `=` $failureKind `}` `>` attr-dict"),
);
