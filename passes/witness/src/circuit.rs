//! A program's main struct, ready to be evaluated.

use std::rc::Rc;

use weftc_core::{Attr, Diagnostic, Name, Op, Program, Result};
use weftc_llzk::{Fields, StructType, function};

use crate::{
    Data, Inputs, Witness, json::Json, machine::Machine, scope::Scope, snapshot::Members,
    unnamed::only_field, value::Value,
};

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The field of a felt that names none. Without it, that is the only field that the program names.
    pub field: Option<Name>,
    /// The most steps that one evaluation may take. An op is about one step.
    pub max_steps: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { field: None, max_steps: 1_000_000_000 }
    }
}

#[non_exhaustive]
pub struct Evaluation {
    pub witness: Witness,
    /// How many constraints were checked.
    pub constraints: u64,
}

/// The struct that `llzk.main` names. Deep calls in a circuit need some tens of megabytes of stack.
pub struct Circuit<'p> {
    machine: Machine<'p>,
    definition: Op,
    scope: Rc<Scope>,
    compute: Op,
    unnamed_field: Option<Name>,
}

impl<'p> Circuit<'p> {
    /// `program` must be verified.
    pub fn new(program: &'p Program, options: Options) -> Result<Self> {
        let (ir, module) = (&program.ir, *program.module);
        let main = module.attr(ir, "llzk.main").and_then(Attr::as_type);
        let Some(main) = main.filter(|&ty| StructType::of(ty).is_some()) else {
            let error = Diagnostic::error(module.loc(ir), "the module names no main struct");
            return Err(
                error.with_help("give it an attribute such as `llzk.main = !struct.type<@Main>`")
            );
        };
        let mut fields = Fields::new(ir, module)?;
        let unnamed_field =
            options.field.map_or_else(|| only_field(program, &fields), |name| Ok(Some(name)))?;
        if let Some(name) = unnamed_field {
            fields.assume(&name)?;
        }
        let mut machine = Machine::new(program, fields, options.max_steps);
        let mut resolve = || {
            let scope = machine.bare_scope(module)?;
            let main = machine.bound_type(main, &scope)?;
            machine.instance(StructType::of(main).expect("binding keeps the kind of a type"))
        };
        let (definition, scope) = resolve().map_err(|error| error.or_at(module.loc(ir)))?;
        let compute = method(&machine, definition, "compute")
            .or_else(|| method(&machine, definition, "product"));
        let missing = || Diagnostic::error(definition.loc(ir), "the main struct has no `@compute`");
        Ok(Self {
            compute: compute.ok_or_else(missing)?,
            machine,
            definition,
            scope,
            unnamed_field,
        })
    }

    /// The field of the felts that name none, if that is settled.
    pub fn unnamed_field(&self) -> Option<Name> {
        self.unnamed_field
    }

    /// Reads a JSON document, which `file` names in errors.
    pub fn read_inputs(&mut self, file: Name, bytes: &[u8]) -> Result<Inputs> {
        let (json, machine) = (Json::parse(file, bytes)?, &mut self.machine);
        let loc = self.compute.loc(machine.ir);
        let types = function::signature(self.compute, machine.ir)
            .0
            .iter()
            .map(|&ty| machine.bound_type(ty, &self.scope));
        let types = types.collect::<Result<Vec<_>>>();
        types
            .and_then(|types| machine.read_inputs(self.compute, &types, json))
            .map_err(|it| it.or_at(loc))
    }

    /// Runs `@compute`.
    pub fn compute(&mut self, inputs: &Inputs) -> Result<Witness> {
        self.evaluate(inputs, false).map(|evaluation| evaluation.witness)
    }

    /// Runs `@compute`, and then `@constrain` on its result. The first constraint that fails is an error.
    pub fn check(&mut self, inputs: &Inputs) -> Result<Evaluation> {
        self.evaluate(inputs, true)
    }

    fn evaluate(&mut self, inputs: &Inputs, is_checked: bool) -> Result<Evaluation> {
        let (ir, machine) = (self.machine.ir, &mut self.machine);
        machine.restart(is_checked);
        let at = |op: Op| move |error: Diagnostic| error.or_at(op.loc(ir));
        let arguments = || inputs.values.iter().map(Value::copy);
        let results = machine
            .invoke(self.compute, &self.scope, arguments().collect())
            .map_err(at(self.compute))?;
        let data = results.first().map(|main| machine.data(main, Members::Public));
        let Some(Data::Record(outputs)) = data.transpose().map_err(at(self.definition))? else {
            return Err(Diagnostic::error(self.compute.loc(ir), "this must return its struct"));
        };
        if let Some(constrain) =
            method(machine, self.definition, "constrain").filter(|_| is_checked)
        {
            let arguments: Vec<_> = results.into_iter().chain(arguments()).collect();
            machine.invoke(constrain, &self.scope, arguments).map_err(at(constrain))?;
        }
        Ok(Evaluation {
            witness: Witness { outputs },
            constraints: machine.constraints.unwrap_or(0),
        })
    }
}

fn method(machine: &Machine, definition: Op, name: &str) -> Option<Op> {
    machine.symbols.get(definition, Name::new(name)).filter(|op| op.is::<function::Def>(machine.ir))
}
