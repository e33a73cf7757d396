//! An op and its contents as plain data, which any thread may read.
//!
//! Values and blocks are numbered in the order of their definitions, so names and addresses are gone.

use weftc_core::{Block, Ir, Loc, Map, NamedAttr, NewOp, Op, OpDef, Position, Type, Value};

/// The ops lie in pre-order. Each takes its share of the flat lists in turn.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Frozen {
    pub(super) ops: Vec<FrozenOp>,
    pub(super) attrs: Vec<NamedAttr>,
    /// The type of each value: an op's results, then for each region its blocks' arguments and ops.
    pub(super) types: Vec<Type>,
    pub(super) operands: Vec<u32>,
    pub(super) successors: Vec<u32>,
    /// For each region: the number of blocks, each one's number of arguments, and before the ops of
    /// each block their number.
    pub(super) counts: Vec<u32>,
    /// The block arguments that have a location of their own.
    argument_locs: Vec<(u32, Loc)>,
}

#[derive(PartialEq, Eq)]
pub(super) struct FrozenOp {
    pub(super) def: &'static OpDef,
    pub(super) loc: Loc,
    pub(super) attrs: u32,
    pub(super) operands: u32,
    pub(super) results: u32,
    pub(super) successors: u32,
    pub(super) regions: u32,
}

impl Frozen {
    /// `None` if the op uses a value or block from outside itself.
    pub(super) fn of(ir: &Ir, op: Op) -> Option<Self> {
        let mut freezer = Freezer::default();
        freezer.op(ir, op);
        let Freezer { mut frozen, values, blocks, operands, successors } = freezer;
        frozen.operands = operands.iter().map(|v| values.get(v).copied()).collect::<Option<_>>()?;
        frozen.successors =
            successors.iter().map(|block| blocks.get(block).copied()).collect::<Option<_>>()?;
        Some(frozen)
    }

    /// Builds the op again, in no block.
    pub(super) fn thaw(&self, ir: &mut Ir) -> Op {
        let mut thawer = Thawer {
            ops: &self.ops,
            attrs: &self.attrs,
            types: &self.types,
            operands: &self.operands,
            successors: &self.successors,
            counts: &self.counts,
            values: Vec::with_capacity(self.types.len()),
            blocks: Vec::new(),
            forward: Vec::new(),
        };
        let root = thawer.op(ir);
        for (op, operands) in thawer.forward {
            let values: Vec<_> = operands.iter().map(|&n| thawer.values[n as usize]).collect();
            op.set_operands(ir, &values);
        }
        for &(number, loc) in &self.argument_locs {
            thawer.values[number as usize].set_loc(ir, loc);
        }
        root
    }
}

#[derive(Default)]
struct Freezer {
    frozen: Frozen,
    values: Map<Value, u32>,
    blocks: Map<Block, u32>,
    operands: Vec<Value>,
    successors: Vec<Block>,
}

impl Freezer {
    fn op(&mut self, ir: &Ir, op: Op) {
        let (attrs, operands, results) = (op.attrs(ir), op.operands(ir), op.results(ir));
        let (successors, regions) = (op.successors(ir), op.regions(ir));
        self.frozen.ops.push(FrozenOp {
            def: op.def(ir),
            loc: op.loc(ir),
            attrs: attrs.len() as u32,
            operands: operands.len() as u32,
            results: results.len() as u32,
            successors: successors.len() as u32,
            regions: regions.len() as u32,
        });
        self.frozen.attrs.extend(attrs);
        self.operands.extend(operands);
        self.successors.extend(successors);
        self.define(ir, &results);
        for region in regions {
            self.frozen.counts.push(region.blocks(ir).count() as u32);
            for block in region.blocks(ir) {
                let arguments = block.arguments(ir);
                self.blocks.insert(block, self.blocks.len() as u32);
                self.frozen.counts.push(arguments.len() as u32);
                let numbered = (self.frozen.types.len() as u32..).zip(&arguments);
                let locs = numbered.filter_map(|(n, argument)| Some((n, argument.own_loc(ir)?)));
                self.frozen.argument_locs.extend(locs);
                self.define(ir, &arguments);
            }
            for block in region.blocks(ir) {
                let count = self.frozen.counts.len();
                self.frozen.counts.push(0);
                for op in block.ops(ir) {
                    self.frozen.counts[count] += 1;
                    self.op(ir, op);
                }
            }
        }
    }

    fn define(&mut self, ir: &Ir, values: &[Value]) {
        for &value in values {
            self.values.insert(value, self.frozen.types.len() as u32);
            self.frozen.types.push(value.ty(ir));
        }
    }
}

/// Each slice is what has not been read yet.
struct Thawer<'a> {
    ops: &'a [FrozenOp],
    attrs: &'a [NamedAttr],
    types: &'a [Type],
    operands: &'a [u32],
    successors: &'a [u32],
    counts: &'a [u32],
    values: Vec<Value>,
    blocks: Vec<Block>,
    /// The ops that use a value which is defined after them.
    forward: Vec<(Op, &'a [u32])>,
}

fn take<'a, T>(list: &mut &'a [T], count: u32) -> &'a [T] {
    list.split_off(..count as usize).expect("the lists were written in this order")
}

impl Thawer<'_> {
    fn count(&mut self) -> u32 {
        take(&mut self.counts, 1)[0]
    }

    fn op(&mut self, ir: &mut Ir) -> Op {
        let frozen = &take(&mut self.ops, 1)[0];
        let operands = take(&mut self.operands, frozen.operands);
        let successors = take(&mut self.successors, frozen.successors);
        let looks_forward = operands.iter().any(|&n| n as usize >= self.values.len());
        let known = if looks_forward { &[] } else { operands };
        let op = NewOp::new(frozen.def)
            .loc(frozen.loc)
            .attrs(take(&mut self.attrs, frozen.attrs).iter().copied())
            .operands(known.iter().map(|&n| self.values[n as usize]))
            .results(take(&mut self.types, frozen.results).iter().copied())
            .successors(successors.iter().map(|&n| self.blocks[n as usize]))
            .regions(frozen.regions as usize)
            .create(ir);
        if looks_forward {
            self.forward.push((op, operands));
        }
        self.values.extend(op.results(ir));
        for region in op.regions(ir) {
            let first = self.blocks.len();
            for _ in 0..self.count() {
                let arguments = self.count();
                let block = region.add_block(ir, take(&mut self.types, arguments));
                self.values.extend(block.arguments(ir));
                self.blocks.push(block);
            }
            for index in first..self.blocks.len() {
                for _ in 0..self.count() {
                    self.op(ir).move_to(ir, Position::End(self.blocks[index]));
                }
            }
        }
        op
    }
}
