//! The bytes that one access can touch, with all that the loops and guards round it tell.

use weftc_arith::{self as arith, IntPredicate};
use weftc_core::{Ir, Map, Op, OpView, Region, Value};
use weftc_llvm::DataLayout;
use weftc_structured::scf;

use crate::{
    Access, Subscripts,
    expand::{Expander, Residue, Sign, Symbols},
    is_loop,
    poly::{Poly, Var},
    range::{Range, Ranges},
    without_poison_flags,
};

pub(crate) struct Footprint {
    pub(crate) access: Access,
    /// The regions round it, outermost first.
    pub(crate) regions: Vec<Region>,
    /// The loops round it, outermost first, each with its iteration number.
    pub(crate) loops: Vec<(Op, Var)>,
    pub(crate) address: Option<Poly>,
    pub(crate) ranges: Ranges,
    pub(crate) wrapped: Map<Var, Residue>,
}

impl Footprint {
    pub(crate) fn of(ir: &Ir, access: Access, layout: &DataLayout, symbols: &mut Symbols) -> Self {
        let inside = std::iter::once(access.op)
            .chain(access.op.ancestors(ir))
            .take_while(|&op| op != symbols.scope);
        let mut regions: Vec<_> = inside.filter_map(|op| op.block(ir)?.region(ir)).collect();
        regions.reverse();

        let mut expander = Expander::new(ir, layout, symbols);
        let mut loops = Vec::new();
        for &region in &regions[1..] {
            let op = region.parent_op(ir);
            if op.is::<scf::If>(ir) {
                expander.assume(op.operand(ir, 0), region == op.region(ir, 0));
            } else if is_loop(ir, op) {
                let iteration = expander.iteration(op);
                if let Some(counted) = op.cast::<scf::For>(ir) {
                    expander.enter(counted, iteration);
                }
                loops.push((op, iteration));
            }
        }
        let address = expander.address(&access);
        Self { access, regions, loops, address, ranges: expander.ranges, wrapped: expander.wrapped }
    }
}

impl Expander<'_> {
    fn address(&mut self, access: &Access) -> Option<Poly> {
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
            self.assume_within(&index, &size);
            element = element.mul(&size)?.add(&index)?;
        }
        base.add(&element.scaled(access.stride.into())?)
    }

    /// Records `0 <= index < size`, where the index is one variable plus a constant.
    fn assume_within(&mut self, index: &Poly, size: &Poly) -> Option<()> {
        let var = index.last_var()?;
        let shift = index.sub(&Poly::var(var))?.as_constant()?;
        let upper = size.offset(-1 - shift).filter(|upper| upper.last_var() < Some(var));
        self.ranges.narrow(var, Range { lower: Some(Poly::constant(-shift)), upper, stride: 1 });
        Some(())
    }

    fn assume(&mut self, condition: Value, holds: bool) -> Option<()> {
        let (ir, op) = (self.ir, condition.defining_op()?);
        if without_poison_flags(op.def(ir)) != arith::CmpI::DEF {
            return None;
        }
        let predicate = IntPredicate::from_attr(op.attr(ir, "predicate")?)?;
        let (a, b) = (op.operand(ir, 0), op.operand(ir, 1));
        let (low, high, gap) = match if holds { predicate } else { predicate.inverse() } {
            IntPredicate::Slt => (a, b, 1),
            IntPredicate::Sle => (a, b, 0),
            IntPredicate::Sgt => (b, a, 1),
            IntPredicate::Sge => (b, a, 0),
            _ => return None,
        };
        let slack =
            self.expand(high, Sign::Signed).sub(&self.expand(low, Sign::Signed))?.offset(-gap)?;
        self.assume_non_negative(&slack);
        Some(())
    }

    /// Records that the loop runs, and how far.
    fn enter(&mut self, counted: scf::For, iteration: Var) -> Option<()> {
        let ir = self.ir;
        let sign = if counted.is_unsigned(ir) { Sign::Unsigned } else { Sign::Signed };
        let [start, limit, step] =
            [0, 1, 2].map(|index| self.expand(counted.operand(ir, index), sign));
        let span = limit.sub(&start)?.offset(-1)?;
        self.assume_non_negative(&span);
        self.assume_non_negative(&step.offset(-1)?);
        let stride = step.as_constant().filter(|&step| step > 0).unwrap_or(1);
        self.ranges.narrow(iteration, Range { lower: None, upper: Some(span), stride });
        Some(())
    }
}
