//! Finds the arithmetic sequence that a value runs through, one term an iteration.

use weftc_arith as arith;
use weftc_core::{Builder, Definition, Ir, Type, Value};
use weftc_llvm as llvm;

use super::{
    knowledge::Knowledge,
    linear::{Interval, Linear, restate, width},
};
use crate::{
    emit::{is_pointer, is_poison},
    loops::DoWhile,
    order::{Sign, lanes},
};

/// How many ops may lie between a carried value and its next value, or its test.
const DEPTH: u32 = 6;

/// The sequence `first + k * step`, wrapped into `domain`.
pub(super) struct Counter {
    pub(super) first: Linear,
    pub(super) step: Linear,
    pub(super) domain: Interval,
    pub(super) bits: u32,
    /// Whether flags promise that it does not wrap.
    pub(super) is_promised: bool,
    /// The index of the carried value that it follows, with that value's own step if it has one.
    pub(super) carried: Option<(usize, Option<Linear>)>,
}

/// A carried value plus an invariant.
#[derive(PartialEq)]
struct Offset {
    carried: usize,
    by: Linear,
    is_exact: bool,
}

impl Counter {
    pub(super) fn of(
        b: &mut Builder,
        known: &mut Knowledge,
        repeat: &DoWhile,
        value: Value,
        sign: Sign,
    ) -> Option<Self> {
        let ir = &*b.ir;
        let is_pointer = is_pointer(value.ty(ir));
        if !repeat.defines(ir, value) {
            let (bits, first) = (width(value.ty(ir))?, known.exact(ir, (value, sign)));
            let (step, domain) = (Linear::default(), Interval::of_width(bits, sign));
            return Some(Self { first, step, domain, bits, is_promised: true, carried: None });
        }
        let (value, bits, sign) = narrow_source(ir, value, sign)?;
        let domain = Interval::of_width(bits, sign);
        let tested = offset(ir, known, repeat, (value, sign), true, DEPTH)?;
        // A narrow counter that lives in a wider type is masked on its way round, too.
        let stepped = repeat.next[tested.carried];
        let unmasked =
            mask(ir, stepped).filter(|&(_, kept)| kept == bits).map(|(source, _)| source);
        let next = offset(ir, known, repeat, (unmasked.unwrap_or(stepped), sign), false, DEPTH)?;
        if next.carried != tested.carried {
            return None;
        }
        let is_exact = tested.is_exact && Some(bits) == width(value.ty(ir));
        let is_promised = is_exact && next.is_exact;
        let step = match next.by.as_constant().filter(|_| !is_promised) {
            Some(step) => Linear::constant(Interval::of_width(bits, Sign::Signed).wrap(step)),
            None => next.by.clone(),
        };
        let initial = known.exact(ir, (repeat.op.operand(ir, tested.carried), sign));
        let mut first = &initial + &tested.by;
        if let Some(constant) = first.as_constant() {
            first = Linear::constant(domain.wrap(constant));
        } else if !is_exact && !is_pointer && !domain.holds(known.interval(ir, &first)) {
            first = Linear::atom(known.spell(b, &first, Type::int(bits)), sign);
        }
        Some(Self {
            first,
            step,
            domain,
            bits,
            is_promised,
            carried: Some((next.carried, unmasked.is_none().then_some(next.by))),
        })
    }
}

/// Looks through an extension or a mask, to the value, bits and reading that wrap.
fn narrow_source(ir: &Ir, value: Value, sign: Sign) -> Option<(Value, u32, Sign)> {
    let whole = |value: Value, sign| Some((value, width(value.ty(ir))?, sign));
    let Some(op) = value.defining_op() else { return whole(value, sign) };
    if op.is::<arith::ExtSI>(ir) {
        whole(op.operand(ir, 0), sign).filter(|_| sign == Sign::Signed)
    } else if op.is::<arith::ExtUI>(ir) || op.is::<llvm::ZExt>(ir) {
        whole(op.operand(ir, 0), Sign::Unsigned)
    } else if let Some((source, bits)) = mask(ir, value) {
        Some((source, bits, Sign::Unsigned))
    } else {
        whole(value, sign)
    }
}

/// The value of which this one keeps just the low bits, and their number.
fn mask(ir: &Ir, value: Value) -> Option<(Value, u32)> {
    let op = value.defined_by::<arith::AndI>(ir)?;
    let values = u64::try_from(op.operand(ir, 1).constant_int(ir)?.checked_add(1)?).ok()?;
    (values > 2 && values.is_power_of_two()).then(|| (op.operand(ir, 0), values.ilog2()))
}

fn offset(
    ir: &Ir,
    known: &mut Knowledge,
    repeat: &DoWhile,
    (value, sign): (Value, Sign),
    may_truncate: bool,
    depth: u32,
) -> Option<Offset> {
    let depth = depth.checked_sub(1)?;
    let (op, result) = match value.definition(ir) {
        Definition::Argument(block, carried) => {
            let own = Offset { carried, by: Linear::default(), is_exact: true };
            return (block == repeat.body).then_some(own);
        }
        Definition::Result(op, result) => (op, result),
    };
    if let Some(lanes) = lanes(ir, op, result) {
        let defined = lanes.into_iter().filter(|&lane| !is_poison(ir, lane));
        let offsets =
            defined.map(|lane| offset(ir, known, repeat, (lane, sign), may_truncate, depth));
        return offsets.reduce(|a, b| {
            let (a, b) = (a?, b?);
            let is_exact = a.is_exact && b.is_exact;
            (a.carried == b.carried && a.by == b.by).then_some(Offset { is_exact, ..a })
        })?;
    }
    let mut restated = restate(ir, known.layout, (value, sign))?;
    let varies = |value: Value| value.constant(ir).is_none() && repeat.defines(ir, value);
    let varying: Vec<_> =
        restated.form.terms.extract_if(.., |((value, _), _)| varies(*value)).collect();
    let [((source, _), 1)] = varying[..] else { return None };
    if source.ty(ir) != value.ty(ir) && !(may_truncate && op.is::<arith::TruncI>(ir)) {
        return None;
    }
    let inner = offset(ir, known, repeat, (source, sign), may_truncate, depth)?;
    let by = &inner.by + &restated.form.substitute(|atom| known.exact(ir, atom));
    Some(Offset { by, is_exact: inner.is_exact && restated.is_exact, ..inner })
}
