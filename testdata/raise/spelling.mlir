// RUN: weftc opt %s --raise | FileCheck %s
// RUN: weftc opt %s --raise | mlir-opt-22 -o /dev/null

// CHECK-LABEL: @initializer
// CHECK: llvm.mlir.constant
// CHECK: llvm.add
llvm.mlir.global internal constant @initializer() : i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.add %one, %one : i32
  llvm.return %two : i32
}

// CHECK-LABEL: @restated
llvm.func @restated(%i: i32, %x: f32, %v: vector<4xf32>) {
  // CHECK: arith.constant 4 : i64
  %0 = llvm.mlir.constant(4 : index) : i64
  // CHECK: arith.addi %arg0, %arg0 overflow<nsw, nuw>
  %1 = llvm.add %i, %i overflow<nsw, nuw> : i32
  // CHECK: arith.divsi %arg0, %arg0 exact
  %2 = llvm.sdiv exact %i, %i : i32
  // CHECK: arith.mulf %arg1, %arg1 fastmath<reassoc,nnan>
  %3 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32
  // CHECK: arith.cmpf ult
  %4 = llvm.fcmp "ult" %x, %x : f32
  // CHECK: math.fma {{.*}} : vector<4xf32>
  %5 = llvm.intr.fma(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  // CHECK: math.ctlz
  %6 = "llvm.intr.ctlz"(%i) <{is_zero_poison = false}> : (i32) -> i32
  llvm.return
}

// CHECK-LABEL: @kept
// CHECK-NOT: {{arith|math}}.
llvm.func @kept(%i: i32, %x: f32, %c: i1, %p: !llvm.ptr, %s: vector<[4]xi32>, %v: vector<2xi16>) {
  %0 = llvm.or disjoint %i, %i : i32
  %1 = llvm.zext nneg %i : i32 to i64
  %2 = "llvm.intr.ctlz"(%i) <{is_zero_poison = true}> : (i32) -> i32
  %3 = llvm.select %c, %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : i1, f32
  %4 = llvm.icmp "eq" %p, %p : !llvm.ptr
  %5 = llvm.add %s, %s : vector<[4]xi32>
  %6 = llvm.bitcast %v : vector<2xi16> to i32
  %7 = llvm.intr.fmuladd(%x, %x, %x) : (f32, f32, f32) -> f32
  %8 = llvm.freeze %i : i32
  llvm.return
}

// CHECK-LABEL: @with_policy
// CHECK: llvm.fadd
// CHECK: arith.addi
llvm.func @with_policy(%i: i32, %x: f32) attributes {denormal_fp_math = "preserve-sign,preserve-sign"} {
  %0 = llvm.fadd %x, %x : f32
  %1 = llvm.add %i, %i : i32
  llvm.return
}
