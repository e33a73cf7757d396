// Results so near a tie that `pxfm` misrounds them, and the sign of a power of zero.
// RUN: weftc run %s --entry hardest --arg 0x1.33333p+13 --arg -0x1.e1dbe2p-8 --check 2>&1 | FileCheck %s
// CHECK: check passed
// RUN: weftc run %s --entry power --arg -0.0 --arg -1 --max-ulp 1 --check | grep -x -- -inf

func.func @hardest(%x: f32, %y: f32) -> (f32, f32) {
  %sin = math.sin %x : f32
  %exp = math.exp %y : f32
  return %sin, %exp : f32, f32
}

func.func @power(%x: f32, %y: f32) -> f32 {
  %power = math.powf %x, %y : f32
  return %power : f32
}
