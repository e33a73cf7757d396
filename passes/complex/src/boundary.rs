//! Gives the functions and calls that have complex parameters or results their C signatures.

use weftc_core::{
    Attr, Block, Builder, Ir, NamedAttr, NewOp, Op, Position, Result, Traits, Type, TypeKind,
    Value, fail,
};
use weftc_llvm::{self as llvm, ptr_type};
use weftc_raise::emit::Emit;
use weftc_structured::func;

use crate::{
    abi::{Abi, Passing, covered_part, pack, unpack},
    retype,
};

/// The alignment of an argument on the stack.
const STACK_SLOT: i64 = 8;

/// The inputs and results of a function or a call, and the number of operands before a call's inputs.
fn signature(ir: &Ir, op: Op) -> Option<(Vec<Type>, Vec<Type>, usize)> {
    if let Some(function) = op.cast::<func::Func>(ir) {
        let (inputs, results) = function.signature(ir);
        return Some((inputs.to_vec(), results.to_vec(), 0));
    }
    let first = usize::from(op.is::<func::CallIndirect>(ir));
    let types = |values: &[Value]| values.iter().map(|value| value.ty(ir)).collect();
    (first == 1 || op.is::<func::Call>(ir))
        .then(|| (types(&op.operands(ir)[first..]), types(&op.results(ir)), first))
}

/// The complex types that a function takes or returns.
pub(crate) fn complex_types(ir: &Ir, op: Op) -> impl Iterator<Item = Type> + use<> {
    let (inputs, results, _) = signature(ir, op).unwrap_or_default();
    inputs.into_iter().chain(results).filter(|ty| matches!(ty.kind(), TypeKind::Complex(_)))
}

pub(crate) fn apply(ir: &mut Ir, module: Op, abi: Abi) -> Result<()> {
    for op in module.descendants(ir) {
        if !op.exists(ir) || complex_types(ir, op).next().is_none() {
            continue;
        }
        let (inputs, results, first) = signature(ir, op).expect("it has complex types");
        let site = Site { abi, passings: abi.parameters(&inputs), inputs, results };
        match op.cast::<func::Func>(ir) {
            Some(function) => site.define(ir, function)?,
            None => site.call(ir, op, first),
        }
    }
    retype::everywhere(ir, module, |ty| function_type(abi, ty));
    crate::standard::cancel(ir, module);
    Ok(())
}

/// The C signature of a function type, and of those inside it. Any other type stays.
fn function_type(abi: Abi, ty: Type) -> Type {
    let ty = retype::signature(ty, |inner| function_type(abi, inner));
    let Some((inputs, results)) = ty.signature() else { return ty };
    let (passings, inputs, results) = (abi.parameters(inputs), inputs.to_vec(), results.to_vec());
    let site = Site { abi, passings, inputs, results };
    Type::function(site.parameters(), site.returned())
}

/// A function or a call, as it is before the ABI is applied.
struct Site {
    abi: Abi,
    inputs: Vec<Type>,
    passings: Vec<Passing>,
    results: Vec<Type>,
}

impl Site {
    fn parameters(&self) -> Vec<Type> {
        self.inputs.iter().zip(&self.passings).flat_map(|(&ty, it)| it.types(ty)).collect()
    }

    /// What stands for the result, if that is one complex number. C has no other kind of result.
    fn packed_result(&self) -> Option<Type> {
        let [only] = self.results[..] else { return None };
        Some(self.abi.result(covered_part(only)?))
    }

    fn returned(&self) -> Vec<Type> {
        self.packed_result().map_or_else(|| self.results.clone(), |ty| vec![ty])
    }

    /// The `arg_attrs` of `op` for the new parameters, unless none has any.
    fn argument_attrs(&self, ir: &Ir, op: Op) -> Option<NamedAttr> {
        let mut all = Vec::new();
        for (index, (&ty, &passing)) in self.inputs.iter().zip(&self.passings).enumerate() {
            let mut own = retype::argument_attrs(ir, op, index);
            let slot = Attr::i64(STACK_SLOT);
            match passing {
                Passing::OnStack(whole) => {
                    own.extend([
                        ("llvm.byval".into(), Attr::ty(whole)),
                        ("llvm.align".into(), slot),
                    ]);
                }
                Passing::Packed(_) if self.abi == Abi::Aapcs => {
                    own.push(("llvm.alignstack".into(), slot));
                }
                _ => {}
            }
            all.extend(passing.types(ty).iter().map(|_| Attr::dictionary(own.clone())));
        }
        let is_empty = all.iter().all(|&own| own == Attr::dictionary([]));
        (!is_empty).then(|| ("arg_attrs".into(), Attr::array(all)))
    }

