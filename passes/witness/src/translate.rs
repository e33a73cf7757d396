//! From a function's ops to its [`Code`].

use weftc_core::{Attr, Ir, Loc, Map, Op, Result, Type, Value as Ssa};
use weftc_llzk::{
    Constant, FieldOp, Fold, array, function, global, map_operands, pod, poly, structure,
    type_variable,
};

use crate::{
    code::{Action, Call, Code, Expression, Instruction, Label, Register},
    machine::Machine,
    value::{Value, fault},
};

/// The further steps that an inverse or a power counts as, so that a limit on steps bounds time.
const POWER_STEPS: u64 = 256;

/// The code of a function or a `poly.expr`.
pub(crate) fn translate(machine: &mut Machine, callable: Op) -> Result<Code> {
    let ir = machine.ir;
    let Some(entry) = callable.region(ir, 0).entry(ir) else {
        let name = callable.symbol_name(ir).expect("it was found by its symbol");
        let error = fault(format!("`@{name}` has no body, so it cannot be evaluated"));
        return Err(error.with_note(callable.loc(ir), "it is declared here"));
    };
    let registers = entry.arguments(ir).into_iter().zip(0..).collect();
    let mut translator =
        Translator { ir, machine, code: Code::default(), registers, loc: callable.loc(ir) };
    let end = translator.label();
    translator.region(callable.region(ir, 0), (end, &[]));
    translator.place(end);
    translator.emit(Action::Fail(fault("this ends the function without a return")), &[], &[]);
    Ok(Code { registers: translator.registers.len(), ..translator.code })
}

pub(crate) struct Translator<'m, 'p> {
    pub ir: &'p Ir,
    machine: &'m mut Machine<'p>,
    code: Code,
    registers: Map<Ssa, Register>,
    /// The place of the next instructions.
    pub loc: Loc,
}

impl Translator<'_, '_> {
    pub(crate) fn label(&mut self) -> Label {
        self.code.labels.push(0);
        self.code.labels.len() - 1
    }

    pub(crate) fn place(&mut self, label: Label) {
        self.code.labels[label] = self.code.instructions.len();
    }

    pub(crate) fn emit(&mut self, action: Action, operands: &[Ssa], results: &[Ssa]) {
        let [operands, results] = [operands, results].map(|values| {
            let register = |&value| {
                let next = self.registers.len();
                *self.registers.entry(value).or_insert(next)
            };
            values.iter().map(register).collect()
        });
        self.code.instructions.push(Instruction { action, operands, results, loc: self.loc });
    }

    /// Translates an op that has no region and no successor.
    pub(crate) fn op(&mut self, op: Op) {
        let action = self.action(op).unwrap_or_else(Action::Fail);
        self.emit(action, &op.operands(self.ir), &op.results(self.ir));
    }

    fn action(&mut self, op: Op) -> Result<Action> {
        let ir = self.ir;
        Ok(match op.def(ir).name {
            "function.return" | "poly.yield" => Action::Return,
            "poly.unifiable_cast" => Action::Move,
            "bool.assert" | "cf.assert" => {
                Action::Assert(op.attr(ir, "msg").and_then(Attr::as_str))
            }
            "constrain.eq" => Action::ConstrainEqual,
            "constrain.in" => Action::ConstrainIn,
            "array.write" | "array.insert" => Action::WriteElement,
            _ if let Some(it) = op.cast::<pod::Write>(ir) => {
                Action::WriteRecord(symbol(it.record(ir)))
            }
            _ if let Some(it) = op.cast::<structure::WriteMember>(ir) => {
                Action::WriteRecord(symbol(it.member(ir)))
            }
            _ if let Some(it) = op.cast::<global::Write>(ir) => {
                Action::WriteGlobal(*self.machine.resolve::<global::Def>(op, it.name(ir))?)
            }
            _ if let Some(call) = op.cast::<function::Call>(ir) => {
                Action::Call(self.call(call)?.into())
            }
            _ => Action::Compute(self.expression(op)?),
        })
    }

