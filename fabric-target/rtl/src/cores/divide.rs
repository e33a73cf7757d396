//! The iterative cores. Each takes as many steps in a cycle, on as many engines, as its timing needs.

use super::{Core, SourceFile, integer::SCALAR, source};

const FLOAT: SourceFile = source!("weft_float.sv");
const SCHEDULE: SourceFile = source!("weft_schedule.sv");
const ENGINES: SourceFile = source!("weft_engines.sv");

inventory::submit!(Core::new(
    "weft_integer_divide",
    &[
        "arith.divui",
        "arith.remui",
        "arith.ceildivui",
        "arith.remsi",
        "arith.ceildivsi",
        "arith.floordivsi",
        "arith.divsi",
    ],
    &[SCALAR, SCHEDULE, ENGINES, source!("weft_integer_divide.sv")],
));

inventory::submit!(Core::new(
    "weft_power",
    &["math.ipowi"],
    &[SCALAR, SCHEDULE, ENGINES, source!("weft_power.sv")],
));

inventory::submit!(Core::new(
    "weft_float_divide",
    &["arith.divf", "math.sqrt"],
    &[SCALAR, FLOAT, SCHEDULE, ENGINES, source!("weft_float_divide.sv")],
));

inventory::submit!(Core::new(
    "weft_float_remainder",
    &["arith.remf"],
    &[SCALAR, FLOAT, SCHEDULE, ENGINES, source!("weft_float_remainder.sv")],
));
