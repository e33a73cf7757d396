// The estimate evaluates a graph on made-up values, which must fit the types of the ops that get them.
// RUN: weftc compile %s --kernel leading -q -o out
// RUN: weftc run %s --entry leading --arg 3 --arg 5 --arg null --arg 0 --check | FileCheck %s
// CHECK: {{^6$}}

func.func @leading(%byte: i8, %seed: i8, %cells: !llvm.ptr, %n: i64) -> i8 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %first = math.ctlz %byte : i8
  %last = scf.for %i = %zero to %n step %one iter_args(%carried = %seed) -> i8 : i64 {
    %count = math.ctlz %carried : i8
    %at = llvm.getelementptr %cells[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i16
    %old = llvm.load %at : !llvm.ptr -> i8
    %next = llvm.getelementptr %at[1] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %count, %next : i8, !llvm.ptr
    %mixed = arith.xori %old, %count : i8
    scf.yield %mixed : i8
  }
  %most = arith.maxui %first, %last : i8
  return %most : i8
}
