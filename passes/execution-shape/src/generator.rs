//! The ExecutionShape generator.

use weftc_core::{Program, Result, Traits};
use weftc_llvm::FMulAdd;
use weftc_passes::{Candidate, Context, DropReason, Generator, Item, Offspring, StepDef};
use weftc_structured::SpatialRegion;

use crate::{
    Shape,
    materialize::{check_representable, materialize, multiply_adds},
};

struct ExecutionShape {
    /// The user's choice, which leaves the other child unmade.
    only: Option<Shape>,
}

impl Generator for ExecutionShape {
    fn generate(&self, parent: &Candidate, _: &Context, out: &mut Offspring) -> Result<()> {
        let is_affected =
            |item: &Item| item.contains::<SpatialRegion>() && item.contains::<FMulAdd>();
        let first = parent.edit(is_affected);
        let unresolved = spatial_multiply_adds(&first.program);
        if unresolved.is_empty() {
            out.emit(parent.clone());
            return Ok(());
        }
        // No candidate goes on with a choice still open, so one such op refuses both shapes.
        let check = |&op: &FMulAdd| check_representable(op, &first.program.ir).err();
        let obstacles: Vec<_> = unresolved.iter().filter_map(check).collect();
        if !obstacles.is_empty() {
            return out.discard(parent, DropReason::Illegal, obstacles);
        }
        let mut unused = Some(first);
        for shape in Shape::ALL.into_iter().filter(|&own| self.only.is_none_or(|only| only == own))
        {
            out.child(parent, shape, || {
                let mut draft = unused.take().unwrap_or_else(|| parent.edit(is_affected));
                for op in spatial_multiply_adds(&draft.program) {
                    materialize(op, shape, &mut draft.program.ir);
                }
                Ok(draft)
            })?;
        }
        Ok(())
    }
}

/// The ops that a Spatial region owns. A function inside one owns its own body.
fn spatial_multiply_adds(program: &Program) -> Vec<FMulAdd> {
    let ir = &program.ir;
    let mut ops = multiply_adds(program);
    ops.retain(|op| {
        let mut scopes = op.ancestors(ir).take_while(|outer| !outer.def(ir).has(Traits::CALLABLE));
        scopes.any(|outer| outer.is::<SpatialRegion>(ir))
    });
    ops
}

inventory::submit!(
    StepDef::generator(
        "execution-shape",
        "Makes every multiply-add in the Spatial regions fused in one child, and split in another",
        |options| Box::new(ExecutionShape { only: options.parsed("shape") }),
    )
    .options(const { &[Shape::option("Make only this child")] })
);
