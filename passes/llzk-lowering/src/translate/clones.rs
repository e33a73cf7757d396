//! The clones that a struct type stands for. For a rolled type, map operands choose among them.

use std::slice;

use weftc_arith::{AndI, IntPredicate};
use weftc_core::{Attr, Ir, Map, Op, Result, Type};
use weftc_llzk::{
    Constant, FeltType, MapOperands, StructType, cast::Overflow, structure, unify, wildcard,
};

use super::{Translator, types::is_map};
use crate::plan::Word;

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

fn arguments_of(ir: &Ir, clone: Op) -> &'static [Attr] {
    clone.attr(ir, "poly.arguments").and_then(Attr::as_array).unwrap_or_default()
}

impl Translator<'_> {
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
        self.symbols.params(self.ir, definition).is_empty()
    }

    /// Whether an argument as it was written can stand for one as it was normalized.
    fn may_be(&self, spelled: Attr, actual: Attr) -> bool {
        if let Some((spelled, actual)) = spelled.as_type().zip(actual.as_type()) {
            return unify(spelled, actual);
        }
        let number = |attr| Constant::from_attr(attr, self.fields).map(|it| it.to_bigint());
        let field = Constant::from_attr(actual, self.fields).and_then(|it| self.fields.of(it.ty()));
        let normalized =
            number(spelled).map(|it| field.map_or(it.clone(), |field| field.reduce(&it)));
        is_map(spelled) || spelled == wildcard() || normalized == number(actual)
    }

    /// The position and the value of each map among a struct's arguments, from the next groups.
    pub(super) fn rolled_arguments(
        &mut self,
        ty: Type,
        groups: &mut slice::Iter<MapOperands>,
    ) -> Result<Vec<(usize, Word)>> {
        let spelled = StructType::of(ty).map(|it| it.arguments).unwrap_or_default();
        let rolled = spelled.iter().enumerate().filter(|(_, argument)| is_map(**argument));
        let values = rolled
            .zip(groups)
            .map(|((position, &map), operands)| Ok((position, self.apply_map_to(map, operands)?)));
        values.collect()
    }

    /// Whether these indices, given to the parameters at their positions, choose `clone`.
    pub(super) fn has_arguments(&mut self, clone: Op, values: &[(usize, Word)]) -> Result<Word> {
        let mut is_it = Word::flag(true);
        for &(position, mut value) in values {
            let Some(&argument) = arguments_of(self.ir, clone).get(position) else { continue };
            let ty = Constant::from_attr(argument, self.fields).map(|it| it.ty());
            let felt = ty.filter(|&ty| FeltType::of(ty).is_some());
            if let Some(felt) = felt {
                value = self.cast_to_felt(value, felt, Overflow::Wrap)?;
            }
            let argument = self.scalar(argument, felt.unwrap_or(Type::index()))?;
            let matches = self.d.compare(IntPredicate::Eq, value, argument);
            is_it = self.d.binary::<AndI>(is_it, matches);
        }
        Ok(is_it)
    }
}
