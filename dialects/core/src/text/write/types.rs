//! Types.

use super::{Printer, aliases::Entity};
use crate::{Attr, Signedness, Type, TypeKind};

impl Printer {
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        self.ty_within("", ty)
    }

    /// Writes a type, without its `!dialect.` if it belongs to `dialect`.
    pub fn ty_within(&mut self, dialect: &str, ty: Type) -> &mut Self {
        match ty.kind() {
            TypeKind::Integer { .. } | TypeKind::Index | TypeKind::Float(_) | TypeKind::None => {
                self.ty_in_full(ty, dialect)
            }
            _ => self.compound(Entity::Type(ty), None, |p| p.ty_in_full(ty, dialect)),
        }
    }

    /// Writes types with commas between.
    pub fn types(&mut self, types: &[Type]) -> &mut Self {
        self.separated(types.iter().copied(), Self::ty)
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) -> &mut Self {
        self.str("(").types(inputs).str(") -> ").result_types(results)
    }

    /// Writes what follows an arrow: in parentheses, unless it is one plain type.
    pub(in crate::text) fn result_types(&mut self, types: &[Type]) -> &mut Self {
        match *types {
            [ty] if ty.signature().is_none() => self.ty(ty),
            _ => self.str("(").types(types).str(")"),
        }
    }

    pub(super) fn ty_in_full(&mut self, ty: Type, dialect: &str) -> &mut Self {
        match *ty.kind() {
            TypeKind::Integer { width, signedness } => self
                .str(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                })
                .number(width),
            TypeKind::Index => self.str("index"),
            TypeKind::Float(kind) => self.str(kind.name()),
            TypeKind::None => self.str("none"),
            TypeKind::Function { ref inputs, ref results } => self.function_type(inputs, results),
            TypeKind::Complex(part) => self.str("complex<").ty(part).str(">"),
            TypeKind::Tuple(ref types) => self.str("tuple<").types(types).str(">"),
            TypeKind::Vector { ref shape, ref scalable, element } => {
                self.str("vector<");
                for (size, &is_scalable) in shape.iter().zip(scalable) {
                    if is_scalable {
                        self.str("[").display(size).str("]x")
                    } else {
                        self.display(size).str("x")
                    };
                }
                self.ty(element).str(">")
            }
            TypeKind::Tensor { ref shape, element, encoding } => {
                self.str("tensor<").shape(shape).ty(element);
                encoding.map(|encoding| self.str(", ").attr(encoding));
                self.str(">")
            }
            TypeKind::UnrankedTensor(element) => self.str("tensor<*x").ty(element).str(">"),
            TypeKind::MemRef { ref shape, element, layout, space } => {
                self.str("memref<").shape(shape).ty(element).memref_end([layout, space])
            }
            TypeKind::UnrankedMemRef { element, space } => {
                self.str("memref<*x").ty(element).memref_end([None, space])
            }
            TypeKind::Dialect { def, ref params } => {
                match super::within(dialect, def.name) {
                    Some(short_name) => self.str(short_name),
                    None => self.str("!").str(def.name),
                };
                match def.print {
                    Some(print) => print(self, ty),
                    None if params.is_empty() => {}
                    None => {
                        _ = self
                            .str("<")
                            .separated(params.iter().copied(), Self::element_attr)
                            .str(">")
                    }
                }
                self
            }
            TypeKind::Opaque { name, body: None } => self.str("!").str(&name),
            TypeKind::Opaque { name, body: Some(body) } => {
                self.str("!").str(&name).str("<").attr_in_full(body).str(">")
            }
        }
    }

    fn shape(&mut self, shape: &[Option<u64>]) -> &mut Self {
        shape.iter().fold(self, |p, &size| p.extent(size).str("x"))
    }

    /// Writes a size, stride or offset, which is `?` if it is dynamic.
    pub(super) fn extent(&mut self, extent: Option<impl std::fmt::Display>) -> &mut Self {
        match extent {
            Some(extent) => self.display(extent),
            None => self.str("?"),
        }
    }

    fn memref_end(&mut self, attrs: [Option<Attr>; 2]) -> &mut Self {
        attrs.into_iter().flatten().fold(self, |p, attr| p.str(", ").element_attr(attr)).str(">")
    }
}
