//! Seeded random nests on random Fabrics must give what the token simulator gives.

use fastrand::Rng;
use weftc_core::eval::Scalar;
use weftc_dataflow::{ActorKind, Netlist, Operand};
use weftc_fabric_model::{Grid, Topology, admit};

use crate::{
    built_in, compile,
    graphs::{ARRAY, Graph, TRUE, ZERO, held},
    launch, load,
};

const WORD: Scalar = Scalar::WORD;

struct Nests {
    graph: Graph,
    random: Rng,
    accesses_left: u64,
    divisions_left: u32,
}

impl Nests {
    /// Mostly a recent value, as in real code.
    fn pick(&mut self, values: &[Operand]) -> Operand {
        let window = if self.random.u8(..4) == 0 { values.len() } else { values.len().min(4) };
        values[values.len() - 1 - self.random.usize(..window)]
    }

    /// A loop of about `size` actors. Gives its exit values, and its `done`.
    fn nest(&mut self, limit: Operand, outer: &[Operand], size: usize) -> (Vec<Operand>, Operand) {
        let end = self.graph.actors.len() + size;
        let [counter, phase] = self.graph.count(limit);
        let (mut values, mut dones, mut carries) = (vec![counter], Vec::new(), Vec::new());
        while self.graph.actors.len() < end {
            let (a, b, outside) = (self.pick(&values), self.pick(&values), self.pick(outer));
            let (left, graph) = (end - self.graph.actors.len(), &mut self.graph);
            let ty = Scalar::Int(8 << self.random.u8(..4));
            match self.random.u8(..16) {
                0..=2 if outside.is_static() => {
                    values.push(graph.op("arith.subi", WORD, &[a, outside]))
                }
                0..=2 => values.push(graph.add(ActorKind::Repeat, &[phase, outside])[0]),
                3 | 4 => {
                    let kinds = [ActorKind::Carry, ActorKind::Accumulate { sum: WORD }];
                    let carry = graph.add(kinds[self.random.usize(..2)], &[phase, outside, ZERO]);
                    values.push(carry[0]);
                    carries.push(carry);
                }
                5 | 6 if self.accesses_left > 0 => {
                    self.accesses_left -= 1;
                    let enable = graph.cast("arith.trunci", [WORD, Scalar::BOOL], &[b]);
                    let enable = if self.random.bool() { enable } else { TRUE };
                    let skew = self.random.u64(..16);
                    if self.random.bool() {
                        let index = graph.cast("arith.trunci", [WORD, Scalar::Int(8)], &[a]);
                        values.push(graph.load(ty, skew, index, enable)[0]);
                    } else {
                        let value = graph.cast("arith.trunci", [WORD, ty], &[a]);
                        let own_array = (4 + self.accesses_left) * ARRAY + skew;
                        dones.push(graph.store(ty, own_array, [counter, enable, value]));
                    }
                }
                7 if self.divisions_left > 0 => {
                    self.divisions_left -= 1;
                    let odd = graph.cast("arith.trunci", [WORD, Scalar::BOOL], &[b]);
                    let [even, divisor] = graph.add(ActorKind::Demux, &[odd, b]);
                    let quotient =
                        graph.op("arith.divui", WORD, &[Operand::Constant(u64::MAX), divisor]);
                    values.push(graph.add(ActorKind::Mux, &[odd, even, quotient])[0]);
                }
                8 if left > 12 => {
                    let trips = graph.cast("arith.trunci", [WORD, Scalar::Int(2)], &[a]);
                    let size = self.random.usize(6..left);
                    let (exits, done) = self.nest(trips, &values, size);
                    values.extend(exits);
                    dones.push(done);
                }
                9..=12 => {
                    let flag = graph.cast("arith.trunci", [WORD, Scalar::BOOL], &[a]);
                    values.push(graph.cast("arith.select", [Scalar::BOOL, WORD], &[flag, a, b]));
                }
                _ => {
                    let op = ["arith.addi", "arith.muli", "arith.xori"][self.random.usize(..3)];
                    values.push(graph.op(op, WORD, &[a, b]));
                }
            }
        }
        for &[body, _] in &carries {
            let next = self.pick(&values);
            self.graph.close(body, next);
        }
        dones.push(self.pick(&values));
        (carries.iter().map(|carry| carry[1]).collect(), self.graph.wait(phase, &dones))
    }
}

fn random_nest(seed: u64, size: usize) -> Netlist {
    let mut nests = Nests {
        graph: Graph::default(),
        random: Rng::with_seed(seed),
        accesses_left: (size as u64 / 8).min(32),
        divisions_left: (size as u32 / 32).min(8),
    };
    let square = nests.graph.op("arith.muli", WORD, &[Operand::Argument(0); 2]);
    let invariants = [held(square), Operand::Argument(0), Operand::Constant(seed)];
    let (exits, done) = nests.nest(Operand::Argument(0), &invariants, size);
    nests.graph.finish(&exits, done)
}

#[test]
fn what_a_built_in_admits_routes_and_runs() {
    for (name, sizes, cases) in
        [("small", 30..75, 60), ("default", 100..260, 24), ("large", 400..600, 4)]
    {
        let (fabric, mut ran) = (built_in(name), 0);
        for seed in 0..cases {
            let netlist = random_nest(seed, Rng::with_seed(seed).usize(sizes.clone()));
            if admit(fabric, &netlist).is_ok() {
                let mut simulator = load(fabric, &netlist);
                let cycles =
                    [9, 0, 9].map(|trips| launch(&mut simulator, &netlist, &[trips]).cycles);
                assert_eq!(cycles[0], cycles[2], "a launch starts afresh");
                ran += 1;
            }
        }
        assert!(ran * 3 >= cases, "only {ran} of {cases} ran on {name}");
    }
}

#[test]
fn results_do_not_depend_on_the_fabric() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut grid = Grid::sized(random.u32(4..8), random.u32(5..10));
        grid.topology = [Topology::Mesh, Topology::Torus, Topology::Diagonal][random.usize(..3)];
        (grid.fifos, grid.fifo_depth) = (random.u32(..3), random.u32(2..12));
        (grid.word_tracks, grid.bit_tracks) = (random.u32(3..6), random.u32(..3));
        grid.banks = 1 << random.u32(..4);
        let netlist = random_nest(seed, 40);
        launch(&mut load(&grid.build("random").unwrap(), &netlist), &netlist, &[20]);
    }
}

#[test]
fn the_same_input_gives_the_same_image() {
    let [first, second] = [(); 2].map(|()| compile(built_in("default"), &random_nest(1, 80)));
    assert!(first == second);
}
