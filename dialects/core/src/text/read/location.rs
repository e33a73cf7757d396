//! Locations.

use super::Parser;
use crate::{AttrKind, CompositeLoc, Loc, Name, Result, SourcePoint};

/// The `loc(...)` after an op or an argument.
#[derive(Clone, Copy)]
pub(super) enum TrailingLoc<'a> {
    Known(Loc),
    /// An alias that may be defined later in the file.
    Deferred {
        alias: &'a str,
        position: usize,
    },
}

impl<'a> Parser<'a> {
    pub(super) fn trailing_loc(&mut self, fallback: Loc) -> Result<TrailingLoc<'a>> {
        if !self.eat("loc") {
            return Ok(TrailingLoc::Known(fallback));
        }
        self.expect("(")?;
        let (alias, position) = (self.peek_suffix(), self.position);
        let loc = if self.peek("#") && !self.attr_aliases.contains_key(alias) {
            self.suffix(b'#', "a location")?;
            TrailingLoc::Deferred { alias, position }
        } else {
            TrailingLoc::Known(self.location()?)
        };
        self.expect(")")?;
        Ok(loc)
    }

    pub(super) fn aliased_loc(&mut self, alias: &str, position: usize) -> Result<Loc> {
        match *self.aliased_attr(alias, position)?.kind() {
            AttrKind::Location(loc) => Ok(loc),
            _ => Err(self.error_at(position, format!("`#{alias}` is not a location"))),
        }
    }

    pub(super) fn parenthesized_loc(&mut self) -> Result<Loc> {
        self.expect("(")?;
        let loc = self.location()?;
        self.expect(")")?;
        Ok(loc)
    }

    fn location(&mut self) -> Result<Loc> {
        self.nested(|p| match p.byte(0) {
            b'#' => {
                let (position, alias) = (p.position, p.suffix(b'#', "a location")?);
                p.aliased_loc(alias, position)
            }
            b'"' => p.file_or_name(),
            _ if p.eat("unknown") => Ok(Loc::Unknown),
            _ if p.eat("callsite") => p.call_site(),
            _ if p.eat("fused") => p.fused(),
            _ => Err(p.expected("a location")),
        })
    }

    fn file_or_name(&mut self) -> Result<Loc> {
        let name = Name::new(&String::from_utf8_lossy(&self.string()?));
        if !self.eat(":") {
            let child = if self.peek("(") { self.parenthesized_loc()? } else { Loc::Unknown };
            return Ok(Loc::composite(CompositeLoc::Named { name, child }));
        }
        let line = self.integer()?;
        let column = if self.eat(":") { self.integer()? } else { 0 };
        let start = SourcePoint { file: name, line, column };
        if !self.eat("to") {
            return Ok(Loc::Point(start));
        }
        let end_line = if self.peek(":") { line } else { self.integer()? };
        self.expect(":")?;
        Ok(Loc::composite(CompositeLoc::Range { start, end_line, end_column: self.integer()? }))
    }

    fn call_site(&mut self) -> Result<Loc> {
        self.expect("(")?;
        let callee = self.location()?;
        self.expect("at")?;
        let caller = self.location()?;
        self.expect(")")?;
        Ok(Loc::composite(CompositeLoc::CallSite { callee, caller }))
    }

    fn fused(&mut self) -> Result<Loc> {
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect(">")?;
        }
        let parts = self.list("[", "]", Self::location)?;
        Ok(Loc::composite(CompositeLoc::Fused { metadata, parts }))
    }
}
