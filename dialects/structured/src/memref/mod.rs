//! Buffers with a shape.

mod layout;
mod reindexing;
mod transfer;
mod view;

pub use reindexing::Reindexing;
pub use transfer::*;
pub use view::*;
use weftc_core::{
    Attr, AttrKind, Effect, Ir, Map, Name, Op, OpView, Result, Type, TypeKind,
    declare::{AttrConstraint, Spelling, Syntax, TypeConstraint, TypeRule, constraints::*},
    expect_types, fail, op,
    text::{OpParser, OpPrinter, OpState, RegionStyle},
};

use crate::{
    func::lookup,
    regions::{only_block, verify_arguments, verify_yield},
};

const MEMREF: TypeConstraint = TypeConstraint::new("a memref", Type::is_memref);
const RANKED: TypeConstraint =
    TypeConstraint::new("a ranked memref", |ty| ty.memref_shape().is_some());
const STATIC: TypeConstraint = TypeConstraint::new("a memref of static shape", has_static_shape);
const STATIC_TYPE_ATTR: AttrConstraint =
    AttrConstraint::new("a memref type of static shape", |attr| {
        attr.as_type().is_some_and(has_static_shape)
    });
const ALIGNMENT: AttrConstraint = AttrConstraint::new("an i64 power of two", |attr| {
    (I64_ATTR.accepts)(attr) && is_power_of_two(attr)
});

const ATOMIC_KINDS: &[&str] = &[
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf",
    "mins", "minu", "mulf", "muli", "ori", "xori",
];
const ATOMIC_KIND: AttrConstraint = AttrConstraint::new("an i64 from 0 to 15", |attr| {
    (I64_ATTR.accepts)(attr) && attr.as_u64().is_some_and(|kind| kind < ATOMIC_KINDS.len() as u64)
})
.spelled(Spelling::Enum { words: ATOMIC_KINDS, width: 64 });
const NUMBER: TypeConstraint = TypeConstraint::new("a signless integer or a float", |ty| {
    ty.int_width().is_some() || ty.float_kind().is_some()
});

fn has_static_shape(ty: Type) -> bool {
    ty.memref_shape().is_some_and(|shape| shape.iter().all(Option::is_some))
}

fn is_power_of_two(attr: Attr) -> bool {
    attr.as_u64().is_some_and(u64::is_power_of_two)
}

