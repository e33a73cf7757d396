//! Buffers with a shape.

use weftc_core::{
    Attr, Effect, Type,
    declare::{AttrConstraint, Syntax, TypeConstraint, TypeRule, constraints::*},
    op,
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
        type_rules: &[TypeRule::derived("value", "memref", Type::element_or_self)],
    }

    /// Copies every element to a buffer of the same shape.
    pub Copy = "memref.copy" {
        operands { source: One(MEMREF), target: One(MEMREF) }
        syntax: Syntax::Format("$source `,` $target attr-dict `:` type($source) `to` type($target)"),
    }

    /// The size of one dimension.
    pub Dim = "memref.dim" {
        operands { source: One(MEMREF), index: One(INDEX) }
        results { result: One(INDEX) }
        effect: Effect::MayTrap,
        syntax: Syntax::Format("attr-dict $source `,` $index `:` type($source)"),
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
    }

    /// The buffer of a `memref.global`.
    pub GetGlobal = "memref.get_global" {
        results { result: One(STATIC) }
        attrs { name = "name": One(SYMBOL_ATTR) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$name `:` type($result) attr-dict"),
    }
}
