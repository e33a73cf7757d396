//! `weftc fabric`, and the Fabric that `--fabric` names.

mod describe;
mod image;
mod new;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use weftc_fabric_model::{BUILT_INS, Fabric};

use self::{
    describe::{heading, kinds, overview},
    new::New,
};
use crate::{dot, frontend::Text, output, rtl::area};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the built-in Fabrics
    #[command(after_help = "Examples:\n  weftc fabric list")]
    List,
    /// Describe a Fabric
    #[command(after_help = "\
Examples:
  weftc fabric show small
  weftc fabric show wide.mlir --area --dot wide.dot
  weftc fabric show default --mlir
  weftc fabric show default --image out/config.bin")]
    Show {
        /// A built-in Fabric or a Fabric file
        #[arg(value_name = "NAME|FILE")]
        fabric: PathBuf,
        /// Print it as a Fabric file, to edit
        #[arg(long)]
        mlir: bool,
        /// Give the cells and logic depth of each kind of unit; a kind that no built-in has needs Yosys
        #[arg(long, conflicts_with = "mlir")]
        area: bool,
        /// Check a configuration image against it, and list what the image sets
        #[arg(long, value_name = "FILE", conflicts_with_all = ["mlir", "area"])]
        image: Option<PathBuf>,
        /// Also draw its tiles and links, for Graphviz
        #[arg(long, value_name = "FILE")]
        dot: Option<PathBuf>,
    },
    /// Synthesize each kind of unit afresh with Yosys, and print the area model
    #[command(after_help = "Examples:\n  weftc fabric measure small wide.mlir")]
    Measure {
        /// Built-in Fabrics or Fabric files
        #[arg(value_name = "NAME|FILE", required = true)]
        fabrics: Vec<PathBuf>,
    },
    /// Write a Fabric file for a grid of tiles; what is not given has the proportions of `default`
    #[command(after_help = "\
Examples:
  weftc fabric new --name wide --rows 4 --columns 12 --topology torus -o wide.mlir
  weftc fabric new --rows 2 --columns 2 --unit math.ctpop,count=2,latency=3")]
    New(New),
    /// Write a Fabric as synthesizable SystemVerilog
    #[command(after_help = "Examples:\n  weftc fabric rtl small -o rtl")]
    Rtl {
        /// A built-in Fabric or a Fabric file
        #[arg(value_name = "NAME|FILE")]
        fabric: PathBuf,
        /// Write the modules, a file list and a page on the interface to this folder
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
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
            Self::Show { fabric, mlir, area, image, dot } => {
                let fabric = load(&fabric)?;
                let image = image.map(|path| image::describe(&fabric, &path)).transpose()?;
                if let Some(path) = &dot {
                    output::write_file(path, dot::fabric(&fabric).as_bytes())?;
                }
                if output::takes_stdout(dot.as_deref()) {
                    return Ok(());
                }
                output::print(&match (mlir, area) {
                    (true, _) => to_text(&fabric),
                    (_, true) => heading(&fabric) + &area::describe(&fabric)?,
                    _ => heading(&fabric) + &image.unwrap_or_else(|| kinds(&fabric)),
                })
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
            Self::New(new) => new.execute(),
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
        let help = weftc_core::did_you_mean(&text, BUILT_INS)
            .unwrap_or_else(|| format!("the built-in Fabrics are {}", BUILT_INS.join(", ")));
        bail!("`{text}` is neither a built-in Fabric nor a file\nhelp: {help}");
    }
    let program = Text::mlir(name)?.read()?;
    Fabric::from_program(&program).map_err(|error| match error.loc().source() {
        Some(_) => error.into(),
        None => anyhow!("`{text}` is not a Fabric: {}", error.message()),
    })
}

fn to_text(fabric: &Fabric) -> String {
    let program = fabric.to_program();
    weftc_core::print(&program.ir, *program.module, &Default::default())
}
