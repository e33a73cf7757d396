//! Short names for lines, tiles and graphs, as the summary, traces and drawings show them.

use std::path::Path;

use weftc_core::Loc;
use weftc_fabric_model::{Fabric, TileId};

use crate::compile::MappedGraph;

/// A file's name without its folder, and a line of it.
pub(crate) fn line(loc: Loc) -> Option<String> {
    let point = loc.source()?;
    let name = Path::new(&*point.file).file_name().and_then(|name| name.to_str());
    Some(format!("{}:{}", name.unwrap_or(&point.file), point.line))
}

/// By its column and row, if it has a position.
pub(crate) fn tile(fabric: &Fabric, tile: TileId) -> String {
    match fabric.tile(tile).at {
        Some([column, row]) => format!("tile {column},{row}"),
        None => format!("tile {}", tile.0),
    }
}

pub(crate) fn graph(graph: &MappedGraph) -> String {
    format!("{}{}", graph.netlist.name, if graph.is_fallback { " (ordered)" } else { "" })
}
