//! The named prime fields, and the one definition of their arithmetic.

use internment::Intern;
use num_bigint::BigInt;
use weftc_core::Effect;

use crate::Felt;

const BN254: &str = "21888242871839275222246405745257275088548364400416034343698204186575808495617";
pub(crate) const NAMED: &[(&str, &str)] = &[
    ("bn254", BN254),
    ("bn128", BN254),
    ("grumpkin", "21888242871839275222246405745257275088696311157297823662689037894645226208583"),
    ("goldilocks", "18446744069414584321"),
    ("mersenne31", "2147483647"),
    ("koalabear", "2130706433"),
    ("babybear", "2013265921"),
];

/// What a `felt` op computes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum FieldOp {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    UIntDiv,
    UMod,
    SIntDiv,
    SMod,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Neg,
    Inv,
    BitNot,
}

impl FieldOp {
    pub(crate) const fn effect(self) -> Effect {
        match self {
            Self::Div | Self::Inv | Self::UIntDiv | Self::UMod | Self::SIntDiv | Self::SMod => {
                Effect::MayTrap
            }
            _ => Effect::Pure,
        }
    }
}

/// The integers modulo a prime.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Field {
    prime: Intern<BigInt>,
    word_prime: Option<u64>,
}

impl Field {
    /// `None` for a number that a Fermat test shows to be no prime.
    pub(crate) fn new(prime: BigInt) -> Option<Self> {
        let is_fixed = |base: u8| BigInt::from(base).modpow(&prime, &prime) == base % &prime;
        (prime > BigInt::from(1) && [2, 3].into_iter().all(is_fixed)).then(|| Self::modulo(prime))
    }

    fn modulo(prime: BigInt) -> Self {
        Self { word_prime: u64::try_from(&prime).ok(), prime: Intern::new(prime) }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(Self::modulo(NAMED.iter().find(|field| field.0 == name)?.1.parse().ok()?))
    }

    pub fn prime(&self) -> &'static BigInt {
        self.prime.as_ref()
    }

    /// The prime, if it fits a machine word.
    pub fn word_prime(&self) -> Option<u64> {
        self.word_prime
    }

    /// The representative from zero up to the prime.
    pub fn reduce(&self, value: &BigInt) -> BigInt {
        let rest = value % self.prime();
        if rest < BigInt::ZERO { rest + self.prime() } else { rest }
    }

    fn signed(&self, value: &BigInt) -> BigInt {
        if value * 2 < *self.prime { value.clone() } else { value - self.prime() }
    }

    /// [`apply`](Self::apply) on felts. A unary op ignores `b`.
    pub(crate) fn compute(&self, op: FieldOp, a: &Felt, b: &Felt) -> Option<Felt> {
        let words = a.as_u64().zip(b.as_u64());
        if let Some(word) = words.and_then(|(a, b)| self.shortcut(op, a, b)) {
            return Some(word.into());
        }
        let count = if matches!(op, FieldOp::Neg | FieldOp::Inv | FieldOp::BitNot) { 1 } else { 2 };
        self.apply(op, &[a.to_bigint(), b.to_bigint()][..count]).map(Felt::from)
    }

    /// The result of the common ops where it and the operands are words, as a loop's counters are.
    fn shortcut(&self, op: FieldOp, a: u64, b: u64) -> Option<u64> {
        if self.word_prime.is_some_and(|prime| a.max(b) >= prime) {
            return None;
        }
        let (a, b, prime) = (u128::from(a), u128::from(b), self.word_prime.map(u128::from));
        let result = match op {
            FieldOp::Add => a + b,
            FieldOp::Sub if a >= b => a - b,
            FieldOp::Sub => a + prime? - b,
            FieldOp::Neg => prime? - a,
            FieldOp::Mul => a * b,
            FieldOp::UIntDiv => a.checked_div(b)?,
            FieldOp::UMod => a.checked_rem(b)?,
            FieldOp::BitAnd => a & b,
            FieldOp::BitOr => a | b,
            FieldOp::BitXor => a ^ b,
            FieldOp::Shl if b < 64 => a << b,
            FieldOp::Shr => a >> b.min(64),
            _ => return None,
        };
        prime
            .filter(|&prime| result >= prime)
            .map_or(result, |prime| result % prime)
            .try_into()
            .ok()
    }

    /// The result of `op`, or `None` for a zero divisor or the wrong number of operands.
    pub fn apply(&self, op: FieldOp, operands: &[BigInt]) -> Option<BigInt> {
        let (prime, width) = (self.prime(), self.prime.bits());
        let operands: Vec<_> = operands.iter().map(|value| self.reduce(value)).collect();
        if op.effect() == Effect::MayTrap && *operands.last()? == BigInt::ZERO {
            return None;
        }
        let result = match (op, &operands[..]) {
            (FieldOp::Add, [a, b]) => a + b,
            (FieldOp::Sub, [a, b]) => a - b,
            (FieldOp::Mul, [a, b]) => a * b,
            (FieldOp::Div, [a, b]) => a * b.modinv(prime)?,
            (FieldOp::Pow, [a, b]) => a.modpow(b, prime),
            (FieldOp::UIntDiv, [a, b]) => a / b,
            (FieldOp::UMod, [a, b]) => a % b,
            (FieldOp::SIntDiv, [a, b]) => self.signed(a) / self.signed(b),
            (FieldOp::SMod, [a, b]) => self.signed(a) % self.signed(b),
            (FieldOp::BitAnd, [a, b]) => a & b,
            (FieldOp::BitOr, [a, b]) => a | b,
            (FieldOp::BitXor, [a, b]) => a ^ b,
            (FieldOp::Shl, [a, b]) => a * BigInt::from(2).modpow(b, prime),
            (FieldOp::Shr, [a, b]) => a >> u64::try_from(b).map_or(width, |b| b.min(width)),
            (FieldOp::Neg, [a]) => -a,
            (FieldOp::Inv, [a]) => a.modinv(prime)?,
            (FieldOp::BitNot, [a]) => (BigInt::from(1) << width) - 1 - a,
            _ => return None,
        };
        Some(self.reduce(&result))
    }
}

#[cfg(test)]
mod tests {
    use super::{FieldOp::*, *};

    #[test]
    fn arithmetic_modulo_a_mersenne_prime() {
        const P: i64 = (1 << 31) - 1;
        let field = Field::named("mersenne31").unwrap();
        for (op, operands, expected) in [
            (Add, &[P - 1, 3][..], Some(2)),
            (Sub, &[1, 2], Some(P - 1)),
            (Mul, &[1 << 30, 4], Some(2)),
            (Div, &[1, 2], Some(1 << 30)),
            (Div, &[1, P], None),
            (Inv, &[0], None),
            (Pow, &[2, 33], Some(4)),
            (UIntDiv, &[-1, 2], Some(P / 2)),
            (UMod, &[7, 4], Some(3)),
            (SIntDiv, &[-7, 2], Some(P - 3)),
            (SMod, &[-7, 2], Some(P - 1)),
            (BitOr, &[P - 1, 1], Some(0)),
            (BitNot, &[5], Some(P - 5)),
            (Shl, &[3, 31], Some(3)),
            (Shr, &[9, -1], Some(0)),
        ] {
            let operands: Vec<_> = operands.iter().copied().map(BigInt::from).collect();
            assert_eq!(field.apply(op, &operands), expected.map(BigInt::from), "{op:?}");
        }
    }
}
