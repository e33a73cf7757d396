//! Where an op came from.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use internment::Intern;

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
        match self {
            Self::Unknown => None,
            Self::Point(point) => Some(point).filter(|point| point.line != 0),
            Self::Composite(CompositeLoc::Range { start, .. }) => Some(*start),
            Self::Composite(CompositeLoc::Named { child, .. }) => child.source(),
            Self::Composite(CompositeLoc::CallSite { callee, caller }) => {
                callee.source().or_else(|| caller.source())
            }
            Self::Composite(CompositeLoc::Fused { parts, .. }) => {
                parts.iter().find_map(|part| part.source())
            }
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
