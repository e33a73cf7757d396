//! Builtin attributes, and alias definitions.

use super::{Parser, bounds::Depth, number::Form};
use crate::{Attr, AttrKind, FloatKind, Name, NamedAttr, Result, Type, TypeKind};

/// The words that start an attribute when an opening bracket follows them.
const BRACKETED: &[&str] = &[
    "loc",
    "dense",
    "dense_resource",
    "sparse",
    "array",
    "distinct",
    "strided",
    "affine_map",
    "affine_set",
];

impl<'a> Parser<'a> {
    pub fn attr(&mut self) -> Result<Attr> {
        self.nested(|p| match p.byte(0) {
            b'#' => p.dialect_attr(),
            b'[' => p.list("[", "]", Self::attr).map(|items| Attr::new(AttrKind::Array(items))),
            b'{' => p.dictionary().map(|entries| Attr::new(AttrKind::Dictionary(entries))),
            b'@' => p.symbol_ref(),
            b'"' => p.typed_string(),
            _ if p.peek_number() => p.number_attr(),
            _ if p.peek_bracketed() => p.bracketed(),
            _ if p.eat("true") => Ok(Attr::bool(true)),
            _ if p.eat("false") => Ok(Attr::bool(false)),
            _ if p.eat("unit") => Ok(Attr::unit()),
            _ if p.peek_type() => p.ty().map(Attr::ty),
            _ => Err(p.expected("an attribute")),
        })
    }

    /// Whether an attribute that is not a function type comes next.
    pub(crate) fn peek_attr(&self) -> bool {
        matches!(self.byte(0), b'#' | b'[' | b'@' | b'"')
            || self.peek_number()
            || self.peek_bracketed()
            || matches!(self.peek_word(), Some("true" | "false" | "unit"))
            || self.peek_type() && !self.peek("(")
    }

    /// Takes `{key = value, flag}`, and sorts it by key.
    pub fn dictionary(&mut self) -> Result<Vec<NamedAttr>> {
        let mut entries = Vec::new();
        self.dictionary_into(&mut entries).map(|()| entries)
    }

    /// Takes a dictionary, and appends it to `all`.
    pub(super) fn dictionary_into(&mut self, all: &mut Vec<NamedAttr>) -> Result<()> {
        let (start, earlier) = (self.position, all.len());
        self.list("{", "}", |p| {
            if p.peek("\"\"") {
                return Err(p.error("an attribute's name cannot be empty"));
            }
            all.push((p.name()?, if p.eat("=") { p.attr()? } else { Attr::unit() }));
            Ok(())
        })?;
        let entries = &mut all[earlier..];
        entries.sort_by_key(|&(key, _)| key);
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => {
                Err(self.error_at(start, format!("the key `{}` appears twice", pair[0].0)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn peek_dictionary(&self) -> bool {
        self.peek("{") && !self.peek("{-#")
    }

    /// Takes a dictionary if one comes next.
    pub(crate) fn optional_dictionary(&mut self) -> Result<Vec<NamedAttr>> {
        if self.peek_dictionary() { self.dictionary() } else { Ok(Vec::new()) }
    }

    pub(super) fn alias_definition(&mut self) -> Result<()> {
        let (start, sigil) = (self.position, self.byte(0));
        let name = self.suffix(sigil, "the name of an alias")?;
        if name.contains('.') {
            return Err(self.error_at(start, "an alias cannot have a `.` in its name"));
        }
        self.expect("=")?;
        self.deepest = Depth::default();
        let is_repeated = if sigil == b'#' {
            let attr = self.attr()?;
            self.deepest.levels = 0;
            self.attr_aliases.insert(name, (attr, self.deepest)).is_some()
        } else {
            let ty = self.ty()?;
            self.type_aliases.insert(name, (ty, self.deepest)).is_some()
        };
        if is_repeated {
            return Err(self
                .error_at(start, format!("the alias `{}{name}` is defined twice", sigil as char)));
        }
        Ok(())
    }

    pub(super) fn symbol_ref(&mut self) -> Result<Attr> {
        let mut path: Vec<Name> = vec![self.symbol()?];
        while self.eat("::") {
            path.push(self.symbol()?);
        }
        Ok(Attr::new(AttrKind::SymbolRef(path)))
    }

    fn typed_string(&mut self) -> Result<Attr> {
        let bytes = self.string()?;
        Ok(Attr::new(match self.eat(":").then(|| self.ty()).transpose()? {
            Some(ty) if *ty.kind() != TypeKind::None => AttrKind::TypedString { bytes, ty },
            _ => AttrKind::String(bytes),
        }))
    }

    fn number_attr(&mut self) -> Result<Attr> {
        let number = self.number()?;
        let ty = match number.form {
            _ if self.eat(":") => self.ty()?,
            Form::Float => Type::float(FloatKind::F64),
            Form::Decimal | Form::Hex => Type::int(64),
        };
        self.typed_number(number, ty).map(Attr::new)
    }

    pub(super) fn peek_bracketed(&self) -> bool {
        self.peek_word().is_some_and(|word| {
            let bracket = self.byte(word.len() + self.run(word.len(), |byte| byte == b' ').len());
            matches!(bracket, b'<' | b'(' | b'[') && BRACKETED.contains(&word)
        })
    }

    fn bracketed(&mut self) -> Result<Attr> {
        let kind = match self.word()? {
            "loc" => AttrKind::Location(self.parenthesized_loc()?),
            "dense" => return self.dense(None),
            "dense_resource" => self.dense_resource(None)?,
            "sparse" => self.sparse(None)?,
            "array" => self.dense_array()?,
            "distinct" => self.distinct()?,
            "strided" => self.strided()?,
            "affine_map" => AttrKind::AffineMap(self.affine("->")?),
            _ => AttrKind::AffineSet(self.affine(":")?),
        };
        Ok(Attr::new(kind))
    }

    fn distinct(&mut self) -> Result<AttrKind> {
        self.expect("[")?;
        let (start, id) = (self.position, self.integer()?);
        self.expect("]")?;
        self.expect("<")?;
        let value = if self.peek(">") { Attr::unit() } else { self.attr()? };
        self.expect(">")?;
        if *self.distinct.entry(id).or_insert(value) != value {
            return Err(
                self.error_at(start, format!("`distinct[{id}]` already holds another attribute"))
            );
        }
        Ok(AttrKind::Distinct { id, value })
    }

    fn strided(&mut self) -> Result<AttrKind> {
        let extent = |p: &mut Self| if p.eat("?") { Ok(None) } else { p.integer().map(Some) };
        self.expect("<")?;
        let strides = self.list("[", "]", extent)?;
        let mut offset = Some(0);
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = extent(self)?;
        }
        self.expect(">")?;
        Ok(AttrKind::Strided { strides, offset })
    }
}
