//! The shapes of LLZK types.

use std::rc::Rc;

use weftc_core::{Attr, AttrKind, Diagnostic, Loc, Name, Op, Result, Type, fail};
use weftc_llzk::{ArrayType, Constant, FeltType, PodType, StructType};

use super::Translator;
use crate::{
    field::Modulus,
    plan::Word,
    shape::{Member, Shape},
};

pub(super) fn is_map(attr: Attr) -> bool {
    matches!(attr.kind(), AttrKind::AffineMap(_))
}

impl Translator<'_> {
    pub(super) fn modulus(&self, ty: Type) -> Result<Modulus> {
        self.fields.of(ty).and_then(|field| Modulus::new(field.word_prime()?)).ok_or_else(|| {
            let named = FeltType::of(ty).and_then(|felt| felt.field).map(Name::new);
            let message = match named.or(self.unnamed_field) {
                Some(name) => format!("the field `{name}` has no lowering"),
                None => "this felt names no field".to_owned(),
            };
            Diagnostic::error(Loc::Unknown, message).with_help(
                "babybear, koalabear, mersenne31, goldilocks and primes below 2^31 are lowered; `--on source` evaluates any field",
            )
        })
    }

    /// The shape of a type that is spelled where `user` is.
    pub(super) fn shape(&mut self, user: Op, ty: Type) -> Result<Rc<Shape>> {
        if FeltType::of(ty).is_some() {
            Ok(Shape::scalar(Modulus::word_type(), self.modulus(ty)?.high(), true))
        } else if ty.scalar().is_some_and(|scalar| !scalar.is_float()) {
            Ok(Shape::scalar(ty, Word::largest(ty), false))
        } else if let Some(array) = ArrayType::of(ty) {
            let element = self.shape(user, array.element)?;
            array.dimensions.iter().rev().try_fold(element, |element, &dimension| {
                let size = self.size(user, dimension);
                Shape::array(size.unwrap_or(self.assumed.open_size), size.is_none(), element)
            })
        } else if let Some(pod) = PodType::of(ty) {
            let record =
                |(name, ty)| Ok(Member { name, is_public: true, shape: self.shape(user, ty)? });
            Shape::record(pod.records.into_iter().map(record).collect::<Result<_>>()?)
        } else if StructType::of(ty).is_some() {
            let mut joined: Option<Rc<Shape>> = None;
            for definition in self.definitions(user, ty) {
                let shape = self.struct_shape(definition)?;
                joined = Some(joined.map_or(Ok(shape.clone()), |joined| joined.join(&shape))?);
            }
            // No run reaches a struct that has no specialization.
            joined.map_or_else(|| Shape::record(Vec::new()), Ok)
        } else {
            fail!(Loc::Unknown, "a value of type {ty} cannot be lowered")
        }
    }

    /// The size that a dimension states, as a number or as a global.
    pub(super) fn size(&self, user: Op, dimension: Attr) -> Option<u64> {
        let size = match self.symbols.resolve(self.ir, user, dimension) {
            Some(global) => global.attr(self.ir, "initial_value")?,
            None => dimension,
        };
        Constant::from_attr(size, self.fields)?.to_bigint().try_into().ok()
    }

    pub(super) fn struct_shape(&mut self, definition: Op) -> Result<Rc<Shape>> {
        let ir = self.ir;
        match self.shapes.get(&definition) {
            Some(Some(shape)) => return Ok(shape.clone()),
            Some(None) => fail!(definition.loc(ir), "a struct that holds itself cannot be lowered"),
            None => self.shapes.insert(definition, None),
        };
        let mut members = Vec::new();
        for &member in self.symbols.members(definition) {
            let declared =
                member.symbol_name(ir).zip(member.attr(ir, "type").and_then(Attr::as_type));
            let Some((name, ty)) = declared else { continue };
            let shape = self.shape(member, ty).map_err(|error| error.or_at(member.loc(ir)))?;
            members.push(Member { name, is_public: member.attr(ir, "llzk.pub").is_some(), shape });
        }
        let shape = Shape::record(members)?;
        self.shapes.insert(definition, Some(shape.clone()));
        Ok(shape)
    }
}
