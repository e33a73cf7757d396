//! The extents of an array or pod, and of those within it.

use std::{rc::Rc, slice};

use weftc_core::{Attr, AttrKind, Map, Type};
use weftc_llzk::{AffineMap, ArrayType, PodType, StructType, type_variable};

use super::rolled::Integers;

pub(super) struct Shape {
    /// An array's dimensions, or a pod's number of records. A scalar has none.
    extents: Vec<Extent>,
    /// An array's element, or each record of a pod.
    parts: Vec<Rc<Shape>>,
    is_pod: bool,
    depth: usize,
    /// How many affine maps the type holds.
    maps: usize,
    /// How many of those lie outside the elements of arrays.
    outer_maps: usize,
}

#[derive(Clone)]
enum Extent {
    Known(u64),
    /// It is known once an allocation gives the map its inputs.
    Mapped(Option<Rc<AffineMap>>),
    Unknown,
}

/// The shape of each type that has been asked for.
#[derive(Default)]
pub(super) struct Shapes(Map<Type, Rc<Shape>>);

/// Whether a value of this type may be an array or a pod.
pub(super) fn is_aggregate(ty: Type) -> bool {
    ArrayType::of(ty).is_some() || PodType::of(ty).is_some() || type_variable(ty).is_some()
}

pub(super) fn is_map(attr: Attr) -> bool {
    matches!(attr.kind(), AttrKind::AffineMap(_))
}

impl Shapes {
    pub(super) fn of(&mut self, ty: Type) -> Rc<Shape> {
        if let Some(shape) = self.0.get(&ty) {
            return shape.clone();
        }
        let shape = if let Some(array) = ArrayType::of(ty) {
            let extent = |&size: &Attr| match size.as_int().map(u64::try_from) {
                Some(Ok(size)) => Extent::Known(size),
                _ if is_map(size) => Extent::Mapped(AffineMap::of(size).map(Rc::new)),
                _ => Extent::Unknown,
            };
            Shape::array(array.dimensions.iter().map(extent).collect(), self.of(array.element))
        } else if let Some(pod) = PodType::of(ty) {
            Shape::pod(pod.records.iter().map(|&(_, ty)| self.of(ty)).collect())
        } else {
            let arguments = StructType::of(ty).map_or(&[][..], |component| component.arguments);
            let maps = arguments.iter().filter(|&&argument| is_map(argument)).count();
            let (extents, parts) = Default::default();
            Shape { extents, parts, is_pod: false, depth: 0, maps, outer_maps: maps }
        };
        self.0.entry(ty).or_insert(Rc::new(shape)).clone()
    }
}

impl Shape {
    fn array(extents: Vec<Extent>, element: Rc<Self>) -> Self {
        let outer_maps = extents.iter().filter(|size| matches!(size, Extent::Mapped(_))).count();
        let (depth, maps) = (element.depth + 1, element.maps.saturating_add(outer_maps));
        Self { extents, parts: vec![element], is_pod: false, depth, maps, outer_maps }
    }

    fn pod(parts: Vec<Rc<Self>>) -> Self {
        let sum =
            |count: fn(&Rc<Self>) -> usize| parts.iter().map(count).fold(0, usize::saturating_add);
        Self {
            extents: vec![Extent::Known(parts.len() as u64)],
            is_pod: true,
            depth: parts.iter().map(|part| part.depth).max().unwrap_or(0) + 1,
            maps: sum(|part| part.maps),
            outer_maps: sum(|part| part.outer_maps),
            parts,
        }
    }

    pub(super) fn is_scalar(&self) -> bool {
        self.depth == 0
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn rank(&self) -> usize {
        self.extents.len()
    }

    pub(super) fn extent(&self, dimension: usize) -> Option<u64> {
        match self.extents.get(dimension)? {
            Extent::Known(size) => Some(*size),
            Extent::Mapped(_) | Extent::Unknown => None,
        }
    }

    pub(super) fn is_sized(&self) -> bool {
        (0..self.rank()).all(|dimension| self.extent(dimension).is_some())
    }

    pub(super) fn has_extents_of(&self, other: &Self) -> bool {
        self.rank() == other.rank()
            && (0..self.rank()).all(|at| self.extent(at) == other.extent(at))
    }

    /// The shape of the record, element or subarray at `indices`.
    pub(super) fn part(&self, indices: &[u64]) -> Option<Rc<Self>> {
        let position = if self.is_pod { usize::try_from(*indices.first()?).ok()? } else { 0 };
        let part = self.parts.get(position)?.clone();
        Some(match self.extents.get(indices.len()..)? {
            [] => part,
            rest => Rc::new(Self::array(rest.to_vec(), part)),
        })
    }

    /// The shape once each map, in type order, has taken a group of inputs. `None` is an unknown group.
    pub(super) fn allocated(self: &Rc<Self>, groups: &[Option<Integers>]) -> Rc<Self> {
        self.feed(&mut groups.iter(), groups.len() != self.outer_maps)
    }

    fn feed(
        self: &Rc<Self>,
        groups: &mut slice::Iter<Option<Integers>>,
        into_elements: bool,
    ) -> Rc<Self> {
        if self.maps == 0 || groups.len() == 0 {
            return self.clone();
        }
        if self.is_pod {
            let parts = self.parts.iter().map(|part| part.feed(groups, into_elements));
            return Rc::new(Self::pod(parts.collect()));
        }
        let Some(element) = self.parts.first() else {
            groups.nth(self.maps - 1);
            return self.clone();
        };
        let extents = self.extents.iter().map(|extent| {
            let Extent::Mapped(map) = extent else { return extent.clone() };
            let inputs = groups.next().and_then(Option::as_ref);
            let size = map.as_ref().zip(inputs).and_then(|(map, inputs)| map.evaluate(inputs).ok());
            size.and_then(|size| size.try_into().ok()).map_or(Extent::Unknown, Extent::Known)
        });
        let extents = extents.collect();
        let element = if into_elements { element.feed(groups, true) } else { element.clone() };
        Rc::new(Self::array(extents, element))
    }
}
