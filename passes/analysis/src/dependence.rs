//! Which pairs of accesses must keep their order, and at which loop.

use weftc_core::{Ir, Map, Op, Value};
use weftc_llvm::DataLayout;

use crate::{
    Access,
    alias::Aliases,
    exchange::Exchanges,
    footprint::Footprint,
    loops::is_selection,
    pair::{Gap, Pair},
    poly::Poly,
};

/// Greater distances count as this one, which hides the latency of most recurrences.
const MAX_DISTANCE: u32 = 8;

/// The outer distances that are tried one by one.
const STENCIL_REACH: i128 = 3;

/// A way in which a sink can touch what a source touched before it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    /// In the same iteration of every loop that holds both.
    SameIteration,
    /// At least `distance` iterations of `carrier` later, in the same iteration of the loops round it.
    CarriedBy { carrier: Op, distance: u32 },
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
    exchanges: Exchanges,
}

impl Dependences {
    /// The most that a kernel may have, as its accesses are compared in pairs.
    pub const MAX_ACCESSES: usize = 1_000;

    pub fn of(ir: &Ir, scope: Op, layout: &DataLayout) -> Self {
        let footprints = Footprint::all(ir, scope, layout);
        let aliases = Aliases::of(ir, scope, footprints.iter().map(|footprint| &footprint.access));
        let positions = footprints.iter().map(|footprint| footprint.access.op).zip(0..).collect();
        let exchanges = Exchanges::of(ir, &footprints, &aliases);
        Self { footprints, positions, aliases, exchanges }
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

    /// Whether two pointers can ever be in one object.
    pub fn may_share_an_object(&self, ir: &Ir, pointers: [Value; 2]) -> bool {
        self.aliases.may_share_an_object(ir, pointers)
    }

    /// Whether one writes, and they may touch one byte. `directions` is for their common loops
    /// inside the scope, outermost first; missing ones are [`Direction::Any`].
    pub fn can_conflict(&self, source: Op, sink: Op, directions: &[Direction]) -> bool {
        let Some((&first, &second)) = self.positions.get(&source).zip(self.positions.get(&sink))
        else {
            return true;
        };
        let (source, sink) = (&self.footprints[first], &self.footprints[second]);
        let directions = &directions[..directions.len().min(source.common_loops(sink))];
        let shared = directions.iter().take_while(|&&it| it == Direction::Same).count();
        (source.access.stored.is_some() || sink.access.stored.is_some())
            && self.aliases.may_alias(first, second)
            && !self.exchanges.part(first, second, shared)
            && may_overlap_along(source, sink, directions, shared)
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
            address.last_var().is_none_or(|var| var.depth as usize <= a.common_loops(b))
        };
        a.access.bytes == b.access.bytes
            && a.address == b.address
            && a.address.as_ref().is_some_and(is_shared)
    }

    fn footprint(&self, access: Op) -> Option<&Footprint> {
        Some(&self.footprints[*self.positions.get(&access)?])
    }

    /// Each `(source, sink, order)` that distinct accesses must keep. The orders of one pair come
    /// nearest first, and end with the first that puts the sink after every earlier run of the
    /// source: the same iteration, or a distance of 1.
    ///
    /// `are_concurrent` names the pairs that are known not to conflict in one iteration.
    pub fn conflicts(
        &self,
        ir: &Ir,
        are_concurrent: impl Fn(Op, Op) -> bool,
    ) -> Vec<(Op, Op, Order)> {
        let mut conflicts = Vec::new();
        for (first, source) in self.footprints.iter().enumerate() {
            for (second, sink) in self.footprints.iter().enumerate() {
                let writes = source.access.stored.is_some() || sink.access.stored.is_some();
                if first == second || !writes || !self.aliases.may_alias(first, second) {
                    continue;
                }
                let (from, to, common) =
                    (source.access.op, sink.access.op, source.common_loops(sink));
                if first < second
                    && !in_different_arms(ir, source, sink)
                    && !are_concurrent(from, to)
                    && !self.exchanges.part(first, second, common)
                    && Pair::new(source, sink, common).may_overlap()
                {
                    conflicts.push((from, to, Order::SameIteration));
                    continue;
                }
                for (depth, &(carrier, _)) in source.loops[..common].iter().enumerate().rev() {
                    if self.exchanges.part(first, second, depth) {
                        continue;
                    }
                    let Some(distance) = least_distance(source, sink, depth) else { continue };
                    conflicts.push((from, to, Order::CarriedBy { carrier, distance }));
                    if distance == 1 {
                        break;
                    }
                }
            }
        }
        conflicts
    }
}

/// The fewest iterations of the common loop at `depth` that can part two conflicting runs.
fn least_distance(source: &Footprint, sink: &Footprint, depth: usize) -> Option<u32> {
    let may_overlap = |gap| Pair::new(source, sink, depth).with_gap(depth, gap).may_overlap();
    may_overlap(Gap::AtLeast(1)).then_some(())?;
    let near = (1..MAX_DISTANCE).find(|&distance| may_overlap(Gap::Exactly(distance.into())));
    near.or_else(|| may_overlap(Gap::AtLeast(MAX_DISTANCE.into())).then_some(MAX_DISTANCE))
}

/// The first `shared` directions are [`Direction::Same`].
fn may_overlap_along(
    source: &Footprint,
    sink: &Footprint,
    directions: &[Direction],
    shared: usize,
) -> bool {
    // `leading` narrows the first loop in which they differ.
    let may_overlap = |leading: Option<Gap>| {
        let deeper = directions.iter().enumerate().skip(shared);
        let gaps = deeper.filter_map(|(depth, direction)| {
            Some((depth, leading.filter(|_| depth == shared).or(direction.gap())?))
        });
        gaps.fold(Pair::new(source, sink, shared), |pair, (depth, gap)| pair.with_gap(depth, gap))
            .may_overlap()
    };
    // A stencil's far neighbours lie on one side of a cell and its near ones on the other, which
    // no single inequality says.
    let (sign, far) = match directions[shared..] {
        [Direction::Later, _, ..] => (1, Gap::AtLeast(STENCIL_REACH + 1)),
        [Direction::Earlier, _, ..] => (-1, Gap::AtMost(-STENCIL_REACH - 1)),
        _ => return may_overlap(None),
    };
    let mut cases = (1..=STENCIL_REACH).map(|gap| Gap::Exactly(sign * gap)).chain([far]);
    may_overlap(None) && cases.any(|gap| may_overlap(Some(gap)))
}

impl Direction {
    fn gap(self) -> Option<Gap> {
        match self {
            Self::Same => Some(Gap::Exactly(0)),
            Self::Later => Some(Gap::AtLeast(1)),
            Self::Earlier => Some(Gap::AtMost(-1)),
            Self::Any => None,
        }
    }
}

fn in_different_arms(ir: &Ir, a: &Footprint, b: &Footprint) -> bool {
    let fork = a.regions.iter().zip(&b.regions).find(|(a, b)| a != b);
    fork.is_some_and(|(a, b)| {
        let parent = a.parent_op(ir);
        parent == b.parent_op(ir) && is_selection(ir, parent)
    })
}
