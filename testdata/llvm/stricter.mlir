// MLIR leaves these rules to LLVM's verifier, which Weft's own levels never meet.
// RUN: weftc opt %s --split-input-file --verify-diagnostics

llvm.func @f(%v: vector<2xi32>) {
  // expected-error @+1 {{picks lane 4 of only 4}}
  %0 = llvm.shufflevector %v, %v [0, 4] : vector<2xi32>
  llvm.return
}
// -----

llvm.func @f(%c: vector<2xi1>, %i: i32) {
  // expected-error @+1 {{cannot choose the lanes of i32 by vector<2xi1>}}
  %0 = llvm.select %c, %i, %i : vector<2xi1>, i32
  llvm.return
}
// -----

llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @+1 {{needs a position of at least one index}}
  %0 = llvm.extractvalue %s[] : !llvm.struct<(i32)>
  llvm.return
}
// -----

llvm.func @f(%n: i32) {
  // expected-error @+1 {{`elem_type` to be the type of an LLVM value}}
  %0 = llvm.alloca %n x !llvm.void : (i32) -> !llvm.ptr
  llvm.return
}
