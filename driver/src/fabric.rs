//! `weftc fabric`, and the Fabric that `--fabric` names.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use weftc_core::{Name, OpDef, OpView};
use weftc_fabric_model::{BUILT_INS, ExtraUnit, Fabric, Grid, Topology, UnitKind};
use weftc_sfu::{MixedFma, Model};

use crate::{output, rtl::area, summary::count};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the built-in Fabrics
    List,
    /// Describe a Fabric
    Show {
        /// A built-in Fabric or a Fabric file
        #[arg(value_name = "NAME|FILE")]
        fabric: PathBuf,
        /// Print it as a Fabric file, to edit
        #[arg(long)]
        mlir: bool,
        /// Add the cells and logic depth of each kind of unit; a kind that no built-in has needs Yosys
        #[arg(long, conflicts_with = "mlir")]
        area: bool,
    },
    /// Synthesize each kind of unit afresh with Yosys, and print the area model
    Measure {
        /// Built-in Fabrics or Fabric files
        #[arg(value_name = "NAME|FILE", required = true)]
        fabrics: Vec<PathBuf>,
    },
    /// Write a Fabric file for a grid of tiles; what is not given has the proportions of `default`
    New(New),
    /// Write a Fabric as synthesizable SystemVerilog
    Rtl {
        /// A built-in Fabric or a Fabric file
        #[arg(value_name = "NAME|FILE")]
        fabric: PathBuf,
        /// Write the modules, a file list and a page on the interface to this folder
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
}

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
    /// Write here [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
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

impl Command {
    pub(crate) fn execute(self) -> Result<()> {
        match self {
            Self::List => {
                let line = |fabric: &Fabric| format!("{:8} {}\n", fabric.name(), overview(fabric));
                output::print(
                    &BUILT_INS
                        .into_iter()
                        .filter_map(Fabric::built_in)
                        .map(line)
                        .collect::<String>(),
                )
            }
            Self::Show { fabric, mlir, area } => {
                let fabric = load(&fabric)?;
                let area = if area { area::describe(&fabric)? } else { String::new() };
                output::print(&if mlir { to_text(&fabric) } else { describe(&fabric) + &area })
            }
            Self::Measure { fabrics } => {
                let mut model = weftc_rtl::AreaModel::default();
                fabrics.iter().try_for_each(|fabric| area::measure(&mut model, &load(fabric)?))?;
                output::print(&model.to_string())
            }
            Self::Rtl { fabric, output } => {
                let files = weftc_rtl::emit(&load(&fabric)?)?.into_iter();
                let files: Vec<_> = files.map(|(name, text)| (name.into(), text.into())).collect();
                output::write_folder(&output, &files)
            }
            Self::New(new) => {
                let text = to_text(&new.grid().build(&new.name)?);
                match new.output {
                    Some(path) => output::write_file(&path, text.as_bytes()),
                    None => output::print(&text),
                }
            }
        }
    }
}

/// A built-in by its name, or else a file.
pub(crate) fn load(name: &Path) -> Result<Fabric> {
    let text = name.to_string_lossy();
    if let Some(built_in) = Fabric::built_in(&text) {
        return Ok(built_in.clone());
    }
    if !name.exists() {
        let help = weftc_passes::did_you_mean(&text, BUILT_INS)
            .unwrap_or_else(|| format!("the built-in Fabrics are {}", BUILT_INS.join(", ")));
        bail!("`{text}` is neither a built-in Fabric nor a file\nhelp: {help}");
    }
    let bytes = fs::read(name).with_context(|| format!("cannot read `{text}`"))?;
    let program = weftc_core::parse(Name::new(&text), &bytes, &Default::default())?;
    weftc_core::verify(&program.ir, *program.module)?;
    Ok(Fabric::from_program(&program)?)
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

fn to_text(fabric: &Fabric) -> String {
    let program = fabric.to_program();
    weftc_core::print(&program.ir, *program.module, &Default::default())
}

fn model(op: Name) -> Option<&'static Model> {
    Model::of(OpDef::lookup(&op)?)
}

fn overview(fabric: &Fabric) -> String {
    let units = |op: &str| {
        let kinds = fabric.kinds().iter().zip(fabric.unit_counts());
        kinds.filter(|(kind, _)| kind.ops().any(|own| &*own == op)).map(|(_, n)| n).sum::<usize>()
    };
    let places = fabric.tiles().iter().map(|tile| tile.at);
    let extent = places.reduce(|a, b| Some([a?[0].max(b?[0]), a?[1].max(b?[1])])).flatten();
    let tiles = match extent.map(|last| last.map(|index| index as usize + 1)) {
        Some([columns, rows]) if columns * rows == fabric.tiles().len() => {
            format!("{rows} x {columns} tiles")
        }
        _ => count(fabric.tiles().len(), "tile"),
    };
    let mut fma = if units("math.fma") == 0 {
        "no FMA".into()
    } else {
        format!("{} with FMA", units("math.fma"))
    };
    if let mixed @ 1.. = units(MixedFma::DEF.name) {
        fma += &format!(", {mixed} mixed");
    }
    let kinds = fabric.kinds().iter().zip(fabric.unit_counts());
    let special = kinds.filter(|(kind, n)| *n > 0 && kind.ops().any(|op| model(op).is_some()));
    let special: Vec<_> = special.map(|(kind, n)| format!("{n} {}", kind.name)).collect();
    let special = match special.is_empty() {
        true => String::new(),
        false => format!(", special math on {}", special.join(" and ")),
    };
    format!(
        "{tiles}, {} ({fma}), {}, {}, {}{special}",
        count(units("arith.addf"), "float unit"),
        count(units("arith.divsi"), "divider"),
        count(units("dataflow.load"), "memory port"),
        count(fabric.banks(), "bank"),
    )
}

fn describe(fabric: &Fabric) -> String {
    let bit_tracks = fabric.tracks().iter().filter(|track| track.one_bit).count();
    let mut text = format!(
        "{}: {}\n{} with {} and {}; {}\nidentity {}\n",
        fabric.name(),
        overview(fabric),
        count(fabric.links().len(), "link"),
        count(fabric.tracks().len() - bit_tracks, "word track"),
        count(bit_tracks, "one-bit track"),
        count(fabric.fifos().len(), "FIFO"),
        fabric.identity(),
    );
    for (kind, units) in fabric.kinds().iter().zip(fabric.unit_counts()).filter(|&(_, n)| n > 0) {
        text += &describe_kind(kind, units);
    }
    text
}

fn describe_kind(kind: &UnitKind, units: usize) -> String {
    const WIDTH: usize = 100;
    let mut text =
        format!("\n{}: {}, inputs {} deep\n", kind.name, count(units, "unit"), kind.depth);
    text += "  latency  interval  types            ops\n";
    for row in &kind.capabilities {
        let types = row.types.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        let mut line = format!("  {:7}  {:8}  {types:16}", row.timing.latency, row.timing.interval);
        let indent = line.len();
        for &op in &row.ops {
            let op =
                model(op).map_or(op.to_string(), |it| format!("{op} ({})", it.guarantee.word()));
            if line.len() + op.len() >= WIDTH {
                text += &(std::mem::replace(&mut line, " ".repeat(indent)) + "\n");
            }
            line += &format!(" {op}");
        }
        text += &(line + "\n");
    }
    text
}
