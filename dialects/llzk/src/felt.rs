//! Arithmetic in a prime field. [`Field`](crate::Field) defines the results.

use num_bigint::BigInt;
use weftc_core::{
    Attr, AttrDef, AttrKind, Effect, Op, Param, Result, Type,
    declare::{AttrConstraint, Syntax, TypeRule},
    fail, inventory, op,
    text::{OpPrinter, Parser, Printer},
};

use crate::{
    FieldOp,
    syntax::{self, typed},
    types::{FELT, FeltType, parse_within},
    unify::verify_pair,
};

static CONSTANT: AttrDef =
    AttrDef { parse: Some(parse_attr), print: Some(print_attr), ..AttrDef::named("felt") };
static FIELD: AttrDef =
    AttrDef { parse: Some(parse_field), print: Some(print_field), ..AttrDef::named("felt.field") };
inventory::submit!(&CONSTANT);
inventory::submit!(&FIELD);

const CONSTANT_ATTR: AttrConstraint =
    AttrConstraint::new("a felt constant", |attr| constant_of(attr).is_some());
/// The width in which a literal is read.
const LITERAL_BITS: u32 = 4096;

/// `#felt<const value : ty>`.
pub fn constant(value: BigInt, ty: Type) -> Attr {
    numbered(&CONSTANT, value, Attr::ty(ty))
}

/// The value of a felt constant as it was written, and its type.
pub fn constant_of(attr: Attr) -> Option<(&'static BigInt, Type)> {
    let (value, ty) = parts(params_of(attr, &CONSTANT)?)?;
    Some((value, ty.as_type()?))
}

/// The name and the prime in a `#felt.field`.
pub(crate) fn declaration_of(attr: Attr) -> Option<(&'static str, &'static BigInt)> {
    let (prime, name) = parts(params_of(attr, &FIELD)?)?;
    Some((name.as_str()?, prime))
}

/// Both attributes hold a number, and one thing about it.
fn numbered(def: &AttrDef, value: BigInt, about: Attr) -> Attr {
    let value = Attr::new(AttrKind::WideInteger { value, ty: Type::int(LITERAL_BITS) });
    let params = [value, about].map(|value| Param { key: None, value }).to_vec();
    Attr::new(AttrKind::Dialect { name: def.name.into(), params })
}

fn params_of(attr: Attr, def: &AttrDef) -> Option<&'static [Param]> {
    match attr.kind() {
        AttrKind::Dialect { name, params } if name.as_str() == def.name => Some(params),
        _ => None,
    }
}

fn parts(params: &[Param]) -> Option<(&'static BigInt, Attr)> {
    let AttrKind::WideInteger { value, .. } = params.first()?.value.kind() else { return None };
    Some((value, params.get(1)?.value))
}

fn parse_number(p: &mut Parser) -> Result<BigInt> {
    match p.number_of(Type::int(LITERAL_BITS))?.kind() {
        AttrKind::Integer { value, .. } => Ok(BigInt::from(*value)),
        AttrKind::WideInteger { value, .. } => Ok(value.clone()),
        _ => Err(p.expected("an integer")),
    }
}

pub(crate) fn parse_field_name(p: &mut Parser) -> Result<String> {
    let loc = p.loc();
    String::from_utf8(p.string()?).or_else(|_| fail!(loc, "the name of a field must be UTF-8"))
}

fn parse_field(p: &mut Parser) -> Result<Attr> {
    p.expect("<")?;
    let name = Attr::string(parse_field_name(p)?);
    p.expect(",")?;
    let prime = parse_number(p)?;
    if p.eat(":") {
        p.ty()?;
    }
    p.expect(">").map(|()| numbered(&FIELD, prime, name))
}

fn print_field(p: &mut Printer, params: &[Param]) {
    let Some((prime, name)) = parts(params) else { return };
    p.str("<").attr(name).str(", ").display(prime).str(">");
}

/// Takes a number, and its type if it states one.
pub(crate) fn parse_literal(p: &mut Parser) -> Result<(BigInt, Option<Type>)> {
    let value = parse_number(p)?;
    let mut ty = None;
    if p.peek("<") {
        ty = Some(parse_within(p, "felt")?);
    }
    if p.eat(":") {
        ty = Some(parse_within(p, "felt")?);
    }
    Ok((value, ty))
}

