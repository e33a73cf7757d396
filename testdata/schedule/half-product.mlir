// The partial products of f16 start from its own 1.0.
// RUN: weftc run %s --entry power --check -q --arg=1.5 --arg=5 \
// RUN:   -p 'ownership{kernel=power},schedule{drop-parent only=partial-sums factor=2},special-math' | FileCheck %s
// CHECK: 7.59375
func.func @power(%x: f32, %n: i32) -> f32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %one = arith.constant 1.0 : f16
  %half = arith.truncf %x : f32 to f16
  %power = scf.for %i = %c0 to %n step %c1 iter_args(%product = %one) -> f16 : i32 {
    %next = arith.mulf %product, %half fastmath<reassoc> : f16
    scf.yield %next : f16
  }
  %wide = arith.extf %power : f16 to f32
  return %wide : f32
}
