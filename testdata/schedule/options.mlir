// RUN: weftc opt %s -p 'schedule{only=unroll}' | grep -o 'unroll([^)]*)' | xargs | FileCheck %s
// CHECK: {{^}}unroll(loop=1,by=2) unroll(loop=1,by=3) unroll(loop=1,by=4) unroll(loop=1,by=5) unroll(loop=2,by=2)
// CHECK-SAME: unroll(loop=2,by=16){{$}}

// RUN: weftc opt %s -p 'schedule{scope-limit=1}' | not grep loop=2
// RUN: weftc opt %s -p 'schedule{loop=2}' | not grep loop=1

// RUN: not weftc opt %s -p 'schedule{factor=1}' 2>&1 | FileCheck %s --check-prefix=FACTOR
// FACTOR: option `factor` of `schedule` must be from 2 to 64, not 1

!m = memref<?x?xf32>
func.func @f(%0: !m, %1: !m, %2: index) {
  structured.spatial_region "f" (%a = %0, %b = %1, %n = %2) : (!m, !m, index) -> ()
      attributes {disjoint = array<i64: 0, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    scf.for %i = %c0 to %c5 step %c1 {
      %x = memref.load %a[%c0, %i] : !m
      memref.store %x, %b[%c0, %i] : !m
    }
    scf.for %i = %c0 to %n step %c1 {
      %x = memref.load %a[%c0, %i] : !m
      memref.store %x, %b[%c0, %i] : !m
    }
  }
  return
}
