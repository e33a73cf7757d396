//! The models against a correctly rounded library, on a sample of what `cargo xtask sweep` covers.

mod arbiter;
mod cases;
mod reference;
mod sample;

use fastrand::Rng;
use weftc_elementary::{Function, Unit, ulps};

fn check(function: Function, [a, b]: [u32; 2]) {
    let expected = reference::rounded(function, a, b);
    for unit in Unit::ALL {
        let Some(bound) = unit.guarantee(function) else { continue };
        let result = unit.evaluate(function, a, b);
        let holds = result == expected
            || bound == 0 && arbiter::is_nearest(function, a, result)
            || bound > 0
                && (result ^ expected) >> 31 == 0
                && reference::error(function, a, b, result) <= bound.into();
        assert!(holds, "{unit:?} {function:?}({a:#x}, {b:#x}) is {result:#x}, not {expected:#x}");
    }
}

#[test]
fn every_tier_holds() {
    let rng = &mut Rng::with_seed(1);
    for function in Function::ALL {
        cases::notable(function).into_iter().for_each(|case| check(function, case));
        for _ in 0..500_000 {
            let is_unary = function.arity() == 1;
            check(function, if is_unary { [rng.u32(..), 0] } else { sample::pair(rng, function) });
        }
    }
}

#[test]
fn special_pairs_follow_c() {
    let is_special = |bits: u32| bits << 1 == 0 || !f32::from_bits(bits).is_finite();
    for function in [Function::Atan2, Function::Pow] {
        for [a, b] in cases::notable(function) {
            if is_special(a) || is_special(b) {
                let result = Unit::Precise.evaluate(function, a, b);
                assert_eq!(
                    result,
                    reference::rounded(function, a, b),
                    "{function:?} {a:#x} {b:#x}"
                );
            }
        }
    }
}

#[test]
fn exact_results_are_exact() {
    let apply = |unit: Unit, function, a: f32, b: f32| {
        f32::from_bits(unit.evaluate(function, a.to_bits(), b.to_bits()))
    };
    for unit in Unit::ALL {
        for exponent in -149..128 {
            let power = 2f64.powi(exponent) as f32;
            assert_eq!(apply(unit, Function::Exp2, exponent as f32, 0.0), power);
            assert_eq!(apply(unit, Function::Log2, power, 0.0), exponent as f32);
        }
    }
    for base in -4096..=4096i64 {
        let powers =
            (0..25).map_while(|n| Some((n, base.pow(n))).filter(|(_, p)| p.abs() <= 1 << 24));
        for (n, power) in powers {
            assert_eq!(apply(Unit::Precise, Function::Pow, base as f32, n as f32), power as f32);
        }
        assert_eq!(
            apply(Unit::Precise, Function::Pow, (base * base) as f32, 0.5),
            base.abs() as f32
        );
    }
}

#[test]
fn bounded_functions_stay_within_one() {
    for function in [Function::Sin, Function::Cos, Function::Tanh] {
        for bits in (1f32.to_bits()..16f32.to_bits()).step_by(17) {
            assert!(
                f32::from_bits(Unit::Fast.evaluate(function, bits, 0)).abs() <= 1.0,
                "{bits:#x}"
            );
        }
    }
}

#[test]
fn an_error_counts_the_last_places_of_the_exact_value() {
    assert_eq!(ulps(1f32.to_bits() + 3, 1.0), 3.0);
    assert_eq!(ulps(1f32.to_bits(), 1.0 - 2f64.powi(-25)), 0.5);
    assert_eq!(ulps(2, 0.0), 2.0);
    assert_eq!(ulps(f32::INFINITY.to_bits(), 1e300), 0.0);
    assert_eq!(ulps(f32::INFINITY.to_bits(), f32::MAX.into()), 1.0);
    assert_eq!(ulps(f32::NAN.to_bits(), f64::NAN), 0.0);
    assert_eq!(ulps(0, f64::NAN), f64::INFINITY);
}

#[test]
fn the_arbiter_accepts_only_the_nearest_result() {
    for function in Function::ALL.into_iter().filter(|function| function.arity() == 1) {
        for a in [1e-3f32, 0.7, 5.3, 41.9].map(f32::to_bits) {
            let nearest = reference::rounded(function, a, 0);
            let verdicts = [nearest - 1, nearest, nearest + 1]
                .map(|own| arbiter::is_nearest(function, a, own));
            assert_eq!(verdicts, [false, true, false], "{function:?} {a:#x}");
        }
    }
}
