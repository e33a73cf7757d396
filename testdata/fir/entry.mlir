// Complex numbers as the arguments and results of `run --entry`.
// RUN: run() { weftc run %s --on source -q --entry "$@"; }; \
// RUN: ( run quotient --arg 1e+1-5J --arg '(1, 2)' --save q && \
// RUN:   run quotient --arg q/result0.npy --arg -2j && \
// RUN:   run quotient --arg -inf --arg 2 && \
// RUN:   run table --save t && \
// RUN:   run swap --arg t/result0.npy && \
// RUN:   run scale --arg '(0.5+1j)' --arg 0 --save s && \
// RUN:   run scale --arg 0.5+1j --arg 3 --save s && run scale --arg s/arg0.npy --arg 2 ) | FileCheck %s
// RUN: grep -q "'<c16'" q/result0.npy && grep -q "'<c8'" t/result0.npy
// RUN: not weftc run %s --on source --entry quotient --arg 1+2 --arg 1 2>&1 | FileCheck %s --check-prefix=TEXT
// RUN: not weftc run %s --on source --entry scale --arg q/result0.npy --arg 1 2>&1 | FileCheck %s --check-prefix=WIDTH
// RUN: weftc opt %s --emit llvm | FileCheck %s --check-prefix=LLVM

// CHECK: (0.0, -5.0)
// CHECK-NEXT: (2.5, {{-?}}0.0)
// CHECK-NEXT: (-inf, NaN)
// CHECK-NEXT: [(1.0, 2.0), (1.0, 2.0)]
// CHECK-NEXT: [(1.0, 2.0), (2.0, 1.0)]
// CHECK-NEXT: (0.0, 0.0)
// CHECK-NEXT: (1.5, 3.0)
// CHECK-NEXT: (3.0, 6.0)

// TEXT: `1+2` is not a complex number such as `1.5+2j` or `(1.5,2)`
// WIDTH: has type !fir.ref<complex<f32>>
// WIDTH: holds complex128

// LLVM: @twice = {{.*}}[2 x [2 x float]] {{\[}}[2 x float] [float 1.0{{.*}}, float 2.0{{.*}}], [2 x float] [float 1.0

func.func @quotient(%a: !fir.complex<8>, %b: !fir.complex<8>) -> !fir.complex<8> {
  %0 = fir.divc %a, %b : !fir.complex<8>
  return %0 : !fir.complex<8>
}

memref.global constant @twice : memref<2xcomplex<f32>> = dense<(1.0, 2.0)>

func.func @table() -> memref<2xcomplex<f32>> {
  %0 = memref.get_global @twice : memref<2xcomplex<f32>>
  return %0 : memref<2xcomplex<f32>>
}

func.func @swap(%all: memref<?xcomplex<f32>>) -> memref<?xcomplex<f32>> {
  %c1 = arith.constant 1 : index
  %z = memref.load %all[%c1] : memref<?xcomplex<f32>>
  %i = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %0 = complex.conj %z : complex<f32>
  %1 = complex.mul %0, %i : complex<f32>
  memref.store %1, %all[%c1] : memref<?xcomplex<f32>>
  return %all : memref<?xcomplex<f32>>
}

func.func @scale(%z: !fir.ref<complex<f32>>, %n: !fir.ref<i32>) -> complex<f32> {
  %0 = fir.load %z : !fir.ref<complex<f32>>
  %1 = fir.load %n : !fir.ref<i32>
  %2 = fir.convert %1 : (i32) -> f32
  %3 = fir.zero_bits complex<f32>
  %4 = fir.insert_value %3, %2, [0 : index] : (complex<f32>, f32) -> complex<f32>
  %5 = fir.mulc %0, %4 : complex<f32>
  fir.store %5 to %z : !fir.ref<complex<f32>>
  return %5 : complex<f32>
}
