//! How LLVM's words correspond to MLIR's attributes, for both directions.

use weftc_core::{Attr, AttrKind, FloatKind, Name, Param};

pub(crate) const FLOAT_TYPES: &[(&str, FloatKind)] = &[
    ("float", FloatKind::F32),
    ("double", FloatKind::F64),
    ("half", FloatKind::F16),
    ("bfloat", FloatKind::BF16),
    ("x86_fp80", FloatKind::F80),
    ("fp128", FloatKind::F128),
];

/// Instruction flags that MLIR keeps as unit attributes.
pub(crate) const UNIT_FLAGS: &[(&str, &str)] =
    &[("exact", "isExact"), ("disjoint", "isDisjoint"), ("nneg", "nonNeg")];

/// Function attributes that are keywords in LLVM and unit attributes in MLIR.
pub(crate) const UNIT_ATTRIBUTES: &[(&str, &str)] = &[
    ("noinline", "no_inline"),
    ("alwaysinline", "always_inline"),
    ("inlinehint", "inline_hint"),
    ("nounwind", "no_unwind"),
    ("willreturn", "will_return"),
    ("optnone", "optimize_none"),
    ("convergent", "convergent"),
];

/// String attributes that MLIR lifts out of `passthrough`, as strings.
pub(crate) const STRING_ATTRIBUTES: &[(&str, &str)] = &[
    ("target-cpu", "target_cpu"),
    ("tune-cpu", "tune_cpu"),
    ("reciprocal-estimates", "reciprocal_estimates"),
    ("prefer-vector-width", "prefer_vector_width"),
    ("denormal-fp-math", "denormal_fp_math"),
    ("denormal-fp-math-f32", "denormal_fp_math_f32"),
    ("fp-contract", "fp_contract"),
    ("instrument-function-entry", "instrument_function_entry"),
    ("instrument-function-exit", "instrument_function_exit"),
];

/// String attributes that MLIR lifts out of `passthrough`, as booleans.
pub(crate) const BOOL_ATTRIBUTES: &[(&str, &str)] = &[
    ("no-infs-fp-math", "no_infs_fp_math"),
    ("no-nans-fp-math", "no_nans_fp_math"),
    ("no-signed-zeros-fp-math", "no_signed_zeros_fp_math"),
];

/// The places of `memory(...)`. The first is the default for all others.
pub(crate) const MEMORY_PLACES: [(&str, &str); 6] = [
    ("", "other"),
    ("argmem", "argMem"),
    ("inaccessiblemem", "inaccessibleMem"),
    ("errnomem", "errnoMem"),
    ("target_mem0", "targetMem0"),
    ("target_mem1", "targetMem1"),
];

/// Calling conventions whose MLIR word differs from LLVM's.
pub(crate) const CALLING_CONVENTIONS: &[(&str, &str)] = &[
    ("ghccc", "cc_10"),
    ("spir_func", "spir_funccc"),
    ("spir_kernel", "spir_kernelcc"),
    ("ptx_kernel", "ptx_kernelcc"),
    ("ptx_device", "ptx_devicecc"),
    ("amdgpu_kernel", "amdgpu_kernelcc"),
    ("aarch64_vector_pcs", "aarch64_vectorcallcc"),
    ("aarch64_sve_vector_pcs", "aarch64_sve_vectorcallcc"),
];

/// Loop properties: LLVM's name, then MLIR's group and key. A `count` or `width` is an `i32`.
pub(crate) const LOOP_PROPERTIES: &[(&str, Option<&str>, &str)] = &[
    ("llvm.loop.vectorize.width", Some("vectorize"), "width"),
    ("llvm.loop.interleave.count", Some("interleave"), "count"),
    ("llvm.loop.unroll.disable", Some("unroll"), "disable"),
    ("llvm.loop.unroll.count", Some("unroll"), "count"),
    ("llvm.loop.unroll.runtime.disable", Some("unroll"), "runtimeDisable"),
    ("llvm.loop.unroll.full", Some("unroll"), "full"),
    ("llvm.loop.mustprogress", None, "mustProgress"),
];

