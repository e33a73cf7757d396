//! The model of C's math library: in a region, a declared function is its op and sets no `errno`.

use weftc_arith::{self as arith, FastMath};
use weftc_core::{Builder, FloatKind, Ir, NewOp, Op, OpDef, OpView, Type};
use weftc_llvm as llvm;
use weftc_math as math;

use super::{Surroundings, inline::Call};

/// The types that a function takes and gives.
#[derive(Clone, Copy)]
enum Prototype {
    /// This many floats to a float.
    Floats(usize),
    ToInteger,
    /// A float and an exponent to a float.
    Scaling,
}

/// The op of a function of doubles. The function of floats has an `f` after its name.
fn model(name: &str) -> Option<(&'static OpDef, Prototype)> {
    use Prototype::*;
    Some(match name {
        "acos" => (math::Acos::DEF, Floats(1)),
        "acosh" => (math::Acosh::DEF, Floats(1)),
        "asin" => (math::Asin::DEF, Floats(1)),
        "asinh" => (math::Asinh::DEF, Floats(1)),
        "atan" => (math::Atan::DEF, Floats(1)),
        "atan2" => (math::Atan2::DEF, Floats(2)),
        "atanh" => (math::Atanh::DEF, Floats(1)),
        "cbrt" => (math::Cbrt::DEF, Floats(1)),
        "ceil" => (math::Ceil::DEF, Floats(1)),
        "copysign" => (math::CopySign::DEF, Floats(2)),
        "cos" => (math::Cos::DEF, Floats(1)),
        "cosh" => (math::Cosh::DEF, Floats(1)),
        "erf" => (math::Erf::DEF, Floats(1)),
        "erfc" => (math::Erfc::DEF, Floats(1)),
        "exp" => (math::Exp::DEF, Floats(1)),
        "exp2" => (math::Exp2::DEF, Floats(1)),
        "expm1" => (math::ExpM1::DEF, Floats(1)),
        "fabs" => (math::AbsF::DEF, Floats(1)),
        "floor" => (math::Floor::DEF, Floats(1)),
        "fma" => (math::Fma::DEF, Floats(3)),
        "fmax" => (arith::MaxNumF::DEF, Floats(2)),
        "fmin" => (arith::MinNumF::DEF, Floats(2)),
        "fmod" => (arith::RemF::DEF, Floats(2)),
        "ldexp" | "scalbn" => (llvm::LoadExp::DEF, Scaling),
        "log" => (math::Log::DEF, Floats(1)),
        "log10" => (math::Log10::DEF, Floats(1)),
        "log1p" => (math::Log1p::DEF, Floats(1)),
        "log2" => (math::Log2::DEF, Floats(1)),
        "lrint" | "llrint" => (llvm::Lrint::DEF, ToInteger),
        "lround" | "llround" => (llvm::Lround::DEF, ToInteger),
        "nearbyint" | "rint" | "roundeven" => (math::RoundEven::DEF, Floats(1)),
        "pow" => (math::PowF::DEF, Floats(2)),
        "round" => (math::Round::DEF, Floats(1)),
        "sin" => (math::Sin::DEF, Floats(1)),
        "sinh" => (math::Sinh::DEF, Floats(1)),
        "sqrt" => (math::Sqrt::DEF, Floats(1)),
        "tan" => (math::Tan::DEF, Floats(1)),
        "tanh" => (math::Tanh::DEF, Floats(1)),
        "trunc" => (math::Trunc::DEF, Floats(1)),
        _ => return None,
    })
}

pub(super) fn model_call(ir: &mut Ir, around: &Surroundings, op: Op) {
    if let Some(new) = modelled(ir, around, op).filter(|_| !is_nobuiltin(ir, around, op)) {
        let value = Builder::before(ir, op).value(new);
        op.replace_with(ir, &[value]);
    } else if let Some(call) = sincos_call(ir, around, op).filter(|_| !is_nobuiltin(ir, around, op))
    {
        let (angle, flags) = (call.arguments[0], llvm::fast_math(ir, op));
        let (ty, b) = (angle.ty(ir), &mut Builder::before(ir, op));
        for (new, &address) in
            [math::Sin::build(), math::Cos::build()].into_iter().zip(&call.arguments[1..])
        {
            let value = b.value(new.operands([angle]).attr(FastMath::KEY, flags.into()).result(ty));
            b.insert(llvm::Store::build().operands([value, address]));
        }
        op.erase(ir);
    } else if let Some(def) = intrinsic_op(ir, op) {
        let new = NewOp::new(def).operands(op.operands(ir)).result(op.result(ir, 0).ty(ir));
        let value = Builder::before(ir, op).value(new);
        op.replace_with(ir, &[value]);
    }
}

