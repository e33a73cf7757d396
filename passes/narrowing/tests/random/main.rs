//! Checks bounds and forms on random expressions, against exact arithmetic.

mod expression;
mod real;

use expression::{Kernel, Sample};
use real::{HALF, Real, SINGLE};
use weftc_core::{FloatKind, ParseOptions, Value};
use weftc_narrowing::{Bound, Facts, Form, exact, form};

fn check_bound(bound: Bound, sample: &Sample) -> Result<(), &'static str> {
    let value = &sample.ideal;
    // The greatest `q` that the bound allows gives the least `k`.
    let q = value.q.min(bound.qhi.into());
    let is_within =
        q >= bound.qlo.into() && &value.k << (value.q - q) <= (bound.kmax as u64).into();
    let claims = [
        ("exact", *value == sample.single && value.fits(&SINGLE)),
        ("k and q", value.is_zero() || is_within),
        ("binary16", !bound.binary16 || value.fits(&HALF)),
        ("nonzero", !bound.nonzero || !value.is_zero()),
        ("nonneg", !bound.nonneg || !value.is_negative),
    ];
    claims.into_iter().find(|claim| !claim.1).map_or(Ok(()), |claim| Err(claim.0))
}

/// How many samples met each case, so that the test cannot pass by proving nothing.
#[derive(Default, Debug)]
struct Tally {
    bounded: u32,
    plain: u32,
    plain_though_inexact: u32,
    saved_by_sign_fix: u32,
    saved_by_barrier: u32,
}

fn check_kernel(seed: u64, tally: &mut Tally) {
    let kernel = Kernel::random(seed);
    let text = kernel.text();
    let program = weftc_core::parse("random".into(), text.as_bytes(), &ParseOptions::default());
    let program = program.unwrap_or_else(|error| panic!("{error:?}\n{text}"));
    let ir = &program.ir;
    let ops = program.module.descendants(ir);
    let facts = Facts::of_kernel(ir, ops[0]);
    let is_single = |value: &Value| value.ty(ir).float_kind() == Some(FloatKind::F32);
    let values: Vec<_> = ops.iter().flat_map(|op| op.results(ir)).filter(is_single).collect();
    assert_eq!(values.len(), kernel.floats.len());
    let samples = |value| &kernel.floats[values.iter().position(|&it| it == value).unwrap()].values;

    for (index, &value) in values.iter().enumerate() {
        let (bound, form) = (exact(ir, &facts, value), form(ir, &facts, value));
        for (input, sample) in samples(value).iter().enumerate() {
            let place = || format!("f32 number {index}, input {input}, seed {seed}:\n{text}");
            if let Some(bound) = bound {
                assert_eq!(check_bound(bound, sample), Ok(()), "{bound:?} of {}", place());
                tally.bounded += 1;
            }
            let (twice, once) = (sample.single.rounded(&HALF), sample.fused.rounded(&HALF));
            match form {
                Form::Barrier => tally.saved_by_barrier += u32::from(once != twice),
                Form::Plain => {
                    assert_eq!(once, twice, "Plain, at {}", place());
                    tally.plain += 1;
                    tally.plain_though_inexact += u32::from(sample.single != sample.ideal);
                }
                Form::SignedProduct(a, b) => {
                    let [a, b] = [a, b].map(|factor| samples(factor)[input].single.is_negative);
                    let fixed = Real { is_negative: once.is_negative | (a ^ b), ..once.clone() };
                    assert_eq!(fixed, twice, "SignedProduct, at {}", place());
                    tally.saved_by_sign_fix += u32::from(once != twice);
                }
            }
        }
    }
}

#[test]
fn bounds_hold_and_one_rounding_equals_two() {
    let kernels = if std::env::var_os("WEFT_TEST_FULL").is_some() { 30_000 } else { 1500 };
    let mut tally = Tally::default();
    (0..kernels).for_each(|seed| check_kernel(seed, &mut tally));
    println!("{tally:?}");
    assert!(tally.bounded > 50_000 && tally.plain > 50_000, "{tally:?}");
    assert!(tally.plain_though_inexact > 100, "{tally:?}");
    assert!(tally.saved_by_sign_fix > 100, "{tally:?}");
    assert!(tally.saved_by_barrier > 100, "{tally:?}");
}
