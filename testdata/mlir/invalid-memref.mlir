// One failing example for each invariant of an op in memref.
// REQUIRES: mlir-opt-22
// RUN: weftc opt %s --split-input-file --verify-diagnostics
// RUN: bash %S/Inputs/mlir-refuses-each.sh %s

func.func @f() {
  // expected-error @below {{`memref.alloc` has 0 sizes, but memref<?xf32> needs 1}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`memref.alloca` has 0 symbols, but memref<4xf32, strided<[?]>> needs 1}}
  %0 = memref.alloca() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`memref.alloc` needs its attribute `alignment` to be an i64 power of two, but it is 3 : i64}}
  %0 = memref.alloc() {alignment = 3} : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error @below {{`memref.load` has 0 indices, but memref<?xf32> needs 1}}
  %0 = memref.load %m[] : memref<?xf32>
  return
}

// -----

func.func @f(%x: f32, %n: index, %m: memref<?xf32>) {
  // expected-error @below {{`memref.store` has 2 indices, but memref<?xf32> needs 1}}
  memref.store %x, %m[%n, %n] : memref<?xf32>
  return
}

// -----

func.func @f(%i: i32, %n: index, %m: memref<?xf32>) {
  // expected-error @below {{`memref.store` needs `value` to be f32 to match `memref`, but it is i32}}
  "memref.store"(%i, %m, %n) : (i32, memref<?xf32>, index) -> ()
  return
}

// -----

func.func @f(%x: f32, %n: index, %m: memref<?xf32>) {
  // expected-error @below {{`memref.atomic_rmw addi` does not apply to f32}}
  %0 = memref.atomic_rmw addi %x, %m[%n] : (f32, memref<?xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  // expected-error @below {{`memref.realloc` may change only the size of one dimension, not memref<?xf32> to memref<4xi32>}}
  %0 = memref.realloc %m : memref<?xf32> to memref<4xi32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{the operands of `memref.alloca_scope.return` must be (i32) to match the results of `memref.alloca_scope`, but are ()}}
  %0 = memref.alloca_scope -> i32 {}
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %scalar: memref<f32>) {
  // expected-error @below {{`memref.copy` needs one shape and element type, but has memref<4x4xf32> and memref<f32>}}
  memref.copy %m, %scalar : memref<4x4xf32> to memref<f32>
  return
}

// -----

func.func @f(%n: index, %scalar: memref<f32>) {
  // expected-error @below {{`memref.dim` needs a memref that has dimensions}}
  %0 = memref.dim %scalar, %n : memref<f32>
  return
}

// -----

// expected-error @below {{`memref.global` needs a memref type of static shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @below {{the initial value of `memref.global` must be `unit` or elements of tensor<2xf32>}}
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<1> : tensor<2xi32>}> : () -> ()

// -----

func.func @f() {
  // expected-error @below {{`memref.get_global` refers to `@f`, but no `memref.global` has that name}}
  %0 = memref.get_global @f : memref<f32>
  return
}

// -----

memref.global @g : memref<f32>
// expected-error @below {{the results of `memref.get_global` must be (memref<f32>) to match the global, but are (memref<i32>)}}
%0 = memref.get_global @g : memref<i32>

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.cast` cannot turn memref<4x4xf32> into memref<4x4xi32>: the element type and memory space must stay}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xi32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.cast` cannot turn memref<4x4xf32> into memref<?x5xf32>: their shapes differ}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<?x5xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.cast` cannot turn memref<4x4xf32> into memref<4x4xf32, strided<[8, 1]>>: their layouts differ}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xf32, strided<[8, 1]>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.memory_space_cast` cannot turn memref<4x4xf32> into memref<?x4xf32, 1>: only the memory space may change}}
  %0 = memref.memory_space_cast %m : memref<4x4xf32> to memref<?x4xf32, 1>
  return
}

// -----

func.func @f(%n: index, %m: memref<?xf32>) {
  // expected-error @below {{`memref.view` cannot turn memref<?xf32> into memref<4xf32>: the source must be one dimension of i8}}
  %0 = memref.view %m[%n][] : memref<?xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %shape: memref<2xindex>) {
  // expected-error @below {{`memref.reshape` cannot turn memref<4xf32> into memref<?xf32>: the shape must be one integer for each dimension}}
  %0 = memref.reshape %m(%shape) : (memref<4xf32>, memref<2xindex>) -> memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.reinterpret_cast` cannot turn memref<4x4xf32> into memref<16xf32>: the result must have the given offset, sizes and strides}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<4x4xf32> to memref<16xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`static_offsets` of `memref.subview` must have the length 2, not 1}}
  %0 = memref.subview %m[0] [2] [1] : memref<4x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.subview` cannot turn memref<4x4xf32> into memref<2x4xf32, strided<[4, 1], offset: 12>>: the part must lie inside the source}}
  %0 = memref.subview %m[3, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1], offset: 12>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.subview` cannot turn memref<4x4xf32> into memref<2x2xf32>: the result must have the sizes and strides of the part}}
  %0 = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.subview` cannot turn memref<4x4xf32> into memref<2x4xf32>: the result must have the offset of the part}}
  %0 = memref.subview %m[1, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.collapse_shape` cannot turn memref<4x4xf32> into memref<16xf32>: the groups must list each dimension once, in order}}
  %0 = memref.collapse_shape %m [[1, 0]] : memref<4x4xf32> into memref<16xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.collapse_shape` cannot turn memref<4x4xf32> into memref<15xf32>: each group must keep its number of elements}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32> into memref<15xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{`memref.expand_shape` cannot turn memref<4x4xf32> into memref<4x2x2xf32>: the result must have the output shape}}
  %0 = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x4xf32> into memref<4x2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{the results of `memref.extract_strided_metadata` must be (memref<f32>, index, index, index, index, index) to match its source, but are (memref<f32>, index)}}
  %0:2 = memref.extract_strided_metadata %m : memref<4x4xf32> -> memref<f32>, index
  return
}

// -----

func.func @f(%a: memref<2x4xf32>) {
  // expected-error @below {{does not give}}
  %0 = memref.transpose %a (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %i: index) {
  // expected-error @below {{needs a locality from 0 to 3}}
  memref.prefetch %a[%i], read, locality<4>, data : memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %i: index) {
  // expected-error @below {{both stride operands or neither}}
  memref.dma_start %a[%i], %a[%i], %i, %a[%i], %i : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%a: memref<4x4xf32, strided<[8, 1]>>) {
  // expected-error @below {{each group must be contiguous}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32>
  return
}
