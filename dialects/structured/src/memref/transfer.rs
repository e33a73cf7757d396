//! The ops that guide or order accesses: hints, atomic regions and asynchronous copies.

use weftc_core::{
    Affine, Attr, AttrKind, Effect, Ir, Op, OpView, Result, Type,
    declare::{Syntax, TypeRule, constraints::*},
    expect_types, fail, op,
    text::{OpParser, OpPrinter, OpState},
};

use super::{NUMBER, RANKED, layout, verify_count, verify_indices};
use crate::regions::{only_block, verify_arguments, verify_yield};

op! {
    /// Asks for the cache line of one element.
    pub Prefetch = "memref.prefetch" {
        operands { memref: One(RANKED), indices: Many(INDEX) }
        attrs {
            is_write = "isWrite": One(BOOL_ATTR),
            locality = "localityHint": One(I32_ATTR),
            is_data = "isDataCache": One(BOOL_ATTR),
        }
        syntax: Syntax::Custom { parse: parse_prefetch, print: print_prefetch },
        verify: verify_prefetch,
    }

    /// The same buffers, with the promise that no two of them overlap.
    pub DistinctObjects = "memref.distinct_objects" {
        operands { buffers: Many(RANKED) }
        results { distinct: Many(RANKED) }
        effect: Effect::Pure,
        syntax: Syntax::Custom { parse: parse_distinct, print: |p, op| _ = p.format(op, DISTINCT) },
        verify: verify_distinct,
    }

    /// The same elements, with the dimensions in another order.
    pub Transpose = "memref.transpose" {
        operands { source: One(RANKED) }
        results { result: One(RANKED) }
        attrs { permutation = "permutation": One(ANY_ATTR) }
        effect: Effect::Pure,
        syntax: Syntax::Custom { parse: parse_transpose, print: print_transpose },
        verify: verify_transpose,
        result_name: |_, _, _| Some("transpose".into()),
    }

    /// Replaces one element atomically by what its region computes from it.
    pub GenericAtomicRMW = "memref.generic_atomic_rmw" {
        operands { memref: One(RANKED), indices: Many(INDEX) }
        results { result: One(NUMBER) }
        regions { body }
        traits: SINGLE_BLOCK,
        syntax: Syntax::Format("$memref `[` $indices `]` `:` type($memref) $body attr-dict"),
        verify: verify_atomic_region,
        type_rules: &[TypeRule::derived("result", "memref", Type::element_or_self)],
    }

    /// Gives the new element of `memref.generic_atomic_rmw`.
    pub AtomicYield = "memref.atomic_yield" {
        operands { value: One(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("$value attr-dict `:` type($value)"),
        parents: &["memref.generic_atomic_rmw"],
    }

    /// Starts a copy. The operands are the source and the target with their indices, the number of
    /// elements, the tag with its indices, and perhaps a stride and the elements in each stride.
    pub DmaStart = "memref.dma_start" {
        operands { arguments: Many(ANY) }
        syntax: Syntax::Custom { parse: parse_start, print: print_start },
        verify: verify_start,
    }

    /// Waits for the copy that a tag stands for.
    pub DmaWait = "memref.dma_wait" {
        operands { tag: One(RANKED), indices: Many(INDEX), count: One(INDEX) }
        syntax: Syntax::Format("$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)"),
        verify: verify_wait,
    }
}

const PREFETCHED: &str = "$memref `[` $indices `]`";
const LOCALITY: &str = "`,` `locality` `<` $localityHint `>`";

/// Reads `, no` or `, yes`.
fn parse_choice(p: &mut OpParser, [no, yes]: [&str; 2]) -> Result<Attr> {
    p.expect(",")?;
    let is_yes = p.eat(yes);
    if !is_yes {
        p.expect(no)?;
    }
    Ok(Attr::bool(is_yes))
}

fn parse_prefetch<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, PREFETCHED)?;
    op.attr("isWrite", parse_choice(p, ["read", "write"])?);
    p.format(op, LOCALITY)?;
    op.attr("isDataCache", parse_choice(p, ["instr", "data"])?);
    p.attr_dict(op)?;
    p.format(op, "`:` type($memref)")
}

fn print_prefetch(p: &mut OpPrinter, op: Op) {
    let (prefetch, yes) = (Prefetch::wrap(op), Attr::bool(true));
    let access = if prefetch.is_write(p.ir) == yes { ", write" } else { ", read" };
    let cache = if prefetch.is_data(p.ir) == yes { ", data" } else { ", instr" };
    p.format(op, PREFETCHED).str(access).format(op, LOCALITY).str(cache);
    p.attr_dict(op, &["isWrite", "localityHint", "isDataCache"]).format(op, "`:` type($memref)");
}

fn verify_prefetch(op: Op, ir: &Ir) -> Result<()> {
    if !matches!(Prefetch::wrap(op).locality(ir).as_int(), Some(0..4)) {
        fail!(op.loc(ir), "`memref.prefetch` needs a locality from 0 to 3");
    }
    verify_indices(op, 0, ir)
}

const DISTINCT: &str = "$buffers attr-dict `:` type($buffers)";

fn parse_distinct<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, "$buffers attr-dict `:`")?;
    let types = p.types()?;
    op.types("buffers", types.clone());
    op.types("distinct", types);
    Ok(())
}

