//! The special-math cores against their models.

#[path = "../../../../dialects/elementary/tests/accuracy/cases.rs"]
mod cases;
#[path = "../../../../dialects/elementary/tests/accuracy/sample.rs"]
mod sample;

use fastrand::Rng;
use weftc_core::eval::{Scalar, Signature};
use weftc_elementary::{Function, Unit};

use crate::{BENCH, bench, built_in, check, ops};

const SIGNATURE: Signature = Signature { operand: Scalar::F32, result: Scalar::F32, mode: 0 };

#[test]
fn the_precise_unit_matches_its_model() {
    compare(Unit::Precise);
}

#[test]
fn the_fast_unit_matches_its_model() {
    compare(Unit::Fast);
}

/// Runs the notable cases, and 2^15 more for each function, or 2^21 under `WEFT_TEST_FULL`. With one
/// argument, each of those is drawn from its own equal part of all 2^32 inputs.
fn compare(unit: Unit) {
    let Some(bench) = &*BENCH else { return };
    let bits = if bench::is_set("WEFT_TEST_FULL") { 21 } else { 15 };
    let rng = &mut Rng::with_seed(3);
    for function in Function::ALL {
        let op = &format!("sfu.{}.{}", unit.name(), function.name());
        if !ops().any(|own| own == op) {
            continue;
        }
        let drawn = (0..1u32 << bits).map(|part| match function.arity() {
            1 => [part << (32 - bits) | rng.u32(..) >> bits, 0],
            _ => sample::pair(rng, function),
        });
        let all = cases::notable(function).into_iter().chain(drawn);
        let cases: Vec<_> = all.map(|[a, b]| [a.into(), b.into(), 0]).collect();
        check(&mut bench.start(), built_in(op), (op, SIGNATURE), &cases, |[a, b, _]| {
            Ok(unit.evaluate(function, a as u32, b as u32).into())
        });
    }
}
