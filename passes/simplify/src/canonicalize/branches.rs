//! Simplifies the blocks and branches of `cf` and `llvm`.

use weftc_core::{
    Attr, Block, Builder, Ir, Op, OpView, Position, Region, Set, Values, declare::OPERAND_SEGMENTS,
};
use weftc_llvm as llvm;
use weftc_structured::cf;

const CASE_SEGMENTS: &str = "case_operand_segments";
const LOOP_ANNOTATION: &str = "loop_annotation";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Jump,
    TwoWay,
    Switch,
}

impl Branch {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let kinds = [
            (Self::Jump, [cf::Br::DEF, llvm::Br::DEF]),
            (Self::TwoWay, [cf::CondBr::DEF, llvm::CondBr::DEF]),
            (Self::Switch, [cf::Switch::DEF, llvm::Switch::DEF]),
        ];
        let def = op.def(ir);
        kinds.into_iter().find(|(_, defs)| defs.contains(&def)).map(|(kind, _)| kind)
    }
}

/// A block whose address is taken must stay, whether or not an edge leads to it.
pub(super) fn has_block_addresses(ir: &Ir, region: Region) -> bool {
    region.blocks(ir).flat_map(|block| block.ops(ir)).any(|op| op.is::<llvm::BlockTag>(ir))
}

/// Gives the blocks that are left, each after those that dominate it.
pub(super) fn remove_unreachable(ir: &mut Ir, region: Region) -> Vec<Block> {
    let (mut seen, mut order) = (Set::default(), Vec::new());
    let mut pending = Vec::from_iter(region.entry(ir).map(|entry| (entry, false)));
    while let Some((block, is_done)) = pending.pop() {
        if is_done {
            order.push(block);
        } else if seen.insert(block) {
            pending.push((block, true));
            pending.extend(block.successors(ir).into_iter().map(|next| (next, false)));
        }
    }
    let unreachable: Vec<_> = region.blocks(ir).filter(|block| !seen.contains(block)).collect();
    Block::erase_all(ir, &unreachable);
    order.reverse();
    order
}

/// Turns a branch with only one way to go into a jump.
pub(super) fn fold(ir: &mut Ir, op: Op) -> bool {
    let Some(taken) = taken_edge(ir, op) else { return false };
    let jump = if op.def(ir).dialect() == "llvm" { llvm::Br::build() } else { cf::Br::build() };
    let jump = jump
        .operands(op.successor_operands(ir, taken))
        .successors([op.successor(ir, taken)])
        .attrs(op.attrs(ir).into_iter().filter(|(key, _)| key.as_str() == LOOP_ANNOTATION));
    Builder::before(ir, op).insert(jump);
    op.erase(ir);
    true
}

fn taken_edge(ir: &Ir, op: Op) -> Option<usize> {
    let kind = Branch::of(ir, op).filter(|&kind| kind != Branch::Jump)?;
    let selector = op.operand(ir, 0);
    let Some(value) = selector.constant_int(ir) else {
        let edge = |index| (op.successor(ir, index), op.successor_operands(ir, index));
        return (1..op.successors(ir).len()).all(|index| edge(index) == edge(0)).then_some(0);
    };
    if kind == Branch::TwoWay {
        return Some(usize::from(value == 0));
    }
    let Some(cases) = op.attr(ir, "case_values") else { return Some(0) };
    let scalar = selector.ty(ir).scalar()?;
    let matches = |case: i128| scalar.truncate(case as u64) == scalar.truncate(value as u64);
    Some(cases.dense_ints()?.position(matches).map_or(0, |case| case + 1))
}

/// The branches into a block, if all are of known kinds.
fn entrances(ir: &Ir, block: Block) -> Option<Set<Op>> {
    let branch = |from: Block| from.last_op(ir).filter(|&op| Branch::of(ir, op).is_some());
    block.predecessors(ir).into_iter().map(branch).collect()
}

