//! The bytes that one access can touch, with all that the loops and guards round it tell.

use weftc_core::{Ir, Map, Op, Region};
use weftc_llvm::DataLayout;

use crate::{
    Access, Subscripts,
    expand::{Expander, Knowledge, Sign, Symbols},
    is_loop,
    poly::{Poly, Var},
};

pub(crate) struct Footprint {
    pub(crate) access: Access,
    /// The regions round it, outermost first.
    pub(crate) regions: Vec<Region>,
    /// The loops round it, outermost first, each with its iteration number.
    pub(crate) loops: Vec<(Op, Var)>,
    pub(crate) address: Option<Poly>,
    pub(crate) knowledge: Knowledge,
}

impl Footprint {
    /// Those of the accesses inside `scope`, in program order.
    pub(crate) fn all(ir: &Ir, scope: Op, layout: &DataLayout) -> Vec<Self> {
        let mut symbols = Symbols::new(scope);
        let mut on_entry: Map<Region, Knowledge> = Map::default();
        let footprint = |access: Access| {
            let inside = std::iter::once(access.op).chain(access.op.ancestors(ir));
            let inside = inside.take_while(|&op| op != scope);
            let mut regions: Vec<_> = inside.filter_map(|op| op.block(ir)?.region(ir)).collect();
            regions.reverse();

            let entered = regions.iter().rposition(|region| on_entry.contains_key(region));
            let known = entered.map(|index| on_entry[&regions[index]].clone()).unwrap_or_default();
            let mut expander = Expander::new(ir, layout, &mut symbols, known);
            for &region in &regions[entered.unwrap_or(0) + 1..] {
                expander.enter(region);
                on_entry.insert(region, expander.knowledge.clone());
            }
            let owners = regions[1..].iter().map(|region| region.parent_op(ir));
            let loops = owners.filter(|&op| is_loop(ir, op));
            let loops = loops.map(|op| (op, expander.iteration(op))).collect();
            let address = expander.address(&access);
            Self { access, regions, loops, address, knowledge: expander.knowledge }
        };
        let ops = scope.descendants(ir).into_iter();
        ops.filter_map(|op| Access::of(ir, op, layout)).map(footprint).collect()
    }

    /// How many loops hold both.
    pub(crate) fn common_loops(&self, other: &Self) -> usize {
        self.loops.iter().zip(&other.loops).take_while(|(a, b)| a.0 == b.0).count()
    }
}

impl Expander<'_> {
    pub(crate) fn address(&mut self, access: &Access) -> Option<Poly> {
        let base = self.expand(access.pointer, Sign::Signed);
        let indices = match &access.subscripts {
            Subscripts::None => return Some(base),
            Subscripts::RowMajor(indices) => indices,
            Subscripts::Other => return None,
        };
        let mut element = Poly::default();
        for (dimension, &index) in indices.iter().enumerate() {
            let (size, index) =
                (self.size(access.pointer, dimension), self.expand(index, Sign::Signed));
            self.assume_at_least(&index, 0);
            self.assume_at_least(&size.sub(&index)?, 1);
            element = element.mul(&size)?.add(&index)?;
        }
        base.add(&element.scaled(access.stride.into())?)
    }
}
