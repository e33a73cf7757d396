//! Where an op came from.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use internment::Intern;
use rustc_hash::FxHashSet;

use crate::{Attr, Name};

/// A place in a file. Lines and columns count from 1; 0 means unknown.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SourcePoint {
    pub file: Name,
    pub line: u32,
    pub column: u32,
}

/// An MLIR location. Points are the common case, and are not interned.
#[derive(Clone, Copy, Debug, Default)]
pub enum Loc {
    #[default]
    Unknown,
    Point(SourcePoint),
    Composite(&'static CompositeLoc),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum CompositeLoc {
    Range { start: SourcePoint, end_line: u32, end_column: u32 },
    Named { name: Name, child: Loc },
    CallSite { callee: Loc, caller: Loc },
    Fused { metadata: Option<Attr>, parts: Vec<Loc> },
}

impl Loc {
    pub fn point(file: Name, line: u32, column: u32) -> Self {
        Self::Point(SourcePoint { file, line, column })
    }

    pub fn composite(composite: CompositeLoc) -> Self {
        Self::Composite(Intern::new(composite).as_ref())
    }

    /// The place to show a user: for inlined code, the line in the callee.
    pub fn source(self) -> Option<SourcePoint> {
        // Aliases can nest and share composites without limit, so each is visited once, in a loop.
        let (mut next, mut pending, mut seen) = (self, Vec::new(), FxHashSet::default());
        loop {
            match next {
                Self::Point(point) if point.line != 0 => return Some(point),
                Self::Composite(composite) if seen.insert(next) => match *composite {
                    CompositeLoc::Range { start, .. } => return Some(start),
                    CompositeLoc::Named { child, .. } => pending.push(child),
                    CompositeLoc::CallSite { callee, caller } => pending.extend([caller, callee]),
                    CompositeLoc::Fused { ref parts, .. } => pending.extend(parts.iter().rev()),
                },
                _ => {}
            }
            next = pending.pop()?;
        }
    }

    /// This location if it names a line, and otherwise `fallback`.
    pub fn or(self, fallback: Loc) -> Loc {
        if self.source().is_some() { self } else { fallback }
    }
}

impl Loc {
    /// Composites are interned, so their address stands for them, however deep they are.
    fn identity(self) -> (Option<SourcePoint>, *const CompositeLoc) {
        match self {
            Self::Unknown => (None, std::ptr::null()),
            Self::Point(point) => (Some(point), std::ptr::null()),
            Self::Composite(composite) => (None, composite),
        }
    }
}

impl PartialEq for Loc {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Loc {}

impl Hash for Loc {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for SourcePoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column != 0 {
            write!(f, ":{}", self.column)?;
        }
        Ok(())
    }
}
