//! A Fabric's tiles and links.

use weftc_core::{Map, Set};
use weftc_fabric_model::{Fabric, Link, TileId};

use super::{Dot, quoted};
use crate::{label, summary::count};

/// The inches between the positions of two tiles.
const PITCH: f64 = 1.6;
/// The colours of the scheme `set312`.
const COLOURS: usize = 12;

/// Tiles with the same units have one colour. Links that differ from the most common one are labelled.
pub(crate) fn fabric(fabric: &Fabric) -> String {
    let tracks =
        |link: &Link| format!("{} + {}", count(link.words, "word"), count(link.bits, "bit"));
    let usual = tally(fabric.links().iter().map(tracks)).into_iter().max_by_key(|it| it.1);
    let usual = usual.map(|(tracks, _)| tracks);
    let mut title = format!("{}: {}", fabric.name(), count(fabric.banks(), "bank"));
    title.extend(usual.iter().map(|tracks| format!("; an unlabelled link carries {tracks}")));
    let settings = format!("label={}, labelloc=t, layout=neato, overlap=scale", quoted([title]));
    let mut dot = Dot::new(&fabric.name(), &settings);

    let mut mixes = Set::default();
    for (id, tile) in (0..).map(TileId).zip(fabric.tiles()) {
        let kinds = tally(tile.units().map(|unit| fabric.kind_of(unit).name));
        let mut lines: Vec<_> =
            kinds.iter().map(|(kind, units)| format!("{units} {kind}")).collect();
        lines.push(count(tile.fifos().len(), "FIFO"));
        let colour = mixes.insert_full(lines.clone()).0 % COLOURS + 1;
        lines.insert(0, label::tile(fabric, id));
        let position = tile.at.map(|at| at.map(|it| f64::from(it) * PITCH));
        let position = position.map(|[x, y]| format!(r#", pos="{x:.1},{:.1}!""#, -y));
        dot.line(format_args!(
            r#"t{} [label={}, fillcolor="/set312/{colour}"{}]"#,
            id.0,
            quoted(lines),
            position.unwrap_or_default()
        ));
    }
    let mut unpaired = tally(fabric.links().iter().map(|link| (link.from, link.to, tracks(link))));
    for link in fabric.links() {
        let mut take = |from, to| {
            let left = unpaired.get_mut(&(from, to, tracks(link))).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        };
        if take(link.from, link.to) {
            let direction = if take(link.to, link.from) { "both" } else { "forward" };
            let label = Some(tracks(link)).filter(|own| Some(own) != usual.as_ref());
            let label = label.map(|it| format!(", label={}", quoted([it]))).unwrap_or_default();
            dot.line(format_args!("t{} -> t{} [dir={direction}{label}]", link.from.0, link.to.0));
        }
    }
    dot.finish()
}

fn tally<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> Map<T, usize> {
    let mut counts = Map::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
