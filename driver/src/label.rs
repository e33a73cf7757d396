//! Short names for lines, tiles, graphs and actors, as the summary, traces and drawings show them.

use std::path::Path;

use serde::Serialize;
use weftc_core::{Loc, eval::Scalar};
use weftc_dataflow::{ActorKind, Operand};
use weftc_fabric_model::{Fabric, Function, Task, TileId};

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

/// An op's name without its dialect.
pub(crate) fn function(function: &Function) -> &'static str {
    match function {
        Function::Result(0) => "done",
        _ => function.name().split_once('.').map_or(function.name(), |(_, own)| own),
    }
}

/// `None` where an edge arrives. A constant has no type of its own, so it is a number only where
/// its op says which.
pub(crate) fn operand(task: &Task, operand: Operand) -> Option<String> {
    let ty = task.function.types().filter(|_| !task.function.accesses_memory());
    Some(match (operand, ty.map(|[operand, _]| operand)) {
        (Operand::Tokens(_) | Operand::Held(_), _) => return None,
        (Operand::Argument(index), _) => format!("argument {index}"),
        (Operand::Constant(bits), Some(Scalar::F32)) => {
            format!("{:?}", f32::from_bits(bits as u32))
        }
        (Operand::Constant(bits), Some(Scalar::F64)) => format!("{:?}", f64::from_bits(bits)),
        (Operand::Constant(bits), Some(ty @ Scalar::Int(2..))) => ty.sign_extend(bits).to_string(),
        (Operand::Constant(bits @ ..10), _) => bits.to_string(),
        (Operand::Constant(bits), _) => format!("{bits:#x}"),
    })
}

/// What a drawing colours an actor by.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Arithmetic,
    Memory,
    Control,
}

impl Role {
    pub(crate) fn of(function: &Function) -> Self {
        match function {
            Function::Actor(ActorKind::Compute { .. } | ActorKind::Accumulate { .. }) => {
                Self::Arithmetic
            }
            _ if function.accesses_memory() => Self::Memory,
            _ => Self::Control,
        }
    }
}
