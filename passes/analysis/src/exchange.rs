//! Pointers that trade places, as the two buffers of a time-stepping loop do. Each reaches both
//! objects in time, but never the one that the other has.

use weftc_core::{Block, Definition, Ir, Map, Op, Set, Value};
use weftc_llvm as llvm;
use weftc_structured::scf;

use crate::{
    alias::Aliases,
    copies::{copied_from, is_select},
    footprint::Footprint,
};

/// The most pairs of pointers that one proof visits.
const MAX_PAIRS: usize = 64;

pub(crate) struct Exchanges {
    /// For each access, the number of its base, and how many of its loops can change that pointer.
    bases: Vec<(usize, usize)>,
    /// The bases that are in different objects at any one time, the lesser number first.
    parted: Set<[usize; 2]>,
}

impl Exchanges {
    pub(crate) fn of(ir: &Ir, footprints: &[Footprint], aliases: &Aliases) -> Self {
        let mut numbered = Set::default();
        let mut number = |footprint: &Footprint| {
            let base = base_of(ir, footprint.access.pointer);
            let owner = base.block(ir).and_then(|block| block.parent_op(ir));
            let holds =
                |a_loop: Op| owner.is_some_and(|op| op == a_loop || op.is_inside(ir, a_loop));
            let depth = footprint.loops.iter().filter(|&&(a_loop, _)| holds(a_loop)).count();
            (numbered.insert_full(base).0, depth)
        };
        let bases = footprints.iter().map(&mut number).collect();

        let (mut chosen, mut parted) = (Map::<_, Vec<usize>>::default(), Set::default());
        for (second, &base) in numbered.iter().enumerate() {
            let Some(chooser) = Chooser::of(ir, base) else { continue };
            let fellows = chosen.entry(chooser).or_default();
            let is_parted = |&first: &usize| never_meet(ir, aliases, [numbered[first], base]);
            parted.extend(fellows.iter().copied().filter(is_parted).map(|first| [first, second]));
            fellows.push(second);
        }
        Self { bases, parted }
    }

    /// Whether two accesses are in different objects during one iteration of their outermost `loops`.
    pub(crate) fn part(&self, first: usize, second: usize, loops: usize) -> bool {
        let [(a, a_depth), (b, b_depth)] = [self.bases[first], self.bases[second]];
        a_depth.max(b_depth) <= loops && self.parted.contains(&[a.min(b), a.max(b)])
    }
}

/// What picks the source of a value. Values with one chooser come by the same way.
#[derive(PartialEq, Eq, Hash)]
enum Chooser {
    Condition(Value),
    Results(Op),
    Arguments(Block),
}

impl Chooser {
    fn of(ir: &Ir, value: Value) -> Option<Self> {
        copied_from(ir, value)?;
        Some(match value.definition(ir) {
            Definition::Result(op, _) if is_select(ir, op) => Self::Condition(op.operand(ir, 0)),
            Definition::Result(op, _) => Self::Results(op),
            Definition::Argument(block, _) => Self::Arguments(block),
        })
    }
}

/// By induction: two pointers are apart if they are on each way that leads to both.
fn never_meet(ir: &Ir, aliases: &Aliases, pair: [Value; 2]) -> bool {
    let (mut pairs, mut next) = (Set::from_iter([pair]), 0);
    while let Some(&[a, b]) = pairs.get_index(next) {
        next += 1;
        if !aliases.may_share_an_object(ir, [a, b]) {
            continue;
        }
        let is_in_step = Chooser::of(ir, a) == Chooser::of(ir, b) && pairs.len() <= MAX_PAIRS;
        let ways = copied_from(ir, a).zip(copied_from(ir, b)).filter(|_| is_in_step);
        let Some((of_a, of_b)) = ways else { return false };
        pairs.extend(of_a.into_iter().zip(of_b).map(|(a, b)| [base_of(ir, a), base_of(ir, b)]));
    }
    true
}

/// The pointer from which offsets lead to `pointer`, those that a counted loop adds up among them.
fn base_of(ir: &Ir, mut pointer: Value) -> Value {
    loop {
        pointer = llvm::Gep::origin_of(ir, pointer);
        let Definition::Argument(block, _) = pointer.definition(ir) else { return pointer };
        let is_counted = block.parent_op(ir).is_some_and(|op| op.is::<scf::For>(ir));
        match copied_from(ir, pointer).as_deref() {
            Some(&[first, next]) if is_counted && llvm::Gep::origin_of(ir, next) == pointer => {
                pointer = first
            }
            _ => return pointer,
        }
    }
}