    fn expression(&mut self, op: Op) -> Result<Expression> {
        let (ir, name) = (self.ir, op.def(self.ir).name);
        let unsupported = || fault(format!("`{name}` cannot be evaluated in a circuit"));
        let [result] = op.results(ir)[..] else { return Err(unsupported()) };
        let ty = result.ty(ir);
        let new = |records| Expression::New { ty, records, map_inputs: map_inputs(op, ir) };
        Ok(match name {
            "arith.select" => Expression::Select,
            "array.read" | "array.extract" => Expression::ReadElement,
            "struct.readm"
                if op.attr(ir, "tableOffset").is_some_and(|it| it.as_int() != Some(0)) =>
            {
                return Err(fault(
                    "this reads another row of a column, but a witness has only one",
                ));
            }
            "array.len" => Expression::Length,
            "llzk.nondet" | "struct.new" => new(Vec::new()),
            _ if let Some(array) = op.cast::<array::New>(ir) => match array.elements(ir).len() {
                0 => new(Vec::new()),
                _ => Expression::ArrayOf(ty),
            },
            _ if let Some(pod) = op.cast::<pod::New>(ir) => {
                let names = pod.records(ir).as_array().unwrap_or_default();
                new(names.iter().filter_map(|name| name.as_symbol()).collect())
            }
            _ if let Some(it) = op.cast::<pod::Read>(ir) => {
                Expression::ReadRecord(symbol(it.record(ir)))
            }
            _ if let Some(it) = op.cast::<structure::ReadMember>(ir) => {
                Expression::ReadRecord(symbol(it.member(ir)))
            }
            _ if let Some(it) = op.cast::<poly::ReadConst>(ir) => {
                Expression::ReadConst(symbol(it.name(ir)), ty)
            }
            _ if let Some(it) = op.cast::<global::Read>(ir) => {
                Expression::ReadGlobal(*self.machine.resolve::<global::Def>(op, it.name(ir))?)
            }
            _ => {
                let fields = &self.machine.fields;
                let fold = Fold::of(op, ir, fields).ok_or_else(unsupported)?;
                match (fold.apply(&[] as &[Constant], fields), FieldOp::of(op, ir)) {
                    (Ok(constant), _) if op.operand_count(ir) == 0 => {
                        Expression::Constant(Value::Scalar(constant))
                    }
                    (_, Some(FieldOp::Inv | FieldOp::Div | FieldOp::Pow)) => {
                        Expression::Fold(fold, POWER_STEPS)
                    }
                    (_, None) if type_variable(ty).is_some() => Expression::FoldAs(fold, ty),
                    _ => Expression::Fold(fold, 0),
                }
            }
        })
    }

    fn call(&self, call: function::Call) -> Result<Call> {
        let (ir, name) = (self.ir, call.callee(self.ir));
        let callee = *self.machine.resolve::<function::Def>(*call, name)?;
        let types = |values: &[Ssa]| values.iter().map(|value| value.ty(ir)).collect::<Vec<_>>();
        let (argument_types, result_types) = (types(&call.arguments(ir)), types(&call.results(ir)));
        let (parameters, results) = function::signature(callee, ir);
        let Machine { symbols, module, .. } = &*self.machine;
        let declared = Type::function(parameters.to_vec(), results.to_vec());
        Ok(Call {
            declared: symbols.respell(ir, declared, callee, *module).unwrap_or(declared),
            callee,
            name,
            owner: self.machine.owner(callee),
            template_arguments: call
                .template_arguments(ir)
                .and_then(Attr::as_array)
                .unwrap_or_default(),
            argument_types,
            result_types,
            map_inputs: map_inputs(*call, ir),
        })
    }
}

fn symbol(attr: Attr) -> weftc_core::Name {
    attr.as_symbol().expect("the verifier requires a symbol")
}

fn map_inputs(op: Op, ir: &Ir) -> Vec<usize> {
    let maps = map_operands(op, ir).unwrap_or_default();
    maps.iter().map(|map| map.dimensions.len() + map.symbols.len()).collect()
}
