//! Routing by negotiated congestion: nets may overuse a link, at a price that rises until none does.

use std::cmp::Reverse;

use weftc_fabric_model::{Hop, LinkId, Route, Sink, Source, TileId, UnitId};

use crate::{
    Problem,
    search::{Goal, LINK, Search},
    tree::{Step, Tree, Usage},
};

const ROUNDS: usize = 96;
/// Rounds without a new low in overuse, after which a placement is given up.
const PATIENCE: usize = 16;
/// What a register costs on an edge that is on no recurrence.
pub(crate) const REGISTER: u64 = 4;

pub(crate) enum Failure {
    Congested { links: usize },
    Unreachable { task: usize },
}

pub(crate) struct Router<'a> {
    pub(crate) problem: &'a Problem<'a>,
    units: &'a [UnitId],
    urgency: Vec<u32>,
    pub(crate) search: Search<'a>,
    /// One for each net.
    pub(crate) trees: Vec<Tree>,
    pub(crate) usage: Usage,
    /// What past overuse adds to each link's price, for words and for bits.
    history: Vec<[u64; 2]>,
}

impl<'a> Router<'a> {
    pub(crate) fn new(problem: &'a Problem, units: &'a [UnitId], urgency: Vec<u32>) -> Self {
        let Problem { fabric, graph, .. } = problem;
        let root = |task: usize| fabric.unit(units[task]).tile;
        Self {
            problem,
            units,
            urgency,
            search: Search::new(problem),
            trees: graph.nets.iter().map(|net| Tree::new(root(net.from), net.one_bit)).collect(),
            usage: Usage::new(fabric),
            history: vec![[0; 2]; fabric.links().len()],
        }
    }

    /// The tile of an edge's consumer.
    pub(crate) fn target(&self, edge: usize) -> TileId {
        self.problem.fabric.unit(self.units[self.problem.graph.edges[edge].to]).tile
    }

    pub(crate) fn negotiate(&mut self) -> Result<(), Failure> {
        let nets = &self.problem.graph.nets;
        let mut order: Vec<_> = (0..nets.len()).collect();
        order.sort_by_cached_key(|&net| {
            Reverse(nets[net].edges.iter().map(|&e| self.urgency[e]).max())
        });
        let (mut pressure, mut fewest, mut last_gain) = (LINK, usize::MAX, 0);
        for round in 0..ROUNDS {
            for &net in &order {
                if round == 0 || self.overuses(&self.trees[net]) {
                    self.route(net, pressure)?;
                }
            }
            let mut overused = 0;
            for (link, history) in (0..).map(LinkId).zip(&mut self.history) {
                let excess = [false, true].map(|bit| (-self.usage.spare(link, bit)).max(0) as u64);
                history
                    .iter_mut()
                    .zip(excess)
                    .for_each(|(past, excess)| *past += excess * LINK / 2);
                overused += usize::from(excess[0] > 0);
            }
            if overused == 0 {
                return Ok(());
            }
            if overused < fewest {
                (fewest, last_gain) = (overused, round);
            } else if round - last_gain >= PATIENCE {
                break;
            }
            pressure = (pressure + pressure / 4).min(256 * LINK);
        }
        Err(Failure::Congested { links: fewest })
    }

    fn overuses(&self, tree: &Tree) -> bool {
        tree.nodes.iter().any(|node| match node.step {
            Step::Link { link, .. } => self.usage.spare(link, tree.one_bit) < 0,
            Step::Start | Step::Fifo(_) => false,
        })
    }

    fn route(&mut self, net: usize, pressure: u64) -> Result<(), Failure> {
        let Problem { fabric, graph, distances } = self.problem;
        let (root, one_bit) = (self.trees[net].nodes[0].tile, self.trees[net].one_bit);
        self.usage.release(&self.trees[net].nodes, one_bit);
        let mut tree = Tree::new(root, one_bit);
        let mut edges = graph.nets[net].edges.clone();
        edges.sort_by_key(|&e| (Reverse(self.urgency[e]), distances.between(root, self.target(e))));
        for edge in edges {
            let (target, per_register) =
                (self.target(edge), REGISTER + u64::from(self.urgency[edge]));
            let costs = tree.nodes.iter().map(|node| node.time as u64 * per_register);
            let starts: Vec<_> = costs.enumerate().collect();
            let price = |link: LinkId| {
                let excess = (1 - self.usage.spare(link, one_bit)).max(0) as u64;
                let base = LINK + self.history[link.index()][usize::from(one_bit)];
                (one_bit || fabric.link(link).words > 0)
                    .then_some(base + base * excess * pressure / LINK)
            };
            let goal = Goal { target, per_register, price, stops_at: |tile| tile == target };
            let known = tree.nodes.len();
            let end = self.search.extend(&mut tree, &starts, goal);
            tree.ends.push((edge, end.ok_or(Failure::Unreachable { task: graph.edges[edge].to })?));
            self.usage.take(&tree.nodes[known..], one_bit);
        }
        self.trees[net] = tree;
        Ok(())
    }

    /// The registers on each edge, before any FIFO is added.
    pub(crate) fn registers(&self) -> Vec<u32> {
        let mut registers = vec![0; self.problem.graph.edges.len()];
        for tree in &self.trees {
            tree.ends.iter().for_each(|&(edge, end)| registers[edge] = tree.nodes[end].time as u32);
        }
        registers
    }

    /// Gives each net its tracks: words from the first of a link, and bits from the last.
    pub(crate) fn routes(&self) -> Vec<Route> {
        let Problem { fabric, graph, .. } = self.problem;
        let mut vacant: Vec<_> = fabric.links().iter().map(|link| link.tracks()).collect();
        let routes = graph.nets.iter().zip(&self.trees).map(|(net, tree)| {
            let (mut sources, mut hops) = (Vec::new(), Vec::new());
            for node in &tree.nodes {
                let (to, registered) = match node.step {
                    Step::Start => {
                        sources.push(Source::Output(self.units[net.from], net.port));
                        continue;
                    }
                    Step::Link { link, registered } => {
                        let tracks = &mut vacant[link.index()];
                        let track = if net.one_bit { tracks.next_back() } else { tracks.next() };
                        (Sink::Track(track.expect("no link is overused")), registered)
                    }
                    Step::Fifo(fifo) => (Sink::Fifo(fifo), false),
                };
                hops.push(Hop { from: sources[node.parent], to, registered });
                sources.extend(to.far_end());
            }
            hops.extend(tree.ends.iter().map(|&(edge, end)| {
                let edge = &graph.edges[edge];
                Hop {
                    from: sources[end],
                    to: Sink::Input(self.units[edge.to], edge.port),
                    registered: false,
                }
            }));
            Route { one_bit: net.one_bit, hops }
        });
        routes.collect()
    }
}
