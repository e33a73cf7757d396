//! The bindings of one instance of a template, and types and constants as seen under them.

use std::{cell::RefCell, fmt, rc::Rc};

use weftc_core::{Attr, AttrKind, Map, Name, Op, Result, Type, TypeKind};
use weftc_llzk::{
    ArrayType, FeltType, PodType, StructType, felt, global, poly, structure, type_variable,
    wildcard,
};

use crate::{
    machine::Machine,
    value::{Value, fault},
};

/// A recursion can double a type at each call, long before it is too deep.
const MAX_PARTS: usize = 10_000;

pub(crate) struct Scope {
    /// The op from which symbol paths are resolved.
    owner: Op,
    /// How many of `bindings` are parameters.
    arguments: usize,
    /// The parameters that are bound, and then the expressions that have been needed.
    bindings: RefCell<Map<Name, Attr>>,
    types: RefCell<Map<Type, Type>>,
    constants: RefCell<Map<(Name, Type), Value>>,
}

/// The parameters, as the end of a sentence.
impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bindings = self.bindings.borrow();
        for (index, (name, &argument)) in bindings.iter().take(self.arguments).enumerate() {
            write!(f, "{} {name} = ", if index == 0 { ", with" } else { "," })?;
            match (argument.as_int(), felt::constant_of(argument)) {
                (Some(integer), _) => write!(f, "{integer}")?,
                (_, Some((number, _))) => write!(f, "{number}")?,
                _ => write!(f, "{argument}")?,
            }
        }
        Ok(())
    }
}

/// Whether an argument or a dimension is one value, and not a family or a gap.
pub(crate) fn is_known(argument: Attr) -> bool {
    match *argument.kind() {
        AttrKind::AffineMap(_) => false,
        AttrKind::Type(ty) => type_variable(ty).is_none(),
        _ => argument.as_int() != Some(i64::MIN.into()),
    }
}

fn is_too_large(mut pending: Vec<Attr>) -> bool {
    for _ in 0..=MAX_PARTS {
        let Some(part) = pending.pop() else { return false };
        if let Some(TypeKind::Dialect { params, .. }) = part.as_type().map(Type::kind) {
            pending.extend(params);
        }
    }
    true
}

