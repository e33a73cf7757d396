//! Conversions.

use weftc_arith as arith;
use weftc_core::{Effect, Ir, Op, Result, declare::Syntax, op};

use super::{operand_type, require, result_type};
use crate::{
    address_space,
    constraints::*,
    meaning::{IDENTITY, like},
    syntax,
};

const PLAIN: Syntax = Format("$arg attr-dict `:` type($arg) `to` type($res)");
const NON_NEGATIVE: Syntax =
    Format("(`nneg` $nonNeg^)? $arg attr-dict `:` type($arg) `to` type($res)");

macro_rules! casts {
    ($(
        $(#[doc = $doc:expr])*
        $view:ident = $name:literal: $from:ident -> $to:ident $attrs:tt, $syntax:expr, $meaning:expr
        $(, verify: $verify:expr)? $(, traits: $trait:ident)?;
    )*) => {op! {$(
        $(#[doc = $doc])*
        pub $view = $name {
            operands { arg: One($from) }
            results { res: One($to) }
            attrs $attrs
            $(traits: $trait,)?
            effect: Effect::Pure,
            syntax: $syntax,
            $(verify: $verify,)?
            meaning: $meaning,
        }
    )*}};
}

casts! {
    /// Gives the same bits another type.
    Bitcast = "llvm.bitcast": NON_AGGREGATE -> NON_AGGREGATE {}, PLAIN, IDENTITY,
        verify: verify_bitcast, traits: KEEPS_BITS;
    /// Moves a pointer to another address space.
    AddrSpaceCast = "llvm.addrspacecast": PTRS -> PTRS {}, PLAIN, IDENTITY;
    /// The pointer with this address.
    IntToPtr = "llvm.inttoptr": INTS -> PTRS
        { dereferenceable = "dereferenceable": Optional(stripped!("llvm.dereferenceable")) },
        Format("$arg (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($arg) `to` type($res)"),
        IDENTITY, traits: KEEPS_BITS;
    /// The address of a pointer.
    PtrToInt = "llvm.ptrtoint": PTRS -> INTS {}, PLAIN, IDENTITY;
    /// Widens an integer with its sign.
    SExt = "llvm.sext": INTS -> INTS {}, PLAIN, like::<arith::ExtSI>(), verify: verify_extension;
    /// Widens an integer with zeros.
    ZExt = "llvm.zext": INTS -> INTS { non_neg = "nonNeg": Optional(UNIT_ATTR) }, NON_NEGATIVE, IDENTITY,
        verify: verify_extension, traits: KEEPS_BITS;
    /// Drops the high bits of an integer.
    Trunc = "llvm.trunc": INTS -> INTS { overflow_flags = "overflowFlags": Optional(OVERFLOW) },
        syntax::value::TRUNCATION, IDENTITY;
    /// The float nearest to a signed integer.
    SIToFP = "llvm.sitofp": INTS -> FLOATS {}, PLAIN, like::<arith::SIToFP>();
    /// The float nearest to an unsigned integer.
    UIToFP = "llvm.uitofp": INTS -> FLOATS { non_neg = "nonNeg": Optional(UNIT_ATTR) }, NON_NEGATIVE,
        like::<arith::UIToFP>();
    /// Rounds a float toward zero, to a signed integer.
    FPToSI = "llvm.fptosi": FLOATS -> INTS {}, PLAIN, like::<arith::FPToSI>();
    /// Rounds a float toward zero, to an unsigned integer.
    FPToUI = "llvm.fptoui": FLOATS -> INTS {}, PLAIN, like::<arith::FPToUI>();
    /// Widens a float.
    FPExt = "llvm.fpext": FLOATS -> FLOATS {}, PLAIN, like::<arith::ExtF>();
    /// Rounds a float to a narrower type.
    FPTrunc = "llvm.fptrunc": FLOATS -> FLOATS {}, PLAIN, like::<arith::TruncF>();
}

fn verify_extension(op: Op, ir: &Ir) -> Result<()> {
    let (from, to) = (operand_type(op, ir, 0), result_type(op, ir));
    require!(op, ir, from.with_element(lane(to)) == to, "must keep the shape of its operand");
    let widens = lane(from).int_width() < lane(to).int_width();
    require!(op, ir, widens, "result type {to} must be wider than {from}");
    Ok(())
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
    Ok(())
}
