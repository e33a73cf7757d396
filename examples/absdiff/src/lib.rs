//! The `video` dialect, whose one op is the heart of a sum of absolute differences.
//!
//! `docs/extending.md` walks through this crate.

mod expand;
mod form;

use weftc::{
    dialects::arith::constraints::INT_LIKE,
    fabric_rtl::{Core, SourceFile},
    inventory,
    ir::{Effect, declare::Syntax, eval::Meaning, op},
};

pub use form::Formed;

op! {
    /// The magnitude of a difference. The difference wraps, and is then read as signed.
    pub AbsDiff = "video.absdiff" {
        operands { lhs: One(INT_LIKE), rhs: One(INT_LIKE) }
        results { result: One(INT_LIKE) }
        traits: SAME_TYPE | COMMUTATIVE,
        effect: Effect::Pure,
        syntax: Syntax::Format("$lhs `,` $rhs attr-dict `:` type($result)"),
        meaning: Meaning::new(|types, [a, b, _]| {
            Ok(types.result.sign_extend(a.wrapping_sub(b)).unsigned_abs())
        }),
    }
}

inventory::submit!(Core::new(
    "absdiff",
    &["video.absdiff"],
    &[SourceFile { name: "absdiff.sv", text: include_str!("absdiff.sv") }],
));
