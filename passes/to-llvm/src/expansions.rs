//! The `arith` and `math` ops that take several `llvm` ops, or the C library.

use weftc_arith::{FloatPredicate, IntPredicate};
use weftc_core::{Attr, Builder, NewOp, Op, OpDef, OpView, Type, Value, Values};
use weftc_llvm as llvm;

use crate::{arithmetic::fast_math, emit::EmitLlvm, runtime::Runtime};

/// The classes of `llvm.is.fpclass`.
const NAN: u32 = 0x003;
const INFINITE: u32 = 0x204;
const NORMAL: u32 = 0x108;
const FINITE: u32 = 0x1f8;

/// The values of `roundingmode`, but for ties to even.
const DOWNWARD: i128 = 1;
const UPWARD: i128 = 2;
const TIES_AWAY: i128 = 4;

pub(crate) fn expand(b: &mut Builder, op: Op, runtime: &mut Runtime) -> Option<Values> {
    let (operands, ty) = (op.operands(b.ir), op.result(b.ir, 0).ty(b.ir));
    let (x, y) = (*operands.first()?, *operands.last()?);
    let flagged = |b: &mut Builder, def: &'static OpDef, operands: &[Value]| {
        let new = NewOp::new(def).operands(operands.iter().copied());
        b.value(new.attrs(fast_math(b.ir, op)).result(ty))
    };
    let pair = |values: [Value; 2]| Some(values[..].into());
    let result = match op.def(b.ir).name.split_once('.')?.1 {
        "index_cast" => resize(b, x, ty, true)?,
        "index_castui" => resize(b, x, ty, false)?,
        "ceildivui" => {
            let remainder = b.like::<llvm::URem>(&[x, y]);
            let (quotient, is_inexact) = (b.like::<llvm::UDiv>(&[x, y]), is_set(b, remainder));
            nudge::<llvm::Add>(b, quotient, is_inexact)?
        }
        "ceildivsi" => divide::<llvm::Add>(b, x, y, IntPredicate::Sge)?,
        "floordivsi" => divide::<llvm::Sub>(b, x, y, IntPredicate::Slt)?,
        "addui_extended" => {
            let sum = b.like::<llvm::Add>(&[x, y]);
            return pair([sum, b.icmp(IntPredicate::Ult, sum, x)]);
        }
        "mulsi_extended" => return pair(multiply(b, x, y, true)?),
        "mului_extended" => return pair(multiply(b, x, y, false)?),
        "truncf" => {
            let mode = op.attr(b.ir, "roundingmode")?.as_int().filter(|&mode| mode != 0)?;
            narrow(b, x, ty, mode)?
        }
        "rsqrt" => {
            let one = b.integer(1, ty.with_element(Type::int(8)));
            let (one, root) = (b.op::<llvm::UIToFP>(&[one], ty), flagged(b, llvm::Sqrt::DEF, &[x]));
            flagged(b, llvm::FDiv::DEF, &[one, root])
        }
        "clampf" => {
            let capped = flagged(b, llvm::Minimum::DEF, &[x, y]);
            flagged(b, llvm::Maximum::DEF, &[capped, operands[1]])
        }
        "sincos" => return pair([llvm::Sin::DEF, llvm::Cos::DEF].map(|def| flagged(b, def, &[x]))),
        "isnan" => is_of_class(b, x, ty, NAN),
        "isinf" => is_of_class(b, x, ty, INFINITE),
        "isnormal" => is_of_class(b, x, ty, NORMAL),
        "isfinite" => is_of_class(b, x, ty, FINITE),
        name @ ("cbrt" | "expm1" | "log1p" | "asinh" | "acosh" | "atanh" | "erf" | "erfc") => {
            each_lane(b, &[x], |b, lane| call_libm(b, name, lane[0], runtime))?
        }
        // LLVM takes one exponent for all lanes, and only as a C `int`.
        "fpowi" if y.ty(b.ir) != Type::int(32) => each_lane(b, &[x, y], |b, lane| {
            lane[1].ty(b.ir).int_width().filter(|&width| width <= 32)?;
            let exponent = resize(b, lane[1], Type::int(32), true)?;
            let new = llvm::PowI::build().operands([lane[0], exponent]).result(lane[0].ty(b.ir));
            Some(b.value(new.attrs(fast_math(b.ir, op))))
        })?,
        _ => return None,
    };
    Some([result][..].into())
}

fn resize(b: &mut Builder, value: Value, ty: Type, is_signed: bool) -> Option<Value> {
    let width = |ty: Type| ty.element_or_self().int_width();
    Some(match (width(value.ty(b.ir))?, width(ty)?) {
        (from, to) if from == to => value,
        (from, to) if from > to => b.op::<llvm::Trunc>(&[value], ty),
        _ if is_signed => b.op::<llvm::SExt>(&[value], ty),
        _ => b.op::<llvm::ZExt>(&[value], ty),
    })
}

fn against_zero(b: &mut Builder, predicate: IntPredicate, value: Value) -> Value {
    let zero = b.integer(0, value.ty(b.ir));
    b.icmp(predicate, value, zero)
}

fn is_set(b: &mut Builder, value: Value) -> Value {
    against_zero(b, IntPredicate::Ne, value)
}

