//! Generates Fabrics from a few numbers: the built-ins, and those of `weftc fabric new`.

use std::{iter::repeat_n, sync::OnceLock};

use weftc_core::{Diagnostic, Loc, Name, OpDef, Result};
use weftc_elementary::Unit;
use weftc_fabric::limits::{self, within};

use crate::{Capability, Fabric, KindId, TileId, Timing, UnitKind, catalog};

/// The names of the built-in Fabrics, smallest first.
pub const BUILT_INS: [&str; 3] = ["small", "default", "large"];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Topology {
    /// Each tile is linked to its four neighbours.
    Mesh,
    /// A mesh whose opposite edges are linked.
    Torus,
    /// Each tile is linked to its eight neighbours.
    Diagonal,
}

/// A rectangle of tiles. Start from [`Grid::sized`], change fields, and [`Grid::build`] it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Grid {
    pub rows: u32,
    pub columns: u32,
    pub topology: Topology,
    /// Tiles whose arithmetic unit also has floating point.
    pub float_tiles: u32,
    pub fma: bool,
    /// Those of the float tiles that also multiply, add and narrow to f16 in one rounding.
    pub mixed_tiles: u32,
    /// Tiles whose arithmetic unit also divides and takes square roots.
    pub divide_tiles: u32,
    /// Tiles whose arithmetic unit also has correctly rounded special math.
    pub precise_tiles: u32,
    /// Tiles whose arithmetic unit also has quicker, less accurate special math.
    pub fast_tiles: u32,
    pub ports: u32,
    pub banks: u32,
    /// Cheap slots in each tile.
    pub slots: u32,
    /// The 64-bit tracks of each link.
    pub word_tracks: u32,
    pub bit_tracks: u32,
    /// FIFOs in each tile.
    pub fifos: u32,
    /// Of a FIFO. A memory port's inputs have as much and its queue twice as much; the inputs of an
    /// arithmetic unit have half, and those of a slot a quarter.
    pub fifo_depth: u32,
    pub extra_units: Vec<ExtraUnit>,
}

/// Units that run one op on every type, spread evenly with at most one in a tile.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct ExtraUnit {
    pub op: Name,
    pub count: u32,
    pub timing: Timing,
}

impl ExtraUnit {
    /// One unit, which takes one cycle.
    pub fn new(op: &str) -> Self {
        Self { op: op.into(), count: 1, timing: Timing { latency: 1, interval: 1 } }
    }

    fn check(&self, tiles: u32) -> Result<(), String> {
        let Self { op, count, timing } = *self;
        if OpDef::lookup(&op).is_none_or(|def| def.meaning.is_none()) {
            let hint = OpDef::lookup(&op).is_none().then(|| OpDef::did_you_mean(&op)).flatten();
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            return Err(format!("no op with a meaning is named `{op}`{hint}"));
        }
        within(&format!("the number of `{op}` units"), count.into(), 1..=tiles)?;
        within(&format!("the latency of `{op}`"), timing.latency.into(), limits::CYCLES)?;
        within(&format!("the interval of `{op}`"), timing.interval.into(), limits::CYCLES).map(drop)
    }

    fn kind(&self, depth: u32) -> UnitKind {
        let types = catalog::ALL.to_vec();
        let capabilities = vec![Capability { ops: vec![self.op], types, timing: self.timing }];
        UnitKind { name: Name::new(&self.op.replace('.', "_")), depth, queue: None, capabilities }
    }
}

impl Fabric {
    /// One of [`BUILT_INS`].
    pub fn built_in(name: &str) -> Option<&'static Fabric> {
        static BUILT: [OnceLock<Fabric>; 3] = [const { OnceLock::new() }; 3];
        let index = BUILT_INS.iter().position(|&built_in| built_in == name)?;
        Some(BUILT[index].get_or_init(|| {
            let grid = match name {
                "small" => Grid { fma: false, ..Grid::sized(4, 4) },
                "default" => Grid::sized(8, 8),
                _ => Grid { ports: 64, banks: 32, ..Grid::sized(16, 16) },
            };
            grid.lay_out(name.into())
        }))
    }
}

impl Grid {
    /// A mesh with the proportions of `default`. Below 32 tiles it has no special math and no mixed unit.
    pub fn sized(rows: u32, columns: u32) -> Self {
        let tiles = rows.saturating_mul(columns);
        Self {
            rows,
            columns,
            topology: Topology::Mesh,
            float_tiles: tiles / 2,
            fma: true,
            mixed_tiles: tiles / 32 * 8,
            divide_tiles: tiles.div_ceil(8),
            precise_tiles: tiles / 32 * 2,
            fast_tiles: tiles / 32 * 2,
            ports: tiles.div_ceil(2),
            banks: (tiles / 4).next_power_of_two().min(*limits::BANKS.end()),
            slots: 4,
            word_tracks: 5,
            bit_tracks: 4,
            fifos: 2,
            fifo_depth: 16,
            extra_units: Vec::new(),
        }
    }

    pub fn build(&self, name: &str) -> Result<Fabric> {
        self.check().map_err(|message| Diagnostic::error(Loc::Unknown, message))?;
        Ok(self.lay_out(name.into()))
    }

