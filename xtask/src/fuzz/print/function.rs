//! The statements and expressions of one function.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    arrays::Access,
    loops::Enclosing,
    value::{Range, Value},
};
use crate::fuzz::ast::{Block, Expr, Float, Function, INT, Program, Scalar, Size, Stmt, Storage};

/// What a function's text mentions.
#[derive(Clone, Default)]
pub(super) struct Uses {
    pub sizes: BTreeSet<Size>,
    pub arrays: BTreeSet<usize>,
    pub variables: BTreeSet<usize>,
    /// How far each array's cursor may move.
    pub cursors: BTreeMap<usize, Range>,
    /// No other pointer is measured against these.
    pub swapped: BTreeSet<usize>,
    pub calls_helper: bool,
}

pub(super) struct Printer<'a> {
    pub program: &'a Program,
    function: &'a Function,
    /// In the kernel, the start of a call of the helper.
    call: Option<&'a str>,
    /// What an earlier pass found.
    pub known: Uses,
    pub found: Uses,
    pub loops: Vec<Enclosing>,
    depth: usize,
    text: String,
}

/// The lines between a function's braces, and what they mention.
pub(super) fn body(program: &Program, function: &Function, call: Option<&str>) -> (String, Uses) {
    let pass = |known| {
        let (found, loops, text) = Default::default();
        let mut printer = Printer { program, function, call, known, found, loops, depth: 1, text };
        printer.locals();
        printer.block(&function.body);
        printer.finish(&function.result);
        (printer.text, printer.found)
    };
    pass(pass(Uses::default()).1)
}

