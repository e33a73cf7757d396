//! What the precise route leaves of complex numbers. Each is a struct of its two parts.

use weftc_complex as complex;
use weftc_core::{Attr, AttrKind, Builder, Op, Type, TypeKind, Values};
use weftc_llvm as llvm;

use crate::{arithmetic::constant, emit::EmitLlvm};

pub(crate) fn lower(b: &mut Builder, op: Op) -> Option<Values> {
    if op.is::<complex::Re>(b.ir) || op.is::<complex::Im>(b.ir) {
        let (whole, index) = (op.operand(b.ir, 0), op.is::<complex::Im>(b.ir).into());
        return Some([b.extract(whole, &[index])][..].into());
    }
    let ty = op.result(b.ir, 0).ty(b.ir);
    let parts = match op.cast::<complex::Constant>(b.ir) {
        Some(number) => {
            let (parts, ty) = (number.value(b.ir).as_array()?, llvm::member_type(ty, &[0])?);
            let part =
                |&part| Some(llvm::Constant::build().attr("value", constant(part)?).result(ty));
            parts.iter().map(|it| Some(b.value(part(it)?))).collect::<Option<_>>()?
        }
        None => op.cast::<complex::Create>(b.ir)?.operands(b.ir),
    };
    Some([b.assemble(ty, (0..).map(|index| vec![index]).zip(parts))][..].into())
}

/// The type and value of a global of complex numbers, as one with a last dimension for the parts.
pub(crate) fn as_parts(ty: Type, value: Option<Attr>) -> Option<(Type, Option<Attr>)> {
    let TypeKind::Complex(element) = *ty.element_or_self().kind() else { return None };
    let shape = [ty.memref_shape()?, &[Some(2)]].concat();
    let value = match value.map(Attr::kind) {
        Some(AttrKind::DenseElements { data, .. }) => {
            // A splat holds one number, whose parts may differ.
            let count = usize::try_from(ty.element_count()?).ok()?;
            let is_splat = data.len() as u32 * 8 == 2 * element.bit_width()?;
            let data = data.repeat(if is_splat { count } else { 1 });
            let tensor = TypeKind::Tensor { shape: shape.clone(), element, encoding: None };
            Some(Attr::dense(Type::new(tensor), data))
        }
        _ => value,
    };
    Some((Type::new(TypeKind::MemRef { shape, element, layout: None, space: None }), value))
}
