//! What the precise route leaves of complex numbers. Each is a struct of its two parts.

use weftc_complex as complex;
use weftc_core::{Attr, AttrKind, Builder, Op, Type, TypeKind, Values};
use weftc_llvm as llvm;

use crate::{arithmetic::constant, emit::EmitLlvm};

/// The largest global that is spelled out from one number whose parts differ.
const MAX_SPLAT_BYTES: u64 = 1 << 28;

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

/// The type and value of a global, with a last dimension for the parts if its numbers are complex.
pub(crate) fn as_parts(ty: Type, value: Option<Attr>) -> Option<(Type, Option<Attr>)> {
    let TypeKind::Complex(element) = *ty.element_or_self().kind() else { return Some((ty, value)) };
    let shape = [ty.memref_shape()?, &[Some(2)]].concat();
    let value = match value.map(Attr::kind) {
        Some(AttrKind::DenseElements { data, .. }) => {
            let (real, imaginary) = data.split_at(data.len() / 2);
            let is_splat = real.len() == element.bit_width()?.div_ceil(8) as usize;
            let data = if !is_splat {
                data.clone()
            } else if real == imaginary {
                real.to_vec()
            } else {
                let most = MAX_SPLAT_BYTES / data.len() as u64;
                data.repeat(ty.element_count().filter(|&count| count <= most)? as usize)
            };
            let tensor = TypeKind::Tensor { shape: shape.clone(), element, encoding: None };
            Some(Attr::dense(Type::new(tensor), data))
        }
        _ => value,
    };
    Some((Type::new(TypeKind::MemRef { shape, element, layout: None, space: None }), value))
}
