// What layer norms and GELUs hold needs no unit. The values are C's: the root from `long double`, and
// the powers from `__builtin_powif`.
// RUN: weftc run %s --entry f --arg 1.7 --check -q | FileCheck %s --match-full-lines
// CHECK: 0.766965
// CHECK-NEXT: 41.03387
// CHECK-NEXT: 0.20354162
// CHECK-NEXT: 1.0
func.func @f(%x: f32) -> (f32, f32, f32, f32) {
  %c7 = arith.constant 7 : i32
  %minus3 = arith.constant -3 : i64
  %c0 = arith.constant 0 : i32
  %0 = math.rsqrt %x : f32
  %1 = math.fpowi %x, %c7 : f32, i32
  %2 = math.fpowi %x, %minus3 : f32, i64
  %3 = math.fpowi %x, %c0 : f32, i32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}
