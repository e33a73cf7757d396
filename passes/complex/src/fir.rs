//! Takes FIR to `func`, `complex`, `arith` and the memory ops of `llvm`.
//!
//! A complex variable is read and written part by part, so later stages see only scalar accesses.

use weftc_arith::{self as arith, FastMath};
use weftc_complex::{self as complex, complex_type, part_type};
use weftc_core::{
    Attr, Builder, Diagnostic, Ir, Name, NewOp, Op, OpDef, OpView, Program, Result, Type, Value,
};
use weftc_fir as fir;
use weftc_llvm::{self as llvm, ArrayType, ptr_type};
use weftc_passes::StepDef;
use weftc_raise::emit::Emit;
use weftc_structured::func;

use crate::{
    abi::{pack, unpack},
    precise::FOUR_PRODUCTS,
    retype::{self, defined_values},
};

/// The attribute that keeps the `T` of a parameter that was a `!fir.ref<T>`.
pub const POINTEE: &str = "fir.pointee";

inventory::submit!(StepDef::pass(
    "convert-fir-to-complex",
    "Lowers scalar FIR to the func, complex, arith and llvm dialects",
    |_| Box::new(from_fir)
));

/// Removes every FIR op and type. After an error the program is not valid.
pub fn from_fir(program: &mut Program) -> Result<()> {
    let (ir, module) = (&mut program.ir, *program.module);
    let is_fir = |ir: &Ir, op: Op| op.def(ir).dialect() == "fir";
    for op in module.descendants(ir) {
        if op.is::<fir::Declare>(ir) {
            replace(ir, op, &[op.operand(ir, 0)])?;
        } else if op.is::<fir::NoReassoc>(ir) {
            forbid_reassociation(ir, op.operand(ir, 0));
            replace(ir, op, &[op.operand(ir, 0)])?;
        } else if let Some(function) = op.cast::<func::Func>(ir) {
            note_pointees(ir, function);
        }
    }
    for op in module.descendants(ir) {
        if op.exists(ir) && op.is::<fir::Alloca>(ir) {
            promote(ir, op)?;
        } else if op.exists(ir) && op.is::<fir::DummyScope>(ir) && !op.is_used(ir) {
            op.erase(ir);
        }
    }
    retype::everywhere(ir, module, lowered);
    let mut ops = module.descendants(ir);
    let had_fir = ops.iter().any(|&op| is_fir(ir, op));
    for op in ops.drain(..) {
        refuse_leftover_types(ir, op)?;
        if is_fir(ir, op) {
            let results = lower(&mut Builder::before(ir, op), op)?;
            replace(ir, op, &results)?;
        }
    }
    if had_fir {
        crate::standard::cancel(ir, module);
    }
    Ok(())
}

fn lowered(ty: Type) -> Type {
    match fir::pointee(ty) {
        Some(_) => ptr_type(),
        None => fir::complex_part(ty).map_or_else(|| retype::signature(ty, lowered), complex_type),
    }
}

/// Refuses `!fir.dscope` as a value of its own, and a FIR type inside another dialect's.
fn refuse_leftover_types(ir: &Ir, op: Op) -> Result<()> {
    let stated = op.attr(ir, "function_type").and_then(Attr::as_type);
    let mut types = defined_values(ir, op).into_iter().map(|value| value.ty(ir)).chain(stated);
    match types.find(|ty| ty.scalar().is_none() && ty.to_string().contains("!fir.")) {
        Some(ty) => Err(refusal(ir, op, &format!("with the type {ty}"))),
        None => Ok(()),
    }
}

fn refusal(ir: &Ir, op: Op, detail: &str) -> Diagnostic {
    Diagnostic::error(op.loc(ir), format!("`{}` {detail} is not covered", op.def(ir).name))
}

/// Code that nothing reaches may verify although its values depend on themselves.
fn replace(ir: &mut Ir, op: Op, values: &[Value]) -> Result<()> {
    if op.results(ir).iter().any(|result| values.contains(result)) {
        return Err(refusal(ir, op, "of its own result"));
    }
    op.replace_with(ir, values);
    Ok(())
}

/// What stood in parentheses must be computed by itself.
fn forbid_reassociation(ir: &mut Ir, value: Value) {
    if let Some(op) = value.defining_op().filter(|op| op.attr(ir, FastMath::KEY).is_some()) {
        let flags = FastMath::of(op, ir) - FastMath::REASSOC;
        op.set_attr(ir, FastMath::KEY, flags.into());
    }
}

