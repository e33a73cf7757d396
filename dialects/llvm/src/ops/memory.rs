//! Addresses, loads, stores and atomics.

use weftc_core::{Attr, Diagnostic, Effect, Ir, Op, Result, Type, Value, op};

use super::{operand_type, require};
use crate::{ArrayType, DataLayout, StructType, constraints::*, keywords, syntax};

/// Declares an op that touches memory, with the attributes of alias analysis after its own.
macro_rules! access {
    ($(
        $(#[doc = $doc:expr])*
        pub $view:ident = $name:literal {
            operands $operands:tt results $results:tt attrs { $($attrs:tt)* } $($rest:tt)*
        }
    )*) => {weftc_core::op! {$(
        $(#[doc = $doc])*
        pub $view = $name {
            operands $operands
            results $results
            attrs {
                $($attrs)*
                access_groups = "access_groups": Optional(ARRAY_ATTR),
                alias_scopes = "alias_scopes": Optional(ARRAY_ATTR),
                noalias_scopes = "noalias_scopes": Optional(ARRAY_ATTR),
                tbaa = "tbaa": Optional(ARRAY_ATTR),
            }
            $($rest)*
        }
    )*}};
}
pub(super) use access;

op! {
    /// Reserves `array_size` elements on the stack, until the function returns.
    pub Alloca = "llvm.alloca" {
        operands { array_size: One(INT) }
        results { res: One(PTR) }
        attrs {
            alignment = "alignment": Optional(I64_ATTR),
            elem_type = "elem_type": One(VALUE_TYPE),
            inalloca = "inalloca": Optional(UNIT_ATTR),
        }
        effect: Effect::Allocate,
        syntax: Format("(`inalloca` $inalloca^)? $array_size `x` $elem_type attr-dict `:` functional-type(operands, results)"),
    }

    /// Computes the address of an element or field, without touching memory.
    pub Gep = "llvm.getelementptr" {
        operands { base: One(PTRS), dynamic_indices: Many(INTS) }
        results { res: One(PTRS) }
        attrs {
            raw_constant_indices = "rawConstantIndices": One(I32_ARRAY_ATTR),
            elem_type = "elem_type": One(LLVM_TYPE),
            no_wrap_flags = "noWrapFlags": Optional(NO_WRAP),
        }
        effect: Effect::Pure,
        syntax: syntax::value::ADDRESS,
        verify: verify_gep,
    }

    /// Orders the accesses before it with those after it.
    pub Fence = "llvm.fence" {
        attrs { ordering = "ordering": One(ORDERING), syncscope = "syncscope": Optional(STRING_ATTR) }
        syntax: Format("(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict"),
        verify: |op, ir| verify_ordering(op, ir, "ordering", &["not_atomic", "unordered", "monotonic"]),
    }

    /// Takes the next argument from a `va_list`.
    pub VaArg = "llvm.va_arg" {
        operands { arg: One(PTR) }
        results { res: One(VALUE) }
        syntax: Format("$arg attr-dict `:` functional-type($arg, $res)"),
    }
}

access! {
    /// Reads memory.
    pub Load = "llvm.load" {
        operands { addr: One(PTR) }
        results { res: One(VALUE) }
        attrs {
            alignment = "alignment": Optional(I64_ATTR),
            is_volatile = "volatile_": Optional(UNIT_ATTR),
            nontemporal = "nontemporal": Optional(UNIT_ATTR),
            invariant = "invariant": Optional(UNIT_ATTR),
            invariant_group = "invariantGroup": Optional(UNIT_ATTR),
            ordering = "ordering": Optional(or_first(ORDERING)),
            syncscope = "syncscope": Optional(STRING_ATTR),
            dereferenceable = "dereferenceable": Optional(stripped!("llvm.dereferenceable")),
        }
        effect: Effect::Read,
        syntax: Format("(`volatile` $volatile_^)? $addr (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?
            (`invariant` $invariant^)? (`invariant_group` $invariantGroup^)?
            (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($addr) `->` type($res)"),
        verify: |op, ir| verify_access(op, ir, op.result(ir, 0), "release"),
    }

    /// Writes memory.
    pub Store = "llvm.store" {
        operands { value: One(VALUE), addr: One(PTR) }
        results {}
        attrs {
            alignment = "alignment": Optional(I64_ATTR),
            is_volatile = "volatile_": Optional(UNIT_ATTR),
            nontemporal = "nontemporal": Optional(UNIT_ATTR),
            invariant_group = "invariantGroup": Optional(UNIT_ATTR),
            ordering = "ordering": Optional(or_first(ORDERING)),
            syncscope = "syncscope": Optional(STRING_ATTR),
        }
        effect: Effect::Write,
        syntax: Format("(`volatile` $volatile_^)? $value `,` $addr
            (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?
            (`invariant_group` $invariantGroup^)? attr-dict `:` type($value) `,` type($addr)"),
        verify: |op, ir| verify_access(op, ir, op.operand(ir, 0), "acquire"),
    }

    /// Updates memory in one step, and gives the old value.
    pub AtomicRmw = "llvm.atomicrmw" {
        operands { ptr: One(PTR), val: One(NON_AGGREGATE) }
        results { res: One(NON_AGGREGATE) }
        attrs {
            bin_op = "bin_op": One(ATOMIC_OPERATION),
            ordering = "ordering": One(ORDERING),
            syncscope = "syncscope": Optional(STRING_ATTR),
            alignment = "alignment": Optional(I64_ATTR),
            is_volatile = "volatile_": Optional(UNIT_ATTR),
        }
        syntax: Format("(`volatile` $volatile_^)? $bin_op $ptr `,` $val
            (`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict `:` type($ptr) `,` type($val)"),
        verify: verify_update,
        type_rules: &[TypeRule::same("res", "val")],
    }

    /// Stores `val` if memory holds `cmp`. It gives the old value, and whether it stored.
    pub AtomicCmpXchg = "llvm.cmpxchg" {
        operands { ptr: One(PTR), cmp: One(INTS_OR_PTRS), val: One(INTS_OR_PTRS) }
        results { res: One(AGGREGATE) }
        attrs {
            success_ordering = "success_ordering": One(ORDERING),
            failure_ordering = "failure_ordering": One(ORDERING),
            syncscope = "syncscope": Optional(STRING_ATTR),
            alignment = "alignment": Optional(I64_ATTR),
            is_weak = "weak": Optional(UNIT_ATTR),
            is_volatile = "volatile_": Optional(UNIT_ATTR),
        }
        syntax: Format("(`weak` $weak^)? (`volatile` $volatile_^)? $ptr `,` $cmp `,` $val
            (`syncscope` `(` $syncscope^ `)`)? $success_ordering $failure_ordering
            attr-dict `:` type($ptr) `,` type($val)"),
        verify: verify_exchange,
        type_rules: &[
            TypeRule::same("cmp", "val"),
            TypeRule::derived("res", "val", |ty| StructType::literal(&[ty, Type::bool()])),
        ],
    }
}

/// Whether a load, a store or a memory intrinsic is volatile or atomic. Such an op has more
/// effects than its declaration states: it may not be removed, merged or reordered.
pub fn is_volatile_or_atomic(ir: &Ir, op: Op) -> bool {
    let is_set = |key| op.attr(ir, key).is_some_and(|attr| attr.as_int() != Some(0));
    is_set("volatile_") || is_set("isVolatile") || is_set("ordering")
}

impl Alloca {
    pub fn element_type(self, ir: &Ir) -> Type {
        self.elem_type(ir).as_type().expect("the verifier requires a type")
    }
}

/// One index of a [`Gep`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum GepIndex {
    Constant(i64),
    Dynamic(Value),
}

impl Gep {
    /// Stands in `rawConstantIndices` for the next operand.
    pub const DYNAMIC: i64 = i32::MIN as i64;
    /// The bits of `noWrapFlags`. `INBOUNDS` includes `NUSW`.
    pub const INBOUNDS: u64 = 3;
    pub const NUSW: u64 = 2;
    pub const NUW: u64 = 4;

    pub fn element_type(self, ir: &Ir) -> Type {
        self.elem_type(ir).as_type().expect("the verifier requires a type")
    }

    /// Where the chain of `getelementptr`s that gives `pointer` starts.
    pub fn origin_of(ir: &Ir, mut pointer: Value) -> Value {
        while let Some(gep) = pointer.defined_by::<Self>(ir) {
            pointer = gep.operand(ir, 0);
        }
        pointer
    }

    pub(crate) fn indices(self, ir: &Ir) -> Vec<GepIndex> {
        let mut operands = self.dynamic_indices(ir).into_iter();
        let raw = self.raw_constant_indices(ir).as_int_array().unwrap_or_default();
        let index = |&raw| match raw {
            Self::DYNAMIC => operands.next().map(GepIndex::Dynamic),
            _ => Some(GepIndex::Constant(raw)),
        };
        raw.iter().filter_map(index).collect()
    }

    /// The distance from `base`: constant bytes, and for each other index its bytes per step.
    /// An index that is narrower than a pointer is sign-extended.
    pub fn offsets(self, ir: &Ir, layout: &DataLayout) -> Result<(i64, Vec<(Value, i64)>)> {
        let unsized_type = |ty| Diagnostic::error(self.loc(ir), format!("{ty} has no size"));
        let (mut bytes, mut steps) = (0i64, Vec::new());
        let mut ty = self.element_type(ir);
        for (position, index) in self.indices(ir).into_iter().enumerate() {
            let outer = ty;
            if position > 0 {
                ty = step_into(outer, index).ok_or_else(|| unsized_type(outer))?;
            }
            let constant = match index {
                GepIndex::Constant(constant) => Ok(constant),
                GepIndex::Dynamic(value) => signed_constant(ir, value).ok_or(value),
            };
            if let (1.., Some(_), Ok(field)) = (position, StructType::of(outer), constant) {
                let offset = layout.field_offset(outer, field as usize);
                bytes = bytes.wrapping_add_unsigned(offset.ok_or_else(|| unsized_type(outer))?);
                continue;
            }
            let size = layout.size(ty).ok_or_else(|| unsized_type(ty))? as i64;
            match constant {
                Ok(count) => bytes = bytes.wrapping_add(count.wrapping_mul(size)),
                Err(value) => steps.push((value, size)),
            }
        }
        Ok((bytes, steps))
    }
}

fn signed_constant(ir: &Ir, value: Value) -> Option<i64> {
    Some(value.ty(ir).scalar()?.sign_extend(value.constant_int(ir)? as u64))
}

fn step_into(ty: Type, index: GepIndex) -> Option<Type> {
    match (StructType::of(ty), index) {
        (Some(structure), GepIndex::Constant(field)) => structure.field(field.try_into().ok()?),
        (Some(_), GepIndex::Dynamic(_)) => None,
        _ if is_vector(ty) => Some(lane(ty)),
        _ => ArrayType::of(ty).map(|array| array.element),
    }
}

fn verify_gep(op: Op, ir: &Ir) -> Result<()> {
    let gep = Gep(op);
    let raw = gep.raw_constant_indices(ir).as_int_array().unwrap_or_default();
    let dynamic = raw.iter().filter(|&&index| index == Gep::DYNAMIC).count();
    let matches = dynamic + 1 == op.operand_count(ir);
    require!(
        op,
        ir,
        matches,
        "expected as many dynamic indices as specified in 'rawConstantIndices'"
    );
    let mut ty = gep.element_type(ir);
    for (position, index) in gep.indices(ir).into_iter().enumerate().skip(1) {
        let inner = step_into(ty, index);
        require!(op, ir, inner.is_some(), "index {position} selects no member of {ty}");
        ty = inner.unwrap_or(ty);
    }
    Ok(())
}

fn verify_ordering(op: Op, ir: &Ir, key: &str, refused: &[&str]) -> Result<()> {
    let word = op.attr(ir, key).and_then(|attr| keywords::ORDERING.word(attr)).unwrap_or_default();
    require!(op, ir, !refused.contains(&word), "cannot have the ordering `{word}`");
    Ok(())
}

fn verify_access(op: Op, ir: &Ir, value: Value, refused: &str) -> Result<()> {
    if op.attr(ir, "ordering").and_then(Attr::as_int).unwrap_or(0) == 0 {
        require!(op, ir, op.attr(ir, "syncscope").is_none(), "has a syncscope but is not atomic");
        return Ok(());
    }
    let ty = value.ty(ir);
    require!(op, ir, !is_aggregate(ty), "cannot access {ty} atomically");
    require!(op, ir, op.attr(ir, "alignment").is_some(), "needs an alignment to be atomic");
    verify_ordering(op, ir, "ordering", &[refused, "acq_rel"])
}

fn verify_update(op: Op, ir: &Ir) -> Result<()> {
    let ty = operand_type(op, ir, 1);
    let operation = keywords::ATOMIC_OPERATION.word(AtomicRmw(op).bin_op(ir)).unwrap_or_default();
    let fits = operation == "xchg" || operation.starts_with('f') == lane(ty).float_kind().is_some();
    require!(op, ir, fits, "`{operation}` does not apply to {ty}");
    verify_ordering(op, ir, "ordering", &["not_atomic", "unordered"])
}

fn verify_exchange(op: Op, ir: &Ir) -> Result<()> {
    verify_ordering(op, ir, "success_ordering", &["not_atomic", "unordered"])?;
    verify_ordering(op, ir, "failure_ordering", &["not_atomic", "unordered", "release", "acq_rel"])
}
