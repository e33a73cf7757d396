//! Turns a loop's test into the bounds of an `scf.for`, exactly and without dividing.
//!
//! The test holds `ceil(distance / stride)` times before it first fails. A loop that tests first
//! runs that often, and any other loop once more.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Builder, Ir, Type, Value};

use super::{
    counter::Counter,
    knowledge::Knowledge,
    linear::{Interval, Linear, width},
};
use crate::{
    emit::{Emit, is_pointer, trailing_zeros},
    loops::DoWhile,
    order::{Comparison, Sign},
};

const MAX_SHORT_STRIDE: i128 = 16;

pub(super) struct Trips {
    /// The lower bound, the upper bound and the step.
    pub(super) bounds: [Value; 3],
    pub(super) sign: Sign,
    /// The carried value that the new counter stands for.
    pub(super) replaces: Option<usize>,
    /// Whether the counter ends exactly on the upper bound.
    pub(super) lands: bool,
}

/// One loop under study. Its builder is just ahead of it, and may leave unused ops there.
pub(super) struct Study<'a> {
    pub(super) b: Builder<'a>,
    pub(super) known: Knowledge<'a>,
    pub(super) repeat: &'a DoWhile,
    /// Whether an iteration whose test fails does nothing.
    pub(super) tests_first: bool,
    /// Whether only one test can end the loop. Otherwise it may end before a counter overflows.
    pub(super) is_closed: bool,
    /// Whether running forever is undefined.
    pub(super) must_end: bool,
}

/// The way from a counter's first value to the first that fails the test.
struct Course {
    distance: Linear,
    /// Positive.
    stride: Linear,
    /// Whether `distance` is a multiple of `stride`.
    lands: bool,
    /// Whether the loop's counter is known to stay in its type over all iterations.
    is_contained: bool,
}

