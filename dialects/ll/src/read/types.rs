//! Types.

use weftc_core::{Result, Type, TypeKind, text::limits};
use weftc_llvm::{
    ArrayType, FunctionType, StructType, address_space, is_void, metadata_type, ptr_type_in,
    token_type, void_type,
};

use super::{Identifier, Reader};
use crate::spelling::{FLOAT_TYPES, to_mlir};

impl Reader<'_> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        let mut ty = self.nested(Self::base_type)?;
        loop {
            ty = match self.cursor.peek() {
                b'(' if FunctionType::of(ty).is_none() => {
                    self.nested(|reader| reader.function_type(ty))?
                }
                b'*' => {
                    self.cursor.advance(1);
                    ptr_type_in(0)
                }
                _ => return Ok(ty),
            };
        }
    }

    /// A type that a value can have.
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let start = self.cursor.at;
        let ty = self.ty()?;
        if is_void(ty) || FunctionType::of(ty).is_some() {
            return Err(self.cursor.error_at(start, "no value can have this type"));
        }
        Ok(ty)
    }

    /// `addrspace(N)`, which may be left out.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        match self.cursor.eat_word("addrspace") {
            true => self.cursor.parenthesized(|cursor| cursor.number()),
            false => Ok(0),
        }
    }

    fn base_type(&mut self) -> Result<Type> {
        match self.cursor.peek() {
            b'%' => self.named_type(),
            b'[' => {
                self.cursor.advance(1);
                let (length, element) = self.sequence(b']')?;
                Ok(ArrayType::get(length, element))
            }
            _ if self.is_at_struct() => self.struct_body(None),
            b'<' => self.vector_type(),
            _ if self.cursor.eat_word("ptr") => Ok(ptr_type_in(self.address_space()?)),
            _ => match self.integer_type()? {
                Some(ty) => Ok(ty),
                None => self
                    .cursor
                    .eat_known(keyword_type)
                    .ok_or_else(|| self.cursor.expected("a type")),
            },
        }
    }

    /// Takes `iN` if that comes next.
    pub(super) fn integer_type(&mut self) -> Result<Option<Type>> {
        let start = self.cursor.at;
        let width = self
            .cursor
            .eat_known(|word| word.strip_prefix('i')?.parse().ok().filter(|&width| width > 0));
        let most = limits::INTEGER_WIDTH as usize;
        self.at_most(start, width.unwrap_or(0), most, "an integer", "bits")?;
        Ok(width.map(|width| Type::int(width as u32)))
    }

    pub(super) fn is_at_struct(&mut self) -> bool {
        let start = self.cursor.at;
        self.cursor.eat(b'<');
        let is_there = self.cursor.peek() == b'{';
        self.cursor.at = start;
        is_there
    }

    fn sequence(&mut self, close: u8) -> Result<(u64, Type)> {
        let length = self.cursor.eat_known(|word| u64::try_from(word.parse::<i64>().ok()?).ok());
        let length = length.ok_or_else(|| self.cursor.expected("a length below 2^63"))?;
        self.cursor.expect_word("x")?;
        let element = self.value_type()?;
        self.cursor.expect(close)?;
        Ok((length, element))
    }

    fn vector_type(&mut self) -> Result<Type> {
        let start = self.cursor.at;
        self.cursor.advance(1);
        let is_scalable = self.cursor.eat_word("vscale");
        if is_scalable {
            self.cursor.expect_word("x")?;
        }
        let (length, element) = self.sequence(b'>')?;
        if length == 0 || element.bit_width().is_none() && address_space(element).is_none() {
            return Err(self
                .cursor
                .error_at(start, "a vector holds one or more numbers or pointers"));
        }
        Ok(Type::new(TypeKind::Vector {
            shape: vec![length],
            scalable: vec![is_scalable],
            element,
        }))
    }

    fn struct_body(&mut self, name: Option<&[u8]>) -> Result<Type> {
        let is_packed = self.cursor.eat(b'<');
        self.cursor.expect(b'{')?;
        let fields = self.list(b'}', Self::value_type)?;
        if is_packed {
            self.cursor.expect(b'>')?;
        }
        Ok(StructType::get(name, is_packed, &fields))
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        self.cursor.expect(b'(')?;
        let parameters = self.list(b')', |reader| match reader.cursor.eat_word("...") {
            true => Ok(None),
            false => reader.value_type().map(Some),
        })?;
        let is_variadic = parameters.last() == Some(&None);
        let parameters: Vec<Type> = parameters.into_iter().flatten().collect();
        Ok(FunctionType::get(Some(result), &parameters, is_variadic))
    }

    fn named_type(&mut self) -> Result<Type> {
        let start = self.cursor.at;
        let name = self.cursor.identifier(b'%')?;
        // A typed pointer keeps nothing of its pointee, which may be the type that is being read.
        if self.cursor.peek() == b'*' {
            return Ok(void_type());
        }
        if let Some(&(ty, levels)) = self.named_types.get(&name) {
            self.reach(levels)?;
            return Ok(ty);
        }
        let Some(&at) = self.index.types.get(&name) else {
            return Err(self.cursor.error_at(start, format!("the type `%{name}` is not defined")));
        };
        let known =
            self.visit(at, |reader| reader.measured(|reader| reader.type_definition(&name)))?;
        self.named_types.insert(name, known);
        Ok(known.0)
    }

    /// What follows `%name = type`.
    pub(super) fn type_definition(&mut self, name: &Identifier) -> Result<Type> {
        let name = match name {
            Identifier::Name(name) => Some(&**name),
            Identifier::Number(_) => None,
        };
        if self.cursor.eat_word("opaque") {
            Ok(StructType::opaque(name.unwrap_or(b"opaque")))
        } else if self.is_at_struct() {
            self.struct_body(name)
        } else {
            self.ty()
        }
    }
}

fn keyword_type(word: &str) -> Option<Type> {
    match word {
        "void" => Some(void_type()),
        "token" => Some(token_type()),
        "metadata" => Some(metadata_type()),
        _ => to_mlir(FLOAT_TYPES, word).map(Type::float),
    }
}
