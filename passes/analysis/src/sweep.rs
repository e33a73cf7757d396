//! The order in which a nest of counted loops visits memory.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Block, Ir, Op, OpView, Value};
use weftc_llvm::DataLayout;
use weftc_structured::scf;

use crate::{
    Access, Subscripts,
    expand::{Expander, Knowledge, Sign, Symbols},
    facts::Facts,
    is_loop,
    poly::{Poly, Var},
    without_poison_flags,
};

/// Answers questions about the addresses inside one op, while that does not change.
pub struct Sweeps<'a> {
    ir: &'a Ir,
    layout: &'a DataLayout,
    scope: Op,
    symbols: Symbols,
}

/// Counted loops, one inside the next, whose trips do not vary while the outermost runs.
pub struct Nest {
    /// Each loop and each `scf.if` between them, outermost first.
    pub path: Vec<Link>,
    loops: Vec<Counted>,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub op: Op,
    /// The block of `op` that holds the rest of the nest.
    pub block: Block,
    /// For an `scf.if`, the first loop of the nest that makes trips only if this arm is taken.
    pub implied_by: Option<usize>,
}

/// A loop that makes `extent / step` trips, rounded up.
#[derive(Clone)]
struct Counted {
    iteration: Var,
    extent: Poly,
    step: i128,
}

/// `trips` addresses that are `stride` bytes apart.
struct Axis {
    stride: Poly,
    trips: Poly,
}

/// How each iteration of one nest pairs with one of another, which has no more loops.
pub struct Pairing {
    /// For each loop of the shallower nest, how many of the deeper one's it stands for.
    pub groups: Vec<usize>,
    /// Two counts of one group may be negative, so that only the shallower nest runs.
    pub may_run_alone: bool,
    /// No count varies in the scope.
    pub is_invariant: bool,
    /// Each iteration number of the shallower nest, in those of the deeper one.
    iterations: Vec<(Var, Poly)>,
}

impl Nest {
    pub fn depth(&self) -> usize {
        self.loops.len()
    }

    fn is_fixed(&self, poly: &Poly) -> bool {
        poly.vars().all(|var| var.depth < self.loops[0].iteration.depth)
    }

    /// The first value of `address`, and its axis in each loop.
    fn axes(&self, address: &Poly) -> Option<(Poly, Vec<Axis>)> {
        let (mut start, mut axes) = (address.clone(), Vec::new());
        for counted in &self.loops {
            let (stride, rest) = start.split(counted.iteration);
            start = rest;
            // With a longer step, the extent is only an upper bound.
            axes.push(Axis { stride, trips: counted.extent.clone() });
        }
        let is_fixed = self.is_fixed(&start) && axes.iter().all(|it| self.is_fixed(&it.stride));
        is_fixed.then_some((start, axes))
    }
}

impl<'a> Sweeps<'a> {
    pub fn new(ir: &'a Ir, scope: Op, layout: &'a DataLayout) -> Self {
        Self { ir, layout, scope, symbols: Symbols::new(scope) }
    }

    /// The ops inside the scope that are `op` or round it, outermost first.
    pub fn lineage(&self, op: Op) -> Vec<Op> {
        let outward = std::iter::once(op).chain(op.ancestors(self.ir));
        let mut ops: Vec<_> = outward.take_while(|&op| op != self.scope).collect();
        ops.reverse();
        ops
    }

