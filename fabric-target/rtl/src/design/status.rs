//! Gathers what the units of a tile, or the tiles of a Fabric, report.

use super::{
    signals::STATUS,
    text::{Module, Wiring, put},
};

/// Declares the status of the instance `part`, and connects it.
pub(super) fn connect(module: &mut Module, wiring: &mut Wiring, part: &str) {
    for (width, name) in STATUS.iter().map(|&(_, width, name)| (width, name)).chain([(3, "cause")])
    {
        module.signal(width, format_args!("{part}_{name}"));
        wiring.join(name, format_args!("{part}_{name}"));
    }
}

/// Drives the module's status from that of `parts`, each with the number of its trapping unit.
/// `moving` is what else makes it active.
pub(super) fn gather(module: &mut Module, parts: &[(String, String)], moving: Option<&str>) {
    put!(module);
    for &(_, _, name) in STATUS {
        let own = moving.filter(|_| name == "active").map(String::from);
        let terms = parts.iter().map(|(part, _)| format!("{part}_{name}"));
        module.any(name, &terms.chain(own).collect::<Vec<_>>());
    }
    put!(module);
    put!(module, "// Of the units that trap in one cycle, the lowest is reported.");
    put!(module, "always_comb begin");
    put!(module, "  cause = weft_pkg::NO_TRAP;");
    put!(module, "  culprit = 32'd0;");
    for (part, unit) in parts.iter().rev() {
        put!(module, "  if (|{part}_cause) begin cause = {part}_cause; culprit = {unit}; end");
    }
    put!(module, "end");
}
