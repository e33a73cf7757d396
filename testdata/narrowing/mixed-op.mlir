// RUN: weftc opt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// Rounding this product to f32 first would give 1.111330 (0x3c72).
// CHECK: arith.constant 1.1123{{.*}} : f16
func.func @rounds_once() -> f16 {
  %a = arith.constant 0x3c0b : f16
  %b = arith.constant 1.1 : f32
  %c = arith.constant 0.0 : f16
  %0 = sfu.mixed_fma %a, %b, %c {mode = 5 : i32} : f16, f32, f16
  return %0 : f16
}

// -----

func.func @wrong_mode(%a: f16, %b: f32) -> f16 {
  // expected-error @below {{`sfu.mixed_fma` on these types needs the mode 1, not 0}}
  %0 = sfu.mixed_fma %a, %b, %b {mode = 0 : i32} : f16, f32, f32
  return %0 : f16
}
