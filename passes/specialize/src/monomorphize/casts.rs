//! A circom function may return arrays of different shapes from different branches, each through a
//! cast to its result's type variable. In any one instance, all but one of those casts are impossible.

use weftc_core::{Attr, Builder, Ir, Op};
use weftc_llzk::{Constant, boolean, llzk, poly, unify};
use weftc_structured::scf;

/// Turns an impossible cast in a branch into an assertion that the branch is not taken.
pub(super) fn guard(ir: &mut Ir, op: Op) {
    let Some(cast) = op.cast::<poly::UnifiableCast>(ir) else { return };
    let (from, to) = (cast.input(ir).ty(ir), cast.result(ir).ty(ir));
    if unify(from, to) || !op.ancestors(ir).any(|op| op.is::<scf::If>(ir)) {
        return;
    }
    let mut builder = Builder::before(ir, op);
    let never = builder.value(Constant::bool(false).to_op());
    let message = Attr::string(format!("this instance cannot cast {from} to {to}"));
    builder.insert(boolean::Assert::build().operands([never]).attr("msg", message));
    let unreachable = builder.value(llzk::Nondet::build().result(to));
    op.replace_with(ir, &[unreachable]);
}
