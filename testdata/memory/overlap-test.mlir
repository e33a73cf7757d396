// RUN: split-file %s %t
// RUN: weftc opt %t/memrefs.mlir -p 'memory{only=overlap-test drop-parent}' -o tested.mlir
// RUN: FileCheck %s < tested.mlir
// RUN: weftc opt tested.mlir -p 'memory{only=overlap-test}' | diff tested.mlir -
// RUN: not weftc opt %t/gather.mlir -p 'memory{only=overlap-test drop-parent}' 2>&1 | FileCheck %s --check-prefix=GATHER

// CHECK-DAG: memref.extract_aligned_pointer_as_index
// CHECK-DAG: memref.dim
// CHECK: %[[RESULT:.*]] = scf.if
// CHECK-NEXT: structured.spatial_region {{.*}}disjoint = array<i64: 0, 1>
// CHECK: else
// CHECK-NEXT: structured.spatial_region {{.*}} {fallback}
// CHECK: return %[[RESULT]]

// GATHER: the range of this access is not known at launch

//--- memrefs.mlir
func.func @f(%a: memref<?xf32>, %b: memref<8xf32>, %n: index) -> f32 {
  %r = structured.spatial_region "f" (%x = %a, %y = %b, %i = %n) : (memref<?xf32>, memref<8xf32>, index) -> f32 {
    %v = memref.load %x[%i] : memref<?xf32>
    memref.store %v, %y[%i] : memref<8xf32>
    structured.spatial_yield %v : f32
  }
  return %r : f32
}

//--- gather.mlir
func.func @f(%a: !llvm.ptr, %b: !llvm.ptr) {
  structured.spatial_region "f" (%x = %a, %y = %b) : (!llvm.ptr, !llvm.ptr) -> () {
    %i = llvm.load %x : !llvm.ptr -> i64
    %p = llvm.getelementptr %y[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
    llvm.store %i, %p : i64, !llvm.ptr
  }
  return
}
