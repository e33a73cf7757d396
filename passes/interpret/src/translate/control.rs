//! Branches, structured control flow and calls.

use weftc_core::{Attr, Block, Op, Region, Result, Set, Traits, Value, eval::Scalar};
use weftc_raise::{
    emit::{body, terminator},
    parallel::ParallelLoop,
};
use weftc_structured::scf;

use super::Translator;
use crate::code::{Call, Callee, Counter, Instruction, Integer, Label, Reg};

/// Where a region's `yield` puts its values, and where it then goes.
#[derive(Clone, Copy)]
pub(super) struct Exit<'a> {
    results: &'a [Reg],
    label: Label,
}

impl Translator<'_, '_> {
    /// Translates the reachable blocks of a region, each after the blocks that dominate it.
    pub(super) fn graph(&mut self, region: Region, exit: Option<Exit>) {
        let ir = self.ir;
        for block in reverse_postorder(region, ir) {
            let label = self.label_of(block);
            self.place(label);
            if let Some(terminator) = self.straight_line(block) {
                self.guarded(terminator, |this| this.terminator(terminator, exit));
            } else {
                self.emit(Instruction::Fail(self.error("a block has no terminator".into())));
            }
        }
    }

    /// Translates a block up to its terminator, and gives that.
    fn straight_line(&mut self, block: Block) -> Option<Op> {
        for op in block.ops(self.ir) {
            if op.def(self.ir).has(Traits::TERMINATOR) {
                return Some(op);
            }
            self.guarded(op, |this| this.op(op));
        }
        None
    }

    /// Translates a region's only block on these arguments, and gives its terminator's operands.
    fn inline(&mut self, block: Block, arguments: &[Reg]) -> Result<Vec<Reg>> {
        self.bind(&block.arguments(self.ir), arguments)?;
        let terminator = self.straight_line(block);
        self.flattened(&terminator.map(|op| op.operands(self.ir)).unwrap_or_default())
    }

    fn terminator(&mut self, op: Op, exit: Option<Exit>) -> Result<()> {
        let ir = self.ir;
        match (op.def(ir).name, exit) {
            ("llvm.return" | "func.return", _) => {
                let results = self.flattened(&op.operands(ir))?;
                self.emit(Instruction::Return(results.into()));
            }
            ("scf.yield" | "structured.spatial_yield", Some(exit)) => {
                let values = self.flattened(&op.operands(ir))?;
                self.assign(exit.results, &values);
                self.emit(Instruction::Jump(exit.label));
            }
            ("llvm.br" | "cf.br", _) => self.edge(op, 0)?,
            ("llvm.cond_br" | "cf.cond_br", _) => {
                let (condition, target) = (self.scalar_operand(op, 0)?, self.label());
                self.emit(Instruction::JumpIfZero { condition, target });
                self.edge(op, 0)?;
                self.place(target);
                self.edge(op, 1)?;
            }
            ("llvm.switch" | "cf.switch", _) => {
                let values = op.attr(ir, "case_values").and_then(Attr::dense_ints);
                let values = values.into_iter().flatten().map(|value| value as u64);
                for (successor, label) in
                    self.switch(op.operand(ir, 0), values)?.into_iter().enumerate()
                {
                    self.place(label);
                    self.edge(op, successor)?;
                }
            }
            // Nothing that can be interpreted throws, so the call always returns normally.
            ("llvm.invoke", _) => {
                let results = self.call(op, &op.operand_group(ir, 0))?;
                self.define(op, results)?;
                self.edge(op, 0)?;
            }
            ("llvm.unreachable" | "ub.unreachable", _) => {
                return Err(self.error(format!("reached `{}`", op.def(ir).name)));
            }
            _ => return Err(self.unsupported(op)),
        }
        Ok(())
    }

