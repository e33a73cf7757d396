//! Says what in a prepared region cannot be lowered, and what to try.

use weftc_arith as arith;
use weftc_complex_lowering::part_of;
use weftc_core::{Attr, Diagnostic, Effect, Ir, Loc, Name, Op, Result, Set, Type, TypeKind};
use weftc_llvm as llvm;
use weftc_raise::emit::is_control;
use weftc_structured::{SpatialRegion, memref};

use super::{
    Surroundings, complex,
    inline::{Call, fits},
    library,
};
use crate::source_name;

/// The most causes that one error names.
const MAX_CAUSES: usize = 6;

struct Refusal {
    /// Completes "the kernel ...".
    cause: String,
    help: &'static str,
}

pub(super) fn check(ir: &Ir, around: &Surroundings, region: SpatialRegion) -> Result<()> {
    let name = region.name(ir).as_str().unwrap_or_default();
    let mut seen = Set::default();
    let mut ops = region.descendants(ir);
    // Pairs are put together and taken apart for calls and complex ops, which speak for them.
    if ops.iter().any(|&op| Call::of(ir, op).is_some() || complex::needs_range(ir, around, op)) {
        ops.retain(|&op| !is_about_pairs(ir, op) || complex::needs_range(ir, around, op));
    }
    // An array is often on the heap only because a call that is refused takes it.
    let calls_heap = |op| Call::of(ir, op).and_then(|call| call.callee).is_some_and(is_of_the_heap);
    ops.sort_by_cached_key(|&op| calls_heap(op));
    let mut refusals = (ops.into_iter())
        .filter_map(|op| Some((place(ir, op), refusal(ir, around, op)?)))
        .filter(|(_, refusal)| seen.insert(refusal.cause.clone()))
        .take(MAX_CAUSES);
    let Some((loc, Refusal { cause, help })) = refusals.next() else { return Ok(()) };
    let error = Diagnostic::error(loc, format!("`{name}` cannot run on the Fabric: it {cause}"));
    Err(refusals.fold(error.with_help(help), |error, (loc, refusal)| {
        error.with_note(loc, format!("it also {}", refusal.cause))
    }))
}

fn is_of_the_heap(symbol: Name) -> bool {
    ["malloc", "calloc", "realloc", "free"].contains(&&*source_name(&symbol))
}

fn is_about_pairs(ir: &Ir, op: Op) -> bool {
    let mut values = op.operands(ir).into_iter().chain(op.results(ir));
    op.def(ir).effect == Effect::Pure && values.any(|value| part_of(value.ty(ir)).is_some())
}

/// The line of an op, or else of the nearest op around it that has one.
pub(crate) fn place(ir: &Ir, op: Op) -> Loc {
    op.ancestors(ir).fold(op.loc(ir), |loc: Loc, outer| loc.or(outer.loc(ir)))
}

/// Completes "the kernel ...", for an op that no kernel can hold.
pub(crate) fn cause_of_refusal(ir: &Ir, around: &Surroundings, op: Op) -> Option<String> {
    refusal(ir, around, op).map(|refusal| refusal.cause)
}

