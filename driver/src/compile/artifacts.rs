//! The files that `weftc compile` writes.

use std::path::{Path, PathBuf};

use serde_json::json;
use weftc_core::Set;
use weftc_passes::Decision;

use super::Compilation;
use crate::{report, target::Kernel};

const MANIFEST_FORMAT: u32 = 1;

/// Each file's path and contents. The manifest comes last.
pub(super) fn files(compiled: &Compilation, kernels: &[Kernel]) -> Vec<(PathBuf, Vec<u8>)> {
    let selected = compiled.selected.thaw();
    let print = |ir, op| weftc_core::print(ir, op, &Default::default()).into_bytes();
    let mut files = vec![("selected.mlir".into(), print(&selected.ir, *selected.module))];

    let lowered = &compiled.lowered;
    let symbols = lowered.symbols();
    let mut folders = Set::default();
    let mut entries = Vec::new();
    for graph in &compiled.graphs {
        let kernel = &kernels[graph.kernel];
        let folder = if compiled.graphs.len() == 1 {
            String::new()
        } else {
            new_folder(&kernel.name, &mut folders)
        };
        let mut add = |name: &str, bytes| {
            let path = Path::new(&folder).join(name);
            files.push((path.clone(), bytes));
            path
        };
        entries.push(json!({
            "name": kernel.name,
            "symbol": &*kernel.symbol,
            "graph": &*graph.symbol,
            "decisions": compiled.decisions_for(kernel),
            "actors": graph.netlist.actors.len(),
            "arguments": graph.netlist.arguments.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "dataflow": add("dataflow.mlir", print(&lowered.ir, symbols[&graph.symbol])),
            "mapping": add("mapping.json", graph.mapping.to_json(compiled.fabric, &graph.netlist).into_bytes()),
            "image": add("config.bin", graph.image.clone()),
        }));
    }

    let lineage = compiled.selected.lineage().iter().map(|edge| {
        json!({
            "parent": edge.parent.to_string(),
            "decision": edge.decision.to_string(),
            "entity": edge.decision.entity().as_deref(),
        })
    });
    let dropped = compiled.dropped.iter().map(|dropped| {
        json!({
            "decisions": dropped.decisions.iter().map(Decision::to_string).collect::<Vec<_>>(),
            "reason": dropped.reason.to_string(),
            "causes": dropped.diagnostics.iter().map(|cause| cause.message()).collect::<Vec<_>>(),
        })
    });
    let manifest = json!({
        "format": MANIFEST_FORMAT,
        "weftc": env!("CARGO_PKG_VERSION"),
        "fabric": {"name": &*compiled.fabric.name(), "identity": compiled.fabric.identity().to_string()},
        "pipeline": compiled.pipeline,
        "selected": compiled.selected.identity().to_string(),
        "lineage": lineage.collect::<Vec<_>>(),
        "dropped": dropped.collect::<Vec<_>>(),
        "kernels": entries,
    });
    files.push(("manifest.json".into(), report::json(&manifest)));
    files
}

/// A safe folder name that differs from all that are `taken`, even where case does not count.
fn new_folder(kernel: &str, taken: &mut Set<String>) -> String {
    let safe = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let stem: String = kernel.chars().map(safe).take(100).collect();
    let mut names =
        [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    names.find(|name| taken.insert(name.to_lowercase())).expect("there is no end of names")
}
