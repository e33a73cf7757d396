//! Conversions that state their rounding mode and whether they may raise exceptions.

use weftc_core::{
    declare::{AttrConstraint, Spelling},
    op,
};

use super::math::family;
use crate::constraints::*;

const ROUNDING: AttrConstraint =
    AttrConstraint::new("a rounding mode", |attr| matches!(attr.as_int(), Some(0..5 | 7))).spelled(
        Spelling::Enum {
            words: &[
                "towardzero",
                "tonearest",
                "upward",
                "downward",
                "tonearestaway",
                "",
                "",
                "dynamic",
            ],
            width: 64,
        },
    );
const EXCEPTIONS: AttrConstraint =
    AttrConstraint::new("an exception behavior", |attr| matches!(attr.as_int(), Some(0..3)))
        .spelled(Spelling::Enum { words: &["ignore", "maytrap", "strict"], width: 64 });

family! {
    {
        operands { arg: One(VALUE) }
        results { res: One(FLOATS) }
        attrs { rounding = "roundingmode": One(ROUNDING), exceptions = "fpExceptionBehavior": One(EXCEPTIONS) }
        syntax: Format("$arg $roundingmode $fpExceptionBehavior attr-dict `:` type($arg) `to` type($res)"),
    }
    /// Rounds a float to a narrower type.
    ConstrainedFPTrunc = "llvm.intr.experimental.constrained.fptrunc";
    /// Rounds a signed integer to a float.
    ConstrainedSIToFP = "llvm.intr.experimental.constrained.sitofp";
    /// Rounds an unsigned integer to a float.
    ConstrainedUIToFP = "llvm.intr.experimental.constrained.uitofp";
}

op! {
    /// Widens a float.
    pub ConstrainedFPExt = "llvm.intr.experimental.constrained.fpext" {
        operands { arg: One(FLOATS) }
        results { res: One(FLOATS) }
        attrs { exceptions = "fpExceptionBehavior": One(EXCEPTIONS) }
        syntax: Format("$arg $fpExceptionBehavior attr-dict `:` type($arg) `to` type($res)"),
    }
}
