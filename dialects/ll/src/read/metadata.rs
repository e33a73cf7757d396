//! Metadata, and the attributes that it becomes. What only guides an optimizer and has no
//! attribute is dropped.

use std::borrow::Cow;

use weftc_core::{Attr, Loc, NamedAttr, OpDef, Result, Type};

use super::{Identifier, Reader, attributes::declares};
use crate::spelling::*;

#[derive(Clone, Debug)]
pub(super) enum Metadata<'a> {
    Reference(u32, usize),
    String(Cow<'a, [u8]>),
    Number(i128, Option<Type>),
    Tuple(Vec<Metadata<'a>>),
    /// `!DIName(key: value, ...)`.
    Node(Vec<(&'a str, Metadata<'a>)>),
    Other,
}

impl<'a> Metadata<'a> {
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        if let Self::String(bytes) = self { Some(bytes) } else { None }
    }

    pub(super) fn number(&self) -> Option<i128> {
        if let Self::Number(value, _) = self { Some(*value) } else { None }
    }

    pub(super) fn field(&self, key: &str) -> &Self {
        let Self::Node(fields) = self else { return &Self::Other };
        fields.iter().find(|(own, _)| *own == key).map_or(&Self::Other, |(_, value)| value)
    }

    /// The attribute for a string or a typed integer.
    pub(super) fn to_attr(&self) -> Option<Attr> {
        match self {
            Self::String(bytes) => Some(Attr::string(bytes)),
            &Self::Number(value, ty) => Some(Attr::int(value, ty?)),
            _ => None,
        }
    }
}

/// What the metadata after an instruction gives its op.
pub(super) struct Attachments {
    pub(super) loc: Loc,
    pub(super) attrs: Vec<NamedAttr>,
}

