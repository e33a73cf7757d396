//! Struct types whose affine arguments make them stand for a family.

use smallvec::SmallVec;
use weftc_core::{Attr, Diagnostic, Loc, Result, Type};
use weftc_llzk::{AffineMap, StructType};

use super::shape::is_map;

/// The inputs of a map, or the results of a type's maps.
pub(super) type Integers = SmallVec<[i64; 2]>;

pub(super) struct Rolled {
    pub(super) ty: Type,
    component: StructType<'static>,
    /// Each affine argument, parsed if it has one result.
    maps: Vec<(Attr, Option<AffineMap>)>,
}

pub(super) fn is_rolled(ty: Type) -> bool {
    StructType::of(ty).is_some_and(|ty| ty.arguments.iter().any(|&argument| is_map(argument)))
}

impl Rolled {
    pub(super) fn of(ty: Type) -> Option<Self> {
        let component = StructType::of(ty)?;
        let maps = component.arguments.iter().copied().filter(|&argument| is_map(argument));
        let maps: Vec<_> = maps.map(|map| (map, AffineMap::of(map))).collect();
        (!maps.is_empty()).then_some(Self { ty, component, maps })
    }

    pub(super) fn map_count(&self) -> usize {
        self.maps.len()
    }

    /// Fails unless each map takes the indices of an array of this rank.
    pub(super) fn expect_inputs(&self, rank: usize, loc: Loc) -> Result<()> {
        for (attr, map) in &self.maps {
            let inputs = map.as_ref().map_or(rank, |map| map.dimensions + map.symbols);
            if inputs != rank {
                let message = format!(
                    "an affine struct argument needs one input per array dimension, but {attr} takes {inputs} and the array has {rank}"
                );
                let help = "give the map the indices of the element, and nothing else";
                return Err(Diagnostic::error(loc, message).with_help(help));
            }
        }
        Ok(())
    }

    /// The value of the map at `position`. An error has no place yet.
    pub(super) fn evaluate(&self, position: usize, inputs: &[i64]) -> Result<i64> {
        let (attr, map) = &self.maps[position];
        let Some(map) = map else {
            let message = format!("the affine struct argument {attr} must have exactly one result");
            return Err(
                Diagnostic::error(Loc::Unknown, message).with_help("use one map for each argument")
            );
        };
        map.evaluate(inputs).map_err(|cause| {
            let message =
                format!("the affine struct argument {attr} is poison at {inputs:?}: {cause}");
            Diagnostic::error(Loc::Unknown, message)
                .with_help("change the map, so that it has a value wherever it is used")
        })
    }

    /// The member of the family whose maps have these values.
    pub(super) fn instance(&self, values: &[i64]) -> Type {
        let mut values = values.iter().map(|&value| Attr::int(value, Type::index()));
        let argument = |&old: &Attr| if is_map(old) { values.next().unwrap_or(old) } else { old };
        let arguments: Vec<_> = self.component.arguments.iter().map(argument).collect();
        StructType { arguments: &arguments, ..self.component }.ty()
    }
}