    pub(super) fn control_op(&mut self, op: Op) -> Result<Option<Vec<Reg>>> {
        let ir = self.ir;
        if let Some(counted) = op.cast(ir) {
            return self.for_loop(counted).map(Some);
        }
        if let Some(general) = op.cast(ir) {
            return self.while_loop(general).map(Some);
        }
        if let Some(parallel) = ParallelLoop::of(ir, op) {
            return self.parallel_loop(op, &parallel).map(Some);
        }
        if let Some(switch) = op.cast::<scf::IndexSwitch>(ir) {
            let values = switch.cases(ir).into_iter().map(|(value, _)| value as u64);
            let labels = self.switch(switch.index(ir), values)?;
            return self.alternatives(op, &labels).map(Some);
        }
        Ok(Some(match op.def(ir).name {
            "scf.if" => {
                let (condition, labels) =
                    (self.scalar_operand(op, 0)?, [self.label(), self.label()]);
                self.emit(Instruction::JumpIfZero { condition, target: labels[1] });
                self.alternatives(op, &labels)?
            }
            "scf.execute_region" => {
                let label = self.label();
                self.alternatives(op, &[label])?
            }
            "structured.spatial_region" => {
                let inputs = self.flattened(&op.operands(ir))?;
                self.inline(op.region(ir, 0).entry(ir).expect("it has one block"), &inputs)?
            }
            "llvm.call" => self.call(op, &op.operand_group(ir, 0))?,
            "func.call" | "func.call_indirect" => self.call(op, &op.operands(ir))?,
            "dataflow.launch" => {
                let graph = op.attr(ir, "graph").and_then(Attr::as_symbol);
                let graph = graph.ok_or_else(|| self.unsupported(op))?;
                self.transfer(op, Callee::Graph(graph), &op.operands(ir))?
            }
            "cf.assert" => {
                let (condition, target, passed) =
                    (self.scalar_operand(op, 0)?, self.label(), self.label());
                let message = op.attr(ir, "msg").and_then(Attr::as_str).unwrap_or_default();
                self.emit(Instruction::JumpIfZero { condition, target });
                self.emit(Instruction::Jump(passed));
                self.place(target);
                self.emit(Instruction::Fail(self.error(format!("assertion failed: {message}"))));
                self.place(passed);
                Vec::new()
            }
            name @ ("llvm.intr.trap" | "llvm.intr.ubsantrap") => {
                return Err(self.error(format!("reached `{name}`")));
            }
            _ => return Ok(None),
        }))
    }

    fn for_loop(&mut self, op: scf::For) -> Result<Vec<Reg>> {
        let ir = self.ir;
        let (start, scalar) = self.scalar(op.lower_bound(ir))?;
        let counter = Counter {
            value: self.fresh(),
            bound: self.scalar(op.upper_bound(ir))?.0,
            step: self.scalar(op.step(ir))?.0,
            ty: Integer { scalar, is_signed: !op.is_unsigned(ir) },
        };
        let carried = self.copies_of(&op.inits(ir))?;
        let labels = self.open_loop(counter, start);
        let next = self.inline(op.body_block(ir), &[&[counter.value], &carried[..]].concat())?;
        self.assign(&carried, &next);
        self.close_loop(counter, labels);
        Ok(carried)
    }

    /// Runs the iterations in row-major order, as native code and the Fabric reduce them.
    fn parallel_loop(&mut self, op: Op, parallel: &ParallelLoop) -> Result<Vec<Reg>> {
        let (ir, block) = (self.ir, body(self.ir, op, 0));
        let copies = parallel.initial.iter().map(|&value| self.copies_of(&[value]));
        let sums = copies.collect::<Result<Vec<_>>>()?;
        let mut loops = Vec::new();
        for dimension in &parallel.dimensions {
            let [start, limit, step] = dimension.map(|bound| self.index_of(bound));
            loops.push(self.open_index_loop([start?, limit?, step?]));
        }
        self.inline(block, &loops.iter().map(|(counter, _)| counter.value).collect::<Vec<_>>())?;
        let reducers = terminator(ir, block);
        for (index, sum) in sums.iter().enumerate() {
            let operands = [&sum[..], &self.operand(reducers, index)?].concat();
            let next = self.inline(body(ir, reducers, index), &operands)?;
            self.assign(sum, &next);
        }
        loops.into_iter().rev().for_each(|(counter, labels)| self.close_loop(counter, labels));
        Ok(sums.concat())
    }

    /// From its start, limit and step.
    pub(super) fn open_index_loop(
        &mut self,
        [start, bound, step]: [Reg; 3],
    ) -> (Counter, [Label; 2]) {
        let ty = Integer { scalar: Scalar::WORD, is_signed: true };
        let counter = Counter { value: self.fresh(), bound, step, ty };
        (counter, self.open_loop(counter, start))
    }

    /// Starts the body of a counted loop, and gives the labels of that body and of the exit.
    fn open_loop(&mut self, counter: Counter, start: Reg) -> [Label; 2] {
        let (body, exit) = (self.label(), self.label());
        self.emit(Instruction::Move { to: counter.value, from: start });
        self.emit(Instruction::EnterLoop { counter, exit });
        self.place(body);
        [body, exit]
    }

    pub(super) fn close_loop(&mut self, counter: Counter, [body, exit]: [Label; 2]) {
        self.emit(Instruction::RepeatLoop { counter, body });
        self.place(exit);
    }

    fn while_loop(&mut self, op: scf::While) -> Result<Vec<Reg>> {
        let ir = self.ir;
        let carried = self.copies_of(&op.inits(ir))?;
        let (head, exit) = (self.label(), self.label());
        self.place(head);
        let mut forwarded = self.inline(op.before_block(ir), &carried)?;
        self.emit(Instruction::JumpIfZero { condition: forwarded.remove(0), target: exit });
        let next = self.inline(op.after_block(ir), &forwarded)?;
        self.assign(&carried, &next);
        self.emit(Instruction::Jump(head));
        self.place(exit);
        Ok(forwarded)
    }

