//! The `llvm` ops that raising leaves alone only because of a flag that `arith` cannot state.

use weftc_arith as arith;
use weftc_core::{Ir, Op, OpDef, OpView};
use weftc_llvm as llvm;
use weftc_math as math;

/// The standard op that gives the same result wherever `def` gives no poison, or else `def`.
pub fn without_poison_flags(def: &'static OpDef) -> &'static OpDef {
    const PAIRS: &[(&OpDef, &OpDef)] = &[
        (llvm::Or::DEF, arith::OrI::DEF),
        (llvm::ZExt::DEF, arith::ExtUI::DEF),
        (llvm::UIToFP::DEF, arith::UIToFP::DEF),
        (llvm::LShr::DEF, arith::ShRUI::DEF),
        (llvm::AShr::DEF, arith::ShRSI::DEF),
        (llvm::UDiv::DEF, arith::DivUI::DEF),
        (llvm::SDiv::DEF, arith::DivSI::DEF),
        (llvm::ICmp::DEF, arith::CmpI::DEF),
        (llvm::Select::DEF, arith::Select::DEF),
        (llvm::Abs::DEF, math::AbsI::DEF),
        (llvm::CountLeadingZeros::DEF, math::CountLeadingZeros::DEF),
        (llvm::CountTrailingZeros::DEF, math::CountTrailingZeros::DEF),
    ];
    PAIRS.iter().find(|(flagged, _)| *flagged == def).map_or(def, |&(_, standard)| standard)
}

/// Whether `op` is an `or` that is also a sum, which wraps in neither reading.
pub fn is_disjoint_or(ir: &Ir, op: Op) -> bool {
    op.cast::<llvm::Or>(ir).is_some_and(|or| or.is_disjoint(ir).is_some())
}
