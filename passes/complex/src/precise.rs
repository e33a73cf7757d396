//! The precise route: complex arithmetic as calls of the platform's C library.

use std::env::consts::{ARCH, OS};

use weftc_arith::{self as arith, FastMath, FloatPredicate};
use weftc_complex::{complex_type, part_type};
use weftc_core::{
    Attr, Block, Builder, Diagnostic, FloatKind, Ir, Map, Name, Op, OpView, Position, Program,
    Result, Type, Value, fail,
};
use weftc_llvm as llvm;
use weftc_passes::{Candidate, OptionDef, StepDef};
use weftc_raise::emit::Emit;
use weftc_structured::func;

use crate::{
    Function, Range, Routine,
    abi::{self, Abi, pack, unpack},
    boundary::{self, repack},
    expand, fir, power, to_standard,
};

/// Marks a `complex.mul` that is Fortran's, which recovers no infinity from NaNs.
pub(crate) const FOUR_PRODUCTS: &str = "fir.four_products";

const TRIPLE: &str = "llvm.target_triple";

inventory::submit!(
    StepDef::pass(
        "convert-complex-to-libm",
        "Lowers complex arithmetic to calls of the C library, under the target's C ABI",
        |options| {
            let target = options.text("target").map(str::to_owned);
            Box::new(move |program: &mut Program| {
                if let Some(target) = &target {
                    retarget(program, target)?;
                }
                to_library(program)
            })
        }
    )
    .options(
        const {
            &[OptionDef::text(
                "target",
                "The target triple. By default the module's, or else the host's",
            )]
        }
    )
);

/// Takes the precise route for the module's target. Of the dialect, only the ops that put numbers
/// together and take them apart remain, and no function has a complex parameter.
pub fn to_library(program: &mut Program) -> Result<()> {
    let module = *program.module;
    let is_involved = |ir: &Ir, op: Op| {
        op.def(ir).dialect() == "complex" || boundary::complex_types(ir, op).next().is_some()
    };
    if !module.descendants(&program.ir).into_iter().any(|op| is_involved(&program.ir, op)) {
        return Ok(());
    }
    to_calls(program, |ir, op| op.is::<func::Call>(ir))?;
    let ir = &mut program.ir;
    let mut ops = module.descendants(ir).into_iter();
    let Some(first) = ops.find(|&op| boundary::complex_types(ir, op).next().is_some()) else {
        return Ok(());
    };
    let host = format!("{ARCH}-unknown-{OS}");
    let triple = module.attr(ir, TRIPLE).and_then(Attr::as_str).filter(|it| !it.is_empty());
    let abi = Abi::of(triple.unwrap_or(&host), first.loc(ir))?;
    boundary::apply(ir, module, abi)
}

/// A copy of `program` in which complex arithmetic is left to C's library, under no ABI. It is
/// `None` if that holds for the program as it is.
pub fn with_library_calls(program: &Program) -> Result<Option<Program>> {
    let (ir, symbols) = (&program.ir, program.symbols());
    let is_power =
        |name: &Name| Routine::named(name).is_some_and(|it| it.function == Function::PowI);
    let has_ops = program.module.descendants(ir).iter().any(|op| op.def(ir).dialect() == "complex");
    if !has_ops && !symbols.keys().any(is_power) {
        return Ok(None);
    }
    let mut copy = Candidate::new(program)?.thaw();
    to_calls(&mut copy, |ir, op| op.is::<func::Call>(ir) || op.is::<llvm::Call>(ir))?;
    Ok(Some(copy))
}

fn retarget(program: &mut Program, triple: &str) -> Result<()> {
    let (ir, module) = (&mut program.ir, program.module);
    Abi::of(triple, module.loc(ir))?;
    if module.attr(ir, TRIPLE).is_some_and(|own| own.as_str() != Some(triple)) {
        // These describe the other target. LLVM takes the layout from the triple.
        module.remove_attr(ir, "llvm.data_layout");
        module.remove_attr(ir, "dlti.dl_spec");
    }
    module.set_attr(ir, TRIPLE, Attr::string(triple));
    Ok(())
}

