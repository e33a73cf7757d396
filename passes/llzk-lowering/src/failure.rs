//! The ways in which a lowered `@compute` can fail. It gives the number of the first that occurs.

use weftc_core::{Diagnostic, Loc, Name};
use weftc_llzk::FoldError;

/// The numbers that come back with a failure, for its message.
pub(crate) const DETAILS: usize = 2;

pub(crate) struct Failure {
    pub loc: Loc,
    pub cause: Cause,
    /// The calls that lead there, innermost first.
    pub calls: Vec<(Loc, Name)>,
}

pub(crate) enum Cause {
    Stated(String),
    /// The detail is the index, and for an open array also its size.
    Index {
        size: Option<u64>,
    },
    Dimension {
        rank: usize,
    },
    Step,
    /// The detail is the input of a cast, which is signed unless it is a felt.
    Cast {
        is_felt: bool,
    },
}

impl From<FoldError> for Cause {
    fn from(error: FoldError) -> Self {
        Self::Stated(error.to_string())
    }
}

impl Failure {
    pub(crate) fn diagnostic(&self, details: [u64; DETAILS]) -> Diagnostic {
        let number = details[0] as i64;
        let message = match &self.cause {
            Cause::Stated(message) => message.clone(),
            Cause::Index { size } => {
                let size = size.unwrap_or(details[1]);
                format!("the index {number} is out of range for a dimension of size {size}")
            }
            Cause::Dimension { rank } => {
                format!("an array of rank {rank} has no dimension {number}")
            }
            Cause::Cast { is_felt } => {
                let input = if *is_felt { i128::from(details[0]) } else { number.into() };
                format!("{}: it is {input}", FoldError::DoesNotFit)
            }
            Cause::Step => format!("the step of this loop is {number}, and must be positive"),
        };
        self.calls.iter().fold(Diagnostic::error(self.loc, message), |error, &(loc, callee)| {
            error.with_note(loc, format!("in this call of `{callee}`"))
        })
    }
}
