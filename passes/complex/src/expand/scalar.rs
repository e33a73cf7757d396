//! Scalar code, written as expressions.

use std::{cell::RefCell, ops};

use weftc_arith::{self as arith, FastMath, FloatPredicate, IntPredicate, float::round};
use weftc_core::{
    Attr, Builder, FloatKind, Map, NewOp, OpDef, OpView, Position, Type, Value, Values,
};
use weftc_math as math;
use weftc_raise::emit::Emit;
use weftc_structured::scf;

type Key = (&'static OpDef, Values, Option<(&'static str, Attr)>, Type);

/// Emits each distinct op once.
pub(super) struct Emitter<'e> {
    builder: RefCell<Builder<'e>>,
    emitted: RefCell<Map<Key, Value>>,
    /// `afn` or nothing: the expansions rely on infinities, signed zeros and their order of operations.
    grant: FastMath,
}

/// A float, an integer or a truth value. Operators emit the op that fits its type.
#[derive(Clone, Copy)]
pub(super) struct Scalar<'e> {
    emitter: &'e Emitter<'e>,
    pub(super) value: Value,
}

/// A scalar, or a literal that takes the type of the scalar beside it.
pub(super) trait Operand<'e>: Copy {
    fn beside(self, other: Scalar<'e>) -> Scalar<'e>;
}

impl<'e> Operand<'e> for Scalar<'e> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

impl<'e> Operand<'e> for f64 {
    fn beside(self, other: Scalar<'e>) -> Scalar<'e> {
        let format = other.ty().scalar().expect("the type is computed in");
        other.constant(Attr::from_bits(round(format, self), other.ty()))
    }
}

impl<'e> Operand<'e> for i64 {
    fn beside(self, other: Scalar<'e>) -> Scalar<'e> {
        other.constant(Attr::int(self, other.ty()))
    }
}

impl<'e> Emitter<'e> {
    pub(super) fn new(builder: Builder<'e>, flags: FastMath) -> Self {
        Self { builder: builder.into(), emitted: RefCell::default(), grant: flags & FastMath::AFN }
    }

