// `--entry` needs no outside tool.
// RUN: ln -s %S/Inputs in
// RUN: for layout in matrix matrix-fortran matrix-big-endian; do \
// RUN:   WEFT_CLANG=absent weftc run %s --entry double --arg in/$layout.npy --save $layout --check -q | grep -x 21 \
// RUN:     && cmp $layout/arg0.npy in/matrix-doubled.npy && test -f $layout/result0.npy || exit 1; done
func.func @double(%m: memref<?x3xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %rows = memref.dim %m, %c0 : memref<?x3xi32>
  %total = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %zero) -> (i32) {
    %row = scf.for %j = %c0 to %c3 step %c1 iter_args(%sum = %outer) -> (i32) {
      %x = memref.load %m[%i, %j] : memref<?x3xi32>
      %twice = arith.addi %x, %x : i32
      memref.store %twice, %m[%i, %j] : memref<?x3xi32>
      %next = arith.addi %sum, %x : i32
      scf.yield %next : i32
    }
    scf.yield %row : i32
  }
  return %total : i32
}

// RUN: weftc run %s --entry scalars --arg -128 --arg 0x1.8p1 --arg -Infinity --arg true --check -q | FileCheck %s --match-full-lines
// CHECK: 0
// CHECK-NEXT: 9.0
// CHECK-NEXT: inf
// CHECK-NEXT: true
func.func @scalars(%i: i8, %f: f32, %d: f64, %b: i1) -> (i8, f32, f64, i1) {
  %0 = arith.addi %i, %i : i8
  %1 = arith.mulf %f, %f : f32
  %2 = arith.negf %d : f64
  return %0, %1, %2, %b : i8, f32, f64, i1
}

// The entry may call the kernel, and return an array.
// RUN: weftc run %s --entry caller --kernel double --arg in/matrix.npy --check 2>&1 | FileCheck %s --check-prefix=CALLER
// CALLER: {{\[\[}}4, 8, 12], [16, 20, 24]]
// CALLER-NEXT: weftc: double: {{.*}} 2 launches
func.func @caller(%m: memref<?x3xi32>) -> memref<?x3xi32> {
  %0 = call @double(%m) : (memref<?x3xi32>) -> i32
  %1 = call @double(%m) : (memref<?x3xi32>) -> i32
  return %m : memref<?x3xi32>
}

// RUN: not weftc run %s --entry pick --arg in/floats.npy --arg 4 --save none 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: test ! -e none
func.func @pick(%x: memref<4xf32>, %i: index) -> f32 {
  // BOUNDS: entry.mlir:[[@LINE+1]]:{{.*}} load from the wild address
  %0 = memref.load %x[%i] : memref<4xf32>
  return %0 : f32
}

func.func @transposed(%m: memref<3x2xi32>) {
  return
}

// RUN: (not weftc run %s --entry pick --arg 1; \
// RUN:  not weftc run %s --entry pick --arg 1 --arg 1; \
// RUN:  not weftc run %s --entry pick --arg in/matrix.npy --arg 1; \
// RUN:  not weftc run %s --entry pick --arg in/floats.npy --arg 1.5; \
// RUN:  not weftc run %s --entry transposed --arg in/matrix.npy; \
// RUN:  not weftc run %s --entry double --arg in/cut-short.npy; \
// RUN:  not weftc run %s --entry scalars --arg 256 --arg 0 --arg 0 --arg 0) 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: `pick(memref<4xf32>, index)` takes 2 arguments, but got 1
// BAD: argument 0 of `pick` has type memref<4xf32>: it needs a .npy file, not `1`
// BAD: its elements are f32, but `in/matrix.npy` holds int32
// BAD: argument 1 of `pick` has type index: `1.5` is not an integer
// BAD: `in/matrix.npy` has the shape (2, 3)
// BAD: it is cut short: its shape needs 24 bytes, and it has 19
// BAD: `256` does not fit 8 bits
