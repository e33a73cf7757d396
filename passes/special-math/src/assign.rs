//! Gives each special-math op of the Spatial regions a tier and a kind of unit.

use std::cmp::Reverse;

use weftc_arith::FastMath;
use weftc_core::{Builder, Ir, NewOp, Op, OpDef, Program, Type};
use weftc_fabric_model::Fabric;
use weftc_sfu::{Model, Tier, is_special};
use weftc_structured::{SpatialRegion, scf};

use crate::{
    Grant, Refusal,
    offer::Offer,
    refusal::{check_stated_tier, unserved},
};

/// The special math of a program.
pub(crate) struct Demands {
    grant: Grant,
    /// Each region has the whole Fabric to itself.
    regions: Vec<Vec<Demand>>,
}

pub(crate) struct Demand {
    pub op: Op,
    /// An op of `math`.
    pub function: &'static OpDef,
    pub ty: Type,
    /// Its unit, if it names one already.
    model: Option<&'static Model>,
    pub stated: Option<Tier>,
    pub has_afn: bool,
}

impl Demand {
    fn of(ir: &Ir, op: Op, grant: Grant) -> Option<Self> {
        let (def, model) = (op.def(ir), Model::of(op.def(ir)));
        let function = model.map(|model| model.implements).or(is_special(def).then_some(def))?;
        let has_afn = grant.max.is_some() || FastMath::of(op, ir).contains(FastMath::AFN);
        let (ty, stated) = (op.result(ir, 0).ty(ir), Tier::of(op, ir));
        Some(Self { op, function, ty, model, stated, has_afn })
    }

    /// Its tier, unless that is the gate's to choose.
    fn fixed_tier(&self) -> Option<Tier> {
        self.stated.or((!self.has_afn).then_some(Tier::CorrectlyRounded))
    }
}

impl Demands {
    pub(crate) fn of(program: &Program, grant: Grant) -> Self {
        let ir = &program.ir;
        let regions =
            program.module.descendants(ir).into_iter().filter(|op| op.is::<SpatialRegion>(ir));
        let demands = |region: Op| {
            region.descendants(ir).into_iter().filter_map(|op| Demand::of(ir, op, grant)).collect()
        };
        Self { grant, regions: regions.map(demands).collect() }
    }

    /// For each region in program order, whether an op in it still lacks a unit.
    pub(crate) fn open_regions(&self) -> Vec<bool> {
        self.regions.iter().map(|region| region.iter().any(|it| it.model.is_none())).collect()
    }

    /// The tier of each child, from the tightest.
    pub(crate) fn tiers(&self) -> Vec<Tier> {
        let fixed: Option<Vec<_>> = self.regions.iter().flatten().map(Demand::fixed_tier).collect();
        match fixed {
            Some(tiers) => Vec::from_iter(tiers.into_iter().max()),
            None => Tier::ALL.into_iter().filter(|&tier| tier <= self.grant.loosest()).collect(),
        }
    }

    /// Rewrites each op to that of a unit. Those that may have any tier get `open`.
    pub(crate) fn assign(self, ir: &mut Ir, fabric: &Fabric, open: Tier) -> Result<(), Refusal> {
        let (mut refusals, mut plan) = (Vec::new(), Vec::new());
        for region in self.regions.iter().filter(|region| !region.is_empty()) {
            let mut waiting = Vec::new();
            for demand in region {
                let tier = demand.fixed_tier().unwrap_or(open);
                let mut offers = Offer::all(fabric, demand.function, demand.ty);
                offers.retain(|Offer { model, .. }| {
                    model.guarantee <= tier && demand.model.is_none_or(|own| own.op == model.op)
                });
                match check_stated_tier(ir, demand, self.grant) {
                    Err(refusal) => refusals.push(refusal),
                    Ok(()) if !offers.is_empty() => waiting.push((demand, tier, offers)),
                    // Admission refuses a named unit that the Fabric lacks.
                    Ok(()) if demand.model.is_some() => {}
                    Ok(()) => refusals.push(unserved(ir, demand, tier, fabric)),
                }
            }
            // Those with no choice go first, and then those that run most often.
            waiting.sort_by_cached_key(|(demand, _, offers)| {
                (offers.len(), Reverse(depth(ir, demand.op)))
            });
            let mut free = fabric.unit_counts();
            for (demand, tier, offers) in waiting {
                // If all are taken, the lowering may yet merge or fold some. Admission decides.
                let offer = offers.iter().find(|offer| free[offer.kind] > 0).unwrap_or(&offers[0]);
                let is_folded = demand.op.operands(ir).iter().all(|it| it.constant(ir).is_some());
                free[offer.kind] = free[offer.kind].saturating_sub(usize::from(!is_folded));
                plan.extend(demand.model.is_none().then_some((demand.op, offer.model, tier)));
            }
        }
        if let Some(refusal) = Refusal::join(refusals) {
            return Err(refusal);
        }
        plan.into_iter().for_each(|(op, model, tier)| rewrite(ir, op, model, tier));
        Ok(())
    }
}

/// The number of loops around an op.
fn depth(ir: &Ir, op: Op) -> usize {
    let is_loop =
        |op: &Op| op.is::<scf::For>(ir) || op.is::<scf::While>(ir) || op.is::<scf::Forall>(ir);
    op.ancestors(ir).filter(is_loop).count()
}

fn rewrite(ir: &mut Ir, op: Op, model: &Model, tier: Tier) {
    let new = NewOp::new(model.op).operands(op.operands(ir)).result(op.result(ir, 0).ty(ir));
    let new = new.attrs(op.attrs(ir));
    let new = Builder::before(ir, op).insert(new);
    new.set_attr(ir, Tier::KEY, tier.into());
    if tier > Tier::CorrectlyRounded {
        new.set_attr(ir, FastMath::KEY, (FastMath::of(op, ir) | FastMath::AFN).into());
    }
    op.replace_with(ir, &new.results(ir));
}
