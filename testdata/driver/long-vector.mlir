// The interpreter's code for a vector grows with its lanes, and not with their square.
// RUN: weftc run %s --entry lane --arg 7 --arg 7 --on source | FileCheck %s --check-prefix=SAME
// RUN: weftc run %s --entry lane --arg 7 --arg 8 --on source | FileCheck %s --check-prefix=OTHER
// SAME: 5
// OTHER: 3
func.func @lane(%set: i32, %get: i32) -> i32 {
  %threes = llvm.mlir.constant(dense<3> : vector<16384xi32>) : vector<16384xi32>
  %five = llvm.mlir.constant(5 : i32) : i32
  %changed = llvm.insertelement %five, %threes[%set : i32] : vector<16384xi32>
  %lane = llvm.extractelement %changed[%get : i32] : vector<16384xi32>
  return %lane : i32
}
