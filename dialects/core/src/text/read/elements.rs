//! Dense arrays, and dense, sparse and resource elements.

use super::{Parser, scan::hex_byte};
use crate::{Attr, AttrKind, Result, Type, TypeKind, text::limits};

/// Where a literal lies. Its type comes after it, so it is first skipped and then read.
#[derive(Clone, Copy)]
struct Literal {
    start: usize,
    is_empty: bool,
}

impl Parser<'_> {
    /// Takes `dense<...>`, `sparse<...>` or `dense_resource<...>` without its type, which is `ty`.
    pub fn elements_of(&mut self, ty: Type) -> Result<Attr> {
        match self.eat_one_of(&["dense", "sparse", "dense_resource"]) {
            Some(0) => self.dense(Some(ty)),
            Some(1) => self.sparse(Some(ty)).map(Attr::new),
            Some(_) => self.dense_resource(Some(ty)).map(Attr::new),
            None => self.attr(),
        }
    }

    pub(super) fn dense_array(&mut self) -> Result<AttrKind> {
        self.expect("<")?;
        let (start, element) = (self.position, self.ty()?);
        if !matches!(element.bit_width(), Some(1 | 8 | 16 | 32 | 64)) || element.is_index() {
            let message = "a dense array holds integers or floats of 1, 8, 16, 32 or 64 bits";
            return Err(self.error_at(start, message));
        }
        let value = |p: &mut Self| {
            let number = p.number_of(element)?;
            Ok(number.as_int().map_or(number.as_bits().unwrap_or(0) as i64, |value| value as i64))
        };
        let values = if self.eat(":") { self.separated(value)? } else { Vec::new() };
        self.close_list(">")?;
        Ok(AttrKind::DenseArray { element, values })
    }

    pub(super) fn dense(&mut self, ty: Option<Type>) -> Result<Attr> {
        self.expect("<")?;
        let literal = self.skip_literal()?;
        self.expect(">")?;
        let ty = self.elements_type(ty)?;
        self.read_literal(literal, ty)
    }

    pub(super) fn dense_resource(&mut self, ty: Option<Type>) -> Result<AttrKind> {
        self.expect("<")?;
        let key = self.name()?;
        self.expect(">")?;
        Ok(AttrKind::DenseResource { key, ty: self.elements_type(ty)? })
    }

    pub(super) fn sparse(&mut self, ty: Option<Type>) -> Result<AttrKind> {
        self.expect("<")?;
        let indices = self.skip_literal()?;
        if !indices.is_empty {
            self.expect(",")?;
        }
        let values = self.skip_literal()?;
        self.expect(">")?;
        let ty = self.elements_type(ty)?;
        let shape = ty.static_shape().unwrap_or_default();
        let (count, is_flat) = self.outer_length(indices)?;
        let tensor = |shape: &[u64], element| {
            let shape = shape.iter().copied().map(Some).collect();
            Type::new(TypeKind::Tensor { shape, element, encoding: None })
        };
        let index_shape = [count, shape.len() as u64];
        let index_shape = &index_shape[..if is_flat && shape.len() == 1 { 1 } else { 2 }];
        let start = indices.start;
        let indices = self.read_literal(indices, tensor(index_shape, Type::int(64)))?;
        let mut coordinates = indices.dense_ints().into_iter().flatten().zip(shape.iter().cycle());
        if coordinates.any(|(index, &size)| !(0..size.into()).contains(&index)) {
            return Err(self.error_at(start, format!("an index lies outside {ty}")));
        }
        let values = self.read_literal(values, tensor(&[count], ty.element_or_self()))?;
        Ok(AttrKind::Sparse { ty, indices, values })
    }

    fn elements_type(&mut self, known: Option<Type>) -> Result<Type> {
        if known.is_none() {
            self.expect(":")?;
        }
        let (start, ty) = (self.position, known.map_or_else(|| self.ty(), Ok)?);
        if ty.element_count().is_none() {
            return Err(
                self.error_at(start, format!("elements need a type of static shape, not {ty}"))
            );
        }
        Ok(ty)
    }

    fn skip_literal(&mut self) -> Result<Literal> {
        let (start, mut depth) = (self.position, 0usize);
        loop {
            match self.byte(0) {
                b'>' | b',' | b']' if depth == 0 => {
                    return Ok(Literal { start, is_empty: start == self.position });
                }
                b'[' | b'(' => depth += 1,
                b']' | b')' => depth = depth.saturating_sub(1),
                b'"' => {
                    self.string()?;
                    continue;
                }
                b'>' => return Err(self.expected("`]`")),
                _ if self.at_end() => return Err(self.expected("`>`")),
                _ => {}
            }
            self.advance(1);
        }
    }

    fn revisit<T>(
        &mut self,
        literal: Literal,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let resume = std::mem::replace(&mut self.position, literal.start);
        let value = read(self)?;
        if !self.peek(">") && !self.peek(",") {
            return Err(self.expected("`>`"));
        }
        self.position = resume;
        Ok(value)
    }

    /// The items in a literal's outermost list, and whether they are plain numbers.
    fn outer_length(&mut self, literal: Literal) -> Result<(u64, bool)> {
        self.revisit(literal, |p| {
            if !p.peek("[") {
                return p.skip_literal().map(|_| ((!literal.is_empty).into(), false));
            }
            let items = p.list("[", "]", |p| Ok((p.peek("["), p.skip_literal()?)))?;
            Ok((items.len() as u64, items.iter().all(|(is_list, _)| !is_list)))
        })
    }

    fn read_literal(&mut self, literal: Literal, ty: Type) -> Result<Attr> {
        let element = ty.element_or_self();
        self.revisit(literal, |p| {
            if element.dense_size().is_none() {
                let mut values = Vec::new();
                p.shaped(literal, ty, &mut |p| p.string().map(|text| values.push(text)))?;
                if values.iter().all(|value| *value == values[0]) {
                    values.truncate(1);
                }
                return Ok(Attr::new(AttrKind::DenseStrings { ty, values }));
            }
            let mut data = Vec::new();
            if p.peek("\"") {
                data = p.hex_data(ty)?;
            } else {
                p.shaped(literal, ty, &mut |p| p.push_element(element, &mut data))?;
            }
            Ok(Attr::dense(ty, data))
        })
    }

    /// Reads a splat, or lists that are nested as the shape of `ty` is.
    fn shaped(
        &mut self,
        literal: Literal,
        ty: Type,
        element: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if literal.is_empty && ty.element_count() == Some(0) {
            return Ok(());
        }
        let shape = if self.peek("[") { ty.static_shape().unwrap_or_default() } else { Vec::new() };
        self.rows(&shape, ty, element)
    }

    fn rows(
        &mut self,
        shape: &[u64],
        ty: Type,
        element: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let start = self.position;
        let fits = match (shape.split_first(), self.peek("[")) {
            (None, false) => return element(self),
            (Some((&size, inner)), true) => {
                self.nested(|p| p.list("[", "]", |p| p.rows(inner, ty, element)))?.len() as u64
                    == size
            }
            _ => false,
        };
        if fits {
            Ok(())
        } else {
            Err(self.error_at(start, format!("these elements do not have the shape of {ty}")))
        }
    }

    fn push_element(&mut self, ty: Type, data: &mut Vec<u8>) -> Result<()> {
        if let TypeKind::Complex(part) = *ty.kind() {
            self.expect("(")?;
            self.push_element(part, data)?;
            self.expect(",")?;
            self.push_element(part, data)?;
            return self.expect(")");
        }
        let number = if self.peek_number() {
            let number = self.number()?;
            self.typed_number(number, ty)?
        } else {
            self.number_of(ty)?.kind().clone()
        };
        number.push_dense(ty, data);
        self.element_bytes += ty.dense_size().unwrap_or(0);
        self.at_most(
            self.position,
            self.element_bytes,
            limits::ELEMENT_BYTES,
            "a file",
            "bytes of elements",
        )
    }

    /// Reads `"0x..."`, which holds one element or all of them, and eight `i1`s to a byte.
    fn hex_data(&mut self, ty: Type) -> Result<Vec<u8>> {
        let (start, text) = (self.position, self.string()?);
        let digits = text.strip_prefix(b"0x").filter(|digits| digits.len() % 2 == 0);
        let data = digits
            .and_then(|digits| digits.chunks(2).map(|pair| hex_byte(pair[0], pair[1])).collect());
        let data: Vec<u8> =
            data.ok_or_else(|| self.error_at(start, "expected pairs of hex digits after `0x`"))?;
        let element = ty.element_or_self();
        let (count, length) = (ty.element_count().unwrap_or(0), data.len() as u64);
        let size = element.dense_size().unwrap_or(0) as u64;
        match element.bit_width() {
            Some(1) if matches!(data[..], [0 | 0xff]) => Ok(vec![data[0] & 1]),
            Some(1) if length == count.div_ceil(8) => {
                Ok((0..count as usize).map(|bit| data[bit / 8] >> (bit % 8) & 1).collect())
            }
            width
                if width != Some(1)
                    && (length == size || Some(length) == count.checked_mul(size)) =>
            {
                Ok(data)
            }
            _ => Err(self.error_at(start, format!("{length} bytes of hex data do not fill {ty}"))),
        }
    }
}
