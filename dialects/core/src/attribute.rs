//! MLIR's builtin attributes, and the shape that dialect attributes share.

use std::{fmt, sync::LazyLock};

use internment::Intern;
use num_bigint::BigInt;

use crate::{
    Loc, Name, Result, Type,
    eval::Scalar,
    intern::{Hashed, Recent},
    text::{Parser, Printer},
};

/// An interned attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Attr(Intern<Hashed<AttrKind>>);

pub type NamedAttr = (Name, Attr);

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum AttrKind {
    Unit,
    /// Sign-extended from the width of a signless or signed `ty`, except that `true` is 1.
    Integer {
        value: i128,
        ty: Type,
    },
    /// An integer that does not fit `Integer`.
    WideInteger {
        value: BigInt,
        ty: Type,
    },
    Float {
        bits: u128,
        ty: Type,
    },
    String(Vec<u8>),
    Type(Type),
    Array(Vec<Attr>),
    /// Sorted by key.
    Dictionary(Vec<NamedAttr>),
    /// `@root::@nested`, never empty.
    SymbolRef(Vec<Name>),
    /// `array<i32: 1, 2>`. Integers are sign-extended; floats are their bits.
    DenseArray {
        element: Type,
        values: Vec<i64>,
    },
    /// `dense<...>`: little-endian elements, each in whole bytes. A splat holds one.
    DenseElements {
        ty: Type,
        data: Vec<u8>,
    },
    Location(Loc),
    /// `#dialect.name<key = value, value>`. A nested `<...>` has an empty name.
    Dialect {
        name: Name,
        params: Vec<Param>,
    },
    /// A bare word among a dialect attribute's parameters.
    Keyword(Name),
    /// A parameter of several pieces, such as `"a.c" in "/src"`. Keywords hold the text between.
    Sequence(Vec<Attr>),
    /// `"text" : type`.
    TypedString {
        bytes: Vec<u8>,
        ty: Type,
    },
    /// `dense<["a", "b"]>`. A splat holds one string.
    DenseStrings {
        ty: Type,
        values: Vec<Vec<u8>>,
    },
    /// `dense_resource<key>`: elements that lie in the file's resource section.
    DenseResource {
        ty: Type,
        key: Name,
    },
    /// `sparse<indices, values>`, where both are dense.
    Sparse {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    /// `distinct[id]<value>`, which equals only those with its `id`.
    Distinct {
        id: u64,
        value: Attr,
    },
    /// A memref layout. `None` is dynamic.
    Strided {
        strides: Vec<Option<i64>>,
        offset: Option<i64>,
    },
    AffineMap(Affine),
    AffineSet(Affine),
}

/// The results of an affine map or the constraints of a set, spelled with `d0`, `s0` and so on.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Affine {
    pub dims: usize,
    pub symbols: usize,
    pub exprs: Vec<String>,
}

/// The declaration of a dialect's attribute. Register it with `inventory::submit!(&DEF)`.
///
/// Without `parse`, an attribute of a linked dialect is read as a list of [`Param`]s, declared or not.
#[derive(Debug)]
pub struct AttrDef {
    /// The name after the `#`, with its dialect.
    pub name: &'static str,
    /// Whether it is printed once, and elsewhere through an alias that is named after it.
    pub aliased: bool,
    /// What is printed between parameters.
    pub separator: &'static str,
    /// Whether it has no angle brackets when it has no parameters.
    pub bare: bool,
    /// Gives the one spelling of an attribute that was read, or `None` if it is malformed.
    pub canonical: Option<fn(Attr) -> Option<Attr>>,
    /// Reads all that follows the name, where that is no list of parameters.
    pub parse: Option<fn(&mut Parser) -> Result<Attr>>,
    /// Writes all that follows the name.
    pub print: Option<fn(&mut Printer, &[Param])>,
}

inventory::collect!(&'static AttrDef);

impl AttrDef {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            aliased: false,
            separator: ", ",
            bare: false,
            canonical: None,
            parse: None,
            print: None,
        }
    }

    pub const fn aliased(name: &'static str) -> Self {
        Self { aliased: true, ..Self::named(name) }
    }
}

/// One parameter of a dialect attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Param {
    pub key: Option<Name>,
    pub value: Attr,
}

impl Attr {
    pub fn new(kind: AttrKind) -> Self {
        thread_local!(static RECENT: Recent<Hashed<AttrKind>> = const { Recent::new() });
        Self(RECENT.with(|recent| recent.intern(kind)))
    }

