// The type and location are kept. A scalable vector keeps the intrinsic, and its siblings do not.
// RUN: weftc opt %s --materialize-fmuladd=shape=fused --mlir-print-debuginfo \
// RUN:   | mlir-opt-22 --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=FUSED
// RUN: weftc opt %s --materialize-fmuladd=shape=split --mlir-print-debuginfo \
// RUN:   | mlir-opt-22 --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=SPLIT

llvm.func @types(%h: f16, %x: f80, %s: vector<[2]xf64>, %v: vector<3xf64>) {
  // FUSED: math.fma {{.*}} : f16 loc("k.c":3:14)
  // SPLIT: arith.mulf {{.*}} : f16 loc("k.c":3:14)
  // SPLIT-NEXT: arith.addf {{.*}} : f16 loc("k.c":3:14)
  %0 = llvm.intr.fmuladd(%h, %h, %h) : (f16, f16, f16) -> f16 loc("k.c":3:14)
  // FUSED-NEXT: math.fma {{.*}} : f80 loc(callsite("k.h":1:2 at "k.c":4:5))
  // SPLIT-NEXT: arith.mulf {{.*}} : f80 loc(callsite("k.h":1:2 at "k.c":4:5))
  // SPLIT-NEXT: arith.addf {{.*}} : f80 loc(callsite("k.h":1:2 at "k.c":4:5))
  %1 = llvm.intr.fmuladd(%x, %x, %x) : (f80, f80, f80) -> f80 loc(callsite("k.h":1:2 at "k.c":4:5))
  // FUSED-NEXT: llvm.intr.fmuladd{{.*}} -> vector<[2]xf64>
  // SPLIT-NEXT: llvm.intr.fmuladd{{.*}} -> vector<[2]xf64>
  %2 = llvm.intr.fmuladd(%s, %s, %s) : (vector<[2]xf64>, vector<[2]xf64>, vector<[2]xf64>) -> vector<[2]xf64>
  // FUSED-NEXT: math.fma {{.*}} : vector<3xf64>
  // SPLIT-NEXT: arith.mulf {{.*}} : vector<3xf64>
  // SPLIT-NEXT: arith.addf {{.*}} : vector<3xf64>
  %3 = llvm.intr.fmuladd(%v, %v, %v) : (vector<3xf64>, vector<3xf64>, vector<3xf64>) -> vector<3xf64>
  llvm.return
}
