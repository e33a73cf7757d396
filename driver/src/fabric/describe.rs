//! A Fabric in words, for `weftc fabric list` and `show`.

use weftc_core::{Name, OpDef, OpView};
use weftc_fabric_model::{Capability, Fabric, UnitKind};
use weftc_sfu::{MixedFma, Model};

use crate::{summary::count, terminal::one_line};

fn model(op: Name) -> Option<&'static Model> {
    Model::of(OpDef::lookup(&op)?)
}

pub(super) fn overview(fabric: &Fabric) -> String {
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
    let special: Vec<_> =
        special.map(|(kind, n)| format!("{n} {}", one_line(&kind.name))).collect();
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

pub(super) fn heading(fabric: &Fabric) -> String {
    let bit_tracks = fabric.tracks().iter().filter(|track| track.one_bit).count();
    format!(
        "{}: {}\n{} with {} and {}; {}\nidentity {}\n",
        one_line(&fabric.name()),
        overview(fabric),
        count(fabric.links().len(), "link"),
        count(fabric.tracks().len() - bit_tracks, "word track"),
        count(bit_tracks, "one-bit track"),
        count(fabric.fifos().len(), "FIFO"),
        fabric.identity(),
    )
}

/// What each kind of unit runs. One that runs all that an earlier one does names only the rest.
pub(super) fn kinds(fabric: &Fabric) -> String {
    let kinds: Vec<_> =
        fabric.kinds().iter().zip(fabric.unit_counts()).filter(|it| it.1 > 0).collect();
    let describe = |(index, &(kind, units)): (usize, &(&UnitKind, usize))| {
        let is_part = |other: &&UnitKind| {
            let is_had = |row: &Capability| {
                let is_like = |own: &&Capability| own.ops == row.ops && own.timing == row.timing;
                let mut like = kind.capabilities.iter().filter(is_like);
                like.any(|own| row.types.iter().all(|&ty| own.covers(ty)))
            };
            other.capabilities.iter().all(is_had)
        };
        let parts = kinds[..index].iter().map(|it| it.0).filter(is_part);
        describe_kind(kind, units, parts.rev().max_by_key(|part| part.capabilities.len()))
    };
    kinds.iter().enumerate().map(describe).collect()
}

fn describe_kind(kind: &UnitKind, units: usize, part: Option<&UnitKind>) -> String {
    const WIDTH: usize = 100;
    let mut text = format!(
        "\n{}: {}, inputs {} deep\n",
        one_line(&kind.name),
        count(units, "unit"),
        kind.depth
    );
    let is_new = |row: &&Capability| part.is_none_or(|part| !part.capabilities.contains(row));
    let rows: Vec<_> = kind.capabilities.iter().filter(is_new).collect();
    if let Some(part) = part {
        let more = if rows.is_empty() { "" } else { ", and:" };
        text += &format!("  what `{}` runs{more}\n", one_line(&part.name));
    }
    if !rows.is_empty() {
        text += "  latency  interval  types            ops\n";
    }
    for row in rows {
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
