//! The branch with which C recovers an infinity from a product of NaNs.

use weftc_arith::{self as arith, FloatPredicate};
use weftc_core::{Attr, Block, Builder, Definition, Effect, Ir, Op, OpView, Type, Value};
use weftc_llvm as llvm;
use weftc_raise::emit::{Emit, yielded};
use weftc_structured::{SpatialRegion, scf};

/// How many ops may lie between the factors of a product and one of its parts.
const PRODUCT_DEPTH: u32 = 5;
/// How many may lie between the tests of those parts and a branch.
const CONDITION_DEPTH: u32 = 4;

/// Clang computes the four products itself, and calls the library only if both parts are NaN.
/// The model would give the same NaNs again, so a branch that does no more is never worth taking.
pub(crate) fn skip_recovery(ir: &mut Ir, call: Op, factors: &[Value]) {
    let factors: Vec<_> = factors.iter().map(|&factor| unnegated(ir, factor)).collect();
    // The `scf.if` round an op, whether the op is in its first arm, and what is NaN there.
    let test_before = |op: Op| {
        let branch = op.parent_op(ir).filter(|op| op.is::<scf::If>(ir))?;
        let is_then = branch.region(ir, 0).entry(ir) == op.block(ir);
        let nans = nan_parts(ir, branch.operand(ir, 0), is_then, &factors, CONDITION_DEPTH)?;
        Some((branch, is_then, nans))
    };
    let Some((branch, is_then, mut nans)) = test_before(call) else { return };
    // Each part may have a branch of its own.
    nans.extend(test_before(branch).into_iter().flat_map(|(_, _, outer)| outer));
    if only_recovers(ir, branch, is_then, call, &nans) {
        let never = Builder::before(ir, branch).int(!is_then, Type::bool());
        branch.set_operand(ir, 0, never);
    }
}

/// Whether the arms of `branch` differ only in that one has the parts of `call` in place of `nans`.
/// LLVM merges the program's own tests for NaN into that branch, and with them what they guard.
fn only_recovers(ir: &Ir, branch: Op, is_then: bool, call: Op, nans: &[Value]) -> bool {
    let arms = [!is_then, is_then].map(|arm| branch.region(ir, arm.into()).entry(ir));
    let [Some(recovering), Some(plain)] = arms else { return false };
    let is_scratch = |op: Op| {
        (op.is::<llvm::Load>(ir) || op.is::<llvm::Store>(ir))
            && is_temporary(ir, op.operand(ir, op.operand_count(ir) - 1), recovering)
    };
    let is_harmless = |op: Op| {
        op == call || op.is::<scf::Yield>(ir) || op.def(ir).effect == Effect::Pure || is_scratch(op)
    };
    let is_part = |value: Value| {
        let takes_apart = |op: Op| op.operands(ir).first() == Some(&call.result(ir, 0));
        unnegated(ir, value).defining_op().is_some_and(|op| takes_apart(op) || is_scratch(op))
    };
    let agree = |(own, other): (Value, Value)| {
        own == other
            || (own.constant(ir).is_some() && own.constant(ir) == other.constant(ir))
            || (is_part(own) && nans.contains(&unnegated(ir, other)))
    };
    recovering.ops(ir).chain(plain.ops(ir)).all(is_harmless)
        && yielded(ir, recovering).into_iter().zip(yielded(ir, plain)).all(agree)
}

/// Whether only `block` uses the storage at `pointer`. Unoptimized code takes a result apart in such.
fn is_temporary(ir: &Ir, pointer: Value, block: Block) -> bool {
    let pointer = llvm::Gep::origin_of(ir, pointer);
    let storage = match pointer.definition(ir) {
        Definition::Argument(entry, index) => {
            let region = entry.parent_op(ir).filter(|op| op.is::<SpatialRegion>(ir));
            region.map(|region| region.operand(ir, index)).filter(|it| it.use_count(ir) == 1)
        }
        Definition::Result(..) => Some(pointer),
    };
    storage.is_some_and(|it| it.defined_by::<llvm::Alloca>(ir).is_some())
        && pointer.uses(ir).iter().all(|site| site.op.block(ir) == Some(block))
}

/// The parts of the product of `factors` that are NaN where `flag` is `state`, if it tests no more.
fn nan_parts(
    ir: &Ir,
    flag: Value,
    state: bool,
    factors: &[Value],
    depth: u32,
) -> Option<Vec<Value>> {
    let (op, depth) = (flag.defining_op()?, depth.checked_sub(1)?);
    let is_bit =
        |value: Value, bit: bool| value.constant_int(ir).is_some_and(|it| (it != 0) == bit);
    let find = |flag, state| nan_parts(ir, flag, state, factors, depth);
    let both = |x, y| Some([find(x, state)?, find(y, state)?].concat());
    let joins = if state { arith::AndI::DEF } else { arith::OrI::DEF };
    match op.operands(ir)[..] {
        [x, y] if op.is::<arith::CmpF>(ir) => {
            let predicate = if state { FloatPredicate::Uno } else { FloatPredicate::Ord };
            let tests_one = op.attr(ir, "predicate") == Some(Attr::from(predicate))
                && (x == y || y.constant(ir).is_some());
            (tests_one && is_made_of(ir, x, factors, PRODUCT_DEPTH)).then(|| vec![unnegated(ir, x)])
        }
        [x, y] if op.def(ir) == joins => both(x, y),
        [x, y] if op.is::<arith::XOrI>(ir) && is_bit(y, true) => find(x, !state),
        [x, y, z] if op.is::<arith::Select>(ir) => {
            let (second, settled) = if state { (y, z) } else { (z, y) };
            both(x, second).filter(|_| is_bit(settled, !state))
        }
        _ => None,
    }
}

/// Whether `value` is a sum of products of `factors` and constants, however LLVM has moved the signs.
fn is_made_of(ir: &Ir, value: Value, factors: &[Value], depth: u32) -> bool {
    const RING: [&weftc_core::OpDef; 4] =
        [arith::AddF::DEF, arith::SubF::DEF, arith::MulF::DEF, llvm::FMulAdd::DEF];
    let value = unnegated(ir, value);
    let combines = |op: Op| {
        RING.contains(&op.def(ir))
            && op.operands(ir).iter().all(|&it| is_made_of(ir, it, factors, depth - 1))
    };
    factors.contains(&value)
        || value.constant(ir).is_some()
        || (depth > 0 && value.defining_op().is_some_and(combines))
}

fn unnegated(ir: &Ir, value: Value) -> Value {
    value.defining_op().filter(|op| op.is::<arith::NegF>(ir)).map_or(value, |op| op.operand(ir, 0))
}
