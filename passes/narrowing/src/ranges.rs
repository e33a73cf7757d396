//! The range of an integer. Arithmetic may wrap, whatever its flags say.

use weftc_arith as arith;
use weftc_core::{Ir, Map, Op, Value};

use crate::{
    flow::{choices, spells},
    interval::{Interval, MAX_WIDTH},
};

/// How many integers one query may look at, and how far down. The rest have their width's range.
const MAX_VALUES: usize = 512;
const MAX_DEPTH: u32 = 64;

pub(crate) struct Ranges<'ir> {
    pub(crate) ir: &'ir Ir,
    known: Map<Value, Interval>,
    depth: u32,
}

impl<'ir> Ranges<'ir> {
    pub(crate) fn new(ir: &'ir Ir) -> Self {
        Self { ir, known: Map::default(), depth: 0 }
    }

    /// `None` for what is no integer, or too wide a one.
    pub(crate) fn of(&mut self, value: Value) -> Option<Interval> {
        let ty = value.ty(self.ir);
        let width =
            if ty.is_index() { 64 } else { ty.int_width().filter(|&it| it <= MAX_WIDTH)? };
        if let Some(constant) = value.constant_int(self.ir) {
            return Some(Interval::new([constant; 2], width));
        }
        let full = Interval::full(width);
        if let Some(&known) = self.known.get(&value) {
            return Some(known);
        } else if self.depth == MAX_DEPTH || self.known.len() >= MAX_VALUES {
            return Some(full);
        }
        // This is what a loop that comes back to the value finds.
        self.known.insert(value, full);
        self.depth += 1;
        let range = self.derive(value, width).unwrap_or(full);
        self.depth -= 1;
        self.known.insert(value, range);
        Some(range)
    }

    fn derive(&mut self, value: Value, width: u32) -> Option<Interval> {
        if let Some(ends) = self.counter(value, width) {
            return Some(Interval::new(ends, width));
        }
        if let Some(choices) = choices(self.ir, value) {
            return choices.into_iter().map(|it| self.of(it)).reduce(|a, b| Some(a?.or(b?)))?;
        }
        let op = value.defining_op()?;
        match op.operands(self.ir)[..] {
            [input] => self.cast(op, input, width),
            [left, right] if op.def(self.ir).meaning.is_some() => {
                binary(self.ir, op, self.of(left)?, self.of(right)?, width)
            }
            _ => None,
        }
    }

    fn cast(&mut self, op: Op, input: Value, width: u32) -> Option<Interval> {
        let ir = self.ir;
        let read = if spells::<arith::ExtSI>(ir, op) || op.is::<arith::IndexCast>(ir) {
            Interval::signed
        } else if spells::<arith::ExtUI>(ir, op) || op.is::<arith::IndexCastUI>(ir) {
            Interval::unsigned
        } else if spells::<arith::TruncI>(ir, op) {
            Interval::wrapping
        } else {
            return None;
        };
        Some(Interval::new(read(self.of(input)?), width))
    }
}

fn binary(ir: &Ir, op: Op, a: Interval, b: Interval, width: u32) -> Option<Interval> {
    let corners =
        |a, b, function: fn(i128, i128) -> Option<i128>| Interval::corners(a, b, width, function);
    let between = |least, most| Interval::new([least, most], width);
    let shift = b.unsigned().map(|amount| amount.min(width.into()));
    let divisor = |[least, most]: [i128; 2]| (least == most && least != 0).then_some([least; 2]);
    let ([a_least, a_most], [b_least, b_most]) = (a.unsigned(), b.unsigned());

    macro_rules! by_op {
        ($($view:ident => $range:expr,)*) => {
            $(if spells::<arith::$view>(ir, op) { Some($range) } else)* { None }
        };
    }
    by_op! {
        AddI => corners(a.wrapping(), b.wrapping(), i128::checked_add),
        SubI => corners(a.wrapping(), b.wrapping(), i128::checked_sub),
        MulI => corners(a.wrapping(), b.wrapping(), i128::checked_mul),
        ShLI => corners(a.wrapping(), shift, |x, by| x.checked_mul(1 << by)),
        ShRUI => corners(a.unsigned(), shift, |x, by| Some(x >> by)),
        ShRSI => corners(a.signed(), shift, |x, by| Some(x >> by)),
        AndI => between(0, a_most.min(b_most)).tighter(a.bitwise(b)),
        OrI => between(a_least.max(b_least), a.bitwise(b).unsigned()[1]).tighter(a.bitwise(b)),
        XOrI => a.bitwise(b),
        DivUI => corners(a.unsigned(), divisor(b.unsigned())?, i128::checked_div),
        DivSI => corners(a.signed(), divisor(b.signed())?, i128::checked_div),
        CeilDivUI => corners(a.unsigned(), divisor(b.unsigned())?, |x, y| Some(-floor(-x, y))),
        CeilDivSI => corners(a.signed(), divisor(b.signed())?, |x, y| Some(-floor(-x, y))),
        FloorDivSI => corners(a.signed(), divisor(b.signed())?, |x, y| Some(floor(x, y))),
        RemUI => remainder(a.unsigned(), divisor(b.unsigned())?[0], width),
        RemSI => remainder(a.signed(), divisor(b.signed())?[0].abs(), width),
        MinUI => corners(a.unsigned(), b.unsigned(), |x, y| Some(x.min(y))),
        MaxUI => corners(a.unsigned(), b.unsigned(), |x, y| Some(x.max(y))),
        MinSI => corners(a.signed(), b.signed(), |x, y| Some(x.min(y))),
        MaxSI => corners(a.signed(), b.signed(), |x, y| Some(x.max(y))),
    }
}

fn floor(dividend: i128, divisor: i128) -> i128 {
    (dividend * divisor.signum()).div_euclid(divisor.abs())
}

/// A remainder has the dividend's sign, and is the dividend where that is small enough.
fn remainder([least, most]: [i128; 2], divisor: i128, width: u32) -> Interval {
    let ends = match -divisor < least && most < divisor {
        true => [least, most],
        false => [least.clamp(1 - divisor, 0), most.clamp(0, divisor - 1)],
    };
    Interval::new(ends, width)
}
