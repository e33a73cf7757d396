//! The special-math cores, whose model is `weftc-elementary`.

use super::{Core, source};

/// A module knows an op by its place in the list, so keep the two in step.
macro_rules! special_math_core {
    ($module:literal, [$($file:literal),*], $unit:literal: $($function:literal)*) => {
        inventory::submit!(Core::new(
            $module,
            &[$(concat!("sfu.", $unit, ".", $function)),*],
            &[
                source!("weft_float.sv"),
                source!("weft_tables.sv"),
                source!("weft_elementary.sv"),
                source!("weft_cut.sv"),
                source!("weft_coefficient.sv"),
                source!("weft_horner.sv"),
                source!("weft_polynomial.sv"),
                source!("weft_reconstruct.sv"),
                $(source!($file)),*
            ],
        ));
    };
    ($module:literal, $file:literal, $unit:literal) => {
        special_math_core!($module, ["weft_unary.sv", $file], $unit:
            "exp" "exp2" "expm1" "log" "log2" "sin" "cos" "tanh");
    };
}

special_math_core!("weft_precise", "weft_precise.sv", "precise");
special_math_core!("weft_fast", "weft_fast.sv", "fast");
special_math_core!("weft_binary", ["weft_binary.sv"], "precise": "atan2" "pow");
