//! `weftc fabric new`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use weftc_fabric_model::{ExtraUnit, Grid, Topology};

use crate::output;

#[derive(clap::Args)]
pub(crate) struct New {
    /// The Fabric's name
    #[arg(long, default_value = "custom")]
    name: String,
    /// Rows of tiles
    #[arg(long, value_name = "N", default_value_t = 8)]
    rows: u32,
    /// Columns of tiles
    #[arg(long, alias = "cols", value_name = "N", default_value_t = 8)]
    columns: u32,
    /// How tiles are linked
    #[arg(long, value_enum, default_value = "mesh")]
    topology: Links,
    /// Tiles with floating point
    #[arg(long, value_name = "N")]
    float_tiles: Option<u32>,
    /// Leave fused multiply-add out of the float tiles
    #[arg(long)]
    no_fma: bool,
    /// Float tiles that also multiply, add and narrow to f16 in one rounding
    #[arg(long, value_name = "N")]
    mixed_tiles: Option<u32>,
    /// Tiles that divide and take square roots
    #[arg(long, value_name = "N")]
    divide_tiles: Option<u32>,
    /// Tiles with correctly rounded special math
    #[arg(long, value_name = "N")]
    precise_tiles: Option<u32>,
    /// Tiles with quicker, less accurate special math
    #[arg(long, value_name = "N")]
    fast_tiles: Option<u32>,
    /// Memory ports
    #[arg(long, value_name = "N")]
    ports: Option<u32>,
    /// Memory banks, a power of two
    #[arg(long, value_name = "N")]
    banks: Option<u32>,
    /// Slots for control actors and casts in each tile
    #[arg(long, value_name = "N")]
    slots: Option<u32>,
    /// 64-bit tracks in each link
    #[arg(long, value_name = "N")]
    word_tracks: Option<u32>,
    /// One-bit tracks in each link
    #[arg(long, value_name = "N")]
    bit_tracks: Option<u32>,
    /// FIFOs in each tile
    #[arg(long, value_name = "N")]
    fifos: Option<u32>,
    /// Words in a FIFO; the buffers of units scale with it
    #[arg(long, value_name = "N")]
    fifo_depth: Option<u32>,
    /// Add units that run one op, such as your own; can be repeated [each N defaults to 1]
    #[arg(long = "unit", value_name = "OP[,count=N][,latency=N][,interval=N]", value_parser = extra_unit)]
    units: Vec<ExtraUnit>,
    /// Where to write it
    #[arg(short, long, default_value = "-", value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Links {
    /// To four neighbours
    Mesh,
    /// To four neighbours, with opposite edges joined
    Torus,
    /// To eight neighbours
    Diagonal,
}

fn extra_unit(text: &str) -> Result<ExtraUnit> {
    let mut words = text.split(',');
    let mut unit = ExtraUnit::new(words.next().unwrap_or_default());
    for word in words {
        match word.split_once('=').map(|(key, value)| (key, value.parse())) {
            Some(("count", Ok(count))) => unit.count = count,
            Some(("latency", Ok(cycles))) => unit.timing.latency = cycles,
            Some(("interval", Ok(cycles))) => unit.timing.interval = cycles,
            _ => bail!("`{word}` is not count=N, latency=N or interval=N"),
        }
    }
    Ok(unit)
}

impl New {
    pub(super) fn execute(self) -> Result<()> {
        let text = super::to_text(&self.grid().build(&self.name)?);
        output::write_file(&self.output, text.as_bytes())
    }

    fn grid(&self) -> Grid {
        let mut grid = Grid::sized(self.rows, self.columns);
        grid.fma = !self.no_fma;
        grid.extra_units.clone_from(&self.units);
        grid.topology = match self.topology {
            Links::Mesh => Topology::Mesh,
            Links::Torus => Topology::Torus,
            Links::Diagonal => Topology::Diagonal,
        };
        for (field, given) in [
            (&mut grid.float_tiles, self.float_tiles),
            (&mut grid.divide_tiles, self.divide_tiles),
            (&mut grid.ports, self.ports),
            (&mut grid.banks, self.banks),
            (&mut grid.slots, self.slots),
            (&mut grid.word_tracks, self.word_tracks),
            (&mut grid.bit_tracks, self.bit_tracks),
            (&mut grid.fifos, self.fifos),
            (&mut grid.fifo_depth, self.fifo_depth),
        ] {
            *field = given.unwrap_or(*field);
        }
        let most_mixed = if grid.fma { grid.float_tiles / 2 } else { 0 };
        grid.mixed_tiles = self.mixed_tiles.unwrap_or(grid.mixed_tiles.min(most_mixed));
        // Special math that was not asked for takes only the tiles that are left.
        let taken =
            [Some(grid.float_tiles), Some(grid.divide_tiles), self.precise_tiles, self.fast_tiles];
        let tiles = self.rows.saturating_mul(self.columns);
        let mut left = taken.into_iter().flatten().fold(tiles, u32::saturating_sub);
        for (field, given) in
            [(&mut grid.precise_tiles, self.precise_tiles), (&mut grid.fast_tiles, self.fast_tiles)]
        {
            *field = given.unwrap_or(left.min(*field));
            left -= if given.is_none() { *field } else { 0 };
        }
        grid
    }
}
