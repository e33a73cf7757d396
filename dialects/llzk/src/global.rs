//! Global values.

use weftc_core::{
    Attr, Effect, Op, Result, Type,
    declare::{
        Syntax,
        constraints::{ANY, ANY_ATTR, SYMBOL_NAME_ATTR, TYPE_ATTR, UNIT_ATTR},
    },
    op,
    text::{OpParser, OpPrinter, OpState, Parser, Printer},
};

use crate::{
    ArrayType, COPY_OUT, FeltType, felt,
    syntax::{PATH_ATTR, print_other_attrs},
    types::{parse_argument, print_argument},
};

const HEAD: &str = "(`const` $constant^)? $sym_name `:` $type";

op! {
    /// A global of a circuit.
    pub Def = "global.def" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            is_constant = "constant": Optional(UNIT_ATTR),
            ty = "type": One(TYPE_ATTR),
            initial_value = "initial_value": Optional(ANY_ATTR),
        }
        traits: SYMBOL,
        syntax: Syntax::Custom { parse: parse_def, print: print_def },
        verify_symbols: crate::verify::verify_if_last,
    }

    /// Reads a global.
    pub Read = "global.read" {
        results { result: One(ANY) }
        attrs { name = "name_ref": One(PATH_ATTR), is_constant = "constant": Optional(UNIT_ATTR) }
        effect: COPY_OUT,
        syntax: Syntax::Format("(`const` $constant^)? $name_ref `:` type($result) attr-dict"),
    }

    /// Writes a global that is not constant.
    pub Write = "global.write" {
        operands { value: One(ANY) }
        attrs { name = "name_ref": One(PATH_ATTR) }
        effect: Effect::Write,
        syntax: Syntax::Format("$name_ref `=` $value `:` type($value) attr-dict"),
    }
}

/// The type of each number in the value of a global of type `ty`.
fn element(ty: Option<Attr>) -> Type {
    let ty = ty.and_then(Attr::as_type).unwrap_or_else(Type::index);
    ArrayType::of(ty).map_or(ty, |array| array.element)
}

fn parse_def<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, HEAD)?;
    if p.eat("=") {
        let element = element(op.get("type"));
        let value = match p.peek("[") {
            true => Attr::array(p.list("[", "]", |p| parse_element(p, element))?),
            false => parse_element(p, element)?,
        };
        op.attr("initial_value", value);
    }
    p.attr_dict(op)
}

fn parse_element(p: &mut Parser, ty: Type) -> Result<Attr> {
    if FeltType::of(ty).is_none() || !p.peek_number() {
        return parse_argument(p);
    }
    let (value, stated) = felt::parse_literal(p)?;
    Ok(felt::constant(value, stated.filter(|&ty| FeltType::of(ty).is_some()).unwrap_or(ty)))
}

fn print_def(p: &mut OpPrinter, op: Op) {
    let element = element(op.attr(p.ir, "type"));
    p.format(op, HEAD);
    if let Some(value) = op.attr(p.ir, "initial_value") {
        let p: &mut Printer = p.str(" = ");
        match value.as_array() {
            Some(items) => {
                p.str("[").separated(items, |p, &item| print_element(p, item, element)).str("]")
            }
            None => print_element(p, value, element),
        };
    }
    print_other_attrs(p, op);
}

fn print_element(p: &mut Printer, value: Attr, element: Type) -> &mut Printer {
    match felt::constant_of(value) {
        Some((number, ty)) if ty == element => p.display(number),
        _ => print_argument(p, value),
    }
}
