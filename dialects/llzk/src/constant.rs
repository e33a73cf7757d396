//! The values that folding works on. One that fits a machine word needs no allocation.

use std::{
    cmp::Ordering,
    fmt,
    sync::{Arc, LazyLock},
};

use num_bigint::BigInt;
use weftc_core::{Attr, NewOp, Type};

use crate::{FeltType, Fields, felt};

/// The number in a felt. It is reduced wherever its field is known.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Felt(Digits);

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
enum Digits {
    Word(u64),
    /// Never a number that fits `Word`.
    Wide(Arc<BigInt>),
}

impl Felt {
    #[inline]
    pub fn as_u64(&self) -> Option<u64> {
        match self.0 {
            Digits::Word(word) => Some(word),
            Digits::Wide(_) => None,
        }
    }

    pub fn to_bigint(&self) -> BigInt {
        match &self.0 {
            Digits::Word(word) => (*word).into(),
            Digits::Wide(wide) => BigInt::clone(wide),
        }
    }

    /// Only a literal outside any known field can be.
    pub(crate) fn is_negative(&self) -> bool {
        matches!(&self.0, Digits::Wide(wide) if **wide < BigInt::ZERO)
    }
}

impl From<u64> for Felt {
    #[inline]
    fn from(word: u64) -> Self {
        Self(Digits::Word(word))
    }
}

impl From<BigInt> for Felt {
    fn from(number: BigInt) -> Self {
        Self(u64::try_from(&number).map_or_else(|_| Digits::Wide(number.into()), Digits::Word))
    }
}

impl Ord for Felt {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Digits::Word(a), Digits::Word(b)) => a.cmp(b),
            (Digits::Wide(a), Digits::Wide(b)) => a.cmp(b),
            (Digits::Wide(_), _) if self.is_negative() => Ordering::Less,
            (Digits::Wide(_), _) => Ordering::Greater,
            _ => other.cmp(self).reverse(),
        }
    }
}

impl PartialOrd for Felt {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Felt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Digits::Word(word) => word.fmt(f),
            Digits::Wide(wide) => wide.fmt(f),
        }
    }
}

/// A known scalar, with its type.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Constant {
    /// An `index`, or an integer of up to 64 bits, zero-extended.
    Int {
        bits: u64,
        ty: Type,
    },
    Felt {
        value: Felt,
        ty: Type,
    },
}

impl Constant {
    #[inline]
    pub fn index(value: i64) -> Self {
        static INDEX: LazyLock<Type> = LazyLock::new(Type::index);
        Self::Int { bits: value as u64, ty: *INDEX }
    }

    #[inline]
    pub fn bool(value: bool) -> Self {
        Self::Int { bits: value.into(), ty: Type::bool() }
    }

    /// The value of an integer or felt attribute. A felt is reduced if `fields` has its field.
    pub fn from_attr(attr: Attr, fields: &Fields) -> Option<Self> {
        if let Some((value, ty)) = felt::constant_of(attr) {
            let reduced = fields.of(ty).map_or_else(|| value.clone(), |field| field.reduce(value));
            return Some(Self::Felt { value: reduced.into(), ty });
        }
        attr.as_int()?;
        Some(Self::Int { bits: attr.as_bits()?, ty: attr.value_type()? })
    }

    /// This interns the value for good, so it is for results and not for each step of a loop.
    pub fn to_attr(&self) -> Attr {
        match self {
            Self::Int { bits, ty } => Attr::int(*bits, *ty),
            Self::Felt { value, ty } => felt::constant(value.to_bigint(), *ty),
        }
    }

    /// The `arith.constant` or `felt.const` that gives this value.
    pub fn to_op(&self) -> NewOp {
        let op = match self {
            Self::Int { .. } => weftc_arith::Constant::build(),
            Self::Felt { .. } => felt::Const::build(),
        };
        op.attr("value", self.to_attr()).result(self.ty())
    }

    /// The number in a felt, or that of [`as_int`](Self::as_int).
    pub fn to_bigint(&self) -> BigInt {
        match self {
            Self::Int { bits, .. } => self.as_int().unwrap_or(*bits as i64).into(),
            Self::Felt { value, .. } => value.to_bigint(),
        }
    }

    /// The value that `poly.read_const` gives when it reads this binding as a `ty`. An integer can be
    /// a felt or an `index`, and an `i1` if it is 0 or 1. A felt can only be its own type, though the
    /// field that `fields` [assumes](Fields::assume) need not be named.
    pub fn read_as(&self, ty: Type, fields: &Fields) -> Option<Self> {
        if self.ty() == ty {
            return Some(self.clone());
        }
        if let Self::Felt { value, ty: own } = self {
            let is_unnamed = [*own, ty].contains(&FeltType::default().ty());
            let is_same = is_unnamed && fields.of(*own)? == fields.of(ty)?;
            return is_same.then(|| Self::Felt { value: value.clone(), ty });
        }
        let value = self.as_int()?;
        if FeltType::of(ty).is_some() {
            Self::from_attr(felt::constant(value.into(), ty), fields)
        } else if ty.is_index() {
            Some(Self::index(value))
        } else {
            (ty == Type::bool() && matches!(value, 0 | 1)).then(|| Self::bool(value == 1))
        }
    }

    #[inline]
    pub fn ty(&self) -> Type {
        let (Self::Int { ty, .. } | Self::Felt { ty, .. }) = self;
        *ty
    }

    /// The signed reading of an integer, except that `true` is 1.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        let Self::Int { bits, ty } = *self else { return None };
        let scalar = ty.scalar()?;
        Some(if scalar.width() == 1 { bits as i64 } else { scalar.sign_extend(bits) })
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        match *self {
            Self::Int { bits, ty } if ty.int_width() == Some(1) => Some(bits != 0),
            _ => None,
        }
    }

    #[inline]
    pub fn as_felt(&self) -> Option<&Felt> {
        match self {
            Self::Felt { value, .. } => Some(value),
            Self::Int { .. } => None,
        }
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_bigint().fmt(f)
    }
}
