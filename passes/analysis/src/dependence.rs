//! Which pairs of accesses must keep their order, and at which loop.

use weftc_core::{Ir, Map, Op};
use weftc_llvm::DataLayout;
use weftc_structured::scf;

use crate::{
    Access,
    alias::Aliases,
    expand::Symbols,
    footprint::Footprint,
    poly::{Poly, Var},
    range::{Range, Ranges},
};

/// The nearest way in which a sink can touch what a source touched before it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    /// In the same iteration of every loop that holds both.
    SameIteration,
    /// In a later iteration of this loop, and the same iteration of the loops round it.
    CarriedBy(Op),
}

/// The sink's iteration of one loop, against the source's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    Same,
    Later,
    Earlier,
    Any,
}

/// The dependences among the loads and stores inside one op. Asked about any other op, it gives the
/// answer that promises least.
pub struct Dependences {
    footprints: Vec<Footprint>,
    positions: Map<Op, usize>,
    aliases: Aliases,
}

impl Dependences {
    pub fn of(ir: &Ir, scope: Op, layout: &DataLayout) -> Self {
        let mut symbols = Symbols::new(scope);
        let accesses =
            scope.descendants(ir).into_iter().filter_map(|op| Access::of(ir, op, layout));
        let footprints: Vec<_> =
            accesses.map(|access| Footprint::of(ir, access, layout, &mut symbols)).collect();
        let aliases = Aliases::of(ir, scope, footprints.iter().map(|footprint| &footprint.access));
        let positions = footprints.iter().map(|footprint| footprint.access.op).zip(0..).collect();
        Self { footprints, positions, aliases }
    }

    /// In program order.
    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.footprints.iter().map(|footprint| &footprint.access)
    }

    /// Whether the objects and types of two accesses let them meet, whatever their addresses.
    pub fn may_alias(&self, a: Op, b: Op) -> bool {
        let positions = self.positions.get(&a).zip(self.positions.get(&b));
        positions.is_none_or(|(&a, &b)| self.aliases.may_alias(a, b))
    }

    /// Whether one writes, and they may touch one byte. `directions` is for their common loops
    /// inside the scope, outermost first; missing ones are [`Direction::Any`].
    pub fn can_conflict(&self, source: Op, sink: Op, directions: &[Direction]) -> bool {
        let Some((first, second)) = self.footprint(source).zip(self.footprint(sink)) else {
            return true;
        };
        (first.access.stored.is_some() || second.access.stored.is_some())
            && self.may_alias(source, sink)
            && Pair::directed(first, second, directions).may_overlap()
    }

    /// Whether the address of `access` does not vary inside `a_loop`, which holds it.
    pub fn is_fixed_in(&self, access: Op, a_loop: Op) -> bool {
        let is_fixed = |footprint: &Footprint| {
            let (_, iteration) = footprint.loops.iter().find(|&&(op, _)| op == a_loop)?;
            let last = footprint.address.as_ref()?.last_var();
            Some(last.is_none_or(|var| var.depth < iteration.depth))
        };
        self.footprint(access).and_then(is_fixed).unwrap_or(false)
    }

    /// Whether two accesses have one address and size, in one iteration of their common loops.
    pub fn is_same_cell(&self, a: Op, b: Op) -> bool {
        let Some((a, b)) = self.footprint(a).zip(self.footprint(b)) else { return false };
        let is_shared = |address: &Poly| {
            address.last_var().is_none_or(|var| var.depth as usize <= common_loops(a, b))
        };
        a.access.bytes == b.access.bytes
            && a.address == b.address
            && a.address.as_ref().is_some_and(is_shared)
    }

    fn footprint(&self, access: Op) -> Option<&Footprint> {
        Some(&self.footprints[*self.positions.get(&access)?])
    }

    /// Each `(source, sink, order)` that can conflict. Where a pair can conflict in several ways,
    /// only the nearest is given. An access is paired with itself too.
    pub fn conflicts<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = (Op, Op, Order)> + 'a {
        let count = self.footprints.len();
        let pairs = (0..count).flat_map(move |source| (0..count).map(move |sink| (source, sink)));
        pairs.filter_map(move |(source, sink)| {
            let order = self.nearest(ir, source, sink)?;
            Some((self.footprints[source].access.op, self.footprints[sink].access.op, order))
        })
    }

    fn nearest(&self, ir: &Ir, first: usize, second: usize) -> Option<Order> {
        let (source, sink) = (&self.footprints[first], &self.footprints[second]);
        let writes = source.access.stored.is_some() || sink.access.stored.is_some();
        if !writes || !self.aliases.may_alias(first, second) {
            return None;
        }
        let common = common_loops(source, sink);
        if first < second
            && !in_different_arms(ir, source, sink)
            && Pair::new(source, sink, common).may_overlap()
        {
            return Some(Order::SameIteration);
        }
        (0..common).rev().find_map(|outer| {
            let (carrier, iteration) = source.loops[outer];
            Pair::new(source, sink, outer)
                .later(iteration)
                .may_overlap()
                .then_some(Order::CarriedBy(carrier))
        })
    }
}

fn common_loops(a: &Footprint, b: &Footprint) -> usize {
    a.loops.iter().zip(&b.loops).take_while(|(a, b)| a.0 == b.0).count()
}

