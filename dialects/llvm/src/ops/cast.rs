//! Conversions.

use weftc_arith as arith;
use weftc_core::{Effect, Ir, Op, Result, Type, TypeKind, declare::Syntax, eval::Meaning, op};

use super::{operand_type, require, result_type};
use crate::{address_space, constraints::*, meaning::IDENTITY, syntax};

const PLAIN: Syntax = Format("$arg attr-dict `:` type($arg) `to` type($res)");
const NON_NEGATIVE: Syntax =
    Format("(`nneg` $nonNeg^)? $arg attr-dict `:` type($arg) `to` type($res)");

macro_rules! casts {
    ($(
        $(#[doc = $doc:expr])*
        $view:ident = $name:literal: $from:ident -> $to:ident $attrs:tt, $syntax:expr, $meaning:expr,
        verify: $verify:expr $(, traits: $trait:ident)?;
    )*) => {op! {$(
        $(#[doc = $doc])*
        pub $view = $name {
            operands { arg: One($from) }
            results { res: One($to) }
            attrs $attrs
            $(traits: $trait,)?
            effect: Effect::Pure,
            syntax: $syntax,
            verify: $verify,
            meaning: $meaning,
        }
    )*}};
}

casts! {
    /// Gives the same bits another type.
    Bitcast = "llvm.bitcast": NON_AGGREGATE -> NON_AGGREGATE {}, PLAIN, IDENTITY,
        verify: verify_bitcast, traits: KEEPS_BITS;
    /// Moves a pointer to another address space.
    AddrSpaceCast = "llvm.addrspacecast": PTRS -> PTRS {}, PLAIN, IDENTITY, verify: verify_shape;
    /// The pointer with this address.
    IntToPtr = "llvm.inttoptr": INTS -> PTRS
        { dereferenceable = "dereferenceable": Optional(stripped!("llvm.dereferenceable")) },
        Format("$arg (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($arg) `to` type($res)"),
        IDENTITY, verify: verify_shape, traits: KEEPS_BITS;
    /// The address of a pointer.
    PtrToInt = "llvm.ptrtoint": PTRS -> INTS {}, PLAIN, IDENTITY, verify: verify_shape;
    /// Widens an integer with its sign.
    SExt = "llvm.sext": INTS -> INTS {}, PLAIN, Meaning::of::<arith::ExtSI>(), verify: verify_extension;
    /// Widens an integer with zeros.
    ZExt = "llvm.zext": INTS -> INTS { non_neg = "nonNeg": Optional(UNIT_ATTR) }, NON_NEGATIVE, IDENTITY,
        verify: verify_extension, traits: KEEPS_BITS;
    /// Drops the high bits of an integer.
    Trunc = "llvm.trunc": INTS -> INTS { overflow_flags = "overflowFlags": Optional(OVERFLOW) },
        syntax::value::TRUNCATION, IDENTITY, verify: verify_truncation;
    /// The float nearest to a signed integer.
    SIToFP = "llvm.sitofp": INTS -> FLOATS {}, PLAIN, Meaning::of::<arith::SIToFP>(), verify: verify_shape;
    /// The float nearest to an unsigned integer.
    UIToFP = "llvm.uitofp": INTS -> FLOATS { non_neg = "nonNeg": Optional(UNIT_ATTR) }, NON_NEGATIVE,
        Meaning::of::<arith::UIToFP>(), verify: verify_shape;
    /// Rounds a float toward zero, to a signed integer.
    FPToSI = "llvm.fptosi": FLOATS -> INTS {}, PLAIN, Meaning::of::<arith::FPToSI>(), verify: verify_shape;
    /// Rounds a float toward zero, to an unsigned integer.
    FPToUI = "llvm.fptoui": FLOATS -> INTS {}, PLAIN, Meaning::of::<arith::FPToUI>(), verify: verify_shape;
    /// Widens a float.
    FPExt = "llvm.fpext": FLOATS -> FLOATS {}, PLAIN, Meaning::of::<arith::ExtF>(), verify: verify_extension;
    /// Rounds a float to a narrower type.
    FPTrunc = "llvm.fptrunc": FLOATS -> FLOATS {}, PLAIN, Meaning::of::<arith::TruncF>(),
        verify: verify_truncation;
}

// MLIR leaves most of these rules to LLVM's verifier, which Weft's own levels never meet.

fn verify_shape(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (operand_type(op, ir, 0), result_type(op, ir));
    require!(op, ir, from.with_element(lane(to)) == to, "must keep the shape of its operand");
    Ok(())
}

fn verify_extension(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (operand_type(op, ir, 0), result_type(op, ir));
    let widens = lane(from).bit_width() < lane(to).bit_width();
    require!(op, ir, widens, "result type {to} must be wider than {from}");
    verify_shape(op, ir)
}

fn verify_truncation(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (operand_type(op, ir, 0), result_type(op, ir));
    let narrows = lane(from).bit_width() > lane(to).bit_width();
    require!(op, ir, narrows, "result type {to} must be narrower than {from}");
    verify_shape(op, ir)
}

fn verify_bitcast(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (operand_type(op, ir, 0), result_type(op, ir));
    let (from_space, to_space) = (address_space(lane(from)), address_space(lane(to)));
    require!(
        op,
        ir,
        from_space.is_some() == to_space.is_some(),
        "can only cast pointers from and to pointers"
    );
    require!(
        op,
        ir,
        from_space == to_space,
        "cannot change the address space; use `llvm.addrspacecast`"
    );
    let keeps_shape = from_space.is_none() || is_vector(from) == is_vector(to);
    require!(op, ir, keeps_shape, "cannot cast between a pointer and a vector of pointers");
    // A pointer has no width here, so only its lanes are counted.
    let size = |ty: Type| {
        let bits = u128::from(lane(ty).bit_width().unwrap_or(1));
        match ty.kind() {
            TypeKind::Vector { shape, scalable, .. } => (u128::from(shape[0]) * bits, scalable[0]),
            _ => (bits, false),
        }
    };
    require!(op, ir, size(from) == size(to), "result type {to} must be as wide as {from}");
    Ok(())
}
