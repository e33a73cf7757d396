//! Generators, and the one way in which they make, publish and drop candidates.

use std::fmt;

use weftc_core::{Diagnostic, Loc, Map, Result, Severity};

use crate::{Candidate, Choice, Context, Decision, Draft, Edge, Identity};

/// The candidates that one step may give. Each generator of a pipeline can multiply them.
const MAX_CANDIDATES: usize = 4096;

/// Turns each candidate of a set into any number of candidates.
pub trait Generator: Send + Sync {
    /// Publishes what becomes of `parent`; the parent itself survives only if it is emitted.
    /// An error stops the whole pipeline, so one that concerns only this candidate is a drop.
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DropReason {
    /// It is illegal, or not known to be legal.
    Illegal,
    /// The Fabric provably cannot hold it.
    DoesNotFit,
    /// Evaluation preferred others.
    RankedOut,
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Illegal => "illegal",
            Self::DoesNotFit => "does not fit",
            Self::RankedOut => "ranked out",
        })
    }
}

/// What is kept of a dropped candidate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dropped {
    /// `None` if its last decision could not be applied.
    pub identity: Option<Identity>,
    pub decisions: Vec<Decision>,
    pub reason: DropReason,
    pub diagnostics: Vec<Diagnostic>,
}

impl Dropped {
    /// Fails with the first internal error among `diagnostics`, as that is never a reason to drop.
    pub fn new(
        candidate: &Candidate,
        reason: DropReason,
        diagnostics: Vec<Diagnostic>,
    ) -> Result<Self> {
        if let Some(bug) = diagnostics.iter().find(|d| d.severity() == Severity::Internal) {
            return Err(bug.clone());
        }
        let decisions = candidate.decisions().cloned().collect();
        Ok(Self { identity: Some(candidate.identity()), decisions, reason, diagnostics })
    }
}

/// The output set of one generator, in the order of parents and then of choices.
pub struct Offspring<'run> {
    generator: &'static str,
    /// During a replay, the only lineage to follow.
    replayed: Option<&'run [Decision]>,
    /// Whether to try a choice at all.
    sieve: Option<&'run mut dyn FnMut(&Decision) -> bool>,
    emitted: Map<Identity, Candidate>,
    dropped: &'run mut Vec<Dropped>,
}

impl<'run> Offspring<'run> {
    pub(crate) fn new(
        generator: &'static str,
        replayed: Option<&'run [Decision]>,
        dropped: &'run mut Vec<Dropped>,
    ) -> Self {
        Self { generator, replayed, sieve: None, emitted: Map::default(), dropped }
    }

    pub(crate) fn sifted(self, sieve: &'run mut dyn FnMut(&Decision) -> bool) -> Self {
        Self { sieve: Some(sieve), ..self }
    }

    /// During a replay, the whole lineage that is being followed.
    pub fn replayed(&self) -> Option<&'run [Decision]> {
        self.replayed
    }

    /// Applies one choice to `parent` and finalizes the child, without publishing it.
    ///
    /// There is no child if the edit changes nothing, or if it fails, which is filed as illegal.
    pub fn derive(
        &mut self,
        parent: &Candidate,
        choice: impl Choice,
        edit: impl FnOnce() -> Result<Draft>,
    ) -> Result<Option<Candidate>> {
        let decision = Decision::new(self.generator, choice);
        if self.replayed.is_some_and(|path| path.get(parent.lineage().len()) != Some(&decision)) {
            return Ok(None);
        }
        if self.sieve.as_mut().is_some_and(|sieve| !sieve(&decision)) {
            return Ok(None);
        }
        if self.emitted.len() >= MAX_CANDIDATES {
            let message =
                format!("`{}` gives more than {MAX_CANDIDATES} candidates", self.generator);
            let help = "narrow the steps with their options, or let `search` chain the decisions";
            return Err(Diagnostic::error(Loc::Unknown, message).with_help(help));
        }
        match edit() {
            Ok(draft) => {
                let child = draft.finalize(Some(Edge { parent: parent.identity(), decision }))?;
                Ok((child.identity() != parent.identity()).then_some(child))
            }
            Err(error) => self.file(parent, decision, DropReason::Illegal, error).map(|()| None),
        }
    }

    /// Records why a choice is not made, without making its child.
    pub fn decline(
        &mut self,
        parent: &Candidate,
        choice: impl Choice,
        reason: DropReason,
        cause: Diagnostic,
    ) -> Result<()> {
        self.file(parent, Decision::new(self.generator, choice), reason, cause)
    }

    fn file(
        &mut self,
        parent: &Candidate,
        decision: Decision,
        reason: DropReason,
        cause: Diagnostic,
    ) -> Result<()> {
        let mut dropped = Dropped::new(parent, reason, vec![cause])?;
        dropped.identity = None;
        dropped.decisions.push(decision);
        self.dropped.push(dropped);
        Ok(())
    }

    /// Publishes a candidate. It merges into an equal one that came earlier.
    pub fn emit(&mut self, candidate: Candidate) {
        self.emitted.entry(candidate.identity()).or_insert(candidate);
    }

    /// Derives a child and publishes it.
    pub fn child(
        &mut self,
        parent: &Candidate,
        choice: impl Choice,
        edit: impl FnOnce() -> Result<Draft>,
    ) -> Result<()> {
        if let Some(child) = self.derive(parent, choice, edit)? {
            self.emit(child);
        }
        Ok(())
    }

    /// Records why a candidate goes no further. An internal error comes back as the failure.
    pub fn discard(
        &mut self,
        candidate: &Candidate,
        reason: DropReason,
        diagnostics: Vec<Diagnostic>,
    ) -> Result<()> {
        self.dropped.push(Dropped::new(candidate, reason, diagnostics)?);
        Ok(())
    }

    /// Passes on the drops of a step that this one ran.
    pub fn report(&mut self, dropped: impl IntoIterator<Item = Dropped>) {
        self.dropped.extend(dropped);
    }

    pub(crate) fn into_candidates(self) -> Vec<Candidate> {
        self.emitted.into_values().collect()
    }
}
