//! A Fabric as a graph of numbered resources.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};
use weftc_core::Name;

use crate::{Function, UnitKind};

macro_rules! resources {
    ($($id:ident => $resource:ident, $one:ident, $all:ident;)*) => {$(
        #[doc = concat!("The index of a [`", stringify!($resource), "`] in its Fabric.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
        pub struct $id(pub u32);

        impl $id {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Fabric {
            #[inline]
            pub fn $all(&self) -> &[$resource] {
                &self.$all
            }

            #[inline]
            pub fn $one(&self, id: $id) -> &$resource {
                &self.$all[id.index()]
            }
        }
    )*};
}

resources! {
    KindId => UnitKind, kind, kinds;
    TileId => Tile, tile, tiles;
    UnitId => Unit, unit, units;
    FifoId => Fifo, fifo, fifos;
    LinkId => Link, link, links;
    TrackId => Track, track, tracks;
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Fabric {
    name: Name,
    banks: u32,
    kinds: Vec<UnitKind>,
    tiles: Vec<Tile>,
    units: Vec<Unit>,
    fifos: Vec<Fifo>,
    links: Vec<Link>,
    tracks: Vec<Track>,
    identity: Identity,
}

/// A hash of all that makes a Fabric's hardware. Names and drawing positions are no part of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Identity(pub [u8; 32]);

/// A switch with the units and FIFOs around it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Tile {
    /// The column and row at which to draw it.
    pub at: Option<[u32; 2]>,
    pub incoming: Vec<LinkId>,
    pub outgoing: Vec<LinkId>,
    units: Range<u32>,
    fifos: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Unit {
    pub tile: TileId,
    pub kind: KindId,
}

/// A buffer from a switch back to the same switch.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Fifo {
    pub tile: TileId,
    pub depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Link {
    pub from: TileId,
    pub to: TileId,
    /// How many of its tracks carry 64 bits.
    pub words: u32,
    /// How many carry one bit.
    pub bits: u32,
    first_track: u32,
}

/// One valid/ready channel of a link, with a register that can be bypassed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Track {
    pub link: LinkId,
    pub one_bit: bool,
}

/// Where tokens enter a switch.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Output(UnitId, u8),
    Fifo(FifoId),
    Track(TrackId),
}

/// Where tokens leave a switch.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sink {
    Input(UnitId, u8),
    Fifo(FifoId),
    Track(TrackId),
}

impl Sink {
    /// Where the tokens that go in here enter a switch again.
    pub fn far_end(self) -> Option<Source> {
        match self {
            Self::Input(..) => None,
            Self::Fifo(fifo) => Some(Source::Fifo(fifo)),
            Self::Track(track) => Some(Source::Track(track)),
        }
    }
}

impl Tile {
    pub fn units(&self) -> impl ExactSizeIterator<Item = UnitId> + Clone + use<> {
        self.units.clone().map(UnitId)
    }

    pub fn fifos(&self) -> impl ExactSizeIterator<Item = FifoId> + use<> {
        self.fifos.clone().map(FifoId)
    }
}

impl Link {
    /// The word tracks, then the one-bit tracks.
    pub fn tracks(&self) -> impl DoubleEndedIterator<Item = TrackId> + use<> {
        (self.first_track..self.first_track + self.words + self.bits).map(TrackId)
    }
}

impl Fabric {
    pub fn name(&self) -> Name {
        self.name
    }

    pub fn banks(&self) -> u32 {
        self.banks
    }

    pub fn identity(&self) -> Identity {
        self.identity
    }

    pub fn kind_of(&self, unit: UnitId) -> &UnitKind {
        self.kind(self.unit(unit).kind)
    }

    /// One bit for each kind that can run `function`, whether or not any unit is of that kind.
    pub fn kinds_for(&self, function: &Function) -> u64 {
        let kinds = self.kinds.iter().enumerate();
        kinds.map(|(index, kind)| u64::from(kind.serve(function).is_some()) << index).sum()
    }

    /// How many units there are of each kind.
    pub fn unit_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.kinds.len()];
        for unit in &self.units {
            counts[unit.kind.index()] += 1;
        }
        counts
    }

    /// An empty Fabric. Add tiles and links that are within the dialect's limits, then [`Self::seal`] it.
    pub(crate) fn start(name: Name, banks: u32, kinds: Vec<UnitKind>) -> Self {
        let (tiles, units, fifos, links, tracks) = Default::default();
        Self { name, banks, kinds, tiles, units, fifos, links, tracks, identity: Identity([0; 32]) }
    }

    pub(crate) fn add_tile(
        &mut self,
        at: Option<[u32; 2]>,
        kinds: impl Iterator<Item = KindId>,
        depths: impl Iterator<Item = u32>,
    ) -> TileId {
        let tile = TileId(self.tiles.len() as u32);
        let (first_unit, first_fifo) = (self.units.len() as u32, self.fifos.len() as u32);
        self.units.extend(kinds.map(|kind| Unit { tile, kind }));
        self.fifos.extend(depths.map(|depth| Fifo { tile, depth }));
        self.tiles.push(Tile {
            at,
            incoming: Vec::new(),
            outgoing: Vec::new(),
            units: first_unit..self.units.len() as u32,
            fifos: first_fifo..self.fifos.len() as u32,
        });
        tile
    }

    pub(crate) fn add_link(&mut self, from: TileId, to: TileId, words: u32, bits: u32) {
        let link = LinkId(self.links.len() as u32);
        self.links.push(Link { from, to, words, bits, first_track: self.tracks.len() as u32 });
        self.tracks.extend((0..words + bits).map(|lane| Track { link, one_bit: lane >= words }));
        self.tiles[from.index()].outgoing.push(link);
        self.tiles[to.index()].incoming.push(link);
    }

    pub(crate) fn seal(mut self) -> Self {
        let mut numbers = vec![weftc_fabric::VERSION, self.banks, self.kinds.len() as u32];
        for kind in &self.kinds {
            numbers.extend([kind.depth, kind.queue.unwrap_or(0), kind.capabilities.len() as u32]);
            for row in &kind.capabilities {
                numbers.extend([row.timing.latency, row.timing.interval]);
                numbers.extend([row.types.len() as u32, row.ops.len() as u32]);
                numbers
                    .extend(row.types.iter().map(|ty| ty.width() * 2 + u32::from(ty.is_float())));
                numbers.extend(row.ops.iter().flat_map(|op| op.bytes().chain([0])).map(u32::from));
            }
        }
        let counts = [self.tiles.len(), self.units.len(), self.fifos.len(), self.links.len()];
        numbers.extend(counts.map(|count| count as u32));
        numbers.extend(self.units.iter().flat_map(|unit| [unit.tile.0, unit.kind.0]));
        numbers.extend(self.fifos.iter().flat_map(|fifo| [fifo.tile.0, fifo.depth]));
        numbers.extend(self.links.iter().flat_map(|l| [l.from.0, l.to.0, l.words, l.bits]));
        let bytes: Vec<u8> = numbers.into_iter().flat_map(u32::to_le_bytes).collect();
        self.identity = Identity(blake3::hash(&bytes).into());
        self
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}
