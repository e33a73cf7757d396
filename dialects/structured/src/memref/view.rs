//! Other views of a buffer. Each keeps the element type and memory space unless it says otherwise,
//! and its result type must follow from its operands. Layouts given as affine maps are not compared.

use weftc_core::{
    Attr, Effect, Ir, Op, OpView, Result, Type, TypeKind,
    declare::{AttrConstraint, Spelling, Syntax, constraints::*},
    expect_types, fail, op,
    text::{OpParser, OpPrinter, OpState},
};

use super::{
    MEMREF, RANKED, is_power_of_two,
    layout::{self, Extent, Strided, hold_alike, is_row_major, may_agree, product, sizes, strided},
    verify_count,
};
use crate::index_list::IndexList;

pub(super) const OFFSETS: IndexList = IndexList { group: "offsets", key: "static_offsets" };
pub(super) const SIZES: IndexList = IndexList { group: "sizes", key: "static_sizes" };
pub(super) const STRIDES: IndexList = IndexList { group: "strides", key: "static_strides" };
pub(super) const OUTPUT_SHAPE: IndexList =
    IndexList { group: "output_shape", key: "static_output_shape" };

const ALIGNMENT: AttrConstraint = AttrConstraint::new("an i32 power of two", |attr| {
    (I32_ATTR.accepts)(attr) && is_power_of_two(attr)
})
.spelled(Spelling::Int(32));
const GROUPS: AttrConstraint = AttrConstraint::new("an array of arrays of dimensions", |attr| {
    dimension_groups(attr).is_some()
});

const CAST: &str = "$source attr-dict `:` type($source) `to` type($result)";
const CAST_TYPES: &str = "`:` type($source) `to` type($result)";
const RESHAPE_TYPES: &str = "`:` type($source) `into` type($result)";

macro_rules! windows {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal of $source:ident, $parse:ident, $print:ident, $verify:ident;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { source: One($source), offsets: Many(INDEX), sizes: Many(INDEX), strides: Many(INDEX) }
                results { result: One(RANKED) }
                attrs {
                    static_offsets = "static_offsets": One(I64_ARRAY_ATTR),
                    static_sizes = "static_sizes": One(I64_ARRAY_ATTR),
                    static_strides = "static_strides": One(I64_ARRAY_ATTR),
                }
                effect: Effect::Pure,
                syntax: Syntax::Custom { parse: $parse, print: $print },
                verify: $verify,
                result_name: mnemonic,
            }
        )*}
    };
}

windows! {
    /// A strided part of a buffer. The result may leave out dimensions of size 1.
    SubView = "memref.subview" of RANKED, parse_subview, print_subview, verify_subview;
    /// The same allocation with a new offset, sizes and strides.
    ReinterpretCast = "memref.reinterpret_cast" of MEMREF, parse_reinterpret, print_reinterpret, verify_reinterpret;
}

