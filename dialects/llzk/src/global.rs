//! Global values.

use weftc_core::{
    Attr, Effect, Ir, Op, Result, Type,
    declare::{
        Syntax,
        constraints::{ANY, ANY_ATTR, SYMBOL_NAME_ATTR, TYPE_ATTR, UNIT_ATTR},
    },
    fail, op,
    text::{OpParser, OpPrinter, OpState, Parser, Printer},
};

use crate::{
    ArrayType, COPY_OUT, FeltType, felt,
    syntax::{PATH_ATTR, print_other_attrs},
    types::{parse_argument, print_argument},
    unify,
};

const HEAD: &str = "(`const` $constant^)? $sym_name `:` $type";
/// How deep the lists of an initial value may nest.
const MAX_NESTING: usize = 64;

op! {
    /// A global of a circuit. The value of an array lists its elements in row-major order.
    pub Def = "global.def" {
        attrs {
            name = "sym_name": One(SYMBOL_NAME_ATTR),
            is_constant = "constant": Optional(UNIT_ATTR),
            ty = "type": One(TYPE_ATTR),
            initial_value = "initial_value": Optional(ANY_ATTR),
        }
        traits: SYMBOL,
        syntax: Syntax::Custom { parse: parse_def, print: print_def },
        verify: verify_def,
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
        let (is_list, mut items) = (p.peek("["), Vec::new());
        parse_elements(p, element, MAX_NESTING, &mut items)?;
        let value = if is_list { Attr::array(items) } else { items[0] };
        op.attr("initial_value", value);
    }
    p.attr_dict(op)
}

/// Takes an element, or a list of them that may have a list for each row.
fn parse_elements(p: &mut Parser, ty: Type, levels: usize, items: &mut Vec<Attr>) -> Result<()> {
    if levels > 0 && p.peek("[") {
        return p.list("[", "]", |p| parse_elements(p, ty, levels - 1, items)).map(drop);
    }
    parse_element(p, ty).map(|item| items.push(item))
}

fn parse_element(p: &mut Parser, ty: Type) -> Result<Attr> {
    if FeltType::of(ty).is_none() || !p.peek_number() {
        return parse_argument(p);
    }
    let (value, stated) = felt::parse_literal(p)?;
    Ok(felt::constant(value, stated.filter(|&ty| FeltType::of(ty).is_some()).unwrap_or(ty)))
}

fn verify_def(op: Op, ir: &Ir) -> Result<()> {
    let (declared, value) = (op.attr(ir, "type"), op.attr(ir, "initial_value"));
    let Some((ty, value)) = declared.and_then(Attr::as_type).zip(value) else { return Ok(()) };
    let items = match (ArrayType::of(ty), value.as_array()) {
        (Some(array), Some(items)) => {
            let count = items.len() as u64;
            if array.size().is_some_and(|size| size != count) {
                fail!(op.loc(ir), "{count} elements do not fill {ty}");
            }
            items
        }
        (Some(_), None) => fail!(op.loc(ir), "the value of {ty} must be a list"),
        (None, _) => &[value],
    };
    let element = element(declared);
    match items.iter().find(|&&item| !fits(item, element)) {
        Some(item) => fail!(op.loc(ir), "{item} is no value of type {element}"),
        None => Ok(()),
    }
}

fn fits(item: Attr, ty: Type) -> bool {
    match (felt::constant_of(item), item.as_int(), ty.scalar()) {
        (Some((_, own)), ..) => unify(own, ty),
        (_, Some(number), Some(scalar)) if !scalar.is_float() => {
            // It may be written signed or unsigned.
            (-(1 << (scalar.width() - 1))..1 << scalar.width()).contains(&number)
        }
        (_, number, _) => number.is_some() && FeltType::of(ty).is_some(),
    }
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