macro_rules! allocations {
    ($($(#[doc = $doc:expr])* $view:ident = $name:literal as $result:literal;)*) => {
        op! {$(
            $(#[doc = $doc])*
            pub $view = $name {
                operands { dynamic_sizes: Many(INDEX), symbols: Many(INDEX) }
                results { result: One(RANKED) }
                attrs { alignment = "alignment": Optional(ALIGNMENT) }
                effect: Effect::Allocate,
                syntax: Syntax::Format(
                    "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($result)"
                ),
                verify: verify_allocation,
                result_name: |_, _, _| Some($result.into()),
            }
        )*}
    };
}

allocations! {
    /// Allocates a buffer on the heap.
    Alloc = "memref.alloc" as "alloc";
    /// Allocates a buffer that lives until its function returns.
    Alloca = "memref.alloca" as "alloca";
}

op! {
    /// Frees a buffer from `memref.alloc`.
    pub Dealloc = "memref.dealloc" {
        operands { memref: One(MEMREF) }
        syntax: Syntax::Format("$memref attr-dict `:` type($memref)"),
    }

    /// Resizes a buffer of one dimension, and keeps its elements.
    pub Realloc = "memref.realloc" {
        operands { source: One(RANKED), size: Optional(INDEX) }
        results { result: One(RANKED) }
        attrs { alignment = "alignment": Optional(ALIGNMENT) }
        syntax: Syntax::Format("$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)"),
        verify: verify_realloc,
    }

    /// Runs its region, and then frees what `memref.alloca` allocated there.
    pub AllocaScope = "memref.alloca_scope" {
        results { results: Many(ANY) }
        regions { body }
        traits: SINGLE_BLOCK,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: parse_scope, print: print_scope },
        verify: verify_scope,
    }

    /// Gives the results of `memref.alloca_scope`.
    pub AllocaScopeReturn = "memref.alloca_scope.return" {
        operands { values: Many(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict ($values^ `:` type($values))?"),
        parents: &["memref.alloca_scope"],
    }

    /// Combines a value into one element atomically, and gives what the element held.
    pub AtomicRMW = "memref.atomic_rmw" {
        operands { value: One(NUMBER), memref: One(RANKED), indices: Many(INDEX) }
        results { result: One(NUMBER) }
        attrs { kind = "kind": One(ATOMIC_KIND) }
        syntax: Syntax::Format(
            "$kind $value `,` $memref `[` $indices `]` attr-dict
             `:` `(` type($value) `,` type($memref) `)` `->` type($result)"
        ),
        verify: verify_atomic,
        type_rules: &[
            TypeRule::derived("value", "memref", Type::element_or_self),
            TypeRule::same("result", "value"),
        ],
    }

    /// Reads one element.
    pub Load = "memref.load" {
        operands { memref: One(RANKED), indices: Many(INDEX) }
        results { result: One(ANY) }
        attrs {
            nontemporal = "nontemporal": Optional(BOOL_ATTR),
            alignment = "alignment": Optional(ALIGNMENT),
        }
        effect: Effect::Read,
        syntax: Syntax::Format("$memref `[` $indices `]` attr-dict `:` type($memref)"),
        verify: |op, ir| verify_indices(op, 0, ir),
        type_rules: &[TypeRule::derived("result", "memref", Type::element_or_self)],
    }

    /// Writes one element.
    pub Store = "memref.store" {
        operands { value: One(ANY), memref: One(RANKED), indices: Many(INDEX) }
        attrs {
            nontemporal = "nontemporal": Optional(BOOL_ATTR),
            alignment = "alignment": Optional(ALIGNMENT),
        }
        effect: Effect::Write,
        syntax: Syntax::Format("$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"),
        verify: |op, ir| verify_indices(op, 1, ir),
        type_rules: &[TypeRule::derived("value", "memref", Type::element_or_self)],
    }

    /// Copies every element to a buffer of the same shape.
    pub Copy = "memref.copy" {
        operands { source: One(MEMREF), target: One(MEMREF) }
        syntax: Syntax::Format("$source `,` $target attr-dict `:` type($source) `to` type($target)"),
        verify: verify_copy,
    }

    /// The size of one dimension.
    pub Dim = "memref.dim" {
        operands { source: One(MEMREF), index: One(INDEX) }
        results { result: One(INDEX) }
        effect: Effect::MayTrap,
        syntax: Syntax::Format("attr-dict $source `,` $index `:` type($source)"),
        verify: verify_dim,
        result_name: |_, _, _| Some("dim".into()),
    }

    /// The number of dimensions.
    pub Rank = "memref.rank" {
        operands { memref: One(MEMREF) }
        results { result: One(INDEX) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$memref attr-dict `:` type($memref)"),
    }

    /// A global buffer. Without an initial value it is defined elsewhere; with `unit`, it starts
    /// uninitialized.
    pub Global = "memref.global" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            visibility = "sym_visibility": Optional(STRING_ATTR),
            memref_type = "type": One(STATIC_TYPE_ATTR),
            initial_value = "initial_value": Optional(ANY_ATTR),
            constant = "constant": Optional(UNIT_ATTR),
            alignment = "alignment": Optional(ALIGNMENT),
        }
        traits: SYMBOL,
        syntax: Syntax::Custom { parse: parse_global, print: print_global },
        verify: verify_global,
    }

    /// The buffer of a `memref.global`.
    pub GetGlobal = "memref.get_global" {
        results { result: One(STATIC) }
        attrs { name = "name": One(SYMBOL_ATTR) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$name `:` type($result) attr-dict"),
        verify_symbols: verify_get_global,
    }
}

fn verify_allocation(op: Op, ir: &Ir) -> Result<()> {
    let ty = op.result(ir, 0).ty(ir);
    verify_count(
        op,
        op.operand_range(ir, 0).len(),
        layout::dynamic_dimensions(ty),
        "sizes",
        ty,
        ir,
    )?;
    verify_count(op, op.operand_range(ir, 1).len(), layout::symbol_count(ty), "symbols", ty, ir)
}

fn verify_count(
    op: Op,
    actual: usize,
    expected: usize,
    what: &str,
    ty: Type,
    ir: &Ir,
) -> Result<()> {
    if actual != expected {
        fail!(op.loc(ir), "`{}` has {actual} {what}, but {ty} needs {expected}", op.def(ir).name);
    }
    Ok(())
}

/// For an op whose last operands are a memref, at `position`, and its indices.
fn verify_indices(op: Op, position: usize, ir: &Ir) -> Result<()> {
    let ty = op.operand(ir, position).ty(ir);
    verify_count(
        op,
        op.operand_count(ir) - position - 1,
        layout::shape(ty).len(),
        "indices",
        ty,
        ir,
    )
}

fn verify_realloc(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.result(ir, 0).ty(ir));
    let is_plain = |ty| layout::shape(ty).len() == 1 && layout::is_row_major(ty);
    if !(is_plain(from) && is_plain(to) && layout::hold_alike(from, to)) {
        fail!(
            op.loc(ir),
            "`memref.realloc` may change only the size of one dimension, not {from} to {to}"
        );
    }
    verify_count(op, op.operand_count(ir) - 1, layout::dynamic_dimensions(to), "sizes", to, ir)
}

fn verify_atomic(op: Op, ir: &Ir) -> Result<()> {
    let atomic = AtomicRMW::wrap(op);
    let (kind, ty) =
        (ATOMIC_KINDS[atomic.kind(ir).as_u64().unwrap_or(0) as usize], atomic.value(ir).ty(ir));
    if kind != "assign" && kind.ends_with('f') != ty.float_kind().is_some() {
        fail!(op.loc(ir), "`memref.atomic_rmw {kind}` does not apply to {ty}");
    }
    verify_indices(op, 1, ir)
}

fn verify_copy(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (op.operand(ir, 0).ty(ir), op.operand(ir, 1).ty(ir));
    if from.element_or_self() != to.element_or_self() || !layout::shapes_may_agree(from, to) {
        fail!(
            op.loc(ir),
            "`memref.copy` needs one shape and element type, but has {from} and {to}"
        );
    }
    Ok(())
}

fn verify_dim(op: Op, ir: &Ir) -> Result<()> {
    if op.operand(ir, 0).ty(ir).memref_shape().is_some_and(<[_]>::is_empty) {
        fail!(op.loc(ir), "`memref.dim` needs a memref that has dimensions");
    }
    Ok(())
}

fn parse_scope<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    op.types("results", p.arrow_types()?);
    let mut body = p.region(op, &[])?;
    p.ensure_terminator(op, &mut body, AllocaScopeReturn::build());
    op.region(body);
    p.attr_dict(op)
}

fn print_scope(p: &mut OpPrinter, op: Op) {
    let (results, body) = (op.results(p.ir), op.region(p.ir, 0));
    p.str(" ");
    if !results.is_empty() {
        p.str(" -> (").types_of(&results).str(")");
    }
    p.str(" ").region(body, RegionStyle::NoEntryLabelOrBareTerminator).attr_dict(op, &[]);
}

fn verify_scope(op: Op, ir: &Ir) -> Result<()> {
    let block = only_block(op.region(ir, 0), ir);
    verify_arguments(op, block, &[], "a scope", ir)?;
    verify_yield::<AllocaScopeReturn>(op, block, ir)
}

const GLOBAL_HEAD: &str = "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` $type";

/// The type that the elements of a global of type `memref` have.
fn contents_type(memref: Type) -> Type {
    let (shape, element) = (layout::shape(memref).to_vec(), memref.element_or_self());
    Type::new(TypeKind::Tensor { shape, element, encoding: None })
}

fn parse_global<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, GLOBAL_HEAD)?;
    let Some(ty) = op.get("type").and_then(Attr::as_type).filter(|&ty| has_static_shape(ty)) else {
        fail!(op.loc(), "`memref.global` needs a memref type of static shape");
    };
    if p.eat("=") {
        let value =
            if p.eat("uninitialized") { Attr::unit() } else { p.elements_of(contents_type(ty))? };
        op.attr("initial_value", value);
    }
    p.attr_dict(op)
}

