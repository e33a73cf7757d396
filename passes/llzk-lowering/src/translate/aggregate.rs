//! The ops of `array`, `pod` and `struct`.

use weftc_arith::IntPredicate;
use weftc_core::{Attr, Op, Result, Type};
use weftc_llzk::{ArrayType, MapOperands, PodType, StructType, map_operands};

use super::{Item, Translator, mismatch, place::Place, types::is_map, words};
use crate::{
    failure::Cause,
    plan::Word,
    shape::{Kind, stride},
};

/// The room of an array whose size has no smaller bound that is known.
const UNBOUNDED_SIZE: u64 = 4096;

impl Translator<'_> {
    pub(super) fn aggregate_op(&mut self, op: Op, operands: &[Item]) -> Result<Vec<Item>> {
        let ir = self.ir;
        let key =
            op.attr(ir, "member_name").or(op.attr(ir, "record_name")).and_then(Attr::as_symbol);
        let part = |this: &mut Self, whole: &Place, indices: &[Item]| match key {
            Some(name) => Ok(whole.member(name)),
            None => this.locate(whole, &words(indices)?).map(Some),
        };
        if op.attr(ir, "tableOffset").is_some_and(|offset| offset.as_int() != Some(0)) {
            return self.fail_here(op, "a witness has one row, so no other can be read".to_owned());
        }
        match (op.def(ir).name, operands) {
            ("array.new" | "pod.new" | "struct.new", _) => Ok(vec![self.create(op, operands)?]),
            ("array.len", [array, dimension]) => self.inspect(array, |this, array| {
                Ok(vec![this.dimension(op, array, dimension.word()?)?])
            }),
            (
                "array.read" | "array.extract" | "pod.read" | "struct.readm",
                [whole, indices @ ..],
            ) => self.inspect(whole, |this, whole| match part(this, whole, indices)? {
                Some(place) => Ok(vec![this.read(&place)]),
                None => this.unspecialized(op),
            }),
            (
                "array.write" | "array.insert" | "pod.write" | "struct.writem",
                [whole, indices @ .., item],
            ) => {
                whole.objects().iter().for_each(|(_, object)| self.aliases.write(object.id));
                self.inspect(whole, |this, whole| match part(this, whole, indices)? {
                    Some(place) => this.write(&place, item).map(|()| Vec::new()),
                    None => this.unspecialized(op),
                })
            }
            _ => Err(self.unsupported(op)),
        }
    }

    /// What has never been written is zero.
    pub(super) fn zero(&mut self, user: Op, ty: Type) -> Result<Item> {
        let shape = self.shape(user, ty)?;
        if shape.is_scalar() {
            return Ok(Item::Scalar(Word::constant(0, shape.leaves[0].ty)));
        }
        let object = self.allocate(&shape);
        self.clear(&object.place);
        Ok(object.into())
    }

    fn create(&mut self, op: Op, operands: &[Item]) -> Result<Item> {
        let (ir, ty) = (self.ir, op.result(self.ir, 0).ty(self.ir));
        let given = if operands.is_empty() { &[] } else { &operands[op.operand_range(ir, 0)] };
        let shape = self.shape(op, ty)?;
        let object = self.allocate(&shape);
        if let Some(array) = ArrayType::of(ty).filter(|_| !given.is_empty()) {
            self.fill(&object.place, array.dimensions.len(), given)?;
            return Ok(object.into());
        }
        self.clear(&object.place);
        let maps = map_operands(op, ir).unwrap_or_default();
        self.size_arrays(Some(&object.place), ty, &mut maps.iter())?;
        let names = op.attr(ir, "initializedRecords").and_then(Attr::as_array).unwrap_or_default();
        for (name, item) in names.iter().zip(given) {
            let name = name.as_symbol().or(name.as_str().map(Into::into));
            self.write(
                &name.and_then(|name| object.place.member(name)).ok_or_else(mismatch)?,
                item,
            )?;
        }
        Ok(object.into())
    }

    /// Gives the first `rank` dimensions of a new array all their elements, in row-major order.
    pub(super) fn fill(&mut self, array: &Place, rank: usize, items: &[Item]) -> Result<()> {
        if let Some(bits) = items.iter().map(|item| item.word().ok()?.known()).collect()
            && self.copy_table(array, bits)
        {
            return Ok(());
        }
        match (rank, &array.shape.kind, items) {
            (0, _, [item]) => self.write(array, item),
            (1.., &Kind::Array { size: size @ 1.., is_open: false, .. }, [_, ..])
                if (items.len() as u64).is_multiple_of(size) =>
            {
                let mut rows = (0..).zip(items.chunks(items.len() / size as usize));
                rows.try_for_each(|(at, row)| {
                    self.fill(&array.element(Word::index(at))?, rank - 1, row)
                })
            }
            _ => Err(mismatch()),
        }
    }

    /// Sets the lengths that the affine maps in `ty` give, each from the next group of operands.
    fn size_arrays(
        &mut self,
        place: Option<&Place>,
        ty: Type,
        maps: &mut std::slice::Iter<MapOperands>,
    ) -> Result<()> {
        if let Some(array) = ArrayType::of(ty) {
            let Some((&size, inner)) = array.dimensions.split_first() else { return Ok(()) };
            let inner = if inner.is_empty() {
                array.element
            } else {
                ArrayType { dimensions: inner, ..array }.ty()
            };
            if let Some(operands) = is_map(size).then(|| maps.next()).flatten() {
                let mut length = self.apply_map_to(size, operands)?;
                if length.known().is_none() && length.high > UNBOUNDED_SIZE || !length.is_natural()
                {
                    length = self.at_most(length, UNBOUNDED_SIZE);
                }
                place.into_iter().for_each(|place| self.set_length(place, length));
            }
            match place.map(|place| (place, &place.shape.kind)) {
                Some((place, Kind::Array { size, element, .. })) if element.is_open() => self
                    .each_index(stride(*size), |this, at| {
                        this.size_arrays(Some(&place.element(at)?), inner, maps)
                    }),
                _ => self.size_arrays(None, inner, maps),
            }
        } else if let Some(pod) = PodType::of(ty) {
            pod.records.into_iter().try_for_each(|(name, ty)| {
                self.size_arrays(place.and_then(|place| place.member(name)).as_ref(), ty, maps)
            })
        } else {
            let arguments = StructType::of(ty).map(|it| it.arguments).unwrap_or_default();
            arguments.iter().filter(|&&it| is_map(it)).for_each(|_| _ = maps.next());
            Ok(())
        }
    }

    fn dimension(&mut self, op: Op, array: &Place, dimension: Word) -> Result<Item> {
        let rank =
            ArrayType::of(op.operand(self.ir, 0).ty(self.ir)).map_or(0, |it| it.dimensions.len());
        let exists = self.d.compare_to(IntPredicate::Ult, dimension, rank as u64);
        self.check(exists, Cause::Dimension { rank }, &[dimension]);
        let (mut rows, mut size) = (array.clone(), self.length(array)?);
        for inner in 1..rank as u64 {
            rows = rows.element(Word::index(0))?;
            let (length, is_it) =
                (self.length(&rows)?, self.d.compare_to(IntPredicate::Eq, dimension, inner));
            size = self.d.select(is_it, length, size);
        }
        Ok(Item::Scalar(size))
    }
}
