//! Folding of the pure ops without regions: `felt`, `bool`, `cast`, `poly` and integer arithmetic.

use std::borrow::Borrow;

use num_bigint::BigInt;
use smallvec::SmallVec;
use weftc_core::{
    Effect, Ir, Op, Traits, Type,
    eval::{Computation, Trap},
};

use crate::{
    AffineMap, Constant, Felt, FieldOp, Fields, Poison, boolean,
    cast::{self, Overflow},
    poly,
};

/// What one op computes. It is made once, and applied without a look at the IR.
#[derive(Clone, Debug)]
pub struct Fold(Rule);

#[derive(Clone, Debug)]
enum Rule {
    Constant(Constant),
    Integer(Computation, Type),
    Arithmetic(FieldOp),
    /// Whether it holds of a smaller, an equal and a greater left side.
    Compare([bool; 3]),
    Connective(fn(bool, bool) -> bool),
    Not,
    ToFelt(Overflow, Type),
    ToIndex(Overflow),
    Select,
    Identity,
    Map(AffineMap),
}

/// Why an op has no value on some constants.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FoldError {
    #[error("division by zero")]
    ZeroDivisor,
    #[error("zero has no inverse")]
    InverseOfZero,
    #[error("the value does not fit the type that it is cast to")]
    DoesNotFit,
    #[error("the operands are not in one known field")]
    UnknownField,
    #[error("the operands are not of the types that the op takes")]
    Operands,
    #[error(transparent)]
    Trap(#[from] Trap),
    #[error(transparent)]
    Poison(#[from] Poison),
}

impl Fold {
    /// `None` unless the one result of the verified `op` is a scalar that its operands determine.
    pub fn of(op: Op, ir: &Ir, fields: &Fields) -> Option<Self> {
        let def = op.def(ir);
        if op.result_count(ir) != 1 || !matches!(def.effect, Effect::Pure | Effect::MayTrap) {
            return None;
        }
        let ty = op.result(ir, 0).ty(ir);
        let rule = if def.has(Traits::CONSTANT) {
            Rule::Constant(Constant::from_attr(op.attr(ir, "value")?, fields)?)
        } else if op.is::<weftc_arith::Select>(ir) {
            Rule::Select
        } else if let Some(computation) = op.computation(ir) {
            let signature = computation.signature();
            let is_float = signature.operand.is_float() || signature.result.is_float();
            (!is_float).then_some(Rule::Integer(computation, ty))?
        } else if let Some(arithmetic) = FieldOp::of(op, ir) {
            Rule::Arithmetic(arithmetic)
        } else if let Some(compare) = op.cast::<boolean::Cmp>(ir) {
            Rule::Compare(compare.outcomes(ir)?)
        } else if op.is::<boolean::And>(ir) {
            Rule::Connective(|a, b| a & b)
        } else if op.is::<boolean::Or>(ir) {
            Rule::Connective(|a, b| a | b)
        } else if op.is::<boolean::Xor>(ir) {
            Rule::Connective(|a, b| a ^ b)
        } else if op.is::<boolean::Not>(ir) {
            Rule::Not
        } else if op.is::<cast::ToFelt>(ir) {
            Rule::ToFelt(Overflow::of(op, ir), ty)
        } else if op.is::<cast::ToIndex>(ir) {
            Rule::ToIndex(Overflow::of(op, ir))
        } else if op.is::<poly::UnifiableCast>(ir) {
            Rule::Identity
        } else {
            Rule::Map(AffineMap::of(op.cast::<poly::ApplyMap>(ir)?.map(ir))?)
        };
        Some(Self(rule))
    }

    /// The op's result, from the values of all its operands.
    #[inline]
    pub fn apply(
        &self,
        operands: &[impl Borrow<Constant>],
        fields: &Fields,
    ) -> Result<Constant, FoldError> {
        let operand =
            |index: usize| operands.get(index).map(Borrow::borrow).ok_or(FoldError::Operands);
        let bit = |index| operand(index)?.as_bool().ok_or(FoldError::Operands);
        let int = |index| operand(index)?.as_int().ok_or(FoldError::Operands);
        Ok(match &self.0 {
            Rule::Constant(constant) => constant.clone(),
            Rule::Integer(computation, ty) => {
                let mut words = [0; 3];
                for (word, operand) in words.iter_mut().zip(operands) {
                    let Constant::Int { bits, .. } = operand.borrow() else {
                        return Err(FoldError::Operands);
                    };
                    *word = *bits;
                }
                Constant::Int { bits: computation.eval(words)?, ty: *ty }
            }
            Rule::Arithmetic(op) => arithmetic(*op, operand(0)?, operand(1).ok(), fields)?,
            Rule::Compare(outcomes) => {
                let order = natural(operand(0)?)?.cmp(natural(operand(1)?)?);
                Constant::bool(outcomes[(order as i8 + 1) as usize])
            }
            Rule::Connective(connect) => Constant::bool(connect(bit(0)?, bit(1)?)),
            Rule::Not => Constant::bool(!bit(0)?),
            Rule::ToFelt(overflow, ty) => {
                Constant::Felt { value: to_felt(int(0)?, *overflow, *ty, fields)?, ty: *ty }
            }
            Rule::ToIndex(overflow) => Constant::index(to_index(natural(operand(0)?)?, *overflow)?),
            Rule::Select => operand(if bit(0)? { 1 } else { 2 })?.clone(),
            Rule::Identity => operand(0)?.clone(),
            Rule::Map(map) => {
                let inputs: Result<SmallVec<[i64; 4]>, _> = (0..operands.len()).map(int).collect();
                Constant::index(map.evaluate(&inputs?)?)
            }
        })
    }
}

fn natural(constant: &Constant) -> Result<&Felt, FoldError> {
    match constant.as_felt() {
        Some(value) if value.is_negative() => Err(FoldError::UnknownField),
        value => value.ok_or(FoldError::Operands),
    }
}

fn arithmetic(
    op: FieldOp,
    a: &Constant,
    b: Option<&Constant>,
    fields: &Fields,
) -> Result<Constant, FoldError> {
    let (ty, b) = (a.ty(), b.unwrap_or(a));
    let field = fields.of(ty).filter(|&field| b.ty() == ty || fields.of(b.ty()) == Some(field));
    match field.ok_or(FoldError::UnknownField)?.compute(op, natural(a)?, natural(b)?) {
        Some(value) => Ok(Constant::Felt { value, ty }),
        None if op == FieldOp::Inv => Err(FoldError::InverseOfZero),
        None => Err(FoldError::ZeroDivisor),
    }
}

fn to_felt(value: i64, overflow: Overflow, ty: Type, fields: &Fields) -> Result<Felt, FoldError> {
    let field = fields.of(ty);
    if let Ok(word) = u64::try_from(value)
        && field.and_then(|field| field.word_prime()).is_none_or(|prime| word < prime)
    {
        return Ok(word.into());
    }
    let (field, value) = (field.ok_or(FoldError::UnknownField)?, BigInt::from(value));
    let fitted = match overflow {
        Overflow::Assert => return Err(FoldError::DoesNotFit),
        Overflow::Saturate => value.clamp(BigInt::ZERO, field.prime() - 1),
        Overflow::Wrap => value,
        Overflow::Truncate => value & ((BigInt::from(1) << field.prime().bits()) - 1),
    };
    Ok(field.reduce(&fitted).into())
}

fn to_index(value: &Felt, overflow: Overflow) -> Result<i64, FoldError> {
    match (value.as_u64().and_then(|word| i64::try_from(word).ok()), overflow) {
        (Some(index), _) => Ok(index),
        (None, Overflow::Assert) => Err(FoldError::DoesNotFit),
        (None, Overflow::Saturate) => Ok(i64::MAX),
        (None, Overflow::Wrap | Overflow::Truncate) => {
            Ok(value.to_bigint().iter_u64_digits().next().unwrap_or(0) as i64)
        }
    }
}
