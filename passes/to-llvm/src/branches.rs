//! Control flow: `scf`, `cf` and `ub`.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{
    Attr, Block, Builder, Ir, NewOp, Op, OpView, Position, Region, Type, Value, Values,
};
use weftc_llvm as llvm;
use weftc_raise::emit::{Emit, body};
use weftc_structured::{cf, scf, ub};

use crate::{
    emit::{EmitLlvm, named},
    runtime::Runtime,
    types::word,
};

/// Replaces an `scf` op by branches. The ops inside it have been flattened.
pub(crate) fn flatten(ir: &mut Ir, op: Op) {
    let connect = if op.is::<scf::For>(ir) {
        connect_for
    } else if op.is::<scf::While>(ir) {
        connect_while
    } else if op.is::<scf::If>(ir)
        || op.is::<scf::IndexSwitch>(ir)
        || op.is::<scf::ExecuteRegion>(ir)
    {
        connect_arms
    } else {
        return;
    };
    let Some(exit) = split_after(ir, op) else { return };
    let entrance = connect(ir, op, exit);
    Builder::before(ir, op).insert(entrance);
    for region in op.regions(ir) {
        for block in region.blocks(ir).collect::<Vec<_>>() {
            block.move_before(ir, exit);
        }
    }
    op.replace_with(ir, &exit.arguments(ir));
}

/// Moves what follows `op` to a new block, which has an argument for each result.
/// Outside a function there is no control flow, and so no such block.
fn split_after(ir: &mut Ir, op: Op) -> Option<Block> {
    op.callable(ir)?;
    let head = op.block(ir)?;
    let types: Vec<_> = op.results(ir).iter().map(|result| result.ty(ir)).collect();
    let tail = head.region(ir)?.add_block(ir, &types);
    tail.move_before(ir, head);
    head.move_before(ir, tail);
    for argument in tail.arguments(ir) {
        argument.set_loc(ir, op.loc(ir));
    }
    while let Some(next) = op.next(ir) {
        next.move_to(ir, Position::End(tail));
    }
    Some(tail)
}

fn jump(target: Block, values: &[Value]) -> NewOp {
    llvm::Br::build().operands(values.iter().copied()).successors([target])
}

fn fork(condition: Value, on_true: (Block, &[Value]), on_false: (Block, &[Value])) -> NewOp {
    let op = llvm::CondBr::build().operand_groups(&[&[condition], on_true.1, on_false.1]);
    op.successors([on_true.0, on_false.0])
}

/// Replaces each op that leaves `region` by the branch that `branch` makes from its operands.
fn redirect(ir: &mut Ir, region: Region, branch: impl Fn(&mut Builder, &[Value]) -> NewOp) {
    let leaves = |op: &Op| op.is::<scf::Yield>(ir) || op.is::<scf::Condition>(ir);
    let ends: Vec<_> = region.blocks(ir).filter_map(|it| it.last_op(ir)).filter(leaves).collect();
    for end in ends {
        let values = end.operands(ir);
        let b = &mut Builder::before(ir, end);
        b.loc = b.loc.or(region.parent_op(b.ir).loc(b.ir));
        let branch = branch(b, &values);
        b.insert(branch);
        end.erase(ir);
    }
}

fn with_hints(ir: &Ir, source: Op, back_edge: NewOp) -> NewOp {
    back_edge.attrs(named("loop_annotation", source.attr(ir, "loop_annotation")))
}

