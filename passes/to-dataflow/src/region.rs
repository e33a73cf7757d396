//! Walks a Spatial region: its blocks, selections and accesses.

use weftc_analysis::{Access, Dependences, Subscripts};
use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{
    Attr, Block, Definition, Ir, Map, Name, Op, OpView, Region, Result, Set, Value, eval::Scalar,
    fail,
};
use weftc_dataflow as dataflow;
use weftc_llvm::{self as llvm, DataLayout};
use weftc_raise::emit::body;
use weftc_structured::{SpatialRegion, memref, scf};

use crate::{
    graph::{Graph, Kind, Level, Node, Wire},
    guard::Guard,
    inputs::Input,
    lanes::Lanes,
    order::{Conflicts, Step},
};

/// Far beyond any Fabric, and low enough that the quadratic analyses stay quick.
pub(crate) const MAX_OPS: usize = 20_000;

pub(crate) struct Lowered {
    pub(crate) graph: Graph,
    /// The done token, then the results.
    pub(crate) roots: Vec<Wire>,
    /// What each argument node stands for.
    pub(crate) inputs: Set<Input>,
}

pub(crate) fn lower(ir: &mut Ir, spatial: SpatialRegion, layout: &DataLayout) -> Result<Lowered> {
    let region = *spatial;
    let lanes = Lanes::dissolve_parallel_loops(ir, region);
    let ir = &*ir;
    let ops = region.descendants(ir);
    let accesses = ops.iter().filter_map(|&op| Access::of(ir, op, layout)).count();
    if ops.len() > MAX_OPS || accesses > Dependences::MAX_ACCESSES {
        fail!(
            region.loc(ir),
            "this kernel has {} ops and {accesses} memory accesses; the limits are {MAX_OPS} and {}",
            ops.len(),
            Dependences::MAX_ACCESSES
        );
    }
    let conflicts = Conflicts::of(ir, region, &Dependences::of(ir, region, layout), &lanes);
    let (graph, wires, inputs) = Default::default();
    let mut lowering = Lowering { ir, layout, region, conflicts, graph, wires, inputs };

    let body = body(ir, region, 0);
    for (operand, argument) in body.arguments(ir).into_iter().enumerate() {
        if let Some(ty) = argument.ty(ir).scalar() {
            let wire = lowering.input(Input::Scalar { operand }, ty);
            lowering.wires.insert(argument, wire);
        }
    }
    let mut steps = Vec::new();
    let mut roots = lowering.block(
        body,
        &mut Place { level: Level::TOP, guard: Guard::default(), steps: &mut steps },
    )?;
    let done = lowering.conflicts.enforce(&mut lowering.graph, Level::TOP, &steps);
    roots.insert(0, done.unwrap_or_else(|| lowering.graph.truth()));
    Ok(Lowered { graph: lowering.graph, roots, inputs: lowering.inputs })
}

pub(crate) struct Lowering<'a> {
    pub(crate) ir: &'a Ir,
    pub(crate) layout: &'a DataLayout,
    pub(crate) region: Op,
    pub(crate) conflicts: Conflicts,
    pub(crate) graph: Graph,
    wires: Map<Value, Wire>,
    inputs: Set<Input>,
}

/// Where the walk is.
pub(crate) struct Place<'steps> {
    pub(crate) level: Level,
    pub(crate) guard: Guard,
    /// The accesses and loops of this level so far.
    pub(crate) steps: &'steps mut Vec<Step>,
}

impl Place<'_> {
    pub(crate) fn under(&mut self, guard: Guard) -> Place<'_> {
        Place { level: self.level, guard, steps: self.steps }
    }
}

