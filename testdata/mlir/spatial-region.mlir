// RUN: weftc opt %s --mlir-print-op-generic | weftc opt | FileCheck %s

// CHECK: %0 = structured.spatial_region "twice" (%arg1 = %arg0) : (i32) -> i32 {
// CHECK-NEXT: %1 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: structured.spatial_yield %1 : i32
// CHECK: structured.spatial_region "idle" () : () -> () attributes {note} {
// CHECK-NEXT: structured.spatial_yield
func.func @f(%a: i32) {
  %0 = structured.spatial_region "twice" (%a = %a) : (i32) -> i32 {
    %sum = arith.addi %a, %a : i32
    structured.spatial_yield %sum : i32
  }
  structured.spatial_region "idle" () : () -> () attributes {note} {}
  return
}
