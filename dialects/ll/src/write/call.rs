//! Calls of functions, intrinsics and inline assembly.

use std::rc::Rc;

use weftc_core::{Attr, Op, Type, Value};
use weftc_llvm::{self as llvm, CallSite, Callee, FunctionType, StructType};

use super::{Writer, function::Names, identifier, join, spaced, symbol};
use crate::{
    intrinsics::{Intrinsic, Overload},
    spelling::{MAY_UNWIND, METADATA_ARGUMENTS, quoted},
};

struct Argument {
    ty: Type,
    attributes: String,
    value: Rc<str>,
}

impl Argument {
    fn plain(ty: Type, value: impl Into<Rc<str>>) -> Self {
        Self { ty, attributes: String::new(), value: value.into() }
    }
}

impl Writer<'_> {
    /// `None` if the op is no call.
    pub(super) fn call(&self, op: Op, names: &Names) -> Option<String> {
        let ir = self.ir;
        let arguments = |values: &[Value], key| -> Vec<Argument> {
            let argument = |(index, &value): (usize, &Value)| Argument {
                attributes: self.parameter_attributes(op, key, index),
                ..Argument::plain(value.ty(ir), names.value(value))
            };
            values.iter().enumerate().map(argument).collect()
        };
        let mut ty = op.results(ir).first().map(|result| result.ty(ir));
        let (callee, arguments) = if let Some(site) = CallSite::of(ir, op) {
            ty = self.variadic_type(op, site).or(ty);
            let callee = match site.callee(ir) {
                Callee::Direct(name) => symbol(name),
                Callee::Indirect(pointer) => names.value(pointer).to_string(),
            };
            (callee, arguments(&site.arguments(ir), "arg_attrs"))
        } else if op.is::<llvm::InlineAsm>(ir) {
            let mut arguments = arguments(&op.operands(ir), "operand_attrs");
            // An operand with the constraint `i` must be a constant expression, not an instruction.
            for (argument, value) in arguments.iter_mut().zip(op.operands(ir)) {
                if let Some(text) =
                    value.defined_by::<llvm::Gep>(ir).and_then(|_| self.expression(value))
                {
                    argument.value = text.into();
                }
            }
            (self.assembly(op)?, arguments)
        } else if let Some(call) = op.cast::<llvm::CallIntrinsic>(ir) {
            let mut arguments = arguments(&call.args(ir), "arg_attrs");
            for pair in self.list(op, METADATA_ARGUMENTS) {
                let [position, text] = pair.as_array()? else { return None };
                let argument = Argument::plain(llvm::metadata_type(), text.as_str()?);
                arguments.insert(arguments.len().min(position.as_u64()? as usize), argument);
            }
            (self.declare(call.intrin(ir).as_str()?, ty, &arguments), arguments)
        } else {
            let intrinsic = Intrinsic::of_op(op.def(ir))?;
            let count = op.operand_count(ir).min(intrinsic.operand_count());
            let mut arguments = arguments(&op.operands(ir)[..count], "arg_attrs");
            self.complete_arguments(op, &intrinsic, &mut arguments)?;
            (
                self.declare(&self.intrinsic_name(&intrinsic, ty, &arguments)?, ty, &arguments),
                arguments,
            )
        };
        Some(self.call_text(op, names, ty, &callee, &arguments))
    }

    fn variadic_type(&self, op: Op, site: CallSite) -> Option<Type> {
        let of_callee = || match site.callee(self.ir) {
            Callee::Direct(name) => self.symbols.get(&name)?.attr(self.ir, "function_type"),
            Callee::Indirect(_) => None,
        };
        let ty = op.attr(self.ir, "var_callee_type").or_else(of_callee)?.as_type()?;
        FunctionType::of(ty)?.is_variadic.then_some(ty)
    }

    fn call_text(
        &self,
        op: Op,
        names: &Names,
        ty: Option<Type>,
        callee: &str,
        arguments: &[Argument],
    ) -> String {
        let ir = self.ir;
        let kind = op.attr(ir, "TailCallKind").or_else(|| op.attr(ir, "tail_call_kind"));
        let tail = kind.and_then(|kind| kind.words().next()).filter(|&word| word != "none");
        let forwards = tail == Some("musttail") && ty.and_then(FunctionType::of).is_some();
        let arguments = arguments
            .iter()
            .map(|own| format!("{} {}{}", self.ty(own.ty), own.attributes, own.value));
        let (word, edges) = match op.is::<llvm::Invoke>(ir) {
            true => (
                "invoke",
                format!(
                    "to {} unwind {}",
                    self.successor(names, op, 0),
                    self.successor(names, op, 1)
                ),
            ),
            false => ("call", String::new()),
        };
        format!(
            "{}{word} {}{}{}{} {callee}({}) {}{}{edges}",
            spaced(tail),
            self.fast_math(op),
            self.calling_convention(op),
            self.parameter_attributes(op, "res_attrs", 0),
            self.result_type(ty),
            join(arguments.chain(forwards.then(|| "...".to_owned()))),
            self.function_attributes(op),
            self.bundles(op, names),
        )
    }

    fn bundles(&self, op: Op, names: &Names) -> String {
        let bundles =
            join(llvm::operand_bundles(self.ir, op).into_iter().map(|(tag, operands)| {
                let operands = join(operands.into_iter().map(|value| self.typed(names, value)));
                format!("{}({operands})", quoted(tag.as_bytes().unwrap_or_default()))
            }));
        if bundles.is_empty() { bundles } else { format!("[ {bundles} ] ") }
    }

    fn assembly(&self, op: Op) -> Option<String> {
        Some(format!(
            "asm {}{}{}{}{}, {}",
            self.flag(op, "has_side_effects", "sideeffect"),
            self.flag(op, "is_align_stack", "alignstack"),
            if self.number(op, "asm_dialect") == Some(1) { "inteldialect " } else { "" },
            self.flag(op, MAY_UNWIND, "unwind"),
            self.string(op, "asm_string")?,
            self.string(op, "constraints")?,
        ))
    }

    /// Adds the arguments that an intrinsic's op holds as attributes, or leaves out.
    fn complete_arguments(
        &self,
        op: Op,
        intrinsic: &Intrinsic,
        arguments: &mut Vec<Argument>,
    ) -> Option<()> {
        let ir = self.ir;
        if arguments.len() < intrinsic.operand_count() {
            arguments.push(Argument::plain(op.results(ir).first()?.ty(ir), "poison"));
        }
        for &(position, key) in intrinsic.immediates {
            let value = op.attr(ir, key)?;
            let ty = value.value_type()?;
            arguments.insert(position, Argument::plain(ty, self.attr_constant(value, ty)));
        }
        if intrinsic.is_lifetime_marker() {
            arguments.insert(0, Argument::plain(Type::int(64), "-1"));
        } else if let Some(declaration) = op.cast::<llvm::NoAliasScopeDecl>(ir) {
            arguments.push(Argument::plain(
                llvm::metadata_type(),
                self.node(Attr::array([declaration.scope(ir)])),
            ));
        }
        Some(())
    }

    fn intrinsic_name(
        &self,
        intrinsic: &Intrinsic,
        result: Option<Type>,
        arguments: &[Argument],
    ) -> Option<String> {
        intrinsic.overloads.iter().try_fold(
            format!("llvm.{}", intrinsic.name),
            |name, &overload| {
                let ty = match overload {
                    Overload::Argument(index) => arguments.get(index)?.ty,
                    Overload::Result => result?,
                    Overload::ResultField(index) => StructType::of(result?)?.field(index)?,
                };
                Some(format!("{name}.{}", self.mangled(ty)))
            },
        )
    }

    /// Declares an intrinsic, whose attributes LLVM knows, and gives its spelled name.
    fn declare(&self, name: &str, result: Option<Type>, arguments: &[Argument]) -> String {
        let spelled = identifier('@', name.as_bytes());
        if !self.intrinsics.borrow().contains_key(name)
            && !self.symbols.contains_key(&weftc_core::Name::new(name))
        {
            let parameters = join(arguments.iter().map(|argument| self.ty(argument.ty)));
            let declaration =
                format!("declare {} {spelled}({parameters})\n", self.result_type(result));
            self.intrinsics.borrow_mut().insert(name.to_owned(), declaration);
        }
        spelled
    }
}
