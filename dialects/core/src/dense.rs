//! Reading and building `dense<...>` attributes.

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
        if let Some(size) = ty.element_or_self().dense_size()
            && data.chunks(size).all(|element| element == &data[..size.min(data.len())])
        {
            data.truncate(size);
        }
        Self::new(AttrKind::DenseElements { ty, data })
    }

    /// `dense<[...]> : vector<N x element>` for integers of up to 128 bits.
    pub fn int_vector(element: Type, values: &[i128]) -> Self {
        let width = element.bit_width().unwrap_or(64).clamp(1, 128);
        let bytes = |&value: &i128| (value as u128 & u128::MAX >> (128 - width)).to_le_bytes();
        let data =
            values.iter().flat_map(|v| bytes(v).into_iter().take(width.div_ceil(8) as usize));
        let (shape, scalable) = (vec![values.len() as u64], vec![false]);
        Self::dense(Type::new(TypeKind::Vector { shape, scalable, element }), data.collect())
    }

    /// Every element of dense integers of up to 128 bits, extended as an `Integer` is.
    pub fn dense_ints(self) -> Option<impl ExactSizeIterator<Item = i128>> {
        let AttrKind::DenseElements { ty, data } = self.kind() else { return None };
        let (width, is_signed) = match *ty.element_or_self().kind() {
            TypeKind::Index => (64, true),
            TypeKind::Integer { width: width @ 1..=128, signedness } => {
                (width, width > 1 && signedness != Signedness::Unsigned)
            }
            _ => return None,
        };
        let size = width.div_ceil(8) as usize;
        Some((0..ty.element_count()? as usize).map(move |index| {
            let start = if data.len() == size { 0 } else { index * size };
            let mut bytes = [0; 16];
            bytes[..size].copy_from_slice(&data[start..start + size]);
            let value = i128::from_le_bytes(bytes);
            if is_signed { value << (128 - width) >> (128 - width) } else { value }
        }))
    }
}
