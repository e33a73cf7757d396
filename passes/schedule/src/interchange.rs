//! Exchanges two perfectly nested loops over a rectangle.
//!
//! Between them may stand pure ops, which sink into the body, and guards that do not depend on the
//! outer loop, which move round both.

use weftc_analysis::{Carried, Direction};
use weftc_arith as arith;
use weftc_core::{Builder, Effect, Ir, Op, Position, Result, Set, Type, Value, ValueMap, fail};
use weftc_llvm::DataLayout;
use weftc_passes::Offspring;
use weftc_raise::emit::{Emit, yielded};
use weftc_structured::scf;

use crate::{
    choice::Kind,
    closed_form::{advance, allow_any_order, is_float, settle_inductions},
    counter::Counter,
    subject::Subject,
};

pub(crate) fn decide(subject: &Subject, out: &mut Offspring) -> Result<()> {
    let layout = &subject.survey.layout;
    let Some(nest) = Nest::of(subject.ir, subject.counter, layout) else { return Ok(()) };
    let crosses = |a, b| subject.can_conflict(a, b, &[Direction::Later, Direction::Earlier]);
    if let Err(cause) = nest.check_carried(subject).and_then(|()| subject.check_order(crosses)) {
        return subject.refuse(Kind::Interchange, cause, out);
    }
    subject.child(subject.choice(Kind::Interchange, None), out, |edit, outer| {
        Nest::of(edit.ir(), outer, layout).expect("the copy is alike").interchange(edit.ir());
    })
}

struct Nest {
    outer: Counter,
    inner: Counter,
    outer_carried: Vec<Carried>,
    inner_carried: Vec<Carried>,
    /// The selections on the way to the inner loop, outermost first.
    guards: Vec<scf::If>,
    /// The pure ops before the inner loop that do not depend on the outer one, and those that do.
    fixed: Set<Op>,
    varying: Vec<Op>,
}

impl Nest {
    fn of(ir: &Ir, outer: Counter, layout: &DataLayout) -> Option<Self> {
        let (mut guards, mut fixed, mut varying) = (Vec::new(), Set::default(), Vec::new());
        let is_fixed = |fixed: &Set<Op>, values: &[Value]| {
            values.iter().all(|&value| {
                !value.is_defined_in(ir, *outer.op)
                    || value.defining_op().is_some_and(|op| fixed.contains(&op))
            })
        };
        let is_pure = |op: &Op| op.def(ir).effect == Effect::Pure;
        let mut block = outer.op.body_block(ir);
        let inner = loop {
            let mut ops = block.ops(ir).peekable();
            while let Some(op) = ops.next_if(is_pure) {
                if is_fixed(&fixed, &op.operands(ir)) {
                    fixed.insert(op);
                } else {
                    varying.push(op);
                }
            }
            let op = ops.next()?;
            ops.all(|op| is_pure(&op)).then_some(())?;
            let Some(guard) = op.cast::<scf::If>(ir) else { break Counter::of(ir, op)? };
            let skips = guard.else_block(ir).is_none_or(|arm| arm.ops(ir).count() == 1);
            (skips && is_fixed(&fixed, &[guard.condition(ir)])).then_some(())?;
            guards.push(guard);
            block = guard.then_block(ir);
        };
        is_fixed(&fixed, &[inner.lower, inner.upper, inner.step]).then_some(())?;
        let [outer_carried, inner_carried] =
            [outer, inner].map(|counter| Carried::all(ir, counter.op, layout));
        Some(Self { outer, inner, outer_carried, inner_carried, guards, fixed, varying })
    }

    /// The inner loop's place for a carried value of the outer one, if nothing between changes it.
    fn threaded(&self, ir: &Ir, index: usize) -> Option<usize> {
        let current = self.outer.op.carried(ir)[index];
        (current.use_count(ir) == self.guards.len() + 1).then_some(())?;
        let mut next = self.outer.yielded(ir)[index];
        let place = |op: Op, value| op.results(ir).iter().position(|&result| result == value);
        for guard in &self.guards {
            let place = place(**guard, next)?;
            (yielded(ir, guard.else_block(ir)?)[place] == current).then_some(())?;
            next = yielded(ir, guard.then_block(ir))[place];
        }
        place(*self.inner.op, next).filter(|&place| self.inner.op.inits(ir)[place] == current)
    }

    /// Admits inductions, and integer reductions that go through both loops.
    fn check_carried(&self, subject: &Subject) -> Result<()> {
        const MESSAGE: &str = "this value depends on the order of the iterations";
        let ir = subject.ir;
        let mut threaded = Vec::new();
        for (index, carried) in self.outer_carried.iter().enumerate() {
            match (carried, self.threaded(ir, index)) {
                (Carried::Induction(_), _) => {}
                (Carried::Reduction(it), Some(place)) if !is_float(it) => threaded.push(place),
                _ => return Err(subject.carried_error(index, MESSAGE)),
            }
        }
        // Only the outer loop's carried values could use an induction's result.
        for (index, carried) in self.inner_carried.iter().enumerate() {
            if !threaded.contains(&index) && !matches!(carried, Carried::Induction(_)) {
                fail!(self.inner.op.loc(ir), "this loop carries a value that depends on its order");
            }
        }
        Ok(())
    }

