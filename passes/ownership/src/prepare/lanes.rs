//! What ops on vectors and aggregate constants are, one scalar at a time.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Attr, AttrKind, Builder, Effect, NewOp, Op, OpDef, Type, Value};
use weftc_llvm as llvm;
use weftc_raise::emit::{Emit, is_pointer};

/// Repeats an op for each leaf of its result. A scalar operand serves them all.
pub(super) fn lane_by_lane(
    b: &mut Builder,
    op: Op,
    operands: &[Vec<Value>],
    types: &[Type],
) -> Option<Vec<Value>> {
    let def = op.def(b.ir);
    let is_vector = op.result(b.ir, 0).ty(b.ir).element_or_self() != op.result(b.ir, 0).ty(b.ir);
    let is_uniform = is_vector || operands.is_empty() || def.meaning.is_some();
    let is_aligned = operands.iter().all(|leaves| leaves.len() == 1 || leaves.len() == types.len());
    if !is_uniform || !is_aligned || !matches!(def.effect, Effect::Pure | Effect::MayTrap) {
        return None;
    }
    let attrs = op.attrs(b.ir);
    let lanes = types.iter().enumerate().map(|(lane, &ty)| {
        let operands = operands.iter().map(|leaves| leaves[lane % leaves.len()]);
        b.value(NewOp::new(def).operands(operands).attrs(attrs.clone()).result(ty))
    });
    Some(lanes.collect())
}

/// `position == lane ? then : otherwise`.
pub(super) fn if_at(
    b: &mut Builder,
    position: Value,
    lane: u64,
    then: Value,
    otherwise: Value,
) -> Value {
    let ty = position.ty(b.ir);
    match position.constant(b.ir).and_then(Attr::as_bits) {
        Some(position) if position == lane => then,
        None if ty.scalar().is_none_or(|scalar| scalar.truncate(lane) == lane) => {
            let lane = b.int(lane, ty);
            let is_here = b.compare(IntPredicate::Eq, position, lane);
            b.select(is_here, then, otherwise)
        }
        _ => otherwise,
    }
}

pub(super) fn zero(b: &mut Builder, ty: Type) -> Value {
    match ty.int_width().is_some() || ty.float_kind().is_some() {
        true => arith::constant(b, Attr::from_bits(0, ty)),
        false => b.value(llvm::Zero::build().result(ty)),
    }
}

/// Appends the bits of each scalar in a constant.
pub(super) fn flatten(value: Attr, bits: &mut Vec<u64>) -> Option<()> {
    match value.kind() {
        AttrKind::Array(items) => items.iter().try_for_each(|&item| flatten(item, bits))?,
        AttrKind::String(bytes) => bits.extend(bytes.iter().map(|&byte| u64::from(byte))),
        AttrKind::DenseElements { ty, data } => {
            let elements = data.chunks(ty.element_or_self().scalar()?.bytes().into());
            let words = elements
                .map(|bytes| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
            bits.extend(words.cycle().take(ty.element_count()? as usize));
        }
        _ => bits.push(value.as_bits()?),
    }
    Some(())
}

/// Reads the bits of some lanes, lowest first, as lanes of other types.
pub(super) fn regroup(b: &mut Builder, lanes: &[Value], types: &[Type]) -> Option<Vec<Value>> {
    let (from, to) = (lanes.first()?.ty(b.ir).scalar()?.width(), types.first()?.scalar()?.width());
    let reinterpret = |b: &mut Builder, value: Value, ty: Type| {
        if value.ty(b.ir) == ty { value } else { b.cast::<arith::Bitcast>(value, ty) }
    };
    if is_pointer(types[0]) {
        return Some(lanes.to_vec());
    }
    let regrouped = types.iter().zip((0..).step_by(to as usize)).map(|(&ty, start): (_, u32)| {
        let mut bits = None;
        for index in start / from..(start + to).div_ceil(from) {
            let mut piece = reinterpret(b, lanes[index as usize], Type::int(from));
            if index * from < start {
                piece = b.with_constant::<arith::ShRUI>(piece, start - index * from);
            }
            piece = b.resize(piece, Type::int(to), false);
            if index * from > start {
                piece = b.with_constant::<arith::ShLI>(piece, index * from - start);
            }
            bits = Some(bits.map_or(piece, |bits| b.binary::<arith::OrI>(bits, piece)));
        }
        Some(reinterpret(b, bits?, ty))
    });
    let bits = |count: usize, width: u32| count as u32 * width;
    (bits(lanes.len(), from) == bits(types.len(), to)).then(|| regrouped.collect())?
}

/// The op that a reduction applies from its first lane to its last.
pub(super) fn reduction(kind: &str) -> Option<&'static OpDef> {
    let is_instruction = ["add", "mul", "and", "or", "xor", "fadd", "fmul"].contains(&kind);
    let name = match kind {
        "fmax" => "maxnum",
        "fmin" => "minnum",
        "fmaximum" | "fminimum" => &kind[1..],
        _ => kind,
    };
    OpDef::lookup(&format!("llvm.{}{name}", if is_instruction { "" } else { "intr." }))
}
