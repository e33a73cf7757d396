//! The ops that guide or order accesses: hints, atomic regions and asynchronous copies.

use weftc_core::{
    Attr, Effect, Ir, Op, OpView, Result, Type,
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

fn verify_atomic_region(op: Op, ir: &Ir) -> Result<()> {
    let block = only_block(op.region(ir, 0), ir);
    verify_arguments(op, block, &[op.result(ir, 0).ty(ir)], "the element", ir)?;
    verify_yield::<AtomicYield>(op, block, ir)
}

fn verify_wait(op: Op, ir: &Ir) -> Result<()> {
    let tag = op.operand(ir, 0).ty(ir);
    verify_count(op, op.operand_count(ir) - 2, layout::shape(tag).len(), "indices", tag, ir)
}