op! {
    /// The same buffer, with more or less of its shape and layout known statically.
    pub Cast = "memref.cast" {
        operands { source: One(MEMREF) }
        results { result: One(MEMREF) }
        effect: Effect::Pure,
        syntax: Syntax::Format(CAST),
        verify: verify_cast,
        result_name: mnemonic,
    }

    /// The same buffer, in another memory space.
    pub MemorySpaceCast = "memref.memory_space_cast" {
        operands { source: One(MEMREF) }
        results { result: One(MEMREF) }
        effect: Effect::Pure,
        syntax: Syntax::Format(CAST),
        verify: verify_space_cast,
        result_name: |_, _, _| Some("memspacecast".into()),
    }

    /// Reads a buffer of bytes, from an offset, as one of another shape and element type.
    pub View = "memref.view" {
        operands { source: One(RANKED), byte_shift: One(INDEX), sizes: Many(INDEX) }
        results { result: One(RANKED) }
        effect: Effect::Pure,
        syntax: Syntax::Format(
            "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)"
        ),
        verify: verify_view,
        result_name: mnemonic,
    }

    /// The same elements, in the shape that a second buffer holds.
    pub Reshape = "memref.reshape" {
        operands { source: One(MEMREF), shape: One(RANKED) }
        results { result: One(MEMREF) }
        effect: Effect::Read,
        syntax: Syntax::Format("$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"),
        verify: verify_reshape,
        result_name: mnemonic,
    }

    /// Merges each group of adjacent dimensions into one.
    pub CollapseShape = "memref.collapse_shape" {
        operands { source: One(RANKED) }
        results { result: One(RANKED) }
        attrs { groups = "reassociation": One(GROUPS) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$source $reassociation attr-dict `:` type($source) `into` type($result)"),
        verify: verify_collapse,
        result_name: mnemonic,
    }

    /// Splits each dimension into a group of adjacent ones.
    pub ExpandShape = "memref.expand_shape" {
        operands { source: One(RANKED), output_shape: Many(INDEX) }
        results { result: One(RANKED) }
        attrs {
            groups = "reassociation": One(GROUPS),
            static_output_shape = "static_output_shape": One(I64_ARRAY_ATTR),
        }
        effect: Effect::Pure,
        syntax: Syntax::Custom { parse: parse_expand, print: print_expand },
        verify: verify_expand,
        result_name: mnemonic,
    }

    /// The same buffer, with a promise that its address is a multiple of `alignment`.
    pub AssumeAlignment = "memref.assume_alignment" {
        operands { source: One(RANKED) }
        results { result: One(RANKED) }
        attrs { alignment = "alignment": One(ALIGNMENT) }
        traits: SAME_TYPE,
        effect: Effect::Pure,
        syntax: Syntax::Format("$source `,` $alignment attr-dict `:` type($source)"),
        result_name: |_, _, _| Some("assume_align".into()),
    }

    /// The address of a buffer's allocation.
    pub ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index" {
        operands { source: One(MEMREF) }
        results { result: One(INDEX) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$source `:` type($source) `->` type($result) attr-dict"),
        result_name: |_, _, _| Some("intptr".into()),
    }

    /// A buffer's allocation and offset, and then the size and the stride of each dimension.
    pub ExtractStridedMetadata = "memref.extract_strided_metadata" {
        operands { source: One(RANKED) }
        results { base: One(RANKED), offset: One(INDEX), sizes_and_strides: Many(INDEX) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$source `:` type($source) `->` type(results) attr-dict"),
        verify: verify_metadata,
        result_name: |op, ir, index| {
            let group = if index < 2 { index } else { 2 + usize::from(2 * index > op.result_count(ir)) };
            Some(["base_buffer", "offset", "sizes", "strides"][group].into())
        },
    }
}

fn mnemonic(op: Op, ir: &Ir, _: usize) -> Option<String> {
    op.def(ir).name.strip_prefix("memref.").map(String::from)
}

fn parse_subview<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, "$source")?;
    [OFFSETS, SIZES, STRIDES].iter().try_for_each(|list| list.parse(p, op, "[", "]"))?;
    p.attr_dict(op)?;
    p.format(op, CAST_TYPES)
}

fn print_subview(p: &mut OpPrinter, op: Op) {
    print_window(p, op, ["[", " [", " ["]);
}

fn parse_reinterpret<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    for (lead, list) in [
        ("$source `to` `offset` `:`", OFFSETS),
        ("`,` `sizes` `:`", SIZES),
        ("`,` `strides` `:`", STRIDES),
    ] {
        p.format(op, lead)?;
        list.parse(p, op, "[", "]")?;
    }
    p.attr_dict(op)?;
    p.format(op, CAST_TYPES)
}

fn print_reinterpret(p: &mut OpPrinter, op: Op) {
    print_window(p, op, [" to offset: [", ", sizes: [", ", strides: ["]);
}

fn print_window(p: &mut OpPrinter, op: Op, openings: [&str; 3]) {
    p.format(op, "$source");
    for (list, open) in [OFFSETS, SIZES, STRIDES].into_iter().zip(openings) {
        list.print(p, op, open, "]");
    }
    p.attr_dict(op, &[OFFSETS.key, SIZES.key, STRIDES.key]).format(op, CAST_TYPES);
}

const EXPAND_HEAD: &str = "$source $reassociation `output_shape`";

fn parse_expand<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, EXPAND_HEAD)?;
    OUTPUT_SHAPE.parse(p, op, "[", "]")?;
    p.attr_dict(op)?;
    p.format(op, RESHAPE_TYPES)
}

fn print_expand(p: &mut OpPrinter, op: Op) {
    OUTPUT_SHAPE.print(p.format(op, EXPAND_HEAD), op, " [", "]");
    p.attr_dict(op, &["reassociation", OUTPUT_SHAPE.key]).format(op, RESHAPE_TYPES);
}

fn source_and_result(op: Op, ir: &Ir) -> (Type, Type) {
    (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir))
}

/// Fails with `rule` unless it `holds`.
fn require(holds: bool, rule: &str, op: Op, ir: &Ir) -> Result<()> {
    if !holds {
        let (from, to) = source_and_result(op, ir);
        fail!(op.loc(ir), "`{}` cannot turn {from} into {to}: {rule}", op.def(ir).name);
    }
    Ok(())
}

