// Shapes, flags and locations survive.
// RUN: weftc opt %s --materialize-fmuladd=shape=fused --emit llvm \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FUSED --implicit-check-not=constrained
// RUN: weftc opt %s --materialize-fmuladd=shape=split -o split.ll
// RUN: FileCheck %s --check-prefixes=CHECK,SPLIT --implicit-check-not=constrained < split.ll
// RUN: clang-22 -w -O2 --target=x86_64-linux-gnu -mfma -S split.ll -o - | FileCheck %s --check-prefix=NATIVE --implicit-check-not=vfmadd
// RUN: weftc opt %s --to-llvm --mlir-print-debuginfo | FileCheck %s --check-prefix=PLACE

// FUSED: call nnan contract double @llvm.fma.f64
// SPLIT: fmul nnan double
// SPLIT-NEXT: fadd nnan double
// NATIVE: vmulsd
func.func @shape(%a: f64, %b: f64, %c: f64) -> f64 {
  %r = llvm.intr.fmuladd(%a, %b, %c) {fastmathFlags = #llvm.fastmath<nnan, contract>} : (f64, f64, f64) -> f64
  return %r : f64
}

// CHECK: add nuw <2 x i64>
// CHECK: sdiv exact <2 x i64>
// CHECK: @llvm.ctlz.v2i64({{.*}}, i1 false)
// PLACE: llvm.sdiv {{.*}} loc([[DIVISION:#loc[0-9]*]])
// PLACE: [[DIVISION]] = loc("kernel.c":7:3)
func.func @flags(%a: vector<2xindex>) -> vector<2xi64> {
  %steps = arith.constant dense<[1, 2]> : vector<2xindex>
  %sum = arith.addi %a, %steps overflow<nuw> : vector<2xindex>
  %ratio = arith.divsi %sum, %a exact : vector<2xindex> loc("kernel.c":7:3)
  %wide = arith.index_cast %ratio : vector<2xindex> to vector<2xi64>
  %r = math.ctlz %wide : vector<2xi64>
  return %r : vector<2xi64>
}
