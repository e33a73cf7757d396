//! Number literals, and the values that they take at a type.

use num_bigint::{BigInt, Sign};

use super::Parser;
use crate::{Attr, AttrKind, FloatKind, Result, Signedness, Type, TypeKind, text::limits};

/// A number as it is written.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    position: usize,
    is_negative: bool,
    digits: &'a str,
    pub(super) form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Decimal,
    Hex,
    Float,
}

impl Number<'_> {
    fn radix(self) -> u32 {
        if self.form == Form::Hex { 16 } else { 10 }
    }

    pub(super) fn small_value(self) -> Option<i128> {
        let magnitude = match u64::from_str_radix(self.digits, self.radix()) {
            Ok(narrow) => narrow.into(),
            Err(_) => i128::from_str_radix(self.digits, self.radix()).ok()?,
        };
        Some(if self.is_negative { -magnitude } else { magnitude })
    }
}

impl<'a> Parser<'a> {
    /// Takes an integer that fits `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let number = self.number().map_err(|_| self.expected("an integer"))?;
        if number.form == Form::Float {
            return Err(self.error_at(number.position, "expected an integer, found a float"));
        }
        let value = number.small_value().and_then(|value| value.try_into().ok());
        value.ok_or_else(|| self.error_at(number.position, "this integer is out of range"))
    }

    /// Takes a number that is written without its type, which is `ty`.
    pub fn number_of(&mut self, ty: Type) -> Result<Attr> {
        if ty.bit_width() == Some(1)
            && let Some(value) = self.eat_one_of(&["false", "true"])
        {
            return Ok(Attr::int(value as u8, ty));
        }
        let number = self.number()?;
        self.typed_number(number, ty).map(Attr::new)
    }

    pub fn peek_number(&self) -> bool {
        self.byte(0).is_ascii_digit() || self.byte(0) == b'-' && self.byte(1) != b'>'
    }

    pub(super) fn number(&mut self) -> Result<Number<'a>> {
        let position = self.position;
        let is_negative = self.peek_number() && self.eat("-");
        let digits =
            |parser: &Self, offset| offset + parser.run(offset, |byte| byte.is_ascii_digit()).len();
        let (form, start, end) = match digits(self, 0) {
            0 => return Err(self.expected("a number")),
            1 if self.rest().starts_with(b"0x") && self.byte(2).is_ascii_hexdigit() => {
                (Form::Hex, 2, 2 + self.run(2, |byte| byte.is_ascii_hexdigit()).len())
            }
            point if self.byte(point) == b'.' => {
                let end = digits(self, point + 1);
                let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
                let has_exponent =
                    self.byte(end) | 0x20 == b'e' && self.byte(exponent).is_ascii_digit();
                (Form::Float, 0, if has_exponent { digits(self, exponent) } else { end })
            }
            end => (Form::Decimal, 0, end),
        };
        self.at_most(self.position, end, limits::DIGITS, "a number", "digits")?;
        let digits = self.ascii(start, end - start);
        self.advance(end);
        Ok(Number { position, is_negative, digits, form })
    }

    pub(super) fn typed_number(&self, number: Number, ty: Type) -> Result<AttrKind> {
        let value = match *ty.kind() {
            TypeKind::Float(kind) => {
                float_bits(number, kind).map(|bits| AttrKind::Float { bits, ty })
            }
            _ if number.form == Form::Float => Err("is a float, so it cannot have the type"),
            TypeKind::Integer { width, signedness } => integer(number, width, signedness, ty),
            TypeKind::Index => integer(number, 64, Signedness::Signed, ty),
            _ => Err("cannot have the type"),
        };
        value.map_err(|problem| {
            self.error_at(number.position, format!("this number {problem} {ty}"))
        })
    }
}

fn float_bits(number: Number, kind: FloatKind) -> Result<u128, &'static str> {
    match number.form {
        Form::Decimal => Err("needs a decimal point to have the type"),
        Form::Hex if number.is_negative => Err("gives bits, which take no minus sign, for"),
        Form::Hex => u128::from_str_radix(number.digits, 16)
            .ok()
            .filter(|bits| 128 - bits.leading_zeros() <= kind.width())
            .ok_or("has too many bits for"),
        Form::Float => {
            let magnitude: f64 = number.digits.parse().map_err(|_| "is malformed for")?;
            Ok(kind.encode(if number.is_negative { -magnitude } else { magnitude }))
        }
    }
}

fn integer(
    number: Number,
    width: u32,
    signedness: Signedness,
    ty: Type,
) -> Result<AttrKind, &'static str> {
    const OUT_OF_RANGE: &str = "is out of range for";
    // `bits` leaves out the sign. A signless number above the signed range wraps around.
    let wraps = |is_negative: bool, bits: u64| match signedness {
        _ if bits == 0 && !is_negative => Ok(false),
        Signedness::Unsigned if is_negative => Err(OUT_OF_RANGE),
        _ if bits < width.into() => Ok(false),
        _ if is_negative || bits > width.into() => Err(OUT_OF_RANGE),
        Signedness::Signed => Err(OUT_OF_RANGE),
        Signedness::Unsigned => Ok(false),
        Signedness::Signless => Ok(true),
    };
    if let Some(value) = number.small_value() {
        let bits = 128 - (value ^ value >> 127).leading_zeros();
        let value = match wraps(value < 0, bits.into())? {
            _ if width == 1 && signedness == Signedness::Signless => value & 1,
            true => value << (128 - width) >> (128 - width),
            false => value,
        };
        return Ok(AttrKind::Integer { value, ty });
    }
    let magnitude =
        BigInt::parse_bytes(number.digits.as_bytes(), number.radix()).ok_or(OUT_OF_RANGE)?;
    let mut value = if number.is_negative { -magnitude } else { magnitude };
    let is_negative = value.sign() == Sign::Minus;
    if wraps(is_negative, if is_negative { (!&value).bits() } else { value.bits() })? {
        value -= BigInt::from(1) << width;
    }
    Ok(AttrKind::integer(value, ty))
}
