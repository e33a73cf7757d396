//! How far apart tiles are. This is all that placement knows of a topology.

use weftc_fabric_model::{Fabric, MAX_SWITCHES, TileId};

/// More links than any path has.
const UNREACHABLE: u16 = 2048;

pub(crate) struct Distances {
    tiles: usize,
    links: Vec<u16>,
    /// For each tile, all tiles, nearest first.
    nearest: Vec<u16>,
}

/// The fewest registers on a path of `links`, for a token that is in its `crossed`th switch.
#[inline]
pub(crate) fn registers(crossed: u32, links: u32) -> u32 {
    (crossed - 1 + links) / MAX_SWITCHES
}

impl Distances {
    pub(crate) fn of(fabric: &Fabric) -> Self {
        let tiles = fabric.tiles().len();
        let neighbours: Vec<Vec<u16>> = (fabric.tiles().iter())
            .map(|tile| tile.outgoing.iter().map(|&link| fabric.link(link).to.0 as u16).collect())
            .collect();
        let mut links = vec![UNREACHABLE; tiles * tiles];
        let mut nearest = Vec::with_capacity(tiles * tiles);
        for (from, row) in links.chunks_mut(tiles).enumerate() {
            let mut visited = nearest.len();
            row[from] = 0;
            nearest.push(from as u16);
            while let Some(&tile) = nearest.get(visited) {
                visited += 1;
                for &next in &neighbours[usize::from(tile)] {
                    if row[usize::from(next)] == UNREACHABLE {
                        row[usize::from(next)] = row[usize::from(tile)] + 1;
                        nearest.push(next);
                    }
                }
            }
            nearest.extend((0..tiles as u16).filter(|&tile| row[usize::from(tile)] == UNREACHABLE));
        }
        Self { tiles, links, nearest }
    }

    #[inline]
    pub(crate) fn between(&self, from: TileId, to: TileId) -> u32 {
        self.links[from.index() * self.tiles + to.index()].into()
    }

    #[inline]
    pub(crate) fn around(&self, tile: TileId) -> &[u16] {
        &self.nearest[tile.index() * self.tiles..][..self.tiles]
    }

    /// The tile that is nearest to all others.
    pub(crate) fn centre(&self) -> TileId {
        let sums =
            self.links.chunks(self.tiles).map(|row| row.iter().map(|&d| u32::from(d)).sum::<u32>());
        TileId(sums.zip(0..).min().map_or(0, |(_, tile)| tile))
    }
}
