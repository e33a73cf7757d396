//! `convert-complex-to-standard`.

use weftc_arith::{self as arith, FastMath, FloatPredicate};
use weftc_complex::{self as complex, part_type};
use weftc_core::{Builder, Diagnostic, Ir, Op, OpView, Program, Result, Type, Value, Values, fail};
use weftc_passes::{OptionDef, StepDef};
use weftc_raise::emit::Emit;
use weftc_structured::{func, ub};

use crate::{
    Function, Range, Routine, expand,
    expand::is_expandable,
    split::{is_complex, join, parts, split_carried},
};

inventory::submit!(
    StepDef::pass(
        "convert-complex-to-standard",
        "Expands complex arithmetic to arith and math",
        |options| {
            let is_basic = options.text("complex-range") == Some("basic");
            let range = if is_basic { Range::Basic } else { Range::Improved };
            Box::new(move |program: &mut Program| {
                expand_calls(program, range)?;
                to_standard(&mut program.ir, *program.module, range)
            })
        },
    )
    .options(&[OptionDef::one_of(
        "complex-range",
        "Right over the whole range, the default, or the textbook formulas",
        &["improved", "basic"],
    )])
);

/// Replaces every complex op inside `scope`, and the complex values of control flow and selects,
/// by scalar code. `create`, `re` and `im` remain only where another op needs or gives a whole number.
pub fn to_standard(ir: &mut Ir, scope: Op, range: Range) -> Result<()> {
    for op in scope.descendants(ir) {
        split_carried(ir, op);
    }
    if scope.def(ir).dialect() != "scf" {
        split_carried(ir, scope);
    }
    for op in scope.descendants(ir) {
        if let Some(function) = Function::of(op.def(ir)) {
            replace(ir, op, function, range)?;
        } else if let Some(value) = rearrange(&mut Builder::before(ir, op), op)? {
            op.replace_with(ir, &[value]);
        }
    }
    cancel(ir, scope);
    Ok(())
}

/// Expands the calls that stand for ops which the dialect lacks: those to a declared function of C's
/// library, such as `csinhf`, with its prototype in complex types.
fn expand_calls(program: &mut Program, range: Range) -> Result<()> {
    let (symbols, ir) = (program.symbols(), &mut program.ir);
    for op in program.module.descendants(ir) {
        let callee = op.cast::<func::Call>(ir).and_then(|call| call.callee(ir).as_symbol());
        let Some(name) = callee else { continue };
        let Some(routine) = Routine::named(&name).filter(|it| it.function.op().is_none()) else {
            continue;
        };
        let (parameters, result) = routine.prototype();
        let is_library = |&callee: &Op| {
            callee.is::<func::Func>(ir)
                && callee.region(ir, 0).entry(ir).is_none()
                && func::Func::wrap(callee).signature(ir) == (&parameters[..], &[result][..])
        };
        let is_outermost = op.callable(ir).and_then(|it| it.parent_op(ir)) == Some(*program.module);
        if is_outermost && symbols.get(&name).is_some_and(is_library) {
            replace(ir, op, routine.function, range)?;
        }
    }
    Ok(())
}

/// Expands `op`, whose operands and result are those of `function`.
fn replace(ir: &mut Ir, op: Op, function: Function, range: Range) -> Result<()> {
    let b = &mut Builder::before(ir, op);
    let ty = op.operand(b.ir, 0).ty(b.ir);
    if !part_type(ty).is_some_and(|part| is_expandable(function, part)) {
        let message = format!("`{}` cannot be expanded for {ty}", op.def(b.ir).name);
        return Err(Diagnostic::error(b.loc, message).with_help("use parts of at most 64 bits"));
    }
    let mut operands = Values::new();
    for value in op.operands(b.ir) {
        if is_complex(b.ir, value) {
            operands.extend(parts(b, value))
        } else {
            operands.push(value)
        }
    }
    let flags = FastMath::of(op, b.ir);
    let result = match expand(b, function, range, &operands, flags)[..] {
        [re, im] => join(b, [re, im]),
        ref real => real[0],
    };
    op.replace_with(ir, &[result]);
    Ok(())
}