impl Lowering<'_> {
    pub(crate) fn wire(&self, user: Op, value: Value) -> Result<Wire> {
        match self.wires.get(&value) {
            Some(&wire) => Ok(wire),
            None => Err(self.no_scalar(user, value)),
        }
    }

    pub(crate) fn wires(&self, user: Op, values: &[Value]) -> Result<Vec<Wire>> {
        values.iter().map(|&value| self.wire(user, value)).collect()
    }

    pub(crate) fn bind(&mut self, values: &[Value], wires: impl IntoIterator<Item = Wire>) {
        self.wires.extend(values.iter().copied().zip(wires));
    }

    pub(crate) fn scalar_type(&self, op: Op, value: Value) -> Result<Scalar> {
        value.ty(self.ir).scalar().ok_or_else(|| self.no_scalar(op, value))
    }

    fn no_scalar(&self, op: Op, value: Value) -> weftc_core::Diagnostic {
        let message = format!(
            "`{}` works on {}, which the Fabric cannot carry",
            op.def(self.ir).name,
            value.ty(self.ir)
        );
        weftc_core::Diagnostic::error(op.loc(self.ir), message)
            .with_help("it carries integers of 1 to 64 bits, pointers, f16, f32 and f64")
    }

    fn input(&mut self, input: Input, ty: Scalar) -> Wire {
        let (index, _) = self.inputs.insert_full(input);
        self.graph.leaf(Kind::Argument(index), ty)
    }

    /// Lowers a block, and gives the operands of its terminator.
    pub(crate) fn block(&mut self, block: Block, place: &mut Place) -> Result<Vec<Wire>> {
        let ir = self.ir;
        for op in block.ops(ir) {
            if Some(op) == block.terminator(ir) {
                return self.wires(op, &op.operands(ir));
            }
            self.graph.loc = op.loc(ir);
            let results = self.op(op, place)?;
            self.bind(&op.results(ir), results);
        }
        Ok(Vec::new())
    }

    fn op(&mut self, op: Op, place: &mut Place) -> Result<Vec<Wire>> {
        let ir = self.ir;
        if let Some(counted) = op.cast::<scf::For>(ir) {
            self.counted_loop(counted, place)
        } else if let Some(tested) = op.cast::<scf::While>(ir) {
            self.tested_loop(tested, place)
        } else if op.is::<scf::If>(ir) {
            let condition = self.wire(op, op.operand(ir, 0))?;
            self.selection(op, &[(condition, body(ir, op, 0))], op.region(ir, 1), place)
        } else if op.is::<scf::IndexSwitch>(ir) {
            let selector = self.wire(op, op.operand(ir, 0))?;
            let cases = op.attr(ir, "cases").and_then(Attr::as_int_array).unwrap_or_default();
            let arm = |(&case, region): (&i64, usize)| {
                let case = self.graph.constant(case as u64, Scalar::WORD);
                (self.graph.compare(IntPredicate::Eq, selector, case), body(ir, op, region))
            };
            let arms: Vec<_> = cases.iter().zip(1..).map(arm).collect();
            self.selection(op, &arms, op.region(ir, 0), place)
        } else if let Some(access) = Access::of(ir, op, self.layout) {
            self.access(access, place)
        } else if let Some(gep) = op.cast::<llvm::Gep>(ir) {
            Ok(vec![self.element_address(gep)?])
        } else if op.is::<memref::Dim>(ir) {
            let Some(dimension) = self.graph.as_constant(self.wire(op, op.operand(ir, 1))?) else {
                fail!(op.loc(ir), "on the Fabric, `memref.dim` needs a constant dimension");
            };
            Ok(vec![self.size(op, op.operand(ir, 0), dimension as usize)?])
        } else {
            Ok(vec![self.scalar(op, place)?])
        }
    }

    /// Lowers arms whose conditions exclude each other, and one for when none holds.
    fn selection(
        &mut self,
        op: Op,
        arms: &[(Wire, Block)],
        otherwise: Region,
        place: &mut Place,
    ) -> Result<Vec<Wire>> {
        let ir = self.ir;
        let mut none_holds = place.guard.clone();
        let mut yields = Vec::new();
        for &(condition, arm) in arms {
            let guard = place.guard.and(&self.graph, condition, true);
            yields.push((condition, self.block(arm, &mut place.under(guard))?));
            none_holds = none_holds.and(&self.graph, condition, false);
        }
        let Some(otherwise) = otherwise.entry(ir) else { return Ok(Vec::new()) };
        let mut results = self.block(otherwise, &mut place.under(none_holds))?;
        self.graph.loc = op.loc(ir);
        for (condition, values) in yields {
            for (result, value) in results.iter_mut().zip(values) {
                *result = self.graph.select(condition, value, *result);
            }
        }
        Ok(results)
    }

    fn access(&mut self, access: Access, place: &mut Place) -> Result<Vec<Wire>> {
        let (ir, op, level) = (self.ir, access.op, place.level);
        if !access.is_plain {
            fail!(op.loc(ir), "the Fabric has no volatile or atomic access");
        }
        let address = self.address(&access)?;
        let port = self.graph.port_address(address);
        let mut inputs = vec![port.base, port.index, place.guard.wire(&mut self.graph)];
        let mut outputs = vec![(Scalar::BOOL, level)];
        let def = if let Some(stored) = access.stored {
            inputs.push(self.wire(op, stored)?);
            self.conflicts.await_step(ir, self.region, op);
            dataflow::Store::DEF
        } else {
            outputs.insert(0, (self.scalar_type(op, op.result(ir, 0))?, level));
            dataflow::Load::DEF
        };
        let numbers = [("offset", i64::from(port.offset)), ("shift", port.shift.into())];
        let attrs = numbers
            .into_iter()
            .filter(|&(_, n)| n != 0)
            .map(|(key, n)| (Name::new(key), Attr::i64(n)));
        let inputs: Vec<_> = inputs.into_iter().map(|wire| (wire, level)).collect();
        let node = self.graph.add(Node::new(Kind::Op(def, attrs.collect()), &inputs, &outputs));
        place.steps.push(Step { op, node, trigger: 2, done: Some(node.port(outputs.len() - 1)) });
        Ok(vec![node.port(0)])
    }

    fn address(&mut self, access: &Access) -> Result<Wire> {
        let (op, memref) = (access.op, access.pointer);
        let indices = match &access.subscripts {
            Subscripts::None => return self.wire(op, access.pointer),
            Subscripts::RowMajor(indices) => indices,
            Subscripts::Other => {
                fail!(op.loc(self.ir), "on the Fabric, a memref must have the identity layout")
            }
        };
        let mut element = self.graph.constant(0, Scalar::WORD);
        for (dimension, &index) in indices.iter().enumerate() {
            let (size, index) = (self.size(op, memref, dimension)?, self.wire(op, index)?);
            let row = self.graph.binary::<arith::MulI>(element, size);
            element = self.graph.binary::<arith::AddI>(row, index);
        }
        let base =
            self.input(Input::Address { operand: self.memref_operand(op, memref)? }, Scalar::WORD);
        let offset = self.graph.with_constant::<arith::MulI>(element, access.stride);
        Ok(self.graph.binary::<arith::AddI>(base, offset))
    }

    fn element_address(&mut self, gep: llvm::Gep) -> Result<Wire> {
        let (constant, steps) = gep.offsets(self.ir, self.layout)?;
        let mut address = self.wire(*gep, gep.operand(self.ir, 0))?;
        for (index, bytes) in steps {
            let index = self.graph.resize(self.wire(*gep, index)?, Scalar::WORD, true);
            let offset = self.graph.with_constant::<arith::MulI>(index, bytes as u64);
            address = self.graph.binary::<arith::AddI>(address, offset);
        }
        Ok(self.graph.with_constant::<arith::AddI>(address, constant as u64))
    }

    fn size(&mut self, user: Op, memref: Value, dimension: usize) -> Result<Wire> {
        let ty = memref.ty(self.ir);
        match ty.memref_shape().unwrap_or_default().get(dimension) {
            Some(&Some(size)) => Ok(self.graph.constant(size, Scalar::WORD)),
            Some(None) => Ok(self.input(
                Input::Size { operand: self.memref_operand(user, memref)?, dimension },
                Scalar::WORD,
            )),
            None => fail!(user.loc(self.ir), "{ty} has no dimension {dimension}"),
        }
    }

    fn memref_operand(&self, user: Op, memref: Value) -> Result<usize> {
        match memref.definition(self.ir) {
            Definition::Argument(block, index) if block.parent_op(self.ir) == Some(self.region) => {
                Ok(index)
            }
            _ => fail!(user.loc(self.ir), "on the Fabric, a memref must be an input of the kernel"),
        }
    }
}
