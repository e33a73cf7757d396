//! The types and attributes of dialects.
//!
//! An attribute's body is read without knowing its grammar: as parameters between commas, in which
//! strings, numbers, types and other attributes are recognized and all else is kept as text.

use super::{Parser, number::Form};
use crate::{
    Attr, AttrKind, Diagnostic, Name, Param, Result, Type, TypeDef, TypeKind,
    text::{has_dot, is_word_byte, registry},
};

impl<'a> Parser<'a> {
    /// Takes a type, which may omit its `!dialect.` if it belongs to `dialect`.
    pub fn ty_within(&mut self, dialect: &str) -> Result<Type> {
        let word = self.peek_word().filter(|_| !self.peek_type());
        let Some(def) = word.and_then(|word| registry::type_def(&format!("{dialect}.{word}")))
        else {
            return self.ty();
        };
        self.word()?;
        self.nested(|p| p.declared_type(def))
    }

    /// Takes the dialect attribute `name` as `<...>` alone, or in full.
    pub(crate) fn stripped_attr(&mut self, name: &str) -> Result<Attr> {
        if self.peek("<") { self.attr_body(name, self.position) } else { self.attr() }
    }

    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        let (start, name) = (self.position, self.suffix(b'!', "a type")?);
        if !has_dot(name) && !self.peek("<") {
            let alias = self.type_aliases.get(name).copied();
            let (ty, depth) = alias.ok_or_else(|| {
                self.error_at(start, format!("the alias `!{name}` is not defined"))
            })?;
            return self.reach(depth).map(|()| ty);
        }
        if let Some(def) = registry::type_def(name) {
            return self.declared_type(def);
        }
        if !has_dot(name) && registry::is_linked(name) {
            self.expect("<")?;
            let ty = self.ty_within(name)?;
            return self.expect(">").map(|()| ty);
        }
        self.admit_unknown("type", "!", name, start)?;
        let body = self.peek("<").then(|| self.verbatim()).transpose()?;
        Ok(Type::new(TypeKind::Opaque { name: name.into(), body }))
    }

    fn declared_type(&mut self, def: &'static TypeDef) -> Result<Type> {
        if let Some(parse) = def.parse {
            return parse(self);
        }
        let params = if self.peek("<") { self.list("<", ">", Self::attr)? } else { Vec::new() };
        Ok(Type::new(TypeKind::Dialect { def, params }))
    }

    /// Refuses an undeclared op, type or attribute, unless its whole dialect may be kept unread.
    pub(super) fn admit_unknown(
        &self,
        what: &str,
        sigil: &str,
        name: &str,
        start: usize,
    ) -> Result<()> {
        let dialect = registry::dialect_of(name);
        let unknown = |why: String| -> Diagnostic {
            self.error_at(start, format!("unknown {what} `{sigil}{name}`{why}"))
        };
        match registry::is_linked(name) {
            true => Err(unknown(String::new())),
            false if self.options.allow_unregistered => Ok(()),
            false => Err(unknown(format!(": there is no dialect `{dialect}`"))
                .with_help("`weftc opt --allow-unregistered-dialect` keeps it as it is")),
        }
        .map_err(|error| error.with_suggestion(registry::suggest(name, sigil)))
    }

    pub(super) fn dialect_attr(&mut self) -> Result<Attr> {
        let (start, name) = (self.position, self.suffix(b'#', "an attribute")?);
        let has_body = self.position == start + 1 + name.len() && self.peek("<");
        if !has_dot(name) && !has_body {
            return self.aliased_attr(name, start);
        }
        if registry::is_linked(name) {
            return self.attr_body(name, start);
        }
        self.admit_unknown("attribute", "#", name, start)?;
        let body = has_body.then(|| self.verbatim()).transpose()?;
        let mut params: Vec<_> = body.map(|value| Param { key: None, value }).into_iter().collect();
        let plain = |params| Attr::new(AttrKind::Dialect { name: name.into(), params });
        if !self.eat(":") {
            return Ok(plain(params));
        }
        let pieces = vec![plain(std::mem::take(&mut params)), keyword(" : "), Attr::ty(self.ty()?)];
        Ok(Attr::new(AttrKind::Sequence(pieces)))
    }

    pub(super) fn aliased_attr(&mut self, name: &str, start: usize) -> Result<Attr> {
        let Some(&(attr, depth)) = self.attr_aliases.get(name) else {
            return Err(self.error_at(start, format!("the alias `#{name}` is not defined")));
        };
        self.reach(depth).map(|()| attr)
    }

    fn attr_body(&mut self, name: &str, start: usize) -> Result<Attr> {
        let def = registry::attr_def(name);
        if let Some(parse) = def.and_then(|def| def.parse) {
            return parse(self);
        }
        let params = if self.peek("<") { self.list("<", ">", Self::param)? } else { Vec::new() };
        let attr = Attr::new(AttrKind::Dialect { name: name.into(), params });
        match def.and_then(|def| def.canonical) {
            Some(canonical) => canonical(attr)
                .ok_or_else(|| self.error_at(start, format!("`{attr}` is malformed"))),
            None => Ok(attr),
        }
    }

    fn param(&mut self) -> Result<Param> {
        let start = self.position;
        let key = self.peek_word().filter(|word| {
            self.advance(word.len());
            self.eat("=")
        });
        if key.is_none() {
            self.position = start;
        }
        Ok(Param { key: key.map(Name::new), value: self.param_value()? })
    }

    fn param_value(&mut self) -> Result<Attr> {
        self.nested(|p| {
            let start = p.position;
            let first = p.leading_piece()?;
            // Nearly every value is one piece or one word.
            let word = p.peek_word().filter(|_| first.is_none()).unwrap_or_default();
            if matches!(p.byte(word.len()), b',' | b'>')
                && let Some(only) = first.or_else(|| (!word.is_empty()).then(|| keyword(word)))
            {
                p.advance(word.len());
                return Ok(only);
            }
            let mut pieces = p.pieces(first, false)?;
            match pieces.len() {
                0 => Err(p.error_at(start, "expected a parameter")),
                1 => Ok(pieces.remove(0)),
                _ => Ok(Attr::new(AttrKind::Sequence(pieces))),
            }
        })
    }

    /// Takes what has a meaning only at the start of a parameter.
    fn leading_piece(&mut self) -> Result<Option<Attr>> {
        let start = self.position;
        Ok(Some(match self.byte(0) {
            b'[' => Attr::array(self.list("[", "]", Self::param_value)?),
            b'<' => self.attr_body("", start)?,
            _ if self.peek("true") || self.peek("false") => self.attr()?,
            _ if self.peek_number() => {
                let Ok(number) = self.number() else { return Ok(self.rewind(start)) };
                if self.eat(":") && self.peek_type() {
                    let ty = self.ty()?;
                    return self.typed_number(number, ty).map(|kind| Some(Attr::new(kind)));
                }
                self.position = start;
                self.number()?;
                match number.small_value() {
                    Some(value) if number.form == Form::Decimal => Attr::number(value),
                    _ => return Ok(self.rewind(start)),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn rewind(&mut self, position: usize) -> Option<Attr> {
        self.position = position;
        None
    }

    /// Takes `<...>`, keeping all of it as text but for the aliases that it uses.
    fn verbatim(&mut self) -> Result<Attr> {
        self.position += 1;
        let pieces = self.pieces(None, true)?;
        self.expect(">")?;
        Ok(Attr::new(AttrKind::Sequence(pieces)))
    }

    /// Reads up to an unmatched closing bracket or, unless `is_verbatim`, an unenclosed comma.
    fn pieces(&mut self, first: Option<Attr>, is_verbatim: bool) -> Result<Vec<Attr>> {
        let mut pieces = Vec::from_iter(first);
        let mut text = Vec::new();
        let mut closers = Vec::new();
        let mut follows_piece = first.is_some();
        loop {
            if follows_piece {
                let spaces = self.text[..self.position]
                    .iter()
                    .rev()
                    .take_while(|byte| byte.is_ascii_whitespace());
                text.extend(spaces.take(1).map(|_| b' '));
            }
            let start = self.position;
            let piece = match self.byte(0) {
                _ if self.at_end() => return Err(self.expected("`>`")),
                b',' if closers.is_empty() && !is_verbatim => break,
                b'>' | b')' | b']' | b'}' if closers.is_empty() => break,
                _ if is_verbatim => self.aliased_piece()?,
                b'"' => Some(Attr::string(self.string()?)),
                b'#' | b'!' | b'@' => Some(self.attr()?),
                _ => self.peek_bracketed().then(|| self.attr()).transpose()?,
            };
            follows_piece = piece.is_some();
            if let Some(piece) = piece {
                flush(&mut text, &mut pieces);
                pieces.push(piece);
                continue;
            }
            self.skip_token(&mut closers)?;
            text.extend_from_slice(&self.text[start..self.position]);
            if !is_verbatim {
                let end = self.position;
                self.advance(0);
                text.extend((self.position > end).then_some(b' '));
            }
        }
        if !is_verbatim {
            text.truncate(text.trim_ascii_end().len());
        }
        flush(&mut text, &mut pieces);
        Ok(pieces)
    }

    fn aliased_piece(&mut self) -> Result<Option<Attr>> {
        let is_alias = match self.byte(0) {
            b'#' => self.attr_aliases.contains_key(self.peek_suffix()),
            b'!' => self.type_aliases.contains_key(self.peek_suffix()),
            _ => false,
        };
        is_alias.then(|| self.attr()).transpose()
    }

    /// Moves past one token but not the spaces after it, and keeps track of brackets.
    fn skip_token(&mut self, closers: &mut Vec<u8>) -> Result<()> {
        let byte = self.byte(0);
        if let Some(bracket) = b"<([{".iter().position(|&open| open == byte) {
            closers.push(b">)]}"[bracket]);
        } else if b">)]}".contains(&byte)
            && let Some(closer) = closers.pop().filter(|&closer| closer != byte)
        {
            return Err(self.expected(&format!("`{}`", closer as char)));
        }
        self.position += match byte {
            b'"' => return self.string_without_trivia().map(drop),
            b'-' if self.byte(1) == b'>' => 2,
            _ => self.run(0, is_word_byte).len().max(1),
        };
        Ok(())
    }
}

fn keyword(text: &str) -> Attr {
    Attr::new(AttrKind::Keyword(Name::new(text)))
}

fn flush(text: &mut Vec<u8>, pieces: &mut Vec<Attr>) {
    if !text.is_empty() {
        pieces.push(keyword(&String::from_utf8_lossy(text)));
        text.clear();
    }
}
