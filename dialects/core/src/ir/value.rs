//! SSA values and their uses.

use pliron::{r#type::Typed, value::DefiningEntity};
use smallvec::SmallVec;

use super::{Block, Ir, Op};
use crate::{Attr, Loc, OpView, Traits, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value(pub(super) pliron::value::Value);

pub type Values = SmallVec<[Value; 4]>;

/// Far quicker than `collect` for the few values that most ops have.
#[inline]
pub(super) fn gather(count: usize, value: impl Fn(usize) -> pliron::value::Value) -> Values {
    match count {
        0 => Values::new(),
        1..=4 => {
            let padded = std::array::from_fn(|index| Value(value(index.min(count - 1))));
            Values::from_buf_and_len(padded, count)
        }
        _ => Values::from_vec((0..count).map(|index| Value(value(index))).collect()),
    }
}

/// Where a value comes from, with its index there.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Definition {
    Result(Op, usize),
    Argument(Block, usize),
}

/// One operand of one op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Use {
    pub op: Op,
    pub index: usize,
}

impl Value {
    pub fn ty(self, ir: &Ir) -> Type {
        // Most values are the only result of their op, and then need no search among the results.
        let op = self.0.defining_op().map(|op| op.deref(&ir.ctx));
        let only = op.filter(|op| op.get_num_results() == 1).map(|op| op.get_type(0));
        ir.type_of(only.unwrap_or_else(|| self.0.get_type(&ir.ctx)))
    }

    pub fn set_type(self, ir: &mut Ir, ty: Type) {
        let handle = ir.handle_of(ty);
        self.0.set_type(&ir.ctx, handle);
    }

    /// An argument's own location if it has one, and otherwise that of the nearest op.
    pub fn loc(self, ir: &Ir) -> Loc {
        let op = || self.defining_op().or_else(|| self.block(ir)?.parent_op(ir));
        self.own_loc(ir).or_else(|| Some(op()?.loc(ir))).unwrap_or_default()
    }

    /// The location that [`Self::set_loc`] gave a block argument.
    pub fn own_loc(self, ir: &Ir) -> Option<Loc> {
        ir.argument_locs.get(&self).copied()
    }

    /// Sets the location of a block argument.
    pub fn set_loc(self, ir: &mut Ir, loc: Loc) {
        ir.argument_locs.insert(self, loc);
    }

    pub fn definition(self, ir: &Ir) -> Definition {
        let index = self.0.find_index(&ir.ctx);
        match self.0.defining_entity() {
            DefiningEntity::Op(op) => Definition::Result(Op(op), index),
            DefiningEntity::Block(block) => Definition::Argument(Block(block), index),
        }
    }

    pub fn defining_op(self) -> Option<Op> {
        self.0.defining_op().map(Op)
    }

    /// The defining op, if it is a `V`.
    pub fn defined_by<V: OpView>(self, ir: &Ir) -> Option<V> {
        self.defining_op()?.cast(ir)
    }

    /// The block that defines this value; `None` for the result of a detached op.
    pub fn block(self, ir: &Ir) -> Option<Block> {
        self.0.get_parent_block(&ir.ctx).map(Block)
    }

    /// Whether a region of `scope` defines this value, at any depth.
    pub fn is_defined_in(self, ir: &Ir, scope: Op) -> bool {
        let owner = self.block(ir).and_then(|block| block.parent_op(ir));
        owner.is_some_and(|owner| owner == scope || owner.is_inside(ir, scope))
    }

    /// The attribute that a constant op of any dialect gives this value.
    pub fn constant(self, ir: &Ir) -> Option<Attr> {
        self.defining_op().filter(|op| op.def(ir).has(Traits::CONSTANT))?.attr(ir, "value")
    }

    pub fn constant_int(self, ir: &Ir) -> Option<i128> {
        self.constant(ir)?.as_int()
    }

    pub fn is_used(self, ir: &Ir) -> bool {
        self.0.is_used(&ir.ctx)
    }

    pub fn use_count(self, ir: &Ir) -> usize {
        self.0.num_uses(&ir.ctx)
    }

    pub fn uses(self, ir: &Ir) -> Vec<Use> {
        let uses = self.0.uses(&ir.ctx).into_iter();
        uses.map(|site| Use { op: Op(site.user_op()), index: site.find_index(&ir.ctx) }).collect()
    }

    pub fn replace_uses_with(self, ir: &mut Ir, replacement: Value) {
        self.0.replace_all_uses_with(&ir.ctx, &replacement.0);
    }
}
