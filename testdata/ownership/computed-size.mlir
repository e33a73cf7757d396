// The host repeats each op that sizes an array once, however many paths lead to it.
// RUN: weftc opt %s --ownership=kernel=f | FileCheck %s
// CHECK-COUNT-3: arith.muli
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: structured.spatial_region
func.func @f(%n: index, %at: index) -> i32 {
  %square = arith.muli %n, %n : index
  %fourth = arith.muli %square, %square : index
  %eighth = arith.muli %fourth, %fourth : index
  %cells = memref.alloca(%eighth) : memref<?xi32>
  %value = memref.load %cells[%at] : memref<?xi32>
  return %value : i32
}
