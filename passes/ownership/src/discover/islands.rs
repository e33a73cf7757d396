//! Structures the loops of a function that keeps its branches, such as one that may throw.

use weftc_arith::IntPredicate;
use weftc_core::{
    Block, Builder, Ir, Map, Op, OpView, Position, Region, Set, Type, Use, Value, Values,
};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_raise::emit::{Emit, body, inline_block, terminator};
use weftc_structured::{cf, func, scf};

/// Raises `function`, or failing that each of its outermost loops that has only plain branches.
pub(super) fn structure(ir: &mut Ir, layout: &DataLayout, function: Op) {
    let region = function.region(ir, 0);
    if region.blocks(ir).nth(1).is_none()
        || weftc_raise::raise_function(ir, layout, function).is_ok()
        || weftc_llvm::has_floating_policy(ir, function)
    {
        return;
    }
    let dominators = Dominators(region.immediate_dominators(ir));
    let mut loops = natural_loops(ir, region, &dominators);
    loops.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let mut done = Set::default();
    for members in loops {
        if !done.contains(&members[0]) && is_plain(ir, &members) {
            done.extend(members.iter().copied());
            collapse(ir, layout, function, &members, &dominators);
        }
    }
}

struct Dominators(Map<Block, Block>);

impl Dominators {
    fn dominates(&self, above: Block, below: Block) -> bool {
        std::iter::successors(Some(below), |block| self.0.get(block).copied()).any(|it| it == above)
    }
}

/// The blocks of each loop: its header, and then the others in program order.
fn natural_loops(ir: &Ir, region: Region, dominators: &Dominators) -> Vec<Set<Block>> {
    let order: Set<Block> = region.blocks(ir).collect();
    let natural_loop = |&header: &Block| {
        let mut open = header.predecessors(ir);
        open.retain(|&latch| dominators.dominates(header, latch));
        open.first()?;
        let mut members = Set::from_iter([header]);
        while let Some(block) = open.pop() {
            // Only dead code enters a natural loop from the side.
            dominators.0.get(&block)?;
            if members.insert(block) {
                open.extend(block.predecessors(ir));
            }
        }
        members.sort_by_cached_key(|it| (*it != header, order.get_index_of(it)));
        Some(members)
    };
    order.iter().filter_map(natural_loop).collect()
}

/// Whether the loop has a way out, and no op that needs its function's blocks.
fn is_plain(ir: &Ir, members: &Set<Block>) -> bool {
    let is_tied = |op: Op| {
        let branches =
            [llvm::Br::DEF, llvm::CondBr::DEF, llvm::Switch::DEF, cf::Br::DEF, cf::CondBr::DEF];
        op.is::<llvm::BlockTag>(ir)
            || !(op.successors(ir).is_empty() || branches.contains(&op.def(ir)))
    };
    !members.iter().flat_map(|block| block.ops(ir)).any(is_tied)
        && members.iter().flat_map(|block| block.successors(ir)).any(|to| !members.contains(&to))
}

/// An edge that leaves a loop.
struct Exit {
    from: Block,
    branch: Op,
    successor: usize,
    to: Block,
}

