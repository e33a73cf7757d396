//! Regions and branches as jumps.

use weftc_core::{Block, Map, Op, Region, Value, eval::Scalar};
use weftc_structured::{cf, scf};

use crate::{
    code::{Action, Counter, Label},
    translate::Translator,
};

/// Where a region's terminator goes, and which values take its operands.
pub(crate) type Exit<'a> = (Label, &'a [Value]);

impl Translator<'_, '_> {
    /// `yielded` is the way out for `scf.yield`, and for an `scf.condition` that holds.
    pub(crate) fn region(&mut self, region: Region, yielded: Exit) {
        let ir = self.ir;
        let labels: Map<Block, Label> = region.blocks(ir).map(|it| (it, self.label())).collect();
        for (block, &label) in &labels {
            self.place(label);
            for op in block.ops(ir) {
                self.loc = op.loc(ir);
                if op.is::<scf::Yield>(ir) {
                    self.leave(&op.operands(ir), yielded);
                } else if op.is::<scf::Condition>(ir) {
                    let (operands, done) = (op.operands(ir), self.label());
                    self.emit(Action::JumpIf(0, done), &operands[..1], &[]);
                    self.leave(&operands[1..], yielded);
                    self.place(done);
                    let results = region.parent_op(ir).results(ir);
                    self.emit(Action::Move, &operands[1..], &results);
                } else if !self.branch(op, &labels) && !self.structured(op) {
                    self.op(op);
                }
            }
        }
    }

    fn leave(&mut self, values: &[Value], (label, receivers): Exit) {
        if !values.is_empty() {
            self.emit(Action::Move, values, receivers);
        }
        self.emit(Action::Jump(label), &[], &[]);
    }

    /// Jumps on the first operand of `op`. Gives the label of the default, and then of each case.
    fn switch(&mut self, op: Op, cases: impl IntoIterator<Item = i128>) -> Vec<Label> {
        let mut labels = vec![self.label()];
        for case in cases {
            let (flag, label) = (op.operand(self.ir, 0), self.label());
            let scalar = flag.ty(self.ir).scalar().unwrap_or(Scalar::WORD);
            self.emit(Action::JumpIf(scalar.truncate(case as u64), label), &[flag], &[]);
            labels.push(label);
        }
        labels
    }

    /// Translates `op` if it is a branch between blocks.
    fn branch(&mut self, op: Op, blocks: &Map<Block, Label>) -> bool {
        let ir = self.ir;
        let cases = match op.cast::<cf::Switch>(ir) {
            Some(switch) => switch.cases(ir),
            None if op.is::<cf::CondBr>(ir) => vec![0],
            None if op.is::<cf::Br>(ir) => vec![],
            None => return false,
        };
        for (index, label) in self.switch(op, cases).into_iter().enumerate() {
            let block = op.successor(ir, index);
            self.place(label);
            self.leave(&op.successor_operands(ir, index), (blocks[&block], &block.arguments(ir)));
        }
        true
    }

    /// Translates `op` if it is an `scf` op with regions.
    fn structured(&mut self, op: Op) -> bool {
        let ir = self.ir;
        let cases = match op.cast::<scf::IndexSwitch>(ir) {
            Some(switch) => switch.cases(ir).into_iter().map(|case| case.0.into()).collect(),
            None if op.is::<scf::If>(ir) => vec![0],
            None if op.is::<scf::ExecuteRegion>(ir) => vec![],
            None => return self.for_loop(op).or_else(|| self.while_loop(op)).is_some(),
        };
        let end = self.label();
        for (label, region) in self.switch(op, cases).into_iter().zip(op.regions(ir)) {
            self.place(label);
            self.region(region, (end, &op.results(ir)));
        }
        self.place(end);
        true
    }

    fn for_loop(&mut self, op: Op) -> Option<()> {
        let ir = self.ir;
        let is_unsigned = op.cast::<scf::For>(ir)?.unsigned_cmp(ir).is_some();
        let (operands, arguments) = (op.operands(ir), op.region(ir, 0).entry(ir)?.arguments(ir));
        let counter = Counter { scalar: arguments[0].ty(ir).scalar()?, is_unsigned };
        let range = [arguments[0], operands[1], operands[2]];
        let [body, next, end] = [(); 3].map(|()| self.label());
        self.emit(Action::Move, &[&operands[..1], &operands[3..]].concat(), &arguments);
        self.emit(Action::EnterLoop(counter, end), &range, &[]);
        self.place(body);
        self.region(op.region(ir, 0), (next, &arguments[1..]));
        self.place(next);
        self.loc = op.loc(ir);
        self.emit(Action::RepeatLoop(counter, body), &range, &[]);
        self.place(end);
        self.emit(Action::Move, &arguments[1..], &op.results(ir));
        Some(())
    }

    fn while_loop(&mut self, op: Op) -> Option<()> {
        let ir = self.ir;
        op.cast::<scf::While>(ir)?;
        let (before, after) = (op.region(ir, 0), op.region(ir, 1));
        let (tested, carried) = (before.entry(ir)?.arguments(ir), after.entry(ir)?.arguments(ir));
        let [test, body] = [(); 2].map(|()| self.label());
        // The test comes last, so that a false condition falls out of the loop.
        self.leave(&op.operands(ir), (test, &tested));
        self.place(body);
        self.region(after, (test, &tested));
        self.place(test);
        self.region(before, (body, &carried));
        Some(())
    }
}
