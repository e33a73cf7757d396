//! What becomes of each narrowing in the Spatial regions.

use std::cmp::Reverse;

use weftc_core::{Attr, Ir, Name, Op, OpView, Program, eval::Scalar};
use weftc_fabric_model::{Capability, Fabric};
use weftc_sfu::MixedFma;
use weftc_structured::SpatialRegion;

use crate::{Class, Facts, Form, SINGLE_ROUNDING, fuse::Feed, narrowings};

/// Which narrowings may take a mixed unit.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[non_exhaustive]
pub enum Fusion {
    #[default]
    Off,
    /// Those that need no barrier.
    Proven,
    /// All, as the user accepts a single rounding.
    Waived,
}

impl Fusion {
    /// Fuses what the generator would, for a step that must foresee its graphs.
    pub fn apply(self, program: &mut Program, fabric: &Fabric) {
        if self != Self::Off {
            let plans = self.plan(program, fabric);
            for (op, plan) in spatial_narrowings(program).into_iter().zip(plans) {
                plan.apply(&mut program.ir, op);
            }
        }
    }

    /// One for each of the [`spatial_narrowings`].
    pub(crate) fn plan(self, program: &Program, fabric: &Fabric) -> Vec<Plan> {
        let (ir, mut plans) = (&program.ir, Vec::new());
        for region in regions(program) {
            let ops = narrowings(ir, *region);
            if ops.is_empty() {
                continue;
            }
            let facts = Facts::of_kernel(ir, *region);
            let kernel = Name::new(region.name(ir).as_str().unwrap_or_default());
            let plan = |&op: &Op| {
                let class = Class::from(Form::of(ir, &facts, op));
                let is_waived = class == Class::Barrier && self == Self::Waived;
                let may_fuse = self != Self::Off && (class != Class::Barrier || is_waived);
                let feed = may_fuse.then(|| Feed::of(ir, &facts, op)).flatten();
                Plan { kernel, class, is_waived, feed }
            };
            let mut own: Vec<_> = ops.iter().map(plan).collect();
            // A region has the whole Fabric to itself. The most deeply nested get its units.
            let mut rivals: Vec<_> = (0..own.len()).filter(|&it| own[it].feed.is_some()).collect();
            rivals.sort_by_cached_key(|&it| Reverse(ops[it].ancestors(ir).count()));
            rivals.into_iter().skip(mixed_units(fabric)).for_each(|it| own[it].feed = None);
            plans.append(&mut own);
        }
        plans
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// Its name in the source.
    pub kernel: Name,
    pub class: Class,
    /// Whether it is a barrier that the user drops.
    pub is_waived: bool,
    /// `None` if it takes no mixed unit.
    pub feed: Option<Feed>,
}

impl Plan {
    pub(crate) fn apply(self, ir: &mut Ir, narrowing: Op) {
        if let Some(feed) = self.feed {
            return feed.fuse(ir, narrowing);
        }
        self.class.set(ir, narrowing);
        match self.is_waived {
            true => narrowing.set_attr(ir, SINGLE_ROUNDING, Attr::unit()),
            false => narrowing.remove_attr(ir, SINGLE_ROUNDING),
        }
    }
}

/// In program order.
pub(crate) fn spatial_narrowings(program: &Program) -> Vec<Op> {
    regions(program).flat_map(|region| narrowings(&program.ir, *region)).collect()
}

fn regions(Program { ir, module }: &Program) -> impl Iterator<Item = SpatialRegion> {
    module.descendants(ir).into_iter().filter_map(|op| op.cast(ir))
}

fn mixed_units(fabric: &Fabric) -> usize {
    let serves = |row: &Capability| {
        row.ops.contains(&Name::new(MixedFma::DEF.name))
            && [Scalar::F16, Scalar::F32].iter().all(|ty| row.types.contains(ty))
    };
    let kinds = fabric.kinds().iter().zip(fabric.unit_counts());
    kinds.filter(|(kind, _)| kind.capabilities.iter().any(serves)).map(|(_, count)| count).sum()
}
