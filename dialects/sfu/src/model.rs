//! The registry that says which function each unit's op computes, and how well.

use weftc_arith::FastMath;
use weftc_core::{Diagnostic, Ir, Op, OpDef, Result, fail};

use crate::Tier;

/// One unit's algorithm for one function. Submit it to `inventory`, and the gate may choose it on
/// any Fabric that lists its op.
#[derive(Debug)]
#[non_exhaustive]
pub struct Model {
    /// It has a meaning, the operands of `implements`, and the attributes `weft.tier` and `fastmath`.
    pub op: &'static OpDef,
    /// An op of `math`.
    pub implements: &'static OpDef,
    /// It holds for every input, of every type that `op` accepts.
    pub guarantee: Tier,
    /// Whether an arm that is not taken should skip it, rather than wait for a result that it drops.
    pub is_slow: bool,
}

inventory::collect!(Model);

impl Model {
    pub const fn new(op: &'static OpDef, implements: &'static OpDef, guarantee: Tier) -> Self {
        Self { op, implements, guarantee, is_slow: false }
    }

    /// Every model that is linked into this program, in no fixed order.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        inventory::iter::<Self>.into_iter()
    }

    pub fn of(op: &OpDef) -> Option<&'static Self> {
        Self::all().find(|model| model.op == op)
    }
}

/// Whether this is an op of `math` whose bits depend on the unit that computes it.
pub fn is_special(def: &OpDef) -> bool {
    def.meaning.is_none() && def.name.starts_with("math.")
}

/// The verifier of a [`Model`]'s op: its unit must meet its tier, and a loose tier needs `afn`.
pub(crate) fn verify_tier(op: Op, ir: &Ir) -> Result<()> {
    let (def, loc) = (op.def(ir), op.loc(ir));
    let Some((model, tier)) = Model::of(def).zip(Tier::of(op, ir)) else {
        fail!(loc, "`{}` needs a registered model and the attribute `{}`", def.name, Tier::KEY);
    };
    let (name, word) = (def.name, tier.word());
    if tier < model.guarantee {
        fail!(loc, "`{name}` is only {}, so it cannot have the tier `{word}`", model.guarantee);
    }
    if tier > Tier::CorrectlyRounded && !FastMath::of(op, ir).contains(FastMath::AFN) {
        let message = format!("`{name}` has the tier `{word}` without `afn`");
        return Err(Diagnostic::error(loc, message).with_help("give it `fastmath<afn>`"));
    }
    Ok(())
}
