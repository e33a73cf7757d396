//! `cargo xtask sweep`: measures the one-argument models on every f32, and the others on a sample.

#[path = "../tests/accuracy/arbiter.rs"]
mod arbiter;
#[path = "../tests/accuracy/reference.rs"]
mod reference;
#[path = "../tests/accuracy/sample.rs"]
mod sample;

use std::{array, env, process::ExitCode};

use rayon::prelude::*;
use weftc_elementary::{Function, Unit};

/// A chunk of inputs has one sign and one exponent.
const CHUNK_BITS: u32 = 23;
/// So the sample has 2^27 pairs.
const SAMPLE_CHUNKS: u32 = 16;
const BATCH: usize = 256;
const HARD_CASES: usize = 8;
/// The unit of a residue, in ULP.
const RESIDUE: f64 = 0.5 / (1u64 << 63) as f64;

/// The greatest error in ULP, and its arguments.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Worst(f64, [u32; 2]);

impl Worst {
    fn note(&mut self, other: Self) {
        if other.0 > self.0 {
            *self = other;
        }
    }
}

#[derive(Default)]
struct Findings {
    /// For each unit.
    worst: [Worst; 2],
    /// The precise unit's results that are not the correctly rounded one.
    misrounded: u64,
    /// The inputs for which the precise unit is right and the library is not.
    overruled: Vec<u32>,
    /// The inputs nearest to a rounding boundary, after their distance from it.
    hard: Vec<(u64, u32)>,
}

impl Findings {
    fn merge(mut self, other: Self) -> Self {
        self.worst.iter_mut().zip(other.worst).for_each(|(own, other)| own.note(other));
        self.misrounded += other.misrounded;
        self.overruled.extend(other.overruled);
        self.hard.extend(other.hard);
        self.hard.sort_unstable();
        self.hard.truncate(HARD_CASES);
        self
    }

    #[cold]
    fn dispute(&mut self, function: Function, a: u32, result: u32) {
        // Arbitration is slow, and a broken model can disagree a billion times.
        if self.misrounded == 0 && arbiter::is_nearest(function, a, result) {
            self.overruled.push(a);
        } else {
            self.misrounded += 1;
            self.measure(Unit::Precise, function, [a, 0], result);
        }
    }

    #[cold]
    fn measure(&mut self, unit: Unit, function: Function, [a, b]: [u32; 2], result: u32) {
        self.worst[unit as usize].note(Worst(reference::error(function, a, b, result), [a, b]));
    }
}

/// The function is a constant here, so that each loop holds only its own datapath.
fn every_input<const FUNCTION: usize>(chunk: u32) -> Findings {
    let function = Function::ALL[FUNCTION];
    let mut found = Findings::default();
    // Short loops let the processor overlap the long chains of neighbouring inputs.
    for first in (0..1 << CHUNK_BITS).step_by(BATCH).map(|low| chunk << CHUNK_BITS | low) {
        let input = |index: usize| first + index as u32;
        let expected: [_; BATCH] = array::from_fn(|i| reference::rounded(function, input(i), 0));
        let precise: [_; BATCH] =
            array::from_fn(|i| Unit::Precise.evaluate_with_residue(function, input(i), 0));
        let fast: [_; BATCH] =
            array::from_fn(|i| Unit::Fast.evaluate_with_residue(function, input(i), 0).bits);
        for i in 0..BATCH {
            let (a, expected, precise, fast) = (input(i), expected[i], precise[i], fast[i]);
            let margin = (1 << 63) - precise.residue.unsigned_abs();
            if precise.bits != expected {
                found.dispute(function, a, precise.bits);
            }
            if margin < 1 << 40 {
                found.hard.push((margin, a));
                found.measure(Unit::Precise, function, [a, 0], precise.bits);
            }
            // A neighbour of the right result is under 1.5 ULP off, unless a binade ends there. Only
            // among those does the precise unit's residue pick the ones that are worth measuring.
            let steps = i64::from(fast) - i64::from(expected);
            let estimate = (steps as f64 - precise.residue as f64 * RESIDUE).abs();
            let is_doubtful = steps.abs() > i64::from(expected << 9 != 0);
            if is_doubtful || estimate > found.worst[Unit::Fast as usize].0.max(0.5) {
                found.measure(Unit::Fast, function, [a, 0], fast);
            }
        }
    }
    found
}

fn sampled(function: Function, chunk: u32) -> Findings {
    let (mut found, mut rng) = (Findings::default(), fastrand::Rng::with_seed(chunk.into()));
    for _ in 0..1 << CHUNK_BITS {
        let [a, b] = sample::pair(&mut rng, function);
        let result = Unit::Precise.evaluate(function, a, b);
        if result != reference::rounded(function, a, b) {
            found.misrounded += 1;
            found.measure(Unit::Precise, function, [a, b], result);
        }
    }
    found
}

/// Prints what it finds, and says whether the guarantees hold.
fn sweep(function: Function) -> bool {
    let loops = [
        every_input::<0>,
        every_input::<1>,
        every_input::<2>,
        every_input::<3>,
        every_input::<4>,
        every_input::<5>,
        every_input::<6>,
        every_input::<7>,
    ];
    let own = loops.get(function as usize);
    let chunks = if own.is_some() { 1 << (32 - CHUNK_BITS) } else { SAMPLE_CHUNKS };
    let found = (0..chunks)
        .into_par_iter()
        .map(|chunk| own.map_or_else(|| sampled(function, chunk), |own| own(chunk)))
        .reduce(Findings::default, Findings::merge);

    println!("{}: 2^{} inputs", function.name(), CHUNK_BITS + chunks.ilog2());
    let mut all_hold = true;
    for unit in Unit::ALL {
        let Some(bound) = unit.guarantee(function) else { continue };
        let Worst(error, arguments) = found.worst[unit as usize];
        let holds = if bound == 0 { found.misrounded == 0 } else { error <= bound.into() };
        let verdict = if holds { "holds" } else { "IS BROKEN" };
        let tier = if bound == 0 { "correct rounding".into() } else { format!("{bound} ULP") };
        let arguments = &arguments[..function.arity()];
        println!("  {:7} worst {error:.4} ULP at {arguments:08x?}: {tier} {verdict}", unit.name());
        all_hold &= holds;
    }
    println!("  precise results that are not correctly rounded: {}", found.misrounded);
    if !found.overruled.is_empty() {
        println!("  256-bit arithmetic overrules the library at {:08x?}", found.overruled);
    }
    if let Some(&(margin, _)) = found.hard.first() {
        let inputs: Vec<_> = found.hard.iter().map(|&(_, input)| input).collect();
        let closest = (margin as f64 * RESIDUE).log2();
        println!("  nearest to a rounding boundary, from 2^{closest:.1} ULP: {inputs:08x?}");
    }
    all_hold
}

fn main() -> ExitCode {
    let mut functions = Vec::new();
    for name in env::args().skip(1) {
        let Some(function) = Function::ALL.into_iter().find(|own| own.name() == name) else {
            let known = Function::ALL.map(Function::name).join(", ");
            eprintln!("error: no unit has a function `{name}`; they have {known}");
            return ExitCode::from(2);
        };
        functions.push(function);
    }
    if functions.is_empty() {
        functions.extend(Function::ALL);
    }
    let broken = functions.into_iter().filter(|&function| !sweep(function)).count();
    if broken == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
