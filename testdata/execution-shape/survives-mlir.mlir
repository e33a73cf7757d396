// No rounding mode is stated, so both shapes lower to ordinary ops. Split is not fused again.
// RUN: weftc opt %s --materialize-fmuladd=shape=fused | mlir-opt-22 --convert-math-to-llvm --convert-arith-to-llvm \
// RUN:   | FileCheck %s --check-prefix=FUSED --implicit-check-not=constrained
// RUN: weftc opt %s --materialize-fmuladd=shape=split | mlir-opt-22 --convert-math-to-llvm --convert-arith-to-llvm \
// RUN:   | FileCheck %s --check-prefix=SPLIT --implicit-check-not=constrained
// RUN: weftc opt %s --materialize-fmuladd=shape=split | mlir-opt-22 --math-uplift-to-fma \
// RUN:   | FileCheck %s --check-prefix=UPLIFT --implicit-check-not=math.fma

// FUSED: llvm.intr.fma(%arg0, %arg1, %arg2) {fastmathFlags = #llvm.fastmath<fast>}
// SPLIT: llvm.fmul
// SPLIT-NEXT: llvm.fadd
// UPLIFT: arith.mulf
// UPLIFT-NEXT: arith.addf
llvm.func @f(%a: f64, %b: f64, %c: f64) -> f64 {
  %r = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<fast>} : (f64, f64, f64) -> f64
  llvm.return %r : f64
}
