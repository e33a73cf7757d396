// RUN: weftc opt %s -p 'ownership{kernel=forms},narrowing' | FileCheck %s
// RUN: weftc opt %s -p 'ownership{kernel=forms},narrowing' --fabric small | FileCheck %s --check-prefix=SMALL
// RUN: weftc fabric new --rows 4 --columns 4 --float-tiles 14 --mixed-tiles 1 -o one.mlir
// RUN: weftc run %s --entry forms --arg=-1.5 --arg 0 --arg 3 --fabric one.mlir --check 2>&1 | FileCheck %s --check-prefix=ONE

// The first child is the fused one. The sign fix is its addend.
// CHECK: %[[ZERO:.*]] = arith.constant -0.0{{.*}} : f16
// CHECK-NEXT: sfu.mixed_fma %{{.*}}, %{{.*}}, %[[ZERO]] {mode = 5 : i32} : f16, f32, f16
// A barrier, a directed rounding and a product with another user stay.
// CHECK: arith.truncf %{{.*}} {weft.narrowing = "barrier"}
// CHECK: sfu.mixed_fma {{.*}} {mode = 8 : i32} : f32, f32, f32
// CHECK: arith.truncf %{{.*}} upward {weft.narrowing
// CHECK: arith.truncf %{{.*}} {weft.narrowing = "signed_product"}

// SMALL-NOT: sfu.mixed_fma
// SMALL: weft.narrowing = "signed_product"
// SMALL-NOT: sfu.mixed_fma

// ONE: narrowing:signed-product(nth=1{{.*}}) narrowing:barrier(nth=2) narrowing:plain(nth=3)
// ONE: check passed
func.func @forms(%h: f16, %p: i8, %q: i8) -> (f16, f16, f16, f16, f16, f32) {
  %x = arith.extf %h : f16 to f32
  %a = arith.sitofp %p : i8 to f32
  %b = arith.sitofp %q : i8 to f32
  %scaled = arith.mulf %x, %a : f32
  %0 = arith.truncf %scaled : f32 to f16
  %gain = arith.constant 1.1 : f32
  %inexact = arith.mulf %x, %gain : f32
  %1 = arith.truncf %inexact : f32 to f16
  %square = arith.mulf %b, %b : f32
  %difference = arith.subf %a, %square : f32
  %2 = arith.truncf %difference : f32 to f16
  %sum = arith.addf %a, %b : f32
  %3 = arith.truncf %sum upward : f32 to f16
  %shared = arith.mulf %x, %b : f32
  %4 = arith.truncf %shared : f32 to f16
  return %0, %1, %2, %3, %4, %shared : f16, f16, f16, f16, f16, f32
}
