//! Editing part of a candidate, and the finalizer that makes the result a candidate again.

use std::sync::Arc;

use weftc_core::{Diagnostic, Map, Name, Op, Program, Result, Set, verify};

use super::{Candidate, Contents, Item, frozen::Frozen, split};
use crate::Edge;

/// A private, editable copy of some of a candidate's top-level ops.
pub struct Draft {
    /// The chosen ops and all that they refer to, so it is a valid program by itself. Ops may be
    /// edited, added and erased. To change a symbol's name or type, choose all of its users too.
    pub program: Program,
    parent: Candidate,
    /// The index of each thawed op among the parent's items.
    origins: Map<Op, usize>,
}

impl Candidate {
    /// Thaws the items that `choose` accepts, and all that they refer to. The child shares the rest.
    pub fn edit(&self, mut choose: impl FnMut(&Item) -> bool) -> Draft {
        let Contents { items, positions, .. } = &*self.contents;
        let mut chosen: Set<usize> = (0..items.len()).filter(|&i| choose(&items[i])).collect();
        let mut visited = 0;
        while let Some(&index) = chosen.get_index(visited) {
            chosen.extend(items[index].references().iter().filter_map(|name| positions.get(name)));
            visited += 1;
        }
        chosen.sort_unstable();
        let mut program = self.contents.empty_program();
        let origins = chosen.into_iter().map(|i| (items[i].thaw_into(&mut program), i)).collect();
        Draft { program, parent: self.clone(), origins }
    }
}

impl Draft {
    /// `stem`, or else `stem_N`: a name that no symbol has, thawed or not.
    pub fn fresh_name(&self, stem: &str) -> Name {
        let (thawed, frozen) = (self.program.symbols(), &self.parent.contents.positions);
        let numbered = (1..).map(|n| Name::new(&format!("{stem}_{n}")));
        let mut names = std::iter::once(Name::new(stem)).chain(numbered);
        names
            .find(|name| !thawed.contains_key(name) && !frozen.contains_key(name))
            .expect("endless")
    }

    /// Verifies and hashes what has changed. Any failure is the fault of whoever made the edit.
    pub(crate) fn finalize(self, edge: Option<Edge>) -> Result<Candidate> {
        let items = self.merged_items().map_err(Diagnostic::into_internal)?;
        let contents = Contents::new(&self.program, items);
        self.check_symbols(&contents)?;
        let lineage = self.parent.lineage.iter().cloned().chain(edge).collect();
        Ok(Candidate { contents: Arc::new(contents), lineage, facts: Default::default() })
    }

    /// The draft's ops, with the items that were never thawed in their old places between them.
    fn merged_items(&self) -> Result<Vec<Arc<Item>>> {
        let (ir, old) = (&self.program.ir, &*self.parent.contents);
        let thawed: Set<usize> = self.origins.values().copied().collect();
        let mut kept = (0..old.items.len()).filter(|index| !thawed.contains(index)).peekable();
        let origin = |op: Op| {
            let by_name = || old.positions.get(&op.symbol_name(ir)?);
            self.origins.get(&op).or_else(by_name).copied()
        };
        let ops: Vec<_> = split(&self.program).into_iter().map(|op| (op, origin(op))).collect();
        let first_appended =
            ops.iter().rposition(|(_, origin)| origin.is_some()).map_or(0, |i| i + 1);

        let mut items = Vec::with_capacity(old.items.len());
        let mut changed = Vec::new();
        for (place, &(op, origin)) in ops.iter().enumerate() {
            let limit = origin.unwrap_or(if place < first_appended { 0 } else { usize::MAX });
            while let Some(index) = kept.next_if(|&index| index < limit) {
                items.push(old.items[index].clone());
            }
            let frozen = Frozen::of(ir, op);
            match origin.map(|index| &old.items[index]) {
                Some(item) if frozen.as_ref() == Some(&item.frozen) => items.push(item.clone()),
                before => {
                    let message = "a function uses a value or block of another";
                    let frozen = frozen.ok_or_else(|| Diagnostic::internal(op.loc(ir), message))?;
                    let item = Item::new(frozen, op == *self.program.module);
                    changed.push((op, before.is_some_and(|old| old.attrs() == item.attrs())));
                    items.push(Arc::new(item));
                }
            }
        }
        // A symbol's users see only its attributes, so while those stay it can be verified alone.
        match changed[..] {
            [] => {}
            [(op, true)] => verify(ir, op)?,
            _ => verify(ir, *self.program.module)?,
        }
        items.extend(kept.map(|index| old.items[index].clone()));
        Ok(items)
    }

    /// The checks that span thawed and frozen items.
    fn check_symbols(&self, new: &Contents) -> Result<()> {
        let old = &self.parent.contents.positions;
        let is_erased =
            |name: &&Name| old.contains_key(*name) && !new.positions.contains_key(*name);
        for (index, item) in new.items.iter().enumerate() {
            if let Some(name) = item.symbol_name().filter(|name| new.positions[name] != index) {
                return Err(Diagnostic::internal(item.loc(), format!("@{name} is defined twice")));
            }
            if let Some(name) = item.references().iter().find(is_erased) {
                return Err(Diagnostic::internal(
                    item.loc(),
                    format!("@{name} is erased but used"),
                ));
            }
        }
        Ok(())
    }
}
