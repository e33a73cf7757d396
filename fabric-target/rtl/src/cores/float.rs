//! The pipelined floating-point cores. Each serves `f16`, `f32` and `f64` with one datapath.

use super::{Core, source};

/// A module knows an op by its place in the list, so keep the two in step.
macro_rules! float_cores {
    ($($module:literal, $file:literal: $ops:expr;)*) => {$(
        inventory::submit! {
            Core::new(
                $module,
                &$ops,
                &[source!("weft_float.sv"), source!("weft_cut.sv"), source!($file)],
            )
        }
    )*};
}

float_cores! {
    "weft_float_add", "weft_float_add.sv": ["arith.addf", "arith.subf"];
    "weft_float_multiply", "weft_float_multiply.sv": ["arith.mulf"];
    "weft_float_fma", "weft_float_fma.sv": ["math.fma", "sfu.mixed_fma"];
    "weft_float_order", "weft_float_order.sv": [
        "arith.cmpf", "arith.minnumf", "arith.maxnumf", "arith.minimumf", "arith.maximumf",
        "math.clampf", "math.isnan", "math.isinf", "math.isfinite", "math.isnormal",
        "llvm.intr.is.fpclass",
    ];
    "weft_float_whole", "weft_float_whole.sv": [
        "math.ceil", "math.floor", "math.trunc", "math.round", "math.roundeven",
    ];
    "weft_float_extend", "weft_float_extend.sv": ["arith.extf"];
    "weft_float_convert", "weft_float_convert.sv": [
        "arith.sitofp", "arith.uitofp", "arith.truncf", "llvm.intr.ldexp",
    ];
    "weft_float_to_integer", "weft_float_to_integer.sv": [
        "arith.fptosi", "arith.fptoui", "llvm.intr.lround", "llvm.intr.llround",
        "llvm.intr.lrint", "llvm.intr.llrint",
    ];
}
