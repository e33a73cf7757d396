//! Parts of structs, arrays and vectors.

use weftc_core::{Attr, Diagnostic, Effect, Ir, Op, Result, Type, TypeKind, op};

use super::{operand_type, require, require_result};
use crate::{constraints::*, member_type, syntax};

op! {
    /// Takes a member out of a struct or array.
    pub ExtractValue = "llvm.extractvalue" {
        operands { container: One(AGGREGATE) }
        results { res: One(VALUE) }
        attrs { position = "position": One(I64_ARRAY_ATTR) }
        effect: Effect::Pure,
        syntax: syntax::value::EXTRACT_VALUE,
        verify: |op, ir| require_result(op, ir, selected_member(op, ir)?),
    }

    /// A struct or array with one member replaced.
    pub InsertValue = "llvm.insertvalue" {
        operands { container: One(AGGREGATE), value: One(VALUE) }
        results { res: One(AGGREGATE) }
        attrs { position = "position": One(I64_ARRAY_ATTR) }
        effect: Effect::Pure,
        syntax: syntax::value::INSERT_VALUE,
        verify: verify_insertion,
        type_rules: &[TypeRule::same("res", "container")],
    }

    /// Takes a lane out of a vector.
    pub ExtractElement = "llvm.extractelement" {
        operands { vector: One(VECTOR), position: One(INT) }
        results { res: One(VALUE) }
        effect: Effect::Pure,
        syntax: Format("$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"),
        type_rules: &[TypeRule::derived("res", "vector", lane)],
    }

    /// A vector with one lane replaced.
    pub InsertElement = "llvm.insertelement" {
        operands { vector: One(VECTOR), value: One(VALUE), position: One(INT) }
        results { res: One(VECTOR) }
        effect: Effect::Pure,
        syntax: Format("$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"),
        type_rules: &[TypeRule::derived("value", "vector", lane), TypeRule::same("res", "vector")],
    }

    /// Picks lanes from two vectors. -1 in the mask gives poison.
    pub ShuffleVector = "llvm.shufflevector" {
        operands { v1: One(VECTOR), v2: One(VECTOR) }
        results { res: One(VECTOR) }
        attrs { mask = "mask": One(I32_ARRAY_ATTR) }
        traits: SAME_OPERAND_TYPES,
        effect: Effect::Pure,
        syntax: syntax::value::SHUFFLE,
        verify: verify_shuffle,
    }
}

impl ShuffleVector {
    /// The type of `lanes` lanes from vectors of type `source`.
    pub fn result_type(source: Type, lanes: usize) -> Option<Type> {
        let TypeKind::Vector { scalable, element, .. } = source.kind() else { return None };
        let (shape, scalable) = (vec![lanes as u64], vec![*scalable.first()?]);
        (lanes > 0).then(|| Type::new(TypeKind::Vector { shape, scalable, element: *element }))
    }
}

fn selected_member(op: Op, ir: &Ir) -> Result<Type> {
    let ty = operand_type(op, ir, 0);
    let position = op.attr(ir, "position").and_then(Attr::as_int_array).unwrap_or_default();
    require!(op, ir, !position.is_empty(), "needs a position of at least one index");
    member_type(ty, position).ok_or_else(|| {
        Diagnostic::error(op.loc(ir), format!("position {position:?} is out of bounds in {ty}"))
    })
}

fn verify_insertion(op: Op, ir: &Ir) -> Result<()> {
    let (value, member) = (operand_type(op, ir, 1), selected_member(op, ir)?);
    require!(op, ir, value == member, "cannot insert {value} in place of {member}");
    Ok(())
}

fn verify_shuffle(op: Op, ir: &Ir) -> Result<()> {
    let mask = ShuffleVector(op).mask(ir).as_int_array().unwrap_or_default();
    let source = operand_type(op, ir, 0);
    let lanes = 2 * i128::from(source.element_count().unwrap_or(0));
    for &lane in mask {
        require!(op, ir, i128::from(lane) < lanes, "picks lane {lane} of only {lanes}");
    }
    let expected = ShuffleVector::result_type(source, mask.len());
    require!(op, ir, expected.is_some(), "needs a mask of at least one lane");
    expected.map_or(Ok(()), |expected| require_result(op, ir, expected))
}
