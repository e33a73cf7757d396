//! The types, each with a view of its parameters.

use std::sync::LazyLock;

use weftc_core::{
    Attr, AttrKind, Name, Result, Type, TypeDef, TypeKind,
    declare::TypeConstraint,
    fail, inventory,
    text::{Parser, Printer},
};

use crate::felt;

static FELT_DEF: TypeDef = TypeDef { parse: Some(parse_felt), ..TypeDef::named("felt.type") };
static ARRAY_DEF: TypeDef =
    TypeDef { parse: Some(parse_array), print: Some(print_array), ..TypeDef::named("array.type") };
static POD_DEF: TypeDef =
    TypeDef { parse: Some(parse_pod), print: Some(print_pod), ..TypeDef::named("pod.type") };
static STRUCT_DEF: TypeDef = TypeDef {
    parse: Some(parse_struct),
    print: Some(print_struct),
    ..TypeDef::named("struct.type")
};
static VARIABLE_DEF: TypeDef =
    TypeDef { parse: Some(parse_variable), ..TypeDef::named("poly.tvar") };
inventory::submit!(&FELT_DEF);
inventory::submit!(&ARRAY_DEF);
inventory::submit!(&POD_DEF);
inventory::submit!(&STRUCT_DEF);
inventory::submit!(&VARIABLE_DEF);

pub(crate) const FELT: TypeConstraint =
    TypeConstraint::new("a felt", |ty| FeltType::of(ty).is_some() || type_variable(ty).is_some());
pub(crate) const ARRAY: TypeConstraint =
    TypeConstraint::new("an array", |ty| ArrayType::of(ty).is_some());
pub(crate) const POD: TypeConstraint = TypeConstraint::new("a pod", |ty| PodType::of(ty).is_some());
pub(crate) const STRUCT: TypeConstraint =
    TypeConstraint::new("a struct", |ty| StructType::of(ty).is_some());

fn make(def: &'static TypeDef, params: impl IntoIterator<Item = Attr>) -> Type {
    Type::new(TypeKind::Dialect { def, params: params.into_iter().collect() })
}

/// `!felt.type<"field">`: an element of a prime field, which it need not name.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct FeltType {
    pub field: Option<&'static str>,
}

impl FeltType {
    pub fn of(ty: Type) -> Option<Self> {
        Some(Self { field: ty.params_of(&FELT_DEF)?.first().and_then(|name| name.as_str()) })
    }

    pub fn ty(self) -> Type {
        make(&FELT_DEF, self.field.map(Attr::string))
    }
}

/// `!array.type<4,@N x i1>`. A dimension is an `index`, a symbol, an affine map or [`wildcard`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ArrayType<'a> {
    pub element: Type,
    pub dimensions: &'a [Attr],
}

impl ArrayType<'_> {
    pub fn of(ty: Type) -> Option<Self> {
        let (element, dimensions) = ty.params_of(&ARRAY_DEF)?.split_first()?;
        Some(Self { element: element.as_type()?, dimensions })
    }

    pub fn ty(self) -> Type {
        make(
            &ARRAY_DEF,
            [Attr::ty(self.element)].into_iter().chain(self.dimensions.iter().copied()),
        )
    }

    /// The number of elements, if each dimension is a number.
    pub(crate) fn size(self) -> Option<u64> {
        let times =
            |all: u64, size: &Attr| Some(all.saturating_mul(size.as_int()?.try_into().ok()?));
        self.dimensions.iter().try_fold(1, times)
    }
}

/// `!pod.type<[@name: type]>`: ordered records.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct PodType {
    pub records: Vec<(Name, Type)>,
}

impl PodType {
    pub fn of(ty: Type) -> Option<Self> {
        let pairs = ty.params_of(&POD_DEF)?.chunks_exact(2);
        let records = pairs.map(|pair| pair[0].as_symbol().zip(pair[1].as_type()));
        Some(Self { records: records.collect::<Option<_>>()? })
    }

    pub fn ty(&self) -> Type {
        make(
            &POD_DEF,
            self.records.iter().flat_map(|&(name, ty)| [Attr::symbol(name), Attr::ty(ty)]),
        )
    }

    pub fn record(&self, name: Name) -> Option<Type> {
        self.records.iter().find(|record| record.0 == name).map(|record| record.1)
    }
}

/// `!struct.type<@Template::@Name<[arguments]>>`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StructType<'a> {
    /// A symbol reference from the nearest root.
    pub name: Attr,
    pub arguments: &'a [Attr],
}

impl StructType<'_> {
    pub fn of(ty: Type) -> Option<Self> {
        let (&name, arguments) = ty.params_of(&STRUCT_DEF)?.split_first()?;
        Some(Self { name, arguments })
    }

    pub fn ty(self) -> Type {
        make(&STRUCT_DEF, [self.name].into_iter().chain(self.arguments.iter().copied()))
    }
}

/// The dimension or argument that is spelled `?`.
pub fn wildcard() -> Attr {
    static WILDCARD: LazyLock<Attr> = LazyLock::new(|| Attr::int(i64::MIN, Type::index()));
    *WILDCARD
}

/// The parameter that a `!poly.tvar` names.
pub fn type_variable(ty: Type) -> Option<Name> {
    ty.params_of(&VARIABLE_DEF)?.first()?.as_symbol()
}

pub(crate) fn variable(name: Name) -> Type {
    make(&VARIABLE_DEF, [Attr::symbol(name)])
}

/// Takes a type, which may be `<...>` alone if it is the type of `dialect`.
pub(crate) fn parse_within(p: &mut Parser, dialect: &str) -> Result<Type> {
    match dialect {
        _ if !p.peek("<") => p.ty(),
        "array" => parse_array(p),
        "pod" => parse_pod(p),
        "struct" => parse_struct(p),
        _ => parse_felt(p),
    }
}

