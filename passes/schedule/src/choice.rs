//! The typed decisions of the generator.

use std::fmt;

use weftc_core::{Loc, Name};
use weftc_passes::Choice;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Kind {
    Unroll,
    Jam,
    PartialSums,
    Interchange,
    Parallelize,
    Tile,
}

impl Kind {
    pub(crate) const ALL: [Self; 6] = [
        Self::Unroll,
        Self::Jam,
        Self::PartialSums,
        Self::Interchange,
        Self::Parallelize,
        Self::Tile,
    ];
    pub(crate) const NAMES: &[&str] =
        &["unroll", "jam", "partial-sums", "interchange", "parallelize", "tile"];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

pub(crate) struct LoopChoice {
    pub(crate) kind: Kind,
    pub(crate) kernel: Name,
    pub(crate) loc: Loc,
    /// The loop's place among the region's, from 1.
    pub(crate) number: u64,
    /// `None` for an interchange, and for the refusal of every factor.
    pub(crate) factor: Option<u32>,
    pub(crate) changes_rounding: bool,
}

impl fmt::Display for LoopChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let factor = self.factor.map(|factor| format!(",by={factor}")).unwrap_or_default();
        write!(f, "{}(loop={}{factor})", self.kind.name(), self.number)
    }
}

impl Choice for LoopChoice {
    fn entity(&self) -> Option<Name> {
        Some(self.kernel)
    }

    fn loc(&self) -> Loc {
        self.loc
    }

    fn changes_rounding(&self) -> bool {
        self.changes_rounding
    }

    fn family(&self) -> Option<String> {
        self.factor.map(|_| Self { factor: None, ..*self }.to_string())
    }
}
