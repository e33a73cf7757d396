//! How much work a search may do. None of it is counted in time.

use std::{fmt, str::FromStr};

use weftc_core::{Diagnostic, Loc, Result, fail};
use weftc_passes::Pipeline;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Budget {
    Off,
    #[default]
    Fast,
    Full,
}

/// What the search of one kernel may spend.
pub(crate) struct Limits {
    /// The candidates that each round expands.
    pub width: usize,
    /// How often all generators get their turn.
    pub laps: usize,
    /// The rounds of one generator in one turn.
    pub rounds: usize,
    /// Of each parent, the families of decisions that are tried beyond their first.
    pub families: usize,
    /// The actors of all children together.
    pub actors: usize,
    /// The candidates that are mapped, beside the unsearched one.
    pub finalists: usize,
    /// The placements after which one that has not routed is given up.
    pub placements: usize,
}

impl Budget {
    /// That of the pipeline's `search` step.
    pub fn of(pipeline: &Pipeline) -> Self {
        let searches =
            pipeline.steps().iter().filter(|step| step.def().name == crate::generator::NAME);
        let budgets = searches.map(|step| step.options().parsed("budget").unwrap_or_default());
        budgets.max().unwrap_or(Self::Off)
    }

    pub(crate) fn limits(self) -> Limits {
        match self {
            Self::Off | Self::Fast => Limits {
                width: 1,
                laps: 1,
                rounds: 3,
                families: 3,
                actors: 4_500,
                finalists: 3,
                placements: 2,
            },
            Self::Full => Limits {
                width: 3,
                laps: 2,
                rounds: 4,
                families: 6,
                actors: 30_000,
                finalists: 8,
                placements: 3,
            },
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Fast => "fast",
            Self::Full => "full",
        }
    }
}

impl FromStr for Budget {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        match [Self::Off, Self::Fast, Self::Full].into_iter().find(|it| it.name() == text) {
            Some(budget) => Ok(budget),
            None => fail!(Loc::Unknown, "a budget is off, fast or full, not `{text}`"),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