impl Study<'_> {
    /// The trips of a loop that goes on while all of its tests hold.
    pub(super) fn trips(&mut self, tests: &[Comparison]) -> Option<Trips> {
        let mut fewest = self.trips_by(*tests.first()?)?;
        for &test in &tests[1..] {
            let other = self.trips_by(test)?;
            let [[start, end, step], [other_start, other_end, other_step]] =
                [fewest.bounds, other.bounds];
            let ir = &*self.b.ir;
            let is_same = |a: Value, b: Value| {
                a == b || a.constant(ir).is_some_and(|a| b.constant(ir) == Some(a))
            };
            if !is_same(start, other_start) || !is_same(step, other_step) {
                return None;
            }
            // A signed range of natural numbers is the same range when it is read as unsigned.
            let signed_end = if fewest.sign == Sign::Signed { end } else { other_end };
            if fewest.sign != other.sign {
                let is_natural = |bound| self.interval(&Linear::atom(bound, Sign::Signed)).low >= 0;
                fewest.sign =
                    (is_natural(start) && is_natural(signed_end)).then_some(Sign::Unsigned)?;
            }
            fewest.bounds[1] = self.extreme([end, other_end], -1, fewest.sign);
            fewest.lands &= other.lands;
        }
        Some(fewest)
    }

    fn trips_by(&mut self, test: Comparison) -> Option<Trips> {
        let test = if self.repeat.defines(self.b.ir, test.left) { test } else { test.swapped() };
        if test.predicate == IntPredicate::Eq || width(test.left.ty(self.b.ir))? < 2 {
            return None;
        }
        let stated = test.order().map(|order| order.sign);
        let signs = if stated == Some(Sign::Unsigned) {
            [Sign::Unsigned, Sign::Signed]
        } else {
            Sign::BOTH
        };
        let steady = signs.into_iter().find_map(|sign| {
            let [counter, bound] = self.counters(test, sign)?;
            // A rising counter that starts at 0 or more compares alike in both readings.
            let is_natural = |side: &Counter| self.known.is_at_least(self.b.ir, &side.first, 0);
            let may_read = test.order().is_none_or(|order| {
                order.sign == sign
                    || (sign == Sign::Signed && order.direction > 0 && bound.carried.is_none())
                        && (is_natural(&counter) && is_natural(&bound))
            });
            may_read.then(|| self.steady(test, sign, &counter, &bound))?
        });
        steady.or_else(|| {
            let [counter, bound] = self.counters(test, Sign::Unsigned)?;
            let course = match test.predicate {
                IntPredicate::Ne => self.wrapping(&counter, &bound)?,
                IntPredicate::Ult => self.falling_through_zero(&counter, &bound)?,
                _ => return None,
            };
            self.fit(&counter, course)
        })
    }

    fn counters(&mut self, test: Comparison, sign: Sign) -> Option<[Counter; 2]> {
        let mut of = |side| Counter::of(&mut self.b, &mut self.known, self.repeat, side, sign);
        Some([of(test.left).filter(|counter| counter.carried.is_some())?, of(test.right)?])
    }

    fn interval(&self, form: &Linear) -> Interval {
        self.known.interval(self.b.ir, form)
    }

    fn spell(&mut self, form: &Linear, ty: Type) -> Value {
        self.known.spell(&mut self.b, form, ty)
    }

    /// What all iterations cover beyond the distance: the stride of the one whose test fails.
    fn overshoot(&self, stride: &Linear) -> Linear {
        stride * i128::from(!self.tests_first)
    }

    /// A counter that reaches its bound without wrapping. The bound may be coming to meet it.
    fn steady(
        &mut self,
        test: Comparison,
        sign: Sign,
        counter: &Counter,
        bound: &Counter,
    ) -> Option<Trips> {
        let ty = test.left.ty(self.b.ir);
        let (order, is_fixed) = (test.order(), bound.carried.is_none());
        let step = &counter.step - &bound.step;
        let direction = order.map_or(self.interval(&step).low.signum(), |order| order.direction);
        let mut stride = &step * direction;
        let is_strict = order.is_some_and(|order| order.is_strict);
        let limit = &bound.first + if order.is_some() && !is_strict { direction } else { 0 };
        let mut distance = &(&limit - &counter.first) * direction;

        let is_promised = counter.is_promised && bound.is_promised && (self.is_closed || is_strict);
        let is_proved = is_fixed
            && match order {
                Some(order) => {
                    order.sign == sign && self.cannot_wrap(&stride) || {
                        let furthest = self.interval(&(&limit + &(&(&stride + -1) * direction)));
                        if direction > 0 {
                            furthest.high <= counter.domain.high
                        } else {
                            furthest.low >= counter.domain.low
                        }
                    }
                }
                None => {
                    let is_whole = is_pointer(ty) || Some(counter.bits) == width(ty);
                    stride.as_constant().is_some_and(|by| is_multiple(self.b.ir, &distance, by))
                        && self.known.is_at_least(self.b.ir, &distance, 0)
                        && (is_whole || counter.domain.holds(self.interval(&limit)))
                }
            };
        if !is_promised && !is_proved {
            return None;
        }

        let is_positive = self.known.is_at_least(self.b.ir, &stride, 1);
        let span = &distance + &self.overshoot(&stride);
        let is_entered = self.known.is_at_least(self.b.ir, &span, 1);
        if !is_positive {
            // Any other stride would go on forever or overflow, once the test has held.
            let is_implied = self.must_end && is_promised && is_fixed && order.is_some();
            if !is_implied || stride.as_constant().is_some() {
                return None;
            }
            if !is_entered {
                stride = self.at_least(&stride, 1)?;
            }
        }

        let (index, _) = *counter.carried.as_ref()?;
        let initial = self.repeat.op.operand(self.b.ir, index);
        let start = &counter.first - &(&self.overshoot(&stride) * direction);
        let starts_at_initial = is_fixed && start == self.known.exact(self.b.ir, (initial, sign));
        let is_plain = starts_at_initial
            && direction > 0
            && (initial.ty(self.b.ir), Some(counter.bits)) == (ty, width(ty))
            && !is_pointer(ty)
            && self.interval(&stride).high <= counter.domain.high;
        let is_ahead = order.is_none()
            || is_entered
            || (self.tests_first && self.known.is_at_least(self.b.ir, &distance, 0));
        // An `scf.for` whose bounds are the wrong way round does not run, like a loop that tests first.
        if !(is_ahead || is_plain && self.tests_first) {
            distance = if is_fixed && !is_pointer(ty) {
                let end = self.further([&limit, &counter.first], direction, ty, sign);
                &(&end - &counter.first) * direction
            } else if is_pointer(ty) {
                self.further([&distance, &Linear::default()], 1, Type::int(64), Sign::Signed)
            } else {
                self.at_least(&distance, 0)?
            };
        }
        let is_unit = stride.as_constant() == Some(1);
        let lands = order.is_none() || (is_unit && (is_ahead || !self.tests_first));
        let is_contained = starts_at_initial || is_pointer(ty) || (is_fixed && self.tests_first);
        let course = Course { distance, stride, lands, is_contained };
        if is_plain { Some(self.reuse(index, sign, &course)) } else { self.fit(counter, course) }
    }

    /// A counter that wraps by a power of two comes back to its first value, and so never ends.
    fn cannot_wrap(&self, stride: &Linear) -> bool {
        self.must_end && stride.as_constant().is_some_and(|stride| stride.count_ones() == 1)
    }

    /// The one of two forms that lies further in a direction. Both fit `ty`.
    fn further(&mut self, forms: [&Linear; 2], direction: i128, ty: Type, sign: Sign) -> Linear {
        for [one, other] in [forms, [forms[1], forms[0]]] {
            if self.known.is_at_least(self.b.ir, &(&(one - other) * direction), 0) {
                return one.clone();
            }
        }
        let values = forms.map(|form| self.spell(form, ty));
        let value = self.extreme(values, direction, sign);
        self.known.exact(self.b.ir, (value, sign))
    }

    fn extreme(&mut self, [left, right]: [Value; 2], direction: i128, sign: Sign) -> Value {
        match (direction > 0, sign) {
            (true, Sign::Signed) => self.b.binary::<arith::MaxSI>(left, right),
            (true, Sign::Unsigned) => self.b.binary::<arith::MaxUI>(left, right),
            (false, Sign::Signed) => self.b.binary::<arith::MinSI>(left, right),
            (false, Sign::Unsigned) => self.b.binary::<arith::MinUI>(left, right),
        }
    }

    fn at_least(&mut self, form: &Linear, least: i128) -> Option<Linear> {
        let interval = self.interval(form);
        let sign = Sign::BOTH.into_iter().find(|&s| Interval::of_width(64, s).holds(interval))?;
        Some(self.further([form, &Linear::constant(least)], 1, Type::int(64), sign))
    }

    /// A test for inequality, with a constant step that may wrap any number of times.
    fn wrapping(&mut self, counter: &Counter, bound: &Counter) -> Option<Course> {
        let bits = counter.bits;
        let can_meet = bound.bits == bits
            || (bound.carried.is_none() && counter.domain.holds(self.interval(&bound.first)));
        let step = (&counter.step - &bound.step).as_constant()?;
        let step =
            Some(Interval::of_width(bits, Sign::Signed).wrap(step)).filter(|&step| step != 0)?;
        let gap = &(&bound.first - &counter.first) * step.signum();
        // Each power of two in the step must divide the gap, or the two never meet.
        let shift = step.trailing_zeros();
        if !can_meet || !(self.must_end || is_multiple(self.b.ir, &gap, 1 << shift)) {
            return None;
        }
        let mut distance = self.spell(&gap, Type::int(bits));
        let odd = (step.abs() >> shift) as u64;
        if odd > 1 {
            distance = self.b.with_constant::<arith::MulI>(distance, inverse(odd));
        }
        let mut stride = 1 << shift;
        if bits == 64 && shift > 0 {
            (distance, stride) = (self.b.with_constant::<arith::ShRUI>(distance, shift), 1);
        }
        let distance = self.known.exact(self.b.ir, (distance, Sign::Unsigned));
        Some(Course {
            distance,
            stride: Linear::constant(stride),
            lands: true,
            is_contained: false,
        })
    }

    /// `for (i = n - 1; i < n; i--)`, which ends when an unsigned counter wraps.
    fn falling_through_zero(&mut self, counter: &Counter, bound: &Counter) -> Option<Course> {
        if counter.step.as_constant()? != -1
            || bound.carried.is_some()
            || bound.bits != counter.bits
        {
            return None;
        }
        let forms = [&counter.first, &bound.first, &(&counter.first + 1), &Linear::default()];
        let [first, bound, count, zero] =
            forms.map(|form| self.spell(form, Type::int(counter.bits)));
        let holds = self.b.compare(IntPredicate::Ult, first, bound);
        let distance = Linear::atom(self.b.select(holds, count, zero), Sign::Unsigned);
        Some(Course { distance, stride: Linear::constant(1), lands: true, is_contained: false })
    }

    /// Bounds that count a carried value itself. Its last value fits its type.
    fn reuse(&mut self, index: usize, sign: Sign, course: &Course) -> Trips {
        let initial = self.repeat.op.operand(self.b.ir, index);
        let ty = initial.ty(self.b.ir);
        let span = &course.distance + &self.overshoot(&course.stride);
        let end = &self.known.exact(self.b.ir, (initial, sign)) + &span;
        let bounds = [initial, self.spell(&end, ty), self.spell(&course.stride, ty)];
        Trips { bounds, sign, replaces: Some(index), lands: course.lands }
    }

    /// Counts a course with the loop's own counter if that cannot overflow, or else from 0 in `i64`.
    fn fit(&mut self, counter: &Counter, course: Course) -> Option<Trips> {
        let span = &course.distance + &self.overshoot(&course.stride);
        let furthest = &span + &(&course.stride + -1);
        let (index, own_step) = counter.carried.as_ref()?;
        let initial = self.repeat.op.operand(self.b.ir, *index);
        let ty = initial.ty(self.b.ir);
        if own_step.as_ref() == Some(&course.stride) && !is_pointer(ty) {
            for sign in Sign::BOTH {
                let start = self.known.exact(self.b.ir, (initial, sign));
                let highest = self
                    .interval(&(&start + &furthest))
                    .high
                    .max(self.interval(&course.stride).high);
                if highest <= Interval::of_type(ty, sign).high {
                    return Some(self.reuse(*index, sign, &course));
                }
            }
        }
        let word = Type::int(64);
        let highest = self.interval(&furthest).high;
        let sign = if highest <= i64::MAX.into() { Sign::Signed } else { Sign::Unsigned };
        // With a short stride, the counter could overflow only after more iterations than any run has.
        let is_short = self.interval(&course.stride).high <= MAX_SHORT_STRIDE;
        let reached = if is_short { self.interval(&span).high } else { highest };
        let end = if reached <= u64::MAX.into() || course.is_contained {
            self.spell(&span, word)
        } else if course.stride.as_constant() == Some(1) && self.is_word(&course.distance, counter)
        {
            // 2^64 iterations become one fewer, which no run lives to see.
            let [span, distance] = [&span, &course.distance].map(|form| self.spell(form, word));
            self.b.binary::<arith::MaxUI>(span, distance)
        } else {
            return None;
        };
        let bounds = [self.b.int(0, word), end, self.spell(&course.stride, word)];
        Some(Trips { bounds, sign, replaces: None, lands: course.lands })
    }

    /// Whether a distance is below 2^64. One that a single counter covers always is.
    fn is_word(&self, distance: &Linear, counter: &Counter) -> bool {
        counter.step.as_constant().is_some_and(|step| step.abs() == 1)
            || self.interval(distance).high <= u64::MAX.into()
    }
}

fn is_multiple(ir: &Ir, form: &Linear, of: i128) -> bool {
    let mut factors =
        form.terms.iter().map(|&((value, _), factor)| factor << trailing_zeros(ir, value));
    of > 0 && form.constant % of == 0 && factors.all(|factor| factor % of == 0)
}

/// The inverse of an odd number modulo 2^64. Each of Newton's steps doubles the correct bits.
fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |x, _| x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x))))
}