/// Replaces each op that has a C function by a call with C's prototype, and expands the others.
/// The calls of Flang's runtime that `is_ours` admits go to Weft's own routine.
fn to_calls(program: &mut Program, is_ours: fn(&Ir, Op) -> bool) -> Result<()> {
    let (body, symbols, module) = (program.body(), program.symbols(), *program.module);
    let mut library = Library { body, symbols, powers: Map::default() };
    let ir = &mut program.ir;
    for op in module.descendants(ir) {
        if is_ours(ir, op) && library.is_runtime_power(ir, op) {
            let b = &mut Builder::before(ir, op);
            let scalars = abi::scalars(b, &op.operands(b.ir));
            let base = pack(b, [scalars[0], scalars[1]], complex_type(scalars[0].ty(b.ir)));
            let power = library.power(b, base, scalars[2])?;
            let result = repack(b, power, op.result(b.ir, 0).ty(b.ir));
            op.replace_with(ir, &[result]);
        } else {
            library.lower(ir, op)?;
        }
    }
    to_standard(ir, module, Range::Improved)
}

/// The module's functions, to which those that it comes to need are added.
struct Library {
    body: Block,
    symbols: Map<Name, Op>,
    /// By the types of the base and of the exponent.
    powers: Map<(Type, Type), Name>,
}

impl Library {
    fn is_runtime_power(&self, ir: &Ir, call: Op) -> bool {
        let Some(name) = call.attr(ir, "callee").and_then(Attr::as_symbol) else { return false };
        let Some(routine) = Routine::named(&name) else { return false };
        let is_defined = |op: &Op| op.regions(ir).iter().any(|body| body.entry(ir).is_some());
        let types: Vec<_> = call.operands(ir).iter().map(|value| value.ty(ir)).collect();
        routine.function == Function::PowI
            && !self.symbols.get(&name).is_some_and(is_defined)
            && matches!(call.results(ir)[..], [only] if routine.accepts(&types, only.ty(ir)))
    }

    /// Replaces `op`, if it is complex arithmetic that C has a function for.
    fn lower(&mut self, ir: &mut Ir, op: Op) -> Result<()> {
        let Some(function) = Function::of(op.def(ir)) else { return Ok(()) };
        let is_limited = op.attr(ir, FOUR_PRODUCTS).is_some()
            || FastMath::of(op, ir).intersects(FastMath::NNAN | FastMath::NINF);
        if (function == Function::Mul && is_limited)
            || Routine::computing(function, FloatKind::F32).is_none()
        {
            return Ok(());
        }
        let (mut operands, ty) = (op.operands(ir), op.operand(ir, 0).ty(ir));
        // C has nothing narrower than `float`, so such numbers go there and back.
        let part = match part_type(ty).and_then(Type::float_kind) {
            Some(FloatKind::F64) => FloatKind::F64,
            Some(kind) if kind == FloatKind::F32 || kind.width() < 32 => FloatKind::F32,
            _ => {
                fail!(op.loc(ir), "the precise route does not cover `{}` on {ty}", op.def(ir).name)
            }
        };
        let b = &mut Builder::before(ir, op);
        let resize =
            |b: &mut Builder, value, ty| fir::convert(b, value, ty).expect("they are floats");
        for operand in &mut operands {
            if operand.ty(b.ir) == ty {
                *operand = resize(b, *operand, complex_type(Type::float(part)));
            }
        }
        let routine = Routine::computing(function, part).expect("each function has both widths");
        let result = match function {
            Function::PowI => self.power(b, operands[0], operands[1])?,
            Function::Mul => self.product(b, routine, &operands)?,
            _ => self.call(b, routine, &operands)?,
        };
        let result = resize(b, result, op.result(b.ir, 0).ty(b.ir));
        op.replace_with(ir, &[result]);
        Ok(())
    }

