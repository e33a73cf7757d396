//! The syntax and the checks that ops with regions share.

use weftc_core::{
    Block, Diagnostic, Ir, Op, OpView, Region, Result, Type, Value, expect_types, fail,
    text::{Argument, OpParser, OpPrinter, OpState, Operand},
};

/// The block of a region that the verifier requires to have one.
pub(crate) fn only_block(region: Region, ir: &Ir) -> Block {
    region.entry(ir).expect("the region has a block")
}

pub(crate) fn types(values: &[Value], ir: &Ir) -> Vec<Type> {
    values.iter().map(|value| value.ty(ir)).collect()
}

/// Takes `(%inner = %outer, ...)`. The outer values join `group`, and the inner names are returned.
pub(crate) fn parse_assignments<'a>(
    p: &mut OpParser<'a>,
    op: &mut OpState<'a>,
    group: &str,
) -> Result<Vec<Operand<'a>>> {
    p.list("(", ")", |p| {
        let name = p.operand()?;
        p.expect("=")?;
        op.operands(group, [p.operand()?]);
        Ok(name)
    })
}

pub(crate) fn print_assignments(p: &mut OpPrinter, inner: &[Value], outer: &[Value]) {
    p.str("(")
        .separated(inner.iter().zip(outer), |p, (&inner, &outer)| {
            p.value(inner).str(" = ").value(outer)
        })
        .str(")");
}

/// Takes `: (types) -> results`, where the types are those of `group` and of its inner `names`.
pub(crate) fn parse_typed_arguments<'a>(
    p: &mut OpParser<'a>,
    op: &mut OpState<'a>,
    group: &str,
    names: Vec<Operand<'a>>,
) -> Result<Vec<Argument<'a>>> {
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    op.types("results", results);
    bind(p, op, group, names, inputs)
}

/// Takes `-> types`, which are those of the results, of `group` and of its inner `names`.
pub(crate) fn bind_to_results<'a>(
    p: &mut OpParser<'a>,
    op: &mut OpState<'a>,
    group: &str,
    names: Vec<Operand<'a>>,
) -> Result<Vec<Argument<'a>>> {
    let results = p.arrow_types()?;
    op.types("results", results.clone());
    bind(p, op, group, names, results)
}

fn bind<'a>(
    p: &OpParser<'a>,
    op: &mut OpState,
    group: &str,
    names: Vec<Operand<'a>>,
    types: Vec<Type>,
) -> Result<Vec<Argument<'a>>> {
    if names.len() != types.len() {
        fail!(
            op.loc(),
            "`{}` needs a type for each value, but has {} for {}",
            op.def().name,
            types.len(),
            names.len()
        );
    }
    op.types(group, types.iter().copied());
    Ok(names.into_iter().zip(types).map(|(name, ty)| p.bind(op, name, ty)).collect())
}

pub(crate) fn verify_arguments(
    op: Op,
    block: Block,
    expected: &[Type],
    source: &str,
    ir: &Ir,
) -> Result<()> {
    expect_types(ir, op, "block arguments", &block.arguments(ir), expected, source)
}

/// The `V` that must end `block`, which belongs to `op`.
pub(crate) fn terminator<V: OpView>(op: Op, block: Block, ir: &Ir) -> Result<V> {
    block.last_op(ir).and_then(|last| last.cast(ir)).ok_or_else(|| {
        Diagnostic::error(
            op.loc(ir),
            format!("a block of `{}` must end in `{}`", op.def(ir).name, V::DEF.name),
        )
    })
}

/// Checks that `block` ends in a `V` that gives the results of `op`.
pub(crate) fn verify_yield<V: OpView + std::ops::Deref<Target = Op>>(
    op: Op,
    block: Block,
    ir: &Ir,
) -> Result<()> {
    let end = *terminator::<V>(op, block, ir)?;
    let source = format!("the results of `{}`", op.def(ir).name);
    expect_types(ir, end, "operands", &end.operands(ir), &types(&op.results(ir), ir), &source)
}
