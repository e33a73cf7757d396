//! Integer and floating-point literals.

use num_bigint::BigInt;
use rustc_apfloat::{
    Float, FloatConvert,
    ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended},
};
use weftc_core::{Attr, AttrKind, FloatKind, Result, Type, text::limits};

use super::{Reader, constant::Constant};

impl Reader<'_> {
    pub(super) fn literal(&mut self, ty: Type) -> Result<Constant> {
        let rest = self.cursor.rest();
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let length = rest.iter().take_while(is_part).count();
        self.at_most(self.cursor.at, length, limits::DIGITS, "a number", "digits")?;
        let text = std::str::from_utf8(&rest[..length]).unwrap_or_default();
        let constant = match (ty.int_width(), ty.float_kind()) {
            (Some(width), _) => integer(text, width, ty),
            (_, Some(kind)) => float(text, kind).map(Constant::Bits),
            _ => None,
        };
        let constant =
            constant.ok_or_else(|| self.cursor.expected(&format!("a value of type {ty}")))?;
        self.cursor.advance(length);
        Ok(constant)
    }
}

fn integer(text: &str, width: u32, ty: Type) -> Option<Constant> {
    let narrow = |bits: u128| Constant::Bits(bits & u128::MAX >> (128 - width));
    match (text, text.parse::<i128>()) {
        ("true" | "false", _) if width == 1 => Some(narrow((text == "true").into())),
        (_, Ok(value)) if width <= 128 => Some(narrow(value as u128)),
        (_, Ok(value)) => Some(Constant::Attr(Attr::int(value, ty))),
        _ if width <= 128 => text.parse().ok().map(narrow),
        _ => {
            let value: BigInt = text.parse().ok()?;
            let fits = value.bits() <= width.into();
            fits.then(|| Constant::Attr(Attr::new(AttrKind::WideInteger { value, ty })))
        }
    }
}

fn float(text: &str, kind: FloatKind) -> Option<u128> {
    let Some(hex) = text.strip_prefix("0x") else {
        let is_decimal = text.contains('.');
        return from_double(text.parse::<f64>().ok().filter(|_| is_decimal)?.to_bits(), kind);
    };
    let digits = |from: usize| u128::from_str_radix(&hex[from..], 16).ok();
    let bits = match (hex.as_bytes().first()?, kind) {
        (b'H', FloatKind::F16) | (b'R', FloatKind::BF16) | (b'K', FloatKind::F80) => digits(1)?,
        // The low word comes first.
        (b'L', FloatKind::F128) => digits(1)?.rotate_left(64),
        _ => from_double(digits(0)?.try_into().ok()?, kind)?,
    };
    (bits.leading_zeros() >= 128 - kind.width()).then_some(bits)
}

/// LLVM spells a float as the double that has exactly its value.
fn from_double(bits: u64, kind: FloatKind) -> Option<u128> {
    fn convert<F: Float>(bits: u64) -> Option<u128>
    where
        Double: FloatConvert<F>,
    {
        let mut loses_info = false;
        let value: F = Double::from_bits(bits.into()).convert(&mut loses_info).value;
        (!loses_info).then(|| value.to_bits())
    }
    match kind {
        FloatKind::F64 => Some(bits.into()),
        // Converting would make a signaling NaN quiet.
        FloatKind::F32 if f64::from_bits(bits).is_nan() => {
            Some((bits >> 63 << 31 | 0xff << 23 | bits >> 29 & 0x7f_ffff).into())
        }
        FloatKind::F32 => convert::<Single>(bits),
        FloatKind::F16 => convert::<Half>(bits),
        FloatKind::BF16 => convert::<BFloat>(bits),
        FloatKind::F80 => convert::<X87DoubleExtended>(bits),
        _ => convert::<Quad>(bits),
    }
}
