//! Checks at run time. The Fabric cannot stop, so the first failure is noted and the run goes on,
//! with harmless values in place of the bad ones, to the end of any loop that it is in.

use weftc_arith::{AndI, IndexCast, OrI};
use weftc_core::{Op, Type};

use super::Translator;
use crate::{
    failure::{Cause, DETAILS, Failure},
    plan::{BufferId, Draft, Word},
};

/// A message names this many of the innermost calls.
const SHOWN_CALLS: usize = 8;

pub(super) struct Status {
    has_failed: BufferId,
    /// The number of the latest check, from 1, until one fails.
    number: BufferId,
    details: [BufferId; DETAILS],
    failures: Vec<Failure>,
}

impl Status {
    pub(super) fn new(d: &mut Draft) -> Self {
        let has_failed = d.variable(Word::flag(false), 1);
        let mut index = || d.variable(Word::index(0), u64::MAX);
        let (number, details) = (index(), std::array::from_fn(|_| index()));
        Self { has_failed, number, details, failures: Vec::new() }
    }

    /// The function's results, and the failures that the first of them counts.
    pub(super) fn finish(self, d: &mut Draft) -> (Vec<Word>, Vec<Failure>) {
        let (has_failed, number) = (d.load(self.has_failed), d.load(self.number));
        let number = d.select_or(has_failed, number, 0);
        ([number].into_iter().chain(self.details.map(|it| d.load(it))).collect(), self.failures)
    }
}

impl Translator<'_> {
    pub(super) fn check(&mut self, holds: Word, cause: impl Into<Cause>, details: &[Word]) {
        if holds.known() == Some(1) {
            return;
        }
        let Self { d, status, calls, .. } = self;
        let calls = calls.iter().rev().take(SHOWN_CALLS).copied().collect();
        status.failures.push(Failure { loc: d.loc, cause: cause.into(), calls });
        let (has_failed, number) = (d.load(status.has_failed), status.failures.len() as u64);
        let details = status.details.into_iter().zip(details.iter().copied());
        for (variable, mut new) in [(status.number, Word::index(number))].into_iter().chain(details)
        {
            if !new.ty.is_index() {
                new = d.cast::<IndexCast>(new, Type::index());
            }
            let old = d.load(variable);
            let kept = d.select(has_failed, old, new);
            d.store(variable, kept);
        }
        let fails = d.not(holds);
        let has_failed = d.binary::<OrI>(has_failed, fails);
        d.store(status.has_failed, has_failed);
    }

    pub(super) fn assert(&mut self, op: Op, holds: Word) {
        let text = op.attr(self.ir, "msg").and_then(|text| text.as_bytes());
        let text = text.map(|text| format!(": {}", String::from_utf8_lossy(text)));
        self.check(
            holds,
            Cause::Stated(format!("assertion failed{}", text.unwrap_or_default())),
            &[],
        );
    }

    /// `condition`, unless a check has failed. What a loop tests may be meaningless by then.
    pub(super) fn unless_failed(&mut self, condition: Word) -> Word {
        let has_failed = self.d.load(self.status.has_failed);
        let is_sound = self.d.not(has_failed);
        self.d.binary::<AndI>(is_sound, condition)
    }
}
