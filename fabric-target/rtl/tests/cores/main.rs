//! Every registered core against the meanings of its ops.
//!
//! `WEFT_TEST_CORES=weft_integer,weft_multiply` builds and tests only those modules.

mod bench;
mod cases;
mod divide;
mod elementary;
mod float;
mod mixed;

use std::{env, sync::LazyLock};

use fastrand::Rng;
use weftc_core::{
    OpDef,
    eval::{Computation, Scalar, Signature, Trap},
};
use weftc_fabric_model::Fabric;
use weftc_rtl::Core;
use {weftc_arith as _, weftc_llvm as _, weftc_math as _};

use crate::bench::{Bench, Instance, Simulation, Timing};

/// Wide and narrow timings that no built-in has: a single cycle, and a short pipeline.
const OTHER_TIMINGS: [[Timing; 2]; 2] = [
    [Timing { latency: 1, interval: 1 }; 2],
    [Timing { latency: 9, interval: 3 }, Timing { latency: 5, interval: 1 }],
];

/// One build for all tests.
static BENCH: LazyLock<Option<Bench>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for instance in ops().flat_map(instances) {
        if !all.contains(&instance) {
            all.push(instance);
        }
    }
    Bench::build("cores", all)
});

fn cores() -> Vec<&'static Core> {
    let chosen = env::var("WEFT_TEST_CORES").ok();
    let is_chosen = |core: &&Core| {
        chosen.as_ref().is_none_or(|list| list.split(',').any(|module| module == core.module))
    };
    let mut cores: Vec<_> = inventory::iter::<Core>.into_iter().filter(is_chosen).collect();
    cores.sort_by_key(|core| core.module);
    cores
}

fn ops() -> impl Iterator<Item = &'static str> {
    cores().into_iter().flat_map(|core| core.ops).copied()
}

/// The core of `op`, with the timing that `default` declares for it.
fn built_in(op: &str) -> Instance {
    let kinds = Fabric::built_in("default").unwrap().kinds();
    let timing = |types: &[Scalar]| {
        let mut rows = kinds.iter().flat_map(|kind| &kind.capabilities);
        let row = rows.find(|row| {
            row.ops.contains(&op.into()) && types.iter().any(|ty| row.types.contains(ty))
        });
        row.map(|row| Timing { latency: row.timing.latency, interval: row.timing.interval })
    };
    let narrow = timing(&[Scalar::Int(32), Scalar::F32]);
    let wide = timing(&[Scalar::WORD, Scalar::F64]).or(narrow).expect("`default` lists the op");
    Instance { core: Core::serving(op).unwrap().0, wide, narrow: narrow.unwrap_or(wide) }
}

fn instances(op: &str) -> impl Iterator<Item = Instance> + use<> {
    let usual = built_in(op);
    [usual].into_iter().chain(OTHER_TIMINGS.map(|[wide, narrow]| Instance {
        wide,
        narrow,
        ..usual
    }))
}

/// Runs the cases, and compares each outcome with `expected`.
fn check(
    simulation: &mut Simulation,
    instance: Instance,
    (op, signature): (&str, Signature),
    cases: &[[u64; 3]],
    expected: impl Fn([u64; 3]) -> Result<u64, Trap>,
) {
    for (&case, outcome) in cases.iter().zip(simulation.run(instance, op, signature, cases)) {
        let (expected, timing) = (expected(case), [instance.wide, instance.narrow]);
        assert!(
            outcome == expected,
            "{op} of {case:x?} is {expected:x?}, not {outcome:x?}\n{signature:?}\n{timing:?}"
        );
    }
}

#[test]
fn every_op_has_its_meaning() {
    let Some(bench) = &*BENCH else { return };
    let mut simulation = bench.start();
    let mut rng = Rng::with_seed(1);
    let budget = if bench::is_set("WEFT_TEST_FULL") { 200_000 } else { 10_000 };
    for op in ops() {
        let signatures = cases::signatures(op);
        // Slow ops get fewer cases.
        let count = budget / signatures.len() / (1 + built_in(op).wide.interval as usize / 32);
        for signature in signatures {
            let meaning = Computation::new(OpDef::lookup(op).unwrap(), signature).unwrap();
            for instance in instances(op) {
                let cases: Vec<_> =
                    (0..count).map(|_| cases::operands(&mut rng, op, signature)).collect();
                check(&mut simulation, instance, (op, signature), &cases, |case| {
                    meaning.eval(case)
                });
            }
        }
    }
}

#[test]
fn the_built_ins_have_a_core_for_every_meaning() {
    let kinds = Fabric::built_in("default").unwrap().kinds();
    for op in kinds.iter().flat_map(|kind| kind.ops()) {
        let has_meaning = OpDef::lookup(&op).is_some_and(|def| def.meaning.is_some());
        assert_eq!(Core::serving(&op).is_some(), has_meaning, "{op}");
    }
}
