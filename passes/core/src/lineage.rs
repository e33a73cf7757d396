//! The decisions that lead to a candidate.

use std::{any::Any, fmt, sync::Arc};

use weftc_core::{Loc, Name};

use crate::{Identity, StepDef};

/// One generator's own type of decision. It displays as the `choice` of `generator:choice`.
pub trait Choice: fmt::Display + Any + Send + Sync {
    /// The kernel that this choice is about, by source name; `None` for all of them. With the
    /// displayed text, it must tell apart all choices on one parent.
    fn entity(&self) -> Option<Name> {
        None
    }

    /// Where in the source it applies, for reports.
    fn loc(&self) -> Loc {
        Loc::Unknown
    }

    /// Whether it uses a freedom that the program grants, so that bits may differ from the parent's.
    fn changes_rounding(&self) -> bool {
        false
    }

    /// What it has in common with the choices that differ from it only in degree, such as the factor
    /// of an unrolling. A search tries the first of a family, and the others only if that one gains.
    fn family(&self) -> Option<String> {
        None
    }
}

/// A choice, with the generator that made it.
#[derive(Clone)]
pub struct Decision {
    generator: Name,
    entity: Option<Name>,
    choice: Name,
    typed: Option<Arc<dyn Choice>>,
}

impl Decision {
    pub(crate) fn new(generator: &str, choice: impl Choice) -> Self {
        let recorded = Self::recorded(generator, choice.entity(), &choice.to_string());
        Self { typed: Some(Arc::new(choice)), ..recorded }
    }

    /// A decision that was read back from a manifest, to replay.
    pub fn recorded(generator: &str, entity: Option<Name>, choice: &str) -> Self {
        Self { generator: generator.into(), entity, choice: choice.into(), typed: None }
    }

    pub fn generator(&self) -> &'static str {
        self.generator.as_str()
    }

    pub fn entity(&self) -> Option<Name> {
        self.entity
    }

    pub fn choice(&self) -> &'static str {
        self.choice.as_str()
    }

    /// The choice, if it is a `C`.
    pub fn typed<C: Choice>(&self) -> Option<&C> {
        (&**self.typed.as_ref()? as &dyn Any).downcast_ref()
    }

    /// See [`Choice::loc`].
    pub fn loc(&self) -> Loc {
        self.typed.as_ref().map_or(Loc::Unknown, |choice| choice.loc())
    }

    /// See [`Choice::changes_rounding`].
    pub fn changes_rounding(&self) -> bool {
        self.typed.as_ref().is_some_and(|choice| choice.changes_rounding())
    }

    /// Whether its generator is one that a search runs.
    pub fn is_searched(&self) -> bool {
        let mut steps = inventory::iter::<StepDef>.into_iter();
        steps.any(|step| step.turn.is_some() && step.name == self.generator())
    }

    /// See [`Choice::family`].
    pub fn family(&self) -> Option<String> {
        self.typed.as_ref()?.family()
    }

    /// Whether this decision bears on the kernel with this source name.
    pub fn concerns(&self, kernel: &str) -> bool {
        self.entity.is_none_or(|entity| &*entity == kernel)
    }
}

impl PartialEq for Decision {
    fn eq(&self, other: &Self) -> bool {
        (self.generator, self.entity, self.choice) == (other.generator, other.entity, other.choice)
    }
}

impl Eq for Decision {}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.generator, self.choice)
    }
}

impl fmt::Debug for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")?;
        self.entity.map_or(Ok(()), |entity| write!(f, " on {entity}"))
    }
}

/// One step of a lineage: a decision, and the candidate that it was applied to.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Edge {
    pub parent: Identity,
    pub decision: Decision,
}