fn refusal(ir: &Ir, around: &Surroundings, op: Op) -> Option<Refusal> {
    let refuse = |cause: &str, help| Some(Refusal { cause: cause.into(), help });
    let def = op.def(ir);
    if complex::needs_range(ir, around, op) {
        let cause = match Call::of(ir, op).and_then(|call| call.callee) {
            Some(routine) => format!("calls `{routine}`, which `--complex precise` keeps"),
            None => {
                format!("has `{}`, which is a library call under `--complex precise`", def.name)
            }
        };
        let help = "`--complex improved` expands it; so does `--complex basic`, \
                    with fewer units and for moderate operands only";
        return refuse(&cause, help).filter(|_| around.complex.keeps_calls());
    }
    if let Some(call) = Call::of(ir, op) {
        return Some(refuse_call(ir, around, op, &call));
    }
    if op.is::<llvm::InlineAsm>(ir) {
        return refuse("has inline assembly", "write this step in plain code");
    }
    if op.is::<llvm::AtomicRmw>(ir)
        || op.is::<llvm::AtomicCmpXchg>(ir)
        || llvm::is_volatile_or_atomic(ir, op)
    {
        let help = "do this in the caller, and pass the value in or out";
        return refuse("has a volatile or atomic access", help);
    }
    if op.is::<llvm::Alloca>(ir) {
        let cause = "allocates an array in a loop, and may keep it for a later iteration";
        return refuse(cause, "allocate it before the loop");
    }
    if op.is::<memref::Alloca>(ir) {
        let help = "declare it first, sized by constants and parameters, or pass a buffer in";
        return refuse("has a local array whose size is not known at launch", help);
    }
    let is_access = op.is::<llvm::Load>(ir)
        || op.is::<llvm::Store>(ir)
        || op.is::<memref::Load>(ir)
        || op.is::<memref::Store>(ir)
        || op.is::<memref::Dim>(ir);

    let is_memref = |ty: Type| matches!(ty.kind(), TypeKind::MemRef { .. });
    let makes_memref = op.results(ir).iter().any(|result| is_memref(result.ty(ir)));
    let computes = matches!(def.effect, Effect::Pure | Effect::MayTrap) && def.regions.is_empty();
    if makes_memref && (is_control(ir, op) || op.is::<arith::Select>(ir)) {
        let help = "use each buffer by its own name, or choose the index of a row in one buffer";
        return refuse("chooses a memref at run time", help);
    }
    if !(is_access || is_control(ir, op) || weftc_raise::parallel::is_parallel(ir, op) || computes)
        || makes_memref
    {
        let name = op.attr(ir, "intrin").and_then(Attr::as_str).unwrap_or(def.name);
        let cause = format!("has `{name}`, which has no dataflow form");
        return refuse(&cause, "move it to the caller, or choose a smaller function as the kernel");
    }
    let mut types = op.operands(ir).into_iter().chain(op.results(ir)).map(|value| value.ty(ir));
    let ty = types.find(|&ty| ty.scalar().is_none() && !is_memref(ty))?;
    let help = match ty.kind() {
        TypeKind::Integer { .. } => "use integers of at most 64 bits",
        TypeKind::Float(_) => "use `float` or `double`",
        _ => "work on its elements one at a time",
    };
    refuse(&format!("uses the type `{ty}`"), help)
}

fn refuse_call(ir: &Ir, around: &Surroundings, op: Op, call: &Call) -> Refusal {
    let Some(symbol) = call.callee else {
        let help = "call each possible function directly, under an `if` or a `switch`";
        return Refusal { cause: "calls through a pointer".into(), help };
    };
    let (why, help) = match call.definition(ir, around) {
        Some(callee) if fits(ir, op, call, callee) => {
            (" recursively", "rewrite the recursion as a loop")
        }
        Some(_) => {
            (" with variable or mismatched arguments", "give the callee a fixed list of parameters")
        }
        None if library::is_modelled(ir, around, op)
            || complex::routine_of(ir, around, op).is_some() =>
        {
            (
                ", which is marked `nobuiltin`",
                "compile without `-fno-builtin` and `-fno-builtin-NAME`; or give Weft the C source, whose math it keeps LLVM from rewriting",
            )
        }
        None if symbol.starts_with("__assert") => (", for an `assert`", "compile with `-DNDEBUG`"),
        None if symbol.starts_with("_Fortran") => (
            ", of Fortran's runtime",
            "move this statement to the caller, or write it as a loop over scalars",
        ),
        None if is_of_the_heap(symbol) => (
            ", which is external",
            "let the caller allocate and free the array, or declare it as a local one",
        ),
        None => (
            ", which is external",
            "move the call to the caller, or define the function in this program",
        ),
    };
    Refusal { cause: format!("calls `{}`{why}", source_name(&symbol)), help }
}