    /// Knows what holds where `op` runs.
    fn at(&mut self, op: Op) -> Expander<'_> {
        let (ir, lineage) = (self.ir, self.lineage(op));
        let mut expander = Expander::new(ir, self.layout, &mut self.symbols, Knowledge::default());
        for region in lineage[1..].iter().filter_map(|op| op.block(ir)?.region(ir)) {
            expander.enter(region);
        }
        expander
    }

    fn address(&mut self, access: &Access) -> Option<Poly> {
        self.at(access.op).address(access)
    }

    /// Whether `access` is at an offset from `base`, and not through a choice among pointers.
    pub fn is_based_on(&mut self, access: &Access, base: Value) -> bool {
        let base = self.at(access.op).expand(base, Sign::Signed).last_var();
        let factor = self.address(access).zip(base).map(|(address, base)| address.split(base).0);
        factor.is_some_and(|factor| factor.as_constant() == Some(1))
    }

    /// Whether two accesses have one address, in one iteration of their common loops.
    pub fn coincide(&mut self, a: &Access, b: &Access) -> bool {
        a.bytes == b.bytes && self.address(a).is_some_and(|a| Some(a) == self.address(b))
    }

    /// Whether `constant`, plus each value times its factor, is from 0 to `most` where `op` runs.
    pub fn is_within(&mut self, op: Op, constant: i64, terms: &[(Value, i64)], most: u64) -> bool {
        let mut expander = self.at(op);
        let sum = terms.iter().try_fold(Poly::constant(constant.into()), |sum, &(value, by)| {
            sum.add(&expander.expand(value, Sign::Signed).scaled(by.into())?)
        });
        sum.is_some_and(|sum| expander.knowledge.facts.proves_between(&sum, 0, most.into()))
    }

    /// The innermost loop in which the address of `access` varies.
    pub fn carrier(&mut self, access: &Access) -> Option<Op> {
        let depth = self.address(access)?.last_var()?.depth as usize;
        let mut loops = self.lineage(access.op).into_iter().filter(|&op| is_loop(self.ir, op));
        loops.nth(depth.checked_sub(1)?)
    }

    /// The nest from `root` down to the loop `innermost`.
    pub fn nest(&mut self, root: Op, innermost: Op) -> Option<Nest> {
        let (ir, mut ops) = (self.ir, self.lineage(innermost));
        ops.drain(..ops.iter().position(|&op| op == root)?);
        let loops = ops.iter().filter(|op| !op.is::<scf::If>(ir));
        let loops: Vec<_> = loops.map(|op| self.counted(op.cast(ir)?)).collect::<Option<_>>()?;
        let (mut path, mut passed) = (Vec::new(), 0);
        for (index, &op) in ops.iter().enumerate() {
            let inner = ops.get(index + 1).and_then(|inner| inner.block(ir));
            let block = inner.or(op.region(ir, 0).entry(ir))?;
            let mut implied_by = None;
            if let Some(guard) = op.cast::<scf::If>(ir) {
                implied_by = (passed..loops.len()).find(|&last| {
                    let mut expander = self.at(op);
                    for counted in &loops[passed..=last] {
                        expander.assume_at_least(&counted.extent, 1);
                    }
                    expander.decides(op.operand(ir, 0), block == guard.then_block(ir), 3)
                });
            } else {
                passed += 1;
            }
            path.push(Link { op, block, implied_by });
        }
        let nest = Nest { path, loops };
        nest.loops.iter().all(|counted| nest.is_fixed(&counted.extent)).then_some(nest)
    }

    fn counted(&mut self, op: scf::For) -> Option<Counted> {
        let (ir, mut expander) = (self.ir, self.at(*op));
        let sign = Sign::of_counter(ir, op);
        let [start, limit, step] = [0, 1, 2].map(|at| expander.expand(op.operand(ir, at), sign));
        let (span, step) = (limit.sub(&start)?, step.as_constant().filter(|&step| step > 0)?);
        let (extent, step) = match (span.as_constant(), quotient(&span, step)?) {
            (Some(span), _) => (Poly::constant((span + step - 1).div_euclid(step)), 1),
            (_, (trips, rest)) if rest == Poly::default() => (trips, 1),
            _ => (span, step),
        };
        Some(Counted { iteration: expander.iteration(*op), extent, step })
    }

    /// `None` unless the trips of `deep`, taken in groups, are those of `shallow`.
    pub fn pair(&mut self, deep: &Nest, shallow: &Nest) -> Option<Pairing> {
        let facts = self.at(deep.path[0].op).knowledge.facts;
        let is_invariant = deep.loops.iter().all(|it| it.extent.vars().all(|var| var.depth == 0));
        let (groups, iterations) = Default::default();
        let mut pairing = Pairing { groups, iterations, may_run_alone: false, is_invariant };
        let mut loops = deep.loops.iter();
        for whole in &shallow.loops {
            let (mut extent, mut number) = (Poly::constant(1), Poly::default());
            let (mut count, mut signed) = (0, 0);
            while count == 0 || extent != whole.extent {
                let part = loops.next().filter(|part| part.step == whole.step)?;
                extent = extent.mul(&part.extent)?;
                number = number.mul(&part.extent)?.add(&Poly::var(part.iteration))?;
                signed += u32::from(!facts.proves_at_least(&part.extent, 0));
                count += 1;
            }
            if count > 1 && whole.step > 1 {
                return None;
            }
            pairing.may_run_alone |= signed > 1;
            pairing.groups.push(count);
            pairing.iterations.push((whole.iteration, number));
        }
        loops.next().is_none().then_some(pairing)
    }

    /// Whether an access of `deep` and one of its partner touch the same cell in paired
    /// iterations, and nothing in common otherwise.
    pub fn meet_in_step(&mut self, deep: &Nest, pairing: &Pairing, [a, b]: [&Access; 2]) -> bool {
        let mut steps = pairing.iterations.iter();
        let paired = self.address(b).and_then(|address| {
            steps.try_fold(address, |address, (var, number)| address.substituted(*var, number))
        });
        a.bytes == b.bytes
            && paired.is_some()
            && paired == self.address(a)
            && self.never_returns(deep, a).is_some()
    }

    /// `Some` if each iteration of `nest` touches bytes of its own.
    fn never_returns(&mut self, nest: &Nest, access: &Access) -> Option<()> {
        let (_, mut axes) = nest.axes(&self.address(access)?)?;
        if let Subscripts::RowMajor(indices) = &access.subscripts {
            // Subscripts are in range, so it is enough that each loop has one to itself.
            let mut expander = self.at(access.op);
            let polys: Vec<_> =
                indices.iter().map(|&it| expander.expand(it, Sign::Signed)).collect();
            let owns = |counted: &Counted, subscript: &Poly| {
                let (factor, rest) = subscript.split(counted.iteration);
                factor.as_constant().is_some_and(|by| by != 0) && nest.is_fixed(&rest)
            };
            if nest.loops.iter().all(|counted| polys.iter().any(|poly| owns(counted, poly))) {
                return Some(());
            }
        }
        let facts = self.at(nest.path.last()?.block.first_op(self.ir)?).knowledge.facts;
        for axis in axes.iter_mut().filter(|axis| facts.proves_at_most(&axis.stride, 0)) {
            axis.stride = axis.stride.negated();
        }
        let clears = |axis: &Axis, reach: &Poly| is_at_least(&facts, &axis.stride, reach);
        let mut reach = Poly::constant(access.bytes.into());
        while !axes.is_empty() {
            let (finest, further) = axes.iter().enumerate().find_map(|(index, axis)| {
                let further = reach.add(&axis.stride.mul(&axis.trips.offset(-1)?)?)?;
                let mut all = axes.iter().enumerate();
                all.all(|(other, it)| clears(it, if other == index { &reach } else { &further }))
                    .then_some((index, further))
            })?;
            axes.remove(finest);
            reach = further;
        }
        Some(())
    }

    /// Whether the loops round `store`, which comes first, write all that `load` reads in the same
    /// iteration of their common loops. Both are in one buffer, of `size` bytes if that is known.
    pub fn covers(&mut self, store: &Access, load: &Access, size: Option<u64>) -> bool {
        self.cover(store, load, size).unwrap_or(false)
    }

    fn cover(&mut self, store: &Access, load: &Access, size: Option<u64>) -> Option<bool> {
        let (stores, loads) = (self.lineage(store.op), self.lineage(load.op));
        let (&root, reader) = stores.iter().zip(&loads).find(|(a, b)| a != b)?;
        let nest =
            self.nest(root, store.op.parent_op(self.ir).filter(|&it| is_loop(self.ir, it))?)?;
        let is_certain = |link: &Link| link.implied_by.is_some() || is_loop(self.ir, link.op);
        if root.block(self.ir) != reader.block(self.ir)
            || !nest.path.iter().all(is_certain)
            || nest.loops.iter().any(|counted| counted.step > 1)
        {
            return None;
        }
        let facts = self.at(load.op).knowledge.facts;
        let (mut start, mut axes) = nest.axes(&self.address(store)?)?;
        if !axes.iter().all(|axis| facts.proves_at_least(&axis.trips, 1)) {
            return None;
        }
        for axis in axes.iter_mut().filter(|axis| facts.proves_at_most(&axis.stride, 0)) {
            start = start.add(&axis.stride.mul(&axis.trips.offset(-1)?)?)?;
            axis.stride = axis.stride.negated();
        }
        // The bytes that are written without a gap.
        let mut run = Poly::constant(store.bytes.into());
        while let Some(next) = axes.iter().position(|axis| axis.stride == run) {
            run = run.mul(&axes.remove(next).trips)?;
        }
        if size.is_some_and(|size| run.as_constant() == Some(size.into())) {
            return Some(true);
        }
        let mut offset = self.address(load)?.sub(&start)?;
        axes.sort_by_key(|axis| std::cmp::Reverse(axis.stride.as_constant()));
        for Axis { stride, trips } in axes {
            let (subscript, rest) = quotient(&offset, stride.as_constant().filter(|&it| it > 0)?)?;
            if !facts.proves_at_least(&subscript, 0)
                || !is_at_least(&facts, &trips.offset(-1)?, &subscript)
            {
                return None;
            }
            offset = rest;
        }
        let end = offset.offset(load.bytes.into())?;
        Some(facts.proves_at_least(&offset, 0) && is_at_least(&facts, &run, &end))
    }
}

