//! Types.

use std::rc::Rc;

use weftc_core::{FloatKind, Type, TypeKind};
use weftc_llvm::{self as llvm, ArrayType, FunctionType, StructType};

use super::{Writer, identifier, join};
use crate::spelling::FLOAT_TYPES;

impl Writer<'_> {
    pub(super) fn ty(&self, ty: Type) -> Rc<str> {
        if let Some(text) = self.types.borrow().get(&ty) {
            return text.clone();
        }
        let text: Rc<str> = self.spell_type(ty).into();
        self.types.borrow_mut().insert(ty, text.clone());
        text
    }

    pub(super) fn result_type(&self, ty: Option<Type>) -> Rc<str> {
        self.ty(ty.unwrap_or_else(llvm::void_type))
    }

    fn spell_type(&self, ty: Type) -> String {
        if let Some(width @ 1..) = ty.int_width() {
            format!("i{width}")
        } else if let Some((word, _)) =
            FLOAT_TYPES.iter().find(|&&(_, kind)| Some(kind) == ty.float_kind())
        {
            (*word).to_owned()
        } else if let Some(space) = llvm::address_space(ty) {
            self.address_space(space.into())
                .map_or("ptr".to_owned(), |space| format!("ptr {space}"))
        } else if let Some(array) = ArrayType::of(ty) {
            format!("[{} x {}]", array.length, self.ty(array.element))
        } else if let Some(structure) = StructType::of(ty) {
            self.spell_struct(structure)
        } else if let Some(function) = FunctionType::of(ty) {
            let parameters = function.parameters().map(|ty| self.ty(ty));
            let rest = function.is_variadic.then(|| "...".into());
            format!("{} ({})", self.result_type(function.result), join(parameters.chain(rest)))
        } else {
            match ty.kind() {
                TypeKind::Vector { shape, scalable, element }
                    if llvm::is_vector(ty) && shape[0] <= u32::MAX.into() =>
                {
                    format!(
                        "<{}{} x {}>",
                        if scalable[0] { "vscale x " } else { "" },
                        shape[0],
                        self.ty(*element)
                    )
                }
                TypeKind::Dialect { def, .. } if def.name.starts_with("llvm.") => {
                    def.name[5..].to_owned()
                }
                _ => self.fail(format_args!("LLVM has no type {ty}")),
            }
        }
    }

    fn spell_struct(&self, structure: StructType) -> String {
        let fields = join(structure.fields().map(|ty| self.ty(ty)));
        let body = match (structure.is_opaque(), structure.is_packed) {
            (true, _) => "opaque".to_owned(),
            (_, true) => format!("<{{ {fields} }}>"),
            (_, false) => format!("{{ {fields} }}"),
        };
        // A long literal struct gets a name too: nested ones could otherwise grow exponentially.
        let Some(name) = structure.name.or((body.len() > 4096).then_some(b"literal")) else {
            return body;
        };
        let mut definitions = self.struct_definitions.borrow_mut();
        let mut spelled = identifier('%', name);
        for suffix in definitions.len().. {
            if !definitions.contains_key(&spelled) && spelled != "%\"\"" {
                break;
            }
            spelled = identifier('%', &[name, format!(".{suffix}").as_bytes()].concat());
        }
        definitions.insert(spelled.clone(), body);
        spelled
    }

    /// How a type is spelled in the name of an intrinsic.
    pub(super) fn mangled(&self, ty: Type) -> String {
        match (ty.kind(), llvm::address_space(ty)) {
            (_, Some(space)) => format!("p{space}"),
            (TypeKind::Integer { width, .. }, _) => format!("i{width}"),
            (TypeKind::Float(FloatKind::BF16), _) => "bf16".to_owned(),
            (TypeKind::Float(kind), _) => format!("f{}", kind.width()),
            (TypeKind::Vector { shape, scalable, element }, _) if shape.len() == 1 => {
                format!(
                    "{}v{}{}",
                    if scalable[0] { "nx" } else { "" },
                    shape[0],
                    self.mangled(*element)
                )
            }
            _ => self.fail(format_args!("no intrinsic takes {ty}")),
        }
    }
}