    fn interchange(&self, ir: &mut Ir) {
        let (outer, inner) = (&self.outer, &self.inner);
        settle_inductions(ir, outer, &self.outer_carried);
        // Each reduction's places in the outer and the inner loop.
        let mut reductions = Vec::new();
        for (index, carried) in self.outer_carried.iter().enumerate() {
            if let Carried::Reduction(reduction) = carried {
                allow_any_order(ir, reduction);
                reductions.push((index, self.threaded(ir, index).expect("others are refused")));
            }
        }
        let b = &mut Builder::before(ir, *outer.op);
        for &op in &self.fixed {
            b.place(op);
        }
        let mut conditions: Vec<_> = self.guards.iter().map(|it| it.condition(b.ir)).collect();
        // A step need only be positive where its loop is reached.
        if !inner.has_constant_step() {
            conditions.insert(0, b.makes_a_trip(outer.op, [outer.lower, outer.upper]));
        }
        let inits: Vec<_> = reductions.iter().map(|&(at, _)| outer.op.inits(b.ir)[at]).collect();
        let results = under(b, &conditions, &inits, &|b| {
            with_trip_number(b, inner, &inits, |b, column| {
                with_trip_number(b, outer, column.partials, |b, row| {
                    self.body(b, &row, &column, &reductions)
                })
            })
        });
        for (&(index, _), result) in reductions.iter().zip(results) {
            outer.op.result(ir, index).replace_uses_with(ir, result);
        }
        outer.op.erase(ir);
    }

    /// Emits one point of the rectangle, and gives the next values of the reductions.
    fn body(
        &self,
        b: &mut Builder,
        row: &Trip,
        column: &Trip,
        reductions: &[(usize, usize)],
    ) -> Vec<Value> {
        let map = &mut ValueMap::default();
        row.bind(b, &self.outer, &self.outer_carried, map);
        for &op in &self.varying {
            b.clone_op(op, map);
        }
        // To the inner loop alone, a reduction that gains an invariant is an induction.
        let mut inner_carried = self.inner_carried.clone();
        reductions.iter().for_each(|&(_, place)| inner_carried[place] = Carried::Other);
        column.bind(b, &self.inner, &inner_carried, map);
        for (&(_, place), &partial) in reductions.iter().zip(row.partials) {
            map.insert(self.inner.op.carried(b.ir)[place], partial);
        }
        let mut ops = self.inner.op.body_block(b.ir).op_list(b.ir);
        ops.pop();
        for op in ops {
            b.clone_op(op, map);
        }
        reductions.iter().map(|&(_, place)| map.get(self.inner.yielded(b.ir)[place])).collect()
    }
}

/// One iteration of a new loop.
struct Trip<'a> {
    counter: Value,
    /// How many came before it, from which inductions follow.
    number: Value,
    partials: &'a [Value],
}

impl Trip<'_> {
    fn bind(&self, b: &mut Builder, old: &Counter, carried: &[Carried], map: &mut ValueMap) {
        map.insert(old.op.induction_variable(b.ir), self.counter);
        for (index, carried) in carried.iter().enumerate() {
            if let Carried::Induction(induction) = carried {
                let mut induction = induction.clone();
                induction.terms.iter_mut().for_each(|(term, _)| *term = map.get(*term));
                let init = map.get(old.op.inits(b.ir)[index]);
                let value = advance(b, &induction, init, self.number);
                map.insert(old.op.carried(b.ir)[index], value);
            }
        }
    }
}

/// A loop over the range of `old` that carries `inits`, and gives their final values.
fn with_trip_number(
    b: &mut Builder,
    old: &Counter,
    inits: &[Value],
    body: impl FnOnce(&mut Builder, Trip) -> Vec<Value>,
) -> Vec<Value> {
    let inits = [&[b.int(0, Type::int(64))], inits].concat();
    let (op, block) = old.alike(b, [old.lower, old.upper, old.step], &inits);
    let (arguments, loc) = (block.arguments(b.ir), old.op.loc(b.ir));
    op.set_loc(b.ir, loc);
    let inside = &mut Builder::new(b.ir, Position::End(block), loc);
    let (counter, number) = (arguments[0], arguments[1]);
    let mut next = body(inside, Trip { counter, number, partials: &arguments[2..] });
    next.insert(0, inside.with_constant::<arith::AddI>(number, 1));
    inside.yields(next);
    op.results(b.ir)[1..].into()
}

/// What `body` gives where all `conditions` hold, and `otherwise` elsewhere.
fn under(
    b: &mut Builder,
    conditions: &[Value],
    otherwise: &[Value],
    body: &dyn Fn(&mut Builder) -> Vec<Value>,
) -> Vec<Value> {
    let Some((&condition, rest)) = conditions.split_first() else { return body(b) };
    let (op, [then, skip]) = b.empty_if(condition);
    let inside = &mut Builder::new(b.ir, Position::End(then), b.loc);
    let values = under(inside, rest, otherwise, body);
    inside.yields(values);
    Builder::new(b.ir, Position::End(skip), b.loc).yields(otherwise.iter().copied());
    otherwise.iter().map(|value| op.add_result(b.ir, value.ty(b.ir))).collect()
}
