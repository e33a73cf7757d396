//! Replaces special math whose correctly rounded result takes no unit, or a better one.
//!
//! That result meets every tier, so this makes no choice. Nor does the expansion of an integer
//! power, which has the products of a native build.

use weftc_arith::{self as arith, FastMath, FloatPredicate, float};
use weftc_core::{Attr, Builder, Effect, FloatKind, Ir, Map, Op, Type, Value, eval::Scalar};
use weftc_llvm as llvm;
use weftc_math as math;
use weftc_raise::emit::Emit;
use weftc_sfu::{Reference, Tier, is_special};

/// The bits of values that are computed from constants alone.
type Known = Map<Value, u64>;

pub(super) fn simplify(ir: &mut Ir, region: Op) {
    let ops = region.descendants(ir);
    let is_open = |ir: &Ir, op: Op| is_special(op.def(ir)) && op.attr(ir, Tier::KEY).is_none();
    if !ops.iter().any(|&op| is_open(ir, op)) {
        return;
    }
    let mut known = Known::default();
    for op in ops {
        let [result] = op.results(ir)[..] else { continue };
        let ty = result.ty(ir);
        let operands: Vec<_> = op.operands(ir).iter().map(|&it| bits_of(ir, &known, it)).collect();
        let value = evaluate(ir, op, &operands);
        if !is_open(ir, op) {
            known.extend(value.map(|bits| (result, bits)));
        } else if let Some(bits) = value {
            let constant = arith::constant(&mut Builder::before(ir, op), Attr::from_bits(bits, ty));
            op.replace_with(ir, &[constant]);
        } else if let Some(new) = replacement(&mut Builder::before(ir, op), op, &operands) {
            op.replace_with(ir, &[new]);
        }
    }
}

fn bits_of(ir: &Ir, known: &Known, value: Value) -> Option<u64> {
    // The attribute of an `llvm` float constant may have another type than its result.
    let constant = value.constant(ir).filter(|it| it.value_type() == Some(value.ty(ir)));
    constant.and_then(Attr::as_bits).or_else(|| known.get(&value).copied())
}

fn evaluate(ir: &Ir, op: Op, operands: &[Option<u64>]) -> Option<u64> {
    let mut bits = [0; 3];
    for (index, &operand) in operands.iter().enumerate() {
        *bits.get_mut(index)? = operand?;
    }
    let def = op.def(ir);
    if is_special(def) {
        Some(Reference::of(def, op.result(ir, 0).ty(ir).scalar()?)?.eval([bits[0], bits[1]]))
    } else if def.effect == Effect::Pure && !op.is::<llvm::FMulAdd>(ir) {
        op.computation(ir)?.eval(bits).ok()
    } else {
        None
    }
}

/// `op` in other ops, given the bits of those operands that are known.
fn replacement(b: &mut Builder, op: Op, known: &[Option<u64>]) -> Option<Value> {
    let x = op.operand(b.ir, 0);
    let ty = x.ty(b.ir);
    let scalar = ty.scalar()?;
    if op.is::<math::PowF>(b.ir) {
        power(b, op, [0, 1].map(|index| known[index].map(|bits| float::value(scalar, bits))))
    } else if op.is::<math::FPowI>(b.ir) {
        let exponent = op.operand(b.ir, 1).constant_int(b.ir)?;
        let product = by_squaring(x, exponent, |x, y| b.binary::<arith::MulF>(x, y));
        let product = product.unwrap_or_else(|| number(b, 1.0, ty));
        Some(if exponent < 0 { reciprocal(b, product) } else { product })
    } else if op.is::<math::Rsqrt>(b.ir) && scalar == Scalar::F32 {
        let double = Type::float(FloatKind::F64);
        let wide = b.cast::<arith::ExtF>(x, double);
        let root = b.cast::<math::Sqrt>(wide, double);
        let quotient = reciprocal(b, root);
        Some(b.cast::<arith::TruncF>(quotient, ty))
    } else {
        None
    }
}

/// `base` to the magnitude of `exponent`, with the products of LLVM and libgcc; `None` for 0.
pub fn by_squaring<T: Copy>(
    base: T,
    exponent: i128,
    mut multiply: impl FnMut(T, T) -> T,
) -> Option<T> {
    let (mut bits, mut factor, mut product) = (exponent.unsigned_abs(), base, None);
    loop {
        if bits & 1 == 1 {
            product = Some(product.map_or(factor, |so_far| multiply(so_far, factor)));
        }
        bits >>= 1;
        if bits == 0 {
            return product;
        }
        factor = multiply(factor, factor);
    }
}

fn power(b: &mut Builder, op: Op, known: [Option<f64>; 2]) -> Option<Value> {
    let [x, y] = [0, 1].map(|index| op.operand(b.ir, index));
    let ty = x.ty(b.ir);
    Some(match known {
        [_, Some(0.0)] => number(b, 1.0, ty),
        [_, Some(1.0)] => x,
        [_, Some(2.0)] => b.binary::<arith::MulF>(x, x),
        [_, Some(-1.0)] => reciprocal(b, x),
        // Unlike their roots, the powers of -0 and of -inf are positive.
        [_, Some(0.5)] => {
            let least = number(b, f64::NEG_INFINITY, ty);
            let test = arith::CmpF::build().attr("predicate", FloatPredicate::Oeq.into());
            let is_least = b.value(test.operands([x, least]).result(Type::int(1)));
            let root = b.cast::<math::Sqrt>(x, ty);
            let signed = b.select(is_least, x, root);
            b.cast::<math::AbsF>(signed, ty)
        }
        [Some(2.0), _] => {
            let flags = FastMath::of(op, b.ir).into();
            b.value(math::Exp2::build().operands([y]).attr(FastMath::KEY, flags).result(ty))
        }
        _ => return None,
    })
}

fn reciprocal(b: &mut Builder, x: Value) -> Value {
    let one = number(b, 1.0, x.ty(b.ir));
    b.binary::<arith::DivF>(one, x)
}

fn number(b: &mut Builder, value: f64, ty: Type) -> Value {
    let scalar = ty.scalar().expect("only scalars are replaced");
    arith::constant(b, Attr::from_bits(float::round(scalar, value), ty))
}
