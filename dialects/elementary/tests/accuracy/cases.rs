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
        Function::Exp => &[
            0xbd2fdeb0, 0xc16912cd, 0xbbf0edf1, 0xc2b2e798, 0x377eff81, 0xbae0e25c, 0xb3000000,
            0x39c6be5b, 0x38e69cc1,
        ],
        Function::Exp2 => &[
            0xbd7eae91, 0xb52d1f9a, 0xbcf3a937, 0x3b429d37, 0xb8d3d026, 0xbaec2b40, 0x3a07857c,
            0x3c02a9ad, 0x36879cf7,
        ],
        Function::ExpM1 => &[
            0x3f8a99be, 0x3dc252dd, 0x3a254e7a, 0x34ca62c1, 0xb675cbfc, 0x33b504f3, 0xbb7b3b6c,
            0x36322b1b, 0xb3800000, 0x3e35bec5,
        ],
        Function::Log => &[
            0x3f4c286c, 0x65d890d3, 0x4c5d65a5, 0x4d604ebe, 0x41178feb, 0x1f116ab8, 0x66a8c860,
            0x3c413d3a, 0x6f31a8ec,
        ],
        Function::Log2 => &[
            0x3f3fe279, 0x3ea07ab9, 0x40207ab9, 0x002452a4, 0x0048a548, 0x00914a90, 0x01114a90,
            0x01914a90, 0x02114a90,
        ],
        Function::Sin => &[0x45721d4c, 0x73243f06, 0x46199998, 0x55cafb2a, 0x67a9242b],
        Function::Cos => &[0x4c5bffa7, 0x6115cb11, 0x59443c0a, 0x5f18b878, 0x7a4b1a27, 0x5922aa80],
        Function::Tanh => &[0x4006ff66, 0x3ac37de2, 0x3eee0566, 0x3cd41b91, 0x40acb4d0],
        Function::Atan2 => &[0x05c0c92d, 0x06412c55],
        Function::Pow => &[0x3f87eb7d, 0x449fdca7],
    }
}