/// Metadata without operands that MLIR keeps as unit attributes.
pub(crate) const UNIT_METADATA: &[(&str, &str)] = &[
    ("nontemporal", "nontemporal"),
    ("invariant.load", "invariant"),
    ("invariant.group", "invariantGroup"),
];

pub(crate) const SCOPE_METADATA: &[(&str, &str)] =
    &[("alias.scope", "alias_scopes"), ("noalias", "noalias_scopes")];

/// The attributes below are discardable: MLIR has no place for what they hold, and ignores them.
pub(crate) const TLS_MODEL: &str = "llvm.tls_model";
/// The `metadata` arguments of an intrinsic: pairs of a position and LLVM's text.
pub(crate) const METADATA_ARGUMENTS: &str = "llvm.metadata_arguments";
/// Inline assembly that may throw.
pub(crate) const MAY_UNWIND: &str = "llvm.may_unwind";

pub(crate) const COMDAT_TABLE: &str = "__llvm_global_comdat";

pub(crate) fn to_mlir<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(own, _)| *own == word).map(|&(_, mlir)| mlir)
}

pub(crate) fn to_llvm(table: &[(&'static str, &str)], key: &str) -> Option<&'static str> {
    table.iter().find(|(_, own)| *own == key).map(|&(llvm, _)| llvm)
}

pub(crate) fn keyword(word: &str) -> Attr {
    Attr::new(AttrKind::Keyword(Name::new(word)))
}

/// `#name<key = value, ...>`. An empty key gives a parameter without one.
pub(crate) fn record<'a>(name: &str, params: impl IntoIterator<Item = (&'a str, Attr)>) -> Attr {
    let param =
        |(key, value): (&str, Attr)| Param { key: (!key.is_empty()).then(|| key.into()), value };
    Attr::new(AttrKind::Dialect {
        name: name.into(),
        params: params.into_iter().map(param).collect(),
    })
}

/// `{<type, offset>, ...}`, in the pieces that MLIR's parser gives for it.
pub(crate) fn tbaa_members(members: &[(Attr, i128)]) -> Attr {
    let mut pieces = vec![keyword("{<")];
    for (index, &(ty, offset)) in members.iter().enumerate() {
        let next = if index + 1 == members.len() { "}" } else { ", <" };
        pieces.extend([ty, keyword(&format!(", {offset}>{next}"))]);
    }
    Attr::new(AttrKind::Sequence(pieces))
}

pub(crate) fn tbaa_members_in(members: Attr) -> Option<Vec<(Attr, i128)>> {
    let AttrKind::Sequence(pieces) = members.kind() else { return Some(Vec::new()) };
    let member = |pair: &[Attr]| {
        let AttrKind::Keyword(text) = pair[1].kind() else { return None };
        Some((pair[0], text.split(['>', ',']).nth(1)?.trim().parse().ok()?))
    };
    pieces.get(1..)?.chunks_exact(2).map(member).collect()
}

/// An LLVM string, with its quotes.
pub(crate) fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::from('"');
    for &byte in bytes.as_ref() {
        if matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\' {
            text.push(byte.into());
        } else {
            let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
            text.extend(['\\', digit(byte >> 4), digit(byte & 15)]);
        }
    }
    text + "\""
}

/// What follows the keyword of a parameter attribute.
pub(crate) enum Argument {
    None,
    Type,
    Number,
    Range,
    Text,
}

pub(crate) fn parameter_argument(word: &str) -> Option<Argument> {
    Some(match word {
        "noundef" | "nonnull" | "nocapture" | "noalias" | "readonly" | "readnone" | "writeonly"
        | "signext" | "zeroext" | "noext" | "inreg" | "nest" | "nofree" | "returned" | "immarg"
        | "allocalign" | "allocptr" | "writable" | "dead_on_unwind" | "swiftself"
        | "swiftasync" | "swifterror" => Argument::None,
        "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype" => Argument::Type,
        "align" | "alignstack" | "dereferenceable" | "dereferenceable_or_null" => Argument::Number,
        "range" => Argument::Range,
        "captures" | "initializes" | "nofpclass" | "dead_on_return" => Argument::Text,
        _ => return None,
    })
}
