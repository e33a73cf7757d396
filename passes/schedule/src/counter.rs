//! Arithmetic on a loop's range that is exact up to the edges of the counter's type.

use weftc_analysis::without_poison_flags;
use weftc_arith::{self as arith, IntPredicate, Overflow};
use weftc_core::{Attr, Block, Builder, Ir, Op, OpView, Position, Type, Value, Values};
use weftc_raise::emit::{Emit, yielded};
use weftc_structured::scf::{self, TripHint};

/// The range of an `scf.for`.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub(crate) op: scf::For,
    pub(crate) lower: Value,
    pub(crate) upper: Value,
    pub(crate) step: Value,
    pub(crate) ty: Type,
    pub(crate) is_signed: bool,
    width: u32,
    /// The bounds and the step, where they are constants.
    numbers: [Option<i128>; 3],
}

impl Counter {
    /// `None` for another op, a counter wider than a word, or a step that cannot advance.
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<Self> {
        let op = op.cast::<scf::For>(ir)?;
        let bounds @ [lower, upper, step] = [0, 1, 2].map(|index| op.operand(ir, index));
        let (ty, is_signed) = (step.ty(ir), !op.is_unsigned(ir));
        let scalar = ty.scalar()?;
        let numbers = bounds.map(|bound| {
            let bits = scalar.truncate(bound.constant_int(ir)? as u64);
            Some(if is_signed { scalar.sign_extend(bits).into() } else { i128::from(bits) })
        });
        let counter =
            Self { op, lower, upper, step, ty, is_signed, width: scalar.width(), numbers };
        numbers[2].is_none_or(|step| step > 0).then_some(counter)
    }

    pub(crate) fn yielded(&self, ir: &Ir) -> Values {
        yielded(ir, self.op.body_block(ir))
    }

    pub(crate) fn has_constant_step(&self) -> bool {
        self.numbers[2].is_some()
    }

    pub(crate) fn constant_trips(&self) -> Option<u64> {
        let [lower, upper, step] = self.numbers;
        Some(((upper? - lower?).max(0) as u64).div_ceil(step? as u64))
    }

    /// The counter in iteration `trip`, if that is a constant.
    pub(crate) fn constant_at(&self, trip: u32) -> Option<i128> {
        Some(self.numbers[0]? + i128::from(trip) * self.numbers[2]?)
    }

    /// The unsigned distance between the bounds, or 0 if the loop makes no trip.
    fn span(&self, b: &mut Builder) -> Value {
        let end = match self.is_signed {
            true => b.binary::<arith::MaxSI>(self.upper, self.lower),
            false => b.binary::<arith::MaxUI>(self.upper, self.lower),
        };
        if self.numbers[0] == Some(0) { end } else { b.binary::<arith::SubI>(end, self.lower) }
    }

    /// The trip count, as an unsigned `i64`.
    pub(crate) fn trips(&self, b: &mut Builder) -> Value {
        if let Some(trips) = self.constant_trips() {
            return b.int(trips, Type::int(64));
        }
        let mut trips = self.span(b);
        if self.numbers[2] != Some(1) {
            // The step of a loop that makes no trip may be 0.
            let step = match self.numbers[2] {
                Some(_) => self.step,
                None => b.with_constant::<arith::MaxUI>(self.step, 1),
            };
            let is_any = b.with_constant::<arith::MinUI>(trips, 1);
            let last = b.binary::<arith::SubI>(trips, is_any);
            let whole = b.binary::<arith::DivUI>(last, step);
            trips = b.binary::<arith::AddI>(whole, is_any);
        }
        b.resize(trips, Type::int(64), false)
    }

    /// A loop that compares as this one does, and has its other attributes. Its body is empty.
    pub(crate) fn alike(
        &self,
        b: &mut Builder,
        bounds: [Value; 3],
        inits: &[Value],
    ) -> (Op, Block) {
        let (op, block) = b.empty_for(bounds, inits);
        for (key, value) in self.op.attrs(b.ir) {
            op.set_attr(b.ir, &key, value);
        }
        (op, block)
    }

    /// Whether `size` steps are sure to be a positive number of the counter's type.
    fn holds_steps(&self, ir: &Ir, size: u32) -> bool {
        let extended = self.step.defining_op().filter(|op| {
            let def = without_poison_flags(op.def(ir));
            // An unsigned loop reads a negative step as a huge one.
            let keeps_sign = [arith::ExtSI::DEF, arith::IndexCast::DEF].contains(&def);
            [arith::ExtUI::DEF, arith::IndexCastUI::DEF].contains(&def)
                || (keeps_sign && self.is_signed)
        });
        let narrow = extended.and_then(|op| op.operand(ir, 0).ty(ir).scalar());
        let most = self.numbers[2].or(narrow.map(|ty| 1 << ty.width()));
        most.is_some_and(|most| most * i128::from(size) < 1 << (self.width - 1))
    }

