//! Builds a plan step by step, and folds what is known.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{
    Loc, Name, NamedAttr, OpDef, OpView, Type,
    eval::{Computation, Signature},
};

use super::{
    Action, Address, Buffer, BufferId, Plan, Step, Storage, Temp, Word,
    word::{self, scalar},
};

pub(crate) struct Draft {
    pub buffers: Vec<Buffer>,
    /// The place of the steps that come next.
    pub loc: Loc,
    /// The blocks that are open, outermost first.
    blocks: Vec<Vec<Step>>,
    temps: usize,
    steps: usize,
}

impl Draft {
    pub(crate) fn new(loc: Loc) -> Self {
        Self { buffers: Vec::new(), loc, blocks: vec![Vec::new()], temps: 0, steps: 0 }
    }

    pub(crate) fn finish(mut self, results: Vec<Word>) -> Plan {
        Plan { steps: self.close(), buffers: self.buffers, results }
    }

    /// How many steps and buffers there are.
    pub(crate) fn size(&self) -> usize {
        self.steps + self.buffers.len()
    }

    pub(crate) fn push(&mut self, action: Action) {
        self.steps += 1;
        self.blocks.last_mut().expect("a block is open").push(Step { loc: self.loc, action });
    }

    /// Sends the next steps to the end of `block`, until [`Self::close`] gives it back.
    pub(crate) fn open(&mut self, block: Vec<Step>) {
        self.blocks.push(block);
    }

    pub(crate) fn close(&mut self) -> Vec<Step> {
        self.blocks.pop().expect("a block is open")
    }

    pub(crate) fn temp(&mut self, ty: Type, low: u64, high: u64) -> Word {
        self.temps += 1;
        Word { ty, low, high, temp: Some(Temp(self.temps - 1)) }
    }

    pub(crate) fn buffer(&mut self, element: Type, size: u64, high: u64) -> BufferId {
        self.buffers.push(Buffer { element, size, high, storage: Storage::Local });
        BufferId(self.buffers.len() - 1)
    }

    /// A buffer of one element, which starts as `initial` and stays at or below `high`.
    pub(crate) fn variable(&mut self, initial: Word, high: u64) -> BufferId {
        let variable = self.buffer(initial.ty, 1, high);
        self.store(variable, initial);
        variable
    }

    pub(crate) fn load(&mut self, from: impl Into<Address>) -> Word {
        let from = from.into();
        let Buffer { element, high, .. } = self.buffers[from.buffer.0];
        let result = self.temp(element, 0, high);
        self.push(Action::Load { result, from });
        result
    }

    pub(crate) fn store(&mut self, to: impl Into<Address>, value: Word) {
        self.push(Action::Store { value, to: to.into() });
    }

    /// Stores constants from `to` on. None may exceed the bound of its buffer.
    pub(crate) fn copy_table(&mut self, bits: Vec<u64>, to: Address) {
        let (Buffer { element, high, .. }, count) = (&self.buffers[to.buffer.0], bits.len() as u64);
        let table = self.buffer(*element, count, *high);
        self.buffers[table.0].storage = Storage::Table(bits);
        self.push(Action::Copy { from: table.into(), to, count });
    }

    /// An op that has a meaning, and cannot trap on these operands.
    pub(crate) fn compute(
        &mut self,
        def: &'static OpDef,
        attrs: Vec<NamedAttr>,
        operands: &[Word],
        ty: Type,
    ) -> Word {
        if let Some(bits) = evaluate(def, &attrs, operands, ty) {
            return Word::constant(bits, ty);
        }
        let largest = Word::largest(ty);
        let range = word::range(def.name, operands).filter(|range| range.1 <= largest);
        let (low, high) = range.unwrap_or((0, largest));
        if low == high {
            return Word::constant(low, ty);
        }
        let result = self.temp(ty, low, high);
        self.push(Action::Compute { result, def, attrs, operands: operands.to_vec() });
        result
    }

    pub(crate) fn binary<V: OpView>(&mut self, a: Word, b: Word) -> Word {
        self.compute(V::DEF, Vec::new(), &[a, b], a.ty)
    }

    pub(crate) fn with_constant<V: OpView>(&mut self, a: Word, bits: u64) -> Word {
        self.binary::<V>(a, Word::constant(bits, a.ty))
    }

    pub(crate) fn cast<V: OpView>(&mut self, a: Word, ty: Type) -> Word {
        self.compute(V::DEF, Vec::new(), &[a], ty)
    }

    pub(crate) fn compare(&mut self, predicate: IntPredicate, a: Word, b: Word) -> Word {
        word::decide(predicate, a, b).map(Word::flag).unwrap_or_else(|| {
            let attrs = vec![(Name::new("predicate"), predicate.into())];
            self.compute(arith::CmpI::DEF, attrs, &[a, b], Type::bool())
        })
    }

    pub(crate) fn compare_to(&mut self, predicate: IntPredicate, a: Word, bits: u64) -> Word {
        self.compare(predicate, a, Word::constant(bits, a.ty))
    }

    pub(crate) fn select(&mut self, condition: Word, on_true: Word, on_false: Word) -> Word {
        match condition.known() {
            Some(0) => on_false,
            Some(_) => on_true,
            None => {
                let operands = [condition, on_true, on_false];
                self.compute(arith::Select::DEF, Vec::new(), &operands, on_true.ty)
            }
        }
    }

    pub(crate) fn select_or(&mut self, condition: Word, on_true: Word, otherwise: u64) -> Word {
        self.select(condition, on_true, Word::constant(otherwise, on_true.ty))
    }

    pub(crate) fn not(&mut self, flag: Word) -> Word {
        self.with_constant::<arith::XOrI>(flag, 1)
    }
}

fn evaluate(def: &'static OpDef, attrs: &[NamedAttr], operands: &[Word], ty: Type) -> Option<u64> {
    let mut bits = [0; 3];
    for (bits, operand) in bits.iter_mut().zip(operands) {
        *bits = operand.known()?;
    }
    let mode = def.meaning?.mode.and_then(|key| attrs.iter().find(|attr| &*attr.0 == key));
    let mode = mode.map_or(Some(0), |attr| attr.1.as_u64())?.try_into().ok()?;
    let signature = Signature { operand: scalar(operands.first()?.ty), result: scalar(ty), mode };
    Computation::new(def, signature)?.eval(bits).ok()
}
