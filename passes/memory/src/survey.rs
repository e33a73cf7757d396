//! What every kind of decision knows about a site, and how it names and refuses a choice.

use std::fmt;

use weftc_analysis::{Access, Dependences};
use weftc_core::{Diagnostic, Effect, Ir, Loc, Name, Op, Result};
use weftc_llvm::DataLayout;
use weftc_passes::{Candidate, Choice, Offspring, Site};

pub(crate) struct Survey<'a> {
    pub(crate) parent: &'a Candidate,
    pub(crate) site: &'a Site,
    pub(crate) layout: DataLayout,
    pub(crate) dependences: Dependences,
}

impl<'a> Survey<'a> {
    pub(crate) fn of(parent: &'a Candidate, site: &'a Site) -> Result<Self> {
        let layout = DataLayout::of(site.program())?;
        let dependences = Dependences::of(&site.program().ir, *site.region(), &layout);
        Ok(Self { parent, site, layout, dependences })
    }

    pub(crate) fn ir(&self) -> &'a Ir {
        &self.site.program().ir
    }

    /// An op inside `scope` that may touch memory, and is no load or store.
    pub(crate) fn unseen_effect(&self, scope: Op) -> Option<Op> {
        let ir = self.ir();
        scope.descendants(ir).into_iter().find(|&op| {
            matches!(op.def(ir).effect, Effect::Read | Effect::Write | Effect::Unknown)
                && !weftc_llvm::is_annotation(ir, op)
                && Access::of(ir, op, &self.layout).is_none()
        })
    }

    pub(crate) fn choice(&self, kind: &'static str, loc: Loc) -> MemoryChoice {
        MemoryChoice { kind, parameters: Vec::new(), kernel: self.site.kernel(), loc }
    }

    /// Records that a choice is illegal, without copying the program.
    pub(crate) fn refuse(
        &self,
        out: &mut Offspring,
        choice: MemoryChoice,
        why: Diagnostic,
    ) -> Result<()> {
        out.child(self.parent, choice, || Err(why))
    }
}

/// Displays as `overlap-test` or `register(loop=2,cell=1)`.
pub(crate) struct MemoryChoice {
    kind: &'static str,
    parameters: Vec<(&'static str, usize)>,
    kernel: Name,
    loc: Loc,
}

impl MemoryChoice {
    pub(crate) fn with(mut self, key: &'static str, number: usize) -> Self {
        self.parameters.push((key, number));
        self
    }
}

impl fmt::Display for MemoryChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        if self.parameters.is_empty() {
            return Ok(());
        }
        let pairs: Vec<_> = self.parameters.iter().map(|(key, n)| format!("{key}={n}")).collect();
        write!(f, "({})", pairs.join(","))
    }
}

impl Choice for MemoryChoice {
    fn entity(&self) -> Option<Name> {
        Some(self.kernel)
    }

    fn loc(&self) -> Loc {
        self.loc
    }
}
