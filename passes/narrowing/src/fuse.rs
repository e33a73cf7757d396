//! Replaces a narrowing, and the arithmetic that feeds it, with the op of the mixed unit.

use weftc_arith as arith;
use weftc_core::{Attr, Builder, FloatKind, Ir, Op, Type, Value, eval::Scalar};
use weftc_math as math;
use weftc_sfu::{MixedFma, MixedMode};

use crate::{Facts, exact};

const ONE: u64 = 0x3c00;
/// Adding it changes no value, where +0 would turn a product of -0 into +0. This is the sign fix.
const NEGATIVE_ZERO: u64 = 0x8000;

/// What a mixed unit would take over from under a narrowing. Nothing else uses those ops.
#[derive(Clone, Copy)]
pub(crate) enum Feed {
    Product,
    MultiplyAdd,
    /// A sum or difference, and which of its terms is a product that goes with it.
    Sum {
        product: Option<usize>,
    },
}

impl Feed {
    pub(crate) fn of(ir: &Ir, facts: &Facts, narrowing: Op) -> Option<Self> {
        let rounds_to_nearest = narrowing.computation(ir)?.signature().mode == 0;
        let feed = private_op(ir, narrowing.operand(ir, 0)).filter(|_| rounds_to_nearest)?;
        if feed.is::<arith::MulF>(ir) {
            return Some(Self::Product);
        }
        if feed.is::<math::Fma>(ir) {
            return Some(Self::MultiplyAdd);
        }
        // Whether an inexact product rounds before a sum is the execution shape's choice.
        let is_exact_product = |&term: &usize| {
            let term = feed.operand(ir, term);
            private_op(ir, term).is_some_and(|op| op.is::<arith::MulF>(ir))
                && exact(ir, facts, term).is_some()
        };
        let is_sum = feed.is::<arith::AddF>(ir) || feed.is::<arith::SubF>(ir);
        is_sum.then(|| Self::Sum { product: (0..2).find(is_exact_product) })
    }

    pub(crate) fn fuse(self, ir: &mut Ir, narrowing: Op) {
        let producer = |value: Value| value.defining_op().expect("`Feed::of` has seen it");
        let feed = producer(narrowing.operand(ir, 0));
        let (inputs, subtracts) = (feed.operands(ir), feed.is::<arith::SubF>(ir));
        let mut absorbed = vec![feed];
        let b = &mut Builder::before(ir, narrowing);
        let (operands, product_term) = match self {
            Self::Product => ([inputs[0], inputs[1], half(b, NEGATIVE_ZERO)], 0),
            Self::MultiplyAdd => ([inputs[0], inputs[1], inputs[2]], 0),
            Self::Sum { product: None } => ([inputs[0], half(b, ONE), inputs[1]], 0),
            Self::Sum { product: Some(term) } => {
                let product = producer(inputs[term]);
                absorbed.push(product);
                ([product.operand(b.ir, 0), product.operand(b.ir, 1), inputs[1 - term]], term)
            }
        };
        let operands = operands.map(|operand| {
            let widening = operand.defined_by::<arith::ExtF>(b.ir);
            match widening.filter(|op| is_half(b.ir, op.operand(b.ir, 0))) {
                Some(op) => {
                    absorbed.push(*op);
                    op.operand(b.ir, 0)
                }
                None => operand,
            }
        });
        let mode = MixedMode {
            types: operands.map(|it| if is_half(b.ir, it) { Scalar::F16 } else { Scalar::F32 }),
            negates_product: subtracts && product_term == 1,
            negates_addend: subtracts && product_term == 0,
        };
        let fused = MixedFma::build().operands(operands).result(Type::float(FloatKind::F16));
        let fused = b.value(fused.attr(MixedMode::KEY, mode.into()));
        narrowing.replace_with(ir, &[fused]);
        for op in absorbed {
            if op.exists(ir) && !op.is_used(ir) {
                op.erase(ir);
            }
        }
    }
}

/// The op that defines `value`, if that has one use.
fn private_op(ir: &Ir, value: Value) -> Option<Op> {
    value.defining_op().filter(|_| value.use_count(ir) == 1)
}

fn is_half(ir: &Ir, value: Value) -> bool {
    value.ty(ir).scalar() == Some(Scalar::F16)
}

fn half(b: &mut Builder, bits: u64) -> Value {
    arith::constant(b, Attr::from_bits(bits, Type::float(FloatKind::F16)))
}
