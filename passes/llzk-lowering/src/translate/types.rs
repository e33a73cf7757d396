//! The shapes of LLZK types, and the clones that a rolled type stands for.

use std::rc::Rc;

use weftc_core::{Attr, AttrKind, Diagnostic, Ir, Loc, Map, Name, Op, Result, Type, fail};
use weftc_llzk::{ArrayType, Constant, FeltType, PodType, StructType, structure, unify, wildcard};

use super::Translator;
use crate::{
    field::Modulus,
    plan::Word,
    shape::{Member, Shape},
};

/// The specializations of each struct, by the path of their origin.
pub(super) struct Clones(Map<Attr, Vec<Op>>);

impl Clones {
    pub(super) fn of(ir: &Ir, module: Op) -> Self {
        let mut clones = Map::<_, Vec<_>>::default();
        for op in module.descendants(ir).into_iter().filter(|op| op.is::<structure::Def>(ir)) {
            op.attr(ir, "poly.origin")
                .into_iter()
                .for_each(|it| clones.entry(it).or_default().push(op));
        }
        Self(clones)
    }
}

pub(super) fn arguments_of(ir: &Ir, clone: Op) -> &'static [Attr] {
    clone.attr(ir, "poly.arguments").and_then(Attr::as_array).unwrap_or_default()
}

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
                let size = dimension.as_u64().filter(|_| dimension != wildcard());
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

    /// The structs without parameters that a value of a struct type can be.
    pub(super) fn definitions(&self, user: Op, ty: Type) -> Vec<Op> {
        let ir = self.ir;
        let Some((named, ty)) = self.symbols.struct_of(ir, user, ty).zip(StructType::of(ty)) else {
            return Vec::new();
        };
        let Some(clones) = self.symbols.path(ir, named).and_then(|path| self.clones.0.get(&path))
        else {
            return Vec::from_iter(self.is_concrete(named).then_some(named));
        };
        let fits = |&clone: &Op| {
            let mut pairs = ty.arguments.iter().zip(arguments_of(ir, clone));
            pairs.all(|(&spelled, &actual)| self.may_be(spelled, actual))
        };
        clones.iter().copied().filter(fits).collect()
    }

    pub(super) fn is_concrete(&self, definition: Op) -> bool {
        self.symbols.template(self.ir, definition).is_none_or(|template| template.params.is_empty())
    }

    /// Whether an argument as it was written can stand for one as it was normalized.
    fn may_be(&self, spelled: Attr, actual: Attr) -> bool {
        if let Some((spelled, actual)) = spelled.as_type().zip(actual.as_type()) {
            return unify(spelled, actual);
        }
        let number = |attr| {
            let constant = Constant::from_attr(attr, self.fields)?;
            constant.as_felt().map(|felt| felt.to_bigint()).or(constant.as_int().map(Into::into))
        };
        let field = Constant::from_attr(actual, self.fields).and_then(|it| self.fields.of(it.ty()));
        let normalized =
            number(spelled).map(|it| field.map_or(it.clone(), |field| field.reduce(&it)));
        is_map(spelled) || spelled == wildcard() || normalized == number(actual)
    }
}
