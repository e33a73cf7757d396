//! The stand-alone pass, and the forms of the narrowings in a whole program.

use weftc_core::{Attr, Ir, Map, Op, Program, Traits};
use weftc_llvm as llvm;
use weftc_passes::StepDef;
use weftc_structured::SpatialRegion;

use crate::{Class, Facts, Form, narrowings};

inventory::submit!(
    StepDef::pass(
        "classify-f16-narrowing",
        "Marks each narrowing from f32 to f16 as barrier, plain or signed_product",
        |_| Box::new(classify),
    )
    .local()
);

fn classify(program: &mut Program) -> weftc_core::Result<()> {
    let ir = &mut program.ir;
    let ops = narrowings(ir, *program.module);
    for (op, form) in forms(ir, &ops, |_| false) {
        Class::from(form).set(ir, op);
    }
    Ok(())
}

/// The form of each narrowing, under the facts of the nearest function or Spatial region. A region
/// is a kernel, and so is a public function unless `may_be_inlined` holds for it.
pub fn forms(ir: &Ir, narrowings: &[Op], may_be_inlined: impl Fn(Op) -> bool) -> Vec<(Op, Form)> {
    let is_scope = |op: &Op| op.is::<SpatialRegion>(ir) || op.def(ir).has(Traits::CALLABLE);
    let is_helper = |scope: Op| {
        scope.attr(ir, "sym_visibility").and_then(Attr::as_str).is_some_and(|it| it != "public")
            || llvm::has_local_linkage(ir, scope)
            || may_be_inlined(scope)
    };
    let mut known = Map::default();
    let form = |&op: &Op| {
        let facts =
            known.entry(op.ancestors(ir).find(is_scope)).or_insert_with_key(|&scope| match scope {
                Some(scope) if is_helper(scope) => Facts::of_helper(ir, scope),
                Some(scope) => Facts::of_kernel(ir, scope),
                None => Facts::empty(),
            });
        (op, Form::of(ir, facts, op))
    };
    narrowings.iter().map(form).collect()
}