impl Printer<'_> {
    pub(super) fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "  ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    /// The first variables are the function's inputs.
    fn locals(&mut self) {
        let Uses { arrays, variables, cursors, .. } = self.known.clone();
        let program = self.program;
        for &variable in variables.range(self.function.inputs..) {
            self.line(format!("{} v{variable} = 0;", self.function.variables[variable]));
        }
        for array in arrays.into_iter().filter(|&it| program.arrays[it].storage == Storage::Local) {
            let (ty, dimensions) =
                (program.element_name(array), program.arrays[array].dimensions());
            self.line(format!("{ty} a{array}{dimensions} = {{0}};"));
        }
        for array in cursors.into_keys() {
            let (ty, name) = (program.element_name(array), program.array_name(array));
            self.line(match self.walks(array) {
                true => format!("{ty} *c{array} = {name};"),
                false => format!("i64 c{array} = 0;"),
            });
        }
    }

    pub(super) fn block(&mut self, block: &Block) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let arrays = &self.program.arrays;
        match stmt {
            Stmt::Assign(variable, value) => {
                let value = self.expr(value);
                self.assign(*variable, &value);
            }
            Stmt::Store(to, _) | Stmt::Copy(to, _)
                if arrays[to.array].storage == Storage::Table => {}
            Stmt::Store(place, value) => {
                let value =
                    self.expr(value).cast(place.ty(&self.program.arrays, &self.program.fields));
                let Access { guard, element } = self.scalar_access(place);
                self.guarded([guard, None], format!("{element} = {};", value.bare()));
            }
            Stmt::Copy(to, from) if arrays[to.array].element != arrays[from.array].element => {}
            Stmt::Copy(to, from) => {
                let (to, from) = (self.access(to), self.access(from));
                self.guarded([to.guard, from.guard], format!("{} = {};", to.element, from.element));
            }
            Stmt::Move(to, from, count) => self.move_elements(to, from.as_ref(), count),
            Stmt::Advance(array, by) => {
                self.position(*array);
                let trips: i128 = self.loops.iter().map(|it| it.most_trips).product();
                let (least, most) = self.found.cursors.entry(*array).or_default();
                *if *by < 0 { least } else { most } += i128::from(*by) * trips;
                self.line(format!("c{array} += {by};"));
            }
            Stmt::Swap(arrays) => self.swap(*arrays),
            Stmt::Call(variable, arguments) => self.call(*variable, arguments),
            Stmt::If(condition, then, otherwise) => {
                let condition = self.expr(condition);
                self.line(format!("if ({}) {{", condition.bare()));
                self.block(then);
                if !otherwise.is_empty() {
                    self.line("} else {");
                    self.block(otherwise);
                }
                self.line("}");
            }
            Stmt::Switch(selector, cases) => {
                let (selector, _) = self.expr(selector).integral();
                self.line(format!("switch ({}) {{", selector.bare()));
                for (index, case) in cases.iter().enumerate() {
                    let is_last = index + 1 == cases.len();
                    self.line(if is_last {
                        "default: {".into()
                    } else {
                        format!("case {index}: {{")
                    });
                    self.block(&case.body);
                    self.line(if case.falls_through { "}" } else { "} break;" });
                }
                self.line("}");
            }
            Stmt::Loop(own) => self.repeat(own),
            Stmt::Break | Stmt::Continue | Stmt::Leave => self.jump(stmt),
            Stmt::Return(value) => self.finish(value),
        }
    }

    fn guarded(&mut self, guards: [Option<String>; 2], line: String) {
        match guards.into_iter().flatten().collect::<Vec<_>>().join(" && ").as_str() {
            "" => self.line(line),
            guard => self.line(format!("if ({guard}) {line}")),
        }
    }

    fn assign(&mut self, variable: usize, value: &Value) {
        let variable = self.expr(&Expr::Variable(variable));
        self.line(format!("{variable} = {};", value.cast(variable.ty).bare()));
    }

    fn call(&mut self, variable: usize, arguments: &[Expr]) {
        let Some(start) = self.call else { return };
        self.found.calls_helper = true;
        let helper = &self.program.helper;
        let typed = arguments.iter().zip(&helper.variables);
        let arguments: Vec<_> = typed.map(|(it, &ty)| self.expr(it).cast(ty).to_string()).collect();
        let result = Value::new(format!("{start}{})", arguments.join(", ")), helper.result_type);
        // A conversion may repeat its operand, and the helper may store.
        self.line("{");
        self.line(format!("{} result = {result};", result.ty));
        self.assign(variable, &Value::new("result", result.ty));
        self.line("}");
    }

    fn finish(&mut self, result: &Expr) {
        let result = self.expr(result).cast(self.function.result_type);
        self.line(format!("return {};", result.bare()));
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Value {
        let zero = Value::constant(0);
        let enclosing = |id| self.loops.iter().find(|it| it.id == id);
        match *expr {
            Expr::Integer(value) => Value::constant(value.into()),
            Expr::Float(ty, value) => {
                let suffix = match ty {
                    Float::Half => "f16",
                    Float::Single => "f",
                    Float::Double => "",
                };
                Value::new(format!("({value:?}{suffix})"), Scalar::Float(ty))
            }
            Expr::Size(size) => {
                self.found.sizes.insert(size);
                let (least, most) = self.program.range_of(size);
                let (name, ty) = self.program.size_parameter(size);
                Value::new(name, ty).narrowed((least.into(), most.into()))
            }
            Expr::Counter(id) => enclosing(id).map_or(zero, |it| it.counter.clone()),
            Expr::Staged(id) => enclosing(id).and_then(|it| it.staged.clone()).unwrap_or(zero),
            Expr::Variable(variable) => {
                self.found.variables.insert(variable);
                Value::new(format!("v{variable}"), self.function.variables[variable])
            }
            Expr::Position(array) => self.position(array),
            Expr::Load(ref place) => {
                let Access { guard, element } = self.scalar_access(place);
                let value =
                    Value::new(element, place.ty(&self.program.arrays, &self.program.fields));
                guard.map_or(value.clone(), |guard| Value::new(guard, INT).select(&value, &zero))
            }
            Expr::Cast(ty, ref operand) => self.expr(operand).cast(ty),
            Expr::Unary(op, ref operand) => self.expr(operand).unary(op),
            Expr::Binary(op, ref operands) => {
                self.expr(&operands[0]).binary(op, &self.expr(&operands[1]))
            }
            Expr::Select(ref operands) => {
                let [condition, then, otherwise] = operands.each_ref().map(|it| self.expr(it));
                condition.select(&then, &otherwise)
            }
            Expr::Fused(ref operands) => {
                Value::math("fma", &operands.each_ref().map(|it| self.expr(it)))
            }
        }
    }
}
