// A parent gives exactly two children. Each has one shape in all of its Spatial regions, and
// leaves host code and nested functions alone.
// RUN: weftc opt %s --execution-shape | FileCheck %s --check-prefixes=PAIR,FUSED,SPLIT \
// RUN:   --implicit-check-not=fma --implicit-check-not=mulf --implicit-check-not=fmuladd --implicit-check-not=candidate
// RUN: weftc opt %s --execution-shape=shape=split --print-identity | FileCheck %s --check-prefix=SPLIT \
// RUN:   --implicit-check-not=fma --implicit-check-not=candidate

// A second run finds nothing to decide.
// RUN: diff <(weftc opt %s -p execution-shape) <(weftc opt %s -p execution-shape,execution-shape)

// FUSED: // candidate {{[0-9a-f]+}} [execution-shape:fused]
// FUSED: llvm.intr.fmuladd
// FUSED: math.fma {{.*}} fastmath<nsz,contract> : f32
// FUSED: math.fma {{.*}} : f64
// FUSED: func.func @nested
// FUSED: llvm.intr.fmuladd
// PAIR: {{^}}// -{{-+$}}
// SPLIT: // candidate {{[0-9a-f]+}} [execution-shape:split]
// SPLIT: llvm.intr.fmuladd
// SPLIT: arith.mulf {{.*}} fastmath<nsz> : f32
// SPLIT: arith.mulf {{.*}} : f64
// SPLIT: func.func @nested
// SPLIT: llvm.intr.fmuladd

llvm.func @first(%a: f32, %c: i1) {
  %host = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  "structured.spatial_region"(%host, %c) <{name = "first"}> ({
  ^bb0(%x: f32, %go: i1):
    scf.if %go {
      %r = llvm.intr.fmuladd(%x, %x, %x) {fastmathFlags = #llvm.fastmath<nsz, contract>} : (f32, f32, f32) -> f32
    }
    structured.spatial_yield
  }) : (f32, i1) -> ()
  llvm.return
}

func.func @second(%a: f64) {
  "structured.spatial_region"(%a) <{name = "second"}> ({
  ^bb0(%x: f64):
    %r = llvm.intr.fmuladd(%x, %x, %x) : (f64, f64, f64) -> f64
    builtin.module {
      func.func @nested(%y: f64) {
        %s = llvm.intr.fmuladd(%y, %y, %y) : (f64, f64, f64) -> f64
        func.return
      }
    }
    structured.spatial_yield
  }) : (f64) -> ()
  return
}
