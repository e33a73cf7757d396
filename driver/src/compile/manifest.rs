//! `manifest.json`: what was decided, and where the other files are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use weftc_core::{Diagnostic, Loc, Name};
use weftc_fabric_model::Fabric;
use weftc_passes::{Candidate, Decision, Dropped, Pipeline};

pub(super) const FILE: &str = "manifest.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u32,
    weftc: String,
    fabric: FabricName,
    pipeline: String,
    /// The user's reason for dropping the barriers of narrowings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    accept_single_rounding: Option<String>,
    selected: String,
    lineage: Vec<Edge>,
    dropped: Vec<Drop>,
    pub kernels: Vec<KernelEntry>,
}

#[derive(Serialize, Deserialize)]
struct FabricName {
    name: String,
    identity: String,
}

#[derive(Serialize, Deserialize)]
struct Edge {
    parent: String,
    decision: String,
    entity: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Drop {
    decisions: Vec<String>,
    reason: String,
    causes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct KernelEntry {
    pub name: String,
    pub symbol: String,
    pub decisions: Vec<String>,
    #[serde(flatten)]
    pub graph: GraphEntry,
    /// The graph that runs where the overlap test fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback: Option<GraphEntry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct GraphEntry {
    pub graph: String,
    pub actors: usize,
    pub arguments: Vec<String>,
    pub dataflow: PathBuf,
    pub mapping: PathBuf,
    pub image: PathBuf,
}

impl Manifest {
    pub(super) fn new(
        fabric: &Fabric,
        pipeline: &Pipeline,
        selected: &Candidate,
        dropped: &[Dropped],
        kernels: Vec<KernelEntry>,
    ) -> Self {
        let lineage = selected.lineage().iter().map(|edge| Edge {
            parent: edge.parent.to_string(),
            decision: edge.decision.to_string(),
            entity: edge.decision.entity().map(|entity| entity.to_string()),
        });
        let dropped = dropped.iter().map(|dropped| Drop {
            decisions: dropped.decisions.iter().map(Decision::to_string).collect(),
            reason: dropped.reason.to_string(),
            causes: dropped.diagnostics.iter().map(|cause| cause.message().to_owned()).collect(),
        });
        let (name, identity) = (fabric.name().to_string(), fabric.identity().to_string());
        Self {
            format: FORMAT,
            weftc: env!("CARGO_PKG_VERSION").to_owned(),
            fabric: FabricName { name, identity },
            pipeline: pipeline.to_string(),
            accept_single_rounding: weftc_narrowing::waiver(pipeline).map(str::to_owned),
            selected: selected.identity().to_string(),
            lineage: lineage.collect(),
            dropped: dropped.collect(),
            kernels,
        }
    }

    fn read(path: &Path) -> Result<Self> {
        Self::parse(crate::input::Text::read(path)?.bytes)
            .with_context(|| format!("cannot read the manifest `{}`", path.display()))
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let Versioned { format } = serde_json::from_slice(bytes)?;
        let help = if format > FORMAT { "\nhelp: use a newer Weft" } else { "" };
        ensure!(format == FORMAT, "it has format {format}, and this Weft reads {FORMAT}{help}");
        Ok(serde_json::from_slice(bytes)?)
    }
}

/// What `--replay` takes from a manifest.
pub(crate) struct Recorded {
    pub pipeline: String,
    pub decisions: Vec<Decision>,
    fabric: FabricName,
    selected: String,
}

impl Recorded {
    /// `path` is a manifest, or a folder that holds one.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join(FILE) } else { path };
        let Manifest { pipeline, lineage, fabric, selected, .. } = Manifest::read(path)?;
        let decision = |Edge { decision, entity, .. }: &Edge| {
            let (generator, choice) = decision.split_once(':').with_context(|| {
                format!("in `{}`, `{decision}` is not `generator:choice`", path.display())
            })?;
            Ok(Decision::recorded(generator, entity.as_deref().map(Name::new), choice))
        };
        let decisions = lineage.iter().map(decision).collect::<Result<_>>()?;
        Ok(Self { pipeline, decisions, fabric, selected })
    }

    pub(crate) fn choice_of(&self, generator: &str) -> Option<&'static str> {
        self.decisions.iter().find(|it| it.generator() == generator).map(Decision::choice)
    }

    /// The Fabric that the manifest was made for: the `given` one, or else the built-in of its name.
    pub(crate) fn fabric(&self, given: Option<&Path>) -> Result<Fabric> {
        let FabricName { name, identity } = &self.fabric;
        let fabric =
            given.map(crate::fabric::load).transpose()?.or_else(|| Fabric::built_in(name).cloned());
        fabric.filter(|fabric| fabric.identity().to_string() == *identity).with_context(|| {
            format!(
                "the manifest is for another Fabric, `{name}`, with the identity {identity}\n\
                 help: name that Fabric with --fabric, or search again without --replay"
            )
        })
    }

    /// The same decisions may fit a program that has changed, and would give another image.
    pub(crate) fn confirm(&self, replayed: &Candidate) -> weftc_core::Result<()> {
        if replayed.identity().to_string() == self.selected {
            return Ok(());
        }
        let message = "the program is not the one that the manifest was made from";
        Err(Diagnostic::error(Loc::Unknown, message).with_help(
            "use the same sources, -D flags and versions of clang and Weft, or search again without --replay",
        ))
    }
}