    pub(super) fn scalar(&'e self, value: Value) -> Scalar<'e> {
        Scalar { emitter: self, value }
    }

    /// Erases what `results` do not need, and gives the place for the next op.
    pub(super) fn finish(&self, results: &[Value]) -> Position {
        let b = &mut *self.builder.borrow_mut();
        for value in self.emitted.take().into_values().rev() {
            let Some(op) = value.defining_op() else { continue };
            let is_anchor = b.position == Position::After(op);
            if !op.is_used(b.ir) && !results.contains(&value) && !is_anchor {
                op.erase(b.ir);
            }
        }
        b.position
    }

    /// Runs `step` on the state at least once, and until the truth value that it gives is false.
    pub(super) fn repeat<const N: usize>(
        &'e self,
        initial: [Scalar<'e>; N],
        step: impl FnOnce([Scalar<'e>; N]) -> (Scalar<'e>, [Scalar<'e>; N]),
    ) -> [Scalar<'e>; N] {
        let types = initial.map(Scalar::ty);
        let mut b = self.builder.borrow_mut();
        let op = b.insert(scf::While::build().operands(initial.map(|it| it.value)).results(types));
        let [before, after] = [0, 1].map(|index| op.region(b.ir, index).add_block(b.ir, &types));
        let outside = std::mem::replace(&mut b.position, Position::End(before));
        let state = std::array::from_fn(|index| self.scalar(before.argument(b.ir, index)));
        drop(b);

        let known_outside = self.emitted.borrow().len();
        let (goes_on, next) = step(state);
        self.emitted.borrow_mut().truncate(known_outside);

        let b = &mut *self.builder.borrow_mut();
        b.insert(
            scf::Condition::build().operands([goes_on.value]).operands(next.map(|it| it.value)),
        );
        b.position = Position::End(after);
        b.yields(after.arguments(b.ir));
        b.position = outside;
        std::array::from_fn(|index| self.scalar(op.result(b.ir, index)))
    }
}

macro_rules! special_functions {
    ($($name:ident: $view:ident),*) => {$(
        pub(super) fn $name(self) -> Self {
            self.flagged::<math::$view>(&[], self.emitter.grant)
        }
    )*};
}

impl<'e> Scalar<'e> {
    pub(super) fn emitter(self) -> &'e Emitter<'e> {
        self.emitter
    }

    pub(super) fn ty(self) -> Type {
        self.value.ty(self.emitter.builder.borrow().ir)
    }

    pub(super) fn known_integer(self) -> Option<i128> {
        self.value.constant_int(self.emitter.builder.borrow().ir)
    }

    /// Whether it is an f32, whose products an f64 holds exactly and far from overflow.
    pub(super) fn is_single(self) -> bool {
        self.ty().float_kind() == Some(FloatKind::F32)
    }

    fn emit(self, key: Key) -> Self {
        let mut emitted = self.emitter.emitted.borrow_mut();
        let value = *emitted.entry(key).or_insert_with_key(|(def, operands, attr, ty)| {
            let op = NewOp::new(def).operands(operands.iter().copied()).result(*ty);
            let op = op.attrs(attr.map(|(key, value)| (key.into(), value)));
            self.emitter.builder.borrow_mut().value(op)
        });
        Self { value, ..self }
    }

    fn op<V: OpView>(self, others: &[Self], attr: Option<(&'static str, Attr)>, ty: Type) -> Self {
        let operands = [self].iter().chain(others).map(|it| it.value).collect();
        self.emit((V::DEF, operands, attr, ty))
    }

    pub(super) fn constant(self, value: Attr) -> Self {
        let ty = value.value_type().expect("a number has a type");
        self.emit((arith::Constant::DEF, Values::new(), Some(("value", value)), ty))
    }

    /// A literal of this one's type.
    pub(super) fn like(self, literal: impl Operand<'e>) -> Self {
        literal.beside(self)
    }

    pub(super) fn flagged<V: OpView>(self, others: &[Self], flags: FastMath) -> Self {
        self.op::<V>(others, (!flags.is_empty()).then(|| (FastMath::KEY, flags.into())), self.ty())
    }

    pub(super) fn binary<V: OpView>(self, other: impl Operand<'e>) -> Self {
        self.op::<V>(&[other.beside(self)], None, self.ty())
    }

    pub(super) fn cast<V: OpView>(self, ty: Type) -> Self {
        if ty == self.ty() { self } else { self.op::<V>(&[], None, ty) }
    }

    /// The same number as an f64.
    pub(super) fn wide(self) -> Self {
        self.cast::<arith::ExtF>(Type::float(FloatKind::F64))
    }

    /// Rounds to the type of `model`.
    pub(super) fn narrow(self, model: Self) -> Self {
        self.cast::<arith::TruncF>(model.ty())
    }

    pub(super) fn bits(self) -> Self {
        self.cast::<arith::Bitcast>(Type::int(self.ty().bit_width().expect("it is a float")))
    }

    /// The float of the type of `model` that has these bits.
    pub(super) fn reinterpret(self, model: Self) -> Self {
        self.cast::<arith::Bitcast>(model.ty())
    }

    special_functions!(exp: Exp, expm1: ExpM1, log: Log, log1p: Log1p, sin: Sin, cos: Cos, asinh: Asinh);

    pub(super) fn atan2(self, x: Self) -> Self {
        self.flagged::<math::Atan2>(&[x], self.emitter.grant)
    }

    pub(super) fn abs(self) -> Self {
        self.unary::<math::AbsF>()
    }

    pub(super) fn sqrt(self) -> Self {
        self.unary::<math::Sqrt>()
    }

    fn unary<V: OpView>(self) -> Self {
        self.op::<V>(&[], None, self.ty())
    }

    pub(super) fn copysign(self, sign: Self) -> Self {
        self.binary::<math::CopySign>(sign)
    }

    /// `self * factor + addend`, rounded once.
    pub(super) fn fma(self, factor: impl Operand<'e>, addend: impl Operand<'e>) -> Self {
        self.op::<math::Fma>(&[factor.beside(self), addend.beside(self)], None, self.ty())
    }

    /// This scalar, but `other` where `condition` holds.
    pub(super) fn unless(self, condition: Self, other: impl Operand<'e>) -> Self {
        condition.op::<arith::Select>(&[other.beside(self), self], None, self.ty())
    }

    pub(super) fn compare(self, predicate: IntPredicate, other: impl Operand<'e>) -> Self {
        let predicate = Some(("predicate", predicate.into()));
        self.op::<arith::CmpI>(&[other.beside(self)], predicate, Type::bool())
    }

    /// False for a NaN.
    pub(super) fn is_above(self, bound: f64) -> Self {
        let predicate = Some(("predicate", FloatPredicate::Ogt.into()));
        self.op::<arith::CmpF>(&[self.like(bound)], predicate, Type::bool())
    }

    /// Compares magnitudes, with NaNs above infinity. It does so on their bits, which spares a float unit.
    fn compare_size(self, predicate: IntPredicate, bound: f64) -> Self {
        let bits = round(self.ty().scalar().expect("the type is computed in"), bound);
        self.abs().bits().compare(predicate, bits as i64)
    }

    pub(super) fn is_zero(self) -> Self {
        self.compare_size(IntPredicate::Eq, 0.0)
    }

    pub(super) fn has_size(self, size: f64) -> Self {
        self.compare_size(IntPredicate::Eq, size)
    }

    pub(super) fn is_infinite(self) -> Self {
        self.has_size(f64::INFINITY)
    }

    pub(super) fn is_nan(self) -> Self {
        self.compare_size(IntPredicate::Ugt, f64::INFINITY)
    }

    /// Whether its magnitude is below `bound`. False for a NaN.
    pub(super) fn is_within(self, bound: f64) -> Self {
        self.compare_size(IntPredicate::Ult, bound)
    }

    /// Whether its magnitude is at least `bound`. True for a NaN.
    pub(super) fn reaches(self, bound: f64) -> Self {
        self.compare_size(IntPredicate::Uge, bound)
    }

    pub(super) fn is_smaller_than(self, other: Self) -> Self {
        self.abs().bits().compare(IntPredicate::Ult, other.abs().bits())
    }

    pub(super) fn has_sign_bit(self) -> Self {
        self.bits().compare(IntPredicate::Slt, 0)
    }

    /// Whichever has the greater magnitude.
    pub(super) fn larger(self, other: Self) -> Self {
        self.unless(self.is_smaller_than(other), other)
    }

    /// The rounded sum, and what the rounding lost.
    pub(super) fn exact_sum(self, other: Self) -> (Self, Self) {
        let sum = self + other;
        let share = sum - self;
        (sum, (self - (sum - share)) + (other - share))
    }

    /// The rounded product, and what the rounding lost.
    pub(super) fn exact_product(self, other: Self) -> (Self, Self) {
        let product = self * other;
        (product, self.fma(other, -product))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident: $float:ident, $integer:ident;)*) => {$(
        impl<'e, T: Operand<'e>> ops::$trait<T> for Scalar<'e> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                match self.ty().float_kind() {
                    Some(_) => self.binary::<arith::$float>(other),
                    None => self.binary::<arith::$integer>(other),
                }
            }
        }
    )*};
    ($($trait:ident $method:ident: $view:ident;)*) => {$(
        impl<'e, T: Operand<'e>> ops::$trait<T> for Scalar<'e> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary::<arith::$view>(other)
            }
        }
    )*};
}

operators! {
    Add add: AddF, AddI;
    Sub sub: SubF, SubI;
}

operators! {
    Mul mul: MulF;
    Div div: DivF;
    BitAnd bitand: AndI;
    BitOr bitor: OrI;
    BitXor bitxor: XOrI;
    Shl shl: ShLI;
    Shr shr: ShRSI;
}

impl ops::Neg for Scalar<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary::<arith::NegF>()
    }
}

impl ops::Not for Scalar<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ 1
    }
}

/// 2 to the power of `exponent`, which is that of a normal f64.
pub(super) const fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}
