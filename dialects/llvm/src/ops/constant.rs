//! Constants and the addresses of symbols.

use weftc_core::{Attr, AttrKind, Effect, Ir, Map, Name, Op, Result, Type, op};

use super::{math::family, referent, require, result_type};
use crate::{ArrayType, Global, address_space, constraints::*, fixed_vector, member_type};

op! {
    /// A number, a string, or an array, vector or struct of numbers.
    pub Constant = "llvm.mlir.constant" {
        results { res: One(VALUE) }
        attrs { value = "value": One(ANY_ATTR) }
        traits: CONSTANT,
        effect: Effect::Pure,
        syntax: Format("`(` $value `)` attr-dict `:` type($res)"),
        verify: verify_constant,
    }

    /// The address of a global, a function or an alias.
    pub AddressOf = "llvm.mlir.addressof" {
        results { res: One(PTR) }
        attrs { global_name = "global_name": One(SYMBOL_ATTR) }
        effect: Effect::Pure,
        syntax: Format("$global_name attr-dict `:` type($res)"),
        verify_symbols: verify_address,
    }

    /// A function that acts as the named one and lies in this shared object.
    pub DsoLocalEquivalent = "llvm.dso_local_equivalent" {
        results { res: One(PTR) }
        attrs { function_name = "function_name": One(SYMBOL_ATTR) }
        effect: Effect::Pure,
        syntax: Format("$function_name attr-dict `:` type($res)"),
        verify_symbols: |op, ir, symbols| referent(op, ir, symbols, DsoLocalEquivalent(op).function_name(ir)).map(drop),
    }

    /// The address of the block that holds the matching `llvm.blocktag`.
    pub BlockAddress = "llvm.blockaddress" {
        results { res: One(PTR) }
        attrs { block_addr = "block_addr": One(stripped!("llvm.blockaddress")) }
        effect: Effect::Pure,
        syntax: Format("$block_addr attr-dict `:` type($res)"),
    }

    /// The empty token.
    pub NoneToken = "llvm.mlir.none" {
        results { res: One(TOKEN) }
        effect: Effect::Pure,
        syntax: Format("attr-dict `:` type($res)"),
    }

    /// Names its block, for `llvm.blockaddress`.
    pub BlockTag = "llvm.blocktag" {
        attrs { tag = "tag": One(stripped!("llvm.blocktag")) }
        syntax: Format("$tag attr-dict"),
    }
}

family! {
    { results { res: One(VALUE) } effect: Effect::Pure, syntax: Format("attr-dict `:` type($res)"), }
    /// The value whose bits are all zero, such as the null pointer.
    Zero = "llvm.mlir.zero";
    /// A value that may differ at each use.
    Undef = "llvm.mlir.undef";
    /// The result of an operation that broke its promise.
    Poison = "llvm.mlir.poison";
}

impl AddressOf {
    pub fn symbol(self, ir: &Ir) -> Name {
        self.global_name(ir).as_symbol().expect("the verifier requires a symbol")
    }
}

fn verify_address(op: Op, ir: &Ir, symbols: &Map<Name, Op>) -> Result<()> {
    let target = referent(op, ir, symbols, AddressOf(op).global_name(ir))?;
    let space = target.attr(ir, "addr_space").and_then(Attr::as_u64).unwrap_or(0) as u32;
    let fits = !target.is::<Global>(ir) || address_space(result_type(op, ir)) == Some(space);
    require!(op, ir, fits, "must point into address space {space}, as its global does");
    Ok(())
}

fn verify_constant(op: Op, ir: &Ir) -> Result<()> {
    let (value, ty) = (Constant(op).value(ir), result_type(op, ir));
    require!(op, ir, spells_value_of(value, ty), "value is no constant of type {ty}");
    Ok(())
}

/// Whether `attr` can be the value of a constant or global of type `ty`.
pub(super) fn spells_value_of(attr: Attr, ty: Type) -> bool {
    match attr.kind() {
        AttrKind::Integer { .. } | AttrKind::WideInteger { .. } => ty.int_width().is_some(),
        AttrKind::Float { ty: own, .. } => {
            *own == ty || ty.int_width() == own.float_kind().map(|kind| kind.width())
        }
        AttrKind::String(bytes) => ty == ArrayType::get(bytes.len() as u64, Type::int(8)),
        AttrKind::DenseElements { ty: shaped, .. } => {
            let count = shaped.element_count();
            let (own_count, leaf) = leaves(ty);
            let element = shaped.element_or_self();
            let same_leaf = leaf == element || element.is_index() && leaf.int_width().is_some();
            leaf != ty && same_leaf && own_count.is_none_or(|own| Some(own) == count)
        }
        AttrKind::Array(items) => {
            let member = |index: usize| member_type(ty, &[index as i64]);
            let fits = |(index, &item)| member(index).is_some_and(|ty| spells_value_of(item, ty));
            is_aggregate(ty) && member(items.len()).is_none() && items.iter().enumerate().all(fits)
        }
        _ => ["llvm.zero", "llvm.undef", "llvm.poison"].iter().any(|name| is_named(attr, name)),
    }
}

/// The number and type of the scalars in nested arrays and vectors. A scalable vector has no number.
fn leaves(ty: Type) -> (Option<u64>, Type) {
    let array = ArrayType::of(ty).map(|array| (array.length, array.element));
    match array.or_else(|| fixed_vector(ty)) {
        Some((length, element)) => {
            let (count, leaf) = leaves(element);
            (count.map(|count| count.saturating_mul(length)), leaf)
        }
        None if is_vector(ty) => (None, lane(ty)),
        None => (Some(1), ty),
    }
}