fn verify_distinct(op: Op, ir: &Ir) -> Result<()> {
    let types: Vec<Type> = op.operands(ir).iter().map(|buffer| buffer.ty(ir)).collect();
    if types.is_empty() {
        fail!(op.loc(ir), "`memref.distinct_objects` needs an operand");
    }
    expect_types(ir, op, "results", &op.results(ir), &types, "its operands")
}

const TRANSPOSED_TYPES: &str = "`:` type($source) `to` type($result)";

fn parse_transpose<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, "$source")?;
    let names = p.list("(", ")", |p| p.word())?;
    p.expect("->")?;
    let exprs = p.list("(", ")", |p| Ok(format!("d{}", p.one_of(&names)?)))?;
    let map = Affine { dims: names.len(), symbols: 0, exprs };
    op.attr("permutation", Attr::new(AttrKind::AffineMap(map)));
    p.attr_dict(op)?;
    p.format(op, TRANSPOSED_TYPES)
}

/// For each dimension of the result, the dimension of the source. `None` if it is no permutation.
pub(super) fn permutation(op: Op, ir: &Ir) -> Option<Vec<usize>> {
    let AttrKind::AffineMap(map) = Transpose::wrap(op).permutation(ir).kind() else { return None };
    let order = map.exprs.iter().map(|expr| expr.strip_prefix('d')?.parse().ok());
    let order: Vec<usize> = order.collect::<Option<_>>()?;
    (order.len() == map.dims && (0..map.dims).all(|dim| order.contains(&dim))).then_some(order)
}

fn print_transpose(p: &mut OpPrinter, op: Op) {
    let order = permutation(op, p.ir).unwrap_or_default();
    let names =
        |dims: Vec<usize>| dims.iter().map(|dim| format!("d{dim}")).collect::<Vec<_>>().join(", ");
    let map = format!(" ({}) -> ({})", names((0..order.len()).collect()), names(order));
    p.format(op, "$source").str(&map).attr_dict(op, &["permutation"]).format(op, TRANSPOSED_TYPES);
}

fn verify_transpose(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    let Some(order) = permutation(op, ir).filter(|order| order.len() == layout::shape(from).len())
    else {
        fail!(op.loc(ir), "`memref.transpose` needs a permutation of the dimensions of {from}");
    };
    let permuted =
        |extents: &[layout::Extent]| order.iter().map(|&dim| extents[dim]).collect::<Vec<_>>();
    let strides_agree = layout::strided(from)
        .zip(layout::strided(to))
        .is_none_or(|(from, to)| from.offset == to.offset && permuted(&from.strides) == to.strides);
    if !(layout::hold_alike(from, to)
        && permuted(&layout::sizes(from)) == layout::sizes(to)
        && strides_agree)
    {
        fail!(op.loc(ir), "`memref.transpose` of {from} does not give {to}");
    }
    Ok(())
}

fn parse_start<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    let mut buffers = Vec::new();
    loop {
        op.operands("arguments", [p.operand()?]);
        if p.peek("[") {
            buffers.push(op.operand_count("arguments") - 1);
            op.operands("arguments", p.list("[", "]", |p| p.operand())?);
        }
        if !p.eat(",") {
            break;
        }
    }
    p.attr_dict(op)?;
    p.expect(":")?;
    let buffer_types = p.types()?;
    if buffer_types.len() != buffers.len() {
        fail!(op.loc(), "`memref.dma_start` needs one type for each memref");
    }
    let mut types = vec![Type::index(); op.operand_count("arguments")];
    for (position, ty) in buffers.into_iter().zip(buffer_types) {
        types[position] = ty;
    }
    op.types("arguments", types);
    Ok(())
}

fn print_start(p: &mut OpPrinter, op: Op) {
    let (operands, mut buffers) = (op.operands(p.ir), Vec::new());
    let mut rest = &operands[..];
    while let Some((&first, others)) = rest.split_first() {
        p.str(if buffers.is_empty() { " " } else { ", " }).value(first);
        rest = others;
        if let Some(shape) = first.ty(p.ir).memref_shape() {
            let indices;
            (indices, rest) = others.split_at(shape.len().min(others.len()));
            p.str("[").values(indices).str("]");
            buffers.push(first);
        }
    }
    p.attr_dict(op, &[]).str(" : ").types_of(&buffers);
}

fn verify_start(op: Op, ir: &Ir) -> Result<()> {
    let types: Vec<Type> = op.operands(ir).iter().map(|operand| operand.ty(ir)).collect();
    let mut runs = types.chunk_by(|_, next| next.is_index());
    // How many indices follow the next memref, beyond its own.
    let mut spare = || {
        let run = runs.next()?;
        (run.len() - 1).checked_sub(run[0].memref_shape()?.len())
    };
    if !matches!((spare(), spare(), spare(), runs.next()), (Some(0), Some(1), Some(0 | 2), None)) {
        fail!(
            op.loc(ir),
            "`memref.dma_start` needs an indexed source and target, a count, an indexed tag, and both stride operands or neither"
        );
    }
    Ok(())
}

fn verify_atomic_region(op: Op, ir: &Ir) -> Result<()> {
    let block = only_block(op.region(ir, 0), ir);
    verify_arguments(op, block, &[op.result(ir, 0).ty(ir)], "the element", ir)?;
    verify_yield::<AtomicYield>(op, block, ir)
}

fn verify_wait(op: Op, ir: &Ir) -> Result<()> {
    let tag = op.operand(ir, 0).ty(ir);
    verify_count(op, op.operand_count(ir) - 2, layout::shape(tag).len(), "indices", tag, ir)
}
