// Stdin, `-o`, and the ways to name a pass all give the same result.
// RUN: weftc opt %s -p 'materialize-fmuladd{shape=fused}' -o %t
// RUN: FileCheck %s < %t
// RUN: weftc opt --materialize-fmuladd=shape=fused < %s | diff %t -
// RUN: weftc opt - -materialize-fmuladd='shape=fused' -mlir-disable-threading -o - < %s | diff %t -
// RUN: weftc opt %s -pass-pipeline='builtin.module(materialize-fmuladd{ shape=fused })' --mlir-print-op-generic=false | diff %t -
// CHECK: math.fma

// RUN: weftc opt %s -mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// GENERIC: "llvm.intr.fmuladd"(

// RUN: weftc opt %s --emit llvm | opt-22 -S | FileCheck %s --check-prefix=LLVM
// LLVM: call float @llvm.fmuladd.f32

// RUN: weftc opt %s --materialize-fmuladd=shape=split --execution-shape --mlir-print-ir-before-all \
// RUN:   --mlir-print-ir-after-all --mlir-timing -o /dev/null 2>&1 | FileCheck %s --check-prefix=TRACE
// TRACE: IR Dump Before materialize-fmuladd{shape=split}
// TRACE: llvm.intr.fmuladd
// TRACE: IR Dump After materialize-fmuladd{shape=split}
// TRACE: arith.mulf
// TRACE: IR Dump After execution-shape
// TRACE: %) Parser
// TRACE-NEXT: %) materialize-fmuladd
// TRACE: (100.0%) Total

// RUN: weftc opt --list-passes | FileCheck %s --check-prefix=LIST
// LIST: execution-shape (generator)
// LIST: materialize-fmuladd (pass, also loom-materialize-fmuladd)
// LIST: shape=fused|split {{.*}} (required)

llvm.func @f(%a: f32) -> f32 {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return %r : f32
}
