//! Why a special-math op cannot have a unit, and the way out.

use weftc_core::{Diagnostic, FloatKind, Ir, Loc, Op, Set, Type};
use weftc_fabric_model::{BUILT_INS, Fabric};
use weftc_passes::DropReason;
use weftc_sfu::{TIER, Tier};

use crate::{
    Grant,
    assign::Demand,
    offer::{Offer, models},
};

/// Why a candidate has no graphs.
#[derive(Debug)]
pub struct Refusal {
    pub reason: DropReason,
    pub cause: Diagnostic,
}

impl From<Diagnostic> for Refusal {
    fn from(cause: Diagnostic) -> Self {
        Self { reason: DropReason::Illegal, cause }
    }
}

impl Refusal {
    /// The first, with each other one as a note. Copies of one source op are named once.
    pub(crate) fn join(all: Vec<Self>) -> Option<Self> {
        let mut seen = Set::default();
        let distinct = all.into_iter().filter(|it| seen.insert(it.cause.to_string()));
        distinct.reduce(|first, Self { cause, .. }| {
            let note = match cause.help().filter(|&help| first.cause.help() != Some(help)) {
                Some(help) => format!("{}; {help}", cause.message()),
                None => cause.message().to_owned(),
            };
            Self { cause: first.cause.with_note(cause.loc(), note), ..first }
        })
    }
}

pub(crate) fn check_stated_tier(ir: &Ir, demand: &Demand, grant: Grant) -> Result<(), Refusal> {
    let (problem, help) = match demand.stated {
        None if demand.op.attr(ir, Tier::KEY).is_some() => {
            ("an unknown tier".to_owned(), format!("`{}` must be {}", Tier::KEY, TIER.summary))
        }
        Some(tier) if tier > Tier::CorrectlyRounded && !demand.has_afn => (
            format!("the tier `{}` without `afn`", tier.word()),
            format!("give it `fastmath<afn>`, or grant that with `--max-ulp {}`", tier.ulps()),
        ),
        Some(tier) if tier > grant.loosest() => (
            format!(
                "the tier `{}`, which `--max-ulp {}` forbids",
                tier.word(),
                grant.loosest().ulps()
            ),
            format!("tighten the tier, or allow it with `--max-ulp {}`", tier.ulps()),
        ),
        _ => return Ok(()),
    };
    let message = format!("{} has {problem}", describe(demand));
    Err(Diagnostic::error(place(ir, demand.op), message).with_help(help).into())
}

/// The refusal of an op for which `fabric` has no unit of this tier.
pub(crate) fn unserved(ir: &Ir, demand: &Demand, tier: Tier, fabric: &Fabric) -> Refusal {
    let Demand { function, ty, .. } = *demand;
    let best = |fabric| Offer::all(fabric, function, ty).iter().map(|it| it.model.guarantee).min();
    let loosen = |to: Tier| match demand.stated {
        Some(_) => format!("the tier `{}`", to.word()),
        None => format!("`--max-ulp {}`", to.ulps()),
    };
    let built_ins = BUILT_INS.into_iter().filter_map(Fabric::built_in);
    let other = built_ins.filter_map(|it| Some((it.name(), best(it)?))).min_by_key(|it| it.1);
    let (what, name) = (describe(demand), fabric.name());
    let (message, help) = if let Some(best) = best(fabric) {
        let or_other =
            other.filter(|it| it.1 <= tier).map(|it| format!(", or try `--fabric {}`", it.0));
        (
            format!("{what} must be {tier}, and the best unit of `{name}` is {best}"),
            format!("allow that with {}{}", loosen(best), or_other.unwrap_or_default()),
        )
    } else if let Some(model) = models(function, ty).min_by_key(|model| model.op.name) {
        let help = match other {
            Some((other, best)) if best <= tier => format!("try `--fabric {other}`"),
            Some((other, best)) => format!("try `--fabric {other}` with {}", loosen(best)),
            None => format!("make a Fabric with `weftc fabric new --unit {}`", model.op.name),
        };
        (format!("`{name}` has no unit for {what}"), help)
    } else {
        let help = match models(function, Type::float(FloatKind::F32)).next() {
            Some(_) => "compute it in f32, or move it out of the kernel",
            None => {
                "write it with the functions that `weftc fabric show` lists, or move it out of the kernel"
            }
        };
        (format!("no unit serves {what}"), help.to_owned())
    };
    let cause = Diagnostic::error(place(ir, demand.op), message).with_help(help);
    Refusal { reason: DropReason::DoesNotFit, cause }
}

/// Its name in C, if it has one, and in MLIR.
fn describe(Demand { function, ty, .. }: &Demand) -> String {
    let op = format!("`{}` on {ty}", function.name);
    let stem = match function.name.trim_start_matches("math.") {
        "powf" => "pow",
        "fpowi" | "rsqrt" => return op,
        stem => stem,
    };
    match ty.float_kind() {
        Some(FloatKind::F32) => format!("`{stem}f` ({op})"),
        Some(FloatKind::F64) => format!("`{stem}` ({op})"),
        _ => op,
    }
}

fn place(ir: &Ir, op: Op) -> Loc {
    op.ancestors(ir).map(|outer| outer.loc(ir)).fold(op.loc(ir), Loc::or)
}
