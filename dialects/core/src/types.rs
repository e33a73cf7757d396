//! MLIR's builtin types, and the hook by which dialects add their own.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::OnceLock,
};

use internment::Intern;

use crate::{
    Attr, FloatKind, Name, Result,
    eval::Scalar,
    intern::{Hashed, Recent},
    text::{Parser, Printer},
};

/// An interned type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Type(Intern<Hashed<TypeKind>>);

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum TypeKind {
    Integer {
        width: u32,
        signedness: Signedness,
    },
    Index,
    Float(FloatKind),
    None,
    Function {
        inputs: Vec<Type>,
        results: Vec<Type>,
    },
    Complex(Type),
    Tuple(Vec<Type>),
    /// `scalable` has one flag for each dimension.
    Vector {
        shape: Vec<u64>,
        scalable: Vec<bool>,
        element: Type,
    },
    /// A `None` dimension is dynamic.
    Tensor {
        shape: Vec<Option<u64>>,
        element: Type,
        encoding: Option<Attr>,
    },
    UnrankedTensor(Type),
    /// Without a layout, elements lie in row-major order.
    MemRef {
        shape: Vec<Option<u64>>,
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    },
    UnrankedMemRef {
        element: Type,
        space: Option<Attr>,
    },
    /// The dialect alone knows what `params` mean.
    Dialect {
        def: &'static TypeDef,
        params: Vec<Attr>,
    },
    /// A type of a dialect that is not linked in. `body` is the text between its angle brackets.
    Opaque {
        name: Name,
        body: Option<Attr>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

/// The declaration of a dialect's type. Register it with `inventory::submit!(&DEF)`.
#[derive(Debug)]
pub struct TypeDef {
    /// The name after the `!`, with its dialect.
    pub name: &'static str,
    /// How a value of this type is held when it fits one machine word.
    pub scalar: Option<Scalar>,
    /// Reads all that follows the name. Without it, the type is `!name` or `!name<attr, ...>`.
    pub parse: Option<fn(&mut Parser) -> Result<Type>>,
    /// Writes all that follows the name.
    pub print: Option<fn(&mut Printer, Type)>,
}

inventory::collect!(&'static TypeDef);

impl TypeDef {
    pub const fn named(name: &'static str) -> Self {
        Self { name, scalar: None, parse: None, print: None }
    }
}

impl PartialEq for TypeDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.name == other.name
    }
}

impl Eq for TypeDef {}

impl Hash for TypeDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Type {
    pub fn new(kind: TypeKind) -> Self {
        thread_local!(static RECENT: Recent<Hashed<TypeKind>> = const { Recent::new() });
        Self(RECENT.with(|recent| recent.intern(kind)))
    }

    pub fn kind(self) -> &'static TypeKind {
        &self.0.as_ref().value
    }

    /// A signless integer.
    pub fn int(width: u32) -> Self {
        static NARROW: [OnceLock<Type>; 65] = [const { OnceLock::new() }; 65];
        let intern = || Self::new(TypeKind::Integer { width, signedness: Signedness::Signless });
        NARROW.get(width as usize).map_or_else(intern, |known| *known.get_or_init(intern))
    }

    pub fn bool() -> Self {
        Self::int(1)
    }

    pub fn index() -> Self {
        Self::new(TypeKind::Index)
    }

    pub fn float(kind: FloatKind) -> Self {
        Self::new(TypeKind::Float(kind))
    }

    pub fn function(inputs: Vec<Type>, results: Vec<Type>) -> Self {
        Self::new(TypeKind::Function { inputs, results })
    }

    /// The width of a signless integer.
    pub fn int_width(self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Integer { width, signedness: Signedness::Signless } => Some(width),
            _ => None,
        }
    }

    pub fn is_index(self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        match *self.kind() {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn signature(self) -> Option<(&'static [Type], &'static [Type])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The element of a vector, tensor or memref; any other type is its own element.
    pub fn element_or_self(self) -> Type {
        match *self.kind() {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor(element)
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => element,
            _ => self,
        }
    }

    /// A vector or tensor like this one but of `element`; for any other type, `element` itself.
    pub fn with_element(self, element: Type) -> Type {
        match self.kind() {
            TypeKind::Vector { .. } | TypeKind::Tensor { .. } => {
                let mut kind = self.kind().clone();
                if let TypeKind::Vector { element: own, .. }
                | TypeKind::Tensor { element: own, .. } = &mut kind
                {
                    *own = element;
                }
                Self::new(kind)
            }
            TypeKind::UnrankedTensor(_) => Self::new(TypeKind::UnrankedTensor(element)),
            _ => element,
        }
    }

    /// The dimensions of a ranked memref.
    pub fn memref_shape(self) -> Option<&'static [Option<u64>]> {
        match self.kind() {
            TypeKind::MemRef { shape, .. } => Some(shape),
            _ => None,
        }
    }

    pub fn is_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. })
    }

    /// The parameters of this type, if `def` declares it.
    pub fn params_of(self, def: &TypeDef) -> Option<&'static [Attr]> {
        match self.kind() {
            TypeKind::Dialect { def: own, params } if *own == def => Some(params),
            _ => None,
        }
    }

    /// How a value of this type is held in one machine word. `index` has 64 bits.
    pub fn scalar(self) -> Option<Scalar> {
        match *self.kind() {
            TypeKind::Integer { width: width @ 1..=64, .. } => Some(Scalar::Int(width as u8)),
            TypeKind::Index => Some(Scalar::Int(64)),
            TypeKind::Float(FloatKind::F16) => Some(Scalar::F16),
            TypeKind::Float(FloatKind::F32) => Some(Scalar::F32),
            TypeKind::Float(FloatKind::F64) => Some(Scalar::F64),
            TypeKind::Dialect { def, .. } => def.scalar,
            _ => None,
        }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Int(width) => Self::int(width.into()),
            Scalar::F16 => Self::float(FloatKind::F16),
            Scalar::F32 => Self::float(FloatKind::F32),
            Scalar::F64 => Self::float(FloatKind::F64),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Printer::inline(|printer| printer.ty(*self)))
    }
}