impl Expander<'_> {
    /// Whether `condition` is known to be `wanted`, looking through `depth` logical ops.
    fn decides(&mut self, condition: Value, wanted: bool, depth: u32) -> bool {
        let (ir, Some(op)) = (self.ir, condition.defining_op()) else { return false };
        let def = without_poison_flags(op.def(ir));
        if depth > 0 && def == if wanted { arith::AndI::DEF } else { arith::OrI::DEF } {
            return op.operands(ir).into_iter().all(|part| self.decides(part, wanted, depth - 1));
        }
        let predicate = op.attr(ir, "predicate").filter(|_| def == arith::CmpI::DEF);
        let Some(predicate) = predicate.and_then(IntPredicate::from_attr) else { return false };
        let (a, b) = (op.operand(ir, 0), op.operand(ir, 1));
        let mut is_below = |low, high, gap, sign| {
            let (low, high) = (self.expand(low, sign), self.expand(high, sign));
            let facts = &self.knowledge.facts;
            (sign == Sign::Signed || facts.proves_at_least(&low, 0))
                && high.sub(&low).is_some_and(|slack| facts.proves_at_least(&slack, gap))
        };
        match if wanted { predicate } else { predicate.inverse() } {
            IntPredicate::Slt => is_below(a, b, 1, Sign::Signed),
            IntPredicate::Sle => is_below(a, b, 0, Sign::Signed),
            IntPredicate::Sgt => is_below(b, a, 1, Sign::Signed),
            IntPredicate::Sge => is_below(b, a, 0, Sign::Signed),
            IntPredicate::Ult => is_below(a, b, 1, Sign::Unsigned),
            IntPredicate::Ule => is_below(a, b, 0, Sign::Unsigned),
            IntPredicate::Ugt => is_below(b, a, 1, Sign::Unsigned),
            IntPredicate::Uge => is_below(b, a, 0, Sign::Unsigned),
            IntPredicate::Ne => [Sign::Signed, Sign::Unsigned]
                .into_iter()
                .any(|sign| is_below(a, b, 1, sign) || is_below(b, a, 1, sign)),
            IntPredicate::Eq => false,
        }
    }
}

fn is_at_least(facts: &Facts, high: &Poly, low: &Poly) -> bool {
    high.sub(low).is_some_and(|slack| facts.proves_at_least(&slack, 0))
}

/// `(q, rest)` such that `poly` is `q * divisor + rest`. A variable term goes whole to one of them.
fn quotient(poly: &Poly, divisor: i128) -> Option<(Poly, Poly)> {
    let mut whole = Poly::constant(poly.constant_term() / divisor);
    for (monomial, coefficient) in poly.variable_terms().iter().filter(|it| it.1 % divisor == 0) {
        whole = whole.add(&Poly::term(monomial.clone(), coefficient / divisor))?;
    }
    let rest = poly.sub(&whole.scaled(divisor)?)?;
    Some((whole, rest))
}
