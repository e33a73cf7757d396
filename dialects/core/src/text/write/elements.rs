//! Numbers, alone and in bulk.

use rustc_apfloat::{Float, ieee::Double};

use super::Printer;
use crate::{Attr, AttrKind, FloatKind, Type, TypeKind};

/// Elements beyond this many are printed as one hex string.
const MAX_LISTED: u64 = 100;

impl Printer {
    /// Writes an integer or a float, without its type.
    pub(super) fn scalar(&mut self, number: &AttrKind) -> &mut Self {
        match *number {
            AttrKind::Integer { value, ty } if ty.int_width() == Some(1) => {
                self.display(value != 0)
            }
            AttrKind::Integer { value, .. } => match u32::try_from(value) {
                Ok(small) => self.number(small),
                Err(_) => self.display(value),
            },
            AttrKind::WideInteger { ref value, .. } => self.display(value),
            AttrKind::Float { bits, ty } => {
                match ty.float_kind().and_then(|kind| decimal(kind, bits)) {
                    Some(text) => self.str(&text),
                    None => self.display(format_args!("0x{bits:X}")),
                }
            }
            _ => self,
        }
    }

    pub(super) fn dense_array(&mut self, element: Type, values: &[i64]) -> &mut Self {
        let size = element.dense_size().unwrap_or(8).min(8);
        self.str("array<").ty(element).str(if values.is_empty() { "" } else { ": " });
        self.separated(values, |p, value| p.element(element, &value.to_le_bytes()[..size])).str(">")
    }

    /// Writes what `dense<...>` encloses.
    pub(super) fn dense(&mut self, attr: Attr, allows_hex: bool) -> &mut Self {
        match attr.kind() {
            AttrKind::DenseStrings { ty, values } => {
                self.shaped(*ty, values.len(), |p, index| p.string(&values[index]))
            }
            AttrKind::DenseElements { ty, data } => {
                let element = ty.element_or_self();
                let size = element.dense_size().unwrap_or(1);
                if allows_hex && data.len() > size && ty.element_count() > Some(MAX_LISTED) {
                    return self.hex_data(element, data);
                }
                self.shaped(*ty, data.len() / size, |p, index| {
                    p.element(element, &data[index * size..][..size])
                })
            }
            _ => self,
        }
    }

    /// A splat would not say how many indices there are, so several are always listed.
    pub(super) fn sparse_indices(&mut self, indices: Attr) -> &mut Self {
        let (Some(ty), Some(values)) = (indices.value_type(), indices.dense_ints()) else {
            return self;
        };
        let values: Vec<_> = values.collect();
        match ty.static_shape().as_deref() {
            Some([1, ..]) => self.dense(indices, false),
            _ => self.shaped(ty, values.len(), |p, index| p.display(values[index])),
        }
    }

    /// Writes `count` elements in nested lists. One is a splat.
    fn shaped(
        &mut self,
        ty: Type,
        count: usize,
        mut element: impl FnMut(&mut Self, usize) -> &mut Self,
    ) -> &mut Self {
        if count == 1 {
            return element(self, 0);
        }
        let shape = ty.static_shape().unwrap_or_default();
        let spans: Vec<_> = shape
            .iter()
            .rev()
            .scan(1usize, |span, &size| {
                *span = span.saturating_mul(size as usize);
                Some(*span)
            })
            .collect();
        let brackets =
            |index: usize| spans.iter().take_while(|&&span| index.is_multiple_of(span)).count();
        self.separated(0..count, |p, index| {
            p.out.extend(std::iter::repeat_n('[', brackets(index)));
            element(p, index).out.extend(std::iter::repeat_n(']', brackets(index + 1)));
            p
        })
    }

    fn element(&mut self, ty: Type, bytes: &[u8]) -> &mut Self {
        let TypeKind::Complex(part) = *ty.kind() else {
            return self.scalar(&AttrKind::from_dense(ty, bytes));
        };
        let (real, imaginary) = bytes.split_at(bytes.len() / 2);
        self.str("(").element(part, real).str(",").element(part, imaginary).str(")")
    }

    fn hex_data(&mut self, element: Type, data: &[u8]) -> &mut Self {
        self.str("\"0x");
        if element.bit_width() == Some(1) {
            data.chunks(8).for_each(|bits| {
                self.hex_byte(bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit))
            });
        } else {
            data.iter().for_each(|&byte| self.hex_byte(byte));
        }
        self.str("\"")
    }
}

/// The literal that reads back as these bits: of six digits if those suffice, or else of all.
pub(super) fn decimal(kind: FloatKind, bits: u128) -> Option<String> {
    let value = Double::from_bits(kind.decode(bits)?.to_bits().into());
    let reads_back = |text: &String| {
        text.contains('.') && text.parse().is_ok_and(|value| kind.encode(value) == bits)
    };
    let (no_padding, digits) = (0, kind.decimal_digits());
    Some(format!("{value:#no_padding$.6}"))
        .filter(reads_back)
        .or_else(|| Some(format!("{value:.digits$}")).filter(reads_back))
}