fn in_different_arms(ir: &Ir, a: &Footprint, b: &Footprint) -> bool {
    let fork = a.regions.iter().zip(&b.regions).find(|(a, b)| a != b);
    fork.is_some_and(|(a, b)| {
        let parent = a.parent_op(ir);
        parent == b.parent_op(ir) && (parent.is::<scf::If>(ir) || parent.is::<scf::IndexSwitch>(ir))
    })
}

/// Two accesses in the same iteration of some outer loops. Deeper variables have a copy for each.
struct Pair<'a> {
    source: &'a Footprint,
    sink: &'a Footprint,
    shared_depth: u32,
    ranges: Ranges,
}

impl<'a> Pair<'a> {
    fn new(source: &'a Footprint, sink: &'a Footprint, shared_loops: usize) -> Self {
        let mut pair =
            Self { source, sink, shared_depth: shared_loops as u32, ranges: source.ranges.clone() };
        for (&var, range) in &sink.ranges.0 {
            let (var, range) = (pair.at_sink(var), range.renamed(|var| pair.at_sink(var)));
            pair.ranges.narrow(var, range);
        }
        pair
    }

    fn directed(source: &'a Footprint, sink: &'a Footprint, directions: &[Direction]) -> Self {
        let directions = &directions[..directions.len().min(common_loops(source, sink))];
        let shared = directions.iter().take_while(|&&it| it == Direction::Same).count();
        let mut pair = Self::new(source, sink, shared);
        for (direction, &(_, iteration)) in directions.iter().zip(&source.loops).skip(shared) {
            let at_sink = pair.at_sink(iteration);
            let range = pair.ranges.0.entry(at_sink).or_insert(Range::UNBOUNDED);
            let at = |offset| Poly::var(iteration).offset(offset);
            match direction {
                Direction::Same => *range = Range { lower: at(0), upper: at(0), stride: 1 },
                Direction::Later => range.lower = at(1),
                Direction::Earlier => (range.upper, range.stride) = (at(-1), 1),
                Direction::Any => {}
            }
        }
        pair
    }

    fn at_sink(&self, var: Var) -> Var {
        Var { is_sink: var.depth > self.shared_depth, ..var }
    }

    /// Puts the sink in a later `iteration` than the source.
    fn later(mut self, iteration: Var) -> Self {
        let at_sink = self.at_sink(iteration);
        self.ranges.0.entry(at_sink).or_insert(Range::UNBOUNDED).lower =
            Poly::var(iteration).offset(1);
        self
    }

    fn distance(&self, source: &Poly, sink: &Poly) -> Option<Poly> {
        sink.renamed(|var| self.at_sink(var)).sub(source)
    }

    fn may_overlap(&self) -> bool {
        let addresses = self.source.address.as_ref().zip(self.sink.address.as_ref());
        let Some(distance) = addresses.and_then(|(source, sink)| self.distance(source, sink))
        else {
            return true;
        };
        let (source_bytes, sink_bytes) =
            (self.source.access.bytes.into(), self.sink.access.bytes.into());
        let apart = interleaved(&distance, 0, source_bytes, sink_bytes)
            || self.ranges.proves_at_least(&distance, source_bytes)
            || self.ranges.proves_at_least(&distance.negated(), sink_bytes)
            || self.wrapped_indices_differ(&distance, source_bytes, sink_bytes).is_some();
        !apart
    }

    /// Handles `a[x]` and `a[y]`, where `x` and `y` are narrow and known only modulo their width.
    fn wrapped_indices_differ(
        &self,
        distance: &Poly,
        source_bytes: i128,
        sink_bytes: i128,
    ) -> Option<()> {
        let [(first, a), (second, b)] = distance.variable_terms() else { return None };
        let ([first], [second]) = (&first[..], &second[..]) else { return None };
        let offset = distance.constant_term();
        if *a != -b || a.abs() + offset < source_bytes || a.abs() - offset < sink_bytes {
            return None;
        }
        let lookup =
            |wrapped: &'a Map<Var, _>, var: &Var| wrapped.get(&Var { is_sink: false, ..*var });
        let residues = |x: &Var, y: &Var| {
            let belongs = !x.is_sink && *y == self.at_sink(*y);
            lookup(&self.source.wrapped, x).zip(lookup(&self.sink.wrapped, y)).filter(|_| belongs)
        };
        let (x, y) = residues(first, second).or_else(|| residues(second, first))?;
        let gap = self.distance(&x.poly, &y.poly)?.wrapped(x.width.min(y.width));
        let modulus = 1 << x.width.min(y.width);
        let is_no_multiple = |gap: &Poly| self.ranges.proves_between(gap, 1, modulus - 1);
        (interleaved(&gap, modulus, 1, 1) || is_no_multiple(&gap) || is_no_multiple(&gap.negated()))
            .then_some(())
    }
}

/// The GCD test: whether `distance`, plus any multiple of `modulus`, always clears both accesses.
fn interleaved(distance: &Poly, modulus: i128, source_bytes: i128, sink_bytes: i128) -> bool {
    let period = distance
        .variable_terms()
        .iter()
        .map(|&(_, coefficient)| coefficient)
        .fold(modulus, num_integer::gcd);
    let phase = distance.constant_term().checked_rem_euclid(period);
    phase.is_some_and(|phase| phase >= source_bytes && period - phase >= sink_bytes)
}
