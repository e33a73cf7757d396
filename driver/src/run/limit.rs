//! When a call is given up as endless.

use super::Level;

/// A generous bound on the source's branches that one cycle stands for.
const BRANCHES_PER_CYCLE: u64 = 256;

/// `--max-cycles`. Without the flag, a faster level gets further, so that each gives up in time.
#[derive(Clone, Copy)]
pub(crate) struct Limit(pub Option<u64>);

impl Limit {
    /// For one launch. On `dataflow`, these are the firings of one actor.
    pub(super) fn cycles(self, level: Level) -> u64 {
        self.0.unwrap_or(if level == Level::Rtl { 10_000_000 } else { 100_000_000 })
    }

    /// For the interpreted code of one call.
    pub(super) fn branches(self) -> u64 {
        self.0.map_or(2_000_000_000, |cycles| cycles.saturating_mul(BRANCHES_PER_CYCLE))
    }
}
