//! Which calls may be inlined.

use weftc_core::{Attr, Ir, Op, Traits, Type, text::limits};
use weftc_llvm as llvm;
use weftc_raise::emit::is_control;
use weftc_structured::{memref, scf};

use super::{Symbols, target};

/// What the code in a function may assume, or is compiled for. The target decides if `fmuladd` fuses.
const ENVIRONMENT: &[&str] = &[
    "denormal_fp_math",
    "denormal_fp_math_f32",
    "denormal_fpenv",
    "fp_contract",
    "garbageCollector",
    "no_infs_fp_math",
    "no_nans_fp_math",
    "no_signed_zeros_fp_math",
    "reciprocal_estimates",
    "target_cpu",
    "target_features",
];
const REFUSING_KEYWORDS: &[&str] =
    &["naked", "noduplicate", "noinline", "optnone", "presplitcoroutine", "returns_twice"];
const FRAME_INTRINSICS: &[&str] = &["returnaddress", "frameaddress", "localescape", "sponentry"];

/// How deep inlining may nest regions. The rest is left to types, so the result can be read back.
const MAX_DEPTH: usize = limits::NESTING / 2;

/// A function that may be inlined, and that no longer changes.
pub(super) struct Callee {
    pub(super) function: Op,
    pub(super) size: usize,
    /// Whether it takes stack space of a size, or as often, as only a run can tell.
    pub(super) grows_stack: bool,
    has_frame: bool,
    /// The most regions around any of its ops.
    depth: usize,
}

impl Callee {
    pub(super) fn of(ir: &Ir, function: Op, symbols: &Symbols) -> Option<Self> {
        function.regions(ir).first()?.entry(ir)?;
        let is_barred = |op: llvm::Func| {
            op.signature(ir).is_variadic
                || matches!(llvm::linkage(ir, *op), "weak" | "linkonce" | "extern_weak")
                || REFUSING_KEYWORDS.iter().any(|word| op.has_passthrough(ir, word))
        };
        let ops = function.descendants(ir);
        if ["no_inline", "optimize_none"].iter().any(|key| function.attr(ir, key).is_some())
            || function.cast(ir).is_some_and(is_barred)
            || ops.iter().any(|&op| is_bound_to(ir, op, function, symbols))
        {
            return None;
        }
        let allocas = || ops.iter().filter(|&&op| is_alloca(ir, op));
        Some(Self {
            function,
            size: ops.len(),
            grows_stack: allocas().any(|&op| !is_fixed(ir, op, function)),
            has_frame: allocas().next().is_some(),
            depth: depth(ir, function),
        })
    }

    pub(super) fn fits(&self, ir: &Ir, call: Op, caller: Op) -> bool {
        let count = call.operand_count(ir);
        let has = |key| (0..count).any(|index| self.parameter_attr(ir, index, key).is_some());
        let Some(entry) = self.function.region(ir, 0).entry(ir) else { return false };
        let types = |values: weftc_core::Values| -> Vec<Type> {
            values.iter().map(|value| value.ty(ir)).collect()
        };
        // The caller's frame can stand in only if the calls run one after another.
        let shares_frame = || {
            let mut around = call.ancestors(ir).take_while(|&op| op != caller);
            around.all(|op| is_control(ir, op) || op.is::<scf::ExecuteRegion>(ir))
        };
        let personality = self.function.attr(ir, "personality");
        call.ancestors(ir).count() + self.depth <= MAX_DEPTH
            && call.attr(ir, "no_inline").is_none()
            && caller.attr(ir, "optimize_none").is_none()
            && !must_be_tail(ir, call)
            && call.attr(ir, "op_bundle_tags").and_then(Attr::as_array).is_none_or(<[_]>::is_empty)
            && types(call.operands(ir)) == types(entry.arguments(ir))
            && !has("llvm.inalloca")
            && !has("llvm.preallocated")
            && (personality.is_none() || personality == caller.attr(ir, "personality"))
            && same_environment(ir, caller, self.function)
            && (!(self.has_frame || has("llvm.byval")) || shares_frame())
    }

    pub(super) fn parameter_attr(&self, ir: &Ir, index: usize, key: &str) -> Option<Attr> {
        self.function.cast::<llvm::Func>(ir)?.parameter_attr(ir, index, key)
    }
}

fn depth(ir: &Ir, op: Op) -> usize {
    let inner = crate::blocks(ir, op).into_iter().flat_map(|block| block.ops(ir));
    inner.map(|op| 1 + depth(ir, op)).max().unwrap_or(0)
}

fn same_environment(ir: &Ir, caller: Op, callee: Op) -> bool {
    let agree = |key: &&str| caller.attr(ir, key) == callee.attr(ir, key);
    let has_policy = |op: Op| llvm::has_floating_policy(ir, op);
    ENVIRONMENT.iter().all(agree)
        && (!(has_policy(caller) || has_policy(callee)) || agree(&"passthrough"))
}

fn must_be_tail(ir: &Ir, op: Op) -> bool {
    op.attr(ir, "TailCallKind").is_some_and(|kind| kind.words().any(|word| word == "musttail"))
}

/// Whether `op` keeps the function that holds it from being copied.
fn is_bound_to(ir: &Ir, op: Op, function: Op, symbols: &Symbols) -> bool {
    let callee = target(ir, op, symbols);
    let intrinsic = op.attr(ir, "intrin").and_then(Attr::as_str).unwrap_or_default();
    let returns_twice = |op: llvm::Func| op.has_passthrough(ir, "returns_twice");
    let leaves_otherwise = op.def(ir).has(Traits::UNREGISTERED)
        && op.next(ir).is_none()
        && op.parent_op(ir) == Some(function)
        && op.successors(ir).is_empty();
    callee == Some(function)
        || callee.and_then(|callee| callee.cast(ir)).is_some_and(returns_twice)
        || op.def(ir).traits.intersects(Traits::ISOLATED | Traits::SYMBOL)
        || op.is::<llvm::BlockTag>(ir)
        || must_be_tail(ir, op)
        || leaves_otherwise
        || FRAME_INTRINSICS.iter().any(|name| intrinsic.contains(name))
        || (op.is::<memref::Alloca>(ir) && !is_fixed(ir, op, function))
}

pub(super) fn is_alloca(ir: &Ir, op: Op) -> bool {
    op.is::<llvm::Alloca>(ir) || op.is::<memref::Alloca>(ir)
}

/// Whether an alloca has a constant size, and runs once for each entry into `owner`.
pub(super) fn is_fixed(ir: &Ir, alloca: Op, owner: Op) -> bool {
    alloca.block(ir) == owner.region(ir, 0).entry(ir)
        && alloca.operands(ir).iter().all(|size| size.constant(ir).is_some())
}
