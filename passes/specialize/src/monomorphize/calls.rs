//! Calls of free functions, and the arguments that they give to the callee's template.

use weftc_core::{Attr, Diagnostic, Name, Op, Result, Type};
use weftc_llzk::{
    ArrayType, Bindings, function, infer, is_concrete, poly, substitute, substitute_attr, wildcard,
};

use super::{
    catalog::Catalog,
    instances::{Instances, Key},
    types::{CALL_ARGUMENTS, parts, structs_in},
};

/// A call in one instance, whose bindings its types and arguments have taken.
pub(super) struct FreeCall {
    op: Op,
    callee: Op,
    /// The types of its arguments, and then of its results.
    types: Vec<Type>,
    listed: &'static [Attr],
}

impl FreeCall {
    pub(super) fn of(catalog: &Catalog, op: Op, bindings: &Bindings) -> Option<Self> {
        let ir = catalog.ir;
        let call = op.cast::<function::Call>(ir)?;
        let callee = catalog.symbols.resolve(ir, op, call.callee(ir))?;
        if !callee.is::<function::Def>(ir) || catalog.is_struct(callee.parent_op(ir)?) {
            return None;
        }
        let values = call.arguments(ir).into_iter().chain(op.results(ir));
        let types = values.map(|value| substitute(value.ty(ir), bindings)).collect();
        let listed = op.attr(ir, CALL_ARGUMENTS).map(|list| substitute_attr(list, bindings));
        Some(Self {
            op,
            callee,
            types,
            listed: listed.and_then(Attr::as_array).unwrap_or_default(),
        })
    }

    pub(super) fn is_external(&self, catalog: &Catalog) -> bool {
        self.callee.region(catalog.ir, 0).entry(catalog.ir).is_none()
    }

    /// The first struct in its types that has a clone.
    pub(super) fn cloned_struct(&self, catalog: &Catalog, instances: &Instances) -> Option<Key> {
        let structs = self.types.iter().copied().flat_map(structs_in);
        let concrete = structs.filter(|&ty| is_concrete(Attr::ty(ty)));
        let mut keys = concrete.filter_map(|ty| catalog.key_of(self.op, ty).ok());
        keys.find(|&key| instances.get(key).is_some())
    }

    pub(super) fn refuse_external(&self, catalog: &Catalog, cloned: Key) -> Diagnostic {
        let (ir, name) = (catalog.ir, catalog.name(self.callee));
        let message = format!(
            "the external function `@{name}` cannot take or give the specialized struct {cloned}"
        );
        Diagnostic::error(self.op.loc(ir), message)
            .with_note(self.callee.loc(ir), "it has no body, so it is never cloned")
    }

    /// The instance that it calls.
    pub(super) fn key(&self, catalog: &Catalog) -> Result<Key> {
        let (ir, loc) = (catalog.ir, self.op.loc(catalog.ir));
        let names: Vec<_> = catalog.params(self.callee).iter().map(|&p| catalog.name(p)).collect();
        let found = self.infer_arguments(catalog, &names);
        let argument = |name: &Name| {
            found.get(name).copied().filter(|&value| is_closed(value)).ok_or_else(|| {
                let path = self.op.attr(ir, "callee").expect("a call has a callee");
                let message = format!("cannot infer the parameter `@{name}` of `{path}`");
                Diagnostic::error(loc, message)
                    .with_help("give it a constant or a type in `<[...]>`")
            })
        };
        let arguments = names.iter().map(argument).collect::<Result<Vec<_>>>()?;
        catalog.key(self.callee, catalog.top, &arguments).map_err(|error| error.or_at(loc))
    }

    /// What is known of the callee's params, spelled from the top module. Where the list and the
    /// types disagree, the list holds, and the verifier refuses the call of the clone.
    fn infer_arguments(&self, catalog: &Catalog, names: &[Name]) -> Bindings {
        let ir = catalog.ir;
        let of_caller = |ty| catalog.respell_at_top(self.op, ty);
        let of_callee = |ty| catalog.respell_at_top(self.callee, ty);
        let listed = self.listed.iter().map(|&a| a.as_type().map(of_caller).map_or(a, Attr::ty));
        let mut found: Bindings =
            names.iter().copied().zip(listed).filter(|&(_, value)| value != wildcard()).collect();
        let is_complete = |found: &Bindings| {
            names.iter().all(|name| found.get(name).is_some_and(|&v| is_closed(v)))
        };

        let (inputs, results) = function::signature(self.callee, ir);
        let formals = || inputs.iter().chain(results).map(|&ty| of_callee(ty)).zip(&self.types);
        for (formal, &actual) in formals() {
            infer(formal, of_caller(actual), &mut found);
        }
        if is_complete(&found) {
            return found;
        }
        // A clone of an earlier run shows its arguments only once it is spelled as its source.
        for (formal, &actual) in formals() {
            infer(formal, catalog.canonical(self.op, actual).unwrap_or(actual), &mut found);
        }
        let casts = self.callee.descendants(ir).into_iter();
        let sides: Vec<_> = (casts.filter(|op| op.is::<poly::UnifiableCast>(ir)))
            .map(|cast| [cast.operand(ir, 0), cast.result(ir, 0)].map(|v| of_callee(v.ty(ir))))
            .flat_map(|[input, result]| [(input, result), (result, input)])
            .collect();
        while !is_complete(&found)
            && let Some(more) = sides.iter().find_map(|&(open, known)| learn(open, known, &found))
        {
            found = more;
        }
        found
    }
}

/// `found` and more, if a cast between the two types tells more.
fn learn(open: Type, known: Type, found: &Bindings) -> Option<Bindings> {
    let (known, mut more) = (substitute(known, found), found.clone());
    let agrees = is_closed(Attr::ty(known)) && infer(open, known, &mut more);
    (agrees && more.len() > found.len()).then_some(more)
}

/// Whether a function can take this argument: it is concrete, except that a dimension may be `?`.
fn is_closed(argument: Attr) -> bool {
    match argument.as_type() {
        Some(ty) if ArrayType::of(ty).is_some() => {
            parts(ty).into_iter().all(|part| part == wildcard() || is_closed(part))
        }
        _ => is_concrete(argument),
    }
}
