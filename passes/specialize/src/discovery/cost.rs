//! What an op counts toward the limit on steps: roughly its time, over that of an integer addition.
//! So the limit takes about as long to reach, whatever a loop does.

use weftc_llzk::{Constant, FieldOp};

use super::code::Action;

const ACCESS: u64 = 4;
/// Arithmetic on numbers that need an allocation.
const WIDE: u64 = 32;
/// One round of an exponentiation or an inversion.
const ROUND: u64 = 16;

/// The part of an op's cost that is known beforehand.
pub(super) fn fixed(action: &Action, arithmetic: Option<FieldOp>, operands: usize) -> u64 {
    use FieldOp::{BitNot, Div, Inv, Pow, SIntDiv, SMod};
    let own = match (action, arithmetic) {
        (_, Some(BitNot | Div | Inv | Pow | SIntDiv | SMod)) => WIDE,
        (_, Some(_)) => 2,
        (Action::Allocate(allocation), _) => ACCESS * (1 + allocation.initial.len() as u64),
        (Action::Read(..) | Action::Write(_), _) => ACCESS,
        (Action::Opaque { rolled_results, .. }, _) => 1 + ACCESS * rolled_results.len() as u64,
        _ => 1,
    };
    own + operands as u64 / 4
}

/// How the rest depends on the numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    Flat,
    /// It is slower once a felt exceeds a machine word.
    WithWidth,
    /// It also takes a round for each bit of its last operand.
    WithRounds,
}

impl Growth {
    pub(super) fn of(arithmetic: Option<FieldOp>) -> Self {
        match arithmetic {
            None => Self::Flat,
            Some(FieldOp::Div | FieldOp::Inv | FieldOp::Pow | FieldOp::Shl) => Self::WithRounds,
            Some(_) => Self::WithWidth,
        }
    }

    pub(super) fn cost(self, operands: &[&Constant], result: &Constant) -> u64 {
        if self == Self::Flat {
            return 0;
        }
        let is_wide =
            |value: &Constant| value.as_felt().is_some_and(|felt| felt.as_u64().is_none());
        let width = if is_wide(result) || operands.iter().copied().any(is_wide) { WIDE } else { 0 };
        let last = operands.last().filter(|_| self == Self::WithRounds).and_then(|it| it.as_felt());
        width + last.map_or(0, |felt| ROUND * felt.to_bigint().bits())
    }
}