/// Writes an array, pod or struct type as `<...>` alone.
pub(crate) fn print_within(p: &mut Printer, ty: Type) {
    match ty.kind() {
        TypeKind::Dialect { def: TypeDef { print: Some(print), .. }, .. } => print(p, ty),
        _ => _ = p.ty(ty),
    }
}

fn parse_felt(p: &mut Parser) -> Result<Type> {
    if !p.eat("<") {
        return Ok(FeltType::default().ty());
    }
    let name = Attr::string(felt::parse_field_name(p)?);
    p.expect(">").map(|()| make(&FELT_DEF, [name]))
}

fn parse_variable(p: &mut Parser) -> Result<Type> {
    p.expect("<")?;
    let name = p.symbol()?;
    p.expect(">").map(|()| variable(name))
}

/// Takes a template argument. A number is an `index`, unless it is a boolean or only a felt can hold it.
pub(crate) fn parse_argument(p: &mut Parser) -> Result<Attr> {
    if p.eat("?") {
        return Ok(wildcard());
    } else if !p.peek_number() {
        return p.attr().map(crate::simplify::simplify);
    }
    let (loc, (value, ty)) = (p.loc(), felt::parse_literal(p)?);
    Ok(match (i64::try_from(&value), ty) {
        (_, Some(ty)) if FeltType::of(ty).is_some() => felt::constant(value, ty),
        (Ok(bit @ -1..=1), Some(ty)) if ty == Type::bool() => Attr::bool(bit != 0),
        (_, Some(ty)) if !ty.is_index() && ty.int_width().is_none_or(|width| width == 1) => {
            fail!(loc, "{value} cannot be an argument of type {ty}")
        }
        (Ok(index), _) => Attr::int(index, Type::index()),
        (Err(_), _) => felt::constant(value, FeltType::default().ty()),
    })
}

pub(crate) fn print_argument(p: &mut Printer, attr: Attr) -> &mut Printer {
    if attr == wildcard() {
        p.str("?")
    } else if attr.value_type() == Some(Type::index()) {
        p.untyped_attr(attr)
    } else {
        p.attr(attr)
    }
}

fn parse_array(p: &mut Parser) -> Result<Type> {
    p.expect("<")?;
    let dimensions = &p.separated(|p| {
        let (loc, size) = (p.loc(), parse_argument(p)?);
        match size.kind() {
            AttrKind::Integer { value: 0.., ty } if ty.is_index() => Ok(size),
            AttrKind::SymbolRef(_) | AttrKind::AffineMap(_) => Ok(size),
            _ if size == wildcard() => Ok(size),
            _ => fail!(loc, "a dimension must be a size, a symbol, an affine map or `?`"),
        }
    })?;
    p.expect("x")?;
    let element = p.ty()?;
    p.expect(">").map(|()| ArrayType { element, dimensions }.ty())
}

fn print_array(p: &mut Printer, ty: Type) {
    let Some(array) = ArrayType::of(ty) else { return };
    for (index, &size) in array.dimensions.iter().enumerate() {
        print_argument(p.str(if index == 0 { "<" } else { "," }), size);
    }
    p.str(" x ").ty(array.element).str(">");
}

/// Takes the `>` of a type that can hold several. Aliases could double its size with each line.
fn close(p: &mut Parser, ty: Type) -> Result<Type> {
    const MAX_PARTS: usize = 100_000;
    let (mut pending, mut parts) = (vec![ty], 0);
    while let Some(ty) = pending.pop() {
        let TypeKind::Dialect { params, .. } = ty.kind() else { continue };
        pending.extend(params.iter().filter_map(|param| param.as_type()));
        parts += params.len();
        if parts > MAX_PARTS {
            fail!(
                p.loc(),
                "this type has more than {MAX_PARTS} parts once its aliases are expanded"
            );
        }
    }
    p.expect(">").map(|()| ty)
}

fn parse_pod(p: &mut Parser) -> Result<Type> {
    p.expect("<")?;
    let mut names = weftc_core::Set::default();
    let records = p.list("[", "]", |p| {
        let (loc, name) = (p.loc(), p.symbol()?);
        if !names.insert(name) {
            fail!(loc, "the record `@{name}` appears twice");
        }
        p.expect(":")?;
        Ok((name, p.ty()?))
    })?;
    close(p, PodType { records }.ty())
}

fn print_pod(p: &mut Printer, ty: Type) {
    let Some(pod) = PodType::of(ty) else { return };
    p.str("<[").separated(pod.records, |p, (name, ty)| p.symbol(&name).str(": ").ty(ty)).str("]>");
}

/// Takes `<[arguments]>` if it comes next.
pub(crate) fn parse_arguments(p: &mut Parser) -> Result<Vec<Attr>> {
    if !p.eat("<") {
        return Ok(Vec::new());
    }
    let arguments = p.list("[", "]", parse_argument)?;
    p.expect(">").map(|()| arguments)
}

pub(crate) fn print_arguments(p: &mut Printer, arguments: &[Attr]) {
    if !arguments.is_empty() {
        p.str("<[").separated(arguments, |p, &argument| print_argument(p, argument)).str("]>");
    }
}

fn parse_struct(p: &mut Parser) -> Result<Type> {
    p.expect("<")?;
    if !p.peek("@") {
        return Err(p.expected("the name of a struct"));
    }
    let (name, arguments) = (p.attr()?, &parse_arguments(p)?);
    close(p, StructType { name, arguments }.ty())
}

fn print_struct(p: &mut Printer, ty: Type) {
    let Some(ty) = StructType::of(ty) else { return };
    print_arguments(p.str("<").attr(ty.name), ty.arguments);
    p.str(">");
}
