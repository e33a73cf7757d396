//! The lengths that the open arrays of a new aggregate start with.
//!
//! An affine map takes a group of the allocation's operands, unless it is in an array's element. There
//! it takes that element's indices, so those lengths are constants, and come from tables.

use std::slice;

use weftc_core::{Attr, Map, Op, Result, Type};
use weftc_llzk::{AffineMap, ArrayType, MapOperands, PodType, StructType, is_concrete};

use super::{Translator, mismatch, place::Place, types::is_map};
use crate::{
    plan::{Action, Address, BufferId, Word},
    shape::{Kind, stride},
};

/// The room of an array whose size has no smaller bound that is known.
const UNBOUNDED_SIZE: u64 = 4096;

#[derive(Default)]
struct Tables {
    /// All that each buffer of lengths holds, unless that is zeros.
    lengths: Map<BufferId, Vec<u64>>,
    /// The clone of each struct type that has been met, by the op that spells it.
    clones: Map<(Op, Type), Option<Op>>,
}

impl Translator<'_> {
    /// Makes a whole, new object the zero of `ty`, which is spelled where `user` is.
    pub(super) fn initialize(
        &mut self,
        user: Op,
        object: &Place,
        ty: Type,
        groups: &[MapOperands],
    ) -> Result<()> {
        self.clear(object);
        self.set_lengths(user, object, ty, &mut groups.iter())
    }

    fn set_lengths(
        &mut self,
        user: Op,
        place: &Place,
        ty: Type,
        groups: &mut slice::Iter<MapOperands>,
    ) -> Result<()> {
        if let Some(pod) = PodType::of(ty) {
            return pod.records.into_iter().try_for_each(|(name, ty)| {
                self.set_lengths(user, &place.member(name).ok_or_else(mismatch)?, ty, groups)
            });
        }
        self.copy_tables(|this, tables| this.tabulate(user, place, ty, &[], tables))?;
        if let Some(array) = ArrayType::of(ty) {
            let lengths = array.dimensions.iter().map(|&size| {
                let operands = is_map(size).then(|| groups.next()).flatten();
                operands.map(|operands| self.mapped_length(size, operands)).transpose()
            });
            let lengths = lengths.collect::<Result<Vec<_>>>()?;
            return self.set_dimensions(place, &lengths);
        }
        let values = self.rolled_arguments(ty, groups)?;
        if values.is_empty() || !place.shape.is_open() {
            return Ok(());
        }
        for clone in self.definitions(user, ty) {
            let condition = self.has_arguments(clone, &values)?;
            self.d.open(Vec::new());
            self.copy_tables(|this, tables| this.tabulate_members(clone, place, tables))?;
            let arms = [self.d.close(), Vec::new()];
            self.d.push(Action::If { condition, arms });
        }
        Ok(())
    }

    fn mapped_length(&mut self, map: Attr, operands: &MapOperands) -> Result<Word> {
        let length = self.apply_map_to(map, operands)?;
        let is_unbounded =
            length.known().is_none() && length.high > UNBOUNDED_SIZE || !length.is_natural();
        Ok(if is_unbounded { self.at_most(length, UNBOUNDED_SIZE) } else { length })
    }

    /// Gives each dimension that has one of `lengths` that length, in all its rows.
    fn set_dimensions(&mut self, array: &Place, lengths: &[Option<Word>]) -> Result<()> {
        let (Kind::Array { size, .. }, [length, inner @ ..]) = (&array.shape.kind, lengths) else {
            return Err(mismatch());
        };
        length.iter().for_each(|&length| self.set_length(array, length));
        if inner.iter().all(Option::is_none) {
            return Ok(());
        }
        self.each_index(stride(*size), |this, at| this.set_dimensions(&array.element(at)?, inner))
    }

    fn copy_tables(
        &mut self,
        fill: impl FnOnce(&mut Self, &mut Tables) -> Result<()>,
    ) -> Result<()> {
        let mut tables = Tables::default();
        fill(self, &mut tables)?;
        tables
            .lengths
            .into_iter()
            .for_each(|(buffer, bits)| self.d.copy_table(bits, buffer.into()));
        Ok(())
    }

    /// Notes the lengths in `place`, which is at `indices` of the nearest array around it.
    fn tabulate(
        &mut self,
        user: Op,
        place: &Place,
        ty: Type,
        indices: &[i64],
        tables: &mut Tables,
    ) -> Result<()> {
        if !place.shape.is_open() {
            return Ok(());
        }
        let unroll = |&attr: &Attr| {
            let map = AffineMap::of(attr).filter(|_| !indices.is_empty());
            let value = map.and_then(|map| map.evaluate(indices).ok());
            value.map_or(attr, |value| Attr::int(value, Type::index()))
        };
        if let Some(array) = ArrayType::of(ty) {
            let dimensions = &array.dimensions.iter().map(unroll).collect::<Vec<_>>();
            return self.tabulate_rows(user, place, ArrayType { dimensions, ..array }, &[], tables);
        }
        if let Some(pod) = PodType::of(ty) {
            return pod.records.into_iter().try_for_each(|(name, ty)| {
                self.tabulate(user, &place.member(name).ok_or_else(mismatch)?, ty, indices, tables)
            });
        }
        let component = StructType::of(ty).ok_or_else(mismatch)?;
        let arguments = &component.arguments.iter().map(unroll).collect::<Vec<_>>();
        let ty = StructType { arguments, ..component }.ty();
        let find = || is_concrete(Attr::ty(ty)).then(|| self.definitions(user, ty).pop())?;
        let clone = *tables.clones.entry((user, ty)).or_insert_with(find);
        clone.map_or(Ok(()), |clone| self.tabulate_members(clone, place, tables))
    }

    fn tabulate_members(&mut self, clone: Op, place: &Place, tables: &mut Tables) -> Result<()> {
        let ir = self.ir;
        for &member in self.symbols.members(clone) {
            let part = member.symbol_name(ir).and_then(|name| place.member(name));
            let ty = member.attr(ir, "type").and_then(Attr::as_type);
            let (part, ty) = part.zip(ty).ok_or_else(mismatch)?;
            self.tabulate(member, &part, ty, &[], tables)?;
        }
        Ok(())
    }

    /// `place` is the subarray of `array` at the leading `indices`.
    fn tabulate_rows(
        &mut self,
        user: Op,
        place: &Place,
        array: ArrayType,
        indices: &[i64],
        tables: &mut Tables,
    ) -> Result<()> {
        self.count_work()?;
        let Some(&dimension) = array.dimensions.get(indices.len()) else {
            return self.tabulate(user, place, array.element, indices, tables);
        };
        let Kind::Array { size, is_open, ref element } = place.shape.kind else {
            return Err(mismatch());
        };
        if is_open
            && let Some(length @ 1..) = self.size(user, dimension)
            && self.has_room(place, length)
        {
            let Address { buffer, offset } = place.address(0);
            let zeros = || vec![0; self.d.buffers[buffer.0].size as usize];
            tables.lengths.entry(buffer).or_insert_with(zeros)[offset.constant as usize] = length;
        }
        // `array.len` finds the inner lengths of an empty array in its spare row.
        let rows = if element.is_open() { stride(size) } else { 0 };
        (0..rows).try_for_each(|row| {
            let indices = [indices, &[row as i64]].concat();
            self.tabulate_rows(user, &place.element(Word::index(row))?, array, &indices, tables)
        })
    }
}
