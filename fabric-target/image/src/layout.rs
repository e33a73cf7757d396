//! Where the registers of a tile lie. The image and the hardware that loads it both follow this.

/// The registers of one unit. Those of the tile's first unit start at 0.
pub const PER_UNIT: u32 = 16;
/// Among a unit's registers, the control of its first input.
pub const FIRST_INPUT: u32 = 4;
/// Among a unit's registers, the constant of its first input.
pub const FIRST_CONSTANT: u32 = 8;
/// The control of the tile's first FIFO.
pub const FIRST_FIFO: u32 = 0x200;
/// The control of the tile's first outgoing track.
pub const FIRST_TRACK: u32 = 0x400;