fn note_pointees(ir: &mut Ir, function: func::Func) {
    let inputs = function.signature(ir).0;
    if function.body(ir).entry(ir).is_none() || !inputs.iter().any(|&ty| fir::pointee(ty).is_some())
    {
        return;
    }
    let attrs = inputs.iter().enumerate().map(|(index, &ty)| {
        let pointee = fir::pointee(ty).map(|ty| (Name::new(POINTEE), Attr::ty(lowered(ty))));
        Attr::dictionary(retype::argument_attrs(ir, *function, index).into_iter().chain(pointee))
    });
    let attrs = Attr::array(attrs);
    function.set_attr(ir, "arg_attrs", attrs);
}

/// Replaces a variable by its values, if one block alone sets it and then reads it.
fn promote(ir: &mut Ir, alloca: Op) -> Result<()> {
    let uses = alloca.result(ir, 0).uses(ir);
    let is_plain = uses.iter().all(|site| {
        let is_access =
            site.op.is::<fir::Load>(ir) || (site.op.is::<fir::Store>(ir) && site.index == 1);
        is_access && site.op.block(ir) == alloca.block(ir)
    });
    if !is_plain {
        return Ok(());
    }
    let users: weftc_core::Set<_> = uses.iter().map(|site| site.op).collect();
    let following = std::iter::successors(alloca.next(ir), |op| op.next(ir));
    let accesses: Vec<_> = following.filter(|op| users.contains(op)).take(users.len()).collect();
    let Some(&first) = accesses.first().filter(|op| op.is::<fir::Store>(ir)) else { return Ok(()) };
    let mut store = first;
    for &op in &accesses {
        match op.is::<fir::Store>(ir) {
            true => store = op,
            false => replace(ir, op, &[store.operand(ir, 0)])?,
        }
    }
    for store in alloca.result(ir, 0).uses(ir) {
        store.op.erase(ir);
    }
    alloca.erase(ir);
    Ok(())
}

/// The op of `complex` that does what a FIR op does.
fn counterpart(def: &OpDef) -> Option<&'static OpDef> {
    let pairs = [
        (fir::AddC::DEF, complex::Add::DEF),
        (fir::SubC::DEF, complex::Sub::DEF),
        (fir::MulC::DEF, complex::Mul::DEF),
        (fir::DivC::DEF, complex::Div::DEF),
        (fir::NegC::DEF, complex::Neg::DEF),
    ];
    pairs.into_iter().find(|&(own, _)| own == def).map(|(_, counterpart)| counterpart)
}

