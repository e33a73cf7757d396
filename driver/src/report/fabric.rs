//! A Fabric as the page draws it. Units are numbered through the tiles, in order.

use serde::Serialize;
use weftc_fabric_model::{Fabric, KindId, TileId};

use crate::label;

#[derive(Serialize)]
pub(super) struct FabricData {
    name: &'static str,
    banks: u32,
    kinds: Vec<KindData>,
    tiles: Vec<TileData>,
    links: Vec<LinkData>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct KindData {
    name: &'static str,
    is_port: bool,
}

#[derive(Serialize)]
struct TileData {
    name: String,
    at: Option<[u32; 2]>,
    units: Vec<KindId>,
}

#[derive(Serialize)]
struct LinkData {
    from: TileId,
    to: TileId,
    tracks: u32,
}

impl FabricData {
    pub(super) fn of(fabric: &Fabric) -> Self {
        let kinds = fabric.kinds().iter();
        let kinds =
            kinds.map(|it| KindData { name: it.name.as_str(), is_port: it.queue.is_some() });
        let tiles = (0..).map(TileId).zip(fabric.tiles()).map(|(id, tile)| TileData {
            name: label::tile(fabric, id),
            at: tile.at,
            units: tile.units().map(|unit| fabric.unit(unit).kind).collect(),
        });
        let links = fabric.links().iter();
        let links =
            links.map(|it| LinkData { from: it.from, to: it.to, tracks: it.words + it.bits });
        Self {
            name: fabric.name().as_str(),
            banks: fabric.banks(),
            kinds: kinds.collect(),
            tiles: tiles.collect(),
            links: links.collect(),
        }
    }
}
