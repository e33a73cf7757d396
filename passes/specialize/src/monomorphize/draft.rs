//! How the clone of an instance differs from its source.

use weftc_core::{Attr, Diagnostic, Loc, Map, Name, Op, Result, Set, Type, fail};
use weftc_llzk::{
    ArrayType, Constant, function, is_concrete, poly, substitute, substitute_attr, type_variable,
    wildcard,
};

use super::{
    ARGUMENTS, ID, ORIGIN,
    catalog::Catalog,
    instances::{Instance, Instances},
    types::{CALL_ARGUMENTS, defined_values, map_inner, map_structs, ops_of, parametric_attrs},
};
use crate::{Discovered, FamilyElement};

pub(super) struct Draft {
    pub(super) body: Op,
    /// The module that gets a copy of `body`. Without one, `body` itself is edited.
    pub(super) home: Option<Op>,
    /// What the type of each value becomes.
    pub(super) types: Map<Type, Type>,
    /// In order, and by the ops of `body`.
    pub(super) edits: Vec<(Op, Edit)>,
}

pub(super) enum Edit {
    Set(&'static str, Attr),
    Remove(&'static str),
    BecomeConstant(Constant),
}

pub(super) fn draft(catalog: &Catalog, all: &Instances, instance: &Instance) -> Result<Draft> {
    let (ir, body) = (catalog.ir, instance.body);
    let home = (!instance.is_reused).then(|| catalog.home(body));
    let draft = Draft { body, home, types: Map::default(), edits: Vec::new() };
    let mut drafter = Drafter { catalog, all, instance, draft };
    // What is explored goes first, as the types there are held to more.
    let (explored, untaken): (Vec<_>, Vec<_>) =
        ops_of(ir, body).into_iter().partition(|&op| instance.visits(op));
    for op in explored.into_iter().chain(untaken) {
        drafter.specialize(op).map_err(|error| error.or_at(op.loc(ir)))?;
    }
    for &(call, callee) in &instance.callees {
        all.get(callee).into_iter().for_each(|callee| drafter.retarget(call, callee, None));
    }
    if let Some(found) = &instance.explored {
        drafter.list_families(found)?;
    }
    if !instance.is_reused {
        drafter.set(body, "sym_name", Attr::string(instance.name.as_str()));
        drafter.set(body, ORIGIN, instance.key.path);
        drafter.set(body, ARGUMENTS, instance.key.arguments);
        if catalog.is_struct(body) {
            drafter.set(body, ID, Attr::i64(instance.id));
        }
    }
    Ok(drafter.draft)
}

struct Drafter<'a> {
    catalog: &'a Catalog<'a>,
    all: &'a Instances,
    instance: &'a Instance,
    draft: Draft,
}

impl<'a> Drafter<'a> {
    fn set(&mut self, op: Op, key: &'static str, value: Attr) {
        self.draft.edits.push((op, Edit::Set(key, value)));
    }

    fn specialize(&mut self, op: Op) -> Result<()> {
        let (ir, bindings) = (self.catalog.ir, &self.instance.bindings);
        for value in defined_values(ir, op) {
            self.convert(op, value.ty(ir))?;
        }
        for (key, value) in parametric_attrs(ir, op) {
            let value = match value.as_type() {
                Some(ty) => Attr::ty(self.convert(op, ty)?),
                None => substitute_attr(value, bindings),
            };
            self.set(op, key, value);
        }
        if let Some(read) = op.cast::<poly::ReadConst>(ir)
            && let Some(name) = read.name(ir).as_symbol()
            && let Some(&value) = bindings.get(&name)
        {
            let ty = self.convert(op, op.result(ir, 0).ty(ir))?;
            let fields = self.catalog.fields;
            let constant = Constant::from_attr(value, fields).and_then(|c| c.read_as(ty, fields));
            let Some(constant) = constant else {
                fail!(Loc::Unknown, "`@{name}` is {value}, which cannot be read as {ty}");
            };
            self.draft.edits.push((op, Edit::BecomeConstant(constant)));
        }
        if let Some((owner, method)) = self.method_target(op) {
            self.retarget(op, owner, Some(method));
        }
        Ok(())
    }

