//! One top-level op of a candidate.

use weftc_core::{Attr, Loc, Name, NamedAttr, Op, OpDef, OpView, Position, Program};

use super::{digest::Digest, frozen::Frozen};

/// A frozen function, global or other top-level op. Candidates share the ones they have in common.
pub struct Item {
    pub(super) frozen: Frozen,
    pub(super) digest: Digest,
    name: Option<Name>,
    /// It is the top-level module itself, which could not be split.
    is_whole: bool,
}

impl Item {
    pub(super) fn new(frozen: Frozen, is_whole: bool) -> Self {
        let mut item = Self { digest: Digest::of_op(&frozen), frozen, name: None, is_whole };
        item.name = item.attr("sym_name").and_then(Attr::as_str).map(Name::new);
        item
    }

    pub(super) fn thaw_into(&self, program: &mut Program) -> Op {
        let (op, body) = (self.frozen.thaw(&mut program.ir), program.body());
        match op.cast(&program.ir) {
            Some(module) if self.is_whole => program.module = module,
            _ => op.move_to(&mut program.ir, Position::End(body)),
        }
        op
    }

    pub fn def(&self) -> &'static OpDef {
        self.frozen.ops[0].def
    }

    pub fn loc(&self) -> Loc {
        self.frozen.ops[0].loc
    }

    pub fn symbol_name(&self) -> Option<Name> {
        self.name
    }

    pub(super) fn attrs(&self) -> &[NamedAttr] {
        &self.frozen.attrs[..self.frozen.ops[0].attrs as usize]
    }

    pub fn attr(&self, key: &str) -> Option<Attr> {
        self.attrs().iter().find(|(name, _)| &**name == key).map(|&(_, value)| value)
    }

    /// Whether it is, or holds, a `V`.
    pub fn contains<V: OpView>(&self) -> bool {
        self.frozen.ops.iter().any(|op| op.def == V::DEF)
    }

    /// The symbols that it refers to.
    pub fn references(&self) -> &[Name] {
        &self.digest.symbols
    }

    /// Whether nothing outside the program can see its name. A declaration's name says what it is.
    pub(super) fn is_private(&self) -> bool {
        let is_hidden = self.attr("sym_visibility").and_then(Attr::as_str) == Some("private")
            || self.attr("linkage").is_some_and(|linkage| {
                linkage.words().any(|word| matches!(word, "private" | "internal"))
            });
        let has_contents = self.frozen.ops.len() > 1
            || ["value", "initial_value"].iter().any(|key| self.attr(key).is_some());
        is_hidden && has_contents
    }
}
