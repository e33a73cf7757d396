//! The `narrowing` generator, which records each narrowing's form and gives out the mixed units.

use std::fmt;

use weftc_arith::TruncF;
use weftc_core::{Diagnostic, Loc, Map, Name, Result, Set};
use weftc_fabric_model::Fabric;
use weftc_passes::{
    Candidate, Choice, Context, Draft, Generator, Item, Offspring, OptionDef, Pipeline, StepDef,
    quote,
};
use weftc_sfu::MixedFma;
use weftc_structured::SpatialRegion;

use crate::{
    Class, Fusion,
    plan::{Plan, spatial_narrowings},
};

const NAME: &str = "narrowing";
const WAIVER: OptionDef = OptionDef::text(
    "accept-single-rounding",
    "Drop the barriers, which may change bits; the value says why that is acceptable",
);
/// From this one on, a kernel's narrowings of one form share a decision.
const LAST_NUMBER: usize = 16;

inventory::submit!(
    StepDef::generator(
        NAME,
        "Records the form of each f32-to-f16 narrowing, and fuses those that a proof allows",
        |options| Box::new(Narrowing(fusion_under(options.text(WAIVER.name)))),
    )
    .options(const { &[WAIVER] })
);

/// The generator as a step of a pipeline string. With a `waiver` it drops the barriers.
pub fn step(waiver: Option<&str>) -> String {
    match waiver {
        Some(reason) => format!("{NAME}{{{}={}}}", WAIVER.name, quote(reason)),
        None => NAME.to_owned(),
    }
}

/// The reason for which `pipeline` accepts a single rounding, if it does.
pub fn waiver(pipeline: &Pipeline) -> Option<&str> {
    let mut own = pipeline.steps().iter().filter(|step| step.def().name == NAME);
    own.find_map(|step| step.options().text(WAIVER.name))
}

impl Fusion {
    /// What the step before the last will do. A generator that stands earlier cannot be foreseen.
    pub fn before_gate(pipeline: &Pipeline) -> Self {
        let step = pipeline.steps().iter().nth_back(1).filter(|step| step.def().name == NAME);
        step.map_or(Self::Off, |step| fusion_under(step.options().text(WAIVER.name)))
    }
}

fn fusion_under(waiver: Option<&str>) -> Fusion {
    if waiver.is_some() { Fusion::Waived } else { Fusion::Proven }
}

/// The form of one narrowing of the source, in all its copies that fare alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FormChoice {
    kernel: Name,
    nth: usize,
    class: Class,
    is_waived: bool,
    is_fused: bool,
}

impl fmt::Display for FormChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = if self.is_waived { "single-rounding" } else { self.class.word() };
        let onward = if self.nth == LAST_NUMBER { "+" } else { "" };
        let unit = if self.is_fused { ",unit=mixed" } else { "" };
        write!(f, "{}(nth={}{onward}{unit})", form.replace('_', "-"), self.nth)
    }
}

impl Choice for FormChoice {
    fn entity(&self) -> Option<Name> {
        Some(self.kernel)
    }

    fn changes_rounding(&self) -> bool {
        self.is_waived
    }
}

struct Narrowing(Fusion);

impl Generator for Narrowing {
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
        let program = thaw(parent).program;
        let ops = spatial_narrowings(&program);
        if ops.is_empty() {
            out.emit(parent.clone());
            return Ok(());
        }
        let Some(fabric) = context.get::<Fabric>() else {
            return Err(Diagnostic::error(Loc::Unknown, "`narrowing` needs a Fabric")
                .with_help("name one with `--fabric`"));
        };
        let locs: Vec<_> = ops.iter().map(|op| op.loc(&program.ir)).collect();
        let mut plans = self.0.plan(&program, fabric);
        let fused = decide(parent, &plans, &locs, out)?;
        out.emit(fused);

        // What the user has waived is fused whatever it gains, so only the others have a rival.
        let mut has_rival = false;
        for plan in plans.iter_mut().filter(|plan| !plan.is_waived) {
            has_rival |= plan.feed.take().is_some();
        }
        if has_rival {
            let unfused = decide(parent, &plans, &locs, out)?;
            // A search has left the fused graphs with the parent, so that cannot stand for this one.
            if unfused.identity() != parent.identity() {
                out.emit(unfused);
            }
        }
        Ok(())
    }
}

/// It thaws the same items before and after any fusion.
fn thaw(candidate: &Candidate) -> Draft {
    let narrows = |item: &Item| item.contains::<TruncF>() || item.contains::<MixedFma>();
    candidate.edit(|item| item.contains::<SpatialRegion>() && narrows(item))
}

/// Carries out `plans`, one decision at a time. The lanes of an unrolled loop have one location.
fn decide(
    parent: &Candidate,
    plans: &[Plan],
    locs: &[Loc],
    out: &mut Offspring,
) -> Result<Candidate> {
    let mut numbered: Map<Name, Set<Loc>> = Map::default();
    let choose = |(&plan, &loc): (&Plan, &Loc)| {
        let Plan { kernel, class, is_waived, feed } = plan;
        let nth = (numbered.entry(kernel).or_default().insert_full(loc).0 + 1).min(LAST_NUMBER);
        (FormChoice { kernel, nth, class, is_waived, is_fused: feed.is_some() }, plan)
    };
    // One for each narrowing that `current` still has.
    let mut left: Vec<_> = plans.iter().zip(locs).map(choose).collect();
    let mut current = parent.clone();
    for choice in left.iter().map(|&(choice, _)| choice).collect::<Set<_>>() {
        let edit = || {
            let mut draft = thaw(&current);
            for (op, (own, plan)) in spatial_narrowings(&draft.program).into_iter().zip(&left) {
                if *own == choice {
                    plan.apply(&mut draft.program.ir, op);
                }
            }
            Ok(draft)
        };
        if let Some(child) = out.derive(&current, choice, edit)? {
            current = child;
            left.retain(|&(own, _)| !(own == choice && own.is_fused));
        }
    }
    Ok(current)
}
