// RUN: weftc opt %s -p raise,ownership --print-identity | FileCheck %s

// CHECK: [ownership:selection(in=choose,nth=1), ownership:specialize(arg=2,value=500), ownership:function]

func.func private @report()

// CHECK-LABEL: func.func private @fill
// CHECK: structured.spatial_region "fill"
// CHECK: arith.constant 500 : index
func.func private @fill(%to: memref<500xindex>, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %count step %c1 {
    memref.store %i, %to[%i] : memref<500xindex>
  }
  return
}

// Two loops that share a launch.
// CHECK-LABEL: func.func @choose
// CHECK-NOT: scf.for
// CHECK: call @choose.selection1
// CHECK: structured.spatial_region "choose:{{[0-9]+}}:if"
func.func @choose(%to: memref<500xindex>, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c200 = arith.constant 200 : index
  %c500 = arith.constant 500 : index
  call @fill(%to, %c500) : (memref<500xindex>, index) -> ()
  call @report() : () -> ()
  scf.if %flag {
    scf.for %i = %c0 to %c200 step %c1 {
      memref.store %c0, %to[%i] : memref<500xindex>
    }
    scf.for %i = %c200 to %c500 step %c1 {
      memref.store %c1, %to[%i] : memref<500xindex>
    }
  }
  return
}
