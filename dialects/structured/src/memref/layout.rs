//! What a memref's type says about where its elements lie. `None` is dynamic throughout.

use weftc_core::{Attr, AttrKind, Type, TypeKind};

pub(super) type Extent = Option<i64>;

#[derive(PartialEq, Eq)]
pub(super) struct Strided {
    pub(super) offset: Extent,
    pub(super) strides: Vec<Extent>,
}

/// Empty for an unranked memref.
pub(super) fn shape(ty: Type) -> &'static [Option<u64>] {
    ty.memref_shape().unwrap_or_default()
}

pub(super) fn sizes(ty: Type) -> Vec<Extent> {
    shape(ty).iter().map(|size| size.map(|size| size as i64)).collect()
}

pub(super) fn dynamic_dimensions(ty: Type) -> usize {
    shape(ty).iter().filter(|size| size.is_none()).count()
}

pub(super) fn layout(ty: Type) -> Option<Attr> {
    match *ty.kind() {
        TypeKind::MemRef { layout, .. } => layout,
        _ => None,
    }
}

pub(super) fn space(ty: Type) -> Option<Attr> {
    match *ty.kind() {
        TypeKind::MemRef { space, .. } | TypeKind::UnrankedMemRef { space, .. } => space,
        _ => None,
    }
}

pub(super) fn is_row_major(ty: Type) -> bool {
    layout(ty).is_none()
}

/// The values that an allocation must give the layout.
pub(super) fn symbol_count(ty: Type) -> usize {
    match layout(ty).map(Attr::kind) {
        Some(AttrKind::AffineMap(map)) => map.symbols,
        Some(AttrKind::Strided { strides, offset }) => {
            strides.iter().chain([offset]).filter(|extent| extent.is_none()).count()
        }
        _ => 0,
    }
}

/// The strides of a ranked memref, unless an affine map gives its layout.
pub(super) fn strided(ty: Type) -> Option<Strided> {
    ty.memref_shape()?;
    match layout(ty).map(Attr::kind) {
        Some(AttrKind::Strided { strides, offset }) => {
            Some(Strided { offset: *offset, strides: strides.clone() })
        }
        Some(_) => None,
        None => {
            let mut strides = vec![Some(1); shape(ty).len()];
            for (index, size) in sizes(ty).into_iter().enumerate().skip(1).rev() {
                strides[index - 1] = product(strides[index], size.filter(|&size| size > 0));
            }
            Some(Strided { offset: Some(0), strides })
        }
    }
}

pub(super) fn product(a: Extent, b: Extent) -> Extent {
    if a == Some(0) || b == Some(0) { Some(0) } else { a?.checked_mul(b?) }
}

/// Whether two memrefs have one element type and memory space.
pub(super) fn hold_alike(a: Type, b: Type) -> bool {
    a.element_or_self() == b.element_or_self() && space(a) == space(b)
}

/// Whether two lists are equal wherever both are static.
pub(super) fn may_agree(a: &[Extent], b: &[Extent]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_none() || b.is_none() || a == b)
}

pub(super) fn shapes_may_agree(a: Type, b: Type) -> bool {
    a.memref_shape().is_none() || b.memref_shape().is_none() || may_agree(&sizes(a), &sizes(b))
}