/// Replaces each argument to which every edge gives the same value.
pub(super) fn forward_arguments(ir: &mut Ir, block: Block) -> bool {
    let arguments = block.arguments(ir);
    if arguments.is_empty() {
        return false;
    }
    let mut incoming = Vec::new();
    for op in entrances(ir, block).unwrap_or_default() {
        let edges = op.successors(ir).into_iter().enumerate().filter(|&(_, to)| to == block);
        incoming.extend(edges.map(|(edge, _)| op.successor_operands(ir, edge)));
    }
    let mut changed = false;
    for (index, argument) in arguments.into_iter().enumerate() {
        let mut values = incoming.iter().map(|all| all[index]).filter(|&value| value != argument);
        if let Some(first) = values.next()
            && values.all(|value| value == first)
            && argument.is_used(ir)
        {
            argument.replace_uses_with(ir, first);
            changed = true;
        }
    }
    changed
}

/// Removes unreachable blocks and unused arguments, and joins blocks that follow one another.
pub(super) fn simplify(ir: &mut Ir, region: Region) -> bool {
    if region.blocks(ir).nth(1).is_none() {
        return false;
    }
    let order = remove_unreachable(ir, region);
    let changed = remove_unused_arguments(ir, &order);
    let is_private = |block: &Block| block.predecessors(ir).len() == 1;
    let joinable: Set<Block> = order.iter().copied().filter(is_private).collect();
    let mut joined = Set::default();
    for block in order {
        if !joined.contains(&block) {
            joined.extend(std::iter::from_fn(|| join_successor(ir, block, &joinable)));
        }
    }
    changed || !joined.is_empty()
}

fn remove_unused_arguments(ir: &mut Ir, order: &[Block]) -> bool {
    let (mut unused, mut branches) = (Set::default(), Set::default());
    for block in &order[1..] {
        let arguments = block.arguments(ir);
        if arguments.iter().any(|argument| !argument.is_used(ir))
            && let Some(entrances) = entrances(ir, *block)
        {
            let indices = (0..arguments.len()).filter(|&index| !arguments[index].is_used(ir));
            unused.extend(indices.map(|index| (*block, index)));
            branches.extend(entrances);
        }
    }
    for op in branches {
        let kept = |(edge, to): (usize, Block)| {
            let values = op.successor_operands(ir, edge).into_iter().enumerate();
            values.filter(|&(index, _)| !unused.contains(&(to, index))).map(|(_, it)| it).collect()
        };
        let edges: Vec<Values> = op.successors(ir).into_iter().enumerate().map(kept).collect();
        set_edges(ir, op, &edges);
    }
    for &(block, index) in unused.iter().rev() {
        block.remove_argument(ir, index);
    }
    !unused.is_empty()
}

/// Sets the values that a branch passes to each successor.
fn set_edges(ir: &mut Ir, op: Op, edges: &[Values]) {
    let kind = Branch::of(ir, op);
    if kind == Some(Branch::Jump) {
        return op.set_operands(ir, &edges[0]);
    }
    let operands = [op.operand(ir, 0)].into_iter().chain(edges.iter().flatten().copied());
    op.set_operands(ir, &operands.collect::<Values>());
    let others = || edges[1..].iter().map(|values| values.len() as i64);
    let segments = [1, edges[0].len() as i64, others().sum()];
    op.set_attr(ir, OPERAND_SEGMENTS, Attr::int_array(32, segments));
    if kind == Some(Branch::Switch) {
        op.set_attr(ir, CASE_SEGMENTS, Attr::int_array(32, others()));
    }
}

/// Appends the block that only `block` jumps to, and says which it was.
fn join_successor(ir: &mut Ir, block: Block, joinable: &Set<Block>) -> Option<Block> {
    let jump = block.last_op(ir).filter(|&op| Branch::of(ir, op) == Some(Branch::Jump))?;
    let next = Some(jump.successor(ir, 0)).filter(|next| joinable.contains(next))?;
    for (argument, value) in next.arguments(ir).into_iter().zip(jump.operands(ir)) {
        argument.replace_uses_with(ir, value);
    }
    jump.erase(ir);
    for op in next.op_list(ir) {
        op.move_to(ir, Position::End(block));
    }
    Block::erase_all(ir, &[next]);
    Some(next)
}
