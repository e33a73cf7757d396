//! Which values an op may use: nesting, isolation and dominance.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Block, Diagnostic, Ir, Op, Region, Result, Traits, Value};

/// Few blocks have more.
const USUAL_OPS: usize = 200;

/// The regions around the op that is being verified, outermost first.
#[derive(Default)]
pub(super) struct Scopes(Vec<Scope>);

struct Scope {
    owner: Op,
    region: Region,
    is_isolated: bool,
    is_graph: bool,
    /// For a region of several blocks, where each reachable one lies in the dominator tree.
    subtrees: Option<FxHashMap<Block, Range<u32>>>,
    block: Option<Block>,
    /// Where `block` lies in the dominator tree, if it has a place there.
    place: Option<u32>,
    /// The ops of `block` that have been passed, and have results.
    passed: FxHashSet<Op>,
}

impl Scopes {
    pub(super) fn enter(&mut self, owner: Op, region: Region, has_one_block: bool, ir: &Ir) {
        let def = owner.def(ir);
        self.0.push(Scope {
            owner,
            region,
            is_isolated: def.has(Traits::ISOLATED),
            is_graph: has_one_block
                && def.traits.intersects(Traits::GRAPH_REGIONS | Traits::UNREGISTERED),
            subtrees: (!has_one_block).then(|| dominator_subtrees(region, ir)),
            block: None,
            place: None,
            passed: FxHashSet::default(),
        });
    }

    pub(super) fn enter_block(&mut self, block: Block) {
        if let Some(scope) = self.0.last_mut() {
            scope.block = Some(block);
            scope.place = scope.subtrees.as_ref().and_then(|all| Some(all.get(&block)?.start));
            scope.passed.clear();
            // Clearing takes time with the capacity, which one long block must not leave to all.
            scope.passed.shrink_to(USUAL_OPS);
        }
    }

    pub(super) fn leave(&mut self) {
        self.0.pop();
    }

    pub(super) fn define(&mut self, op: Op) {
        if let Some(scope) = self.0.last_mut().filter(|scope| !scope.is_graph) {
            scope.passed.insert(op);
        }
    }

    pub(super) fn verify_operands(&self, op: Op, ir: &Ir) -> Result<()> {
        for index in 0..op.operand_count(ir) {
            let value = op.operand(ir, index);
            if let Some(problem) = self.problem(value, op, ir) {
                let message = format!("operand #{index} of `{}` {problem}", op.def(ir).name);
                return Err(Diagnostic::error(op.loc(ir), message)
                    .with_note(value.loc(ir), "it is defined here"));
            }
        }
        Ok(())
    }

    fn problem(&self, value: Value, user: Op, ir: &Ir) -> Option<String> {
        let Some((block, region)) =
            value.block(ir).and_then(|block| Some((block, block.region(ir)?)))
        else {
            return Some("is defined by something that is in no region".into());
        };
        let depth = self.0.iter().rposition(|scope| scope.region == region);
        // Where only a part of the program is verified, values may come from around that part.
        let is_around = || {
            user.ancestors(ir)
                .chain([user])
                .any(|op| op.block(ir).and_then(|block| block.region(ir)) == Some(region))
        };
        if depth.is_none() && !is_around() {
            return Some("is defined in a region that does not hold this use".into());
        }
        if let Some(scope) =
            self.0[depth.map_or(0, |depth| depth + 1)..].iter().rfind(|scope| scope.is_isolated)
        {
            return Some(format!("is defined outside the isolated `{}`", scope.owner.def(ir).name));
        }
        (!self.0[depth?].dominates(value, block))
            .then(|| "is not dominated by its definition".into())
    }
}

impl Scope {
    /// Whether `value`, from `block` of this region, is available at the current op.
    fn dominates(&self, value: Value, block: Block) -> bool {
        let is_passed =
            || self.is_graph || value.defining_op().is_none_or(|op| self.passed.contains(&op));
        let Some(subtrees) = &self.subtrees else { return is_passed() };
        match self.place {
            None => true,
            Some(_) if self.block == Some(block) => is_passed(),
            Some(place) => subtrees.get(&block).is_some_and(|subtree| subtree.contains(&place)),
        }
    }
}

/// Numbers the dominator tree in preorder, and gives each block the numbers in its subtree.
fn dominator_subtrees(region: Region, ir: &Ir) -> FxHashMap<Block, Range<u32>> {
    let mut children = FxHashMap::<Block, Vec<Block>>::default();
    for (block, dominator) in region.immediate_dominators(ir) {
        children.entry(dominator).or_default().push(block);
    }
    let mut subtrees = FxHashMap::default();
    let mut count = 0;
    let mut pending = Vec::from_iter(region.entry(ir).map(|entry| (entry, None)));
    while let Some((block, start)) = pending.pop() {
        if let Some(start) = start {
            subtrees.insert(block, start..count);
            continue;
        }
        pending.push((block, Some(count)));
        count += 1;
        pending.extend(children.remove(&block).into_iter().flatten().map(|child| (child, None)));
    }
    subtrees
}
