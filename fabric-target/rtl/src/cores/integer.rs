//! The integer cores. Each module numbers its ops in the order that they have here.

use super::{Core, SourceFile, source};

pub(super) const SCALAR: SourceFile = source!("weft_scalar.sv");

inventory::submit!(Core::new(
    "weft_bitwise",
    &[
        "arith.andi",
        "arith.ori",
        "arith.xori",
        "arith.select",
        "llvm.select",
        "arith.extsi",
        "arith.index_cast",
        "arith.negf",
        "math.absf",
        "math.copysign",
        "arith.extui",
        "arith.trunci",
        "arith.index_castui",
        "arith.bitcast",
        "llvm.ptrtoint",
        "llvm.inttoptr",
        "llvm.freeze",
    ],
    &[SCALAR, source!("weft_bitwise.sv")],
));

inventory::submit!(Core::new(
    "weft_integer",
    &[
        "arith.addi",
        "llvm.intr.sadd.sat",
        "llvm.intr.uadd.sat",
        "arith.subi",
        "llvm.intr.ssub.sat",
        "llvm.intr.usub.sat",
        "math.absi",
        "arith.cmpi",
        "llvm.icmp",
        "llvm.intr.scmp",
        "llvm.intr.ucmp",
        "arith.minsi",
        "arith.minui",
        "arith.maxsi",
        "arith.maxui",
        "math.ctlz",
        "math.cttz",
        "math.ctpop",
        "arith.shli",
        "llvm.intr.sshl.sat",
        "llvm.intr.ushl.sat",
        "arith.shrsi",
        "arith.shrui",
        "llvm.intr.fshl",
        "llvm.intr.fshr",
        "llvm.intr.bswap",
        "llvm.intr.bitreverse",
    ],
    &[SCALAR, source!("weft_integer.sv")],
));

inventory::submit!(Core::new("weft_multiply", &["arith.muli"], &[source!("weft_multiply.sv")]));
