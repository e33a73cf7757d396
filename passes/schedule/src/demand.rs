//! A lower bound on the units that the lanes of a loop take, to prune factors that cannot fit.

use std::iter::successors;

use weftc_analysis::without_poison_flags;
use weftc_arith as arith;
use weftc_core::{Diagnostic, Effect, FloatKind, Ir, Map, Op, OpView, Result, Set, Value};
use weftc_fabric_model::Fabric;
use weftc_passes::{DropReason, Offspring};

use crate::{choice::Kind, lanes::Lanes, subject::Subject};

/// A set of kinds of unit, with one bit for each.
type Kinds = u64;

#[derive(Default)]
pub(crate) struct Demand {
    /// How many ops of one lane can run on just these kinds.
    per_lane: Map<Kinds, usize>,
    unit_counts: Vec<usize>,
}

impl Demand {
    /// Counts accesses, and arithmetic on what a lane loads for itself. Any other op may be shared
    /// or folded when it is lowered.
    pub(crate) fn of(subject: &Subject, lanes: &Lanes, sharable: &Set<Op>) -> Self {
        let (ir, Some(fabric)) = (subject.ir, subject.survey.fabric) else {
            return Self::default();
        };
        let mut demand = Self { per_lane: Map::default(), unit_counts: fabric.unit_counts() };
        let mut loaded = Set::<Value>::default();
        for op in subject.counter.op.descendants(ir) {
            let name = match subject.accesses.iter().find(|access| access.op == op) {
                _ if !lanes.is_replicated(ir, op) || sharable.contains(&op) => continue,
                Some(access) if access.stored.is_some() => "dataflow.store",
                Some(_) => "dataflow.load",
                None if op.operands(ir).iter().any(|operand| loaded.contains(operand)) => {
                    without_poison_flags(op.def(ir)).name
                }
                None => continue,
            };
            if op.def(ir).effect != Effect::Regions {
                loaded.extend(op.results(ir));
            }
            if !may_vanish(ir, op) && !may_fuse(ir, op) {
                *demand.per_lane.entry(kinds_listing(fabric, name)).or_default() += 1;
            }
        }
        // No unit lists what the lowering rewrites, and the gate names any other such op.
        demand.per_lane.swap_remove(&0);
        demand
    }

    /// The factors that may fit. The least of the others is recorded, and stands for them all.
    pub(crate) fn prune(
        &self,
        subject: &Subject,
        kind: Kind,
        out: &mut Offspring,
    ) -> Result<Set<u32>> {
        let mut factors = subject.factors();
        let shortages = factors.iter().filter_map(|&factor| Some((factor, self.shortage(factor)?)));
        let Some((least, (needs, has))) = shortages.min() else { return Ok(factors) };
        factors.retain(|&factor| factor < least);

        let choice = subject.choice(kind, Some(least));
        let message =
            format!("{least} lanes need at least {needs} units, and only {has} can do their work");
        let cause = Diagnostic::error(choice.loc, message);
        out.decline(subject.survey.parent, choice, DropReason::DoesNotFit, cause)?;
        Ok(factors)
    }

    /// The units that some ops of `factor` lanes need, and the fewer that can run them.
    fn shortage(&self, factor: u32) -> Option<(usize, usize)> {
        self.per_lane.keys().find_map(|&pool| {
            let rivals = self.per_lane.iter().filter(|&(&kinds, _)| kinds & !pool == 0);
            let members = (0..).zip(&self.unit_counts).filter(|(kind, _)| pool >> kind & 1 != 0);
            let needs: usize = rivals.map(|(_, count)| count * factor as usize).sum();
            let has = members.map(|(_, count)| count).sum();
            (needs > has).then_some((needs, has))
        })
    }
}

/// Whether the lowering may fold `op` into a port, an accumulator or another op.
fn may_vanish(ir: &Ir, op: Op) -> bool {
    let is_integer = |value: &Value| value.ty(ir).float_kind().is_none();
    let operands = op.operands(ir);
    matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap)
        && operands.iter().all(is_integer)
        && (operands.len() != 2
            || [arith::AddI::DEF, arith::SubI::DEF].contains(&op.def(ir))
            || operands.iter().any(|operand| operand.constant(ir).is_some()))
}

/// Whether a mixed unit may absorb `op`: a widening from f16, or one of the two ops that lead to a
/// narrowing to f16.
fn may_fuse(ir: &Ir, op: Op) -> bool {
    let is_half = |value: Value| value.ty(ir).float_kind() == Some(FloatKind::F16);
    let only_user = |op: &Op| match op.results(ir)[..] {
        [result] if result.use_count(ir) == 1 => Some(result.uses(ir)[0].op),
        _ => None,
    };
    let mut users = successors(only_user(&op), only_user).take(2);
    (op.is::<arith::ExtF>(ir) && is_half(op.operand(ir, 0)))
        || (op.def(ir).effect == Effect::Pure
            && users.any(|user| user.is::<arith::TruncF>(ir) && is_half(user.result(ir, 0))))
}

fn kinds_listing(fabric: &Fabric, name: &str) -> Kinds {
    let listing = (0..).zip(fabric.kinds()).filter(|(_, kind)| kind.ops().any(|op| &*op == name));
    listing.map(|(index, _): (u32, _)| 1 << index).sum()
}
