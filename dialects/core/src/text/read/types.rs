//! Builtin types.

use super::{Parser, word::Word};
use crate::{Attr, AttrKind, FloatKind, Result, Signedness, Type, TypeKind, text::limits};

const CONTAINERS: &[&str] = &["complex", "tuple", "vector", "tensor", "memref"];

impl<'a> Parser<'a> {
    pub fn ty(&mut self) -> Result<Type> {
        let Some(word) = self.peek_word() else {
            return match self.byte(0) {
                b'!' => self.nested(Self::dialect_type),
                b'(' => {
                    self.function_type().map(|(inputs, results)| Type::function(inputs, results))
                }
                _ => Err(self.expected("a type")),
            };
        };
        let ty = match self.simple_types.get(&Word(word)) {
            Some(&ty) => ty,
            None if CONTAINERS.contains(&word) => return self.nested(Self::container),
            None => {
                let ty = Type::new(simple_type(word).ok_or_else(|| self.expected("a type"))?);
                let (width, most) =
                    (ty.bit_width().unwrap_or(0) as usize, limits::INTEGER_WIDTH as usize);
                self.at_most(self.position, width, most, "an integer", "bits")?;
                *self.simple_types.entry(Word(word)).or_insert(ty)
            }
        };
        self.advance(word.len());
        Ok(ty)
    }

    pub(crate) fn peek_type(&self) -> bool {
        match self.peek_word() {
            Some(word) if self.simple_types.contains_key(&Word(word)) => true,
            Some(word) => CONTAINERS.contains(&word) || simple_type(word).is_some(),
            None => matches!(self.byte(0), b'!' | b'('),
        }
    }