    fn define(&self, ir: &mut Ir, function: func::Func) -> Result<()> {
        let entry = function.body(ir).entry(ir);
        let is_private = function.visibility(ir).and_then(Attr::as_str) == Some("private");
        let uncovered = complex_types(ir, *function).find(|&ty| covered_part(ty).is_none());
        if let Some(ty) = uncovered.filter(|_| entry.is_none() || !is_private) {
            fail!(function.loc(ir), "the C ABI of {ty} is not covered");
        }
        let attrs = self.argument_attrs(ir, *function);
        function.remove_attr(ir, "arg_attrs");
        if let Some((key, value)) = attrs {
            function.set_attr(ir, &key, value);
        }
        let ty = Type::function(self.parameters(), self.returned());
        function.set_attr(ir, "function_type", Attr::ty(ty));
        let Some(entry) = entry else { return Ok(()) };

        let loc = function.loc(ir);
        self.receive(&mut Builder::new(ir, Position::Start(entry), loc), entry);
        let Some(ty) = self.packed_result() else { return Ok(()) };
        let ends = function.body(ir).blocks(ir).filter_map(|block| block.last_op(ir));
        for end in ends.filter(|end| end.is::<func::Return>(ir)).collect::<Vec<_>>() {
            let b = &mut Builder::before(ir, end);
            let result = repack(b, end.operand(b.ir, 0), ty);
            end.set_operand(ir, 0, result);
        }
        Ok(())
    }

    /// Gives an entry block the new arguments, and rebuilds the old ones from them.
    fn receive(&self, b: &mut Builder, entry: Block) {
        for (&ty, &passing) in self.inputs.iter().zip(&self.passings) {
            let add = |ty| entry.add_argument(b.ir, ty);
            let new: Vec<_> = passing.types(ty).into_iter().map(add).collect();
            let value = match passing {
                Passing::Unchanged => new[0],
                Passing::Packed(_) => repack(b, new[0], ty),
                Passing::Split(_) => pack(b, [new[0], new[1]], ty),
                Passing::OnStack(whole) => {
                    let whole = b.cast::<llvm::Load>(new[0], whole);
                    repack(b, whole, ty)
                }
            };
            entry.argument(b.ir, 0).replace_uses_with(b.ir, value);
            entry.remove_argument(b.ir, 0);
        }
    }

    fn call(&self, ir: &mut Ir, call: Op, first: usize) {
        let (b, mut arguments) = (&mut Builder::before(ir, call), Vec::new());
        let operands = call.operands(b.ir);
        arguments.extend(&operands[..first]);
        for (&value, &passing) in operands[first..].iter().zip(&self.passings) {
            match passing {
                Passing::Unchanged => arguments.push(value),
                Passing::Packed(ty) => arguments.push(repack(b, value, ty)),
                Passing::Split(_) => arguments.extend(unpack(b, value)),
                Passing::OnStack(ty) => {
                    let (whole, slot) = (repack(b, value, ty), stack_slot(b.ir, call, ty));
                    b.insert(llvm::Store::build().operands([whole, slot]));
                    arguments.push(slot);
                }
            }
        }
        let kept = call.attrs(b.ir).into_iter().filter(|(key, _)| &**key != "arg_attrs");
        let new = NewOp::new(call.def(b.ir)).attrs(kept).attrs(self.argument_attrs(b.ir, call));
        let mut results = b.insert(new.operands(arguments).results(self.returned())).results(b.ir);
        if self.packed_result().is_some() {
            results[0] = repack(b, results[0], self.results[0]);
        }
        call.replace_with(ir, &results);
    }
}

/// The same two floats as a value of type `ty`.
pub(crate) fn repack(b: &mut Builder, value: Value, ty: Type) -> Value {
    if value.ty(b.ir) == ty {
        return value;
    }
    let parts = unpack(b, value);
    pack(b, parts, ty)
}

/// Storage for an argument of `call`. It is reserved on entry, so that a loop does not fill the stack.
fn stack_slot(ir: &mut Ir, call: Op, ty: Type) -> Value {
    let owner = call.ancestors(ir).find(|op| op.def(ir).has(Traits::ISOLATED));
    let entry = owner.and_then(|owner| owner.region(ir, 0).entry(ir));
    let (position, loc) = (entry.map_or(Position::Before(call), Position::Start), call.loc(ir));
    let b = &mut Builder::new(ir, position, loc);
    let alloca = llvm::Alloca::build().operands([b.int(1, Type::int(64))]).result(ptr_type());
    b.value(alloca.attr("elem_type", Attr::ty(ty)).attr("alignment", Attr::i64(STACK_SLOT)))
}
