//! Integers with what is known of them, which spares most bounds checks and many reductions.

use weftc_arith::IntPredicate;
use weftc_core::{Type, eval::Scalar};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Temp(pub(super) usize);

/// A constant or the result of a step. As an unsigned number, it lies from `low` to `high`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Word {
    pub ty: Type,
    pub low: u64,
    pub high: u64,
    pub(super) temp: Option<Temp>,
}

impl Word {
    pub(crate) fn constant(bits: u64, ty: Type) -> Self {
        let bits = bits & Self::largest(ty);
        Self { ty, low: bits, high: bits, temp: None }
    }

    pub(crate) fn index(bits: u64) -> Self {
        Self::constant(bits, Type::index())
    }

    pub(crate) fn flag(holds: bool) -> Self {
        Self::constant(holds.into(), Type::bool())
    }

    pub(crate) fn largest(ty: Type) -> u64 {
        scalar(ty).truncate(u64::MAX)
    }

    pub(crate) fn known(self) -> Option<u64> {
        self.temp.is_none().then_some(self.low)
    }

    pub(crate) fn signed(self) -> Option<i64> {
        self.known().map(|bits| scalar(self.ty).sign_extend(bits))
    }

    pub(crate) fn temp(self) -> Option<Temp> {
        self.temp
    }

    pub(crate) fn is_natural(self) -> bool {
        self.high <= Self::largest(self.ty) >> 1
    }

    /// The same word, with a bound that the caller has proved.
    pub(crate) fn at_most(self, high: u64) -> Self {
        match self.temp {
            Some(_) => Self { low: self.low.min(high), high: self.high.min(high), ..self },
            None => self,
        }
    }
}

pub(super) fn scalar(ty: Type) -> Scalar {
    ty.scalar().unwrap_or(Scalar::WORD)
}

/// The range of the result of the `arith` op `name`, if its operands bound it.
pub(super) fn range(name: &str, operands: &[Word]) -> Option<(u64, u64)> {
    let are_natural = operands.iter().all(|word| word.is_natural());
    let name = name.strip_prefix("arith.")?;
    Some(match *operands {
        [a] => match name {
            "extui" | "index_castui" | "trunci" => (a.low, a.high),
            "extsi" | "index_cast" if are_natural => (a.low, a.high),
            _ => return None,
        },
        [a, b] => match name {
            "addi" => (a.low.checked_add(b.low)?, a.high.checked_add(b.high)?),
            "subi" => (a.low.checked_sub(b.high)?, a.high - b.low),
            "muli" => (a.low.checked_mul(b.low)?, a.high.checked_mul(b.high)?),
            "shrui" if b.high < 64 => (a.low >> b.high, a.high >> b.low),
            "shrui" => (0, a.high),
            "andi" => (0, a.high.min(b.high)),
            "ori" | "xori" => (0, u64::MAX.checked_shr((a.high | b.high).leading_zeros())?),
            "minui" | "minsi" | "maxui" | "maxsi" | "divui" | "divsi" | "floordivsi" | "remui"
            | "remsi"
                if !name.ends_with("ui") && !are_natural =>
            {
                return None;
            }
            "minui" | "minsi" => (a.low.min(b.low), a.high.min(b.high)),
            "maxui" | "maxsi" => (a.low.max(b.low), a.high.max(b.high)),
            "divui" | "divsi" | "floordivsi" => (a.low / b.high.max(1), a.high / b.low.max(1)),
            "remui" | "remsi" => (0, a.high.min(b.high.saturating_sub(1))),
            _ => return None,
        },
        [_, a, b] if name == "select" => (a.low.min(b.low), a.high.max(b.high)),
        _ => return None,
    })
}

/// The outcome of a comparison, if the ranges settle it.
pub(super) fn decide(predicate: IntPredicate, a: Word, b: Word) -> Option<bool> {
    use IntPredicate::*;
    if predicate.is_signed() && !(a.is_natural() && b.is_natural()) {
        return None;
    }
    match predicate {
        Eq => (a.high < b.low || b.high < a.low).then_some(false),
        Ult | Slt if a.high < b.low => Some(true),
        Ult | Slt => (a.low >= b.high).then_some(false),
        Ugt | Sgt => decide(predicate.swapped(), b, a),
        Ne | Ule | Sle | Uge | Sge => decide(predicate.inverse(), a, b).map(|holds| !holds),
    }
}
