//! What the models are measured against: `pxfm`, a correctly rounded library.

use weftc_elementary::{Function, ulps};

/// The bits of the correctly rounded result, with Weft's one NaN.
#[inline(always)]
pub(crate) fn rounded(function: Function, a: u32, b: u32) -> u32 {
    let (a, b) = (f32::from_bits(a), f32::from_bits(b));
    let result = match function {
        Function::Exp => pxfm::f_expf(a),
        Function::Exp2 => pxfm::f_exp2f(a),
        Function::ExpM1 => pxfm::f_expm1f(a),
        Function::Log => pxfm::f_logf(a),
        Function::Log2 => pxfm::f_log2f(a),
        Function::Sin => pxfm::f_sinf(a),
        Function::Cos => pxfm::f_cosf(a),
        Function::Tanh => pxfm::f_tanhf(a),
        Function::Atan2 => pxfm::f_atan2f(a, b),
        // `pxfm` loses the sign of `pow(-0, -1)`, so the C library gives the powers of zero.
        Function::Pow if a == 0.0 => f64::from(a).powf(b.into()) as f32,
        Function::Pow => pxfm::f_powf(a, b),
    };
    if result.is_nan() { 0x7fc0_0000 } else { result.to_bits() }
}

/// The error of `result` in ULP, against the function in f64.
pub(crate) fn error(function: Function, a: u32, b: u32, result: u32) -> f64 {
    let [a, b] = [a, b].map(|bits| f64::from(f32::from_bits(bits)));
    let exact = match function {
        Function::Exp => pxfm::f_exp(a),
        Function::Exp2 => pxfm::f_exp2(a),
        Function::ExpM1 => pxfm::f_expm1(a),
        Function::Log => pxfm::f_log(a),
        Function::Log2 => pxfm::f_log2(a),
        Function::Sin => pxfm::f_sin(a),
        Function::Cos => pxfm::f_cos(a),
        Function::Tanh => pxfm::f_tanh(a),
        Function::Atan2 => pxfm::f_atan2(a, b),
        Function::Pow => pxfm::f_pow(a, b),
    };
    ulps(result, exact)
}
