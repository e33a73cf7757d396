//! Views of memrefs. One with a layout has a stride, in elements, after its sizes.

use weftc_core::{Op, Result, Value, eval::Scalar};
use weftc_structured::{Index, memref::Reindexing};

use super::Translator;
use crate::code::{Reg, ZERO};

/// Where the elements of a memref lie.
pub(super) struct Strided {
    /// The address of the first.
    pub base: Reg,
    pub sizes: Vec<Reg>,
    pub strides: Vec<Reg>,
    /// From one to the next, at a stride of 1.
    pub bytes: Reg,
}

impl Translator<'_, '_> {
    pub(super) fn strided(&mut self, memref: Value) -> Result<Strided> {
        let (ty, mut sizes) = (memref.ty(self.ir), self.words(memref)?);
        let base = sizes.remove(0);
        let mut strides = sizes.split_off(ty.memref_shape().unwrap_or_default().len());
        if strides.len() < sizes.len() {
            strides = self.packed(&sizes, None);
        }
        Ok(Strided { base, sizes, strides, bytes: self.size_of(ty.element_or_self())? })
    }

    pub(super) fn address_in(&mut self, memref: &Strided, indices: &[Reg]) -> Reg {
        let steps = indices.iter().zip(&memref.strides);
        let position = steps.fold(ZERO, |sum, (&at, &by)| self.index(sum, (at, Scalar::WORD), by));
        self.index(memref.base, (position, Scalar::WORD), memref.bytes)
    }

    /// The words of the view that `op` makes.
    pub(super) fn view(&mut self, op: Op, reindexing: Reindexing) -> Result<Vec<Reg>> {
        let (source, view) = (op.operand(self.ir, 0), op.result(self.ir, 0));
        let (shape, old) =
            (source.ty(self.ir).memref_shape().unwrap_or_default(), self.strided(source)?);
        let (mut base, mut sizes, mut strides) = (old.base, Vec::new(), Vec::new());
        match reindexing {
            Reindexing::Same => (sizes, strides) = (old.sizes, old.strides),
            Reindexing::Window { ranges, kept } => {
                let offsets = self.indices(ranges.iter().map(|range| range[0]))?;
                base = self.address_in(&old, &offsets);
                for at in kept {
                    sizes.push(self.index_of(ranges[at][1])?);
                    let step = self.index_of(ranges[at][2])?;
                    strides.push(self.product(&[old.strides[at], step]));
                }
            }
            Reindexing::Permuted(order) => {
                (sizes, strides) = order.iter().map(|&at| (old.sizes[at], old.strides[at])).unzip();
            }
            Reindexing::Collapsed(groups) => {
                for group in groups {
                    sizes.push(self.product(&old.sizes[group[0]..][..group.len()]));
                    // A dimension of size 1 may have any stride.
                    let last = group.iter().rfind(|&&at| shape[at] != Some(1));
                    strides.push(old.strides[*last.unwrap_or(&group[0])]);
                }
            }
            Reindexing::Expanded { groups, sizes: stated } => {
                sizes = self.indices(stated)?;
                for (group, &stride) in groups.iter().zip(&old.strides) {
                    strides.extend(self.packed(&sizes[group[0]..][..group.len()], Some(stride)));
                }
                // A memref of no dimensions may gain some of size 1.
                strides.resize(sizes.len(), ZERO);
            }
            Reindexing::Restrided { offset, sizes: lengths, strides: steps } => {
                let offset = self.index_of(offset)?;
                base = self.index(base, (offset, Scalar::WORD), old.bytes);
                (sizes, strides) = (self.indices(lengths)?, self.indices(steps)?);
            }
        }
        let mut words = [vec![base], sizes, strides].concat();
        words.truncate(self.scalars(view.ty(self.ir))?.len());
        Ok(words)
    }

    /// The strides of dimensions with no gaps, from that of the `last`, which is 1 by default.
    fn packed(&mut self, sizes: &[Reg], last: Option<Reg>) -> Vec<Reg> {
        let mut strides = vec![last.unwrap_or_else(|| self.constant(1)); sizes.len()];
        for at in (1..sizes.len()).rev() {
            strides[at - 1] = self.product(&[strides[at], sizes[at]]);
        }
        strides
    }

    fn indices(&mut self, list: impl IntoIterator<Item = Index>) -> Result<Vec<Reg>> {
        list.into_iter().map(|index| self.index_of(index)).collect()
    }

    pub(super) fn index_of(&mut self, index: Index) -> Result<Reg> {
        match index {
            Index::Fixed(number) => Ok(self.constant(number as u64)),
            Index::Value(value) => Ok(self.scalar(value)?.0),
        }
    }
}
