//! What kernels use in place of the compilers' runtimes: bodies with the same bits, and the stack.

use weftc_core::Set;

use super::outline::Outline;

const END: &str = "llvm.lifetime.end.p0";

/// The symbol and the LLVM IR of what a kernel calls in place of the declared function `name`.
pub(super) fn replacement(name: &str) -> Option<(String, String)> {
    let (ty, (parameters, body)) = match name {
        "llvm.powi.f32.i32" => ("float", POWER),
        "llvm.powi.f64.i32" => ("double", POWER),
        "_FortranAModReal4" => ("float", MOD),
        "_FortranAModReal8" => ("double", MOD),
        "_FortranAModuloReal4" => ("float", MODULO),
        "_FortranAModuloReal8" => ("double", MODULO),
        _ => return None,
    };
    let symbol = format!("weft.routine.{name}");
    let text = format!("define internal REAL @{symbol}({parameters}) alwaysinline {{{body}}}\n");
    Some((symbol, text.replace("REAL", ty)))
}

/// Makes a local array of each heap block that the body frees by the very name that `malloc` gave it.
/// Such are flang's array temporaries; a variable of the program is loaded before it is freed.
pub(super) fn with_local_temporaries(module: &Outline, body: &str) -> String {
    // LLVM 22 has dropped the size, and upgrades calls that give one unless it is declared without.
    let is_sized = module.declarations.get(END).is_none_or(|it| it.contains("(i64"));
    let whole = if is_sized { "i64 -1, " } else { "" };
    let all_freed: Set<_> = body.lines().filter_map(freed).collect();
    let mut temporaries = Set::default();
    let rewrite = |line| match (allocated(line), freed(line)) {
        (Some((name, size, metadata)), _) if all_freed.contains(name) => {
            temporaries.insert(name);
            format!("  %{name} = alloca i8, {size}, align 16{metadata}\n")
        }
        (_, Some(name)) if temporaries.contains(name) => {
            format!("  call void @{END}({whole}ptr %{name})\n")
        }
        _ => format!("{line}\n"),
    };
    body.lines().map(rewrite).collect()
}

fn freed(line: &str) -> Option<&str> {
    Some(line.strip_prefix("  call void @free(ptr %")?.split_once(')')?.0)
}

/// The result's name, the size and the metadata of a call to `malloc`.
fn allocated(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line.strip_prefix("  %")?.split_once(" = call ptr @malloc(")?;
    let (size, rest) = rest.split_once(')')?;
    Some((name, size, &rest[rest.find(',').unwrap_or(rest.len())..]))
}

/// Parameters and a body, for a type `REAL`.
type Routine = (&'static str, &'static str);

/// Squares and multiplies from the lowest bit up, as libgcc, compiler-rt and LLVM's expansion do.
const POWER: Routine = (
    "REAL %x, i32 %n",
    "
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
",
);

const REMAINDER_PARAMETERS: &str = "REAL %a, REAL %p, ptr %file, i32 %line";

const MOD: Routine = (
    REMAINDER_PARAMETERS,
    "
  %remainder = frem REAL %a, %p
  ret REAL %remainder
",
);

/// The remainder, moved to the side of zero that `p` is on.
const MODULO: Routine = (
    REMAINDER_PARAMETERS,
    "
  %remainder = frem REAL %a, %p
  %is_p_negative = fcmp olt REAL %p, 0.0
  %is_below = fcmp olt REAL %remainder, 0.0
  %is_above = fcmp ogt REAL %remainder, 0.0
  %is_opposite = select i1 %is_p_negative, i1 %is_above, i1 %is_below
  %moved = fadd REAL %remainder, %p
  %result = select i1 %is_opposite, REAL %moved, REAL %remainder
  ret REAL %result
",
);
