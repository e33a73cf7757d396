//! Constants, tables of them, and globals.

use weftc_core::{Attr, Diagnostic, Loc, Op, Result, Set, Type, fail};
use weftc_llzk::{ArrayType, Constant, FeltType, global};

use super::{Item, Translator, place::Place};
use crate::{field::Modulus, plan::Word};

impl Translator<'_> {
    pub(super) fn constant_op(&mut self, op: Op, operands: &[Item]) -> Result<Vec<Item>> {
        let ir = self.ir;
        if let Some(value) = op.attr(ir, "value") {
            return Ok(vec![Item::Scalar(self.scalar(value, op.result(ir, 0).ty(ir))?)]);
        }
        let definition = self.global(op).ok_or_else(|| self.unsupported(op))?;
        match (self.globals.get(&definition).cloned(), operands) {
            (Some(object), [item]) => self.write(&object.place, item).map(|()| Vec::new()),
            (Some(object), _) => Ok(vec![self.read(&object.place)]),
            (None, _) => Ok(vec![self.initial_value(definition)?.1]),
        }
    }

    /// Gives storage to each global that is written. The others are constants.
    pub(super) fn initialize_globals(&mut self, module: Op) -> Result<()> {
        let writes =
            module.descendants(self.ir).into_iter().filter(|op| op.is::<global::Write>(self.ir));
        for definition in writes.filter_map(|op| self.global(op)).collect::<Set<_>>() {
            let (ty, initial) = self.initial_value(definition)?;
            let shape = self.shape(definition, ty)?;
            let object = self.allocate(&shape);
            self.write(&object.place, &initial)?;
            self.globals.insert(definition, object);
        }
        Ok(())
    }

    fn global(&self, user: Op) -> Option<Op> {
        self.symbols.resolve(self.ir, user, user.attr(self.ir, "name_ref")?)
    }

    fn initial_value(&mut self, definition: Op) -> Result<(Type, Item)> {
        let ir = self.ir;
        let Some(ty) = definition.attr(ir, "type").and_then(Attr::as_type) else {
            fail!(definition.loc(ir), "this is no global");
        };
        let item = match (definition.attr(ir, "initial_value"), ArrayType::of(ty)) {
            (None, _) => self.zero(definition, ty)?,
            (Some(value), None) => Item::Scalar(self.scalar(value, ty)?),
            (Some(value), Some(array)) => {
                let values = value.as_array().unwrap_or_default().iter();
                let items = values.map(|&it| self.scalar(it, array.element).map(Item::Scalar));
                let items = items.collect::<Result<Vec<_>>>()?;
                let shape = self.shape(definition, ty)?;
                let object = self.allocate(&shape);
                if items.is_empty() {
                    self.clear(&object.place);
                } else {
                    self.fill(&object.place, array.dimensions.len(), &items)?;
                }
                object.into()
            }
        };
        Ok((ty, item))
    }

    pub(super) fn scalar(&self, attr: Attr, ty: Type) -> Result<Word> {
        let constant = Constant::from_attr(attr, self.fields);
        let word = if FeltType::of(ty).is_some() {
            self.modulus(ty)?;
            let number = constant.map(|it| it.to_bigint());
            let residue =
                number.zip(self.fields.of(ty)).map(|(number, field)| field.reduce(&number));
            residue.and_then(|residue| residue.try_into().ok()).map(Modulus::constant)
        } else {
            let bits = constant.and_then(|it| it.as_int()).filter(|_| ty.scalar().is_some());
            bits.map(|bits| Word::constant(bits as u64, ty))
        };
        word.ok_or_else(|| {
            Diagnostic::error(Loc::Unknown, format!("{attr} cannot be lowered as {ty}"))
        })
    }

    /// Fills an array from a constant table, if `bits` are all of its scalars.
    pub(super) fn copy_table(&mut self, array: &Place, bits: Vec<u64>) -> bool {
        let [leaf] = array.shape.leaves[..] else { return false };
        let fits = leaf.count == bits.len() as u64 && bits.iter().all(|&it| it <= leaf.high);
        if fits {
            self.d.copy_table(bits, array.address(0));
        }
        fits
    }
}
