//! Attributes and locations.

use super::{Printer, aliases::Entity};
use crate::{
    Affine, Attr, AttrKind, CompositeLoc, FloatKind, Loc, NamedAttr, Param, SourcePoint, TypeKind,
    text::registry,
};

impl Printer {
    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        let stem = match attr.kind() {
            &AttrKind::Location(loc) => {
                return self.compound(Entity::Loc(loc), Some("loc"), |p| p.attr_in_full(attr));
            }
            AttrKind::AffineMap(_) => Some("map"),
            AttrKind::AffineSet(_) => Some("set"),
            // A nameless `<...>` cannot be read on its own, so it cannot have an alias.
            AttrKind::Dialect { name, .. } if !name.is_empty() => registry::attr_def(name)
                .filter(|def| def.aliased)
                .and_then(|def| def.name.rsplit('.').next()),
            AttrKind::Array(_) | AttrKind::Dictionary(_) | AttrKind::Distinct { .. } => None,
            _ => return self.attr_in_full(attr),
        };
        self.compound(Entity::Attr(attr), stem, |p| p.attr_in_full(attr))
    }

    /// Writes a number or elements without the type, which the reader knows.
    pub fn untyped_attr(&mut self, attr: Attr) -> &mut Self {
        match *attr.kind() {
            AttrKind::Integer { .. } | AttrKind::WideInteger { .. } | AttrKind::Float { .. } => {
                self.scalar(attr.kind())
            }
            AttrKind::DenseElements { .. } | AttrKind::DenseStrings { .. } => {
                self.str("dense<").dense(attr, true).str(">")
            }
            AttrKind::DenseResource { key, .. } => self.str("dense_resource<").name(&key).str(">"),
            AttrKind::Sparse { indices, values, .. } => {
                self.str("sparse<");
                if values.value_type().and_then(|ty| ty.element_count()) != Some(0) {
                    self.sparse_indices(indices).str(", ").dense(values, true);
                }
                self.str(">")
            }
            _ => self.attr(attr),
        }
    }

    /// Writes a dialect attribute as `<...>` alone, unless it has an alias.
    pub(crate) fn stripped_attr(&mut self, attr: Attr) -> &mut Self {
        match attr.kind() {
            AttrKind::Dialect { name, params }
                if !registry::attr_def(name).is_some_and(|def| def.aliased) =>
            {
                self.params(name, params)
            }
            _ => self.attr(attr),
        }
    }

    /// Writes `{key = value, flag}`.
    pub fn dictionary(&mut self, entries: impl IntoIterator<Item = NamedAttr>) -> &mut Self {
        self.str("{").separated(entries, |p, (key, value)| match value.kind() {
            AttrKind::Unit => p.name(&key),
            _ => p.name(&key).str(" = ").attr(value),
        });
        self.str("}")
    }

    /// Writes an attribute where `i64` and `f64` go without saying.
    pub(super) fn element_attr(&mut self, attr: Attr) -> &mut Self {
        let is_implied = match *attr.kind() {
            AttrKind::Integer { ty, .. } => ty.int_width() == Some(64),
            AttrKind::Float { bits, ty } => {
                ty.float_kind() == Some(FloatKind::F64)
                    && super::elements::decimal(FloatKind::F64, bits).is_some()
            }
            _ => false,
        };
        if is_implied { self.untyped_attr(attr) } else { self.attr(attr) }
    }

    pub(super) fn attr_in_full(&mut self, attr: Attr) -> &mut Self {
        match *attr.kind() {
            AttrKind::Unit => self.str("unit"),
            AttrKind::Integer { ty, .. }
                if ty.int_width() == Some(1) || *ty.kind() == TypeKind::None =>
            {
                self.untyped_attr(attr)
            }
            AttrKind::Integer { ty, .. }
            | AttrKind::WideInteger { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::DenseElements { ty, .. }
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::DenseResource { ty, .. }
            | AttrKind::Sparse { ty, .. } => self.untyped_attr(attr).str(" : ").ty(ty),
            AttrKind::String(ref bytes) => self.string(bytes),
            AttrKind::TypedString { ref bytes, ty } => self.string(bytes).str(" : ").ty(ty),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Array(ref items) => {
                self.str("[").separated(items.iter().copied(), Self::element_attr).str("]")
            }
            AttrKind::Dictionary(ref entries) => self.dictionary(entries.iter().copied()),
            AttrKind::SymbolRef(ref path) => self.joined("::", path, |p, name| p.symbol(name)),
            AttrKind::DenseArray { element, ref values } => self.dense_array(element, values),
            AttrKind::Location(loc) => self.str("loc(").loc_in_full(loc).str(")"),
            AttrKind::Dialect { name, ref params } => {
                let is_bare = || {
                    !registry::is_linked(&name)
                        || registry::attr_def(&name).is_some_and(|def| def.bare)
                };
                match name.as_str() {
                    "" => self.params("", params),
                    name if params.is_empty() && is_bare() => self.str("#").str(name),
                    name => self.str("#").str(name).params(name, params),
                }
            }
            AttrKind::Keyword(word) => self.str(&word),
            AttrKind::Sequence(ref pieces) => {
                self.joined("", pieces.iter().copied(), Self::param_value)
            }
            AttrKind::Distinct { id, value } => {
                self.str("distinct[").distinct_id(id).str("]<");
                if *value.kind() == AttrKind::Unit {
                    self.str(">")
                } else {
                    self.attr(value).str(">")
                }
            }
            AttrKind::Strided { ref strides, offset } => {
                self.str("strided<[").separated(strides.iter().copied(), Self::extent).str("]");
                if offset == Some(0) {
                    self.str(">")
                } else {
                    self.str(", offset: ").extent(offset).str(">")
                }
            }
            AttrKind::AffineMap(ref map) => self.str("affine_map<").affine(map, " -> ").str(">"),
            AttrKind::AffineSet(ref set) => self.str("affine_set<").affine(set, " : ").str(">"),
        }
    }

    fn params(&mut self, name: &str, params: &[Param]) -> &mut Self {
        let def = registry::attr_def(name);
        if let Some(print) = def.and_then(|def| def.print) {
            print(self, params);
            return self;
        }
        let separator = def.map_or(", ", |def| def.separator);
        self.str("<").joined(separator, params, |p, param| {
            param.key.map(|key| p.str(&key).str(" = "));
            p.param_value(param.value)
        });
        self.str(">")
    }

    /// Among parameters a bare number has no type, so arrays spell out `i64`. The outermost array
    /// is part of the dialect's grammar, so it never gets an alias.
    fn param_value(&mut self, value: Attr) -> &mut Self {
        let Some(items) = value.as_array() else { return self.attr(value) };
        self.str("[").separated(items.iter().copied(), |p, item| match item.as_array() {
            Some(_) => p.compound(Entity::Attr(item), None, |p| p.param_value(item)),
            None => p.attr(item),
        });
        self.str("]")
    }

    /// Writes `(d0)[s0]`, then `separator` and the expressions.
    pub fn affine(&mut self, affine: &Affine, separator: &str) -> &mut Self {
        self.str("(").separated(0..affine.dims, |p, index| p.str("d").display(index)).str(")");
        if affine.symbols > 0 {
            self.str("[")
                .separated(0..affine.symbols, |p, index| p.str("s").display(index))
                .str("]");
        }
        self.str(separator).str("(").separated(&affine.exprs, |p, expr| p.str(expr)).str(")")
    }

    fn inner_loc(&mut self, loc: Loc) -> &mut Self {
        self.compound(Entity::Loc(loc), Some("loc"), |p| p.loc_in_full(loc))
    }

    pub(super) fn loc_in_full(&mut self, loc: Loc) -> &mut Self {
        let composite = match loc {
            Loc::Unknown => return self.str("unknown"),
            Loc::Point(point) => return self.point(point),
            Loc::Composite(composite) => composite,
        };
        match *composite {
            CompositeLoc::Range { start, end_line, end_column } => {
                self.point(start).str(" to ");
                if end_line != start.line {
                    self.number(end_line);
                }
                self.str(":").number(end_column)
            }
            CompositeLoc::Named { name, child: Loc::Unknown } => self.string(name.as_str()),
            CompositeLoc::Named { name, child } => {
                self.string(name.as_str()).str("(").inner_loc(child).str(")")
            }
            CompositeLoc::CallSite { callee, caller } => {
                self.str("callsite(").inner_loc(callee).str(" at ").inner_loc(caller).str(")")
            }
            CompositeLoc::Fused { metadata, ref parts } => {
                self.str("fused");
                metadata.map(|metadata| self.str("<").attr(metadata).str(">"));
                self.str("[").separated(parts.iter().copied(), Self::inner_loc).str("]")
            }
        }
    }

    fn point(&mut self, point: SourcePoint) -> &mut Self {
        self.string(point.file.as_str()).str(":").number(point.line).str(":").number(point.column)
    }
}