/// Moves the loop to a function that returns which exit it took and what it passes on, raises that,
/// and puts the result in the header's place.
fn collapse(
    ir: &mut Ir,
    layout: &DataLayout,
    function: Op,
    members: &Set<Block>,
    dominators: &Dominators,
) {
    let (header, region) = (members[0], function.region(ir, 0));
    let loc = terminator(ir, header).loc(ir);
    let types = |ir: &Ir, block: Block| -> Vec<Type> {
        block.arguments(ir).iter().map(|value| value.ty(ir)).collect()
    };
    let exits = exits(ir, members);
    let mut live = live_after(ir, members);

    let holder = Builder::before(ir, function).insert(func::Func::build());
    let inner = holder.region(ir, 0);
    let entry = inner.add_block(ir, &[]);
    let top = inner.add_block(ir, &types(ir, header));
    for op in header.op_list(ir) {
        op.move_to(ir, Position::End(top));
    }
    for (old, new) in header.arguments(ir).into_iter().zip(top.arguments(ir)) {
        old.replace_uses_with(ir, new);
        live.iter_mut().filter(|it| it.value == old).for_each(|it| it.value = new);
    }
    members.iter().skip(1).for_each(|block| block.move_to_end(ir, inner));
    for branch in inner.blocks(ir).filter_map(|block| block.last_op(ir)).collect::<Vec<_>>() {
        for (index, _) in branch.successors(ir).iter().enumerate().filter(|it| *it.1 == header) {
            branch.set_successor(ir, index, top);
        }
    }
    let enter = cf::Br::build().operands(header.arguments(ir)).successors([top]);
    Builder::new(ir, Position::End(entry), loc).insert(enter);

    for (number, exit) in exits.iter().enumerate() {
        let leave = inner.add_block(ir, &types(ir, exit.to));
        exit.branch.set_successor(ir, exit.successor, leave);
        let b = &mut Builder::new(ir, Position::End(leave), loc);
        let mut returned = vec![b.int(number as u64, Type::int(32))];
        for &Live { value, home, .. } in &live {
            let is_defined = dominators.dominates(home, exit.from);
            returned.push(if is_defined { value } else { b.poison(value.ty(b.ir)) });
        }
        for (other, Exit { to, .. }) in exits.iter().enumerate() {
            match other == number {
                true => returned.extend(leave.arguments(b.ir)),
                false => returned.extend(types(b.ir, *to).into_iter().map(|ty| b.poison(ty))),
            }
        }
        b.insert(func::Return::build().operands(returned));
    }
    // Raising replaces values, so the users after the loop wait on stand-ins.
    for Live { value, uses, .. } in &live {
        let ty = value.ty(ir);
        let stand_in = Builder::new(ir, Position::End(header), loc).poison(ty);
        uses.iter().for_each(|site| site.op.set_operand(ir, site.index, stand_in));
    }
    let stand_ins = header.op_list(ir);

    let mut results = match weftc_raise::raise_function(ir, layout, holder) {
        Ok(()) => inline_block(ir, body(ir, holder, 0), Position::End(header)),
        Err(_) => as_one_op(&mut Builder::new(ir, Position::End(header), loc), inner),
    }
    .into_iter();
    holder.erase(ir);
    let taken = results.next().expect("the number of the exit comes first");
    for (stand_in, result) in stand_ins.into_iter().zip(results.by_ref()) {
        stand_in.replace_with(ir, &[result]);
    }
    let mut block = header;
    for (number, exit) in exits.iter().enumerate() {
        let passed: Values = results.by_ref().take(exit.to.arguments(ir).len()).collect();
        let b = &mut Builder::new(ir, Position::End(block), loc);
        if number + 1 == exits.len() {
            b.insert(cf::Br::build().operands(passed).successors([exit.to]));
        } else {
            let own = b.int(number as u64, Type::int(32));
            let is_taken = b.compare(IntPredicate::Eq, taken, own);
            block = region.add_block(b.ir, &[]);
            let branch = cf::CondBr::build().operand_groups(&[&[is_taken], &passed, &[]]);
            b.insert(branch.successors([exit.to, block]));
        }
    }
}

fn exits(ir: &Ir, members: &Set<Block>) -> Vec<Exit> {
    let edges = members.iter().flat_map(|&from| {
        let branch = terminator(ir, from);
        (0..).zip(branch.successors(ir)).map(move |(successor, to)| Exit {
            from,
            branch,
            successor,
            to,
        })
    });
    edges.filter(|exit| !members.contains(&exit.to)).collect()
}

/// A value of a loop, with its uses after the loop.
struct Live {
    value: Value,
    home: Block,
    uses: Vec<Use>,
}

fn live_after(ir: &Ir, members: &Set<Block>) -> Vec<Live> {
    let is_inside = |op: Op| {
        let mut blocks = [op].into_iter().chain(op.ancestors(ir)).filter_map(|op| op.block(ir));
        blocks.any(|block| members.contains(&block))
    };
    let mut live = Vec::new();
    for &home in members {
        let results = home.ops(ir).flat_map(|op| op.results(ir));
        for value in home.arguments(ir).into_iter().chain(results) {
            let mut uses = value.uses(ir);
            uses.retain(|site| !is_inside(site.op));
            live.extend((!uses.is_empty()).then_some(Live { value, home, uses }));
        }
    }
    live
}

/// Keeps blocks that nest too deep to be raised as they are, in an `scf.execute_region`.
fn as_one_op(b: &mut Builder, blocks: Region) -> Values {
    let mut types = Vec::new();
    for end in blocks.blocks(b.ir).map(|block| terminator(b.ir, block)).collect::<Vec<_>>() {
        if end.is::<func::Return>(b.ir) {
            let values = end.operands(b.ir);
            types = values.iter().map(|value| value.ty(b.ir)).collect();
            Builder::before(b.ir, end).yields(values);
            end.erase(b.ir);
        }
    }
    let op = b.insert(scf::ExecuteRegion::build().results(types));
    op.region(b.ir, 0).take_blocks(b.ir, blocks);
    op.results(b.ir)
}
