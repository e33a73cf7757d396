//! Gives an `llvm` op its `arith` or `math` spelling where that restates it exactly.

use std::sync::LazyLock;

use weftc_arith::{self as arith, FastMath, Overflow};
use weftc_core::{
    Attr, AttrKind, Builder, Ir, Map, NamedAttr, NewOp, Op, OpDef, OpView, Traits, Type, Walk,
};
use weftc_llvm as llvm;
use weftc_math as math;

macro_rules! spellings {
    ($($dialect:ident { $($from:ident $(=> $to:ident)?),* $(,)? })*) => {
        [$($((llvm::$from::DEF, spellings!(@ $dialect $from $($to)?))),*),*]
    };
    (@ $dialect:ident $same:ident) => { $dialect::$same::DEF };
    (@ $dialect:ident $from:ident $to:ident) => { $dialect::$to::DEF };
}

static SPELLINGS: LazyLock<Map<&OpDef, &OpDef>> = LazyLock::new(|| {
    Map::from_iter(spellings! {
        arith {
            Add => AddI, Sub => SubI, Mul => MulI, Shl => ShLI, LShr => ShRUI, AShr => ShRSI,
            UDiv => DivUI, SDiv => DivSI, URem => RemUI, SRem => RemSI,
            And => AndI, Or => OrI, XOr => XOrI, ICmp => CmpI, FCmp => CmpF, Select,
            SMax => MaxSI, SMin => MinSI, UMax => MaxUI, UMin => MinUI,
            FAdd => AddF, FSub => SubF, FMul => MulF, FDiv => DivF, FRem => RemF, FNeg => NegF,
            MaxNum => MaxNumF, MinNum => MinNumF, Maximum => MaximumF, Minimum => MinimumF,
            SExt => ExtSI, ZExt => ExtUI, Trunc => TruncI, FPExt => ExtF, FPTrunc => TruncF,
            SIToFP, UIToFP, FPToSI, FPToUI, Bitcast,
        }
        math {
            FAbs => AbsF, FCeil => Ceil, FFloor => Floor, FTrunc => Trunc, Round, RoundEven,
            Rint => RoundEven, Nearbyint => RoundEven, Sqrt, CopySign, Fma,
            Exp, Exp2, Log, Log2, Log10, Pow => PowF, PowI => FPowI, Sin, Cos, Tan,
            ASin => Asin, ACos => Acos, ATan => Atan, ATan2 => Atan2, Sinh, Cosh, Tanh,
            Abs => AbsI, CtPop, CountLeadingZeros, CountTrailingZeros,
        }
    })
});

/// Whether `op` has an `llvm` spelling only because its function states a floating-point policy.
pub fn is_held_by_policy(ir: &Ir, op: Op) -> bool {
    computation(ir, op, true).is_none()
        && computation(ir, op, false).is_some()
        && llvm::has_floating_policy(ir, op)
}

/// The `llvm` op that restates an op of `arith` or `math`. Of several, it is the first in the table.
pub fn llvm_spelling(def: &OpDef) -> Option<&'static OpDef> {
    static INVERSE: LazyLock<Map<&OpDef, &OpDef>> =
        LazyLock::new(|| SPELLINGS.iter().rev().map(|(&from, &to)| (to, from)).collect());
    INVERSE.get(def).copied()
}

/// Respells the ops inside `scope`, but not those of a function that is nested in it.
pub(crate) fn respell(ir: &mut Ir, scope: Op) {
    let has_policy = llvm::has_floating_policy(ir, scope);
    let mut ops = Vec::new();
    scope.walk(ir, &mut |op| {
        ops.push(op);
        if op.def(ir).has(Traits::CALLABLE) { Walk::Skip } else { Walk::Enter }
    });
    for op in ops {
        if let Some(new) = constant(ir, op).or_else(|| computation(ir, op, has_policy)) {
            let value = Builder::before(ir, op).value(new);
            op.replace_with(ir, &[value]);
        }
    }
}

/// Whether a type is a number or a fixed vector of numbers.
fn is_numeric(ty: Type) -> bool {
    let lane = llvm::fixed_vector(ty).map_or(ty, |(_, lane)| lane);
    lane.int_width().is_some_and(|width| width > 0) || lane.float_kind().is_some()
}

fn constant(ir: &Ir, op: Op) -> Option<NewOp> {
    let value = op.cast::<llvm::Constant>(ir)?.value(ir);
    let ty = Some(op.result(ir, 0).ty(ir)).filter(|&ty| is_numeric(ty))?;
    let value = match *value.kind() {
        // The attribute may have another integer type, such as `index`.
        AttrKind::Integer { value, .. } if ty.int_width().is_some() => Attr::int(value, ty),
        _ => Some(value).filter(|value| value.value_type() == Some(ty))?,
    };
    Some(arith::Constant::build().attr("value", value).result(ty))
}

fn computation(ir: &Ir, op: Op, has_policy: bool) -> Option<NewOp> {
    let def = *SPELLINGS.get(op.def(ir))?;
    let (operands, result) = (op.operands(ir), op.result(ir, 0).ty(ir));
    let mut types = operands.iter().map(|operand| operand.ty(ir)).chain([result]);
    let is_float = |ty: Type| ty.element_or_self().float_kind().is_some();
    if !types.clone().all(is_numeric) || (has_policy && types.any(is_float)) {
        return None;
    }
    // These two allow shapes in LLVM that their counterparts do not.
    let shape = |ty| llvm::fixed_vector(ty).map(|(length, _)| length);
    if (op.is::<llvm::Bitcast>(ir) || op.is::<llvm::PowI>(ir))
        && operands.iter().any(|operand| shape(operand.ty(ir)) != shape(result))
    {
        return None;
    }
    Some(NewOp::new(def).operands(operands).result(result).attrs(attributes(ir, op, def)?))
}

/// An op's attributes as `def` spells them, or `None` if it has no place for one.
fn attributes(ir: &Ir, op: Op, def: &OpDef) -> Option<Vec<NamedAttr>> {
    let has_slot = |def: &OpDef, key: &str| def.attrs.iter().any(|slot| slot.name == key);
    let mut attrs = Vec::new();
    for (key, value) in op.attrs(ir) {
        let (key, value) = match key.as_str() {
            own if !has_slot(op.def(ir), own) => {
                attrs.push((key, value));
                continue;
            }
            "fastmathFlags" if llvm::fast_math(ir, op).is_empty() => continue,
            "fastmathFlags" => (FastMath::KEY, llvm::fast_math(ir, op).into()),
            "overflowFlags" if llvm::overflow(ir, op).is_empty() => continue,
            "overflowFlags" => (Overflow::KEY, llvm::overflow(ir, op).into()),
            "is_zero_poison" | "is_int_min_poison" if value.as_int() == Some(0) => continue,
            own => (own, value),
        };
        if !has_slot(def, key) {
            return None;
        }
        attrs.push((key.into(), value));
    }
    Some(attrs)
}