    /// Puts each region of `op` at its label, and joins their results.
    fn alternatives(&mut self, op: Op, labels: &[Label]) -> Result<Vec<Reg>> {
        let results = self.flattened(&op.results(self.ir))?;
        let exit = Exit { results: &results, label: self.label() };
        for (region, &label) in op.regions(self.ir).into_iter().zip(labels) {
            self.place(label);
            self.graph(region, Some(exit));
        }
        self.place(exit.label);
        Ok(results)
    }

    /// Emits a switch, and gives the labels of its default and then of each case.
    fn switch(&mut self, value: Value, cases: impl Iterator<Item = u64>) -> Result<Vec<Label>> {
        let ((value, ty), default) = (self.scalar(value)?, self.label());
        let mut cases: Box<[_]> = cases.map(|case| (ty.truncate(case), self.label())).collect();
        let labels = [default].into_iter().chain(cases.iter().map(|&(_, label)| label)).collect();
        cases.sort_unstable();
        self.emit(Instruction::Switch { value, cases, default });
        Ok(labels)
    }

    fn edge(&mut self, branch: Op, successor: usize) -> Result<()> {
        let block = branch.successor(self.ir, successor);
        let values = self.flattened(&branch.successor_operands(self.ir, successor))?;
        let (arguments, label) = (self.flattened(&block.arguments(self.ir))?, self.label_of(block));
        self.assign(&arguments, &values);
        self.emit(Instruction::Jump(label));
        Ok(())
    }

    /// Without a `callee` attribute, the first operand is the callee.
    fn call(&mut self, op: Op, operands: &[Value]) -> Result<Vec<Reg>> {
        let Some(name) = op.attr(self.ir, "callee").and_then(Attr::as_symbol) else {
            for name in self.module.symbols.keys().copied().collect::<Vec<_>>() {
                self.module.need(name);
            }
            let pointer = self.scalar(operands[0])?.0;
            return self.transfer(op, Callee::Pointer(pointer), &operands[1..]);
        };
        if let Some(index) = self.module.need(name) {
            return self.transfer(op, Callee::Function(index), operands);
        }
        let result = self.library_call(op, name, operands)?;
        result.ok_or_else(|| {
            self.error(format!("cannot interpret a call to @{name}: it has no body"))
        })
    }

    pub(super) fn transfer(
        &mut self,
        op: Op,
        callee: Callee,
        arguments: &[Value],
    ) -> Result<Vec<Reg>> {
        let (arguments, results) =
            (self.flattened(arguments)?, self.flattened(&op.results(self.ir))?);
        self.emit(Instruction::Call(Box::new(Call {
            callee,
            arguments,
            results: results.clone(),
        })));
        Ok(results)
    }

    fn copies_of(&mut self, values: &[Value]) -> Result<Vec<Reg>> {
        let originals = self.flattened(values)?;
        let copies: Vec<_> = originals.iter().map(|_| self.fresh()).collect();
        self.assign(&copies, &originals);
        Ok(copies)
    }

    /// Moves all at once: a source that is also a target is read before it is written.
    fn assign(&mut self, targets: &[Reg], sources: &[Reg]) {
        let moves = || targets.iter().copied().zip(sources.iter().copied()).filter(|(a, b)| a != b);
        let mut written = Set::default();
        let mut pending = Vec::new();
        for (to, mut from) in moves() {
            if written.contains(&from) {
                let saved = self.fresh();
                self.emit(Instruction::Move { to: saved, from });
                from = saved;
            }
            written.insert(to);
            pending.push(Instruction::Move { to, from });
        }
        pending.into_iter().for_each(|instruction| self.emit(instruction));
    }

    fn label(&mut self) -> Label {
        self.function.labels.push(0);
        self.function.labels.len() as Label - 1
    }

    fn label_of(&mut self, block: Block) -> Label {
        if !self.blocks.contains_key(&block) {
            let label = self.label();
            self.blocks.insert(block, label);
        }
        self.blocks[&block]
    }

    fn place(&mut self, label: Label) {
        self.function.labels[label as usize] = self.function.code.len() as u32;
    }
}

fn reverse_postorder(region: Region, ir: &weftc_core::Ir) -> Vec<Block> {
    let mut seen: Set<Block> = region.entry(ir).into_iter().collect();
    let mut path: Vec<_> = seen.iter().map(|&entry| (entry, entry.successors(ir))).collect();
    let mut order = Vec::new();
    while let Some((block, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(next) if seen.insert(next) => path.push((next, next.successors(ir))),
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
