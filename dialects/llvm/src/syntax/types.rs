//! Types. Inside one, the dialect's other types go without their `!llvm.`.

use weftc_core::{
    Diagnostic, Result, Type, TypeKind,
    text::{Parser, Printer},
};

use crate::{
    ArrayType, FunctionType, StructType, address_space, constraints::is_value_type, is_void,
    ptr_type_in, void_type,
};

fn inner(p: &mut Parser, accepts: fn(Type) -> bool) -> Result<Type> {
    let (loc, ty) = (p.loc(), p.ty_within("llvm")?);
    accepts(ty)
        .then_some(ty)
        .ok_or_else(|| Diagnostic::error(loc, format!("an LLVM type cannot hold {ty}")))
}

fn member(p: &mut Parser) -> Result<Type> {
    inner(p, is_value_type)
}

fn print_members(p: &mut Printer, types: impl Iterator<Item = Type>) -> &mut Printer {
    p.str("(").separated(types, |p, ty| p.ty_within("llvm", ty))
}

fn bracketed(p: &mut Parser, body: fn(&mut Parser) -> Result<Type>) -> Result<Type> {
    p.expect("<")?;
    let ty = body(p)?;
    p.expect(">").map(|()| ty)
}

pub(crate) fn parse_pointer(p: &mut Parser) -> Result<Type> {
    if p.peek("<") { bracketed(p, |p| p.integer().map(ptr_type_in)) } else { Ok(ptr_type_in(0)) }
}

pub(crate) fn print_pointer(p: &mut Printer, ty: Type) {
    if let Some(space @ 1..) = address_space(ty) {
        p.str("<").display(space).str(">");
    }
}

pub(crate) fn parse_array(p: &mut Parser) -> Result<Type> {
    bracketed(p, |p| Ok(ArrayType::get(p.dimension()?, member(p)?)))
}

pub(crate) fn print_array(p: &mut Printer, ty: Type) {
    if let Some(array) = ArrayType::of(ty) {
        p.str("<").display(array.length).str(" x ").ty_within("llvm", array.element).str(">");
    }
}

/// `!llvm.vec<? x 4 x ptr>`, an older spelling of the builtin vector.
pub(crate) fn parse_vector(p: &mut Parser) -> Result<Type> {
    bracketed(p, |p| {
        let is_scalable = p.eat("?");
        if is_scalable {
            p.expect("x")?;
        }
        let shape = vec![p.dimension()?];
        if shape == [0] {
            return Err(p.error("a vector's dimensions must be positive"));
        }
        Ok(Type::new(TypeKind::Vector { shape, scalable: vec![is_scalable], element: member(p)? }))
    })
}

pub(crate) fn parse_struct(p: &mut Parser) -> Result<Type> {
    bracketed(p, |p| {
        let name = p.peek("\"").then(|| p.string()).transpose()?;
        if let Some(name) = &name {
            p.expect(",")?;
            if p.eat("opaque") {
                return Ok(StructType::opaque(name));
            }
        }
        Ok(StructType::get(name.as_deref(), p.eat("packed"), &p.list("(", ")", member)?))
    })
}

pub(crate) fn print_struct(p: &mut Printer, ty: Type) {
    let Some(structure) = StructType::of(ty) else { return };
    p.str("<");
    if let Some(name) = structure.name {
        p.string(name).str(", ");
    }
    match structure.is_opaque() {
        true => p.str("opaque>"),
        false => print_members(
            p.str(if structure.is_packed { "packed " } else { "" }),
            structure.fields(),
        )
        .str(")>"),
    };
}

pub(crate) fn parse_function(p: &mut Parser) -> Result<Type> {
    bracketed(p, |p| {
        let result = inner(p, |ty| is_void(ty) || is_value_type(ty))?;
        let (mut parameters, mut is_variadic) = (Vec::new(), false);
        p.list("(", ")", |p| {
            if is_variadic {
                return Err(p.error("`...` must come last"));
            }
            is_variadic = p.eat("...");
            parameters.extend((!is_variadic).then(|| member(p)).transpose()?);
            Ok(())
        })?;
        Ok(FunctionType::get(Some(result), &parameters, is_variadic))
    })
}

pub(crate) fn print_function(p: &mut Printer, ty: Type) {
    let Some(function) = FunctionType::of(ty) else { return };
    p.str("<").ty_within("llvm", function.result.unwrap_or_else(void_type)).str(" ");
    print_members(p, function.parameters()).str(
        match (function.is_variadic, function.parameters().len()) {
            (false, _) => ")>",
            (true, 0) => "...)>",
            (true, _) => ", ...)>",
        },
    );
}
