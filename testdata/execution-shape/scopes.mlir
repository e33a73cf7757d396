// The nearest function owns an op: each is rewritten once, under that function's policy alone.
// A global's initializer belongs to no function, and is never rewritten.
// RUN: weftc opt %s --materialize-fmuladd=shape=split | FileCheck %s --implicit-check-not=arith.mulf

// CHECK-LABEL: @initialized
// CHECK: llvm.intr.fmuladd
llvm.mlir.global internal @initialized() : f32 {
  %a = llvm.mlir.constant(1.5 : f32) : f32
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return %r : f32
}

// CHECK-LABEL: @with_policy
llvm.func @with_policy(%a: f32) attributes {reciprocal_estimates = "all"} {
  // CHECK-NEXT: llvm.intr.fmuladd
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  builtin.module {
    // CHECK-LABEL: @nested_without
    func.func @nested_without(%b: f32, %c: i1) {
      scf.if %c {
        // CHECK: arith.mulf
        %s = llvm.intr.fmuladd(%b, %b, %b) : (f32, f32, f32) -> f32
      }
      func.return
    }
  }
  llvm.return
}

// CHECK-LABEL: @without_policy
func.func @without_policy(%a: f32) {
  builtin.module {
    // CHECK-LABEL: @nested_with
    llvm.func @nested_with(%b: f32) attributes {fp_contract = "fast"} {
      // CHECK-NEXT: llvm.intr.fmuladd
      %s = llvm.intr.fmuladd(%b, %b, %b) : (f32, f32, f32) -> f32
      llvm.return
    }
  }
  // CHECK: arith.mulf
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  return
}