type Conversion<'a> = fn(&mut Reader<'a>, &[Metadata<'a>]) -> Result<Option<Attr>>;

impl<'a> Reader<'a> {
    pub(super) fn metadata(&mut self) -> Result<Metadata<'a>> {
        self.cursor.eat_word("distinct");
        let start = self.cursor.at;
        if !self.cursor.eat(b'!') {
            let ty = self.integer_type()?;
            let value = self.cursor.eat_known(|word| word.parse().ok());
            if value.is_none() {
                self.cursor.skip_item()?;
            }
            return Ok(value.map_or(Metadata::Other, |value| Metadata::Number(value, ty)));
        }
        match self.cursor.peek() {
            b'0'..=b'9' => Ok(Metadata::Reference(self.cursor.number()?, start)),
            b'"' => self.cursor.string().map(Metadata::String),
            b'{' => {
                self.cursor.advance(1);
                self.nested(|reader| reader.list(b'}', Self::metadata)).map(Metadata::Tuple)
            }
            _ => {
                self.cursor.eat_known(Some).ok_or_else(|| self.cursor.expected("metadata"))?;
                self.cursor.expect(b'(')?;
                self.nested(|reader| reader.list(b')', Self::metadata_field)).map(Metadata::Node)
            }
        }
    }

    fn metadata_field(&mut self) -> Result<(&'a str, Metadata<'a>)> {
        let key = self.cursor.peek_word();
        if self.cursor.peek_at(key.len()) == b':' {
            self.cursor.advance(key.len() + 1);
        }
        let value = match self.cursor.peek() {
            b'"' => Metadata::String(self.cursor.string()?),
            _ => self.metadata()?,
        };
        self.cursor.skip_item()?;
        Ok((key, value))
    }

    /// The node that `metadata` refers to, or else `metadata` itself.
    pub(super) fn resolve(&mut self, metadata: &Metadata<'a>) -> Result<Metadata<'a>> {
        let &Metadata::Reference(number, used_at) = metadata else { return Ok(metadata.clone()) };
        match self.index.metadata.get(&Identifier::Number(number)) {
            Some(&at) => self.visit(at, Self::metadata),
            None => {
                Err(self.cursor.error_at(used_at, format!("the metadata !{number} is not defined")))
            }
        }
    }

    /// The items of a tuple. Anything else has none.
    pub(super) fn items(&mut self, metadata: &Metadata<'a>) -> Result<Vec<Metadata<'a>>> {
        Ok(if let Metadata::Tuple(items) = self.resolve(metadata)? { items } else { Vec::new() })
    }

    /// The items of `!name = !{...}`.
    pub(super) fn named_metadata(&mut self, name: &'static str) -> Result<Vec<Metadata<'a>>> {
        let Some(&at) = self.index.metadata.get(&Identifier::Name(name.as_bytes().into())) else {
            return Ok(Vec::new());
        };
        let tuple = self.visit(at, Self::metadata)?;
        self.items(&tuple)
    }

    /// Reads `, !kind !N` repeatedly, for an op of kind `def` whose text starts at `start`.
    pub(super) fn attachments(&mut self, def: &OpDef, start: usize) -> Result<Attachments> {
        let mut found = Attachments { loc: self.default_loc(start), attrs: Vec::new() };
        while self.cursor.eat(b',') {
            let (kind, node) = self.attachment()?;
            let unit = |key| (key, Some(Attr::unit()));
            let (key, value) = match kind {
                "dbg" => {
                    found.loc = self.location(&node)?;
                    continue;
                }
                "tbaa" => ("tbaa", self.convert(&node, "tag", Self::tbaa_tags)?),
                "llvm.loop" => {
                    ("loop_annotation", self.convert(&node, "loop", Self::loop_annotation)?)
                }
                _ => match (to_mlir(SCOPE_METADATA, kind), to_mlir(UNIT_METADATA, kind)) {
                    (Some(key), _) => (key, self.alias_scopes(&node)?),
                    (_, Some(key)) => unit(key),
                    _ => continue,
                },
            };
            found
                .attrs
                .extend(value.filter(|_| declares(def, key)).map(|value| (key.into(), value)));
        }
        Ok(found)
    }

    pub(super) fn attachment(&mut self) -> Result<(&'a str, Metadata<'a>)> {
        if !self.cursor.eat(b'!') {
            return Err(self.cursor.expected("metadata such as `!dbg`"));
        }
        let kind = self.cursor.word();
        if self.cursor.peek() != b'!' {
            return Err(self.cursor.expected("a metadata node"));
        }
        Ok((kind, self.metadata()?))
    }

    /// Converts a tuple, once for each role that it has.
    fn convert(
        &mut self,
        node: &Metadata<'a>,
        role: &'static str,
        conversion: Conversion<'a>,
    ) -> Result<Option<Attr>> {
        let key =
            if let &Metadata::Reference(number, _) = node { Some((number, role)) } else { None };
        if let Some(&(attr, levels)) = key.and_then(|key| self.converted.get(&key)) {
            self.reach(levels)?;
            return Ok(attr);
        }
        let items = self.items(node)?;
        let converted = self.measured(|reader| reader.nested(|it| conversion(it, &items)))?;
        self.converted.extend(key.map(|key| (key, converted)));
        Ok(converted.0)
    }

    fn tbaa_tags(&mut self, items: &[Metadata<'a>]) -> Result<Option<Attr>> {
        let [base, access, Metadata::Number(offset, _), rest @ ..] = items else { return Ok(None) };
        let base = self.convert(base, "type", Self::tbaa_type)?;
        let access = self.convert(access, "type", Self::tbaa_type)?;
        let is_descriptor = |ty: &Attr| ty.get("members").is_some();
        let (Some(base), Some(access)) = (base.filter(is_descriptor), access.filter(is_descriptor))
        else {
            return Ok(None);
        };
        let is_constant = rest.first().and_then(Metadata::number) == Some(1);
        let params =
            [("base_type", base), ("access_type", access), ("offset", Attr::number(*offset))];
        let constant = is_constant.then(|| ("constant", Attr::bool(true)));
        Ok(Some(Attr::array([record("llvm.tbaa_tag", params.into_iter().chain(constant))])))
    }

    fn tbaa_type(&mut self, items: &[Metadata<'a>]) -> Result<Option<Attr>> {
        let [Metadata::String(name), fields @ ..] = items else { return Ok(None) };
        let id = ("id", Attr::string(name));
        if fields.is_empty() {
            return Ok(Some(record("llvm.tbaa_root", [id])));
        }
        let mut members = Vec::new();
        for field in fields.chunks(2) {
            let Some(ty) = self.convert(&field[0], "type", Self::tbaa_type)? else {
                return Ok(None);
            };
            let offset = field.get(1).and_then(Metadata::number).unwrap_or(0);
            members.push((ty, offset));
        }
        Ok(Some(record("llvm.tbaa_type_desc", [id, ("members", tbaa_members(&members))])))
    }

    pub(super) fn alias_scopes(&mut self, node: &Metadata<'a>) -> Result<Option<Attr>> {
        self.convert(node, "scopes", |reader, items| {
            let scopes = items.iter().map(|item| reader.convert(item, "scope", Self::alias_scope));
            let scopes = scopes.collect::<Result<Option<Vec<_>>>>()?;
            Ok(scopes.filter(|scopes| !scopes.is_empty()).map(Attr::array))
        })
    }

    fn alias_scope(&mut self, items: &[Metadata<'a>]) -> Result<Option<Attr>> {
        let [_, domain, description @ ..] = items else { return Ok(None) };
        let domain = self.convert(domain, "domain", |reader, items| {
            Ok(Some(reader.identified("llvm.alias_scope_domain", None, items.get(1))))
        })?;
        Ok(Some(self.identified("llvm.alias_scope", domain, description.first())))
    }

    fn identified(
        &mut self,
        name: &str,
        domain: Option<Attr>,
        description: Option<&Metadata>,
    ) -> Attr {
        self.scope_count += 1;
        let id = Attr::string(format!("scope{}", self.scope_count));
        let description = description.and_then(Metadata::bytes).map(Attr::string);
        let params = [("id", Some(id)), ("domain", domain), ("description", description)];
        record(name, params.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }

    fn loop_annotation(&mut self, items: &[Metadata<'a>]) -> Result<Option<Attr>> {
        let properties =
            items.iter().skip(1).map(|item| self.items(item)).collect::<Result<Vec<_>>>()?;
        let stated = |&(name, _, key): &(&str, Option<&str>, &'static str)| {
            let is_named = |items: &&Vec<Metadata>| {
                items.first().and_then(Metadata::bytes) == Some(name.as_bytes())
            };
            let value = properties.iter().find(is_named)?.get(1);
            Some((key, value.map_or(Some(Attr::bool(true)), Metadata::to_attr)?))
        };
        let mut params = Vec::new();
        for group in LOOP_PROPERTIES.chunk_by(|a, b| a.1 == b.1) {
            let own: Vec<_> = group.iter().filter_map(stated).collect();
            match group[0].1 {
                Some(key) if !own.is_empty() => {
                    params.push((key, record(&format!("llvm.loop_{key}"), own)))
                }
                _ => params.extend(own),
            }
        }
        Ok((!params.is_empty()).then(|| record("llvm.loop_annotation", params)))
    }

    /// LLVM's text for a `metadata` argument that holds no more than strings.
    pub(super) fn metadata_text(&mut self, metadata: &Metadata<'a>) -> Result<Option<String>> {
        let string = |item: &Metadata| item.bytes().map(|bytes| format!("!{}", quoted(bytes)));
        Ok(match self.resolve(metadata)? {
            Metadata::Tuple(items) => {
                let items: Option<Vec<_>> = items.iter().map(string).collect();
                items.map(|items| format!("!{{{}}}", items.join(", ")))
            }
            other => string(&other),
        })
    }
}
