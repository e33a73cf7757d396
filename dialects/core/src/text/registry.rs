//! The dialects, types and attributes that are linked into this program.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AttrDef, OpDef, TypeDef, spelling::closest_qualified};

pub(super) fn type_def(name: &str) -> Option<&'static TypeDef> {
    static DEFS: LazyLock<FxHashMap<&str, &TypeDef>> =
        LazyLock::new(|| inventory::iter::<&TypeDef>().map(|&def| (def.name, def)).collect());
    DEFS.get(name).copied()
}

pub(super) fn attr_def(name: &str) -> Option<&'static AttrDef> {
    static DEFS: LazyLock<FxHashMap<&str, &AttrDef>> =
        LazyLock::new(|| inventory::iter::<&AttrDef>().map(|&def| (def.name, def)).collect());
    DEFS.get(name).copied()
}

/// Suggests the op, or with the `sigil` of one the type or attribute, that `typed` may stand for.
pub(crate) fn suggest(typed: &str, sigil: &str) -> Option<String> {
    let known: Vec<_> = match sigil {
        "!" => inventory::iter::<&TypeDef>().map(|def| def.name).collect(),
        "#" => inventory::iter::<&AttrDef>().map(|def| def.name).collect(),
        _ => OpDef::all().map(|def| def.name).collect(),
    };
    closest_qualified(typed, &known).map(|name| format!("did you mean `{sigil}{name}`?"))
}

/// The part of `dialect.name` before the first dot.
pub(crate) fn dialect_of(name: &str) -> &str {
    name.bytes().position(|byte| byte == b'.').map_or(name, |dot| &name[..dot])
}

/// Whether the dialect that `name` belongs to declares anything.
pub(super) fn is_linked(name: &str) -> bool {
    static DIALECTS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let ops = OpDef::all().map(|def| def.name);
        let types = inventory::iter::<&TypeDef>().map(|def| def.name);
        let attrs = inventory::iter::<&AttrDef>().map(|def| def.name);
        ops.chain(types).chain(attrs).map(dialect_of).collect()
    });
    DIALECTS.contains(dialect_of(name))
}
