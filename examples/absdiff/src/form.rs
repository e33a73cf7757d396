//! The generator `form-absdiff`, which finds `abs(a - b)` in kernels.

use std::fmt;

use weftc::{
    dialects::{arith::SubI, llvm, math::AbsI, structured::SpatialRegion},
    inventory,
    ir::{Builder, Ir, Op, Result},
    passes::{Candidate, Choice, Context, Generator, Item, Offspring, StepDef},
};

use crate::AbsDiff;

/// The decision to use `video.absdiff` wherever it fits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Formed;

impl Choice for Formed {}

impl fmt::Display for Formed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("formed")
    }
}

struct FormAbsDiff;

impl Generator for FormAbsDiff {
    fn generate(&self, parent: &Candidate, _: &Context, out: &mut Offspring) -> Result<()> {
        // The parent goes on too: the Fabric may have no unit for the op, or too few.
        out.emit(parent.clone());
        out.child(parent, Formed, || {
            let mut draft = parent.edit(Item::contains::<SpatialRegion>);
            let ir = &mut draft.program.ir;
            let ops = draft.program.module.descendants(ir).into_iter();
            let matches: Vec<_> = ops.filter_map(|op| Some((op, difference_in(op, ir)?))).collect();
            for (abs, difference) in matches {
                let ty = abs.result(ir, 0).ty(ir);
                let new = AbsDiff::build().operands(difference.operands(ir)).result(ty);
                let result = Builder::before(ir, abs).value(new);
                abs.replace_with(ir, &[result]);
                if !difference.is_used(ir) {
                    difference.erase(ir);
                }
            }
            Ok(draft)
        })
    }
}

/// The `a - b` of an `abs(a - b)` in a kernel. Host code keeps to ops that LLVM knows.
fn difference_in(op: Op, ir: &Ir) -> Option<SubI> {
    let is_abs = op.is::<AbsI>(ir) || op.is::<llvm::Abs>(ir);
    let is_match = is_abs && op.ancestors(ir).any(|outer| outer.is::<SpatialRegion>(ir));
    is_match.then(|| op.operand(ir, 0).defined_by(ir))?
}

inventory::submit!(StepDef::generator(
    "form-absdiff",
    "Adds a child in which each abs(a - b) in a kernel is one video.absdiff",
    |_| Box::new(FormAbsDiff),
));
