// RUN: weftc opt %s --convert-complex-to-standard | FileCheck %s --check-prefixes=CHECK,IMPROVED --implicit-check-not=complex.
// RUN: weftc opt %s --convert-complex-to-standard=complex-range=basic | FileCheck %s --check-prefixes=CHECK,BASIC

// Four products, which nothing may fuse.
// CHECK-LABEL: @product
// CHECK-NOT: fastmath
// CHECK-COUNT-4: arith.mulf %arg{{.}}, %arg{{.}} : f32
// CHECK-NOT: fastmath
// CHECK: complex.create
func.func @product(%a: f32, %b: f32, %c: f32, %d: f32) -> complex<f32> {
  %z = complex.create %a, %b : complex<f32>
  %w = complex.create %c, %d : complex<f32>
  %0 = complex.mul %z, %w fastmath<fast> : complex<f32>
  return %0 : complex<f32>
}

// CHECK-LABEL: @modulus
// CHECK: complex.re
// CHECK: complex.im
// IMPROVED: math.sqrt %{{.*}} : f64
// BASIC: math.sqrt %{{.*}} : f32
// CHECK: arith.truncf %{{.*}} : f32 to f16
func.func @modulus(%z: complex<f16>) -> f16 {
  %0 = complex.abs %z : complex<f16>
  return %0 : f16
}

// CHECK-LABEL: @grant
// CHECK: math.cos %arg0 fastmath<afn> : f32
func.func @grant(%x: f32) -> f32 {
  %z = complex.create %x, %x : complex<f32>
  %0 = complex.exp %z fastmath<fast> : complex<f32>
  %1 = complex.re %0 : complex<f32>
  return %1 : f32
}

// CHECK-LABEL: @powers
// CHECK-NOT: scf.while
// CHECK: arith.cmpi slt, %arg1
// CHECK: scf.while
func.func @powers(%x: f64, %n: i64) -> i1 {
  %z = complex.create %x, %x : complex<f64>
  %five = arith.constant -5 : i32
  %0 = complex.powi %z, %five : complex<f64>, i32
  %1 = complex.powi %0, %n : complex<f64>, i64
  %2 = complex.neq %0, %1 : complex<f64>
  return %2 : i1
}

// CHECK-LABEL: @control
// CHECK: scf.for {{.*}} -> (f32, i1, f32)
// CHECK: scf.if {{.*}} -> (f32, f32)
// CHECK: cf.cond_br %{{.*}}, ^bb1(%{{.*}} : f32, f32), ^bb1(%{{.*}} : f32, f32)
// CHECK: arith.shli
func.func @control(%bits: i64, %n: index, %flag: i1) -> i64 {
  %z = complex.bitcast %bits : i64 to complex<f32>
  %i = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %0:2 = scf.for %k = %n to %n step %n iter_args(%sum = %z, %same = %flag) -> (complex<f32>, i1) {
    %1 = scf.if %same -> complex<f32> {
      %2 = complex.add %sum, %i : complex<f32>
      scf.yield %2 : complex<f32>
    } else {
      %2 = arith.select %flag, %sum, %i : complex<f32>
      scf.yield %2 : complex<f32>
    }
    %3 = complex.eq %1, %z : complex<f32>
    scf.yield %1, %3 : complex<f32>, i1
  }
  cf.cond_br %0#1, ^exit(%0#0 : complex<f32>), ^exit(%i : complex<f32>)
^exit(%last: complex<f32>):
  %4 = complex.bitcast %last : complex<f32> to i64
  return %4 : i64
}
