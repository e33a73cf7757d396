//! Decides whether a multiply-add rounds once or twice.
//!
//! `llvm.intr.fmuladd` is a choice that has not been made. Nothing else in Weft makes it: the
//! generator `execution-shape` does for Spatial regions, and the pass `materialize-fmuladd` for
//! whole functions.

mod generator;
mod materialize;
mod pass;

use std::{fmt, str::FromStr};

use weftc_core::{Diagnostic, Loc};
use weftc_passes::{Choice, OptionDef};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    /// One `math.fma`, with a single rounding.
    Fused,
    /// An `arith.mulf` and then an `arith.addf`, each with its own rounding.
    Split,
}

impl Shape {
    /// Both shapes, in canonical order.
    pub const ALL: [Self; 2] = [Self::Fused, Self::Split];
    const WORDS: [&str; 2] = ["fused", "split"];

    const fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    const fn option(description: &'static str) -> OptionDef {
        OptionDef::one_of("shape", description, &Self::WORDS)
    }
}

impl Choice for Shape {}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

impl FromStr for Shape {
    type Err = Diagnostic;

    fn from_str(word: &str) -> Result<Self, Diagnostic> {
        let unknown = || Diagnostic::error(Loc::Unknown, format!("`{word}` is not fused or split"));
        Self::ALL.into_iter().find(|shape| shape.word() == word).ok_or_else(unknown)
    }
}
