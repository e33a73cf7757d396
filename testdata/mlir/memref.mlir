// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/prints-as-mlir.sh %s

memref.global "private" constant @c : memref<2xi32> = dense<[1, 2]> {alignment = 8}
memref.global @u : memref<f32> = uninitialized
memref.global @external : memref<4xi8>

func.func @access(%a: index, %x: f32) {
  %0 = memref.alloc(%a) {alignment = 64} : memref<?x4xf32>
  %1 = memref.alloca()[%a] : memref<4xf32, strided<[1], offset: ?>>
  %2 = memref.load %0[%a, %a] {nontemporal = true} : memref<?x4xf32>
  %3 = memref.get_global @u : memref<f32>
  memref.store %x, %3[] : memref<f32>
  %4 = memref.dim %0, %a : memref<?x4xf32>
  memref.copy %0, %0 : memref<?x4xf32> to memref<?x4xf32>
  memref.dealloc %0 : memref<?x4xf32>
  return
}

func.func @views(%a: index, %m: memref<?x4xf32>, %b: memref<64xi8>, %x: f32, %v: memref<?xf32>, %sh: memref<1xindex>) {
  %0 = memref.subview %m[%a, 0][2, 4][1, 1] : memref<?x4xf32> to memref<2x4xf32, strided<[4, 1], offset: ?>>
  %1 = memref.cast %m : memref<?x4xf32> to memref<*xf32>
  %2 = memref.reinterpret_cast %m to offset: [0], sizes: [%a], strides: [1] : memref<?x4xf32> to memref<?xf32>
  %3 = memref.view %b[%a][] : memref<64xi8> to memref<4xf32>
  %4 = memref.collapse_shape %m [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  %5 = memref.expand_shape %v [[0, 1]] output_shape [%a, 4] : memref<?xf32> into memref<?x4xf32>
  %6 = memref.assume_alignment %m, 16 : memref<?x4xf32>
  %7 = memref.extract_aligned_pointer_as_index %m : memref<?x4xf32> -> index
  %8 = memref.atomic_rmw addf %x, %v[%a] : (f32, memref<?xf32>) -> f32
  %9 = memref.reshape %m(%sh) : (memref<?x4xf32>, memref<1xindex>) -> memref<?xf32>
  %10 = memref.realloc %v(%a) : memref<?xf32> to memref<?xf32>
  %11 = memref.memory_space_cast %v : memref<?xf32> to memref<?xf32, 1>
  %12 = memref.rank %v : memref<?xf32>
  %13:4 = memref.extract_strided_metadata %v : memref<?xf32> -> memref<f32>, index, index, index
  %row = memref.subview %m[2, 0][1, 2][1, 2] : memref<?x4xf32> to memref<2xf32, strided<[2], offset: 8>>
  %kept = memref.alloca_scope -> f32 { memref.alloca_scope.return %x : f32 }
  return
}