    /// C's product: four products, and the runtime's help only if both parts come out as NaN.
    fn product(&mut self, b: &mut Builder, routine: Routine, operands: &[Value]) -> Result<Value> {
        let (ty, scalars) = (operands[0].ty(b.ir), abi::scalars(b, operands));
        let plain = expand(b, Function::Mul, Range::Basic, &scalars, FastMath::empty());
        let [real, imaginary] = [plain[0], plain[1]].map(|part| {
            let is_nan = arith::CmpF::build().attr("predicate", FloatPredicate::Uno.into());
            b.value(is_nan.operands([part, part]).result(Type::bool()))
        });
        let is_lost = b.binary::<arith::AndI>(real, imaginary);
        let (choice, [recover, keep]) = b.empty_if(is_lost);
        let arm = &mut Builder::new(b.ir, Position::End(recover), b.loc);
        let recovered = self.call(arm, routine, &scalars)?;
        let recovered = unpack(arm, recovered);
        arm.yields(recovered);
        Builder::new(b.ir, Position::End(keep), b.loc).yields(plain);
        let parts = [(); 2].map(|()| choice.add_result(b.ir, Type::float(routine.part)));
        Ok(pack(b, parts, ty))
    }

    fn power(&mut self, b: &mut Builder, base: Value, exponent: Value) -> Result<Value> {
        let width = exponent.ty(b.ir).int_width().expect("the exponent is an integer");
        let (ty, integer) = (base.ty(b.ir), Type::int(width.next_multiple_of(32)));
        let exponent = b.resize(exponent, integer, true);
        if !self.powers.contains_key(&(ty, integer)) {
            let part = part_type(ty).expect("the base is complex");
            let mut name = format!("__weft_cpow_{part}_{integer}");
            while self.symbols.contains_key(&Name::new(&name)) {
                name.push('_');
            }
            let end = &mut Builder::new(b.ir, Position::End(self.body), b.loc);
            let function = power::define(end, &name, ty, integer);
            self.powers.insert((ty, integer), Name::new(&name));
            for op in function.descendants(b.ir) {
                self.lower(b.ir, op)?;
            }
        }
        let call = func::Call::build().attr("callee", Attr::symbol(self.powers[&(ty, integer)]));
        Ok(b.value(call.operands([base, exponent]).result(ty)))
    }

    /// Calls `routine`. If the module declares it already, under either ABI, the call fits that.
    fn call(&mut self, b: &mut Builder, routine: Routine, operands: &[Value]) -> Result<Value> {
        let (name, (parameters, result)) = (Name::new(routine.name), routine.prototype());
        let prototype = Type::function(parameters, vec![result]);
        let callee = *self.symbols.entry(name).or_insert_with(|| {
            let declaration = func::Func::build()
                .attr("sym_name", Attr::string(routine.name))
                .attr("sym_visibility", Attr::string("private"))
                .attr("function_type", Attr::ty(prototype));
            Builder::new(b.ir, Position::End(self.body), b.loc).insert(declaration)
        });
        let declared = declared_signature(b.ir, callee);
        let Some((types, returned)) = declared.filter(|(types, ty)| routine.accepts(types, *ty))
        else {
            let message = format!("this needs C's `{name}`, of type {prototype}");
            let note = "the module gives that name to something else";
            return Err(Diagnostic::error(b.loc, message).with_note(callee.loc(b.ir), note));
        };
        let mut scalars = abi::scalars(b, operands).into_iter();
        let mut next = || scalars.next().expect("the signature has been checked");
        let argument =
            |ty| if abi::part_of(ty).is_some() { pack(b, [next(), next()], ty) } else { next() };
        let arguments: Vec<_> = types.into_iter().map(argument).collect();
        let call = match callee.def(b.ir) == func::Func::DEF {
            true => func::Call::build().attr("callee", Attr::symbol(name)).operands(arguments),
            false => llvm::Call::direct(name, &arguments),
        };
        let value = b.value(call.result(returned));
        Ok(repack(b, value, result))
    }
}

/// The parameters and the one result of a function in either dialect.
fn declared_signature(ir: &Ir, function: Op) -> Option<(Vec<Type>, Type)> {
    let ty = function.attr(ir, "function_type")?.as_type()?;
    match ty.signature() {
        Some((inputs, &[result])) => Some((inputs.to_vec(), result)),
        _ => {
            let function = llvm::FunctionType::of(ty).filter(|function| !function.is_variadic)?;
            Some((function.parameters().collect(), function.result?))
        }
    }
}