    /// `count` steps as an unsigned number, or the greatest one if they are more.
    fn saturated_steps(&self, b: &mut Builder, count: u32) -> Value {
        let greatest = (1 << self.width) - 1;
        if let Some(step) = self.numbers[2] {
            return b.int((step * i128::from(count)).min(greatest), self.ty);
        }
        let (limit, greatest) = (greatest / i128::from(count.max(1)), b.int(greatest, self.ty));
        let limit = b.int(limit, self.ty);
        let overflows = b.compare(IntPredicate::Ugt, self.step, limit);
        let product = b.with_constant::<arith::MulI>(self.step, count);
        b.select(overflows, greatest, product)
    }
}

/// A loop that makes one trip for each group of consecutive iterations of another.
pub(crate) struct Groups {
    pub(crate) op: Op,
    /// It has no terminator yet.
    pub(crate) body: Block,
    /// The other loop's counter in the group's first iteration.
    first: Value,
    /// The distance from there to the upper bound, which is at least 1.
    remaining: Value,
    /// The distance of each iteration from the first, and then that of the next group.
    offsets: Vec<Value>,
    /// What holds of `first` plus an offset that is in range.
    flags: Overflow,
    exceeds: IntPredicate,
}

impl Groups {
    /// Inserts the loop, and leaves `b` in its body.
    pub(crate) fn open(b: &mut Builder, counter: &Counter, size: u32, inits: &[Value]) -> Self {
        let is_exact = counter.holds_steps(b.ir, size);
        let offset = |count| match counter.numbers[2] {
            None if is_exact => {
                let count = b.int(count, counter.ty);
                b.flagged::<arith::MulI>(counter.step, count, Overflow::NSW)
            }
            _ => counter.saturated_steps(b, count),
        };
        let offsets: Vec<_> = (0..=size).map(offset).collect();
        // A stride that the type may not hold is counted as an unsigned distance from the start.
        let (lower, upper) = match is_exact {
            true => (counter.lower, counter.upper),
            false => (b.int(0, counter.ty), counter.span(b)),
        };
        let (op, body) = counter.alike(b, [lower, upper, offsets[size as usize]], inits);
        let hint = TripHint::of(b.ir, op);
        let at_most = hint.at_most.map(|trips| trips.div_ceil(size));
        TripHint { share: hint.share.saturating_mul(size), at_most }.set(b.ir, op);
        b.position = Position::End(body);

        let own = body.argument(b.ir, 0);
        let is_natural = is_exact && counter.numbers[0].is_some_and(|lower| lower >= 0);
        let (first, flags) = match (is_exact, counter.is_signed) {
            (true, true) if is_natural => (own, Overflow::all()),
            (true, true) => (own, Overflow::NSW),
            (true, false) => (own, Overflow::NUW),
            (false, _) => {
                op.set_attr(b.ir, "unsignedCmp", Attr::unit());
                (b.binary::<arith::AddI>(counter.lower, own), Overflow::empty())
            }
        };
        let (distance_flags, exceeds) = match is_natural && counter.is_signed {
            true => (Overflow::NSW, IntPredicate::Sgt),
            false => (Overflow::empty(), IntPredicate::Ugt),
        };
        let remaining = b.flagged::<arith::SubI>(upper, own, distance_flags);
        Self { op, body, first, remaining, offsets, flags, exceeds }
    }

    /// The counter in one iteration of the group, which means nothing unless the group has it.
    pub(crate) fn counter(&self, b: &mut Builder, lane: usize) -> Value {
        match lane {
            0 => self.first,
            _ => b.flagged::<arith::AddI>(self.first, self.offsets[lane], self.flags),
        }
    }

    /// Whether the group has this iteration. Only the last group can lack any.
    pub(crate) fn has(&self, b: &mut Builder, lane: usize) -> Value {
        b.compare(self.exceeds, self.remaining, self.offsets[lane])
    }

    /// The upper bound of the group's counters.
    pub(crate) fn end(&self, b: &mut Builder) -> Value {
        let length = b.binary::<arith::MinUI>(self.remaining, self.offsets[self.offsets.len() - 1]);
        b.flagged::<arith::AddI>(self.first, length, self.flags)
    }
}
