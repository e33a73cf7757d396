// RUN: weftc opt %s --classify-f16-narrowing -o %t.ll
// RUN: llc-22 -mtriple=amdgcn -mcpu=gfx1100 %t.ll -o - | FileCheck %s --implicit-check-not=v_fma_mix
// RUN: opt-22 -O2 %t.ll | llc-22 -mtriple=amdgcn -mcpu=gfx1100 | FileCheck %s --implicit-check-not=v_fma_mix
// RUN: llc-22 -mtriple=aarch64 %t.ll -o /dev/null
// RUN: llc-22 -mtriple=x86_64 %t.ll -o /dev/null

// With no class, only a Spatial region is protected.
// RUN: weftc opt %s --emit llvm | FileCheck %s --check-prefix=UNCLASSIFIED
// UNCLASSIFIED-NOT: call {{.*}}fence
// UNCLASSIFIED-LABEL: define {{.*}}@region(
// UNCLASSIFIED: call float @llvm.arithmetic.fence.f32

// CHECK-LABEL: {{^}}plain:
// CHECK: v_fma_mixlo_f16
func.func @plain(%i: i8, %j: i16) -> f16 {
  %a = arith.uitofp %i : i8 to f32
  %b = arith.uitofp %j : i16 to f32
  %p = arith.mulf %a, %b : f32
  %r = arith.truncf %p : f32 to f16
  return %r : f16
}

// CHECK-LABEL: {{^}}signed:
// CHECK-DAG: v_xor_b32
// CHECK-DAG: v_fma_mixlo_f16
// CHECK: {{v_or_b|v_bfi_b|v_and_or_b}}
func.func @signed(%h: f16, %i: i8) -> f16 {
  %a = arith.extf %h : f16 to f32
  %b = arith.sitofp %i : i8 to f32
  %p = arith.mulf %a, %b : f32
  %r = arith.truncf %p : f32 to f16
  return %r : f16
}

// The optimizer knows both signs here, and must keep the fix all the same.
// RUN: opt-22 -O2 -S %t.ll | FileCheck %s --check-prefix=KNOWN
// KNOWN-LABEL: @known_signs(
// KNOWN: @llvm.arithmetic.fence.f32
// KNOWN: = or disjoint i16
// KNOWN-LABEL: @barrier(
// CHECK-LABEL: {{^}}known_signs:
// CHECK: {{v_fma_mix|v_cvt_f16_f32}}
func.func @known_signs(%i: i8, %j: i8) -> f16 {
  %a = arith.uitofp %i : i8 to f32
  %b = arith.uitofp %j : i8 to f32
  %minus_one = arith.constant -1.0 : f32
  %p = arith.mulf %a, %b : f32
  %q = arith.mulf %p, %minus_one : f32
  %r = arith.truncf %q : f32 to f16
  return %r : f16
}

// CHECK-LABEL: {{^}}barrier:
// CHECK: v_mul_f32
// CHECK: v_cvt_f16_f32
func.func @barrier(%a: f32, %b: f32) -> f16 {
  %p = arith.mulf %a, %b : f32
  %r = arith.truncf %p : f32 to f16
  return %r : f16
}

// CHECK-LABEL: {{^}}waived:
// CHECK: v_fma_mixlo_f16
func.func @waived(%a: f32, %b: f32) -> f16 {
  %p = arith.mulf %a, %b : f32
  %r = arith.truncf %p {weft.single_rounding} : f32 to f16
  return %r : f16
}

// CHECK-LABEL: {{^}}hidden:
func.func @hidden(%a: f32, %b: f32, %c: i1) -> f16 {
  %one = arith.constant 1.0 : f32
  %p = arith.mulf %a, %b : f32
  %n = arith.negf %p : f32
  %s = arith.select %c, %n, %one : f32
  %r = arith.truncf %s : f32 to f16
  return %r : f16
}

// CHECK-LABEL: {{^}}lanes:
func.func @lanes(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2xf16> {
  %p = arith.mulf %a, %b : vector<2xf32>
  %r = arith.truncf %p : vector<2xf32> to vector<2xf16>
  return %r : vector<2xf16>
}

// The region's input is a leaf only for as long as there is a region.
// CHECK-LABEL: {{^}}region:
func.func @region(%a: f32, %b: f32) -> f16 {
  %p = arith.mulf %a, %b : f32
  %r = structured.spatial_region "k" (%x = %p) : (f32) -> f16 {
    %h = arith.truncf %x : f32 to f16
    structured.spatial_yield %h : f16
  }
  return %r : f16
}
