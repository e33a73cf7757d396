// RUN: weftc opt %s -p 'memory{only=register drop-parent}' | FileCheck %s
// RUN: sed 's/attributes {disjoint = [^}]*}//' %s > aliased.mlir
// RUN: not weftc opt aliased.mlir -p 'memory{only=register drop-parent}' 2>&1 | FileCheck %s --check-prefix=ALIASED

// The loop may make no trip, so the load and the store are guarded.
// CHECK: %[[RUNS:.*]] = arith.cmpi slt
// CHECK: %[[FIRST:.*]] = scf.if %[[RUNS]]
// CHECK-NEXT: memref.load
// CHECK: %[[LAST:.*]] = scf.for {{.*}} iter_args(%[[SUM:.*]] = %[[FIRST]])
// CHECK-NEXT: memref.load
// CHECK-NEXT: arith.addf %[[SUM]]
// CHECK-NEXT: scf.yield
// CHECK: scf.if
// CHECK-NEXT: memref.store %[[LAST]]

// ALIASED: another access of the loop may touch this cell
func.func @f(%a: memref<?xf32>, %b: memref<f32>, %count: index) {
  structured.spatial_region "f" (%x = %a, %cell = %b, %n = %count) : (memref<?xf32>, memref<f32>, index) -> () attributes {disjoint = array<i64: 0, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %i = %c0 to %n step %c1 {
      %old = memref.load %cell[] : memref<f32>
      %v = memref.load %x[%i] : memref<?xf32>
      %new = arith.addf %old, %v : f32
      memref.store %new, %cell[] : memref<f32>
    }
  }
  return
}
