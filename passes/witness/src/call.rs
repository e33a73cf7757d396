//! Calls, and the bindings that each gives the callee's template.

use std::rc::Rc;

use weftc_core::{Diagnostic, Loc, Op, Result};
use weftc_llzk::{Bindings, infer};

use crate::{
    code::Call,
    execute::Operands,
    machine::Machine,
    scope::{Scope, is_known},
    translate::translate,
    value::{Value, fault},
};

const MAX_DEPTH: usize = 2000;
/// A long chain of calls is shown by this many of its innermost, and of its outermost.
const SHOWN_CALLS: usize = 4;

impl Machine<'_> {
    /// Runs a function or a `poly.expr`.
    pub(crate) fn invoke(
        &mut self,
        callable: Op,
        scope: &Rc<Scope>,
        arguments: Vec<Value>,
    ) -> Result<Vec<Value>> {
        if self.depth == MAX_DEPTH {
            let error = fault(format!("calls nest more than {MAX_DEPTH} deep"));
            return Err(error.with_help("look for a recursion that never ends"));
        }
        if !self.functions.contains_key(&callable) {
            let code = translate(self, callable)?;
            self.functions.insert(callable, Rc::new(code));
        }
        let code = self.functions[&callable].clone();
        self.depth += 1;
        let results = self.execute(&code, scope, arguments);
        self.depth -= 1;
        results
    }

    pub(crate) fn call(
        &mut self,
        call: &Call,
        operands: Operands,
        caller: &Rc<Scope>,
        loc: Loc,
    ) -> Result<Vec<Value>> {
        let (arguments, map_inputs) = operands.split_at(call.argument_types.len());
        let scope = self.callee_scope(call, arguments, map_inputs, caller)?;
        let results = self.invoke(call.callee, &scope, arguments.iter().cloned().collect());
        results.map_err(|error| {
            self.noted(error, loc, || format!("in this call of `{}`{scope}", call.name))
        })
    }

    /// Adds a link to the chain of calls that led to `error`.
    pub(crate) fn noted(
        &self,
        error: Diagnostic,
        loc: Loc,
        link: impl FnOnce() -> String,
    ) -> Diagnostic {
        let shown = error.notes().len();
        if error.loc() == Loc::Unknown {
            error
        } else if shown < SHOWN_CALLS || self.depth <= SHOWN_CALLS {
            error.with_note(loc, link())
        } else if shown == SHOWN_CALLS {
            error.with_note(
                Loc::Unknown,
                format!("calls left out here: {}", self.depth - SHOWN_CALLS),
            )
        } else {
            error
        }
    }

    /// A parameter is bound by the call's own list, or else by its results or its arguments.
    fn callee_scope(
        &mut self,
        call: &Call,
        arguments: Operands,
        map_inputs: Operands,
        caller: &Rc<Scope>,
    ) -> Result<Rc<Scope>> {
        let names = self.parameters_of(call.owner);
        if names.is_empty() {
            return self.scope(call.owner, Vec::new());
        }
        let mut found = Bindings::default();
        for (&name, &argument) in names.iter().zip(call.template_arguments) {
            let argument = self.bound_argument(argument, caller)?;
            found.extend(is_known(argument).then_some((name, argument)));
        }
        let (parameters, results) = call.declared.signature().unwrap_or_default();
        let actual = call.result_types.iter().map(|&ty| self.bound_type(ty, caller));
        let actual = actual.collect::<Result<Vec<_>>>()?;
        for (&declared, actual) in
            results.iter().zip(self.apply_maps(&actual, &call.map_inputs, map_inputs)?)
        {
            infer(declared, actual, &mut found);
        }
        for ((&declared, &spelled), value) in
            parameters.iter().zip(&call.argument_types).zip(arguments.iter())
        {
            // A value knows its own parameters, even where its type is spelled with a map or a `?`.
            for actual in value.ty().into_iter().chain([self.bound_type(spelled, caller)?]) {
                infer(declared, actual, &mut found);
            }
        }
        let argument = |name| found.get(name).copied().filter(|&it| is_known(it));
        self.scope(call.owner, names.iter().map(argument).collect())
    }
}