fn parse_attr(p: &mut Parser) -> Result<Attr> {
    p.expect("<")?;
    p.expect("const")?;
    let (value, ty) = parse_literal(p)?;
    p.expect(">")?;
    let ty = if p.eat(":") { Some(p.ty()?) } else { ty };
    Ok(constant(value, ty.unwrap_or(FeltType::default().ty())))
}

fn print_literal(p: &mut Printer, value: &BigInt, ty: Type) {
    p.display(value);
    if let Some(field) = FeltType::of(ty).and_then(|ty| ty.field) {
        p.str(" : <").string(field).str(">");
    }
}

fn print_attr(p: &mut Printer, params: &[Param]) {
    let Some((value, ty)) = parts(params).and_then(|(value, ty)| Some((value, ty.as_type()?)))
    else {
        return;
    };
    print_literal(p.str("<const "), value, ty);
    p.str(">");
}

fn print_const(p: &mut OpPrinter, op: Op) {
    let ir = p.ir;
    let Some((value, _)) = op.attr(ir, "value").and_then(constant_of) else { return };
    print_literal(p.str(" "), value, op.result(ir, 0).ty(ir));
    syntax::print_other_attrs(p, op);
}

op! {
    /// A field element.
    pub Const = "felt.const" {
        results { result: One(weftc_core::declare::TypeConstraint::new("a felt", |ty| FeltType::of(ty).is_some())) }
        attrs { value = "value": One(CONSTANT_ATTR) }
        traits: CONSTANT,
        effect: Effect::Pure,
        syntax: Syntax::Custom {
            parse: |p, op| {
                let (value, ty) = parse_literal(p)?;
                let ty = ty.unwrap_or(FeltType::default().ty());
                op.attr("value", constant(value, ty));
                op.types("result", [ty]);
                p.attr_dict(op)
            },
            print: print_const,
        },
    }
}

macro_rules! arithmetic {
    (binary { $(#[doc = $doc:literal] $binary:ident = $name:literal,)* }
     unary { $(#[doc = $unary_doc:literal] $unary:ident = $unary_name:literal,)* }) => {
        op! {
            $(#[doc = $doc] pub $binary = $name {
                operands { lhs: One(FELT), rhs: One(FELT) }
                results { result: One(FELT) }
                effect: FieldOp::$binary.effect(),
                syntax: typed!("$lhs `,` $rhs", "lhs", "rhs"),
                verify: verify_pair,
                type_rules: &[TypeRule::same("result", "lhs")],
            })*
            $(#[doc = $unary_doc] pub $unary = $unary_name {
                operands { input: One(FELT) }
                results { result: One(FELT) }
                traits: SAME_TYPE,
                effect: FieldOp::$unary.effect(),
                syntax: typed!("$input", "input"),
            })*
        }

        impl FieldOp {
            /// The arithmetic of a `felt` op.
            pub fn of(op: Op, ir: &weftc_core::Ir) -> Option<Self> {
                match op.def(ir).name {
                    $($name => Some(Self::$binary),)*
                    $($unary_name => Some(Self::$unary),)*
                    _ => None,
                }
            }
        }
    };
}

arithmetic! {
  binary {
    /// The sum.
    Add = "felt.add",
    /// The difference.
    Sub = "felt.sub",
    /// The product.
    Mul = "felt.mul",
    /// The product with the divisor's inverse.
    Div = "felt.div",
    /// The power.
    Pow = "felt.pow",
    /// The integer quotient.
    UIntDiv = "felt.uintdiv",
    /// The integer remainder.
    UMod = "felt.umod",
    /// The quotient of the signed readings, toward zero.
    SIntDiv = "felt.sintdiv",
    /// The remainder of the signed readings.
    SMod = "felt.smod",
    /// Bitwise and.
    BitAnd = "felt.bit_and",
    /// Bitwise or.
    BitOr = "felt.bit_or",
    /// Bitwise exclusive or.
    BitXor = "felt.bit_xor",
    /// The product with a power of two.
    Shl = "felt.shl",
    /// The integer quotient by a power of two.
    Shr = "felt.shr",
  }
  unary {
    /// The negation.
    Neg = "felt.neg",
    /// The inverse.
    Inv = "felt.inv",
    /// The complement in the width of the prime.
    BitNot = "felt.bit_not",
  }
}
