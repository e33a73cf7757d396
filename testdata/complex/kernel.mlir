// Complex ops, memrefs and loop-carried values in kernels.

// Sums and products need no flag.
// RUN: weftc run %s --entry exact --kernel horner --check 2>&1 | FileCheck %s --check-prefix=EXACT
// EXACT: 18
// EXACT: -1
// EXACT: horner: {{.*}} [ownership:function
// EXACT-NOT: complex:
func.func @horner(%c: memref<?x2xcomplex<f32>>, %z: complex<f32>) -> complex<f32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %c, %c0 : memref<?x2xcomplex<f32>>
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %p = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> complex<f32> {
    %term = memref.load %c[%i, %c1] : memref<?x2xcomplex<f32>>
    %scaled = complex.mul %sum, %z : complex<f32>
    %next = complex.add %scaled, %term : complex<f32>
    %mirrored = complex.conj %next : complex<f32>
    memref.store %mirrored, %c[%i, %c0] : memref<?x2xcomplex<f32>>
    scf.yield %next : complex<f32>
  }
  return %p : complex<f32>
}

// With each term 3 + 4i and z = 1 - i, the sums are 3 + 4i, 10 + 5i and 18 - i.
func.func @exact() -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c = memref.alloca(%c3) : memref<?x2xcomplex<f32>>
  %term = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  scf.for %i = %c0 to %c3 step %c1 {
    memref.store %term, %c[%i, %c1] : memref<?x2xcomplex<f32>>
  }
  %z = complex.constant [1.0 : f32, -1.0 : f32] : complex<f32>
  %p = func.call @horner(%c, %z) : (memref<?x2xcomplex<f32>>, complex<f32>) -> complex<f32>
  %re = complex.re %p : complex<f32>
  %im = complex.im %p : complex<f32>
  return %re, %im : f32, f32
}

// RUN: weftc run %s --entry modulus --arg 3 --arg -4 --complex improved --check 2>&1 | FileCheck %s
// CHECK: 5
// CHECK: [ownership:function complex:improved]
// RUN: not weftc compile %s --kernel modulus -o out 2>&1 | FileCheck %s --check-prefix=PRECISE
// PRECISE: it has `complex.abs`, which is a library call under `--complex precise`
func.func @modulus(%re: f64, %im: f64) -> f64 {
  %z = complex.create %re, %im : complex<f64>
  %r = complex.abs %z : complex<f64>
  return %r : f64
}
