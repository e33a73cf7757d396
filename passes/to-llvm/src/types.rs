//! The LLVM type of each type.

use weftc_complex_lowering::defined_values;
use weftc_core::{Attr, Ir, Op, Program, Result, Signedness, Type, TypeKind};
use weftc_llvm::{ArrayType, StructType, ptr_type};

use crate::refusal;

/// What `index` becomes.
pub(crate) fn word() -> Type {
    Type::int(64)
}

fn convert(ty: Type) -> Option<Type> {
    match ty.kind() {
        TypeKind::Index => Some(word()),
        TypeKind::Integer { width: 1.., signedness: Signedness::Signless } => Some(ty),
        &TypeKind::Integer { width: width @ 1.., .. } => Some(Type::int(width)),
        TypeKind::Float(kind) => {
            matches!(kind.name(), "f16" | "bf16" | "f32" | "f64" | "f80" | "f128").then_some(ty)
        }
        TypeKind::Complex(part) => Some(StructType::literal(&[convert(*part)?; 2])),
        TypeKind::Vector { shape, element, .. } if shape.len() == 1 => {
            Some(ty.with_element(convert(*element)?))
        }
        TypeKind::Function { inputs, results } => {
            inputs.iter().chain(results).all(|&ty| convert(ty).is_some()).then(ptr_type)
        }
        TypeKind::MemRef { shape, element, layout: None, space: None } => {
            convert(*element)?;
            let mut extents = shape.iter().flatten();
            extents.try_fold(1i64, |count, &extent| count.checked_mul(extent.max(1) as i64))?;
            Some(StructType::literal(&descriptor_fields(shape.len())))
        }
        TypeKind::Dialect { def, .. } if def.name.starts_with("llvm.") => Some(ty),
        _ => None,
    }
}

/// The allocated pointer, the aligned pointer, the offset, the sizes and the strides.
fn descriptor_fields(rank: usize) -> Vec<Type> {
    let mut fields = vec![ptr_type(), ptr_type(), word()];
    if rank > 0 {
        fields.extend([ArrayType::get(rank as u64, word()); 2]);
    }
    fields
}

/// The LLVM type of a type that has passed [`check`].
pub(crate) fn lowered(ty: Type) -> Type {
    convert(ty).expect("the type has been checked")
}

/// Refuses an op that has to do with a type that LLVM lacks.
pub(crate) fn check(ir: &Ir, op: Op) -> Result<()> {
    let values = op.operands(ir).into_iter().chain(defined_values(ir, op));
    let stated = ["function_type", "type"].map(|key| op.attr(ir, key).and_then(Attr::as_type));
    let stated = stated.into_iter().flatten().flat_map(|ty| match ty.signature() {
        Some((inputs, results)) => [inputs, results].concat(),
        None => vec![ty],
    });
    let mut types = values.map(|value| value.ty(ir)).chain(stated);
    match types.find(|&ty| convert(ty).is_none()) {
        Some(ty) => Err(refusal(ir, op, &format!(": the type {ty} is not covered"))),
        None => Ok(()),
    }
}

/// Gives every value its LLVM type.
pub(crate) fn retype(program: &mut Program) -> Result<()> {
    let ir = &mut program.ir;
    for op in program.module.descendants(ir) {
        for value in defined_values(ir, op) {
            match convert(value.ty(ir)) {
                Some(ty) if ty != value.ty(ir) => value.set_type(ir, ty),
                Some(_) => {}
                None => check(ir, op)?,
            }
        }
    }
    Ok(())
}