/// Gives the types of the source and the result, which must hold alike.
fn alike_types(op: Op, ir: &Ir) -> Result<(Type, Type)> {
    let (from, to) = source_and_result(op, ir);
    require(hold_alike(from, to), "the element type and memory space must stay", op, ir)
        .map(|()| (from, to))
}

fn layouts_may_agree(a: &Strided, b: &Strided) -> bool {
    may_agree(&[a.offset], &[b.offset]) && may_agree(&a.strides, &b.strides)
}

fn verify_cast(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = alike_types(op, ir)?;
    require(
        from.memref_shape().or(to.memref_shape()).is_some(),
        "one of them must be ranked",
        op,
        ir,
    )?;
    require(layout::shapes_may_agree(from, to), "their shapes differ", op, ir)?;
    let (Some(mut before), Some(after)) = (strided(from), strided(to)) else { return Ok(()) };
    // No step is ever taken along a dimension of size 1.
    for (stride, pair) in before.strides.iter_mut().zip(sizes(from).into_iter().zip(sizes(to))) {
        *stride = stride.filter(|_| pair.0 != Some(1) && pair.1 != Some(1));
    }
    require(layouts_may_agree(&before, &after), "their layouts differ", op, ir)
}

fn verify_space_cast(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = source_and_result(op, ir);
    let rest = |ty: Type| (ty.element_or_self(), ty.memref_shape(), layout::layout(ty));
    require(rest(from) == rest(to), "only the memory space may change", op, ir)
}

fn verify_view(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = source_and_result(op, ir);
    let is_bytes = from.element_or_self() == Type::int(8) && sizes(from).len() == 1;
    require(is_bytes, "the source must be one dimension of i8", op, ir)?;
    require(is_row_major(from) && is_row_major(to), "neither may have a layout", op, ir)?;
    require(layout::space(from) == layout::space(to), "the memory space must stay", op, ir)?;
    verify_count(op, op.operand_count(ir) - 2, layout::dynamic_dimensions(to), "sizes", to, ir)
}

fn verify_reshape(op: Op, ir: &Ir) -> Result<()> {
    let ((from, to), shape) = (source_and_result(op, ir), op.operand(ir, 1).ty(ir));
    require(from.element_or_self() == to.element_or_self(), "the element type must stay", op, ir)?;
    require(is_row_major(from) && is_row_major(to), "neither may have a layout", op, ir)?;
    let holds_sizes =
        shape.element_or_self().is_index() || shape.element_or_self().int_width().is_some();
    let fits = matches!(*layout::shape(shape), [length] if to.memref_shape().is_none_or(|sizes| length == Some(sizes.len() as u64)));
    require(holds_sizes && fits, "the shape must be one integer for each dimension", op, ir)
}

fn verify_reinterpret(op: Op, ir: &Ir) -> Result<()> {
    let (_, to) = alike_types(op, ir)?;
    let rank = sizes(to).len();
    [(OFFSETS, 1), (SIZES, rank), (STRIDES, rank)]
        .iter()
        .try_for_each(|&(list, length)| list.verify(op, length, ir))?;
    // The type may say less than the lists, but not more.
    let restates = |stated: &[Extent], list: IndexList| {
        stated
            .iter()
            .zip(list.entries(op, ir))
            .all(|(&stated, given)| stated.is_none() || stated == given)
    };
    let has_layout = strided(to).is_none_or(|layout| {
        restates(&[layout.offset], OFFSETS) && restates(&layout.strides, STRIDES)
    });
    require(
        restates(&sizes(to), SIZES) && has_layout,
        "the result must have the given offset, sizes and strides",
        op,
        ir,
    )
}

fn verify_subview(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = alike_types(op, ir)?;
    let bounds = sizes(from);
    [OFFSETS, SIZES, STRIDES].iter().try_for_each(|list| list.verify(op, bounds.len(), ir))?;
    let [offsets, lengths, steps] = [OFFSETS, SIZES, STRIDES].map(|list| list.entries(op, ir));
    let is_inside = |dim: usize| {
        let last = || {
            Some(
                i128::from(offsets[dim]?)
                    + i128::from(lengths[dim]?.max(1) - 1) * i128::from(steps[dim]?),
            )
        };
        let mut reached = offsets[dim].map(i128::from).into_iter().chain(last());
        offsets[dim].into_iter().chain(lengths[dim]).all(|number| number >= 0)
            && reached.all(|index| bounds[dim].is_none_or(|bound| index < bound.into()))
    };
    require((0..bounds.len()).all(is_inside), "the part must lie inside the source", op, ir)?;

    require(
        kept_dimensions(op, ir).is_some(),
        "the result must have the sizes and strides of the part",
        op,
        ir,
    )?;
    let Some((before, after)) = strided(from).zip(strided(to)) else { return Ok(()) };
    let mut distances =
        offsets.iter().zip(&before.strides).map(|(&offset, &stride)| product(offset, stride));
    let offset = before
        .offset
        .and_then(|base| distances.try_fold(base, |sum, distance| sum.checked_add(distance?)));
    require(offset == after.offset, "the result must have the offset of the part", op, ir)
}

