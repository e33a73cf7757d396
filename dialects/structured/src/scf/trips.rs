//! What is known of a trip count that is no constant.

use weftc_core::{Attr, Ir, Op};

const SHARE: &str = "weft.share";
const AT_MOST: &str = "weft.at_most";

/// How a loop's trip count follows from that of the source's loop. Only estimates depend on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TripHint {
    /// It makes one trip for this many of the source's, rounded up.
    pub share: u32,
    /// It makes no more trips than this.
    pub at_most: Option<u32>,
}

impl TripHint {
    /// The hint of a loop that no schedule has changed.
    pub const SOURCE: Self = Self { share: 1, at_most: None };

    pub fn of(ir: &Ir, op: Op) -> Self {
        let number = |key| u32::try_from(op.attr(ir, key)?.as_u64()?).ok().filter(|&n| n > 0);
        Self { share: number(SHARE).unwrap_or(1), at_most: number(AT_MOST) }
    }

    pub fn set(self, ir: &mut Ir, op: Op) {
        for (key, number) in [(SHARE, Some(self.share).filter(|&n| n > 1)), (AT_MOST, self.at_most)]
        {
            match number {
                Some(number) => op.set_attr(ir, key, Attr::i64(number.into())),
                None => op.remove_attr(ir, key),
            }
        }
    }

    /// The loop's trips, where the source's loop would make `source_trips`.
    pub fn trips(self, source_trips: u64) -> u64 {
        source_trips.div_ceil(self.share.into()).min(self.at_most.map_or(u64::MAX, u64::from))
    }
}
