//! How much the accesses of an innermost loop slow each other down at the banks.
//!
//! Addresses come from evaluating the graph on made-up arguments, so lanes that share a base are
//! exactly as far apart as they will be. Ports that collide fall out of step and may never meet
//! again, which no count foresees, so their streams are played against the banks for a while.

use fastrand::Rng;
use weftc_core::eval::Signature;
use weftc_dataflow::{ActorKind, Operand};
use weftc_fabric_model::{Function, WORD_BYTES};

use crate::{graph::Graph, schedule::Delays};

/// The iterations that are played, and how many of them only let the ports settle.
const PLAYED: usize = 96;
const SETTLING: usize = 32;
/// The iterations by which buffers let the slowest port lag.
const LAG: usize = 16;

/// What to assume of sizes and addresses that are known only at run time.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Strides {
    /// They are odd, and so spread over the banks.
    Odd,
    /// They are multiples of a large power of two: each array and each row starts in one bank.
    Aligned,
}

/// For each level, the streams of its ports. Only innermost loops have any.
pub(crate) struct Traffic(Vec<Vec<Stream>>);

struct Stream {
    first: u64,
    /// From one iteration to the next; `None` for a gather.
    stride: Option<u64>,
    /// From one run of the loop to the next.
    restart: u64,
}

impl Traffic {
    pub(crate) fn of(graph: &Graph, strides: Strides) -> Self {
        let [first, second, third, next_run] = [(0, 0), (1, 0), (2, 0), (0, 1)]
            .map(|(inner, outer)| addresses(graph, strides, [inner, outer, 0]));
        let mut streams: Vec<_> = graph.levels.iter().map(|_| Vec::new()).collect();
        for (task, &level) in graph.level_of.iter().enumerate() {
            if graph.levels[level].height == 0 && graph.tasks[task].function.accesses_memory() {
                let stride = second[task].wrapping_sub(first[task]);
                streams[level].push(Stream {
                    first: first[task],
                    stride: (third[task].wrapping_sub(second[task]) == stride).then_some(stride),
                    restart: next_run[task].wrapping_sub(first[task]),
                });
            }
        }
        Self(streams)
    }

    /// The interval that the banks leave to a level that could otherwise keep `interval`.
    pub(crate) fn interval(&self, delays: &Delays, level: usize, interval: i64) -> i64 {
        let (streams, tick) = (&self.0[level], delays.tick);
        if streams.len() as i64 * tick <= interval {
            return interval;
        }
        let trips = (delays.trips[level] / tick).max(1);
        let mut random = Rng::with_seed(0);
        let words = streams.iter().map(|stream| stream.words(trips as u64, &mut random));
        // The token that ends each run gives the ports a cycle to catch up.
        let pause = tick / trips;
        let taken = play(&words.collect::<Vec<_>>(), delays.banks as usize, interval + pause, tick);
        // Where the measurement starts and ends is worth a cycle or two.
        let paced = (taken - 2) * tick / (PLAYED - SETTLING) as i64;
        interval.max(paced - pause)
    }
}

impl Stream {
    fn words(&self, trips: u64, random: &mut Rng) -> [u64; PLAYED] {
        let Some(stride) = self.stride else { return std::array::from_fn(|_| random.u64(..)) };
        let (mut start, mut trip) = (self.first, 0);
        std::array::from_fn(|_| {
            if trip == trips {
                (start, trip) = (start.wrapping_add(self.restart), 0);
            }
            trip += 1;
            start.wrapping_add(stride.wrapping_mul(trip - 1)) / WORD_BYTES
        })
    }
}

/// The cycles that the slowest port takes for the iterations after settling, if one starts every
/// `pace` ticks. A bank serves the port that lags most, with all its waiting accesses to one word.
fn play(ports: &[[u64; PLAYED]], banks: usize, pace: i64, tick: i64) -> i64 {
    let mut served = vec![0; ports.len()];
    let mut winners = vec![None::<usize>; banks];
    let (mut started, mut next_start, mut slowest, mut settled_at) = (0, 0, 0, 0);
    for cycle in 0.. {
        if started < PLAYED.min(slowest + LAG) && next_start <= cycle * tick {
            (started, next_start) = (started + 1, next_start.max((cycle - 1) * tick + 1) + pace);
        }
        if slowest == started {
            continue;
        }
        for (port, words) in ports.iter().enumerate().filter(|&(port, _)| served[port] < started) {
            let winner = &mut winners[words[served[port]] as usize & (banks - 1)];
            if winner.is_none_or(|rival| served[port] < served[rival]) {
                *winner = Some(port);
            }
        }
        for port in winners.iter_mut().filter_map(Option::take) {
            let waiting = &ports[port][served[port]..started];
            served[port] += waiting.iter().take_while(|&&word| word == waiting[0]).count();
        }
        if slowest < SETTLING {
            settled_at = cycle;
        }
        slowest = served.iter().copied().min().unwrap_or(PLAYED);
        if slowest == PLAYED {
            return cycle - settled_at;
        }
    }
    unreachable!("each cycle serves the slowest port")
}

/// The address of each task that has one. `iterations` is for the loops of each height, from the
/// innermost; its last entry is for all the rest.
fn addresses(graph: &Graph, strides: Strides, iterations: [u64; 3]) -> Vec<u64> {
    let noise = |task: usize, seed: u64| Rng::with_seed(seed ^ (task as u64) << 40).u64(..1 << 16);
    let (mut values, mut addresses) = (vec![0; graph.tasks.len()], vec![0; graph.tasks.len()]);
    // An accumulator's addend may come after it.
    for _ in 0..2 {
        for (index, task) in graph.tasks.iter().enumerate() {
            let Function::Actor(actor) = task.function else { continue };
            let height = graph.levels[graph.level_of[index]].height as usize;
            let iteration = iterations[height.min(2)];
            let operand = |port: usize| match (task.operands.get(port), strides) {
                (None, _) => 0,
                (Some(Operand::Tokens(from) | Operand::Held(from)), _) => {
                    values[from.actor.index()]
                }
                (Some(&Operand::Constant(bits)), _) => bits,
                (Some(&Operand::Argument(k)), Strides::Odd) => 1013 + 22 * u64::from(k),
                (Some(&Operand::Argument(k)), Strides::Aligned) => (u64::from(k) + 1) << 11,
            };
            let [a, b, c] = [0, 1, 2].map(operand);
            values[index] = match actor {
                ActorKind::Compute { computation, .. } => match computation.signature() {
                    types if types.operand.is_float() => noise(index, a),
                    Signature { operand, result, .. } => {
                        // A made-up value may not fit its type. A select's arms have the result's.
                        let rest = if operand.width() == 1 { result } else { operand };
                        let fitted = [operand.truncate(a), rest.truncate(b), rest.truncate(c)];
                        computation.eval(fitted).unwrap_or(0)
                    }
                },
                ActorKind::Stream { counter, .. } => {
                    counter.truncate(a.wrapping_add(c.wrapping_mul(iteration)))
                }
                ActorKind::Accumulate { sum } => {
                    sum.truncate(b.wrapping_add(c.wrapping_mul(iteration)))
                }
                ActorKind::Load(addressing) | ActorKind::Store(addressing) => {
                    addresses[index] = addressing.address(a, b);
                    addressing.value.truncate(noise(index, addresses[index]))
                }
                ActorKind::Carry => noise(index, iteration),
                ActorKind::Sync { .. } => a,
                _ => b,
            };
        }
    }
    addresses
}
