// A pointer that comes out of a reduction may be any that went in, even a `noalias` one.
// RUN: weftc opt %s -p 'ownership{kernel=f},schedule{only=parallelize factor=2}' 2>&1 | FileCheck %s
// CHECK: may touch the cell of an earlier iteration's
func.func @f(%a: !llvm.ptr {llvm.noalias}, %n: i64, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.parallel (%j) = (%c0) to (%m) step (%c1) init (%a) -> !llvm.ptr {
    scf.reduce(%a : !llvm.ptr) {
    ^bb0(%x: !llvm.ptr, %y: !llvm.ptr):
      scf.reduce.return %y : !llvm.ptr
    }
  }
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  scf.for %i = %zero to %n step %one : i64 {
    %next = arith.addi %i, %one : i64
    %from = llvm.getelementptr %a[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %to = llvm.getelementptr %last[%next] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %value = llvm.load %from : !llvm.ptr -> i32
    llvm.store %value, %to : i32, !llvm.ptr
  }
  return
}
