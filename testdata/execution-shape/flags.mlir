// Flags map by name. Fused keeps them all, and Split drops only `contract`.
// RUN: weftc opt %s --loom-materialize-fmuladd=shape=fused | FileCheck %s --check-prefix=FUSED
// RUN: weftc opt %s -p 'materialize-fmuladd{shape=split}' | FileCheck %s --check-prefix=SPLIT

llvm.func @flags(%a: f32, %b: f32, %c: f32) {
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<nnan> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<nnan> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<nnan> : f32
  %0 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<nnan>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<ninf> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<ninf> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<ninf> : f32
  %1 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<ninf>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<nsz> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<nsz> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<nsz> : f32
  %2 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<nsz>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<arcp> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<arcp> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<arcp> : f32
  %3 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<arcp>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<afn> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<afn> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<afn> : f32
  %4 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<afn>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<reassoc> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<reassoc> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<reassoc> : f32
  %5 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<reassoc>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<contract> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 : f32
  %6 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<contract>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<ninf,contract> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<ninf> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<ninf> : f32
  %7 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<ninf, contract>} : (f32, f32, f32) -> f32
  // FUSED: math.fma %arg0, %arg1, %arg2 fastmath<fast> : f32
  // SPLIT: %[[P:.*]] = arith.mulf %arg0, %arg1 fastmath<reassoc,nnan,ninf,nsz,arcp,afn> : f32
  // SPLIT-NEXT: arith.addf %[[P]], %arg2 fastmath<reassoc,nnan,ninf,nsz,arcp,afn> : f32
  %8 = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<fast>} : (f32, f32, f32) -> f32
  llvm.return
}
