//! Float formats, and their conversion from and to the `f64` through which literals pass.

use rustc_apfloat::{
    Float, FloatConvert,
    ieee::{Double, Quad, X87DoubleExtended},
};

/// Which codes of a format are not finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// The greatest exponent holds infinities and NaNs.
    Ieee,
    /// The greatest magnitude is the NaN.
    NanAtTop,
    /// The negative zero is the NaN.
    NanAtMinusZero,
    None,
}

struct Layout {
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

macro_rules! float_kinds {
    ($($kind:ident = $name:literal ($width:literal, $exponent:literal, $fraction:literal, $bias:literal, $specials:ident),)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[non_exhaustive]
        pub enum FloatKind { $($kind),* }

        impl FloatKind {
            pub const fn width(self) -> u32 {
                match self { $(Self::$kind => $width),* }
            }

            /// The name of its MLIR type.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub(crate) fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$kind),)* _ => None }
            }

            fn layout(self) -> Layout {
                match self {$(
                    Self::$kind => Layout {
                        exponent_bits: $exponent,
                        fraction_bits: $fraction,
                        bias: $bias,
                        specials: Specials::$specials,
                    }
                ),*}
            }
        }
    };
}

// The width, the bits of the exponent and of the fraction, and the bias.
float_kinds! {
    BF16 = "bf16" (16, 8, 7, 127, Ieee),
    F16 = "f16" (16, 5, 10, 15, Ieee),
    F32 = "f32" (32, 8, 23, 127, Ieee),
    F64 = "f64" (64, 11, 52, 1023, Ieee),
    F80 = "f80" (80, 15, 63, 16383, Ieee),
    F128 = "f128" (128, 15, 112, 16383, Ieee),
    TF32 = "tf32" (19, 8, 10, 127, Ieee),
    F8E5M2 = "f8E5M2" (8, 5, 2, 15, Ieee),
    F8E4M3 = "f8E4M3" (8, 4, 3, 7, Ieee),
    F8E3M4 = "f8E3M4" (8, 3, 4, 3, Ieee),
    F8E4M3FN = "f8E4M3FN" (8, 4, 3, 7, NanAtTop),
    F8E5M2FNUZ = "f8E5M2FNUZ" (8, 5, 2, 16, NanAtMinusZero),
    F8E4M3FNUZ = "f8E4M3FNUZ" (8, 4, 3, 8, NanAtMinusZero),
    F8E4M3B11FNUZ = "f8E4M3B11FNUZ" (8, 4, 3, 11, NanAtMinusZero),
    F8E8M0FNU = "f8E8M0FNU" (8, 8, 0, 127, NanAtTop),
    F6E2M3FN = "f6E2M3FN" (6, 2, 3, 1, None),
    F6E3M2FN = "f6E3M2FN" (6, 3, 2, 3, None),
    F4E2M1FN = "f4E2M1FN" (4, 2, 1, 1, None),
}

impl FloatKind {
    /// The bits of the float nearest to `value`, which is not a NaN.
    pub(crate) fn encode(self, value: f64) -> u128 {
        let double = Double::from_bits(value.to_bits().into());
        match self {
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits().into(),
            Self::F80 => X87DoubleExtended::to_bits(double.convert(&mut false).value),
            Self::F128 => Quad::to_bits(double.convert(&mut false).value),
            _ => self.layout().encode(value, self.sign_bit()).into(),
        }
    }

    /// The value that `bits` stand for, if it is finite and an `f64` holds it exactly.
    pub(crate) fn decode(self, bits: u128) -> Option<f64> {
        let double = |double: Double| f64::from_bits(double.to_bits() as u64);
        let value = match self {
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits as u64),
            Self::F80 => double(X87DoubleExtended::from_bits(bits).convert(&mut false).value),
            Self::F128 => double(Quad::from_bits(bits).convert(&mut false).value),
            _ => self.layout().decode(bits as u32, self.sign_bit())?,
        };
        Some(value).filter(|&value| value.is_finite() && self.encode(value) == bits)
    }

    /// The decimal digits that tell any two values apart.
    pub(crate) fn decimal_digits(self) -> usize {
        2 + (self.layout().fraction_bits as usize + 1) * 59 / 196
    }

    /// 0 for a format without a sign.
    fn sign_bit(self) -> u32 {
        let Layout { exponent_bits, fraction_bits, .. } = self.layout();
        let position = exponent_bits + fraction_bits;
        u32::from(position < self.width()) << position
    }
}

/// For formats of fewer than 32 bits, whose magnitudes are few enough to search.
impl Layout {
    fn greatest_finite(&self) -> u32 {
        let greatest = (1 << (self.exponent_bits + self.fraction_bits)) - 1;
        match self.specials {
            Specials::Ieee => greatest - (1 << self.fraction_bits),
            Specials::NanAtTop => greatest - 1,
            Specials::NanAtMinusZero | Specials::None => greatest,
        }
    }

    fn magnitude(&self, code: u32) -> f64 {
        let one = 1 << self.fraction_bits;
        let (significand, exponent) = match code >> self.fraction_bits {
            0 if self.fraction_bits > 0 => (code, 1),
            exponent => (one + code % one, exponent as i32),
        };
        f64::from(significand) * 2f64.powi(exponent - self.bias - self.fraction_bits as i32)
    }

    fn decode(&self, bits: u32, sign_bit: u32) -> Option<f64> {
        let code = bits & !sign_bit;
        let magnitude = (code <= self.greatest_finite()).then(|| self.magnitude(code))?;
        Some(if code == bits { magnitude } else { -magnitude })
    }

    fn encode(&self, value: f64, sign_bit: u32) -> u32 {
        let rounds_above = |code: u32| {
            let midpoint = self.magnitude(code).midpoint(self.magnitude(code + 1));
            value.abs() > midpoint
                || value.abs() == midpoint && (code % 2 == 1 || self.fraction_bits == 0)
        };
        let overflow = self.greatest_finite() + 1;
        let (mut code, mut limit) = (0, overflow);
        while code < limit {
            let middle = code.midpoint(limit);
            if rounds_above(middle) { code = middle + 1 } else { limit = middle }
        }
        let sign = if value.is_sign_negative() { sign_bit } else { 0 };
        match self.specials {
            Specials::NanAtMinusZero if code == 0 || code == overflow => code,
            Specials::None => sign | code.min(overflow - 1),
            _ => sign | code,
        }
    }
}
