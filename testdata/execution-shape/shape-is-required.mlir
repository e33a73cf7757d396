// The pass has no default shape, under either of its names.
// RUN: not weftc opt %s -p materialize-fmuladd 2>&1 | FileCheck %s
// RUN: not weftc opt %s --loom-materialize-fmuladd 2>&1 | FileCheck %s
// RUN: not weftc opt %s --materialize-fmuladd=shape=both 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: weftc opt %s | FileCheck %s --check-prefix=OPEN

// CHECK: materialize-fmuladd requires an explicit 'shape' option
// WRONG: must be fused|split, not `both`
// OPEN: llvm.intr.fmuladd
llvm.func @f(%a: f32) -> f32 {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return %r : f32
}
