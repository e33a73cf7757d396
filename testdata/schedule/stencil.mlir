// A cell may depend on the row above to its left, and not to its right.
// RUN: weftc opt %s -p 'schedule{drop-parent only=jam factor=2}' | FileCheck %s
// RUN: weftc opt %s -p 'schedule{drop-parent only=interchange}' --print-identity | grep schedule:interchange
// RUN: sed 's/side = arith.subi/side = arith.addi/' %s > right.mlir
// RUN: not weftc opt right.mlir -p 'schedule{drop-parent only=jam factor=2}'
// RUN: not weftc opt right.mlir -p 'schedule{drop-parent only=interchange}'
// CHECK-COUNT-2: scf.for
// CHECK-NOT: scf.for
// CHECK: weft.share = 2
!m = memref<?x8xf32>
func.func @f(%0: !m, %1: !m, %2: index) {
  structured.spatial_region "f" (%a = %0, %b = %1, %n = %2) : (!m, !m, index) -> ()
      attributes {disjoint = array<i64: 0, 1>} {
    %c1 = arith.constant 1 : index
    %c7 = arith.constant 7 : index
    scf.for %i = %c1 to %n step %c1 {
      scf.for %j = %c1 to %c7 step %c1 {
        %up = arith.subi %i, %c1 : index
        %side = arith.subi %j, %c1 : index
        %x = memref.load %a[%up, %side] : !m
        memref.store %x, %a[%i, %j] : !m
      }
    }
  }
  return
}
