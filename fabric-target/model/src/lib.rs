//! What a Fabric is, what it admits, and what a mapping onto it says. `docs/fabric.md` has the model.

mod admission;
mod catalog;
mod fabric;
mod grid;
mod mapping;
mod task;
mod text;
mod unit;

pub use admission::{admit, assign_kinds};
pub use fabric::{
    Fabric, Fifo, FifoId, Identity, KindId, Link, LinkId, Sink, Source, Tile, TileId, Track,
    TrackId, Unit, UnitId,
};
pub use grid::{BUILT_INS, ExtraUnit, Grid, Topology};
pub use mapping::{Hop, LoopEstimate, Mapping, Route};
pub use task::{Function, Task, one_bit_outputs, tasks};
pub use unit::{Capability, Timing, UnitKind};

/// The most switches that a token crosses in one cycle.
pub const MAX_SWITCHES: u32 = 4;
/// The tokens that the register on a track holds.
pub const REGISTER_DEPTH: u32 = 2;
/// The one-bit tokens that a FIFO or a unit's input holds, whatever its depth in words.
pub const BIT_DEPTH: u32 = 128;
/// The priority at a bank of a port that moves whole words and had a grant in the cycle before. Such
/// a stream cannot make up a lost cycle, so a newcomer waits for a gap instead of displacing it.
pub const RIGHT_OF_WAY: u32 = 64;
/// The width of a bank.
pub const WORD_BYTES: u64 = 8;
