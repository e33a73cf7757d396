//! The dialect's types.

use weftc_core::{
    Attr, Diagnostic, FloatKind, Result, Type, TypeDef, TypeKind, inventory,
    text::{Parser, Printer},
};

static COMPLEX: TypeDef = TypeDef {
    parse: Some(parse_complex),
    print: Some(print_complex),
    ..TypeDef::named("fir.complex")
};
static REFERENCE: TypeDef = TypeDef { parse: Some(parse_reference), ..TypeDef::named("fir.ref") };
static SCOPE: TypeDef = TypeDef::named("fir.dscope");

inventory::submit!(&COMPLEX);
inventory::submit!(&REFERENCE);
inventory::submit!(&SCOPE);

/// The type of each part of a `!fir.complex<kind>` or a `complex<T>`.
pub fn complex_part(ty: Type) -> Option<Type> {
    weftc_complex::part_type(ty).or_else(|| ty.params_of(&COMPLEX)?.first()?.as_type())
}

/// The `T` of a `!fir.ref<T>`.
pub fn pointee(ty: Type) -> Option<Type> {
    ty.params_of(&REFERENCE)?.first()?.as_type()
}

pub(crate) fn reference_to(pointee: Type) -> Type {
    Type::new(TypeKind::Dialect { def: &REFERENCE, params: vec![Attr::ty(pointee)] })
}

pub(crate) fn is_scope(ty: Type) -> bool {
    ty.params_of(&SCOPE).is_some()
}

fn parse_complex(p: &mut Parser) -> Result<Type> {
    p.expect("<")?;
    let loc = p.loc();
    let part = match p.integer::<u32>()? {
        4 => FloatKind::F32,
        8 => FloatKind::F64,
        kind => {
            let message = format!("`!fir.complex<{kind}>` is not covered");
            return Err(Diagnostic::error(loc, message).with_help("the kinds are 4 and 8"));
        }
    };
    p.expect(">")?;
    Ok(Type::new(TypeKind::Dialect { def: &COMPLEX, params: vec![Attr::ty(Type::float(part))] }))
}

fn print_complex(p: &mut Printer, ty: Type) {
    let bytes = complex_part(ty).and_then(Type::float_kind).map_or(0, |kind| kind.width() / 8);
    p.str("<").display(bytes).str(">");
}

fn parse_reference(p: &mut Parser) -> Result<Type> {
    p.expect("<")?;
    let pointee = p.ty()?;
    if p.eat(",") {
        return Err(match p.peek("volatile") {
            true => p.error("a `volatile` `!fir.ref` is not covered"),
            false => p.expected("`volatile`"),
        });
    }
    p.expect(">").map(|()| reference_to(pointee))
}