/// Emits what stands for `op`, whose values have their lowered types already.
fn lower(b: &mut Builder, op: Op) -> Result<Vec<Value>> {
    let operands = op.operands(b.ir);
    let types: Vec<_> = op.results(b.ir).iter().map(|result| result.ty(b.ir)).collect();
    if let Some(call) = op.cast::<fir::Call>(b.ir) {
        let call = func::Call::build().attr("callee", call.callee(b.ir)).operands(operands);
        return Ok(b.insert(call.results(types)).results(b.ir).to_vec());
    }
    let is_number = |ty: Type| ty.int_width().is_some() || ty.float_kind().is_some();
    let uncovered = |ir: &Ir, ty: Type| refusal(ir, op, &format!("of {ty}"));
    // The type in which memory holds a value, or each part of it.
    let cell = |ir: &Ir, ty: Type| {
        let cell = if ty.is_index() { Type::int(64) } else { part_type(ty).unwrap_or(ty) };
        (is_number(cell) || cell == ptr_type()).then_some(cell).ok_or_else(|| uncovered(ir, ty))
    };
    if op.is::<fir::Store>(b.ir) {
        let (value, address) = (operands[0], operands[1]);
        let cell = cell(b.ir, value.ty(b.ir))?;
        let parts = match part_type(value.ty(b.ir)) {
            Some(_) => unpack(b, value).to_vec(),
            None => vec![b.resize(value, cell, true)],
        };
        for (index, part) in (0..).zip(parts) {
            let address = part_address(b, address, cell, index);
            b.insert(llvm::Store::build().operands([part, address]));
        }
        return Ok(Vec::new());
    }

    let ty = types[0];
    let coordinate = op.attr(b.ir, "coor").and_then(|it| it.as_array()?.first()?.as_u64());
    Ok(vec![if let Some(def) = counterpart(op.def(b.ir)) {
        let new = NewOp::new(def).operands(operands).result(ty);
        let mark = op.is::<fir::MulC>(b.ir).then(|| (Name::new(FOUR_PRODUCTS), Attr::unit()));
        b.value(new.attr(FastMath::KEY, FastMath::of(op, b.ir).into()).attrs(mark))
    } else if let Some(alloca) = op.cast::<fir::Alloca>(b.ir) {
        let variable = lowered(alloca.in_type(b.ir).as_type().expect("it has been verified"));
        let cell = cell(b.ir, variable)?;
        let storage = part_type(variable).map_or(cell, |part| ArrayType::get(2, part));
        let new = llvm::Alloca::build().operands([b.int(1, Type::int(64))]).result(ty);
        b.value(new.attr("elem_type", Attr::ty(storage)))
    } else if op.is::<fir::Load>(b.ir) {
        let cell = cell(b.ir, ty)?;
        let load = |b: &mut Builder, index| {
            let address = part_address(b, operands[0], cell, index);
            b.cast::<llvm::Load>(address, cell)
        };
        let first = load(b, 0);
        match part_type(ty) {
            Some(_) => {
                let second = load(b, 1);
                pack(b, [first, second], ty)
            }
            None => b.resize(first, ty, true),
        }
    } else if op.is::<fir::Undefined>(b.ir) || op.is::<fir::ZeroBits>(b.ir) {
        // Zero is as good a choice as any for what is undefined.
        let zero = match cell(b.ir, ty)? {
            cell if cell == ptr_type() => b.value(llvm::Zero::build().result(cell)),
            _ => arith::constant(b, Attr::from_bits(0, part_type(ty).unwrap_or(ty))),
        };
        if part_type(ty).is_some() { pack(b, [zero; 2], ty) } else { zero }
    } else if let Some(index) = coordinate.filter(|_| op.is::<fir::ExtractValue>(b.ir)) {
        unpack(b, operands[0])[index as usize]
    } else if let Some(index) = coordinate.filter(|_| op.is::<fir::InsertValue>(b.ir)) {
        let mut parts = unpack(b, operands[0]);
        parts[index as usize] = operands[1];
        pack(b, parts, ty)
    } else if op.is::<fir::Convert>(b.ir) {
        let from = operands[0].ty(b.ir);
        let converted = convert(b, operands[0], ty);
        converted.ok_or_else(|| refusal(b.ir, op, &format!("from {from} to {ty}")))?
    } else {
        return Err(uncovered(b.ir, ty));
    }])
}

fn part_address(b: &mut Builder, base: Value, part: Type, index: i64) -> Value {
    if index == 0 {
        return base;
    }
    let gep = llvm::Gep::build().operands([base]).attr("elem_type", Attr::ty(part));
    b.value(gep.attr("rawConstantIndices", Attr::int_array(32, [index])).result(ptr_type()))
}

/// Fortran's conversions: integers are signed, but for `i1`.
pub(crate) fn convert(b: &mut Builder, value: Value, to: Type) -> Option<Value> {
    let from = value.ty(b.ir);
    let is_integer = |ty: Type| ty.int_width().is_some() || ty.is_index();
    let is_signed = from != Type::bool();
    let sized = |ty: Type| if ty.is_index() { Type::int(64) } else { ty };
    Some(match (from.float_kind(), to.float_kind()) {
        _ if from == to => value,
        (Some(from), Some(wide)) if from.width() < wide.width() => b.cast::<arith::ExtF>(value, to),
        (Some(wide), Some(own)) if own.width() < wide.width() => b.cast::<arith::TruncF>(value, to),
        (Some(_), None) if is_integer(to) => {
            let integer = b.cast::<arith::FPToSI>(value, sized(to));
            b.resize(integer, to, true)
        }
        (None, Some(_)) if from == Type::bool() => b.cast::<arith::UIToFP>(value, to),
        (None, Some(_)) if is_integer(from) => {
            let integer = b.resize(value, sized(from), true);
            b.cast::<arith::SIToFP>(integer, to)
        }
        _ if is_integer(to) && (is_integer(from) || from == ptr_type()) => {
            b.resize(value, to, is_signed)
        }
        _ if is_integer(from) && to == ptr_type() => {
            let address = b.resize(value, Type::int(64), is_signed);
            b.cast::<llvm::IntToPtr>(address, to)
        }
        _ => {
            let (_, part) = (part_type(from)?, part_type(to)?);
            let [real, imaginary] = unpack(b, value);
            let parts = [convert(b, real, part)?, convert(b, imaginary, part)?];
            pack(b, parts, to)
        }
    })
}
