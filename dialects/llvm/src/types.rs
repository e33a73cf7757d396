//! The dialect's types, and typed views of them.

use std::sync::LazyLock;

use weftc_core::{
    Attr, Result, Type, TypeDef, TypeKind,
    eval::Scalar,
    inventory,
    text::{Parser, Printer},
};

use crate::syntax::types::*;

macro_rules! types {
    ($($def:ident = $value:expr;)*) => {$(
        static $def: TypeDef = $value;
        inventory::submit!(&$def);
    )*};
}

const fn spelled(
    name: &'static str,
    parse: fn(&mut Parser) -> Result<Type>,
    print: fn(&mut Printer, Type),
) -> TypeDef {
    TypeDef { parse: Some(parse), print: Some(print), ..TypeDef::named(name) }
}

types! {
    PTR = TypeDef { scalar: Some(Scalar::WORD), ..spelled("llvm.ptr", parse_pointer, print_pointer) };
    ARRAY = spelled("llvm.array", parse_array, print_array);
    STRUCT = spelled("llvm.struct", parse_struct, print_struct);
    FUNCTION = spelled("llvm.func", parse_function, print_function);
    VECTOR = spelled("llvm.vec", parse_vector, |_, _| {});
    VOID = TypeDef::named("llvm.void");
    TOKEN = TypeDef::named("llvm.token");
    METADATA = TypeDef::named("llvm.metadata");
}

fn instance(def: &'static TypeDef, params: Vec<Attr>) -> Type {
    Type::new(TypeKind::Dialect { def, params })
}

/// `!llvm.ptr`.
pub fn ptr_type() -> Type {
    static DEFAULT: LazyLock<Type> = LazyLock::new(|| instance(&PTR, Vec::new()));
    *DEFAULT
}

/// `!llvm.ptr<space>`.
pub fn ptr_type_in(space: u32) -> Type {
    if space == 0 { ptr_type() } else { instance(&PTR, vec![Attr::i64(space.into())]) }
}

/// The address space of a pointer type, and `None` for any other type.
pub fn address_space(ty: Type) -> Option<u32> {
    Some(ty.params_of(&PTR)?.first().and_then(|space| space.as_u64()).unwrap_or(0) as u32)
}

pub fn void_type() -> Type {
    instance(&VOID, Vec::new())
}

pub fn is_void(ty: Type) -> bool {
    ty.params_of(&VOID).is_some()
}

pub fn token_type() -> Type {
    instance(&TOKEN, Vec::new())
}

pub fn metadata_type() -> Type {
    instance(&METADATA, Vec::new())
}

/// `vector<length x element>`.
pub fn vector_type(length: u64, element: Type) -> Type {
    Type::new(TypeKind::Vector { shape: vec![length], scalable: vec![false], element })
}

/// The length and element of a vector with one fixed dimension.
pub fn fixed_vector(ty: Type) -> Option<(u64, Type)> {
    match ty.kind() {
        TypeKind::Vector { shape, scalable, element } if scalable[..] == [false] => {
            Some((shape[0], *element))
        }
        _ => None,
    }
}

/// The type that `position` selects inside nested arrays and structs.
pub fn member_type(aggregate: Type, position: &[i64]) -> Option<Type> {
    position.iter().try_fold(aggregate, |ty, &index| {
        let index = u64::try_from(index).ok()?;
        match ArrayType::of(ty) {
            Some(array) => (index < array.length).then_some(array.element),
            None => StructType::of(ty)?.field(index as usize),
        }
    })
}

/// `!llvm.array<length x element>`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ArrayType {
    pub length: u64,
    pub element: Type,
}

impl ArrayType {
    pub fn get(length: u64, element: Type) -> Type {
        instance(&ARRAY, vec![Attr::int(length, Type::int(128)), Attr::ty(element)])
    }

    pub fn of(ty: Type) -> Option<Self> {
        let [length, element] = ty.params_of(&ARRAY)? else { return None };
        Some(Self { length: length.as_u64()?, element: element.as_type()? })
    }
}

/// `!llvm.struct<...>`. Pointers are opaque, so a struct never contains itself.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StructType {
    pub name: Option<&'static [u8]>,
    pub is_packed: bool,
    /// `None` for an opaque struct.
    body: Option<&'static [Attr]>,
}

impl StructType {
    pub fn get(name: Option<&[u8]>, is_packed: bool, fields: &[Type]) -> Type {
        let body = Attr::array(fields.iter().copied().map(Attr::ty));
        instance(
            &STRUCT,
            vec![name.map_or(Attr::unit(), Attr::string), Attr::bool(is_packed), body],
        )
    }

    pub fn literal(fields: &[Type]) -> Type {
        Self::get(None, false, fields)
    }

    pub fn opaque(name: &[u8]) -> Type {
        instance(&STRUCT, vec![Attr::string(name), Attr::bool(false), Attr::unit()])
    }

    pub fn of(ty: Type) -> Option<Self> {
        let [name, packed, body] = ty.params_of(&STRUCT)? else { return None };
        Some(Self {
            name: name.as_bytes(),
            is_packed: packed.as_int()? != 0,
            body: body.as_array(),
        })
    }

    pub fn is_opaque(self) -> bool {
        self.body.is_none()
    }

    pub fn fields(self) -> impl ExactSizeIterator<Item = Type> + Clone {
        types_in(self.body.unwrap_or_default())
    }

    pub fn field(self, index: usize) -> Option<Type> {
        self.body?.get(index)?.as_type()
    }
}

/// `!llvm.func<result (parameters)>`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FunctionType {
    /// `None` for `void`.
    pub result: Option<Type>,
    pub is_variadic: bool,
    parameters: &'static [Attr],
}

impl FunctionType {
    pub fn get(result: Option<Type>, parameters: &[Type], is_variadic: bool) -> Type {
        let head = [Attr::ty(result.unwrap_or_else(void_type)), Attr::bool(is_variadic)];
        instance(
            &FUNCTION,
            head.into_iter().chain(parameters.iter().copied().map(Attr::ty)).collect(),
        )
    }

    pub fn of(ty: Type) -> Option<Self> {
        let [result, variadic, parameters @ ..] = ty.params_of(&FUNCTION)? else { return None };
        let result = result.as_type().filter(|&ty| !is_void(ty));
        Some(Self { result, is_variadic: variadic.as_int()? != 0, parameters })
    }

    pub fn parameters(self) -> impl ExactSizeIterator<Item = Type> + Clone {
        types_in(self.parameters)
    }
}

fn types_in(attrs: &'static [Attr]) -> impl ExactSizeIterator<Item = Type> + Clone {
    attrs.iter().map(|attr| attr.as_type().expect("the constructors store only types here"))
}
