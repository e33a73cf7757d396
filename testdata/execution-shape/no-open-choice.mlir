// A candidate whose Spatial region would keep a multiply-add goes no further.
// RUN: weftc opt %s --execution-shape --split-input-file --verify-diagnostics

// expected-note @below {{`flushes` is defined here}}
llvm.func @flushes(%a: f32) attributes {denormal_fp_math = "preserve-sign,preserve-sign"} {
  "structured.spatial_region"(%a) <{name = "flushes"}> ({
  ^bb0(%x: f32):
    // expected-error @below {{its function states a floating-point policy}}
    %r = llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
    structured.spatial_yield
  }) : (f32) -> ()
  llvm.return
}

// -----

// expected-note @unknown {{dropped the candidate [] (illegal)}}
func.func @mixed(%a: f32, %v: vector<[4]xf32>) {
  "structured.spatial_region"(%a, %v) <{name = "mixed"}> ({
  ^bb0(%x: f32, %y: vector<[4]xf32>):
    %r = llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
    // expected-error @below {{`arith` has no `vector<[4]xf32>`}}
    %s = llvm.intr.fmuladd(%y, %y, %y) : (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) -> vector<[4]xf32>
    structured.spatial_yield
  }) : (f32, vector<[4]xf32>) -> ()
  return
}
