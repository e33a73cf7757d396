// RUN: bash %S/Inputs/prints-as-mlir.sh %s

func.func @transfer(%a: memref<2x4xf32>, %b: memref<?xf32, 1>, %tag: memref<1xi32>, %i: index) {
  memref.prefetch %a[%i, %i], read, locality<3>, data : memref<2x4xf32>
  memref.prefetch %b[%i], write, locality<0>, instr : memref<?xf32, 1>
  %0:2 = memref.distinct_objects %a, %b {note} : memref<2x4xf32>, memref<?xf32, 1>
  %1 = memref.generic_atomic_rmw %b[%i] : memref<?xf32, 1> {
  ^bb0(%old: f32):
    %new = arith.addf %old, %old : f32
    memref.atomic_yield %new : f32
  } {note}
  memref.dma_start %a[%i, %i], %b[%i], %i, %tag[%i] : memref<2x4xf32>, memref<?xf32, 1>, memref<1xi32>
  memref.dma_start %b[%i], %a[%i, %i], %i, %tag[%i], %i, %i : memref<?xf32, 1>, memref<2x4xf32>, memref<1xi32>
  memref.dma_wait %tag[%i], %i {note} : memref<1xi32>
  %2 = memref.transpose %a (i, j) -> (j, i) {note} : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  return
}
