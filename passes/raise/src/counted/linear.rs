//! Linear forms over the integers, with no wrapping, and how ops restate as them.

use std::ops::{Add, Mul, Sub};

use weftc_arith::Overflow;
use weftc_core::{Attr, Ir, Op, Type, Value};
use weftc_llvm::{self as llvm, DataLayout};

use crate::{emit::is_pointer, order::Sign};

/// The largest factor of one op. It keeps all sums and products far inside an `i128`.
const MAX_FACTOR: i128 = 1 << 24;

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Interval {
    pub(super) fn of_width(width: u32, sign: Sign) -> Self {
        let low = if sign == Sign::Signed { -1 << (width - 1) } else { 0 };
        Self { low, high: low + (1 << width) - 1 }
    }

    /// The values of a type that [`width`] accepts. Addresses lie in the lower half of memory.
    pub(super) fn of_type(ty: Type, sign: Sign) -> Self {
        if is_pointer(ty) {
            return Self::of_width(63, Sign::Unsigned);
        }
        Self::of_width(width(ty).unwrap_or(64), sign)
    }

    pub(super) fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The member that is congruent to `value`, if this is all of a width's values.
    pub(super) fn wrap(self, value: i128) -> i128 {
        (value - self.low).rem_euclid(self.high - self.low + 1) + self.low
    }
}

/// The bits of an integer, `index` or pointer that fits a word.
pub(super) fn width(ty: Type) -> Option<u32> {
    ty.scalar().filter(|scalar| !scalar.is_float()).map(|scalar| scalar.width())
}

/// A value, read as an integer.
pub(super) type Atom = (Value, Sign);

#[derive(Clone, Default, Debug)]
pub(super) struct Linear {
    /// No atom comes twice, and no factor is 0.
    pub(super) terms: Vec<(Atom, i128)>,
    pub(super) constant: i128,
}

impl Linear {
    pub(super) fn constant(constant: i128) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub(super) fn atom(value: Value, sign: Sign) -> Self {
        Self { terms: vec![((value, sign), 1)], constant: 0 }
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(super) fn is_small(&self) -> bool {
        self.constant.abs() < 1 << 72 && self.terms.iter().all(|(_, factor)| factor.abs() < 1 << 32)
    }

    pub(super) fn substitute(&self, mut replacement: impl FnMut(Atom) -> Linear) -> Linear {
        let terms = self.terms.iter().map(|&(atom, factor)| &replacement(atom) * factor);
        terms.fold(Self::constant(self.constant), |sum, term| &sum + &term)
    }

    pub(super) fn interval(&self, mut of_atom: impl FnMut(Atom) -> Interval) -> Interval {
        let mut sum = Interval { low: self.constant, high: self.constant };
        for &(atom, factor) in &self.terms {
            let Interval { low, high } = of_atom(atom);
            let (low, high) = if factor < 0 { (high, low) } else { (low, high) };
            sum = Interval { low: sum.low + low * factor, high: sum.high + high * factor };
        }
        sum
    }
}

impl PartialEq for Linear {
    fn eq(&self, other: &Self) -> bool {
        (self - other).as_constant() == Some(0)
    }
}

impl Add for &Linear {
    type Output = Linear;

    fn add(self, other: Self) -> Linear {
        let mut sum = self + other.constant;
        for &(atom, factor) in &other.terms {
            match sum.terms.iter_mut().find(|(own, _)| *own == atom) {
                Some((_, own)) => *own += factor,
                None => sum.terms.push((atom, factor)),
            }
        }
        sum.terms.retain(|&(_, factor)| factor != 0);
        sum
    }
}

impl Add<i128> for &Linear {
    type Output = Linear;

    fn add(self, constant: i128) -> Linear {
        Linear { terms: self.terms.clone(), constant: self.constant + constant }
    }
}

impl Sub for &Linear {
    type Output = Linear;

    fn sub(self, other: Self) -> Linear {
        self + &(other * -1)
    }
}

impl Mul<i128> for &Linear {
    type Output = Linear;

    fn mul(self, by: i128) -> Linear {
        let terms = self.terms.iter().filter(|_| by != 0).map(|&(atom, own)| (atom, own * by));
        Linear { terms: terms.collect(), constant: self.constant * by }
    }
}

/// An op's result in terms of its operands. The two agree in the result's bits.
pub(super) struct Restatement {
    pub(super) form: Linear,
    /// Whether they are equal as integers too, unless the result is poison.
    pub(super) is_exact: bool,
}

/// Restates the op that defines `value`, read with `sign`.
pub(super) fn restate(ir: &Ir, layout: &DataLayout, (value, sign): Atom) -> Option<Restatement> {
    let op = value.defining_op()?;
    let operands = op.operands(ir);
    let bits = width(value.ty(ir))?;
    if operands.is_empty() || operands.iter().any(|operand| width(operand.ty(ir)).is_none()) {
        return None;
    }
    let promise = if sign == Sign::Signed { Overflow::NSW } else { Overflow::NUW };
    let mut is_exact = Overflow::of(op, ir).contains(promise);
    let constant = operands.get(1).and_then(|right| right.constant_int(ir));
    // A negative constant is a step down, whatever `nuw` says of its unsigned reading.
    is_exact &= sign == Sign::Signed || constant.is_none_or(|constant| constant >= 0);
    let left = Linear::atom(operands[0], sign);
    let right = || constant.map_or_else(|| Linear::atom(operands[1], sign), Linear::constant);
    let has = |op: Op, key| op.attr(ir, key).is_some();
    let form = match op.def(ir).name {
        "arith.addi" => &left + &right(),
        "arith.subi" => &left - &right(),
        "arith.muli" => &left * constant.filter(|factor| factor.abs() <= MAX_FACTOR)?,
        "arith.shli" => {
            &left * (1 << constant.filter(|by| (0..24.min(bits.into())).contains(by))?)
        }
        "arith.xori" if constant == Some(-1) => &Linear::constant(-1) - &left,
        "arith.trunci" => left,
        "llvm.or" if has(op, "isDisjoint") => {
            is_exact = constant.is_none_or(|constant| constant >= 0);
            &left + &right()
        }
        "arith.extsi" | "arith.index_cast" => {
            is_exact = sign == Sign::Signed && width(operands[0].ty(ir))? <= bits;
            Linear::atom(operands[0], Sign::Signed)
        }
        "arith.extui" | "llvm.zext" => {
            is_exact = true;
            Linear::atom(operands[0], Sign::Unsigned)
        }
        _ => {
            let gep = op.cast::<llvm::Gep>(ir)?;
            let (bytes, indices) = gep.offsets(ir, layout).ok()?;
            let flags = gep.no_wrap_flags(ir).and_then(Attr::as_u64).unwrap_or(0);
            is_exact = flags & llvm::Gep::NUSW != 0;
            let mut form = &left + i128::from(bytes);
            for (index, scale) in indices {
                let scale = Some(i128::from(scale)).filter(|scale| scale.abs() <= MAX_FACTOR)?;
                form = &form + &(&Linear::atom(index, Sign::Signed) * scale);
            }
            form
        }
    };
    Some(Restatement { form, is_exact })
}
