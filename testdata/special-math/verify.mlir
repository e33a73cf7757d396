// RUN: weftc opt %s --split-input-file --verify-diagnostics

func.func @too_tight(%x: f32) -> f32 {
  // expected-error @+1 {{so it cannot have the tier `correctly-rounded`}}
  %0 = sfu.fast.exp %x {weft.tier = "correctly-rounded"} : f32
  return %0 : f32
}

// -----

func.func @no_afn(%x: f32) -> f32 {
  // expected-error @+1 {{has the tier `4ulp` without `afn`}}
  %0 = sfu.fast.exp %x {weft.tier = "4ulp"} : f32
  return %0 : f32
}

// -----

func.func @no_tier(%x: f32) -> f32 {
  // expected-error @+1 {{weft.tier}}
  %0 = sfu.precise.exp %x : f32
  return %0 : f32
}