/// The dimensions of a subview's source that its result has; `None` unless all others have size 1.
pub(super) fn kept_dimensions(op: Op, ir: &Ir) -> Option<Vec<usize>> {
    let ((from, to), mut kept) = (source_and_result(op, ir), Vec::new());
    let (layouts, wanted) = (strided(from).zip(strided(to)), sizes(to));
    let parts = SIZES.entries(op, ir).into_iter().zip(STRIDES.entries(op, ir));
    for (dim, (length, step)) in parts.enumerate() {
        let has_stride = |(before, after): &(Strided, Strided)| {
            product(before.strides[dim], step) == after.strides[kept.len()]
        };
        if wanted.get(kept.len()) == Some(&length) && layouts.as_ref().is_none_or(has_stride) {
            kept.push(dim);
        } else if length != Some(1) {
            return None;
        }
    }
    (kept.len() == wanted.len()).then_some(kept)
}

pub(super) fn dimension_groups(attr: Attr) -> Option<Vec<Vec<usize>>> {
    let dimension =
        |attr: &Attr| attr.as_u64().filter(|_| (I64_ATTR.accepts)(*attr)).map(|dim| dim as usize);
    attr.as_array()?.iter().map(|group| group.as_array()?.iter().map(dimension).collect()).collect()
}

fn verify_collapse(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = alike_types(op, ir)?;
    let (groups, from_sizes) = (CollapseShape::wrap(op).groups(ir), sizes(from));
    verify_groups(op, groups, &from_sizes, &sizes(to), ir)?;
    let Some(source) = layout::strided(from) else { return Ok(()) };
    let may_be_contiguous = |group: &Vec<usize>| {
        // A dimension of size 1 may have any stride.
        let has_unit = group.iter().any(|&dim| from_sizes[dim] == Some(1));
        has_unit
            || group.windows(2).all(|pair| {
                let span = layout::product(source.strides[pair[1]], from_sizes[pair[1]]);
                may_agree(&[source.strides[pair[0]]], &[span])
            })
    };
    let groups = dimension_groups(groups).unwrap_or_default();
    require(
        layout::is_row_major(from) || groups.iter().all(may_be_contiguous),
        "each group must be contiguous",
        op,
        ir,
    )
}

fn verify_expand(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = alike_types(op, ir)?;
    verify_groups(op, ExpandShape::wrap(op).groups(ir), &sizes(to), &sizes(from), ir)?;
    OUTPUT_SHAPE.verify(op, sizes(to).len(), ir)?;
    require(
        may_agree(&OUTPUT_SHAPE.entries(op, ir), &sizes(to)),
        "the result must have the output shape",
        op,
        ir,
    )
}

fn verify_groups(
    op: Op,
    groups: Attr,
    expanded: &[Extent],
    collapsed: &[Extent],
    ir: &Ir,
) -> Result<()> {
    let groups = dimension_groups(groups).unwrap_or_default();
    let is_partition = match groups.len() {
        count if count != collapsed.len() => false,
        0 => expanded.iter().all(|&size| size == Some(1)),
        _ => {
            groups.iter().flatten().copied().eq(0..expanded.len())
                && groups.iter().all(|group| !group.is_empty())
        }
    };
    require(is_partition, "the groups must list each dimension once, in order", op, ir)?;
    let size = |group: &Vec<usize>| {
        group.iter().try_fold(1i64, |size, &dim| size.checked_mul(expanded[dim]?))
    };
    require(
        groups.iter().map(size).eq(collapsed.iter().copied()),
        "each group must keep its number of elements",
        op,
        ir,
    )
}

fn verify_metadata(op: Op, ir: &Ir) -> Result<()> {
    let source = op.operand(ir, 0).ty(ir);
    let (element, space) = (source.element_or_self(), layout::space(source));
    let mut expected = vec![Type::index(); 2 + 2 * sizes(source).len()];
    expected[0] = Type::new(TypeKind::MemRef { shape: Vec::new(), element, layout: None, space });
    expect_types(ir, op, "results", &op.results(ir), &expected, "its source")
}
