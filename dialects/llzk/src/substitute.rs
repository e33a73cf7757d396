//! Substitution of a template's bindings into types and attributes.

use weftc_core::{Attr, AttrKind, Map, Name, Type};

use crate::{ArrayType, PodType, StructType, felt, type_variable};

/// The values of a template's params and exprs: numbers, felt constants, types or affine maps.
pub type Bindings = Map<Name, Attr>;

/// `ty` with each bound parameter replaced. A felt or boolean that sizes an array becomes an `index`,
/// and an array that is the element of another adds its dimensions to that one.
///
/// A parameter stays if it is unbound, or if its value cannot stand there, as a type cannot for a size.
pub fn substitute(ty: Type, bindings: &Bindings) -> Type {
    if bindings.is_empty() {
        return ty;
    }
    rewrite(ty, &mut |part| match part {
        Rewrite::Variable(name) | Rewrite::Argument(name) => bindings.get(&name).copied(),
        Rewrite::Dimension(name) => as_dimension(*bindings.get(&name)?),
        Rewrite::StructName(_) => None,
    })
}

/// [`substitute`] for an argument of a template, a type attribute, or an array of those.
pub fn substitute_attr(attr: Attr, bindings: &Bindings) -> Attr {
    match attr.kind() {
        AttrKind::Type(ty) => Attr::ty(substitute(*ty, bindings)),
        AttrKind::Array(items) => {
            Attr::array(items.iter().map(|&item| substitute_attr(item, bindings)))
        }
        _ => attr.as_symbol().and_then(|name| bindings.get(&name).copied()).unwrap_or(attr),
    }
}

fn as_dimension(value: Attr) -> Option<Attr> {
    let size = match (value.kind(), felt::constant_of(value)) {
        (_, Some((size, _))) => i64::try_from(size).ok()?,
        (AttrKind::Integer { value, .. }, _) => i64::try_from(*value).ok()?,
        (AttrKind::SymbolRef(_) | AttrKind::AffineMap(_), _) => return Some(value),
        _ => return None,
    };
    Some(Attr::int(size, Type::index()))
}

/// A place where a type names a symbol.
#[derive(Clone, Copy)]
pub(crate) enum Rewrite {
    Variable(Name),
    Dimension(Name),
    Argument(Name),
    StructName(Attr),
}

/// `ty` with what `replace` gives in each place that names a symbol.
pub(crate) fn rewrite(ty: Type, replace: &mut dyn FnMut(Rewrite) -> Option<Attr>) -> Type {
    if let Some(name) = type_variable(ty) {
        let value = replace(Rewrite::Variable(name));
        let renamed = || value?.as_symbol().map(crate::types::variable);
        value.and_then(Attr::as_type).or_else(renamed).unwrap_or(ty)
    } else if let Some(array) = ArrayType::of(ty) {
        let dimension = |&size: &Attr| {
            size.as_symbol().and_then(|name| replace(Rewrite::Dimension(name))).unwrap_or(size)
        };
        let mut dimensions: Vec<_> = array.dimensions.iter().map(dimension).collect();
        let mut element = rewrite(array.element, replace);
        if let Some(inner) = type_variable(array.element).and(ArrayType::of(element)) {
            dimensions.extend(inner.dimensions);
            element = inner.element;
        }
        ArrayType { element, dimensions: &dimensions }.ty()
    } else if let Some(component) = StructType::of(ty) {
        let name = replace(Rewrite::StructName(component.name)).unwrap_or(component.name);
        let argument = |&argument: &Attr| match (argument.as_type(), argument.as_symbol()) {
            (Some(ty), _) => Attr::ty(rewrite(ty, replace)),
            (_, name) => name.and_then(|name| replace(Rewrite::Argument(name))).unwrap_or(argument),
        };
        let arguments: Vec<_> = component.arguments.iter().map(argument).collect();
        StructType { name, arguments: &arguments }.ty()
    } else if let Some(mut pod) = PodType::of(ty) {
        pod.records.iter_mut().for_each(|(_, ty)| *ty = rewrite(*ty, replace));
        pod.ty()
    } else if let Some((inputs, results)) = ty.signature() {
        let mut all = |types: &[Type]| types.iter().map(|&ty| rewrite(ty, replace)).collect();
        Type::function(all(inputs), all(results))
    } else {
        ty
    }
}
