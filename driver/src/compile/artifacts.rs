//! The files that `weftc compile` writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use weftc_core::{Program, Set};
use weftc_passes::{Dropped, Pipeline};

use super::{
    Build, MappedGraph,
    manifest::{self, GraphEntry, KernelEntry, Manifest},
};
use crate::{
    output::{self, Files},
    summary,
    target::Kernel,
};

const DATAFLOW: &str = "dataflow.mlir";
const MAPPING: &str = "mapping.json";
const IMAGE: &str = "config.bin";
const FALLBACK: &str = "fallback";

/// Writes `files`, and then removes those that are left from the last compile into `folder`.
pub(crate) fn write(folder: &Path, files: &Files) -> Result<()> {
    listed_files(folder).into_iter().flatten().for_each(output::remove_stale);
    output::write_folder(folder, files)
}

/// The real paths of the graphs' files that the manifest in `folder` names. It may have been
/// edited, so a file counts only if it has one of Weft's names, and no link or `..` leads to it.
fn listed_files(folder: &Path) -> Option<Set<PathBuf>> {
    let folder = folder.canonicalize().ok()?;
    let path = Some(folder.join(manifest::FILE)).filter(|path| path.is_file())?;
    let kernels = Manifest::parse(&std::fs::read(path).ok()?).ok()?.kernels.into_iter();
    let graphs = kernels.flat_map(|kernel| [kernel.graph].into_iter().chain(kernel.fallback));
    let names = graphs.flat_map(|graph| [graph.dataflow, graph.mapping, graph.image]);
    let is_ours = |path: &PathBuf| {
        [DATAFLOW, MAPPING, IMAGE].iter().any(|name| path.ends_with(name))
            && path.starts_with(&folder)
            && path.canonicalize().is_ok_and(|real| real == *path && real.is_file())
    };
    Some(names.map(|name| folder.join(name)).filter(is_ours).collect())
}

/// The files of one candidate. The manifest comes last.
pub(crate) fn files(
    build: &Build,
    pipeline: &Pipeline,
    dropped: &[Dropped],
    kernels: &[Kernel],
    report: Vec<u8>,
) -> Files {
    let selected = build.candidate.thaw();
    let mut files = vec![
        ("selected.mlir".into(), print(&selected, *selected.module)),
        ("report.html".into(), report),
    ];

    let is_alone = build.graphs.iter().filter(|graph| !graph.is_fallback).count() == 1;
    let mut folders = Set::default();
    let mut entries = Vec::new();
    let mut graphs = build.graphs.iter().peekable();
    while let Some(graph) = graphs.next() {
        let kernel = &kernels[graph.kernel];
        let folder = if is_alone { PathBuf::new() } else { new_folder(&kernel.name, &mut folders) };
        entries.push(KernelEntry {
            name: kernel.name.clone(),
            symbol: kernel.symbol.to_string(),
            decisions: build.decisions_for(kernel),
            graph: add_graph(&mut files, build, graph, &folder),
            fallback: graphs
                .next_if(|next| next.is_fallback && next.kernel == graph.kernel)
                .map(|fallback| add_graph(&mut files, build, fallback, &folder.join(FALLBACK))),
        });
    }
    let manifest = Manifest::new(build.fabric, pipeline, &build.candidate, dropped, entries);
    files.push((manifest::FILE.into(), summary::json(&manifest)));
    files
}

fn add_graph(files: &mut Files, build: &Build, graph: &MappedGraph, folder: &Path) -> GraphEntry {
    let MappedGraph { symbol, netlist, mapping, image, .. } = graph;
    let mut add = |name: &str, bytes| {
        files.push((folder.join(name), bytes));
        folder.join(name)
    };
    GraphEntry {
        graph: symbol.to_string(),
        actors: netlist.actors.len(),
        arguments: netlist.arguments.iter().map(ToString::to_string).collect(),
        dataflow: add(DATAFLOW, print(&build.lowered, build.lowered.symbols()[symbol])),
        mapping: add(MAPPING, mapping.to_json(build.fabric, netlist).into_bytes()),
        image: add(IMAGE, image.clone()),
    }
}

fn print(program: &Program, op: weftc_core::Op) -> Vec<u8> {
    weftc_core::print(&program.ir, op, &Default::default()).into_bytes()
}

/// A safe folder name that differs from all that are `taken`, even where case does not count.
fn new_folder(kernel: &str, taken: &mut Set<String>) -> PathBuf {
    let safe = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let stem: String = kernel.chars().map(safe).take(100).collect();
    let mut names =
        [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    names.find(|name| taken.insert(name.to_lowercase())).expect("there is no end of names").into()
}
