//! `#complex.number<:f32 1.0, 2.0> : complex<f32>`, whose two parameters are floats.

use weftc_core::{
    Attr, AttrDef, AttrKind, Param, Result, inventory,
    text::{Parser, Printer},
};

use crate::complex_type;

const NAME: &str = "complex.number";

inventory::submit!(&AttrDef { parse: Some(parse), print: Some(print), ..AttrDef::named(NAME) });

fn parse(p: &mut Parser) -> Result<Attr> {
    p.expect("<")?;
    p.expect(":")?;
    let part = p.ty()?;
    if part.float_kind().is_none() {
        return Err(p.error(format!("the parts of `#{NAME}` must be floats, but are {part}")));
    }
    let real = p.number_of(part)?;
    p.expect(",")?;
    let imaginary = p.number_of(part)?;
    p.expect(">")?;
    if p.eat(":") && p.ty()? != complex_type(part) {
        return Err(p.error(format!("the type of this `#{NAME}` must be complex<{part}>")));
    }
    let params = [real, imaginary].map(|value| Param { key: None, value }).into();
    Ok(Attr::new(AttrKind::Dialect { name: NAME.into(), params }))
}

fn print(p: &mut Printer, parts: &[Param]) {
    let part = parts[0].value.value_type().expect("the parts are floats");
    p.str("<:").ty(part).str(" ").separated(parts, |p, part| p.untyped_attr(part.value));
    p.str("> : ").ty(complex_type(part));
}
