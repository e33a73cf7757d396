//! The units that a Fabric has for a special-math op.

use weftc_core::{OpDef, Type};
use weftc_fabric_model::{Fabric, Timing};
use weftc_sfu::Model;

/// One kind of unit that computes a function.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    pub model: &'static Model,
    /// An index into the Fabric's kinds.
    pub kind: usize,
    timing: Timing,
}

/// The models of `function` on `ty`, whatever the Fabric.
pub(crate) fn models(function: &OpDef, ty: Type) -> impl Iterator<Item = &'static Model> {
    Model::all().filter(move |model| {
        model.implements == function
            && model.op.results.iter().all(|it| (it.constraint.accepts)(ty))
    })
}

impl Offer {
    /// The quickest comes first, and of two equals the more accurate.
    pub(crate) fn all(fabric: &Fabric, function: &OpDef, ty: Type) -> Vec<Self> {
        let counts = fabric.unit_counts();
        let mut offers = Vec::new();
        for model in models(function, ty) {
            for (kind, unit) in fabric.kinds().iter().enumerate().filter(|it| counts[it.0] > 0) {
                let row = unit.capabilities.iter().find(|row| {
                    row.ops.iter().any(|op| &**op == model.op.name)
                        && ty.scalar().is_some_and(|scalar| row.types.contains(&scalar))
                });
                offers.extend(row.map(|row| Self { model, kind, timing: row.timing }));
            }
        }
        offers.sort_by_key(|&Self { model, kind, timing }| {
            (timing.interval, timing.latency, model.guarantee, model.op.name, kind)
        });
        offers
    }
}
