//! Puts a copy of a callee's body in the place of a call.

use weftc_core::{
    Attr, Block, Builder, CompositeLoc, Ir, Loc, NewOp, Op, Position, Traits, Type, Value, ValueMap,
};
use weftc_llvm as llvm;
use weftc_raise::emit::{body, inline_block};
use weftc_structured::{cf, func, scf};

use super::admit::{Callee, is_alloca, is_fixed};
use crate::blocks;

/// Makes an op that was copied out of a callee true of its new place.
pub fn mark_inlined(ir: &mut Ir, copy: Op, caller: Loc) {
    copy.set_loc(ir, Loc::composite(CompositeLoc::CallSite { callee: copy.loc(ir), caller }));
    // Scopes speak of one run of the callee, and now there may be many.
    copy.remove_attr(ir, "alias_scopes");
    copy.remove_attr(ir, "noalias_scopes");
    // A tail call promises not to touch the frame that it is in, which is now another.
    copy.remove_attr(ir, "TailCallKind");
}

pub(super) fn inline(ir: &mut Ir, call: Op, callee: &Callee, caller: Op) {
    let (site, frame) = (call.loc(ir), body(ir, caller, 0));
    let arguments: Vec<Value> =
        (0..call.operand_count(ir)).map(|index| pass(ir, call, callee, index, frame)).collect();
    let types: Vec<Type> = call.results(ir).iter().map(|result| result.ty(ir)).collect();

    let b = &mut Builder::before(ir, call);
    let stack =
        callee.grows_stack.then(|| b.value(llvm::StackSave::build().result(llvm::ptr_type())));
    let holder = b.insert(scf::ExecuteRegion::build().results(types.iter().copied()));
    if let Some(stack) = stack {
        b.insert(llvm::StackRestore::build().operands([stack]));
    }
    callee.function.region(ir, 0).clone_into(ir, holder.region(ir, 0), &mut ValueMap::default());
    call.replace_with(ir, &holder.results(ir));
    for copy in holder.descendants(ir) {
        mark_inlined(ir, copy, site);
    }
    let entry = body(ir, holder, 0);
    hoist_allocas(ir, holder, frame);
    for (index, &argument) in arguments.iter().enumerate().rev() {
        entry.argument(ir, index).replace_uses_with(ir, argument);
        entry.remove_argument(ir, index);
    }

    let copies = blocks(ir, holder);
    let is_return = |op: &Op| op.is::<func::Return>(ir) || op.is::<llvm::Return>(ir);
    let returns: Vec<Op> =
        copies.iter().filter_map(|it| it.last_op(ir)).filter(is_return).collect();
    let takes_blocks = |op: Op| op.def(ir).has(Traits::CALLABLE) || op.is::<scf::ExecuteRegion>(ir);
    if copies.len() == 1 && returns.len() == 1 {
        let results = inline_block(ir, entry, Position::Before(holder));
        holder.replace_with(ir, &results);
    } else if holder.parent_op(ir).is_some_and(takes_blocks) {
        let jump =
            if callee.function.is::<llvm::Func>(ir) { llvm::Br::build } else { cf::Br::build };
        let rest = split_after(ir, holder, &types);
        redirect(ir, &returns, || jump().successors([rest]));
        copies.iter().for_each(|block| block.move_before(ir, rest));
        Builder::before(ir, holder).insert(jump().successors([entry]));
        holder.replace_with(ir, &rest.arguments(ir));
    } else {
        redirect(ir, &returns, scf::Yield::build);
    }
}

fn redirect(ir: &mut Ir, returns: &[Op], exit: impl Fn() -> NewOp) {
    for &op in returns {
        let exit = exit().operands(op.operands(ir));
        Builder::before(ir, op).insert(exit);
        op.erase(ir);
    }
}

/// Moves the ops after `op` to a new block, which follows the old one.
fn split_after(ir: &mut Ir, op: Op, arguments: &[Type]) -> Block {
    let (block, rest) =
        (op.block(ir).expect("a call is in a block"), Block::detached(ir, arguments));
    rest.move_before(ir, block);
    block.move_before(ir, rest);
    while let Some(next) = op.next(ir) {
        next.move_to(ir, Position::End(rest));
    }
    rest
}

/// A frame ends with its call, so one copy serves a call in a loop.
fn hoist_allocas(ir: &mut Ir, holder: Op, frame: Block) {
    let mut allocas = body(ir, holder, 0).op_list(ir);
    allocas.retain(|&op| is_alloca(ir, op) && is_fixed(ir, op, holder));
    let b = &mut Builder::new(ir, Position::Start(frame), Loc::Unknown);
    for alloca in allocas {
        let sizes = alloca.operands(b.ir).into_iter().filter_map(Value::defining_op);
        for (index, size) in sizes.enumerate() {
            let size = b.clone_op(size, &mut ValueMap::default()).result(b.ir, 0);
            alloca.set_operand(b.ir, index, size);
        }
        b.place(alloca);
    }
}

/// What a parameter becomes: its argument, or for `byval` the address of a copy.
fn pass(ir: &mut Ir, call: Op, callee: &Callee, index: usize, frame: Block) -> Value {
    let argument = call.operand(ir, index);
    let attr = |key| callee.parameter_attr(ir, index, key);
    let Some(ty) = attr("llvm.byval") else { return argument };
    let alignment = attr("llvm.align").and_then(Attr::as_int).map(|it| Attr::i64(it as i64));
    let (pointer, word, site) = (argument.ty(ir), Type::int(64), call.loc(ir));

    let b = &mut Builder::new(ir, Position::Start(frame), site);
    let one = b.value(llvm::Constant::build().attr("value", Attr::i64(1)).result(word));
    let copy = b.value(llvm::Alloca::build().operands([one]).attr("elem_type", ty).result(pointer));
    if let Some((alloca, alignment)) = copy.defining_op().zip(alignment) {
        alloca.set_attr(b.ir, "alignment", alignment);
    }
    b.position = Position::Before(call);
    // The size is the address of element 1, which holds under every data layout.
    let null = b.value(llvm::Zero::build().result(pointer));
    let second = llvm::Gep::build().attr("rawConstantIndices", Attr::int_array(32, [1]));
    let second = b.value(second.operands([null]).attr("elem_type", ty).result(pointer));
    let size = b.value(llvm::PtrToInt::build().operands([second]).result(word));
    let transfer = llvm::Memcpy::build().operands([copy, argument, size]);
    b.insert(transfer.attr("isVolatile", Attr::bool(false)));
    copy
}