    /// What a type in `op` becomes.
    fn convert(&mut self, op: Op, ty: Type) -> Result<Type> {
        if let Some(&known) = self.draft.types.get(&ty) {
            return Ok(known);
        }
        let bound =
            self.settle(substitute(ty, &self.instance.bindings), self.instance.visits(op))?;
        let converted = map_structs(bound, &mut |component| {
            let clone = self.instance_of(component);
            Ok(clone.map_or(component, |clone| self.catalog.clone_type(op, clone)))
        })?;
        self.draft.types.insert(ty, converted);
        Ok(converted)
    }

    /// Refuses a binding that cannot stand where a type names it. The base case of a recursion often
    /// has an impossible size in the branch that it does not take, and that becomes `?`.
    fn settle(&self, ty: Type, is_explored: bool) -> Result<Type> {
        let binding = |name: Name| self.instance.bindings.get(&name).copied();
        if let Some((name, value)) = type_variable(ty).and_then(|name| Some((name, binding(name)?)))
        {
            fail!(Loc::Unknown, "`@{name}` is used as a type, but is {value}, which is no type");
        }
        let ty = map_inner(ty, &mut |inner| self.settle(inner, is_explored))?;
        let Some(array) = ArrayType::of(ty) else { return Ok(ty) };
        let sizes = array.dimensions.iter().map(|&size| {
            let is_negative = size != wildcard() && size.as_int().is_some_and(|size| size < 0);
            match size.as_symbol().and_then(binding).or(is_negative.then_some(size)) {
                Some(value) if is_explored => {
                    fail!(Loc::Unknown, "{value} cannot be the dimension of an array")
                }
                Some(_) => Ok(wildcard()),
                None => Ok(size),
            }
        });
        Ok(ArrayType { dimensions: &sizes.collect::<Result<Vec<_>>>()?, ..array }.ty())
    }

    /// The instance that a struct type means, unless it is rolled or only in untaken branches.
    fn instance_of(&self, ty: Type) -> Option<&'a Instance> {
        let concrete = is_concrete(Attr::ty(ty)).then_some(ty)?;
        self.all.get(self.catalog.key_of(self.instance.body, concrete).ok()?)
    }

    /// The clone whose method `op` calls. `@compute` tells by its result, `@constrain` by its argument.
    fn method_target(&self, op: Op) -> Option<(&'a Instance, Name)> {
        let Catalog { ir, symbols, .. } = *self.catalog;
        let method = symbols.resolve(ir, op, op.cast::<function::Call>(ir)?.callee(ir))?;
        let owner = method.parent_op(ir).filter(|&owner| self.catalog.is_struct(owner))?;
        let this = op.results(ir).into_iter().chain(op.operands(ir)).next()?;
        let instance = self.instance_of(substitute(this.ty(ir), &self.instance.bindings))?;
        (instance.key.source == owner).then(|| (instance, self.catalog.name(method)))
    }

    fn retarget(&mut self, call: Op, callee: &Instance, method: Option<Name>) {
        self.set(call, "callee", self.catalog.clone_path(call, callee, method));
        self.draft.edits.push((call, Edit::Remove(CALL_ARGUMENTS)));
    }

    fn list_families(&mut self, found: &Discovered) -> Result<()> {
        let [indices, specialization, ty] = ["indices", "specialization", "type"].map(Name::new);
        for (&op, elements) in &found.families {
            let entry = |element: &FamilyElement| {
                let index = |&index: &u64| Attr::int(index, Type::index());
                Ok(Attr::dictionary([
                    (indices, Attr::array(element.indices.iter().map(index))),
                    (specialization, self.id_of(op, element.ty)?),
                    (ty, Attr::ty(element.rolled)),
                ]))
            };
            let entries = elements.iter().map(entry).collect::<Result<Vec<_>>>()?;
            self.set(op, "poly.family", Attr::array(entries));
        }
        for (&call, candidates) in &found.call_targets {
            let ids =
                candidates.iter().map(|&ty| self.id_of(call, ty)).collect::<Result<Set<_>>>()?;
            self.set(call, "poly.family_specializations", Attr::array(ids));
        }
        Ok(())
    }

    fn id_of(&self, op: Op, ty: Type) -> Result<Attr> {
        self.instance_of(ty).map(|instance| Attr::i64(instance.id)).ok_or_else(|| {
            let message = format!("{ty} is in a family, but was never requested");
            Diagnostic::internal(op.loc(self.catalog.ir), message)
        })
    }
}
