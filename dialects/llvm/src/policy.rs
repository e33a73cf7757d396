//! Whether a function asks for a floating-point environment other than the default.

use weftc_core::{Attr, AttrKind, Ir, Op, Traits};

use crate::Func;

/// LLVM's function attributes that are keywords, less `strictfp`.
const HARMLESS_KEYWORDS: &str = "\
    alignstack allockind allocsize alwaysinline argmemonly builtin cold \
    convergent coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation \
    fn_ret_thunk_extern hot hybrid_patchable inaccessiblemem_or_argmemonly inaccessiblememonly \
    inlinehint jumptable memory minsize mustprogress naked nobuiltin nocallback nocf_check \
    nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge \
    nonlazybind nooutline noprofile norecurse noredzone noreturn nosanitize_bounds \
    nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone \
    optsize presplitcoroutine readnone readonly returns_twice safestack sanitize_address \
    sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag \
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread \
    sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq \
    sspstrong uwtable vscale_range willreturn writeonly";

/// Whether `op`, if it is a function, or else the nearest one around it, states a floating-point
/// policy, which `arith` and `math` ops cannot restate. Only an `llvm.func` can.
///
/// The list of harmless attributes is closed: an unknown or malformed one counts as a policy.
pub fn has_floating_policy(ir: &Ir, op: Op) -> bool {
    let function = if op.def(ir).has(Traits::CALLABLE) { Some(op) } else { op.callable(ir) };
    let Some(func) = function.and_then(|it| it.cast::<Func>(ir)) else { return false };
    let states =
        |key, is_default: fn(Attr) -> bool| func.attr(ir, key).is_some_and(|a| !is_default(a));
    let is_ieee = |mode: Attr| matches!(mode.as_str(), Some("ieee" | "ieee,ieee"));
    states("denormal_fp_math", is_ieee)
        || states("denormal_fp_math_f32", is_ieee)
        || states("denormal_fpenv", is_default_environment)
        || states("no_signed_zeros_fp_math", |flag| flag.as_int() == Some(0))
        || states("fp_contract", |mode| mode.as_str() == Some("off"))
        || states("reciprocal_estimates", |_| false)
        || states("passthrough", |list| {
            list.as_array().is_some_and(|all| all.iter().all(is_harmless))
        })
}

fn is_default_environment(environment: Attr) -> bool {
    let AttrKind::Dialect { params, .. } = environment.kind() else { return false };
    let is_ieee = |mode: Attr| matches!(mode.kind(), AttrKind::Keyword(word) if &**word == "ieee");
    params.iter().all(|param| is_ieee(param.value))
}

fn is_harmless(entry: &Attr) -> bool {
    let (key, value) = match entry.as_array() {
        Some([key, value]) if value.as_bytes().is_some() => (key.as_str(), value.as_str()),
        Some(_) => return false,
        None => (entry.as_str(), None),
    };
    match key {
        Some("min-legal-vector-width" | "stack-protector-buffer-size" | "target-cpu") => true,
        Some("no-trapping-math") => value == Some("true"),
        Some(key) => is_keyword_attribute(key) && key != "strictfp",
        None => false,
    }
}

/// Whether LLVM spells this function attribute as a keyword, not as a string.
pub fn is_keyword_attribute(name: &str) -> bool {
    name == "strictfp" || HARMLESS_KEYWORDS.split(' ').any(|word| word == name)
}
