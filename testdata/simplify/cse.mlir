// RUN: weftc opt %s --allow-unregistered-dialect --cse -o %t && FileCheck %s < %t
// RUN: mlir-opt-22 --allow-unregistered-dialect %t > /dev/null

// CHECK-LABEL: @flags
// CHECK: return %0, %0, %1
func.func @flags(%a: i32, %b: i32) -> (i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.addi %a, %b overflow<nsw> : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @loads
// CHECK: return %0, %0, %1, %2, %3
func.func @loads(%p: !llvm.ptr) -> (i32, i32, i32, i32, i32) {
  %0 = llvm.load %p : !llvm.ptr -> i32
  %1 = llvm.load %p : !llvm.ptr -> i32
  llvm.store %1, %p : i32, !llvm.ptr
  %2 = llvm.load %p : !llvm.ptr -> i32
  %3 = llvm.load volatile %p : !llvm.ptr -> i32
  %4 = llvm.load volatile %p : !llvm.ptr -> i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @earlier_trip
// CHECK: scf.for
// CHECK-NEXT: memref.load
func.func @earlier_trip(%m: memref<i32>, %n: index, %step: index) {
  %0 = memref.load %m[] : memref<i32>
  scf.for %i = %step to %n step %step {
    %1 = memref.load %m[] : memref<i32>
    %2 = arith.addi %0, %1 : i32
    memref.store %2, %m[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @scopes
// CHECK-COUNT-3: arith.muli
func.func @scopes(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = arith.muli %a, %a : i32
  return %0 : i32
^right:
  %1 = arith.muli %a, %a : i32
  "other.region"() ({
    %2 = arith.muli %a, %a : i32
    "other.end"(%2) : (i32) -> ()
  }) : () -> ()
  return %1 : i32
}