/// The op with the meaning of a call to a saturating conversion, as Fortran's `int` is.
pub fn intrinsic_op(ir: &Ir, op: Op) -> Option<&'static OpDef> {
    let name = op.cast::<llvm::CallIntrinsic>(ir)?.attr(ir, "intrin")?.as_str()?;
    let (&[from], &[to]) = (&op.operands(ir)[..], &op.results(ir)[..]) else { return None };
    from.ty(ir).float_kind().zip(to.ty(ir).int_width())?;
    match name.split_once(".sat")?.0 {
        "llvm.fptosi" => Some(arith::FPToSI::DEF),
        "llvm.fptoui" => Some(arith::FPToUI::DEF),
        _ => None,
    }
}

/// Whether this is the C function that stores a sine and a cosine through two pointers.
pub fn is_library_sincos(name: &str, arguments: &[Type]) -> bool {
    let float = match name {
        "sincosf" => FloatKind::F32,
        "sincos" => FloatKind::F64,
        _ => return false,
    };
    arguments == [Type::float(float), llvm::ptr_type(), llvm::ptr_type()]
}

fn sincos_call(ir: &Ir, around: &Surroundings, op: Op) -> Option<Call> {
    let call = Call::of(ir, op).filter(|call| call.definition(ir, around).is_none())?;
    let types: Vec<Type> = call.arguments.iter().map(|value| value.ty(ir)).collect();
    (op.result_count(ir) == 0 && is_library_sincos(&call.callee?, &types)).then_some(call)
}

/// Whether a call is of a function that the model has, `nobuiltin` aside.
pub(crate) fn is_modelled(ir: &Ir, around: &Surroundings, op: Op) -> bool {
    modelled(ir, around, op).is_some() || sincos_call(ir, around, op).is_some()
}

/// The op that models the C math function with this name and these types.
pub fn library_op(name: &str, arguments: &[Type], result: Type) -> Option<&'static OpDef> {
    let &float = arguments.first()?;
    let (def, prototype) = match float.float_kind()? {
        FloatKind::F64 => model(name)?,
        FloatKind::F32 => model(name.strip_suffix('f')?)?,
        _ => return None,
    };
    let types = [arguments, &[result]].concat();
    let fits = match prototype {
        Prototype::Floats(count) => types == vec![float; count + 1],
        Prototype::ToInteger => types == [float, Type::int(64)],
        Prototype::Scaling => types == [float, Type::int(32), float],
    };
    fits.then_some(def)
}

/// The op that a call would be, `nobuiltin` aside.
fn modelled(ir: &Ir, around: &Surroundings, op: Op) -> Option<NewOp> {
    let call = Call::of(ir, op).filter(|call| call.definition(ir, around).is_none())?;
    let [result] = op.results(ir)[..] else { return None };
    let types: Vec<Type> = call.arguments.iter().map(|value| value.ty(ir)).collect();
    let def = library_op(&call.callee?, &types, result.ty(ir))?;
    let mut new = NewOp::new(def).operands(call.arguments).result(result.ty(ir));
    let flags = llvm::fast_math(ir, op);
    if !flags.is_empty() && def.attrs.iter().any(|slot| slot.name == FastMath::KEY) {
        new = new.attr(FastMath::KEY, flags.into());
    }
    Some(new)
}

pub(super) fn is_nobuiltin(ir: &Ir, around: &Surroundings, op: Op) -> bool {
    let Some(call) = op.cast::<llvm::Call>(ir) else { return false };
    let callee =
        call.callee_name(ir).and_then(|name| around.symbols.get(&name)?.cast::<llvm::Func>(ir));
    let says = |word| call.site().has_passthrough(ir, word);
    !says("builtin")
        && (says("nobuiltin") || callee.is_some_and(|f| f.has_passthrough(ir, "nobuiltin")))
}
