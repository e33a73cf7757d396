//! How a value of any type is spread over words.

use std::ops::Range;

use weftc_core::{Attr, AttrKind, Type, TypeKind, eval::Scalar};
use weftc_llvm::{ArrayType, DataLayout, StructType, fixed_vector};

/// A larger aggregate belongs in memory, not in a value.
const MAX_WORDS: u64 = 1 << 16;

/// The members of a struct, array, vector or complex number.
fn members_of(ty: Type) -> Option<Vec<Type>> {
    if let TypeKind::Complex(part) = *ty.kind() {
        return Some(vec![part; 2]);
    }
    let array = ArrayType::of(ty).map(|array| (array.length, array.element));
    match array.or_else(|| fixed_vector(ty)) {
        Some((length, element)) => (length <= MAX_WORDS).then(|| vec![element; length as usize]),
        None => Some(StructType::of(ty)?.fields().collect()),
    }
}

/// The type of each word; `None` if the interpreter cannot hold such a value.
pub fn scalars_of(ty: Type) -> Option<Vec<Scalar>> {
    let (mut scalars, mut pending) = (Vec::new(), vec![ty]);
    // Empty members have no words, so they are counted apart.
    let mut parts = 0;
    while let Some(ty) = pending.pop() {
        match (ty.kind(), ty.scalar()) {
            (TypeKind::MemRef { shape, layout, .. }, _) => {
                let lists = match layout.map(Attr::kind) {
                    None => 1,
                    Some(AttrKind::Strided { .. }) => 2,
                    Some(_) => return None,
                };
                scalars.extend(vec![Scalar::WORD; 1 + lists * shape.len()])
            }
            (TypeKind::Function { .. }, _) => scalars.push(Scalar::WORD),
            (_, Some(scalar)) => scalars.push(scalar),
            _ => {
                let members = members_of(ty)?;
                parts += members.len() as u64;
                pending.extend(members.into_iter().rev());
            }
        }
        if scalars.len() as u64 > MAX_WORDS || parts > 4 * MAX_WORDS {
            return None;
        }
    }
    Some(scalars)
}

/// Where each word lies in memory, with its type.
pub fn places_of(ty: Type, layout: &DataLayout) -> Option<Vec<(u64, Scalar)>> {
    if let Some(scalar) = ty.scalar() {
        return Some(vec![(0, scalar)]);
    }
    if let TypeKind::Complex(part) = *ty.kind() {
        return places_of(ArrayType::get(2, part), layout);
    }
    let scalars = scalars_of(ty)?;
    if fixed_vector(ty).is_some() {
        // Lanes are packed bit to bit, so only whole bytes can be addressed.
        let lane = |(index, lane): (u64, Scalar)| {
            lane.width().is_multiple_of(8).then_some((index * u64::from(lane.bytes()), lane))
        };
        return (0..).zip(scalars).map(lane).collect();
    }
    let mut places = Vec::new();
    for (index, member) in members_of(ty)?.into_iter().enumerate() {
        let start = layout.field_offset(ty, index)?;
        places.extend(places_of(member, layout)?.into_iter().map(|(at, ty)| (start + at, ty)));
    }
    Some(places)
}

/// Which words of an aggregate hold the member at `position`.
pub(crate) fn member_words(mut ty: Type, position: &[i64]) -> Option<Range<usize>> {
    let mut start = 0;
    for &index in position {
        let members = members_of(ty)?;
        ty = *members.get(usize::try_from(index).ok()?)?;
        for &earlier in &members[..index as usize] {
            start += scalars_of(earlier)?.len();
        }
    }
    Some(start..start + scalars_of(ty)?.len())
}

/// The words of a constant of type `ty`.
pub(crate) fn constant_words(value: Attr, ty: Type) -> Option<Vec<u64>> {
    let scalars = scalars_of(ty)?;
    let words: Vec<u64> = match value.kind() {
        AttrKind::Integer { value, .. } => vec![*value as u64],
        AttrKind::Float { bits, .. } => vec![*bits as u64],
        AttrKind::String(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
        AttrKind::DenseElements { data, .. } => {
            let word = |bytes: &[u8]| bytes.iter().rfold(0, |high, &b| high << 8 | u64::from(b));
            data.chunks(scalars.first()?.bytes().into())
                .map(word)
                .cycle()
                .take(scalars.len())
                .collect()
        }
        AttrKind::Array(items) => {
            let members = items.iter().zip(members_of(ty)?);
            members
                .map(|(&item, ty)| constant_words(item, ty))
                .collect::<Option<Vec<_>>>()?
                .concat()
        }
        _ => return None,
    };
    let fits = words.len() == scalars.len();
    fits.then(|| scalars.iter().zip(words).map(|(ty, bits)| ty.truncate(bits)).collect())
}
