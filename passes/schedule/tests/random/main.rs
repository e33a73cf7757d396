//! Every child of a random nest, and of one of its children, must compute what the nest does.
//! `WEFT_SEEDS` sets how many nests.

mod nest;

use fastrand::Rng;
use weftc_core::{Map, Name, Program, parse, print};
use weftc_interpret::{Arena, Interpreter};
use weftc_passes::{Context, Pipeline};
use weftc_schedule as _;

use crate::nest::{ARRAY_BYTES, Nest};

/// The results and both arrays, or `None` after a trap.
fn run(interpreter: &Interpreter, numbers: [u64; 4]) -> Option<(Vec<u64>, [Vec<u8>; 2])> {
    let (mut arena, mut rng) = (Arena::new(), Rng::with_seed(1));
    let arrays = [0, 1].map(|_| {
        let mut bytes = [0; ARRAY_BYTES];
        rng.fill(&mut bytes);
        arena.add(&bytes).expect("there is room")
    });
    let results = interpreter.call(&[&arrays[..], &numbers].concat(), &mut arena).ok()?;
    Some((results, arrays.map(|array| arena.contents(array).unwrap().to_vec())))
}

#[test]
fn children_compute_what_their_parent_does() {
    let seeds = std::env::var("WEFT_SEEDS").map_or(120, |count| count.parse().expect("a number"));
    let mut compared = Map::<&str, u64>::default();
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let nest = Nest::random(rng);
        let text = &nest.text;
        let fail = |error| -> ! { panic!("seed {seed}: {error}\n{text}") };
        let interpreter = |program: &Program, fuel| {
            let interpreter = Interpreter::new(program, Name::new("f"), None);
            interpreter.unwrap_or_else(|error| fail(error)).with_fuel(fuel)
        };
        let parsed = parse(Name::new("random.mlir"), text.as_bytes(), &Default::default());
        let mut program = parsed.unwrap_or_else(|error| fail(error));
        let source = interpreter(&program, 1_000);
        let arguments = (0..10).map(|_| nest.arguments(rng));
        let runs: Vec<_> = arguments.filter_map(|it| Some((it, run(&source, it)?))).collect();

        for _ in 0..2 {
            // Few nests admit these two, so most are tried for them alone.
            let kinds = if seed % 4 == 0 { "" } else { "only=jam only=interchange" };
            let step = format!("schedule{{drop-parent factor={} {kinds}}}", rng.u32(2..=4));
            let outcome = Pipeline::parse(&step).and_then(|it| it.run(program, &Context::new()));
            let children = outcome.unwrap_or_else(|error| fail(error)).candidates;
            for child in &children {
                let (choice, program) = (child.decisions().last().unwrap().choice(), child.thaw());
                let scheduled = interpreter(&program, 100_000);
                for (numbers, expected) in &runs {
                    assert!(
                        run(&scheduled, *numbers).as_ref() == Some(expected),
                        "seed {seed}, {choice} on {numbers:x?}\n{text}\n{}",
                        print(&program.ir, *program.module, &Default::default())
                    );
                }
                *compared.entry(choice.split('(').next().unwrap()).or_default() +=
                    runs.len() as u64;
            }
            let Some(child) = rng.choice(&children) else { break };
            program = child.thaw();
        }
    }
    println!("runs compared: {compared:?}");
    assert!(compared.len() == 6 && compared.values().all(|&runs| runs > seeds / 8));
}
