//! From attributes, numbers and globals to values.

use num_bigint::BigInt;
use weftc_core::{Attr, AttrKind, Op, Result, Type};
use weftc_llzk::{ArrayType, Constant, FeltType, felt, global};

use crate::{
    machine::Machine,
    value::{Value, fault},
};

impl Machine<'_> {
    /// A template's argument or a global's initial value, read as `ty`.
    pub(crate) fn constant(&mut self, attr: Attr, ty: Type) -> Result<Value> {
        if let Some(array) = ArrayType::of(ty) {
            let items = attr.as_array().unwrap_or_default().iter();
            let items =
                items.map(|&item| self.constant(item, array.element)).collect::<Result<_>>()?;
            return self.filled(ty, items);
        }
        let mismatch = || fault(format!("{attr} is no value of type {ty}"));
        let number = match (attr.kind(), felt::constant_of(attr)) {
            (AttrKind::Integer { value, .. }, _) => BigInt::from(*value),
            (AttrKind::WideInteger { value, .. }, _) => value.clone(),
            // A constant without a field adopts the field of its reader.
            (_, Some((number, own))) if FeltType::of(own) == Some(FeltType::default()) => {
                number.clone()
            }
            (_, Some((number, own))) => match (self.field_of(own)?, self.fields.of(ty)) {
                (own, Some(wanted)) if own != wanted => return Err(mismatch()),
                (own, _) => own.reduce(number),
            },
            _ => return Err(mismatch()),
        };
        self.number(&number, ty)?.ok_or_else(mismatch)
    }

    pub(crate) fn read_global(&mut self, global: Op) -> Result<Value> {
        if let Some(value) = self.globals.get(&global) {
            return Ok(value.copy());
        }
        let (ir, scope) = (self.ir, self.bare_scope(global)?);
        let definition = global.cast::<global::Def>(ir).expect("it was resolved as one");
        let ty = definition.ty(ir).as_type().expect("the verifier requires a type");
        let ty = self.bound_type(ty, &scope)?;
        let value = match definition.initial_value(ir) {
            Some(initial) => self.constant(initial, ty),
            None => self.zero(ty),
        };
        let value = value.map_err(|error| error.or_at(global.loc(ir)))?;
        self.globals.insert(global, value.copy());
        Ok(value)
    }

    /// A felt is reduced. Any other type must be an integer that holds `number`, or this is `None`.
    pub(crate) fn number(&self, number: &BigInt, ty: Type) -> Result<Option<Value>> {
        if FeltType::of(ty).is_some() {
            let value = self.field_of(ty)?.reduce(number).into();
            return Ok(Some(Value::Scalar(Constant::Felt { value, ty })));
        }
        let parts = ty.scalar().filter(|it| !it.is_float()).zip(i64::try_from(number).ok());
        Ok(parts.and_then(|(scalar, number)| {
            let constant = Constant::Int { bits: scalar.truncate(number as u64), ty };
            (constant.as_int() == Some(number)).then_some(Value::Scalar(constant))
        }))
    }
}
