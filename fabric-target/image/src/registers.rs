//! The address and the fields of each configuration register. A register that is not written is 0,
//! which turns its resource off.

use weftc_core::eval::Scalar;
use weftc_dataflow::MAX_OUTPUTS;
use weftc_fabric_model::{Fabric, LinkId, Sink, Source, TileId, TrackId, UnitId};

use crate::layout::{FIRST_CONSTANT, FIRST_FIFO, FIRST_INPUT, FIRST_TRACK, PER_UNIT};

const TILE_SHIFT: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Register {
    Function(UnitId),
    /// A memory port's constant offset.
    Offset(UnitId),
    Constant(UnitId, u8),
    /// What feeds a sink, and how the sink treats it.
    Control(Sink),
}

/// Some bits of a register.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    shift: u32,
    width: u32,
}

impl Field {
    pub(crate) fn put(self, value: impl Into<u64>) -> u64 {
        value.into() << self.shift
    }

    pub(crate) fn get(self, word: u64) -> u16 {
        (word >> self.shift & ((1 << self.width) - 1)) as u16
    }
}

/// The fields of [`Register::Function`].
pub(crate) mod function {
    use super::Field;

    /// One more than the op's place in its unit's list.
    pub(crate) const OPCODE: Field = Field { shift: 0, width: 16 };
    pub(crate) const OPERAND: Field = Field { shift: 16, width: 8 };
    pub(crate) const RESULT: Field = Field { shift: 24, width: 8 };
    /// A predicate, a stream's signedness, an index's shift, or the number of a result.
    pub(crate) const MODE: Field = Field { shift: 32, width: 16 };
    pub(crate) const ARITY: Field = Field { shift: 48, width: 3 };
}

/// The fields of [`Register::Control`].
pub(crate) mod control {
    use super::Field;

    /// One more than the source's place among those of the switch.
    pub(crate) const SOURCE: Field = Field { shift: 0, width: 16 };
    pub(crate) const ONE_BIT: Field = Field { shift: 16, width: 1 };
    pub(crate) const REGISTERED: Field = Field { shift: 17, width: 1 };
    pub(crate) const MODE: Field = Field { shift: 18, width: 2 };
    pub(crate) const ARGUMENT: Field = Field { shift: 32, width: 16 };

    pub(crate) const TOKENS: u16 = 0;
    pub(crate) const HELD: u16 = 1;
    pub(crate) const FROM_CONSTANT: u16 = 2;
    pub(crate) const FROM_ARGUMENT: u16 = 3;
}

const FLOATS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];

/// An integer's width, or 65 to 67 for a float.
pub(crate) fn type_code(ty: Scalar) -> u32 {
    (65..).zip(FLOATS).find(|&(_, float)| float == ty).map_or(ty.width(), |(code, _)| code)
}

pub(crate) fn type_of(code: u16) -> Option<Scalar> {
    match code {
        1..=64 => Some(Scalar::Int(code as u8)),
        _ => FLOATS.get(usize::from(code).checked_sub(65)?).copied(),
    }
}

/// The inputs of a tile's switch, in the order that [`control::SOURCE`] counts them.
pub(crate) fn sources(fabric: &Fabric, tile: TileId) -> impl Iterator<Item = Source> {
    let tile = fabric.tile(tile);
    let outputs = |unit| (0..MAX_OUTPUTS as u8).map(move |port| Source::Output(unit, port));
    (tile.units().flat_map(outputs))
        .chain(tile.fifos().map(Source::Fifo))
        .chain(tracks(fabric, &tile.incoming).map(Source::Track))
}

fn tracks(fabric: &Fabric, links: &[LinkId]) -> impl Iterator<Item = TrackId> {
    links.iter().flat_map(|&link| fabric.link(link).tracks())
}

fn place<T: PartialEq>(mut items: impl Iterator<Item = T>, item: T) -> u32 {
    items.position(|other| other == item).expect("a tile lists its own resources") as u32
}

impl Register {
    pub(crate) fn tile(self, fabric: &Fabric) -> TileId {
        match self {
            Self::Function(unit)
            | Self::Offset(unit)
            | Self::Constant(unit, _)
            | Self::Control(Sink::Input(unit, _)) => fabric.unit(unit).tile,
            Self::Control(Sink::Fifo(fifo)) => fabric.fifo(fifo).tile,
            Self::Control(Sink::Track(track)) => fabric.link(fabric.track(track).link).from,
        }
    }

    pub(crate) fn address(self, fabric: &Fabric) -> u32 {
        let id = self.tile(fabric);
        let tile = fabric.tile(id);
        let base = |unit| place(tile.units(), unit) * PER_UNIT;
        let within = match self {
            Self::Function(unit) => base(unit),
            Self::Offset(unit) => base(unit) + 1,
            Self::Control(Sink::Input(unit, port)) => base(unit) + FIRST_INPUT + u32::from(port),
            Self::Constant(unit, port) => base(unit) + FIRST_CONSTANT + u32::from(port),
            Self::Control(Sink::Fifo(fifo)) => FIRST_FIFO + place(tile.fifos(), fifo),
            Self::Control(Sink::Track(track)) => {
                FIRST_TRACK + place(tracks(fabric, &tile.outgoing), track)
            }
        };
        id.0 << TILE_SHIFT | within
    }

    /// The register at `address`, if the Fabric has one there.
    pub(crate) fn at(fabric: &Fabric, address: u32) -> Option<Self> {
        let tile = fabric.tiles().get((address >> TILE_SHIFT) as usize)?;
        let within = address & ((1 << TILE_SHIFT) - 1);
        if let Some(index) = within.checked_sub(FIRST_TRACK) {
            let track = tracks(fabric, &tile.outgoing).nth(index as usize)?;
            return Some(Self::Control(Sink::Track(track)));
        }
        if let Some(index) = within.checked_sub(FIRST_FIFO) {
            return Some(Self::Control(Sink::Fifo(tile.fifos().nth(index as usize)?)));
        }
        let unit = tile.units().nth((within / PER_UNIT) as usize)?;
        let port = |index: u32| {
            Some(index as u8).filter(|&port| port < fabric.kind_of(unit).input_count())
        };
        match within % PER_UNIT {
            0 => Some(Self::Function(unit)),
            1 => Some(Self::Offset(unit)),
            index @ FIRST_INPUT..FIRST_CONSTANT => {
                Some(Self::Control(Sink::Input(unit, port(index - FIRST_INPUT)?)))
            }
            index => Some(Self::Constant(unit, port(index.checked_sub(FIRST_CONSTANT)?)?)),
        }
    }
}
