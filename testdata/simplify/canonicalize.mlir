// RUN: weftc opt %s --canonicalize -o %t && FileCheck %s < %t && mlir-opt-22 %t > /dev/null
// RUN: weftc opt %t --canonicalize | diff - %t

// CHECK-LABEL: @constants
// CHECK-NEXT: %[[C:.*]] = arith.constant 42 : i32
// CHECK-NEXT: %[[R:.*]] = arith.addi %arg0, %[[C]]
// CHECK-NEXT: return %[[R]], %[[C]], %arg0
func.func @constants(%x: i32) -> (i32, i32, i32) {
  %six = arith.constant 6 : i32
  %seven = arith.constant 7 : i32
  %product = arith.muli %six, %seven : i32
  %sum = arith.addi %product, %x : i32
  %again = arith.constant 42 : i32
  %zero = arith.xori %x, %x : i32
  %same = arith.ori %zero, %x : i32
  return %sum, %again, %same : i32, i32, i32
}

// CHECK-LABEL: @stays
// CHECK: arith.divsi
// CHECK-NEXT: llvm.intr.fmuladd
// CHECK-NEXT: arith.truncf {{.*}} upward
// CHECK-NEXT: math.exp
// CHECK-NEXT: arith.addf
// CHECK-NEXT: arith.mulf %arg0, {{.*}} fastmath<fast>
// CHECK-NEXT: arith.addf {{.*}} fastmath<fast>
func.func @stays(%x: f32) -> (i32, f32, f16, f32, f32, f32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1.0 : f32
  %nan = arith.constant 0x7FC00123 : f32
  %0 = arith.divsi %zero, %zero : i32
  %1 = llvm.intr.fmuladd(%one, %one, %one) : (f32, f32, f32) -> f32
  %2 = arith.truncf %one upward : f32 to f16
  %3 = math.exp %one : f32
  %4 = arith.addf %nan, %one : f32
  %5 = arith.mulf %x, %one fastmath<fast> : f32
  %6 = arith.addf %5, %one fastmath<fast> : f32
  return %0, %1, %2, %3, %4, %6 : i32, f32, f16, f32, f32, f32
}

// CHECK-LABEL: @policy
// CHECK: llvm.fadd
llvm.func @policy() -> f32 attributes {denormal_fp_math = "preserve-sign"} {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %0 = llvm.fadd %one, %one : f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @plain
// CHECK-NEXT: llvm.mlir.constant(2.000000e+00 : f32)
// CHECK-NEXT: llvm.return
llvm.func @plain() -> f32 {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %0 = llvm.fadd %one, %one : f32
  llvm.return %0 : f32
}

// CHECK-LABEL: @structured
// CHECK-NOT: scf.
// CHECK: return %arg0 :
func.func @structured(%x: i32, %n: index, %m: memref<i32>) -> i32 {
  %false = arith.constant false
  %one = arith.constant 1 : index
  %0 = scf.for %i = %n to %n step %one iter_args(%a = %x) -> i32 {
    memref.store %a, %m[] : memref<i32>
    %next = arith.addi %a, %a : i32
    scf.yield %next : i32
  }
  %unused = scf.for %i = %one to %n step %one iter_args(%a = %x) -> i32 {
    %next = arith.addi %a, %a : i32
    scf.yield %next : i32
  }
  %1 = scf.if %false -> i32 {
    scf.yield %unused : i32
  } else {
    scf.yield %0 : i32
  }
  return %1 : i32
}

// CHECK-LABEL: @branches
// CHECK-NEXT: return %arg1
func.func @branches(%x: i8, %y: i8) -> i8 {
  %true = arith.constant true
  %flag = arith.constant 255 : i8
  cf.cond_br %true, ^switch, ^loop(%x : i8)
^switch:
  cf.switch %flag : i8, [default: ^loop(%y : i8), 255: ^end(%y : i8)]
^loop(%a: i8):
  %next = arith.addi %a, %x : i8
  %done = arith.cmpi eq, %next, %y : i8
  cf.cond_br %done, ^end(%next : i8), ^loop(%next : i8)
^end(%result: i8):
  return %result : i8
}
