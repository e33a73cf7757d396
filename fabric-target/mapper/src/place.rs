//! Placement by simulated annealing. A move is priced from the edges that it touches alone.

use fastrand::Rng;
use weftc_fabric_model::{KindId, TileId, UnitId};

use crate::{Problem, distance::registers};

/// What one link of a net with one user costs.
const LINK: u32 = 16;
/// What a register costs on an edge that is on no recurrence.
const REGISTER: u32 = 4;
/// Temperatures, in 256ths of a cost.
const HOT: u64 = 160 << 8;
const COLD: u64 = 2 << 8;

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// For each task, at each temperature.
    pub(crate) moves: usize,
    /// How strongly tiles with many routed ports push tasks away.
    pub(crate) crowding: i64,
}

/// One end's view of an edge.
#[derive(Clone, Copy)]
struct Tie {
    other: u32,
    outgoing: bool,
    per_link: u32,
    per_register: u32,
}

pub(crate) struct Placer<'a> {
    problem: &'a Problem<'a>,
    ties: Vec<Vec<Tie>>,
    /// For each task, a bit for each kind that can run it.
    choices: Vec<u64>,
    /// For each tile, a bit for each kind that it has.
    offers: Vec<u64>,
    /// For each task, its routed inputs and outputs.
    ports: Vec<i64>,
    units: Vec<UnitId>,
    tiles: Vec<TileId>,
    occupants: Vec<Option<u32>>,
    /// For each tile, the routed ports of its tasks.
    crowds: Vec<i64>,
}

impl<'a> Placer<'a> {
    /// Starts with each task on a unit of its admitted kind, packed around the centre.
    pub(crate) fn new(problem: &'a Problem, kinds: &[KindId], urgency: &[u32]) -> Self {
        let Problem { fabric, graph, distances } = problem;
        let mut ties = vec![Vec::new(); graph.tasks.len()];
        let mut ports = vec![0; graph.tasks.len()];
        for (edge, &urgency) in graph.edges.iter().zip(urgency) {
            let net = &graph.nets[edge.net];
            // Users share the tracks of a tree, and one-bit tracks are the less contested.
            let shared = (LINK * LINK / net.edges.len() as u32).isqrt();
            let per_link = if net.one_bit { shared / 2 } else { shared } + 1 + urgency / 32;
            let tie = |other: usize, outgoing| Tie {
                other: other as u32,
                outgoing,
                per_link,
                per_register: REGISTER + urgency,
            };
            ties[edge.from].push(tie(edge.to, true));
            ties[edge.to].push(tie(edge.from, false));
            ports[edge.to] += 1;
        }
        graph.nets.iter().for_each(|net| ports[net.from] += 1);

        let mut vacant = vec![Vec::new(); fabric.kinds().len()];
        let mut offers = vec![0; fabric.tiles().len()];
        for &tile in distances.around(distances.centre()).iter().rev() {
            for unit in fabric.tile(TileId(tile.into())).units() {
                let kind = fabric.unit(unit).kind;
                vacant[kind.index()].push(unit);
                offers[usize::from(tile)] |= 1 << kind.0;
            }
        }
        let units: Vec<_> = (kinds.iter())
            .map(|kind| vacant[kind.index()].pop().expect("admission has counted the units"))
            .collect();
        let tiles: Vec<_> = units.iter().map(|&unit| fabric.unit(unit).tile).collect();
        let (mut occupants, mut crowds) = (vec![None; fabric.units().len()], vec![0; offers.len()]);
        for (task, (unit, tile)) in units.iter().zip(&tiles).enumerate() {
            occupants[unit.index()] = Some(task as u32);
            crowds[tile.index()] += ports[task];
        }
        let choices = graph.tasks.iter().map(|task| fabric.kinds_for(&task.function)).collect();
        Self { problem, ties, choices, offers, ports, units, tiles, occupants, crowds }
    }