    pub fn kind(self) -> &'static AttrKind {
        &self.0.as_ref().value
    }

    pub fn unit() -> Self {
        static UNIT: LazyLock<Attr> = LazyLock::new(|| Attr::new(AttrKind::Unit));
        *UNIT
    }

    /// An integer of type `ty`, wrapped to the width of a signless one.
    pub fn int(value: impl Into<i128>, ty: Type) -> Self {
        let value = value.into();
        let value = match if ty.is_index() { Some(64) } else { ty.int_width() } {
            Some(1) => value & 1,
            Some(width @ 2..128) => value << (128 - width) >> (128 - width),
            _ => value,
        };
        Self::new(AttrKind::Integer { value, ty })
    }

    pub fn i64(value: i64) -> Self {
        Self::int(value, Type::int(64))
    }

    pub fn bool(value: bool) -> Self {
        Self::int(value, Type::bool())
    }

    /// The integer or float of type `ty` that has these bits.
    pub fn from_bits(bits: u64, ty: Type) -> Self {
        match ty.float_kind() {
            Some(_) => Self::new(AttrKind::Float { bits: bits.into(), ty }),
            None => Self::int(bits, ty),
        }
    }

    pub fn string(text: impl AsRef<[u8]>) -> Self {
        Self::new(AttrKind::String(text.as_ref().to_vec()))
    }

    pub fn ty(ty: Type) -> Self {
        Self::new(AttrKind::Type(ty))
    }

    pub fn array(items: impl IntoIterator<Item = Attr>) -> Self {
        Self::new(AttrKind::Array(items.into_iter().collect()))
    }

    pub fn dictionary(entries: impl IntoIterator<Item = NamedAttr>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(key, _)| key);
        Self::new(AttrKind::Dictionary(entries))
    }

    pub fn symbol(name: Name) -> Self {
        Self::new(AttrKind::SymbolRef(vec![name]))
    }

    /// `array<iN: ...>` for elements of `width` bits.
    pub fn int_array(width: u32, values: impl IntoIterator<Item = i64>) -> Self {
        let values = values.into_iter().collect();
        Self::new(AttrKind::DenseArray { element: Type::int(width), values })
    }

    /// `#name<word, word>`, the shape of enumerations and flag sets.
    pub fn keywords<'a>(name: &str, words: impl IntoIterator<Item = &'a str>) -> Self {
        let param =
            |word| Param { key: None, value: Self::new(AttrKind::Keyword(Name::new(word))) };
        let params = words.into_iter().map(param).collect();
        Self::new(AttrKind::Dialect { name: name.into(), params })
    }

    /// A bare integer among a dialect attribute's parameters, which prints without a type.
    pub fn number(value: impl Into<i128>) -> Self {
        Self::new(AttrKind::Integer { value: value.into(), ty: Type::new(crate::TypeKind::None) })
    }

    /// The type of a number or of dense elements.
    pub fn value_type(self) -> Option<Type> {
        match *self.kind() {
            AttrKind::Integer { ty, .. }
            | AttrKind::WideInteger { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::DenseElements { ty, .. }
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::DenseResource { ty, .. }
            | AttrKind::Sparse { ty, .. } => Some(ty),
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<i128> {
        match *self.kind() {
            AttrKind::Integer { value, .. } => Some(value),
            _ => None,
        }
    }

    pub fn as_u64(self) -> Option<u64> {
        self.as_int()?.try_into().ok()
    }

    /// The bits of an integer or float that fits one machine word.
    pub fn as_bits(self) -> Option<u64> {
        let (bits, ty) = match *self.kind() {
            AttrKind::Integer { value, ty } => (value as u64, ty),
            AttrKind::Float { bits, ty } => (bits as u64, ty),
            _ => return None,
        };
        ty.scalar().map(|scalar: Scalar| scalar.truncate(bits))
    }

    pub fn as_bytes(self) -> Option<&'static [u8]> {
        match self.kind() {
            AttrKind::String(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub fn as_str(self) -> Option<&'static str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    pub fn as_type(self) -> Option<Type> {
        match *self.kind() {
            AttrKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn as_array(self) -> Option<&'static [Attr]> {
        match self.kind() {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_int_array(self) -> Option<&'static [i64]> {
        match self.kind() {
            AttrKind::DenseArray { element, values } if element.int_width().is_some() => {
                Some(values)
            }
            _ => None,
        }
    }

    /// The name in a symbol reference without nesting.
    pub fn as_symbol(self) -> Option<Name> {
        match self.kind() {
            AttrKind::SymbolRef(path) if path.len() == 1 => Some(path[0]),
            _ => None,
        }
    }

    /// The entry of a dictionary, or the keyed parameter of a dialect attribute.
    pub fn get(self, key: &str) -> Option<Attr> {
        match self.kind() {
            AttrKind::Dictionary(entries) => {
                entries.iter().find(|(name, _)| &**name == key).map(|&(_, value)| value)
            }
            AttrKind::Dialect { params, .. } => {
                params.iter().find(|p| p.key.as_deref() == Some(key)).map(|p| p.value)
            }
            _ => None,
        }
    }

    /// The bare words of a dialect attribute.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        let params: &[Param] = match self.kind() {
            AttrKind::Dialect { params, .. } => params,
            _ => &[],
        };
        params.iter().filter_map(|param| match (param.key, param.value.kind()) {
            (None, AttrKind::Keyword(word)) => Some(word.as_str()),
            _ => None,
        })
    }
}

impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Printer::inline(|printer| printer.attr(*self)))
    }
}
