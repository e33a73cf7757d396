//! The conditions of `scf.while` that no iteration can make false.

use weftc_arith::CmpI;
use weftc_core::{Ir, Set, Type};
use weftc_llzk::{Constant, Felt, FeltType, Fields, Fold, boolean};

use super::{
    code::{Action, Body, Slot},
    heap::Fact,
};

/// A form of condition that may prove always true, once the loop's invariants are known.
pub(super) enum Tautology {
    Invariant(Slot),
    /// A comparison whose varying sides, the `None`s, are one value.
    Comparison {
        fold: Fold,
        sides: [Option<Slot>; 2],
        /// The least and greatest values of the type, in each of its orders.
        extremes: Vec<Constant>,
    },
}

impl Tautology {
    pub(super) fn of(before: &Body, ir: &Ir, fields: &Fields) -> Option<Self> {
        let condition = *before.yielded().first()?;
        let mut computed = Set::default();
        let is_outer = |slot: &Slot| *slot < before.arguments.start;
        for step in &before.steps {
            if matches!(step.action, Action::Constant(_) | Action::Integer(..) | Action::Fold(..))
                && step.operands.iter().all(|slot| is_outer(slot) || computed.contains(slot))
            {
                computed.insert(step.results.start);
            }
        }
        let invariant = |slot| Some(slot).filter(|slot| is_outer(slot) || computed.contains(slot));
        if invariant(condition).is_some() {
            return Some(Self::Invariant(condition));
        }
        let step = before.steps.iter().find(|step| step.results.contains(&condition))?;
        let [lhs, rhs] = step.operands[..] else { return None };
        let sides = [invariant(lhs), invariant(rhs)];
        let is_comparison = step.op.is::<CmpI>(ir) || step.op.is::<boolean::Cmp>(ir);
        if !is_comparison || (sides == [None, None] && lhs != rhs) {
            return None;
        }
        let extremes = extremes(step.op.operand(ir, 0).ty(ir), fields)?;
        Some(Self::Comparison { fold: Fold::of(step.op, ir, fields)?, sides, extremes })
    }

    pub(super) fn holds(&self, facts: &[Fact], fields: &Fields) -> bool {
        let (fold, sides, extremes) = match self {
            Self::Invariant(slot) => {
                return facts[*slot].constant().and_then(Constant::as_bool) == Some(true);
            }
            Self::Comparison { fold, sides, extremes } => (fold, sides, extremes),
        };
        // A comparison can change its answer only at the value that it compares with.
        let fixed = sides.iter().flatten().filter_map(|&slot| facts[slot].constant());
        extremes.iter().chain(fixed).all(|varying| {
            let side =
                |side: Option<Slot>| side.map_or(Some(varying), |slot| facts[slot].constant());
            let [Some(lhs), Some(rhs)] = sides.map(side) else { return false };
            fold.apply(&[lhs, rhs], fields).is_ok_and(|answer| answer.as_bool() == Some(true))
        })
    }
}

fn extremes(ty: Type, fields: &Fields) -> Option<Vec<Constant>> {
    if let Some(scalar) = ty.scalar() {
        let all = scalar.truncate(u64::MAX);
        return Some([0, all, all / 2, all / 2 + 1].map(|bits| Constant::Int { bits, ty }).into());
    }
    FeltType::of(ty)?;
    // A felt of no field has no greatest value, so one that is above every literal stands for it.
    let beyond = || Felt::from(1u64).to_bigint() << 4096u32;
    let greatest = fields.of(ty).map_or_else(beyond, |field| field.prime() - 1);
    Some([Felt::from(0u64), greatest.into()].map(|value| Constant::Felt { value, ty }).into())
}
