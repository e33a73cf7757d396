//! The flags that say what goes on which Fabric, and the pipeline that they stand for.

use std::{
    num::NonZero,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
};

use anyhow::{Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use weftc_core::{Name, Program, Set};
use weftc_execution_shape::Shape;
use weftc_fabric_model::Fabric;
use weftc_ownership::ComplexArithmetic;
use weftc_passes::{Pipeline, quote};
use weftc_sfu::Tier;
use weftc_special_math::Grant;

use crate::compile::Recorded;

pub(crate) const OWNERSHIP: &str = "ownership";
const EXECUTION_SHAPE: &str = "execution-shape";
const SEARCH: &str = "search";
const BUDGETS: [&str; 3] = ["off", "fast", "full"];

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Target")]
pub(crate) struct Flags {
    /// Put this whole function on the Fabric, by its source name; can be repeated [default: whatever pays]
    #[arg(long = "kernel", value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    kernels: Vec<String>,
    /// A built-in Fabric (small, default, large) or a Fabric file; `explore` takes several [default: default]
    #[arg(long = "fabric", value_name = "NAME|FILE")]
    fabrics: Vec<PathBuf>,
    /// Round a multiply-add once (fused) or twice (split) [default: whichever maps better]
    #[arg(long, value_parser = ["fused", "split"])]
    shape: Option<String>,
    /// How much work goes into finding a faster schedule [default: fast]
    #[arg(long, value_parser = BUDGETS)]
    search: Option<String>,
    /// Keep complex library calls, which no kernel can hold, or expand them for all operands or moderate ones [default: precise]
    #[arg(long, value_parser = ComplexArithmetic::WORDS)]
    complex: Option<String>,
    /// Let exp, log, sin and the like be this many ULP off [default: correctly rounded, unless marked `afn`]
    #[arg(long, value_name = "N", value_parser = ["1", "2", "4"])]
    max_ulp: Option<String>,
    /// Let narrowings to f16 fuse without a proof, which may change bits; the manifest keeps the reason
    #[arg(long, value_name = "REASON", value_parser = reason)]
    accept_single_rounding: Option<String>,
    /// Run this pipeline in place of the one that the flags stand for
    #[arg(short, long)]
    pipeline: Option<String>,
    /// Make the decisions of this manifest again, with no search
    #[arg(long, value_name = "MANIFEST", conflicts_with = "pipeline")]
    replay: Option<PathBuf>,
    /// Write decisions, counts and times to this JSON file
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Evaluate candidates and build RTL models on this many threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print no summary and no progress
    #[arg(short, long)]
    pub quiet: bool,
}

/// Those of [`Flags`] that bear on a circuit, which is one kernel and has no floats.
#[derive(clap::Args)]
#[command(next_help_heading = "Target")]
pub(crate) struct CircuitFlags {
    /// A built-in Fabric (small, default, large) or a Fabric file [default: default]
    #[arg(long, value_name = "NAME|FILE")]
    fabric: Option<PathBuf>,
    /// How much work goes into finding a faster schedule [default: fast]
    #[arg(long, value_parser = BUDGETS)]
    search: Option<String>,
    /// Write decisions, counts and times to this JSON file
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Evaluate candidates and build RTL models on this many threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print no summary and no progress
    #[arg(short, long)]
    quiet: bool,
}

impl CircuitFlags {
    pub(crate) fn widen(&self) -> Flags {
        Flags {
            fabrics: self.fabric.iter().cloned().collect(),
            search: self.search.clone(),
            stats: self.stats.clone(),
            jobs: self.jobs,
            quiet: self.quiet,
            ..Flags::default()
        }
    }
}

fn reason(text: &str) -> Result<String> {
    ensure!(!text.trim().is_empty(), "the reason is blank; say why other bits are acceptable");
    Ok(text.to_owned())
}

/// The flags, checked and resolved.
pub(crate) struct Target {
    pub fabric: Arc<Fabric>,
    /// The kernels' names, as the user gave them. With none, Ownership finds them.
    pub kernels: Vec<String>,
    /// The shape that the user chose.
    pub shape: Option<Shape>,
    pub jobs: usize,
    pub pipeline: Pipeline,
    /// The only candidate to make.
    pub replay: Option<Recorded>,
    pub quiet: bool,
}

#[derive(Clone)]
pub(crate) struct Kernel {
    pub name: String,
    pub symbol: Name,
}

impl Flags {
    pub(crate) fn names_several_fabrics(&self) -> bool {
        self.fabrics.len() > 1
    }

    pub(crate) fn with_kernels(self, kernels: &[Kernel]) -> Self {
        Self { kernels: kernels.iter().map(|kernel| kernel.name.clone()).collect(), ..self }
    }

    /// `entry` is the kernel if the flags name none.
    pub(crate) fn resolve(&self, entry: Option<&str>) -> Result<Target> {
        self.resolve_on(self.fabrics.first().map(PathBuf::as_path), entry)
    }

    /// A target for each `--fabric`.
    pub(crate) fn resolve_each(&self, entry: Option<&str>) -> Result<Vec<Target>> {
        let others = self.fabrics.iter().skip(1).map(|fabric| self.resolve_on(Some(fabric), entry));
        [self.resolve(entry)].into_iter().chain(others).collect()
    }

    /// The pipeline that the flags are shorthand for.
    fn shorthand(&self, kernels: &Set<&str>, entry: Option<&str>) -> String {
        let kernels = kernels.iter().copied().chain(entry.filter(|_| kernels.is_empty()));
        let kernels: Vec<_> = kernels.map(|name| format!("kernel={}", quote(name))).collect();
        let shape = self.shape.as_ref().map(|shape| format!("{{shape={shape}}}"));
        let (kernels, shape) = (kernels.join(" "), shape.unwrap_or_default());
        let search = match self.search.as_deref().unwrap_or("fast") {
            "off" => String::new(),
            budget => format!("{SEARCH}{{budget={budget}}},"),
        };
        let narrowing = weftc_narrowing::step(self.accept_single_rounding.as_deref());
        let complex = self.complex().unwrap_or_default().step();
        let gate = self.grant().gate();
        format!(
            "raise,{OWNERSHIP}{{{kernels}}},{complex}{EXECUTION_SHAPE}{shape},{search}{narrowing},{gate}"
        )
    }

    fn complex(&self) -> Option<ComplexArithmetic> {
        self.complex.as_deref().and_then(ComplexArithmetic::named)
    }

    fn grant(&self) -> Grant {
        let max = self.max_ulp.as_ref().and_then(|ulps| Tier::from_ulps(ulps.parse().ok()?));
        Grant { max, ..Grant::default() }
    }

    fn resolve_on(&self, fabric: Option<&Path>, entry: Option<&str>) -> Result<Target> {
        let flagged: Set<_> = self.kernels.iter().map(String::as_str).collect();
        let replay = self.replay.as_deref().map(Recorded::read).transpose()?;
        let given = replay.as_ref().map(|it| it.pipeline.clone()).or(self.pipeline.clone());
        let pipeline = Pipeline::parse(&given.unwrap_or_else(|| self.shorthand(&flagged, entry)))?;
        pipeline.require_gate()?;

        let values = |step: &'static str, key: &'static str| {
            let steps = pipeline.steps().iter().filter(move |own| own.def().name == step);
            steps.flat_map(move |step| step.options().texts(key))
        };
        let kernels: Set<_> = values(OWNERSHIP, "kernel").collect();
        let shape = values(EXECUTION_SHAPE, "shape").next();
        ensure!(
            pipeline.steps().iter().any(|step| step.def().name == OWNERSHIP),
            "the pipeline names no kernel\nhelp: add `{OWNERSHIP}{{kernel=NAME}}`, or `{OWNERSHIP}` to have them found"
        );
        ensure!(
            entry.is_none() || !kernels.is_empty(),
            "with --entry, the pipeline must name its kernels\nhelp: write `{OWNERSHIP}{{kernel=NAME}}`"
        );
        ensure!(
            flagged.is_empty() || flagged == kernels,
            "--kernel and the pipeline name different kernels"
        );
        let replayed = replay.as_ref().and_then(|it| it.choice_of(EXECUTION_SHAPE));
        ensure!(
            self.shape.as_deref().is_none_or(|flag| shape.or(replayed) == Some(flag)),
            "the pipeline does not choose the shape that --shape does"
        );
        ensure!(
            self.max_ulp.is_none() || self.grant().max == Grant::of(&pipeline).max,
            "the pipeline does not allow the error that --max-ulp does\nhelp: it must end with `{}`",
            self.grant().gate()
        );
        if let Some(complex) = self.complex() {
            ensure!(
                complex == ComplexArithmetic::of(&pipeline),
                "the pipeline does not treat complex numbers as --complex does\nhelp: it must have `complex{{range={complex}}}` after `{OWNERSHIP}`"
            );
        }
        let waiver = self.accept_single_rounding.as_deref();
        ensure!(
            waiver.is_none() || waiver == weftc_narrowing::waiver(&pipeline),
            "the pipeline does not give the reason that --accept-single-rounding does\nhelp: it must have the step `{}`",
            weftc_narrowing::step(waiver)
        );
        let fabric = match &replay {
            Some(recorded) => recorded.fabric(fabric)?,
            None => crate::fabric::load(fabric.unwrap_or(Path::new("default")))?,
        };
        Ok(Target {
            fabric: Arc::new(fabric),
            replay,
            quiet: self.quiet,
            kernels: kernels.into_iter().map(str::to_owned).collect(),
            shape: shape.and_then(|shape| shape.parse().ok()),
            jobs: self
                .jobs
                .or_else(|| thread::available_parallelism().ok())
                .map_or(1, NonZero::get),
            pipeline,
        })
    }
}

impl Target {
    /// Whether Ownership will rank the program's scopes.
    pub(crate) fn finds_kernels(&self) -> bool {
        self.kernels.is_empty() && self.replay.is_none()
    }

    pub(crate) fn find_kernels(&self, program: &Program) -> Result<Vec<Kernel>> {
        let mut kernels: Vec<Kernel> = Vec::new();
        for name in &self.kernels {
            let symbol = find_function(program, name)?;
            if let Some(same) = kernels.iter().find(|kernel| kernel.symbol == symbol) {
                anyhow::bail!("`{}` and `{name}` are the same function", same.name);
            }
            kernels.push(Kernel { name: name.clone(), symbol });
        }
        Ok(kernels)
    }
}

/// The symbol of the defined function with this source name.
pub(crate) fn find_function(program: &Program, name: &str) -> Result<Name> {
    let function = weftc_ownership::find_function(program, name)?;
    Ok(function.symbol_name(&program.ir).expect("it was found by its symbol"))
}
