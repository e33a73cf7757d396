//! Reading and writing arrays, pods and structs. What goes in or comes out is a copy.

use std::{cell::RefMut, rc::Rc};

use weftc_core::{Name, Result, Type};
use weftc_llzk::{ArrayType, StructType};

use crate::{
    execute::Operands,
    machine::Machine,
    value::{Aggregate, Layout, Value, fault},
};

impl Layout {
    /// The first item at some leading indices, and the dimensions that are left.
    fn locate(&self, indices: Operands) -> Result<(usize, &[usize])> {
        let split = self.sizes.split_at_checked(indices.len()).filter(|_| !self.sizes.is_empty());
        let Some((leading, rest)) = split else {
            return Err(fault(format!("{} cannot take {} indices", self.ty, indices.len())));
        };
        let mut position = 0;
        for (index, &size) in indices.iter().zip(leading) {
            let index = index.bits()?;
            if index >= size as u64 {
                let index = index as i64;
                return Err(fault(format!(
                    "the index {index} is out of range for a dimension of size {size}"
                )));
            }
            position = position * size + index as usize;
        }
        Ok((position * rest.iter().product::<usize>(), rest))
    }

    fn position(&self, name: Name) -> Result<usize> {
        self.records
            .get_index_of(&name)
            .ok_or_else(|| fault(format!("{} has no `@{name}`", self.ty)))
    }
}

impl Machine<'_> {
    /// The elements are subarrays where a type variable stands for an array.
    pub(crate) fn array_of(&mut self, ty: Type, elements: Operands) -> Result<Value> {
        // This refuses an array that is too large, before it is built.
        self.layout(ty)?;
        let mut items = Vec::with_capacity(elements.len());
        for element in elements.iter() {
            match element {
                Value::Aggregate(part) if !part.layout.sizes.is_empty() => {
                    self.spend(part.items.borrow().len() as u64)?;
                    items.extend_from_slice(&part.items.borrow());
                }
                _ => items.push(element.copy()),
            }
        }
        self.filled(ty, items)
    }

    /// An element, or a subarray if there are fewer indices than dimensions.
    pub(crate) fn read_element(&mut self, array: &Aggregate, indices: Operands) -> Result<Value> {
        let (start, rest) = array.layout.locate(indices)?;
        if rest.is_empty() {
            return Ok(array.items.borrow()[start].copy());
        }
        let items = array.items.borrow()[start..][..rest.iter().product()].to_vec();
        self.spend(items.len() as u64)?;
        let whole = ArrayType::of(array.layout.ty).expect("it has dimensions");
        self.filled(
            ArrayType { dimensions: &whole.dimensions[indices.len()..], ..whole }.ty(),
            items,
        )
    }

    pub(crate) fn write_element(
        &mut self,
        array: &Aggregate,
        indices: Operands,
        value: &Value,
    ) -> Result<()> {
        let ((start, rest), value) = (array.layout.locate(indices)?, value.copy());
        if rest.is_empty() {
            self.items_mut(array)?[start] = value;
            return Ok(());
        }
        let part = value.aggregate()?;
        if part.layout.sizes != rest {
            return Err(fault(format!("{} is no subarray of {}", part.layout.ty, array.layout.ty)));
        }
        let items = part.items.borrow();
        self.items_mut(array)?[start..][..items.len()].clone_from_slice(&items);
        self.spend(items.len() as u64)
    }

    pub(crate) fn read_record(&mut self, holder: &Aggregate, name: Name) -> Result<Value> {
        let value = holder.items.borrow()[holder.layout.position(name)?].copy();
        if !matches!(value, Value::Unset) {
            return Ok(value);
        }
        let ty = self.record_type(&holder.layout, name)?;
        self.zero(ty)
    }

    pub(crate) fn record_type(&mut self, layout: &Layout, name: Name) -> Result<Type> {
        let ty = layout.records[&name].ty;
        let Some(component) = StructType::of(layout.ty) else { return Ok(ty) };
        let (_, scope) = self.instance(component)?;
        self.bound_type(ty, &scope)
    }

    pub(crate) fn write_record(
        &mut self,
        holder: &Aggregate,
        name: Name,
        value: &Value,
    ) -> Result<()> {
        let (position, value) = (holder.layout.position(name)?, value.copy());
        self.items_mut(holder)?[position] = value;
        Ok(())
    }

    fn items_mut<'a>(&mut self, aggregate: &'a Aggregate) -> Result<RefMut<'a, Vec<Value>>> {
        let items = aggregate.items.borrow_mut();
        if Rc::strong_count(&items) > 1 {
            // Copying is much quicker than evaluating.
            self.spend(items.len() as u64 / 8)?;
        }
        Ok(RefMut::map(items, Rc::make_mut))
    }
}
