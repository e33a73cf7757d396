//! Keeps a back end from changing the bits of a narrowing from f32 to f16 by fusing into it.

use weftc_core::{Attr, Builder, Ir, Op, Program, Set, Type, TypeKind, Value};
use weftc_llvm as llvm;
use weftc_narrowing::{Class, Form, SINGLE_ROUNDING, forms, narrowings};
use weftc_structured::SpatialRegion;

use crate::emit::EmitLlvm;

/// Classifies what has no class in a Spatial region. Elsewhere that is host code, and stays as it is.
pub(crate) fn classify_in_regions(program: &mut Program) {
    let ir = &mut program.ir;
    let mut ops = narrowings(ir, *program.module);
    ops.retain(|&op| {
        Class::of(ir, op).is_none() && op.ancestors(ir).any(|it| it.is::<SpatialRegion>(ir))
    });
    for (op, form) in forms(ir, &ops, |_| false) {
        Class::from(form).set(ir, op);
    }
}

/// Turns each class into its barrier or its sign fix, once the regions are dissolved.
///
/// A class is proved afresh. It may be stale, and the arguments of a region or of a function that
/// the program calls no longer hide the arithmetic that feeds them.
pub(crate) fn protect(program: &mut Program) {
    let ir = &mut program.ir;
    let mut ops = narrowings(ir, *program.module);
    ops.retain(|&op| op.attr(ir, Class::KEY).is_some());
    if ops.is_empty() {
        return;
    }
    let attrs = program.module.descendants(ir).into_iter().flat_map(|op| op.attrs(ir));
    let named: Set<_> = attrs.filter_map(|it| Some(it.1.as_symbol()?.as_str())).collect();
    let is_called = |function: Op| {
        function.attr(ir, "sym_name").and_then(Attr::as_str).is_some_and(|it| named.contains(it))
    };
    for (op, form) in forms(ir, &ops, is_called) {
        let keeps_barrier = matches!(Class::of(ir, op), None | Some(Class::Barrier));
        let is_waived = op.attr(ir, SINGLE_ROUNDING).is_some();
        op.remove_attr(ir, Class::KEY);
        match if keeps_barrier { Form::Barrier } else { form } {
            Form::Barrier if !is_waived => {
                let wide = op.operand(ir, 0);
                let fenced = fence(&mut Builder::before(ir, op), wide);
                op.set_operand(ir, 0, fenced);
            }
            Form::SignedProduct(..) => fix_sign(ir, op),
            Form::Barrier | Form::Plain => {}
        }
    }
}

/// Unlike inline assembly, this intrinsic means the same on every target, and costs no instruction.
fn fence(b: &mut Builder, wide: Value) -> Value {
    let ty = wide.ty(b.ir);
    let lanes = match ty.kind() {
        TypeKind::Vector { shape, scalable, .. } => {
            let scale = if scalable.contains(&true) { "nx" } else { "" };
            format!("{scale}v{}", shape.iter().product::<u64>())
        }
        _ => String::new(),
    };
    let call = llvm::CallIntrinsic::build()
        .operand_groups(&[&[wide], &[]])
        .attr("intrin", Attr::string(format!("llvm.arithmetic.fence.{lanes}f32")))
        .attr("op_bundle_sizes", Attr::int_array(32, []));
    b.value(call.result(ty))
}

/// Gives a narrowed product the sign that its factors dictate.
fn fix_sign(ir: &mut Ir, narrowing: Op) {
    let product = narrowing.operand(ir, 0).defining_op().expect("it narrows a product");
    let (word, short, half) = (Type::int(32), Type::int(16), narrowing.result(ir, 0).ty(ir));
    let b = &mut Builder::before(ir, narrowing);
    let mut factors = product.operands(b.ir);
    // Knowing both signs, LLVM folds the fix of `x * y * -1` away, and then fuses `x * y`.
    if !factors.iter().all(|&factor| is_conversion_or_constant(b.ir, factor)) {
        factors[0] = fence(b, factors[0]);
    }
    let factors: Vec<_> = factors.iter().map(|&it| b.op::<llvm::Bitcast>(&[it], word)).collect();
    let signs = b.like::<llvm::XOr>(&factors);
    let sixteen = b.integer(16, word);
    let high = b.like::<llvm::LShr>(&[signs, sixteen]);
    let high = b.op::<llvm::Trunc>(&[high], short);
    let sign_mask = b.integer(-0x8000, short);
    let sign = b.like::<llvm::And>(&[high, sign_mask]);

    let bare = b.op::<llvm::FPTrunc>(&[product.result(b.ir, 0)], half);
    let bits = b.op::<llvm::Bitcast>(&[bare], short);
    // A negation that is moved out of the product can make the fused zero -0, so the old sign goes.
    let magnitude_mask = b.integer(0x7fff, short);
    let magnitude = b.like::<llvm::And>(&[bits, magnitude_mask]);
    let signed = b.like::<llvm::Or>(&[magnitude, sign]);
    let result = b.op::<llvm::Bitcast>(&[signed], half);
    narrowing.replace_with(ir, &[result]);
}

fn is_conversion_or_constant(ir: &Ir, value: Value) -> bool {
    let converts = |op: Op| op.operand_count(ir) == 1 && op.operand(ir, 0).ty(ir) != value.ty(ir);
    value.constant(ir).is_some() || value.defining_op().is_some_and(converts)
}
