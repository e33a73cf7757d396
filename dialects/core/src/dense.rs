//! Reading and building `dense<...>` attributes.

use num_bigint::{BigInt, Sign};

use crate::{Attr, AttrKind, Signedness, Type, TypeKind};

impl Type {
    /// The dimensions of a vector, or of a tensor or memref whose shape is static.
    pub fn static_shape(self) -> Option<Vec<u64>> {
        match self.kind() {
            TypeKind::Vector { shape, .. } => Some(shape.clone()),
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => {
                shape.iter().copied().collect()
            }
            _ => None,
        }
    }

    /// The product of a static shape, if it fits.
    pub fn element_count(self) -> Option<u64> {
        self.static_shape()?.into_iter().try_fold(1u64, u64::checked_mul)
    }

    /// The bits of an integer, index or float.
    pub fn bit_width(self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Index => Some(64),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The bytes that dense elements give one number of this type.
    pub(crate) fn dense_size(self) -> Option<usize> {
        match *self.kind() {
            TypeKind::Complex(part) => part.dense_size().map(|size| 2 * size),
            _ => self.bit_width().map(|width| width.div_ceil(8).max(1) as usize),
        }
    }
}

impl Attr {
    /// Dense elements of type `ty`. Equal elements are stored once, as a splat.
    pub fn dense(ty: Type, mut data: Vec<u8>) -> Self {
        if ty.element_count() == Some(0) {
            data.clear();
        }
        if let Some(size) = ty.element_or_self().dense_size()
            && data.chunks(size).all(|element| element == &data[..size.min(data.len())])
        {
            data.truncate(size);
        }
        Self::new(AttrKind::DenseElements { ty, data })
    }

    /// `dense<[...]> : vector<N x element>` for integers.
    pub fn int_vector(element: Type, values: &[i128]) -> Self {
        let mut data = Vec::new();
        for &value in values {
            AttrKind::Integer { value, ty: element }.push_dense(element, &mut data);
        }
        let (shape, scalable) = (vec![values.len() as u64], vec![false]);
        Self::dense(Type::new(TypeKind::Vector { shape, scalable, element }), data)
    }

    /// Every element of dense integers of up to 128 bits, extended as an `Integer` is.
    pub fn dense_ints(self) -> Option<impl ExactSizeIterator<Item = i128>> {
        let AttrKind::DenseElements { ty, data } = self.kind() else { return None };
        let element = ty.element_or_self();
        let width =
            element.bit_width().filter(|&width| width <= 128 && element.float_kind().is_none())?;
        let (size, element) =
            (element.dense_size()?, if width == 128 { Type::int(128) } else { element });
        Some((0..ty.element_count()? as usize).map(move |index| {
            let start = if data.len() == size { 0 } else { index * size };
            match AttrKind::from_dense(element, &data[start..start + size]) {
                AttrKind::Integer { value, .. } => value,
                _ => unreachable!("the element is an integer that fits"),
            }
        }))
    }
}

impl AttrKind {
    /// An integer in the smallest variant that holds it.
    pub(crate) fn integer(value: BigInt, ty: Type) -> Self {
        match i128::try_from(&value) {
            Ok(value) => Self::Integer { value, ty },
            Err(_) => Self::WideInteger { value, ty },
        }
    }

    /// Appends this number of type `ty` as one dense element.
    pub(crate) fn push_dense(&self, ty: Type, data: &mut Vec<u8>) {
        let end = data.len() + ty.dense_size().unwrap_or(0);
        let is_negative = match self {
            Self::Integer { value, .. } => {
                data.extend(value.to_le_bytes());
                *value < 0
            }
            Self::WideInteger { value, .. } => {
                data.extend(value.to_signed_bytes_le());
                value.sign() == Sign::Minus
            }
            Self::Float { bits, .. } => {
                data.extend(bits.to_le_bytes());
                false
            }
            _ => false,
        };
        data.resize(end, if is_negative { 0xff } else { 0 });
        if let (Some(last), Some(width)) = (data.last_mut(), ty.bit_width()) {
            *last &= 0xff >> (width.wrapping_neg() % 8);
        }
    }

    /// The integer or float that one dense element holds.
    pub(crate) fn from_dense(ty: Type, bytes: &[u8]) -> Self {
        let width = ty.bit_width().unwrap_or(0);
        let is_signed = match *ty.kind() {
            TypeKind::Integer { signedness: Signedness::Unsigned, .. } | TypeKind::Float(_) => {
                false
            }
            _ => ty.int_width().is_none_or(|width| width > 1),
        };
        if width > 128 || width == 128 && !is_signed && ty.float_kind().is_none() {
            let value = BigInt::from_bytes_le(Sign::Plus, bytes);
            let wraps = is_signed && value.bit((width - 1).into());
            return Self::integer(
                if wraps { value - (BigInt::from(1) << width) } else { value },
                ty,
            );
        }
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let unused = 128 - width.max(1);
        match ty.float_kind() {
            Some(_) => Self::Float { bits, ty },
            None if is_signed => Self::Integer { value: (bits << unused) as i128 >> unused, ty },
            None => Self::Integer { value: bits as i128, ty },
        }
    }
}
