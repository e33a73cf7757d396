// RUN: bash %S/../mlir/Inputs/means-the-same.sh %s
// RUN: weftc opt %s --emit llvm -o written.ll && llvm-as-22 written.ll -o /dev/null
// RUN: weftc opt written.ll | FileCheck %s --implicit-check-not=call_intrinsic

// CHECK: llvm.intr.vector.extract %{{.*}}[4]
llvm.func @lanes(%p: !llvm.ptr, %m: vector<4xi1>, %v: vector<4xf32>, %s: vector<[4]xf32>, %n: i64) {
  %0 = "llvm.intr.masked.expandload"(%p, %m, %v) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.masked.compressstore"(%0, %p, %m) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  %1 = llvm.intr.vector.insert %v, %s[0] : vector<4xf32> into vector<[4]xf32>
  %2 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  %3 = llvm.intr.vector.extract %2[4] : vector<4xf32> from vector<8xf32>
  %4 = "llvm.intr.vector.deinterleave2"(%2) : (vector<8xf32>) -> !llvm.struct<(vector<4xf32>, vector<4xf32>)>
  %5 = "llvm.intr.vscale"() : () -> i64
  %6 = llvm.intr.stepvector : vector<[4]xi32>
  %7 = llvm.intr.get.active.lane.mask %5, %n : i64, i64 to vector<4xi1>
  llvm.return
}
