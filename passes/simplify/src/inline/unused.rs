//! Removes the private callees that nothing refers to any more.

use weftc_core::{Attr, AttrKind, Ir, Op, Set};
use weftc_llvm as llvm;

use super::Symbols;
use crate::blocks;

pub(super) fn remove(ir: &mut Ir, module: Op, symbols: &Symbols, inlined: &Set<Op>) {
    let is_private = |op: &Op| {
        op.attr(ir, "sym_visibility").and_then(Attr::as_str) == Some("private")
            || llvm::has_local_linkage(ir, *op)
    };
    let mut unused: Set<Op> = inlined.iter().copied().filter(is_private).collect();
    let members = blocks(ir, module).into_iter().flat_map(|block| block.ops(ir));
    let mut needed: Vec<Op> = members.filter(|op| !unused.contains(op)).collect();
    let values = |op: Op| op.attrs(ir).into_iter().map(|(_, value)| value);
    let mut attrs: Vec<Attr> = values(module).collect();
    let mut seen = Set::default();
    while !unused.is_empty() {
        let Some(attr) = attrs.pop() else {
            let Some(op) = needed.pop() else { break };
            attrs.extend(op.descendants(ir).into_iter().chain([op]).flat_map(values));
            continue;
        };
        if !seen.insert(attr) {
            continue;
        }
        match attr.kind() {
            AttrKind::SymbolRef(path) => {
                needed.extend(symbols.get(&path[0]).filter(|&op| unused.swap_remove(op)));
            }
            AttrKind::Array(items) | AttrKind::Sequence(items) => attrs.extend(items),
            AttrKind::Dictionary(entries) => attrs.extend(entries.iter().map(|&(_, it)| it)),
            AttrKind::Dialect { params, .. } => attrs.extend(params.iter().map(|it| it.value)),
            AttrKind::Distinct { value, .. } => attrs.push(*value),
            _ => {}
        }
    }
    unused.into_iter().for_each(|op| op.erase(ir));
}
