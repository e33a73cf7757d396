//! The intrinsics that move the lanes of vectors.

use weftc_core::{Effect, Ir, Op, Result, Type, op};

use super::{operand_type, require, result_type};
use crate::constraints::*;

op! {
    /// Reads the lanes that `mask` selects.
    pub MaskedLoad = "llvm.intr.masked.load" {
        operands { data: One(PTR), mask: One(MASK), pass_thru: Optional(VECTOR) }
        results { res: One(VECTOR) }
        attrs { alignment = "alignment": One(I32_ATTR), nontemporal = "nontemporal": Optional(UNIT_ATTR) }
        effect: Effect::Read,
        syntax: Format("$data `,` $mask (`,` $pass_thru^)? attr-dict `:` functional-type(operands, results)"),
    }

    /// Writes the lanes that `mask` selects.
    pub MaskedStore = "llvm.intr.masked.store" {
        operands { value: One(VECTOR), data: One(PTR), mask: One(MASK) }
        attrs { alignment = "alignment": One(I32_ATTR) }
        effect: Effect::Write,
        syntax: Format("$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)"),
    }

    /// Reads each lane that `mask` selects from its own address.
    pub MaskedGather = "llvm.intr.masked.gather" {
        operands { ptrs: One(PTRS), mask: One(MASK), pass_thru: Optional(VECTOR) }
        results { res: One(VECTOR) }
        attrs { alignment = "alignment": One(I32_ATTR) }
        effect: Effect::Read,
        syntax: Format("$ptrs `,` $mask (`,` $pass_thru^)? attr-dict `:` functional-type(operands, results)"),
        verify: |op, ir| verify_addresses(op, ir, 0, result_type(op, ir)),
    }

    /// Writes each lane that `mask` selects to its own address.
    pub MaskedScatter = "llvm.intr.masked.scatter" {
        operands { value: One(VECTOR), ptrs: One(PTRS), mask: One(MASK) }
        attrs { alignment = "alignment": One(I32_ATTR) }
        effect: Effect::Write,
        syntax: Format("$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)"),
        verify: |op, ir| verify_addresses(op, ir, 1, operand_type(op, ir, 0)),
    }

    /// Reads consecutive elements into the lanes that `mask` selects.
    pub MaskedExpandLoad = "llvm.intr.masked.expandload" {
        operands { ptr: One(PTR), mask: One(MASK), pass_thru: One(VECTOR) }
        results { res: One(VECTOR) }
        attrs { arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR), res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR) }
        effect: Effect::Read,
    }

    /// Writes the lanes that `mask` selects to consecutive elements.
    pub MaskedCompressStore = "llvm.intr.masked.compressstore" {
        operands { value: One(VECTOR), ptr: One(PTR), mask: One(MASK) }
        attrs { arg_attrs = "arg_attrs": Optional(DICTIONARIES_ATTR), res_attrs = "res_attrs": Optional(DICTIONARIES_ATTR) }
        effect: Effect::Write,
    }

    /// `dstvec`, with the lanes from `pos` on replaced by `srcvec`.
    pub VectorInsert = "llvm.intr.vector.insert" {
        operands { dstvec: One(VECTOR), srcvec: One(VECTOR) }
        results { res: One(VECTOR) }
        attrs { pos = "pos": One(I64_ATTR) }
        effect: Effect::Pure,
        syntax: Format("$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)"),
        type_rules: &[TypeRule::same("dstvec", "res")],
    }

    /// The lanes from `pos` on.
    pub VectorExtract = "llvm.intr.vector.extract" {
        operands { srcvec: One(VECTOR) }
        results { res: One(VECTOR) }
        attrs { pos = "pos": One(I64_ATTR) }
        effect: Effect::Pure,
        syntax: Format("$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)"),
    }

    /// The lanes of two vectors in turn.
    pub VectorInterleave2 = "llvm.intr.vector.interleave2" {
        operands { even: One(VECTOR), odd: One(VECTOR) }
        results { res: One(VECTOR) }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
    }

    /// The even lanes and the odd lanes.
    pub VectorDeinterleave2 = "llvm.intr.vector.deinterleave2" {
        operands { vec: One(VECTOR) }
        results { res: One(AGGREGATE) }
        effect: Effect::Pure,
    }

    /// The factor by which scalable vectors are longer than their types state.
    pub Vscale = "llvm.intr.vscale" {
        results { res: One(INT) }
        effect: Effect::Pure,
    }

    /// The number of each lane.
    pub StepVector = "llvm.intr.stepvector" {
        results { res: One(VECTOR) }
        effect: Effect::Pure,
        syntax: Format("attr-dict `:` type($res)"),
    }

    /// For each lane, whether `base` plus its number is below `n`.
    pub GetActiveLaneMask = "llvm.intr.get.active.lane.mask" {
        operands { base: One(INT), n: One(INT) }
        results { res: One(MASK) }
        effect: Effect::Pure,
        syntax: Format("$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)"),
    }
}

fn verify_addresses(op: Op, ir: &Ir, position: usize, data: Type) -> Result<()> {
    let is_one_each = bool_like(operand_type(op, ir, position)) == bool_like(data);
    require!(op, ir, is_one_each, "needs one address for each lane of {data}");
    Ok(())
}