/// The replacement of an op that only moves or compares parts.
fn rearrange(b: &mut Builder, op: Op) -> Result<Option<Value>> {
    let (def, operands) = (op.def(b.ir), op.operands(b.ir));
    let Some(ty) = op.results(b.ir).first().map(|result| result.ty(b.ir)) else { return Ok(None) };
    let pair = match part_type(ty) {
        _ if def == complex::Eq::DEF || def == complex::Neq::DEF => {
            return Ok(Some(compare(b, op)));
        }
        _ if def == complex::Bitcast::DEF => return bitcast(b, operands[0], ty).map(Some),
        Some(_) if def == complex::Constant::DEF => {
            let numbers = complex::Constant::wrap(op).value(b.ir).as_array().unwrap_or_default();
            [0, 1].map(|index| arith::constant(b, numbers[index]))
        }
        Some(_) if def == arith::Select::DEF => {
            let (on_true, on_false) = (parts(b, operands[1]), parts(b, operands[2]));
            [0, 1].map(|index| b.select(operands[0], on_true[index], on_false[index]))
        }
        Some(part) if def == ub::Poison::DEF => [b.poison(part); 2],
        _ => return Ok(None),
    };
    Ok(Some(join(b, pair)))
}

fn compare(b: &mut Builder, op: Op) -> Value {
    let is_equality = op.is::<complex::Eq>(b.ir);
    let predicate = if is_equality { FloatPredicate::Oeq } else { FloatPredicate::Une };
    let [left, right] = [0, 1].map(|index| parts(b, op.operand(b.ir, index)));
    let [re, im] = [0, 1].map(|index| {
        let op = arith::CmpF::build().operands([left[index], right[index]]);
        b.value(op.attr("predicate", predicate.into()).result(Type::bool()))
    });
    if is_equality { b.binary::<arith::AndI>(re, im) } else { b.binary::<arith::OrI>(re, im) }
}

fn bitcast(b: &mut Builder, value: Value, to: Type) -> Result<Value> {
    let from = value.ty(b.ir);
    if from == to {
        return Ok(value);
    }
    let is_plain = |ty: Type| ty.int_width().is_some() || ty.float_kind().is_some();
    let Some(part) =
        part_type(from).filter(|_| is_plain(to)).or(part_type(to).filter(|_| is_plain(from)))
    else {
        fail!(b.loc, "`complex.bitcast` from {from} to {to} needs float parts and a signless word");
    };
    let width = part.bit_width().expect("a float has a width");
    let (half, whole) = (Type::int(width), Type::int(2 * width));
    let reinterpret = |b: &mut Builder, value: Value, ty| {
        if value.ty(b.ir) == ty { value } else { b.cast::<arith::Bitcast>(value, ty) }
    };
    if is_plain(to) {
        let [low, high] = parts(b, value).map(|part| {
            let bits = reinterpret(b, part, half);
            b.resize(bits, whole, false)
        });
        let high = b.with_constant::<arith::ShLI>(high, width);
        let bits = b.binary::<arith::OrI>(low, high);
        return Ok(reinterpret(b, bits, to));
    }
    let bits = reinterpret(b, value, whole);
    let pair = [bits, b.with_constant::<arith::ShRUI>(bits, width)].map(|bits| {
        let bits = b.resize(bits, half, false);
        reinterpret(b, bits, part)
    });
    Ok(join(b, pair))
}

/// Takes parts from where they were joined, and erases what that leaves unused.
pub(crate) fn cancel(ir: &mut Ir, scope: Op) {
    let mut ops = scope.descendants(ir);
    ops.retain(|op| op.def(ir).dialect() == "complex");
    for &op in &ops {
        let index = [complex::Re::DEF, complex::Im::DEF].iter().position(|&it| it == op.def(ir));
        if let Some(index) = index
            && let Some(create) = op.operand(ir, 0).defined_by::<complex::Create>(ir)
        {
            let (part, result) = (create.operand(ir, index), op.result(ir, 0));
            if part != result {
                result.replace_uses_with(ir, part);
            }
        }
    }
    for op in ops.into_iter().rev() {
        if !op.is_used(ir) {
            op.erase(ir);
        }
    }
}
