//! Replaces each op by an equal one that dominates it.

use weftc_core::{Block, Effect, Ir, Map, NamedAttr, Op, OpDef, Region, Set, Traits, Type, Values};
use weftc_llvm as llvm;
use weftc_raise::tidy::is_removable;
use weftc_structured::scf;

use crate::{blocks, is_ordered};

pub(crate) fn run(ir: &mut Ir, module: Op) {
    let mut writers = Set::default();
    for op in module.descendants(ir).into_iter().filter(|&op| may_write(ir, op)) {
        for op in [op].into_iter().chain(op.ancestors(ir)) {
            if !writers.insert(op) {
                break;
            }
        }
    }
    Cse { ir, writers, available: Map::default(), epochs: 0 }.enter(module, Epoch(0));
}

/// Whether the op itself, apart from what it holds, may change what a load sees.
fn may_write(ir: &Ir, op: Op) -> bool {
    match op.def(ir).effect {
        Effect::Pure | Effect::MayTrap | Effect::Allocate | Effect::Regions => false,
        Effect::Read => llvm::is_volatile_or_atomic(ir, op),
        _ => !op.is::<llvm::DbgValue>(ir) && !op.is::<llvm::DbgDeclare>(ir),
    }
}

/// A stretch of execution in which memory does not change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Epoch(usize);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    def: &'static OpDef,
    operands: Values,
    attrs: Vec<NamedAttr>,
    results: Vec<Type>,
    memory: Option<Epoch>,
}

enum Visit {
    /// A block, with the epoch in which its dominator ends.
    Enter(Block, Epoch),
    /// Forgets all but this many available ops.
    Leave(usize),
}

struct Cse<'a> {
    ir: &'a mut Ir,
    /// The ops that may write, or hold one that may.
    writers: Set<Op>,
    available: Map<Key, Op>,
    epochs: usize,
}

impl Cse<'_> {
    fn new_epoch(&mut self) -> Epoch {
        self.epochs += 1;
        Epoch(self.epochs)
    }

    fn enter(&mut self, op: Op, before: Epoch) {
        if !is_ordered(self.ir, op) {
            for block in blocks(self.ir, op) {
                for inner in block.op_list(self.ir) {
                    self.enter_afresh(inner);
                }
            }
            return;
        }
        // A loop's body also sees the writes of its earlier trips.
        let runs_once = op.is::<scf::If>(self.ir) || op.is::<scf::IndexSwitch>(self.ir);
        for region in op.regions(self.ir) {
            let is_unchanged = runs_once || !self.writers.contains(&op);
            let epoch = if is_unchanged { before } else { self.new_epoch() };
            self.region(region, epoch);
        }
    }

    fn enter_afresh(&mut self, op: Op) {
        let outer = std::mem::take(&mut self.available);
        self.enter(op, Epoch(0));
        self.available = outer;
    }

    fn region(&mut self, region: Region, epoch: Epoch) {
        let Some(entry) = region.entry(self.ir) else { return };
        let mut children = Map::<Block, Vec<Block>>::default();
        if region.blocks(self.ir).nth(1).is_some() {
            for (block, dominator) in region.immediate_dominators(self.ir) {
                children.entry(dominator).or_default().push(block);
            }
        }
        let mut pending = vec![Visit::Enter(entry, epoch)];
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Leave(count) => self.available.truncate(count),
                Visit::Enter(block, epoch) => {
                    pending.push(Visit::Leave(self.available.len()));
                    let is_join = block.predecessors(self.ir).len() > 1;
                    let epoch = if is_join { self.new_epoch() } else { epoch };
                    let end = self.block(block, epoch);
                    let dominated = children.get(&block).into_iter().flatten();
                    pending.extend(dominated.map(|&child| Visit::Enter(child, end)));
                }
            }
        }
    }

    fn block(&mut self, block: Block, mut epoch: Epoch) -> Epoch {
        for op in block.op_list(self.ir) {
            if is_removable(self.ir, op) {
                self.merge(op, epoch);
                continue;
            }
            if op.def(self.ir).has(Traits::ISOLATED) {
                self.enter_afresh(op);
            } else {
                self.enter(op, epoch);
            }
            if self.writers.contains(&op) {
                epoch = self.new_epoch();
            }
        }
        epoch
    }

    fn merge(&mut self, op: Op, epoch: Epoch) {
        let ir = &mut *self.ir;
        let def = op.def(ir);
        if !op.is_used(ir) {
            return op.erase(ir);
        }
        if def.effect == Effect::Allocate {
            return;
        }
        let mut key = Key {
            def,
            operands: op.operands(ir),
            attrs: op.attrs(ir),
            results: op.results(ir).iter().map(|result| result.ty(ir)).collect(),
            memory: (def.effect == Effect::Read).then_some(epoch),
        };
        // The order of float operands may choose between two NaNs.
        let commutes = def.has(Traits::COMMUTATIVE)
            && key.operands.len() == 2
            && key.operands[0].ty(ir).element_or_self().float_kind().is_none();
        if commutes && !self.available.contains_key(&key) {
            key.operands.reverse();
        }
        let first = *self.available.entry(key).or_insert(op);
        if first != op {
            op.replace_with(ir, &first.results(ir));
        }
    }
}
