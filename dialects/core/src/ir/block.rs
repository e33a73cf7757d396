//! Blocks and regions.

use std::{hint::black_box, iter::successors};

use pliron::{
    basic_block::BasicBlock,
    context::Ptr,
    linked_list::{ContainsLinkedList, LinkedList},
};

use super::{Ir, Op, Value, Values, value::gather};
use crate::{Traits, Type};

/// About as many as a second-level cache keeps.
const PREFETCHED_OPS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Block(pub(super) Ptr<BasicBlock>);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Region(pub(super) Ptr<pliron::region::Region>);

impl Block {
    /// A block that is in no region yet.
    pub fn detached(ir: &mut Ir, arguments: &[Type]) -> Self {
        let types = arguments.iter().map(|&ty| ir.handle_of(ty)).collect();
        Self(BasicBlock::new(&mut ir.ctx, None, types))
    }

    pub fn region(self, ir: &Ir) -> Option<Region> {
        self.0.deref(&ir.ctx).get_parent_region().map(Region)
    }

    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.region(ir).map(|region| region.parent_op(ir))
    }

    pub fn arguments(self, ir: &Ir) -> Values {
        let block = self.0.deref(&ir.ctx);
        gather(block.get_num_arguments(), |index| block.get_argument(index))
    }

    pub fn argument(self, ir: &Ir, index: usize) -> Value {
        Value(self.0.deref(&ir.ctx).get_argument(index))
    }

    pub fn add_argument(self, ir: &mut Ir, ty: Type) -> Value {
        let handle = ir.handle_of(ty);
        self.argument(ir, BasicBlock::push_argument(self.0, &ir.ctx, handle))
    }

    /// Removes an argument that has no uses.
    pub fn remove_argument(self, ir: &mut Ir, index: usize) {
        BasicBlock::remove_argument(self.0, &ir.ctx, index);
    }

    pub fn first_op(self, ir: &Ir) -> Option<Op> {
        self.0.deref(&ir.ctx).get_head().map(Op)
    }

    pub fn last_op(self, ir: &Ir) -> Option<Op> {
        self.0.deref(&ir.ctx).get_tail().map(Op)
    }

    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_op(ir).filter(|op| op.def(ir).has(Traits::TERMINATOR))
    }

    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + '_ {
        successors(self.first_op(ir), |op| op.next(ir))
    }

    /// The ops as they are now, for a loop that changes them.
    pub fn op_list(self, ir: &Ir) -> Vec<Op> {
        self.ops(ir).collect()
    }

    pub fn successors(self, ir: &Ir) -> Vec<Block> {
        self.last_op(ir).map(|op| op.successors(ir)).unwrap_or_default()
    }

    /// One entry for each edge into this block.
    pub fn predecessors(self, ir: &Ir) -> Vec<Block> {
        self.0.preds(&ir.ctx).into_iter().map(Block).collect()
    }

    pub fn move_to_end(self, ir: &mut Ir, region: Region) {
        self.detach(ir);
        self.0.insert_at_back(region.0, &ir.ctx);
    }

    pub fn move_before(self, ir: &mut Ir, other: Block) {
        self.detach(ir);
        self.0.insert_before(&ir.ctx, other.0);
    }

    fn detach(self, ir: &mut Ir) {
        if self.0.is_linked(&ir.ctx) {
            self.0.unlink(&ir.ctx);
        }
    }

    /// Erases blocks that nothing outside them refers to.
    pub fn erase_all(ir: &mut Ir, blocks: &[Block]) {
        for block in blocks {
            BasicBlock::drop_all_uses(block.0, &ir.ctx);
        }
        for block in blocks {
            BasicBlock::erase(block.0, &mut ir.ctx);
        }
    }
}

impl Region {
    pub fn parent_op(self, ir: &Ir) -> Op {
        Op(self.0.deref(&ir.ctx).get_parent_op())
    }

    pub fn entry(self, ir: &Ir) -> Option<Block> {
        self.0.deref(&ir.ctx).get_head().map(Block)
    }

    pub fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> + '_ {
        successors(self.entry(ir), |block| block.0.deref(&ir.ctx).get_next().map(Block))
    }

    /// Brings the first ops into the processor's cache, ahead of a walk that does much with each.
    /// An op lies in several allocations. This loop is short enough to wait for many at once.
    pub(crate) fn prefetch(self, ir: &Ir) {
        for op in self.blocks(ir).flat_map(|block| block.ops(ir)).take(PREFETCHED_OPS) {
            let stored = op.0.deref(&ir.ctx);
            black_box((op.def(ir), stored.operands().next(), stored.result_types().next()));
        }
    }

    pub fn add_block(self, ir: &mut Ir, arguments: &[Type]) -> Block {
        let block = Block::detached(ir, arguments);
        block.move_to_end(ir, self);
        block
    }

    /// Moves all blocks of `other` to the end of this region.
    pub fn take_blocks(self, ir: &mut Ir, other: Region) {
        while let Some(block) = other.entry(ir) {
            block.move_to_end(ir, self);
        }
    }
}