    /// Takes one or more types, with commas between.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.separated(Self::ty)
    }

    /// Takes `(inputs) -> results`.
    pub fn function_type(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        self.nested(|p| {
            let inputs = p.list("(", ")", Self::ty)?;
            if !p.peek("->") {
                return Err(p.expected("`->`"));
            }
            Ok((inputs, p.arrow_types()?))
        })
    }

    /// Takes `-> type` or `-> (types)` if that comes next.
    pub fn arrow_types(&mut self) -> Result<Vec<Type>> {
        match self.eat("->") {
            false => Ok(Vec::new()),
            true if self.peek("(") => self.list("(", ")", Self::ty),
            true => Ok(vec![self.ty()?]),
        }
    }

    /// Takes one dimension of a shape, with the `x` after it.
    pub fn dimension(&mut self) -> Result<u64> {
        let size = self.size()?;
        self.times()?;
        Ok(size)
    }

    fn size(&mut self) -> Result<u64> {
        let digits = self.run(0, |byte| byte.is_ascii_digit());
        let size: i64 = digits.parse().map_err(|_| self.expected("a size below 2^63"))?;
        self.advance(digits.len());
        Ok(size as u64)
    }

    fn times(&mut self) -> Result<()> {
        if self.byte(0) != b'x' {
            return Err(self.expected("`x`"));
        }
        self.advance(1);
        Ok(())
    }

    fn container(&mut self) -> Result<Type> {
        let word = self.word()?;
        if word == "tuple" {
            return Ok(Type::new(TypeKind::Tuple(self.list("<", ">", Self::ty)?)));
        }
        self.expect("<")?;
        let kind = match word {
            "complex" => TypeKind::Complex(self.element(word)?),
            "vector" => self.vector()?,
            "tensor" => self.tensor()?,
            _ => self.memref()?,
        };
        self.expect(">")?;
        Ok(Type::new(kind))
    }

    fn element(&mut self, container: &str) -> Result<Type> {
        let start = self.position;
        let element = self.ty()?;
        let is_allowed = match element.kind() {
            TypeKind::Integer { .. } | TypeKind::Float(_) => true,
            TypeKind::Index | TypeKind::Dialect { .. } | TypeKind::Opaque { .. } => {
                container != "complex"
            }
            TypeKind::Complex(_) | TypeKind::Vector { .. } => {
                matches!(container, "tensor" | "memref")
            }
            _ => element.is_memref() && container == "memref",
        };
        if !is_allowed {
            return Err(self.error_at(start, format!("a {container} cannot hold {element}")));
        }
        Ok(element)
    }

    fn vector(&mut self) -> Result<TypeKind> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while matches!(self.byte(0), b'0'..=b'9' | b'[') {
            let (start, is_scalable) = (self.position, self.eat("["));
            shape.push(self.size()?);
            scalable.push(is_scalable);
            self.at_most(start, shape.len(), limits::RANK, "a shape", "dimensions")?;
            if shape.last() == Some(&0) {
                return Err(self.error_at(start, "a vector's dimensions must be positive"));
            }
            if is_scalable {
                self.expect("]")?;
            }
            self.times()?;
        }
        Ok(TypeKind::Vector { shape, scalable, element: self.element("vector")? })
    }

    /// `None` is unranked.
    fn shape(&mut self) -> Result<Option<Vec<Option<u64>>>> {
        if self.eat("*") {
            return self.times().map(|()| None);
        }
        let mut shape = Vec::new();
        while matches!(self.byte(0), b'0'..=b'9' | b'?') {
            shape.push(if self.eat("?") { None } else { Some(self.size()?) });
            self.at_most(self.position, shape.len(), limits::RANK, "a shape", "dimensions")?;
            self.times()?;
        }
        Ok(Some(shape))
    }

    fn tensor(&mut self) -> Result<TypeKind> {
        let (shape, element) = (self.shape()?, self.element("tensor")?);
        let Some(shape) = shape else { return Ok(TypeKind::UnrankedTensor(element)) };
        let encoding = self.eat(",").then(|| self.attr()).transpose()?;
        Ok(TypeKind::Tensor { shape, element, encoding })
    }

    fn memref(&mut self) -> Result<TypeKind> {
        let (shape, element) = (self.shape()?, self.element("memref")?);
        let (mut layout, mut space) = (None, None);
        while space.is_none() && self.eat(",") {
            let (start, attr) = (self.position, self.attr()?);
            let rank = match attr.kind() {
                AttrKind::Strided { strides, .. } => strides.len(),
                AttrKind::AffineMap(map) => map.dims,
                _ => {
                    space = Some(attr);
                    continue;
                }
            };
            if layout.replace(attr).is_some() || shape.as_ref().map(Vec::len) != Some(rank) {
                return Err(self.error_at(start, "a memref takes one layout, of its own rank"));
            }
        }
        let layout = layout.filter(|&layout| !is_identity(layout));
        let space = space.filter(|space| space.as_int() != Some(0));
        Ok(match shape {
            Some(shape) => TypeKind::MemRef { shape, element, layout, space },
            None => TypeKind::UnrankedMemRef { element, space },
        })
    }
}

fn is_identity(layout: Attr) -> bool {
    let AttrKind::AffineMap(map) = layout.kind() else { return false };
    map.symbols == 0 && map.exprs.iter().cloned().eq((0..map.dims).map(|dim| format!("d{dim}")))
}

fn simple_type(word: &str) -> Option<TypeKind> {
    let integer = |prefix, signedness| {
        let digits = word.strip_prefix(prefix).filter(|digits| !digits.is_empty())?;
        let width = digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse())?;
        Some(TypeKind::Integer { width: width.unwrap_or(u32::MAX), signedness })
    };
    match word {
        "index" => Some(TypeKind::Index),
        "none" => Some(TypeKind::None),
        _ => integer("i", Signedness::Signless)
            .or_else(|| integer("si", Signedness::Signed))
            .or_else(|| integer("ui", Signedness::Unsigned))
            .or_else(|| FloatKind::from_name(word).map(TypeKind::Float)),
    }
}