/// Adds or subtracts one where `condition` holds.
fn nudge<V: OpView>(b: &mut Builder, value: Value, condition: Value) -> Option<Value> {
    let amount = resize(b, condition, value.ty(b.ir), false)?;
    Some(b.like::<V>(&[value, amount]))
}

/// Divides, and nudges an inexact quotient whose sign is the given one.
fn divide<V: OpView>(b: &mut Builder, x: Value, y: Value, sign: IntPredicate) -> Option<Value> {
    let (quotient, remainder) = (b.like::<llvm::SDiv>(&[x, y]), b.like::<llvm::SRem>(&[x, y]));
    let signs = b.like::<llvm::XOr>(&[x, y]);
    let conditions = [is_set(b, remainder), against_zero(b, sign, signs)];
    let is_off = b.like::<llvm::And>(&conditions);
    nudge::<V>(b, quotient, is_off)
}

/// The low and high halves of a product.
fn multiply(b: &mut Builder, x: Value, y: Value, is_signed: bool) -> Option<[Value; 2]> {
    let ty = x.ty(b.ir);
    let width = ty.element_or_self().int_width()?;
    let wide = ty.with_element(Type::int(2 * width));
    let factors = [resize(b, x, wide, is_signed)?, resize(b, y, wide, is_signed)?];
    let (product, shift) = (b.like::<llvm::Mul>(&factors), b.integer(width.into(), wide));
    let high = b.like::<llvm::LShr>(&[product, shift]);
    Some([product, high].map(|half| b.op::<llvm::Trunc>(&[half], ty)))
}

/// Rounds to nearest, and steps to the neighbour where `mode` wants that one. A constrained
/// intrinsic would not do: it takes its mode as a promise about the processor, and does not set it.
fn narrow(b: &mut Builder, x: Value, ty: Type, mode: i128) -> Option<Value> {
    let width = Some(ty.element_or_self().float_kind()?.width()).filter(|&width| width <= 64)?;
    let (wide, as_bits) = (x.ty(b.ir), ty.with_element(Type::int(width)));
    let magnitude = |b: &mut Builder, bits: Value| {
        let value = b.op::<llvm::Bitcast>(&[bits], ty);
        let value = b.op::<llvm::FPExt>(&[value], wide);
        b.like::<llvm::FAbs>(&[value])
    };
    let nearest = b.op::<llvm::FPTrunc>(&[x], ty);
    let nearest = b.op::<llvm::Bitcast>(&[nearest], as_bits);
    let (exact, rounded) = (b.like::<llvm::FAbs>(&[x]), magnitude(b, nearest));
    let has_grown = b.fcmp(FloatPredicate::Ogt, rounded, exact);
    let inner = nudge::<llvm::Sub>(b, nearest, has_grown)?;
    let bits = match mode {
        DOWNWARD | UPWARD => {
            let sign = if mode == UPWARD { IntPredicate::Sge } else { IntPredicate::Slt };
            let is_inexact = b.fcmp(FloatPredicate::One, rounded, exact);
            let conditions = [is_inexact, against_zero(b, sign, nearest)];
            let goes_out = b.like::<llvm::And>(&conditions);
            nudge::<llvm::Add>(b, inner, goes_out)?
        }
        TIES_AWAY => {
            let one = b.integer(1, as_bits);
            let outer = b.like::<llvm::Add>(&[nearest, one]);
            let outer = magnitude(b, outer);
            let below = b.like::<llvm::FSub>(&[exact, rounded]);
            let above = b.like::<llvm::FSub>(&[outer, exact]);
            let is_tie = b.fcmp(FloatPredicate::Oeq, below, above);
            nudge::<llvm::Add>(b, nearest, is_tie)?
        }
        _ => inner,
    };
    Some(b.op::<llvm::Bitcast>(&[bits], ty))
}

fn is_of_class(b: &mut Builder, x: Value, ty: Type, classes: u32) -> Value {
    let op = llvm::IsFPClass::build().operands([x]).result(ty);
    b.value(op.attr("bit", Attr::int(classes, Type::int(32))))
}

fn call_libm(b: &mut Builder, name: &str, x: Value, runtime: &mut Runtime) -> Option<Value> {
    let ty = x.ty(b.ir);
    match ty.float_kind()?.name() {
        "f32" => runtime.call(b, &format!("{name}f"), &[x], Some(ty)),
        "f64" => runtime.call(b, name, &[x], Some(ty)),
        _ => None,
    }
}

/// Applies a scalar function, whose result has the type of its first operand, lane by lane.
fn each_lane(
    b: &mut Builder,
    operands: &[Value],
    mut scalar: impl FnMut(&mut Builder, &[Value]) -> Option<Value>,
) -> Option<Value> {
    /// A longer vector is refused, as the code grows with it.
    const MAX_LANES: u64 = 1 << 12;
    let mut vector = operands[0];
    let ty = vector.ty(b.ir);
    let Some((length, _)) = llvm::fixed_vector(ty).filter(|it| it.0 <= MAX_LANES) else {
        return scalar(b, operands);
    };
    for index in 0..length {
        let index = b.word(index);
        let lane =
            |&it: &Value| b.op::<llvm::ExtractElement>(&[it, index], it.ty(b.ir).element_or_self());
        let lanes: Values = operands.iter().map(lane).collect();
        let result = scalar(b, &lanes)?;
        vector = b.op::<llvm::InsertElement>(&[vector, result, index], ty);
    }
    Some(vector)
}
