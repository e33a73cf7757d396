//! Sweeps over each function until nothing more folds.

mod branches;
mod fold;
mod folder;
mod identities;
mod structured;

use weftc_core::{
    Block, Effect, Ir, Map, NamedAttr, Op, OpDef, Position, Region, Set, Traits, Type,
};
use weftc_llvm as llvm;
use weftc_raise::tidy;

pub use self::folder::{FoldOp, Folder};

use self::folder::Folders;
use crate::{blocks, is_ordered};

/// A sweep meets definitions before uses, so it settles all but what flows along a back edge.
const MAX_SWEEPS: usize = 10;

pub(crate) fn run(ir: &mut Ir, module: Op) {
    let folders = &mut Folders::new(module);
    for _ in 0..MAX_SWEEPS {
        let mut sweep = Sweep { ir, folders, changed: false, has_policy: false };
        sweep.enter(module, None);
        let changed = sweep.changed;
        let size = module.descendants(ir).len();
        for block in blocks(ir, module) {
            tidy::remove_dead(ir, block);
        }
        if !changed && module.descendants(ir).len() == size {
            break;
        }
    }
}

/// The constants at the start of one entry block.
struct Pool {
    end: Position,
    constants: Map<(&'static OpDef, Vec<NamedAttr>, Type), Op>,
}

impl Pool {
    fn new(entry: Block) -> Self {
        Self { end: Position::Start(entry), constants: Map::default() }
    }

    fn add(&mut self, ir: &mut Ir, op: Op) {
        let key = (op.def(ir), op.attrs(ir), op.result(ir, 0).ty(ir));
        let first = *self.constants.entry(key).or_insert(op);
        if first == op {
            op.move_to(ir, self.end);
            self.end = Position::After(op);
        } else {
            op.replace_with(ir, &first.results(ir));
        }
    }
}

/// A number, an address or poison: a value that depends on nothing.
fn is_constant(ir: &Ir, op: Op) -> bool {
    let def = op.def(ir);
    let is_known = def.has(Traits::CONSTANT) || matches!(def.dialect(), "llvm" | "ub");
    is_known && def.effect == Effect::Pure && op.operand_count(ir) == 0 && op.result_count(ir) == 1
}

struct Sweep<'a> {
    ir: &'a mut Ir,
    folders: &'a mut Folders,
    changed: bool,
    /// Whether the nearest function states a floating-point policy.
    has_policy: bool,
}

impl Sweep<'_> {
    fn enter(&mut self, op: Op, mut pool: Option<&mut Pool>) {
        let (def, outer_policy) = (op.def(self.ir), self.has_policy);
        if def.has(Traits::CALLABLE) {
            self.has_policy = llvm::has_floating_policy(self.ir, op);
        }
        for region in op.regions(self.ir) {
            let Some(entry) = region.entry(self.ir) else { continue };
            if !is_ordered(self.ir, op) || branches::has_block_addresses(self.ir, region) {
                let ops = region.blocks(self.ir).flat_map(|block| block.ops(self.ir));
                for inner in ops.collect::<Vec<_>>() {
                    self.enter(inner, None);
                }
                continue;
            }
            match pool.as_deref_mut().filter(|_| !def.has(Traits::ISOLATED)) {
                Some(pool) => self.region(region, pool),
                None => self.region(region, &mut Pool::new(entry)),
            }
        }
        self.has_policy = outer_policy;
    }

    fn region(&mut self, region: Region, pool: &mut Pool) {
        let order = branches::remove_unreachable(self.ir, region);
        // A block that folding has cut off is skipped: its values may come to depend on themselves.
        let mut reached = Set::from_iter(region.entry(self.ir));
        for block in order {
            if !reached.contains(&block) {
                continue;
            }
            self.changed |= branches::forward_arguments(self.ir, block);
            for op in block.op_list(self.ir) {
                self.enter(op, Some(pool));
                self.op(op, pool);
            }
            reached.extend(block.successors(self.ir));
        }
        self.changed |= branches::simplify(self.ir, region);
    }

    fn op(&mut self, op: Op, pool: &mut Pool) {
        let ir = &mut *self.ir;
        if is_constant(ir, op) {
            return pool.add(ir, op);
        }
        let previous = op.previous(ir);
        let folded = fold::evaluate(ir, op, self.has_policy)
            .or_else(|| identities::simplify(ir, op, self.has_policy))
            .or_else(|| self.folders.fold(ir, op));
        if let Some(value) = folded {
            let new = op.previous(ir).filter(|&new| Some(new) != previous);
            op.replace_with(ir, &[value]);
            new.into_iter().for_each(|constant| pool.add(ir, constant));
            self.changed = true;
        } else {
            self.changed |=
                branches::fold(ir, op) || structured::fold(ir, op) || tidy::fold_op(ir, op);
        }
    }
}
