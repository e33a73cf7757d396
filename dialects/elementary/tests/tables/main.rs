//! Computes the units' tables and constants, and checks that their Rust and SystemVerilog files are
//! current. With `WEFT_BLESS=1` it rewrites them.

mod fit;
mod real;
mod write;

use std::{env, fs, path::Path};

use crate::{
    fit::{Curve, Evaluator, Table},
    real::{HALF_PI, LN_2, Real},
};

const CURVES: [Curve; 12] = [
    curve("Exp2", 4, |p| (p * &*LN_2).exp()),
    curve("ExpM1", 4, |p| over_argument(p * 2 - 1, |x| x.exp() - 1)),
    curve("Log", 3, log_ratio),
    curve("Log2", 3, |p| log_ratio(p) / &*LN_2),
    curve("Sin", 4, |p| over_argument(p, |p| (p * &*HALF_PI).sin())),
    curve("Tanh", 4, |p| over_argument(p, Real::tanh)),
    curve("Tanh1", 4, |p| (p + 1).tanh()),
    curve("Tanh2", 4, |p| ((p + 1) * 2).tanh()),
    curve("Tanh4", 4, |p| ((p + 1) * 4).tanh()),
    curve("Tanh8", 1, |p| ((p + 1) * 8).tanh()),
    curve("Reciprocal", 4, |p| Real::from(1) / (p + 1)),
    curve("Atan", 4, |p| over_argument(p, Real::atan)),
];

const UNARY: &[&str] =
    &["Exp2", "ExpM1", "Log", "Log2", "Sin", "Tanh", "Tanh1", "Tanh2", "Tanh4", "Tanh8"];

static EVALUATORS: [Evaluator; 4] = [
    Evaluator {
        name: "PRECISE",
        fraction_bits: 62,
        degree: 8,
        group: 4,
        accuracy: 60,
        curves: UNARY,
    },
    Evaluator { name: "FAST", fraction_bits: 27, degree: 3, group: 1, accuracy: 24, curves: UNARY },
    Evaluator {
        name: "INNER",
        fraction_bits: 38,
        degree: 6,
        group: 6,
        accuracy: 35,
        curves: &["Log2", "Reciprocal"],
    },
    Evaluator {
        name: "OUTER",
        fraction_bits: 30,
        degree: 4,
        group: 4,
        accuracy: 28,
        curves: &["Exp2", "Atan"],
    },
];

const fn curve(name: &'static str, quarters: i64, value: fn(Real) -> Real) -> Curve {
    Curve { name, quarters, value }
}

fn log_ratio(position: Real) -> Real {
    over_argument(position - Real::dyadic(1, 2), |z| (z + 1).ln())
}

/// `function(x) / x`, and its limit at 0.
fn over_argument(x: Real, function: fn(&Real) -> Real) -> Real {
    let x = if x == 0.into() { Real::dyadic(1, 120) } else { x };
    function(&x) / x
}

#[test]
fn generated_files_are_current() {
    let tables: Vec<_> = EVALUATORS.iter().map(|own| Table::new(own, &CURVES)).collect();
    let one = Real::from(1);
    let constants = [
        ("ONE", one.clone()),
        ("LOG2_E", &one / &*LN_2),
        ("LN_2", LN_2.clone()),
        ("HALF_PI", HALF_PI.clone()),
        ("TWO_OVER_PI", &one / &*HALF_PI),
    ];
    for (file, text) in [
        ("src/tables.rs", write::rust(&CURVES, &tables, &constants)),
        ("../../fabric-target/rtl/sv/weft_tables.sv", write::package(&CURVES, &tables, &constants)),
        ("../../fabric-target/rtl/sv/weft_coefficient.sv", write::rom(&tables)),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        if fs::read_to_string(&path).is_ok_and(|old| old == text) {
            continue;
        }
        assert!(env::var_os("WEFT_BLESS").is_some(), "{file} is stale: run `{}`", write::COMMAND);
        fs::write(path, text).unwrap();
    }
}