fn connect_for(ir: &mut Ir, op: Op, exit: Block) -> NewOp {
    let (operands, entry) = (op.operands(ir), body(ir, op, 0));
    let (lower, upper, step, initial) = (operands[0], operands[1], operands[2], &operands[3..]);
    let is_unsigned = op.cast::<scf::For>(ir).is_some_and(|op| op.is_unsigned(ir));
    let below = if is_unsigned { IntPredicate::Ult } else { IntPredicate::Slt };
    let counter = entry.argument(ir, 0);
    redirect(ir, op.region(ir, 0), |b, carried| {
        let next = b.binary::<arith::AddI>(counter, step);
        let goes_on = if step.constant_int(b.ir) == Some(1) {
            b.compare(below, next, upper)
        } else {
            // `next` may have wrapped, but the distance to the bound always fits unsigned.
            let distance = b.binary::<arith::SubI>(upper, counter);
            b.compare(IntPredicate::Ugt, distance, step)
        };
        with_hints(b.ir, op, fork(goes_on, (entry, &[&[next], carried].concat()), (exit, carried)))
    });
    let runs = Builder::before(ir, op).compare(below, lower, upper);
    fork(runs, (entry, &[&[lower], initial].concat()), (exit, initial))
}

fn connect_while(ir: &mut Ir, op: Op, exit: Block) -> NewOp {
    let [before, after] = [0, 1].map(|region| body(ir, op, region));
    redirect(ir, op.region(ir, 0), |_, it| fork(it[0], (after, &it[1..]), (exit, &it[1..])));
    redirect(ir, op.region(ir, 1), |b, values| with_hints(b.ir, op, jump(before, values)));
    jump(before, &op.operands(ir))
}

/// For an op that runs one of its regions once.
fn connect_arms(ir: &mut Ir, op: Op, exit: Block) -> NewOp {
    let mut arms = Vec::new();
    for region in op.regions(ir) {
        redirect(ir, region, |_, values| jump(exit, values));
        arms.push(region.entry(ir).unwrap_or(exit));
    }
    if op.is::<scf::If>(ir) {
        return fork(op.operand(ir, 0), (arms[0], &[]), (arms[1], &[]));
    }
    let Some(switch) = op.cast::<scf::IndexSwitch>(ir).filter(|_| arms.len() > 1) else {
        return jump(arms[0], &[]);
    };
    let cases: Vec<_> = switch.cases(ir).into_iter().map(|(value, _)| value.into()).collect();
    llvm::Switch::build()
        .operand_groups(&[&op.operands(ir), &[], &[]])
        .attr("case_values", Attr::int_vector(word(), &cases))
        .attr("case_operand_segments", Attr::int_array(32, cases.iter().map(|_| 0)))
        .successors(arms)
}

/// Lowers an op of `cf` or `ub`.
pub(crate) fn lower(b: &mut Builder, op: Op, runtime: &mut Runtime) -> Option<Values> {
    let new = match op.def(b.ir) {
        def if def == cf::Br::DEF => llvm::Br::build(),
        def if def == cf::CondBr::DEF => llvm::CondBr::build(),
        def if def == cf::Switch::DEF => llvm::Switch::build(),
        def if def == ub::Unreachable::DEF => llvm::Unreachable::build(),
        def if def == ub::Poison::DEF => {
            return Some([b.op::<llvm::Poison>(&[], op.result(b.ir, 0).ty(b.ir))][..].into());
        }
        _ => return assertion(b, op.cast(b.ir)?, runtime),
    };
    b.insert(new.operands(op.operands(b.ir)).attrs(op.attrs(b.ir)).successors(op.successors(b.ir)));
    Some(Values::new())
}

fn assertion(b: &mut Builder, op: cf::Assert, runtime: &mut Runtime) -> Option<Values> {
    let passed = split_after(b.ir, *op)?;
    let failed = passed.region(b.ir)?.add_block(b.ir, &[]);
    b.insert(fork(op.condition(b.ir), (passed, &[]), (failed, &[])));
    b.position = Position::End(failed);
    let line = [op.message(b.ir).as_bytes()?, b"\n"].concat();
    let stderr = b.integer(2, Type::int(32));
    let arguments = [stderr, runtime.string(b, &line), b.word(line.len() as u64)];
    runtime.call(b, "write", &arguments, Some(word()));
    runtime.call(b, "abort", &[], None);
    b.insert(llvm::Unreachable::build());
    Some(Values::new())
}