    pub(crate) fn anneal(mut self, effort: Effort, seed: u64) -> Vec<UnitId> {
        let mut random = Rng::with_seed(seed);
        let mut temperature = HOT;
        while temperature >= COLD {
            let reach = (8 + temperature / 512).min(self.offers.len() as u64) as u32;
            for _ in 0..effort.moves {
                for task in 0..self.units.len() {
                    let Some(unit) = self.propose(task, reach, &mut random) else { continue };
                    // A rise of d is accepted with a chance of about 2^(-d / temperature).
                    let luck = random.u32(..);
                    let luck = u64::from((luck >> 8 | 1 << 16).trailing_zeros() << 8 | luck & 255);
                    self.try_move(task, unit, effort.crowding, ((luck * temperature) >> 16) as i64);
                }
            }
            temperature = temperature * 7 / 8;
        }
        self.units
    }

    /// A unit for `task`, among the `reach` tiles nearest to it or to one of its neighbours.
    fn propose(&self, task: usize, reach: u32, random: &mut Rng) -> Option<UnitId> {
        let Problem { fabric, distances, .. } = self.problem;
        let (ties, choices) = (&self.ties[task], self.choices[task]);
        let anchor = ties.get(random.u32(..=ties.len() as u32) as usize);
        let around = distances.around(self.tiles[anchor.map_or(task, |tie| tie.other as usize)]);
        let mut tiles = around[random.u32(..reach) as usize..].iter();
        let tile = tiles.find(|&&tile| self.offers[usize::from(tile)] & choices != 0)?;
        let units = fabric.tile(TileId((*tile).into())).units();
        let mut fitting = units.filter(|&unit| choices >> fabric.unit(unit).kind.0 & 1 != 0);
        fitting.nth(random.u32(..fitting.clone().count() as u32) as usize)
    }

    /// Moves `task` to `unit`, swapping with its occupant, if the cost rises by at most `tolerance`.
    fn try_move(&mut self, task: usize, unit: UnitId, crowding: i64, tolerance: i64) {
        let fabric = self.problem.fabric;
        let (old_unit, old_tile, tile) =
            (self.units[task], self.tiles[task], fabric.unit(unit).tile);
        let other = self.occupants[unit.index()].map(|other| other as usize);
        if other.is_some_and(|other| self.choices[other] >> fabric.unit(old_unit).kind.0 & 1 == 0) {
            return;
        }
        if tile != old_tile {
            let shifted = self.ports[task] - other.map_or(0, |other| self.ports[other]);
            let gap = self.crowds[tile.index()] - self.crowds[old_tile.index()];
            let mut rise = crowding * shifted * (gap + shifted) / 2 + self.shift(task, tile);
            rise += other.map_or(0, |other| self.shift(other, old_tile));
            if rise > tolerance {
                self.tiles[task] = old_tile;
                other.into_iter().for_each(|other| self.tiles[other] = tile);
                return;
            }
            self.crowds[tile.index()] += shifted;
            self.crowds[old_tile.index()] -= shifted;
        }
        self.occupants.swap(unit.index(), old_unit.index());
        self.units[task] = unit;
        other.into_iter().for_each(|other| self.units[other] = old_unit);
    }

    /// Gives `task` another tile, and says how much its edges then cost more.
    #[inline]
    fn shift(&mut self, task: usize, to: TileId) -> i64 {
        let from = std::mem::replace(&mut self.tiles[task], to);
        let distances = &self.problem.distances;
        let ties = self.ties[task].iter().filter(|tie| tie.other as usize != task);
        let rises = ties.map(|tie| {
            let other = self.tiles[tie.other as usize];
            let cost = |own| {
                let (start, end) = if tie.outgoing { (own, other) } else { (other, own) };
                let links = distances.between(start, end);
                i64::from(links * tie.per_link + registers(1, links) * tie.per_register)
            };
            cost(to) - cost(from)
        });
        rises.sum()
    }
}