impl Machine<'_> {
    /// The template around a definition, or else the definition itself.
    pub(crate) fn owner(&self, definition: Op) -> Op {
        self.symbols.template(self.ir, definition).unwrap_or(definition)
    }

    pub(crate) fn parameters_of(&self, owner: Op) -> Vec<Name> {
        self.symbols
            .params(self.ir, owner)
            .iter()
            .filter_map(|op| op.symbol_name(self.ir))
            .collect()
    }

    pub(crate) fn scope(&mut self, owner: Op, arguments: Vec<Option<Attr>>) -> Result<Rc<Scope>> {
        let key = (owner, arguments);
        if let Some(scope) = self.scopes.get(&key) {
            return Ok(scope.clone());
        }
        if is_too_large(key.1.iter().flatten().copied().collect()) {
            return Err(fault(format!("a template's arguments have more than {MAX_PARTS} parts")));
        }
        let (ir, mut bindings) = (self.ir, Map::default());
        for (parameter, &argument) in
            self.symbols.params(self.ir, owner).to_vec().into_iter().zip(&key.1)
        {
            let Some((name, mut argument)) = parameter.symbol_name(ir).zip(argument) else {
                continue;
            };
            let ty = parameter.cast::<poly::Param>(ir).and_then(|it| it.ty(ir)?.as_type());
            if let Some(ty) = ty.filter(|&ty| ty.scalar().is_some() || FeltType::of(ty).is_some()) {
                argument = self.constant(argument, ty)?.scalar()?.to_attr();
            }
            bindings.insert(name, argument);
        }
        let (arguments, types, constants) =
            (bindings.len(), RefCell::default(), RefCell::default());
        let scope =
            Rc::new(Scope { owner, arguments, bindings: bindings.into(), types, constants });
        self.scopes.insert(key, scope.clone());
        Ok(scope)
    }

    /// The scope of a definition's own template, with no parameter bound.
    pub(crate) fn bare_scope(&mut self, definition: Op) -> Result<Rc<Scope>> {
        self.scope(self.owner(definition), Vec::new())
    }

    /// The definition of a bound struct type, and the scope of its members.
    pub(crate) fn instance(&mut self, ty: StructType) -> Result<(Op, Rc<Scope>)> {
        let definition = self.structs[&ty.name];
        let arguments = ty.arguments.iter().map(|&it| is_known(it).then_some(it)).collect();
        Ok((definition, self.scope(self.owner(definition), arguments)?))
    }

    /// A parameter's argument, or an expression's value. Only those that are needed are evaluated.
    fn binding(&mut self, name: Name, scope: &Rc<Scope>) -> Result<Option<Attr>> {
        if let Some(&binding) = scope.bindings.borrow().get(&name) {
            return Ok(Some(binding));
        }
        let ir = self.ir;
        let Some(expression) =
            self.symbols.get(scope.owner, name).filter(|op| op.is::<poly::Expr>(ir))
        else {
            return Ok(None);
        };
        let results = self.invoke(expression, scope, Vec::new()).map_err(|error| {
            self.noted(error, expression.loc(ir), || format!("in the expression `@{name}`{scope}"))
        })?;
        let binding = results[0].scalar()?.to_attr();
        scope.bindings.borrow_mut().insert(name, binding);
        Ok(Some(binding))
    }

    pub(crate) fn read_const(&mut self, name: Name, ty: Type, scope: &Rc<Scope>) -> Result<Value> {
        if let Some(value) = scope.constants.borrow().get(&(name, ty)) {
            return Ok(value.copy());
        }
        let Some(binding) = self.binding(name, scope)? else {
            return Err(fault(format!("nothing gives the parameter `@{name}` a value here")));
        };
        let bound = self.bound_type(ty, scope)?;
        let value = self.constant(binding, bound)?;
        scope.constants.borrow_mut().insert((name, ty), value.copy());
        Ok(value)
    }

    /// `ty` with all that `scope` binds filled in, and with structs named from the outermost root.
    pub(crate) fn bound_type(&mut self, ty: Type, scope: &Rc<Scope>) -> Result<Type> {
        if let Some(&bound) = scope.types.borrow().get(&ty) {
            return Ok(bound);
        }
        let mut bind_all = |arguments: &[Attr]| -> Result<Vec<_>> {
            arguments.iter().map(|&it| self.bound_argument(it, scope)).collect()
        };
        let bound = if let Some(array) = ArrayType::of(ty) {
            let (mut dimensions, mut element) =
                (bind_all(array.dimensions)?, self.bound_type(array.element, scope)?);
            // A type variable that stands for an array adds its dimensions.
            if let Some(inner) = ArrayType::of(element) {
                dimensions.extend(inner.dimensions);
                element = inner.element;
            }
            ArrayType { element, dimensions: &dimensions }.ty()
        } else if let Some(component) = StructType::of(ty) {
            let arguments = &bind_all(component.arguments)?;
            let definition = *self.resolve::<structure::Def>(scope.owner, component.name)?;
            let name =
                self.symbols.path_from(self.ir, self.module, definition).unwrap_or(component.name);
            self.structs.insert(name, definition);
            StructType { name, arguments }.ty()
        } else if let Some(mut pod) = PodType::of(ty) {
            for record in &mut pod.records {
                record.1 = self.bound_type(record.1, scope)?;
            }
            pod.ty()
        } else if let Some(name) = type_variable(ty) {
            self.binding(name, scope)?.and_then(Attr::as_type).unwrap_or(ty)
        } else {
            ty
        };
        scope.types.borrow_mut().insert(ty, bound);
        Ok(bound)
    }

    /// The same for a dimension or an argument. An unbound parameter becomes `?`.
    pub(crate) fn bound_argument(&mut self, argument: Attr, scope: &Rc<Scope>) -> Result<Attr> {
        let is_own = |&name: &Name| {
            let own = self.symbols.get(scope.owner, name);
            own.is_some_and(|op| op.is::<poly::Param>(self.ir) || op.is::<poly::Expr>(self.ir))
        };
        Ok(match *argument.kind() {
            AttrKind::Type(ty) => Attr::ty(self.bound_type(ty, scope)?),
            _ if let Some(name) = argument.as_symbol().filter(is_own) => {
                self.binding(name, scope)?.unwrap_or_else(wildcard)
            }
            AttrKind::SymbolRef(_) => {
                let global = self.resolve::<global::Def>(scope.owner, argument)?;
                global.initial_value(self.ir).unwrap_or_else(wildcard)
            }
            _ => argument,
        })
    }
}
