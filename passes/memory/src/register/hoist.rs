//! Computes addresses and guards ahead of the loop that holds them.

use weftc_arith as arith;
use weftc_core::{Builder, Effect, Ir, Op, OpView, Set, Value, Values};
use weftc_raise::{
    emit::Emit,
    hoist::{hoist, is_hoistable},
};
use weftc_structured::scf;

/// The most ops that are compared for two values.
const MAX_OPS: usize = 64;

/// One condition for an access to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    /// The loop makes a trip.
    Runs(scf::For),
    Arm {
        selection: Op,
        is_then: bool,
    },
    Unknown,
}

impl Guard {
    pub(super) fn is_known_before(self, ir: &Ir, a_loop: Op) -> bool {
        let deciding = match self {
            Self::Runs(counted) => vec![counted.lower_bound(ir), counted.upper_bound(ir)],
            Self::Arm { selection, .. } => vec![selection.operand(ir, 0)],
            Self::Unknown => return false,
        };
        deciding.into_iter().all(|value| is_hoistable(ir, value, a_loop))
    }

    pub(super) fn renamed(self, rename: impl Fn(Op) -> Op) -> Self {
        match self {
            Self::Runs(counted) => Self::Runs(scf::For::wrap(rename(*counted))),
            Self::Arm { selection, is_then } => Self::Arm { selection: rename(selection), is_then },
            Self::Unknown => self,
        }
    }

    /// Inserts the condition, which must be known before `a_loop`.
    pub(super) fn build(self, b: &mut Builder, a_loop: Op) -> Value {
        match self {
            Self::Runs(counted) => {
                let bounds = [0, 1].map(|index| hoist(b, counted.operand(b.ir, index), a_loop));
                b.makes_a_trip(counted, bounds)
            }
            Self::Arm { selection, is_then } => {
                let condition = hoist(b, selection.operand(b.ir, 0), a_loop);
                if is_then { condition } else { b.with_constant::<arith::XOrI>(condition, true) }
            }
            Self::Unknown => unreachable!("a witness has only known guards"),
        }
    }
}

/// The pointer of an access, or its memref and indices.
pub(super) fn address(ir: &Ir, access: Op) -> Values {
    let is_store = access.result_count(ir) == 0;
    access.operands(ir)[usize::from(is_store)..].into()
}

/// Whether two values are computed by the same ops from the same values.
pub(super) fn are_alike(ir: &Ir, a: Value, b: Value) -> bool {
    let mut pairs = Set::from_iter([(a, b)]);
    for next in 0..MAX_OPS {
        let Some(&(a, b)) = pairs.get_index(next) else { return true };
        if a == b {
            continue;
        }
        let Some((x, y)) = a.defining_op().zip(b.defining_op()) else { return false };
        let shape =
            |op: Op, value: Value| (op.def(ir), op.attrs(ir), op.operand_count(ir), value.ty(ir));
        if x.def(ir).effect != Effect::Pure || x.result_count(ir) != 1 || shape(x, a) != shape(y, b)
        {
            return false;
        }
        pairs.extend(x.operands(ir).into_iter().zip(y.operands(ir)));
    }
    false
}
