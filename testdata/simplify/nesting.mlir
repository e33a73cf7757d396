// A nested pass leaves other kinds of function alone.
// RUN: weftc opt %s -pass-pipeline='builtin.module(func.func(cse,canonicalize))' | FileCheck %s
// RUN: not weftc opt %s -pass-pipeline='builtin.module(func.func(inline))' 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: `inline` cannot run on `func.func` alone

// CHECK: func.func @f
// CHECK-NEXT: return
func.func @f(%x: i32) {
  %0 = arith.addi %x, %x : i32
  return
}

// CHECK: llvm.func @g
// CHECK-NEXT: llvm.add
llvm.func @g(%x: i32) {
  %0 = llvm.add %x, %x : i32
  llvm.return
}
