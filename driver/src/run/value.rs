//! An entry's arguments and results, between text, `.npy` files and words.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use weftc_complex::part_type;
use weftc_core::{Type, TypeKind, eval::Scalar};
use weftc_interpret::Arena;

use super::{
    level::Returned,
    npy::{Array, Element},
    scalar,
};

/// A number has an empty shape, and a struct or vector lists its numbers in order.
pub(super) struct Value {
    shape: Vec<u64>,
    /// A complex number takes two places.
    pub numbers: Vec<(Scalar, u64)>,
    is_complex: bool,
}

/// The scalar of a number or of its parts, and whether it has two.
fn parts_of(ty: Type) -> Option<(Scalar, bool)> {
    Some((part_type(ty).unwrap_or(ty).scalar()?, part_type(ty).is_some()))
}

impl Value {
    /// One number of type `ty`, whose words `words` gives.
    fn number(ty: Type, words: impl FnOnce(Scalar, bool) -> Result<Vec<u64>>) -> Result<Self> {
        let (scalar, is_complex) =
            parts_of(ty).context("--arg can give only numbers and plain arrays")?;
        let numbers = words(scalar, is_complex)?.into_iter().map(|bits| (scalar, bits)).collect();
        Ok(Self { shape: Vec::new(), numbers, is_complex })
    }

    pub(super) fn parse(text: &str, ty: Type) -> Result<Self> {
        Self::number(ty, |scalar, is_complex| match is_complex {
            true => Ok(scalar::parse_complex(text, scalar)?.to_vec()),
            false => Ok(vec![scalar::parse(text, scalar)?]),
        })
    }

    /// The one number in a `.npy` file.
    pub(super) fn read(file: &Path, ty: Type) -> Result<Self> {
        let path = file.display();
        Self::number(ty, |scalar, _| {
            let Array { element, data, .. } = Array::read(file)?;
            ensure!(element.holds_type(ty), "`{path}` holds {element}");
            ensure!(
                data.len() == element.bytes,
                "it needs one number, and `{path}` holds an array"
            );
            let word = |bytes: &[u8]| bytes.iter().rfold(0, |high, &b| high << 8 | u64::from(b));
            Ok(data.chunks(scalar.bytes().into()).map(|it| scalar.truncate(word(it))).collect())
        })
    }

    /// The next result of a call.
    pub(super) fn take(
        ty: Type,
        words: &mut impl Iterator<Item = u64>,
        returned: &mut Returned,
        memory: &mut Arena,
    ) -> Result<Self> {
        let unprintable = || anyhow!("cannot print a result of type {ty}");
        let TypeKind::MemRef { shape, element, layout: None, .. } = ty.kind() else {
            let scalars = weftc_interpret::scalars_of(ty).filter(|_| !ty.is_memref());
            let scalars = scalars.ok_or_else(unprintable)?;
            let numbers: Vec<_> = scalars.into_iter().zip(words).collect();
            let shape = Vec::from_iter(parts_of(ty).is_none().then_some(numbers.len() as u64));
            return Ok(Self { shape, numbers, is_complex: part_type(ty).is_some() });
        };
        let (scalar, is_complex) = parts_of(*element).ok_or_else(unprintable)?;
        let base = words.next().ok_or_else(unprintable)?;
        let shape: Vec<_> = words.take(shape.len()).collect();
        let stride = u64::from(scalar.bytes().next_power_of_two());
        let load = |index: u64| {
            Ok((scalar, returned.load(memory, base.wrapping_add(index * stride), scalar.bytes())?))
        };
        let count =
            shape.iter().fold(1 + u64::from(is_complex), |count, &size| count.saturating_mul(size));
        let numbers = (0..count).map(load).collect::<Result<_>>();
        Ok(Self { shape, numbers: numbers.context("cannot read the returned memref")?, is_complex })
    }

    pub(super) fn to_array(&self) -> Option<Array> {
        let &(scalar, _) = self.numbers.first()?;
        let part = Element::of(scalar).filter(|_| self.numbers.iter().all(|it| it.0 == scalar))?;
        let bytes = |&(_, bits): &(Scalar, u64)| bits.to_le_bytes().into_iter().take(part.bytes);
        let data = self.numbers.iter().flat_map(bytes).collect();
        let element = if self.is_complex { part.paired()? } else { part };
        Some(Array { element, shape: self.shape.clone(), data })
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut items: Vec<_> =
            self.numbers.iter().map(|&(ty, bits)| scalar::print(bits, ty)).collect();
        if items.is_empty() {
            return f.write_str("[]");
        }
        if self.is_complex {
            items = items.chunks(2).map(|parts| format!("({})", parts.join(", "))).collect();
        }
        for &size in self.shape.iter().rev() {
            items =
                items.chunks(size as usize).map(|row| format!("[{}]", row.join(", "))).collect();
        }
        f.write_str(&items[0])
    }
}
