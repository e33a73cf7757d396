//! Gives a pointer that inner loops advance, as in `*out++`, one step in each loop round them.
//!
//! An outer iteration then need not wait for the inner loops of the one before, and analyses see an
//! induction.

use weftc_arith as arith;
use weftc_core::{Builder, Definition, Ir, Op, Type, Value};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_structured::scf;

use crate::{
    emit::{Emit, body, is_pointer, terminator, yielded},
    hoist::{hoist, is_hoistable},
};

/// How many ops are followed for one pointer.
const MAX_OPS: u32 = 64;

/// What a pointer gains, in values that are known before the outer loop.
enum Gain {
    /// Bytes, and indices with their scales.
    Offset(i64, Vec<(Value, i64)>),
    Chosen(Value, [Vec<Gain>; 2]),
    Repeated(scf::For, Vec<Gain>),
}

/// Tells whether anything changed.
pub(crate) fn straighten_all(ir: &mut Ir, layout: &DataLayout, scope: Op) -> bool {
    let ops = scope.descendants(ir).into_iter().rev();
    let loops: Vec<scf::For> = ops.filter_map(|op| op.cast(ir)).collect();
    loops.into_iter().fold(false, |changed, outer| straighten(ir, layout, outer) | changed)
}

fn straighten(ir: &mut Ir, layout: &DataLayout, outer: scf::For) -> bool {
    let (block, mut changed) = (outer.body_block(ir), false);
    for (index, current) in outer.carried(ir).into_iter().enumerate() {
        let mut walk = Walk { ir, layout, outer: *outer, fuel: MAX_OPS, has_loop: false };
        let gains =
            is_pointer(current.ty(ir)).then(|| walk.gains(current, yielded(ir, block)[index]));
        let Some(gains) = gains.flatten().filter(|_| walk.has_loop) else { continue };
        let bytes = total(&mut Builder::before(ir, *outer), &gains, *outer);
        let end = terminator(ir, block);
        let next = Builder::before(ir, end).displace(current, bytes);
        end.set_operand(ir, index, next);
        changed = true;
    }
    changed
}

struct Walk<'a> {
    ir: &'a Ir,
    layout: &'a DataLayout,
    outer: Op,
    fuel: u32,
    has_loop: bool,
}

impl Walk<'_> {
    fn gains(&mut self, from: Value, mut to: Value) -> Option<Vec<Gain>> {
        let (ir, outer, mut gains) = (self.ir, self.outer, Vec::new());
        let fixed = |value| is_hoistable(ir, value, outer).then_some(value);
        while to != from {
            self.fuel = self.fuel.checked_sub(1)?;
            let Definition::Result(op, index) = to.definition(ir) else { return None };
            let given = |region| yielded(ir, body(ir, op, region))[index];
            if let Some(gep) = op.cast::<llvm::Gep>(ir) {
                let (bytes, steps) = gep.offsets(ir, self.layout).ok()?;
                steps.iter().all(|&(count, _)| fixed(count).is_some()).then_some(())?;
                gains.push(Gain::Offset(bytes, steps));
                to = op.operand(ir, 0);
            } else if op.is::<scf::If>(ir) {
                let arms = [self.gains(from, given(0))?, self.gains(from, given(1))?];
                gains.push(Gain::Chosen(fixed(op.operand(ir, 0))?, arms));
                to = from;
            } else {
                let inner = op.cast::<scf::For>(ir)?;
                fixed(inner.lower_bound(ir)).and(fixed(inner.upper_bound(ir)))?;
                step_shift(ir, inner)?;
                gains.push(Gain::Repeated(inner, self.gains(inner.carried(ir)[index], given(0))?));
                (to, self.has_loop) = (inner.inits(ir)[index], true);
            }
        }
        Some(gains)
    }
}

/// The logarithm of a step that needs no divider to count trips.
fn step_shift(ir: &Ir, counted: scf::For) -> Option<u32> {
    let step = counted.step(ir);
    step.ty(ir).scalar()?;
    step.constant_int(ir).filter(|&step| step > 0 && step.count_ones() == 1).map(i128::ilog2)
}

fn total(b: &mut Builder, gains: &[Gain], outer: Op) -> Value {
    let (word, mut constant, mut parts) = (Type::int(64), 0i64, Vec::new());
    for gain in gains {
        match gain {
            Gain::Offset(bytes, steps) => {
                constant = constant.wrapping_add(*bytes);
                for &(count, scale) in steps {
                    let count = hoist(b, count, outer);
                    let count = b.resize(count, word, true);
                    parts.push(b.with_constant::<arith::MulI>(count, scale));
                }
            }
            Gain::Chosen(condition, arms) => {
                let [then, otherwise] = arms.each_ref().map(|arm| total(b, arm, outer));
                let condition = hoist(b, *condition, outer);
                parts.push(b.select(condition, then, otherwise));
            }
            Gain::Repeated(inner, each) => {
                let (trips, each) = (trips(b, *inner, outer), total(b, each, outer));
                parts.push(b.binary::<arith::MulI>(trips, each));
            }
        }
    }
    if constant != 0 || parts.is_empty() {
        parts.push(b.int(constant, word));
    }
    parts[1..].iter().fold(parts[0], |sum, &part| b.binary::<arith::AddI>(sum, part))
}

fn trips(b: &mut Builder, counted: scf::For, outer: Op) -> Value {
    let is_signed = !counted.is_unsigned(b.ir);
    let [start, limit] = [0, 1].map(|index| hoist(b, counted.operand(b.ir, index), outer));
    let end = match is_signed {
        true => b.binary::<arith::MaxSI>(limit, start),
        false => b.binary::<arith::MaxUI>(limit, start),
    };
    let [start, end] = [start, end].map(|bound| b.resize(bound, Type::int(64), is_signed));
    let span = b.binary::<arith::SubI>(end, start);
    match step_shift(b.ir, counted) {
        Some(shift @ 1..) => {
            let padded = b.with_constant::<arith::AddI>(span, (1i128 << shift) - 1);
            b.with_constant::<arith::ShRUI>(padded, shift)
        }
        _ => span,
    }
}
