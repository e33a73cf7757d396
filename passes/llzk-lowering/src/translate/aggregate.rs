//! The ops of `array`, `pod` and `struct`.

use weftc_arith::IntPredicate;
use weftc_core::{Attr, Op, Result, Type};
use weftc_llzk::{ArrayType, map_operands};

use super::{Item, Translator, mismatch, place::Place, words};
use crate::{failure::Cause, plan::Word, shape::Kind};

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
        self.initialize(user, &object.place, ty, &[])?;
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
        self.initialize(op, &object.place, ty, &map_operands(op, ir).unwrap_or_default())?;
        let names = op.attr(ir, "initializedRecords").and_then(Attr::as_array).unwrap_or_default();
        for (name, item) in names.iter().zip(given) {
            let record = name.as_symbol().and_then(|name| object.place.member(name));
            self.write(&record.ok_or_else(mismatch)?, item)?;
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