    fn check(&self) -> Result<(), String> {
        let area = i128::from(self.rows) * i128::from(self.columns);
        let tiles = within("the number of tiles", area, limits::TILES)?;
        let costly = i128::from(self.float_tiles) + i128::from(self.divide_tiles);
        within("the number of float and divide tiles together", costly, 0..=tiles)?;
        within("the number of mixed tiles", self.mixed_tiles.into(), 0..=self.float_tiles)?;
        let special = i128::from(self.precise_tiles) + i128::from(self.fast_tiles);
        within(
            "the number of precise and fast tiles together",
            special,
            0..=tiles - costly as u32,
        )?;
        limits::banks(self.banks.into())?;
        let room = limits::UNITS_PER_TILE.end() - 1 - MOST_PORTS_PER_TILE;
        let extra =
            within("the number of extra kinds of unit", self.extra_units.len() as i128, 0..=room)?;
        let most_slots = room - extra;
        for (index, unit) in self.extra_units.iter().enumerate() {
            unit.check(tiles)?;
            if self.extra_units[..index].iter().any(|earlier| earlier.op == unit.op) {
                return Err(format!("the unit for `{}` is given twice", unit.op));
            }
        }
        [
            ("the number of memory ports", self.ports, 0..=tiles * MOST_PORTS_PER_TILE),
            ("the number of slots", self.slots, 0..=most_slots),
            ("the number of word tracks", self.word_tracks, 1..=*limits::TRACKS_PER_LINK.end()),
            ("the number of bit tracks", self.bit_tracks, limits::TRACKS_PER_LINK),
            ("the number of FIFOs in a tile", self.fifos, limits::FIFOS_PER_TILE),
            (
                "the depth of a FIFO",
                self.fifo_depth,
                *limits::DEPTH.start()..=limits::DEPTH.end() / 2,
            ),
        ]
        .into_iter()
        .try_for_each(|(what, value, limit)| within(what, value.into(), limit).map(drop))
    }

    fn lay_out(&self, name: Name) -> Fabric {
        let share = |divisor: u32| (self.fifo_depth / divisor).max(*limits::DEPTH.start());
        let mut kinds = vec![
            catalog::slot(share(4)),
            catalog::alu(share(2)),
            catalog::float(share(2), self.fma),
            catalog::divide(share(2)),
            catalog::memory_port(self.fifo_depth, 2 * self.fifo_depth),
        ];
        let [slot, alu, float, divide, port] = [0, 1, 2, 3, 4].map(KindId);
        let mut special = Vec::new();
        for (unit, count) in [(Unit::Precise, self.precise_tiles), (Unit::Fast, self.fast_tiles)] {
            special.extend(repeat_n(KindId(kinds.len() as _), count as usize));
            kinds.extend((count > 0).then(|| catalog::special_math(share(2), unit)));
        }
        let mixed = KindId(kinds.len() as _);
        kinds.extend((self.mixed_tiles > 0).then(|| catalog::mixed(share(2), self.fma)));
        let first_extra = KindId(kinds.len() as _);
        kinds.extend(self.extra_units.iter().map(|unit| unit.kind(share(2))));
        let mut fabric = Fabric::start(name, self.banks, kinds);

        let tiles = self.rows * self.columns;
        let (mut arithmetic, mut ports) = (vec![alu; tiles as usize], vec![0; tiles as usize]);
        let order = self.scattered();
        // Float units take one end of the order, and dividers, special math and ports the other.
        for (rank, &tile) in (0..self.float_tiles).zip(order.iter().rev()) {
            arithmetic[tile] = if rank < self.mixed_tiles { mixed } else { float };
        }
        for (&tile, kind) in
            order.iter().zip(repeat_n(divide, self.divide_tiles as usize).chain(special))
        {
            arithmetic[tile] = kind;
        }
        for &tile in order.iter().cycle().take(self.ports as usize) {
            ports[tile] += 1;
        }
        let mut extras = vec![Vec::new(); tiles as usize];
        let mut seats = order.iter().cycle();
        for (kind, unit) in (first_extra.0..).zip(&self.extra_units) {
            for &tile in seats.by_ref().take(unit.count as usize) {
                extras[tile].push(KindId(kind));
            }
        }
        for (tile, (arithmetic, ports)) in (0..).zip(arithmetic.into_iter().zip(ports)) {
            let units = [arithmetic].into_iter().chain(repeat_n(slot, self.slots as usize));
            fabric.add_tile(
                Some([tile % self.columns, tile / self.columns]),
                units.chain(repeat_n(port, ports)).chain(extras[tile as usize].iter().copied()),
                repeat_n(self.fifo_depth, self.fifos as usize),
            );
        }
        for tile in 0..tiles {
            for neighbour in self.neighbours(tile) {
                fabric.add_link(TileId(tile), TileId(neighbour), self.word_tracks, self.bit_tracks);
            }
        }
        fabric.seal()
    }

    /// The tiles in an order whose every prefix is spread evenly: that of an ordered dither.
    fn scattered(&self) -> Vec<usize> {
        let threshold = |tile: u32| {
            let (column, row) = (tile % self.columns, tile / self.columns);
            (0..10)
                .fold(0, |rank, bit| rank << 2 | ((column ^ row) >> bit & 1) << 1 | row >> bit & 1)
        };
        let mut order: Vec<_> = (0..(self.rows * self.columns) as usize).collect();
        order.sort_by_cached_key(|&tile| threshold(tile as u32));
        order
    }

    fn neighbours(&self, tile: u32) -> Vec<u32> {
        const STEPS: [(i32, i32); 8] =
            [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)];
        let step = |position: u32, by: i32, size: u32| match self.topology {
            // With fewer than three tiles across, the far edge is a neighbour already.
            Topology::Torus if size > 2 => Some((position + size).wrapping_add_signed(by) % size),
            _ => position.checked_add_signed(by).filter(|&position| position < size),
        };
        let steps = if self.topology == Topology::Diagonal { &STEPS } else { &STEPS[..4] };
        let neighbours = steps.iter().filter_map(|&(right, down)| {
            let column = step(tile % self.columns, right, self.columns)?;
            Some(step(tile / self.columns, down, self.rows)? * self.columns + column)
        });
        neighbours.collect()
    }
}

const MOST_PORTS_PER_TILE: u32 = 4;
