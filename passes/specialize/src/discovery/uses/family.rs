//! The enumeration of an array of rolled structs.

use std::rc::Rc;

use weftc_core::{Attr, Op, Result, Type};
use weftc_llzk::ArrayType;

use super::Uses;
use crate::discovery::{
    FamilyElement,
    rolled::{Integers, Rolled},
};

/// How many elements the arrays of rolled structs in one instance may have together.
pub(super) const MAX_FAMILY_ELEMENTS: u64 = 1 << 20;

pub(super) type Family = Rc<[FamilyElement]>;

impl Uses<'_> {
    /// Inspects a struct or an array, and gives the latter's family unless that is empty.
    pub(super) fn part(&mut self, site: Op, ty: Type, in_empty: bool) -> Result<Option<Family>> {
        let Some(array) = ArrayType::of(ty) else {
            return self.component(site, ty).map(|()| None);
        };
        if !self.arrays.contains_key(&(ty, in_empty)) {
            let family = self.enumerate(site, array, in_empty)?;
            self.arrays.insert((ty, in_empty), family.into());
        }
        Ok(Some(self.arrays[&(ty, in_empty)].clone()).filter(|family| !family.is_empty()))
    }

    fn enumerate(
        &mut self,
        site: Op,
        array: ArrayType,
        in_empty: bool,
    ) -> Result<Vec<FamilyElement>> {
        let is_empty = in_empty || array.dimensions.iter().any(|size| size.as_int() == Some(0));
        let (mut family, mut members) = (Vec::new(), Vec::new());
        let mut indices = Integers::from_elem(0, array.dimensions.len());
        let mut extents = Integers::new();
        // The first element brings all the parts, in their order. Only the rolled ones vary after it.
        for &part in self.parts(array.element).iter() {
            if let Some(inner) = self.part(site, part, is_empty)? {
                self.spend(site, inner.len() as u64)?;
                family.extend_from_slice(&inner);
            }
            let Some(rolled) = Rolled::of(part) else { continue };
            extents = self.extents(site, array)?;
            rolled.expect_inputs(extents.len(), site.loc(self.discovery.ir))?;
            self.candidates.entry(part).or_default();
            if !is_empty {
                self.spend(
                    site,
                    extents.iter().fold(1, |all, &size| all.saturating_mul(size as u64)),
                )?;
                family.push(self.element(site, &rolled, &indices)?);
                members.push(rolled);
            }
        }
        while !members.is_empty() && advance(&mut indices, &extents) {
            for rolled in &members {
                family.push(self.element(site, rolled, &indices)?);
            }
        }
        Ok(family)
    }

    fn extents(&self, site: Op, array: ArrayType) -> Result<Integers> {
        let extent = |size: &Attr| {
            let known = size.as_int().and_then(|size| i64::try_from(size).ok());
            known.filter(|&size| size >= 0).ok_or_else(|| {
                let message = format!(
                    "an array of affine structs needs concrete, nonnegative dimensions, but this is {}",
                    array.ty()
                );
                self.error(site, message, "size it by a number, a parameter or a `poly.expr`")
            })
        };
        array.dimensions.iter().map(extent).collect()
    }

    fn spend(&mut self, site: Op, elements: u64) -> Result<()> {
        self.elements_left = self.elements_left.checked_sub(elements).ok_or_else(|| {
            let message = format!(
                "the arrays of affine structs in this instance exceed the limit of {MAX_FAMILY_ELEMENTS} elements"
            );
            self.error(site, message, "make the array smaller, or give its struct constant arguments")
        })?;
        Ok(())
    }

    fn element(&mut self, site: Op, rolled: &Rolled, indices: &[i64]) -> Result<FamilyElement> {
        let values = (0..rolled.map_count()).map(|position| rolled.evaluate(position, indices));
        let values: Result<Integers> = values.collect();
        let values = values.map_err(|error| error.or_at(site.loc(self.discovery.ir)))?;
        let indices = indices.iter().map(|&index| index as u64).collect();
        Ok(FamilyElement { indices, ty: self.instance(site, rolled, &values)?, rolled: rolled.ty })
    }
}

/// Moves to the next indices in row-major order, if there are any.
fn advance(indices: &mut [i64], extents: &[i64]) -> bool {
    indices.iter_mut().zip(extents).rev().any(|(index, &extent)| {
        *index = (*index + 1) % extent;
        *index != 0
    })
}
