//! Carried values without their chains: inductions at any iteration, and reductions in any order.

use weftc_analysis::{Carried, Induction, Reduction};
use weftc_arith::{self as arith, FastMath, Overflow};
use weftc_core::{Attr, Builder, Ir, NewOp, OpDef, OpView, Type, Value, eval::Scalar};
use weftc_raise::emit::{Emit, is_pointer};

use crate::counter::Counter;

const F16_ONE: u64 = 0x3c00;

/// An induction that is `from` now, `trips` iterations on. `trips` is an unsigned `i64`.
pub(crate) fn advance(b: &mut Builder, induction: &Induction, from: Value, trips: Value) -> Value {
    let is_pointer = is_pointer(from.ty(b.ir));
    let ty = if is_pointer { Type::int(64) } else { from.ty(b.ir) };
    let (mut flags, known) = (Overflow::empty(), trips.constant_int(b.ir));
    let amount = match known {
        Some(0) => return from,
        Some(trips) if induction.terms.is_empty() => {
            let exact = trips * i128::from(induction.constant);
            let amount = b.int(exact, ty);
            if amount.constant_int(b.ir) == Some(exact) && trips > 0 {
                flags = induction.flags & if exact < 0 { Overflow::NSW } else { Overflow::all() };
            }
            amount
        }
        _ => {
            let mut step = b.int(induction.constant, ty);
            for &(term, scale) in &induction.terms {
                let term = b.resize(term, ty, true);
                let term = b.with_constant::<arith::MulI>(term, scale);
                step = b.binary::<arith::AddI>(term, step);
            }
            let trips = b.resize(trips, ty, false);
            b.binary::<arith::MulI>(step, trips)
        }
    };
    if !is_pointer {
        return b.flagged::<arith::AddI>(from, amount, flags);
    }
    b.displace(from, amount)
}

/// Computes the final value of each induction ahead of the loop, so that its result has no use.
pub(crate) fn settle_inductions(ir: &mut Ir, counter: &Counter, carried: &[Carried]) {
    let b = &mut Builder::before(ir, *counter.op);
    for (index, carried) in carried.iter().enumerate() {
        let (init, result) = (counter.op.inits(b.ir)[index], counter.op.result(b.ir, index));
        if let Carried::Induction(induction) = carried
            && result.is_used(b.ir)
        {
            let trips = counter.trips(b);
            let last = advance(b, induction, init, trips);
            result.replace_uses_with(b.ir, last);
        }
    }
}

pub(crate) fn is_float(reduction: &Reduction) -> bool {
    [arith::AddF::DEF, arith::MulF::DEF].contains(&reduction.join)
}

/// Drops what the updates promise about partial results, which differ in another order.
pub(crate) fn allow_any_order(ir: &mut Ir, reduction: &Reduction) {
    for &(op, _) in &reduction.updates {
        op.remove_attr(ir, Overflow::KEY);
        op.remove_attr(ir, "isDisjoint");
    }
}

/// The right operand with which the op of a reduction changes nothing.
pub(crate) fn identity(b: &mut Builder, def: &'static OpDef, ty: Type) -> Value {
    let scalar = ty.scalar().expect("a reduction is of scalars");
    let sign = 1 << (scalar.width() - 1);
    let bits = match def {
        _ if def == arith::MulI::DEF => 1,
        _ if def == arith::MulF::DEF => match scalar {
            Scalar::F16 => F16_ONE,
            Scalar::F32 => 1f32.to_bits().into(),
            Scalar::F64 => 1f64.to_bits(),
            _ => unreachable!("`arith.mulf` takes floats"),
        },
        _ if def == arith::AndI::DEF || def == arith::MinUI::DEF => scalar.truncate(u64::MAX),
        _ if def == arith::MinSI::DEF => sign - 1,
        // Adding +0.0 would lose the sign of -0.0.
        _ if def == arith::MaxSI::DEF || def == arith::AddF::DEF => sign,
        _ => 0,
    };
    arith::constant(b, Attr::from_bits(bits, ty))
}

/// Joins one or more partial results in a balanced tree.
pub(crate) fn join(b: &mut Builder, reduction: &Reduction, parts: &[Value]) -> Value {
    if let &[only] = parts {
        return only;
    }
    let (left, right) = parts.split_at(parts.len() / 2);
    let operands = [join(b, reduction, left), join(b, reduction, right)];
    let op = NewOp::new(reduction.join).operands(operands).result(parts[0].ty(b.ir));
    b.value(if is_float(reduction) { op.attr(FastMath::KEY, FastMath::REASSOC.into()) } else { op })
}
