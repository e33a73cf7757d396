//! The sizes that a Fabric may have.

use std::ops::RangeInclusive;

/// The values that one number may take.
pub type Limit = RangeInclusive<u32>;

pub const TILES: Limit = 1..=1024;
/// A power of two.
pub const BANKS: Limit = 1..=256;
pub(crate) const UNIT_KINDS: Limit = 1..=64;
pub(crate) const OPS_PER_UNIT: Limit = 1..=1024;
pub const UNITS_PER_TILE: Limit = 0..=32;
pub const FIFOS_PER_TILE: Limit = 0..=16;
/// In each direction.
pub(crate) const LINKS_PER_TILE: Limit = 0..=64;
/// Of each width.
pub const TRACKS_PER_LINK: Limit = 0..=32;
/// Of a FIFO or a memory port's queue. One slot could not take a token in every cycle.
pub const DEPTH: Limit = 2..=256;
/// Of a latency or an interval.
pub const CYCLES: Limit = 1..=1024;
pub(crate) const MEMORY_LATENCY: Limit = 2..=1024;
pub(crate) const COORDINATE: Limit = 0..=4095;

/// Gives `value` if it is within `limit`, and otherwise a message about `what`.
pub fn within(what: &str, value: i128, limit: Limit) -> Result<u32, String> {
    let allowed = u32::try_from(value).ok().filter(|value| limit.contains(value));
    let (least, most) = limit.into_inner();
    allowed.ok_or_else(|| format!("{what} must be from {least} to {most}, not {value}"))
}

/// Like [`within`], for the number of banks.
pub fn banks(value: i128) -> Result<u32, String> {
    match within("the number of banks", value, BANKS)? {
        banks if banks.is_power_of_two() => Ok(banks),
        banks => Err(format!("the number of banks must be a power of two, not {banks}")),
    }
}
