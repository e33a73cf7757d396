//! Creating and cloning ops.

use pliron::{
    irbuild::{
        cloning::{IrMapping, clone_operation, clone_region_into},
        listener::DummyListener,
        rewriter::IRRewriter,
    },
    operation::Operation,
};
use smallvec::SmallVec;

use super::{
    Block, Ir, Op, Region, Value, Values,
    carrier::{self, Payload},
};
use crate::{Attr, Loc, Name, NamedAttr, OpDef, Type, declare::OPERAND_SEGMENTS};

/// A place for an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Position {
    Before(Op),
    After(Op),
    Start(Block),
    End(Block),
}

/// An op that is being put together. It starts with the empty regions that its declaration names.
#[must_use]
pub struct NewOp {
    payload: Payload,
    operands: Values,
    results: SmallVec<[Type; 2]>,
    successors: Vec<Block>,
    regions: usize,
}

impl NewOp {
    pub fn new(def: &'static OpDef) -> Self {
        Self {
            payload: Payload { def, loc: Loc::Unknown, attrs: SmallVec::new() },
            operands: Values::new(),
            results: SmallVec::new(),
            successors: Vec::new(),
            regions: def.regions.len(),
        }
    }

    pub fn loc(mut self, loc: Loc) -> Self {
        self.payload.loc = loc;
        self
    }

    pub fn operands(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.operands.extend(values);
        self
    }

    /// Sets the operands group by group, with their segment sizes if the op needs those.
    pub fn operand_groups(mut self, groups: &[&[Value]]) -> Self {
        self.operands = groups.iter().copied().flatten().copied().collect();
        if !self.payload.def.has_operand_segments() {
            return self;
        }
        self.attr(OPERAND_SEGMENTS, Attr::int_array(32, groups.iter().map(|g| g.len() as i64)))
    }

    pub fn results(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        self.results.extend(types);
        self
    }

    pub fn result(self, ty: Type) -> Self {
        self.results([ty])
    }

    pub fn attr(self, key: &str, value: Attr) -> Self {
        self.attrs([(Name::new(key), value)])
    }

    /// Sets attributes. A later one replaces an earlier one with its key.
    pub fn attrs(mut self, attrs: impl IntoIterator<Item = NamedAttr>) -> Self {
        let own = &mut self.payload.attrs;
        for (key, value) in attrs {
            match own.binary_search_by_key(&key, |&(key, _)| key) {
                Ok(index) => own[index].1 = value,
                Err(index) => own.insert(index, (key, value)),
            }
        }
        self
    }

    pub fn successors(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.successors.extend(blocks);
        self
    }

    pub fn regions(mut self, count: usize) -> Self {
        self.regions = count;
        self
    }

    /// Creates the op, in no block.
    pub fn create(self, ir: &mut Ir) -> Op {
        ir.create(self.payload, &self.operands, &self.results, &self.successors, self.regions)
    }
}

/// All that an op is made of. It spares the parser, which has these in buffers, a [`NewOp`].
pub(crate) struct Parts<'a> {
    pub(crate) def: &'static OpDef,
    pub(crate) loc: Loc,
    /// Sorted by key, with none twice.
    pub(crate) attrs: &'a [NamedAttr],
    pub(crate) operands: &'a [Value],
    pub(crate) results: &'a [Type],
    pub(crate) successors: &'a [Block],
    pub(crate) regions: usize,
}

impl Parts<'_> {
    /// Creates the op, in no block.
    pub(crate) fn create(self, ir: &mut Ir) -> Op {
        let Self { def, loc, attrs, operands, results, successors, regions } = self;
        let payload = Payload { def, loc, attrs: SmallVec::from_slice(attrs) };
        ir.create(payload, operands, results, successors, regions)
    }
}

impl Ir {
    fn create(
        &mut self,
        payload: Payload,
        operands: &[Value],
        results: &[Type],
        successors: &[Block],
        regions: usize,
    ) -> Op {
        let results = results.iter().map(|&ty| self.handle_of(ty)).collect();
        let op = Operation::new(
            &mut self.ctx,
            carrier::role_of(payload.def),
            results,
            operands.iter().map(|value| value.0).collect(),
            successors.iter().map(|block| block.0).collect(),
            regions,
        );
        payload.attach(&mut op.deref_mut(&self.ctx));
        Op(op)
    }
}

/// Inserts ops one after another.
pub struct Builder<'ir> {
    pub ir: &'ir mut Ir,
    pub position: Position,
    /// The location of each op that states none.
    pub loc: Loc,
}

impl<'ir> Builder<'ir> {
    pub fn new(ir: &'ir mut Ir, position: Position, loc: Loc) -> Self {
        Self { ir, position, loc }
    }

    /// Inserts before `op`, at its location.
    pub fn before(ir: &'ir mut Ir, op: Op) -> Self {
        let loc = op.loc(ir);
        Self::new(ir, Position::Before(op), loc)
    }

    pub fn insert(&mut self, mut op: NewOp) -> Op {
        if op.payload.loc == Loc::Unknown {
            op.payload.loc = self.loc;
        }
        let op = op.create(self.ir);
        self.place(op)
    }

    /// Inserts an op, and gives its first result.
    pub fn value(&mut self, op: NewOp) -> Value {
        self.insert(op).result(self.ir, 0)
    }

    /// Moves an existing op here.
    pub fn place(&mut self, op: Op) -> Op {
        op.move_to(self.ir, self.position);
        if let Position::After(_) | Position::Start(_) = self.position {
            self.position = Position::After(op);
        }
        op
    }

    /// Inserts a deep copy of `op`, and adds its values to `map`.
    pub fn clone_op(&mut self, op: Op, map: &mut ValueMap) -> Op {
        let mut rewriter = IRRewriter::<DummyListener>::default();
        let copy = clone_operation(op.0, &mut self.ir.ctx, &mut rewriter, &mut map.0);
        self.place(Op(copy))
    }
}

/// What each original value becomes in a copy. A value without an entry stays itself.
#[derive(Default)]
pub struct ValueMap(IrMapping);

impl ValueMap {
    pub fn insert(&mut self, original: Value, copy: Value) {
        self.0.map_value(original.0, copy.0);
    }

    pub fn get(&self, original: Value) -> Value {
        Value(self.0.lookup_value_or_default(original.0))
    }
}

impl Region {
    /// Appends copies of this region's blocks to `destination`.
    pub fn clone_into(self, ir: &mut Ir, destination: Region, map: &mut ValueMap) {
        let mut rewriter = IRRewriter::<DummyListener>::default();
        clone_region_into(self.0, destination.0, &mut ir.ctx, &mut rewriter, &mut map.0);
    }
}
