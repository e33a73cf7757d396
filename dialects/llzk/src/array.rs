//! Mutable arrays.

use weftc_core::{
    Effect, Ir, Op, Result,
    declare::{
        Syntax,
        constraints::{ANY, INDEX},
    },
    fail, op,
    text::{OpParser, OpPrinter, OpState},
};

use crate::{
    COPY_OUT,
    syntax::{self, typed},
    types::{ARRAY, ArrayType},
    unify::expect_unifies,
};

op! {
    /// A new array, of no elements yet or of all in row-major order.
    pub New = "array.new" {
        operands { elements: Many(ANY), map_operands: Many(INDEX) }
        results { result: One(ARRAY) }
        effect: Effect::Allocate,
        syntax: Syntax::Custom { parse: parse_new, print: print_new },
        verify: verify_new,
    }

    /// Reads an element.
    pub Read = "array.read" {
        operands { array: One(ARRAY), indices: Many(INDEX) }
        results { result: One(ANY) }
        effect: COPY_OUT,
        syntax: typed!("$array `[` $indices `]`", "array", "result"),
        verify: verify_access,
    }

    /// Writes an element.
    pub Write = "array.write" {
        operands { array: One(ARRAY), indices: Many(INDEX), value: One(ANY) }
        effect: Effect::Write,
        syntax: typed!("$array `[` $indices `]` `=` $value", "array", "value"),
        verify: verify_access,
    }

    /// Copies out the subarray at some leading indices.
    pub Extract = "array.extract" {
        operands { array: One(ARRAY), indices: Many(INDEX) }
        results { result: One(ARRAY) }
        effect: COPY_OUT,
        syntax: Syntax::Custom { parse: parse_extract, print: |p, op| syntax::print_types(p.format(op, SUBARRAY), op, &["array"]) },
        verify: verify_access,
    }

    /// Overwrites the subarray at some leading indices.
    pub Insert = "array.insert" {
        operands { array: One(ARRAY), indices: Many(INDEX), value: One(ARRAY) }
        effect: Effect::Write,
        syntax: typed!("$array `[` $indices `]` `=` $value", "array", "value"),
        verify: verify_access,
    }

    /// The size of one dimension.
    pub Len = "array.len" {
        operands { array: One(ARRAY), dimension: One(INDEX) }
        results { result: One(INDEX) }
        effect: Effect::MayTrap,
        syntax: typed!("$array `,` $dimension", "array"),
    }
}

const SUBARRAY: &str = "$array `[` $indices `]`";

fn parse_new<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    op.operands("elements", p.operands()?);
    syntax::parse_braced_maps(p, op)?;
    syntax::parse_types(p, op, &["result"])?;
    let Some(array) = ArrayType::of(op.types_of("result")[0]) else {
        fail!(op.loc(), "`array.new` must give an array");
    };
    op.types("elements", vec![array.element; op.operand_count("elements")]);
    Ok(())
}

fn print_new(p: &mut OpPrinter, op: Op) {
    let elements = op.operand_group(p.ir, 0);
    if !elements.is_empty() {
        p.str(" ").values(&elements);
    }
    syntax::print_maps(p, op, "{", "}");
    syntax::print_types(p, op, &["result"]);
}

fn verify_new(op: Op, ir: &Ir) -> Result<()> {
    let (elements, ty) = (op.operand_group(ir, 0), op.result(ir, 0).ty(ir));
    let array = ArrayType::of(ty).expect("the constraint has passed");
    let count = elements.len() as u64;
    if count != 0 && array.size() != Some(count) {
        fail!(op.loc(ir), "{count} elements do not fill {ty}");
    }
    elements.iter().try_for_each(|&element| expect_unifies(op, ir, element, array.element))?;
    syntax::verify_maps(op, ir)
}

fn parse_extract<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, SUBARRAY)?;
    syntax::parse_types(p, op, &["array"])?;
    let count = op.operand_count("indices");
    let Some(array) =
        ArrayType::of(op.types_of("array")[0]).filter(|array| count < array.dimensions.len())
    else {
        fail!(op.loc(), "`array.extract` needs an array with more dimensions than indices");
    };
    op.types("result", [ArrayType { dimensions: &array.dimensions[count..], ..array }.ty()]);
    Ok(())
}

fn verify_access(op: Op, ir: &Ir) -> Result<()> {
    let array = ArrayType::of(op.operand(ir, 0).ty(ir)).expect("the constraint has passed");
    let (count, rank) = (op.operand_group(ir, 1).len(), array.dimensions.len());
    let expected = match op.is::<Read>(ir) || op.is::<Write>(ir) {
        true if count == rank => array.element,
        false if count < rank => ArrayType { dimensions: &array.dimensions[count..], ..array }.ty(),
        _ => fail!(
            op.loc(ir),
            "`{}` cannot take {count} indices into {rank} dimensions",
            op.def(ir).name
        ),
    };
    let value = op.results(ir).first().copied().unwrap_or_else(|| op.operand(ir, count + 1));
    expect_unifies(op, ir, value, expected)
}
