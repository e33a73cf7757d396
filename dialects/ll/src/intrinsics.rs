//! How `llvm.intr.*` ops correspond to calls of LLVM's intrinsics.

use std::sync::LazyLock;

use weftc_core::{Map, OpDef, declare::Arity};

/// A type that is spelled in an intrinsic's name.
#[derive(Clone, Copy)]
pub(crate) enum Overload {
    Argument(usize),
    Result,
    ResultField(usize),
}

pub(crate) struct Intrinsic {
    pub(crate) def: &'static OpDef,
    /// LLVM's name, after `llvm.` and without type suffixes.
    pub(crate) name: &'static str,
    pub(crate) overloads: &'static [Overload],
    /// The arguments that the op holds as attributes, by ascending position.
    pub(crate) immediates: &'static [(usize, &'static str)],
}

impl Intrinsic {
    /// `None` if the op stands for no intrinsic that can be called.
    pub(crate) fn of_op(def: &'static OpDef) -> Option<Self> {
        use Overload::{Argument, Result, ResultField};
        let own = def.name.strip_prefix("llvm.intr.")?;
        // Their modes are metadata arguments, which the table below cannot describe.
        if own.starts_with("experimental.constrained.") {
            return None;
        }
        let name = match own {
            "vastart" => "va_start",
            "vaend" => "va_end",
            "vacopy" => "va_copy",
            _ => own,
        };
        let overloads: &[Overload] = match own {
            "memcpy" | "memmove" | "memcpy.inline" => &[Argument(0), Argument(1), Argument(2)],
            "memset" | "memset.inline" => &[Argument(0), Argument(2)],
            "powi" | "ldexp" | "ptrmask" | "masked.store" | "masked.scatter" => {
                &[Argument(0), Argument(1)]
            }
            "lround"
            | "llround"
            | "lrint"
            | "llrint"
            | "scmp"
            | "ucmp"
            | "masked.load"
            | "masked.gather"
            | "vector.extract"
            | "get.active.lane.mask" => &[Result, Argument(0)],
            "vector.insert" => &[Result, Argument(1)],
            "annotation" | "ptr.annotation" | "var.annotation" => &[Argument(0), Argument(1)],
            "masked.expandload" | "vector.interleave2" | "vscale" | "stepvector" => &[Result],
            "frexp" => &[ResultField(0), ResultField(1)],
            "lifetime.start" | "lifetime.end" | "invariant.start" | "vector.reduce.fadd"
            | "vector.reduce.fmul" => &[Argument(1)],
            "invariant.end" => &[Argument(2)],
            "assume"
            | "trap"
            | "debugtrap"
            | "ubsantrap"
            | "stacksave"
            | "stackrestore"
            | "vastart"
            | "vaend"
            | "vacopy"
            | "eh.typeid.for"
            | "experimental.noalias.scope.decl" => &[],
            _ => &[Argument(0)],
        };
        let immediates: &[_] = match own {
            "abs" => &[(1, "is_int_min_poison")],
            "ctlz" | "cttz" => &[(1, "is_zero_poison")],
            "is.fpclass" => &[(1, "bit")],
            "memcpy" | "memmove" | "memset" => &[(3, "isVolatile")],
            "memcpy.inline" | "memset.inline" => &[(2, "len"), (3, "isVolatile")],
            "prefetch" => &[(1, "rw"), (2, "hint"), (3, "cache")],
            "expect.with.probability" => &[(2, "prob")],
            "invariant.start" => &[(0, "size")],
            "invariant.end" => &[(1, "size")],
            "vector.insert" => &[(2, "pos")],
            "vector.extract" => &[(1, "pos")],
            "ubsantrap" => &[(0, "failureKind")],
            "masked.load" | "masked.gather" => &[(1, "alignment")],
            "masked.store" | "masked.scatter" => &[(2, "alignment")],
            _ => &[],
        };
        Some(Self { def, name, overloads, immediates })
    }

    /// The intrinsic that a function such as `llvm.fabs.f32` is an instance of.
    pub(crate) fn named(function: &str) -> Option<&'static Self> {
        static BY_NAME: LazyLock<Map<&str, Intrinsic>> = LazyLock::new(|| {
            OpDef::all().filter_map(Intrinsic::of_op).map(|it| (it.name, it)).collect()
        });
        let mut name = function.strip_prefix("llvm.")?;
        loop {
            if let Some(intrinsic) = BY_NAME.get(name) {
                return Some(intrinsic);
            }
            name = name.rsplit_once('.').filter(|(_, suffix)| is_type_suffix(suffix))?.0;
        }
    }

    /// How many operands the op has, with the optional ones but without those of bundles.
    pub(crate) fn operand_count(&self) -> usize {
        self.def.operands.iter().filter(|group| group.arity != Arity::Many).count()
    }

    /// Before LLVM 22, the lifetime markers took a size, which the ops do not keep.
    pub(crate) fn is_lifetime_marker(&self) -> bool {
        self.name.starts_with("lifetime.")
    }
}

fn is_type_suffix(suffix: &str) -> bool {
    let digits = suffix.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let kind = &suffix[..suffix.len() - digits.len()];
    !digits.is_empty() && matches!(kind, "i" | "f" | "bf" | "p" | "v" | "nxv")
}
