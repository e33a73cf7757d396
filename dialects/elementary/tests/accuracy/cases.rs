//! The arguments at which a model or a core is most likely to be wrong.

use weftc_elementary::Function;

/// Special values, thresholds, and what the sweep reports, each with both signs.
pub(crate) fn notable(function: Function) -> Vec<[u32; 2]> {
    let landmarks = [
        0.0,
        1e-45,
        f32::MIN_POSITIVE,
        0.5,
        0.75,
        1.0,
        1.5,
        2.0,
        3.0,
        10.0,
        88.72284,
        103.97208,
        128.0,
        149.0,
        150.0,
        8388609.0,
        16777216.0,
        f32::INFINITY,
        f32::NAN,
    ];
    let around = |bits: u32| [bits.wrapping_sub(1), bits, bits + 1].map(|own| [own, own ^ 1 << 31]);
    let values = landmarks.map(f32::to_bits).into_iter();
    let found = found_by_sweep(function);
    if function.arity() == 1 {
        let values = values.chain((0..256).map(|field| field << 23)).chain(found.iter().copied());
        return values.flat_map(around).flatten().map(|a| [a, 0]).collect();
    }
    let values: Vec<_> = values.flat_map(around).flatten().collect();
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b]));
    pairs.chain(found.as_chunks().0.iter().copied()).collect()
}

/// The arguments of the worst error, then those nearest to a rounding boundary.
fn found_by_sweep(function: Function) -> &'static [u32] {
    match function {
        _ => &[],
    }
}
