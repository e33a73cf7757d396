// A parent with no open choice in its Spatial regions keeps its identity, and gains no decision.
// RUN: weftc opt %s --print-identity > %t
// RUN: weftc opt %s --print-identity --execution-shape | diff %t -
// RUN: weftc opt %s --print-identity --execution-shape=shape=split | diff %t -
// RUN: FileCheck %s < %t

// CHECK: // candidate {{[0-9a-f]+}} []
llvm.func @f(%a: f32) {
  %host = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  "structured.spatial_region"(%host) <{name = "f"}> ({
  ^bb0(%x: f32):
    %decided = math.fma %x, %x, %x : f32
    structured.spatial_yield
  }) : (f32) -> ()
  llvm.return
}
