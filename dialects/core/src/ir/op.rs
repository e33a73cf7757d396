//! Reading and editing one op.

use std::{cell::Ref, iter::successors, ops::Range};

use pliron::{context::Ptr, linked_list::LinkedList, operation::Operation};

use super::{Block, Ir, Position, Region, Value, Values, carrier::Payload, value::gather};
use crate::{
    Attr, Loc, Name, NamedAttr, OpDef, OpView,
    declare::{Arity, OPERAND_SEGMENTS, ValueGroup},
    eval::{Computation, Scalar, Signature},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Op(pub(super) Ptr<Operation>);

/// Whether a walk enters the regions of the op that it has just visited.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Walk {
    Enter,
    Skip,
}

impl Op {
    #[inline]
    fn stored(self, ir: &Ir) -> Ref<'_, Operation> {
        self.0.deref(&ir.ctx)
    }

    pub fn def(self, ir: &Ir) -> &'static OpDef {
        Payload::of(self.0, &ir.ctx).def
    }

    pub fn is<V: OpView>(self, ir: &Ir) -> bool {
        self.def(ir) == V::DEF
    }

    pub fn cast<V: OpView>(self, ir: &Ir) -> Option<V> {
        self.is::<V>(ir).then(|| V::wrap(self))
    }

    /// Whether this op has not been erased. Keep it off hot paths: under `RUST_BACKTRACE`, pliron
    /// captures a backtrace for each `false`.
    pub fn exists(self, ir: &Ir) -> bool {
        self.0.try_deref(&ir.ctx).is_ok()
    }

    pub fn loc(self, ir: &Ir) -> Loc {
        Payload::of(self.0, &ir.ctx).loc
    }

    pub fn set_loc(self, ir: &mut Ir, loc: Loc) {
        Payload::of_mut(&mut self.0.deref_mut(&ir.ctx)).loc = loc;
    }

    /// All attributes, sorted by key.
    pub fn attrs(self, ir: &Ir) -> Vec<NamedAttr> {
        Payload::of(self.0, &ir.ctx).attrs.to_vec()
    }

    pub(crate) fn borrow_attrs(self, ir: &Ir) -> Ref<'_, [NamedAttr]> {
        Ref::map(Payload::of(self.0, &ir.ctx), |payload| &payload.attrs[..])
    }

    pub fn attr(self, ir: &Ir, key: &str) -> Option<Attr> {
        let payload = Payload::of(self.0, &ir.ctx);
        payload.attrs.iter().find(|(name, _)| &**name == key).map(|&(_, value)| value)
    }

    /// Quicker than [`Self::attr`], as it compares no text.
    pub(crate) fn attr_named(self, ir: &Ir, key: Name) -> Option<Attr> {
        self.borrow_attrs(ir).iter().find(|&&(name, _)| name == key).map(|&(_, value)| value)
    }

    pub fn set_attr(self, ir: &mut Ir, key: &str, value: Attr) {
        let mut op = self.0.deref_mut(&ir.ctx);
        let attrs = &mut Payload::of_mut(&mut op).attrs;
        match attrs.binary_search_by(|(name, _)| name.as_str().cmp(key)) {
            Ok(index) => attrs[index].1 = value,
            Err(index) => attrs.insert(index, (Name::new(key), value)),
        }
    }

    pub fn remove_attr(self, ir: &mut Ir, key: &str) {
        Payload::of_mut(&mut self.0.deref_mut(&ir.ctx)).attrs.retain(|(name, _)| &**name != key);
    }

    pub fn operands(self, ir: &Ir) -> Values {
        let op = self.stored(ir);
        gather(op.get_num_operands(), |index| op.get_operand(index))
    }

    pub fn operand(self, ir: &Ir, index: usize) -> Value {
        Value(self.stored(ir).get_operand(index))
    }

    pub fn operand_count(self, ir: &Ir) -> usize {
        self.stored(ir).get_num_operands()
    }

    pub fn set_operand(self, ir: &mut Ir, index: usize, value: Value) {
        Operation::replace_operand(self.0, &ir.ctx, index, value.0);
    }

    /// Replaces the whole operand list. The caller keeps any segment sizes in step.
    pub fn set_operands(self, ir: &mut Ir, values: &[Value]) {
        for _ in 0..self.operand_count(ir) {
            Operation::pop_operand(self.0, &ir.ctx);
        }
        for value in values {
            Operation::push_operand(self.0, &ir.ctx, value.0);
        }
    }

    /// The indices of the operands in one declared group.
    pub fn operand_range(self, ir: &Ir, group: usize) -> Range<usize> {
        self.declared_operand_range(ir, self.def(ir), group)
    }

    /// The same, for a caller that has this op's declaration at hand.
    pub(crate) fn declared_operand_range(self, ir: &Ir, def: &OpDef, group: usize) -> Range<usize> {
        if !def.has_operand_segments() {
            return group_range(def.operands, self.operand_count(ir), group);
        }
        let sizes = self.attr(ir, OPERAND_SEGMENTS).and_then(Attr::as_int_array);
        let sizes = sizes.expect("the verifier requires segment sizes");
        let start = sizes[..group].iter().sum::<i64>() as usize;
        start..start + sizes[group] as usize
    }

    pub fn operand_group(self, ir: &Ir, group: usize) -> Values {
        let (range, op) = (self.operand_range(ir, group), self.stored(ir));
        gather(range.len(), |index| op.get_operand(range.start + index))
    }

    pub fn results(self, ir: &Ir) -> Values {
        let op = self.stored(ir);
        gather(op.get_num_results(), |index| op.get_result(index))
    }

    pub fn result(self, ir: &Ir, index: usize) -> Value {
        Value(self.stored(ir).get_result(index))
    }

    pub fn result_count(self, ir: &Ir) -> usize {
        self.stored(ir).get_num_results()
    }

    pub fn result_group(self, ir: &Ir, group: usize) -> Values {
        let (range, op) = (self.declared_result_range(ir, self.def(ir), group), self.stored(ir));
        gather(range.len(), |index| op.get_result(range.start + index))
    }

    pub(crate) fn declared_result_range(self, ir: &Ir, def: &OpDef, group: usize) -> Range<usize> {
        group_range(def.results, self.result_count(ir), group)
    }

    pub(crate) fn result_type(self, ir: &Ir, index: usize) -> crate::Type {
        ir.type_of(self.stored(ir).get_type(index))
    }

    pub fn add_result(self, ir: &mut Ir, ty: crate::Type) -> Value {
        let handle = ir.handle_of(ty);
        self.result(ir, Operation::push_result(self.0, &ir.ctx, handle))
    }

    /// Removes a result that has no uses.
    pub fn remove_result(self, ir: &mut Ir, index: usize) {
        Operation::remove_result(self.0, &ir.ctx, index);
    }

    pub fn is_used(self, ir: &Ir) -> bool {
        self.stored(ir).has_use()
    }

    pub fn regions(self, ir: &Ir) -> Vec<Region> {
        self.stored(ir).regions().map(Region).collect()
    }

    pub fn region(self, ir: &Ir, index: usize) -> Region {
        Region(self.stored(ir).get_region(index))
    }

    pub(crate) fn region_count(self, ir: &Ir) -> usize {
        self.stored(ir).num_regions()
    }

    pub(crate) fn successor_count(self, ir: &Ir) -> usize {
        self.stored(ir).get_num_successors()
    }

    pub fn successors(self, ir: &Ir) -> Vec<Block> {
        self.stored(ir).successors().map(Block).collect()
    }

    pub fn successor(self, ir: &Ir, index: usize) -> Block {
        Block(self.stored(ir).get_successor(index))
    }

    pub fn set_successor(self, ir: &mut Ir, index: usize, block: Block) {
        Operation::replace_successor(self.0, &ir.ctx, index, block.0);
    }

    /// The values that a branch passes to the arguments of one successor.
    pub fn successor_operands(self, ir: &Ir, index: usize) -> Values {
        let range = self.def(ir).successor_operands.map_or(0..0, |range| range(self, ir, index));
        let op = self.stored(ir);
        gather(range.len(), |index| op.get_operand(range.start + index))
    }

    pub fn block(self, ir: &Ir) -> Option<Block> {
        self.stored(ir).get_parent_block().map(Block)
    }

    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.block(ir)?.parent_op(ir)
    }

    /// The ops around this one, innermost first.
    pub fn ancestors(self, ir: &Ir) -> impl Iterator<Item = Op> + '_ {
        successors(self.parent_op(ir), |op| op.parent_op(ir))
    }

    /// Whether `outer` is among the ops around this one.
    pub fn is_inside(self, ir: &Ir, outer: Op) -> bool {
        self.ancestors(ir).any(|ancestor| ancestor == outer)
    }

    pub fn next(self, ir: &Ir) -> Option<Op> {
        self.stored(ir).get_next().map(Op)
    }

    pub fn previous(self, ir: &Ir) -> Option<Op> {
        self.stored(ir).get_prev().map(Op)
    }

    /// Visits the ops inside this one, each before its own contents.
    pub fn walk(self, ir: &Ir, visit: &mut dyn FnMut(Op) -> Walk) {
        for block in self.regions(ir).into_iter().flat_map(|region| region.blocks(ir)) {
            for op in block.ops(ir) {
                if visit(op) == Walk::Enter {
                    op.walk(ir, visit);
                }
            }
        }
    }

    /// The ops inside this one, each before its own contents.
    pub fn descendants(self, ir: &Ir) -> Vec<Op> {
        let mut ops = Vec::new();
        self.walk(ir, &mut |op| {
            ops.push(op);
            Walk::Enter
        });
        ops
    }

    pub(crate) fn detach(self, ir: &mut Ir) {
        if self.0.is_linked(&ir.ctx) {
            self.0.unlink(&ir.ctx);
        }
    }

    pub fn move_to(self, ir: &mut Ir, position: Position) {
        self.detach(ir);
        let ctx = &ir.ctx;
        match position {
            Position::Before(op) => self.0.insert_before(ctx, op.0),
            Position::After(op) => self.0.insert_after(ctx, op.0),
            Position::Start(block) => self.0.insert_at_front(block.0, ctx),
            Position::End(block) => self.0.insert_at_back(block.0, ctx),
        }
    }

    /// Erases an op whose results have no uses.
    pub fn erase(self, ir: &mut Ir) {
        Operation::erase(self.0, &mut ir.ctx);
    }

    /// Gives the users of each result its replacement, and erases this op.
    pub fn replace_with(self, ir: &mut Ir, replacements: &[Value]) {
        for (result, &replacement) in self.results(ir).into_iter().zip(replacements) {
            result.replace_uses_with(ir, replacement);
        }
        self.erase(ir);
    }

    /// This op's arithmetic, if it has a meaning and all of its types are scalars.
    pub fn computation(self, ir: &Ir) -> Option<Computation> {
        self.computation_on(ir, |ty| ty.scalar())
    }

    /// This op's arithmetic on the scalars that `scalar_of` sees in its types, such as vector lanes.
    pub fn computation_on(
        self,
        ir: &Ir,
        scalar_of: impl Fn(crate::Type) -> Option<Scalar>,
    ) -> Option<Computation> {
        let def = self.def(ir);
        let meaning = def.meaning?;
        let operands = self.operands(ir);
        if !operands.iter().all(|operand| scalar_of(operand.ty(ir)).is_some()) {
            return None;
        }
        let mode = meaning.mode.and_then(|key| self.attr(ir, key)?.as_u64()).unwrap_or(0);
        let signature = Signature {
            operand: scalar_of(operands.first()?.ty(ir))?,
            result: scalar_of(self.result(ir, 0).ty(ir))?,
            mode: mode.try_into().ok()?,
        };
        Computation::new(def, signature)
    }
}

/// Locates a group among `count` values, when at most one group varies in size.
fn group_range(groups: &[ValueGroup], count: usize, group: usize) -> Range<usize> {
    let spare = (count + 1).saturating_sub(groups.len());
    let size = |group: &ValueGroup| if group.arity == Arity::One { 1 } else { spare };
    let start = groups[..group].iter().map(size).sum();
    start..start + size(&groups[group])
}
