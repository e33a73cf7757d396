//! The one spelling of an argument for a typed parameter.

use weftc_core::{Attr, Diagnostic, Ir, Loc, Op, Result, Type};
use weftc_llzk::{Constant, FeltType, Fields, felt, poly, type_variable};

use super::types::parts;

/// Recursion through a type argument can double it at each level, so the count of instances is no bound.
const MAX_LEVELS: usize = 64;
const MAX_PARTS: usize = 10_000;

/// `argument` as `param` takes it. The error has no place.
pub(super) fn normalize(ir: &Ir, fields: &Fields, param: Op, argument: Attr) -> Result<Attr> {
    let refuse = |message| Err(Diagnostic::error(Loc::Unknown, message));
    let name = || Attr::symbol(param.symbol_name(ir).expect("a param is a symbol"));
    if !fits(argument, MAX_LEVELS, &mut { MAX_PARTS }) {
        let limit = format!("{MAX_LEVELS} levels or {MAX_PARTS} parts");
        return refuse(format!("the argument for `{}` exceeds the limit of {limit}", name()));
    }
    let declared = param.cast::<poly::Param>(ir).and_then(|param| param.ty(ir)?.as_type());
    let Some(ty) = declared else { return Ok(argument) };
    convert(argument, ty, fields).or_else(|cause| {
        refuse(format!("the parameter `{} : {ty}` cannot take {argument}: {cause}", name()))
    })
}

fn fits(argument: Attr, levels: usize, budget: &mut usize) -> bool {
    if levels == 0 || *budget == 0 {
        return false;
    }
    *budget -= 1;
    argument.as_type().is_none_or(|ty| parts(ty).iter().all(|&part| fits(part, levels - 1, budget)))
}

fn convert(argument: Attr, ty: Type, fields: &Fields) -> Result<Attr, &'static str> {
    match (type_variable(ty), argument.as_type()) {
        (Some(_), Some(_)) => return Ok(argument),
        (Some(_), None) => return Err("it is no type"),
        (None, Some(_)) => return Err("it is a type"),
        (None, None) => {}
    }
    let constant = match felt::constant_of(argument) {
        // It adopts the parameter's field, so no other may reduce it first.
        Some((number, ty)) if ty == FeltType::default().ty() => {
            Constant::Felt { value: number.clone().into(), ty }
        }
        _ => Constant::from_attr(argument, fields).ok_or("it is no number")?,
    };
    if FeltType::of(ty).is_some() {
        return to_felt(&constant, ty, fields);
    }
    match i64::try_from(constant.to_bigint()).ok() {
        Some(bit @ (0 | 1)) => Ok(Attr::int(bit, ty)),
        _ if ty == Type::bool() => Err("it is neither 0 nor 1"),
        Some(number) => Ok(Attr::int(number, ty)),
        None => Err("it does not fit in 63 bits"),
    }
}

fn to_felt(constant: &Constant, declared: Type, fields: &Fields) -> Result<Attr, &'static str> {
    let field_of = |ty| FeltType::of(ty).and_then(|felt| felt.field);
    let ty = match (field_of(constant.ty()), field_of(declared)) {
        (Some(own), Some(wanted)) if own != wanted => return Err("it belongs to another field"),
        (Some(_), _) => constant.ty(),
        (None, _) => declared,
    };
    let number = constant.to_bigint();
    match fields.of(ty) {
        Some(field) => Ok(felt::constant(field.reduce(&number), ty)),
        None if number < 0.into() => Err("it is negative, and there is no prime to reduce it by"),
        None => Ok(felt::constant(number, ty)),
    }
}
