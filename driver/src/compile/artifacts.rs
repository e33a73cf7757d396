//! The files that `weftc compile` writes.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use weftc_core::Set;
use weftc_passes::Decision;

use super::Compilation;
use crate::{output, report, target::Kernel};

const MANIFEST_FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const DATAFLOW: &str = "dataflow.mlir";
const MAPPING: &str = "mapping.json";
const IMAGE: &str = "config.bin";

/// Writes `files`, and then removes those that are left from the last compile into `folder`.
pub(super) fn write(folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let earlier = listed_files(folder).unwrap_or_default();
    output::write_folder(folder, files)?;
    let written: Set<_> =
        files.iter().flat_map(|(name, _)| folder.join(name).canonicalize()).collect();
    for path in earlier.iter().filter(|&path| !written.contains(path)) {
        fs::remove_file(path)
            .with_context(|| format!("cannot remove the stale `{}`", path.display()))?;
        // This fails, as it should, while the folder holds anything else.
        let _ = path.parent().map(fs::remove_dir);
    }
    Ok(())
}

/// The real paths of the graphs' files that the manifest in `folder` names. It may have been
/// edited, so a file counts only if it has one of Weft's names, and no link or `..` leads to it.
fn listed_files(folder: &Path) -> Option<Set<PathBuf>> {
    let folder = folder.canonicalize().ok()?;
    let path = Some(folder.join(MANIFEST)).filter(|path| path.is_file())?;
    let manifest: Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    let kernels =
        manifest["kernels"].as_array().filter(|_| manifest["format"] == MANIFEST_FORMAT)?;
    let values = kernels.iter().filter_map(Value::as_object).flat_map(|kernel| kernel.values());
    let is_ours = |path: &PathBuf| {
        [DATAFLOW, MAPPING, IMAGE].iter().any(|name| path.ends_with(name))
            && path.starts_with(&folder)
            && path.canonicalize().is_ok_and(|real| real == *path && real.is_file())
    };
    Some(values.filter_map(Value::as_str).map(|name| folder.join(name)).filter(is_ours).collect())
}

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
            "dataflow": add(DATAFLOW, print(&lowered.ir, symbols[&graph.symbol])),
            "mapping": add(MAPPING, graph.mapping.to_json(compiled.fabric, &graph.netlist).into_bytes()),
            "image": add(IMAGE, graph.image.clone()),
        }));
    }

    let lineage = compiled.selected.lineage().iter().map(|edge| {
        json!({
            "parent": edge.parent.to_string(),
            "decision": edge.decision.to_string(),
            "entity": edge.decision.entity().as_deref(),
        })
    });
    let dropped = compiled.ranking.dropped.iter().map(|dropped| {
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
    files.push((MANIFEST.into(), report::json(&manifest)));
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