fn print_global(p: &mut OpPrinter, op: Op) {
    let value = Global::wrap(op).initial_value(p.ir);
    p.format(op, GLOBAL_HEAD);
    match value {
        Some(value) if value == Attr::unit() => _ = p.str(" = uninitialized"),
        Some(value) => _ = p.str(" = ").untyped_attr(value),
        None => {}
    }
    p.attr_dict(op, &["sym_visibility", "constant", "sym_name", "type", "initial_value"]);
}

fn verify_global(op: Op, ir: &Ir) -> Result<()> {
    let global = Global::wrap(op);
    let Some(value) = global.initial_value(ir).filter(|value| *value.kind() != AttrKind::Unit)
    else {
        return Ok(());
    };
    let expected = contents_type(global.ty(ir));
    let contents = |ty: Type| (ty.static_shape(), ty.element_or_self());
    if value.value_type().map(contents) != Some(contents(expected)) {
        fail!(
            op.loc(ir),
            "the initial value of `memref.global` must be `unit` or elements of {expected}"
        );
    }
    Ok(())
}

fn verify_get_global(op: Op, ir: &Ir, symbols: &Map<Name, Op>) -> Result<()> {
    let global: Global = lookup(op, "name", symbols, ir)?;
    expect_types(ir, op, "results", &op.results(ir), &[global.ty(ir)], "the global")
}

impl Global {
    fn ty(self, ir: &Ir) -> Type {
        self.memref_type(ir).as_type().expect("the verifier requires a memref type")
    }
}
