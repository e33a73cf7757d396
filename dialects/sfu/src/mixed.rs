//! The op of the mixed-precision unit, which multiplies, adds and narrows in one rounding.

use weftc_arith::float::{round, value};
use weftc_core::{
    Attr, Effect, FloatKind, Ir, Op, Result, Type,
    declare::{Syntax, TypeConstraint, constraints::I32_ATTR},
    eval::{Meaning, Scalar},
    fail, op,
};

const F16: TypeConstraint = TypeConstraint::new("f16", |ty| ty.scalar() == Some(Scalar::F16))
    .only(|| Type::float(FloatKind::F16));
const F16_OR_F32: TypeConstraint =
    TypeConstraint::new("f16 or f32", |ty| matches!(ty.scalar(), Some(Scalar::F16 | Scalar::F32)));

op! {
    /// `a * b + c`, rounded once to f16. Bits 0 to 2 of `mode` say which of `a`, `b` and `c` are
    /// f16; the others are f32. Bit 3 negates the product, and bit 4 the addend.
    pub MixedFma = "sfu.mixed_fma" {
        operands { a: One(F16_OR_F32), b: One(F16_OR_F32), c: One(F16_OR_F32) }
        results { result: One(F16) }
        attrs { mode = "mode": One(I32_ATTR) }
        effect: Effect::Pure,
        syntax: Syntax::Format("$a `,` $b `,` $c attr-dict `:` type($a) `,` type($b) `,` type($c)"),
        verify: verify_mode,
        meaning: Meaning::new(|s, operands| Ok(MixedMode::from_bits(s.mode).evaluate(operands)))
            .with_mode(MixedMode::KEY),
    }
}

/// How a [`MixedFma`] reads its operands.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct MixedMode {
    /// Each is f16 or f32.
    pub types: [Scalar; 3],
    pub negates_product: bool,
    pub negates_addend: bool,
}

impl MixedMode {
    /// The attribute that holds it.
    pub const KEY: &str = "mode";

    pub fn from_bits(bits: u16) -> Self {
        let is_set = |bit: u16| bits >> bit & 1 != 0;
        let ty = |bit| if is_set(bit) { Scalar::F16 } else { Scalar::F32 };
        Self { types: [ty(0), ty(1), ty(2)], negates_product: is_set(3), negates_addend: is_set(4) }
    }

    pub fn bits(self) -> u16 {
        let [a, b, c] = self.types.map(|ty| ty == Scalar::F16);
        let flags = [a, b, c, self.negates_product, self.negates_addend];
        (0..).zip(flags).map(|(bit, flag)| u16::from(flag) << bit).sum()
    }

    fn evaluate(self, [a, b, c]: [u64; 3]) -> u64 {
        let signed = |number: f64, negated| if negated { -number } else { number };
        // An f64 holds the product of any two f32 values.
        let product = value(self.types[0], a) * value(self.types[1], b);
        let addend = signed(value(self.types[2], c), self.negates_addend);
        round(Scalar::F16, sum_to_odd(signed(product, self.negates_product), addend))
    }
}

impl From<MixedMode> for Attr {
    fn from(mode: MixedMode) -> Attr {
        Attr::int(mode.bits(), Type::int(32))
    }
}

/// An inexact sum goes to its odd neighbour, which rounds to a shorter format as the exact one does.
fn sum_to_odd(x: f64, y: f64) -> f64 {
    let sum = x + y;
    let (greater, lesser) = if x.abs() < y.abs() { (y, x) } else { (x, y) };
    let error = lesser - (sum - greater);
    match sum.is_finite() && sum.to_bits() & 1 == 0 {
        true if error > 0.0 => sum.next_up(),
        true if error < 0.0 => sum.next_down(),
        _ => sum,
    }
}

fn verify_mode(op: Op, ir: &Ir) -> Result<()> {
    let stated = op.attr(ir, MixedMode::KEY).and_then(Attr::as_u64).unwrap_or(0);
    let types = [0, 1, 2].map(|index| op.operand(ir, index).ty(ir).scalar().unwrap_or(Scalar::F32));
    let expected = MixedMode { types, ..MixedMode::from_bits(stated as u16) }.bits();
    if stated != u64::from(expected) {
        fail!(op.loc(ir), "`sfu.mixed_fma` on these types needs the mode {expected}, not {stated}");
    }
    Ok(())
}
