//! What kernels call in place of the compilers' runtimes: bodies with the same bits.

/// The symbol and the LLVM IR of what a kernel calls in place of the declared function `name`.
pub(crate) fn replacement(name: &str) -> Option<(String, String)> {
    let (ty, (parameters, body)) = match name {
        "llvm.powi.f32.i32" => ("float", POWER),
        "llvm.powi.f64.i32" => ("double", POWER),
        "_FortranAModReal4" => ("float", MOD),
        "_FortranAModReal8" => ("double", MOD),
        "_FortranAModuloReal4" => ("float", MODULO),
        "_FortranAModuloReal8" => ("double", MODULO),
        _ => return None,
    };
    let (symbol, body) = (format!("weft.routine.{name}"), body.concat());
    let text = format!("define internal REAL @{symbol}({parameters}) alwaysinline {{{body}}}\n");
    Some((symbol, text.replace("REAL", ty)))
}

/// Parameters and the pieces of a body, for a type `REAL`.
type Routine = (&'static str, &'static [&'static str]);

/// Squares and multiplies from the lowest bit up, as libgcc, compiler-rt and LLVM's expansion do.
const POWER: Routine = (
    "REAL %x, i32 %n",
    &["
entry:
  %is_negative = icmp slt i32 %n, 0
  %negated = sub i32 0, %n
  %magnitude = select i1 %is_negative, i32 %negated, i32 %n
  br label %step
step:
  %bits = phi i32 [ %magnitude, %entry ], [ %rest, %step ]
  %factor = phi REAL [ %x, %entry ], [ %square, %step ]
  %so_far = phi REAL [ 1.0, %entry ], [ %power, %step ]
  %is_odd = trunc i32 %bits to i1
  %product = fmul REAL %so_far, %factor
  %power = select i1 %is_odd, REAL %product, REAL %so_far
  %square = fmul REAL %factor, %factor
  %rest = lshr i32 %bits, 1
  %is_done = icmp eq i32 %rest, 0
  br i1 %is_done, label %done, label %step
done:
  %reciprocal = fdiv REAL 1.0, %power
  %result = select i1 %is_negative, REAL %reciprocal, REAL %power
  ret REAL %result
"],
);

const REMAINDER_PARAMETERS: &str = "REAL %a, REAL %p, ptr %file, i32 %line";

/// The runtime divides whole numbers as integers, which loses the sign of a zero `a`.
const LOSES_SIGN: &str = "
  %truncated = fptosi REAL %p to i64
  %whole = sitofp i64 %truncated to REAL
  %is_whole = fcmp oeq REAL %whole, %p
  %is_below_top = fcmp olt REAL %p, 0x43E0000000000000
  %is_above_bottom = fcmp oge REAL %p, 0xC3E0000000000000
  %is_in_range = and i1 %is_below_top, %is_above_bottom
  %is_zero = fcmp oeq REAL %a, 0.0
  %may_lose = and i1 %is_zero, %is_in_range
  %loses_sign = select i1 %may_lose, i1 %is_whole, i1 false";

const MOD: Routine = (
    REMAINDER_PARAMETERS,
    &[
        LOSES_SIGN,
        "
  %remainder = frem REAL %a, %p
  %result = select i1 %loses_sign, REAL -0.0, REAL %remainder
  ret REAL %result
",
    ],
);

/// The remainder, moved to the side of zero that `p` is on; NaN for an infinite `p`.
const MODULO: Routine = (
    REMAINDER_PARAMETERS,
    &[
        LOSES_SIGN,
        "
  %plain = frem REAL %a, %p
  %remainder = select i1 %loses_sign, REAL 0.0, REAL %plain
  %is_a_negative = fcmp olt REAL %a, 0.0
  %is_p_negative = fcmp olt REAL %p, 0.0
  %is_opposite = xor i1 %is_a_negative, %is_p_negative
  %divides = fcmp oeq REAL %remainder, 0.0
  %negated = fneg REAL %remainder
  %sum = fadd REAL %remainder, %p
  %moved = select i1 %divides, REAL %negated, REAL %sum
  %finite = select i1 %is_opposite, REAL %moved, REAL %remainder
  %difference = fsub REAL %p, %p
  %is_infinite = fcmp uno REAL %difference, 0.0
  %result = select i1 %is_infinite, REAL 0x7FF8000000000000, REAL %finite
  ret REAL %result
",
    ],
);
