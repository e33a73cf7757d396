// RUN: weftc opt %s --classify-f16-narrowing | FileCheck %s

// CHECK-LABEL: @arithmetic(
func.func @arithmetic(%h: f16, %g: f16, %i: i8, %j: i16, %x: f32, %c: i1) {
  %a = arith.extf %h : f16 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %a_half = arith.truncf %a : f32 to f16
  %b = arith.extf %g : f16 to f32
  %s = arith.sitofp %i : i8 to f32
  %u = arith.uitofp %i : i8 to f32
  %w = arith.sitofp %j : i16 to f32
  %tenth = arith.constant 1.1 : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %tenth_half = arith.truncf %tenth : f32 to f16
  %widest = arith.constant 8195.0 : f32
  %too_wide = arith.constant 8197.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %x_half = arith.truncf %x : f32 to f16
  %scaled = arith.mulf %a, %s : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "signed_product"
  %scaled_half = arith.truncf %scaled : f32 to f16
  %halves = arith.mulf %a, %b : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "signed_product"
  %halves_half = arith.truncf %halves : f32 to f16
  %fits = arith.mulf %a, %widest : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "signed_product"
  %fits_half = arith.truncf %fits : f32 to f16
  %spills = arith.mulf %a, %too_wide : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %spills_half = arith.truncf %spills : f32 to f16
  %gain = arith.mulf %a, %tenth : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %gain_half = arith.truncf %gain : f32 to f16
  %short = arith.mulf %a, %w : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %short_half = arith.truncf %short : f32 to f16
  %opaque = arith.mulf %x, %u : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %opaque_half = arith.truncf %opaque : f32 to f16
  %nonneg = arith.mulf %u, %u : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %nonneg_half = arith.truncf %nonneg : f32 to f16
  %sum = arith.addf %a, %b : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %sum_half = arith.truncf %sum : f32 to f16
  %mixed = arith.subf %a, %s : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %mixed_half = arith.truncf %mixed : f32 to f16
  %three = arith.addf %sum, %a : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %three_half = arith.truncf %three : f32 to f16
  %difference = arith.subf %u, %u : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %difference_half = arith.truncf %difference : f32 to f16
  %any_sign = arith.mulf %difference, %u : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "signed_product"
  %any_sign_half = arith.truncf %any_sign : f32 to f16
  %fma = math.fma %s, %u, %w : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %fma_half = arith.truncf %fma : f32 to f16
  %muladd = llvm.intr.fmuladd(%a, %b, %a) : (f32, f32, f32) -> f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %muladd_half = arith.truncf %muladd : f32 to f16
  %negated = arith.negf %nonneg : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %negated_half = arith.truncf %negated : f32 to f16
  %never_zero = arith.negf %tenth : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %never_zero_half = arith.truncf %never_zero : f32 to f16
  %bared = arith.addf %scaled, %minus_zero : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %bared_half = arith.truncf %bared : f32 to f16
  %taken = arith.subf %minus_zero, %nonneg : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %taken_half = arith.truncf %taken : f32 to f16
  %hidden = arith.select %c, %scaled, %a : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %hidden_half = arith.truncf %hidden : f32 to f16
  %chosen = arith.select %c, %nonneg, %a : f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %chosen_half = arith.truncf %chosen : f32 to f16
  %bits = arith.bitcast %gain : f32 to i32
  %back = arith.bitcast %bits : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %back_half = arith.truncf %back : f32 to f16
  return
}

// CHECK-LABEL: @integers(
func.func @integers(%n: i32, %b: i8) {
  %c255 = arith.constant 255 : i32
  %c8 = arith.constant 8 : i32
  %whole = arith.sitofp %n : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %whole_half = arith.truncf %whole : f32 to f16
  %cast = arith.bitcast %n : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %cast_half = arith.truncf %cast : f32 to f16
  %masked = arith.andi %n, %c255 : i32
  %shifted = arith.shrsi %n, %c8 : i32
  %rest = arith.remsi %n, %c255 : i32
  %product = arith.muli %shifted, %masked : i32
  %f_masked = arith.sitofp %masked : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %f_masked_half = arith.truncf %f_masked : f32 to f16
  %f_shifted = arith.sitofp %shifted : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %f_shifted_half = arith.truncf %f_shifted : f32 to f16
  %f_rest = arith.sitofp %rest : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %f_rest_half = arith.truncf %f_rest : f32 to f16
  %wraps = arith.uitofp %rest : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %wraps_half = arith.truncf %wraps : f32 to f16
  %f_product = arith.sitofp %product : i32 to f32
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %f_product_half = arith.truncf %f_product : f32 to f16
  return
}

// CHECK-LABEL: @loops(
func.func @loops(%h: f16, %b: i8, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %a = arith.extf %h : f16 to f32
  %u = arith.uitofp %b : i8 to f32
  %r:3 = scf.for %i = %c0 to %c100 step %c1 iter_args(%last = %u, %signed = %a, %total = %u) -> (f32, f32, f32) : i32 {
    %f = arith.sitofp %i : i32 to f32
    %nonneg = arith.mulf %f, %u : f32
    // CHECK: arith.truncf
    // CHECK-SAME: "plain"
    %nonneg_half = arith.truncf %nonneg : f32 to f16
    %product = arith.mulf %f, %a : f32
    // CHECK: arith.truncf
    // CHECK-SAME: "signed_product"
    %product_half = arith.truncf %product : f32 to f16
    %next = arith.addf %total, %f : f32
    // CHECK: arith.truncf
    // CHECK-SAME: "barrier"
    %next_half = arith.truncf %next : f32 to f16
    // CHECK: arith.truncf
    // CHECK-SAME: "plain"
    %last_half = arith.truncf %last : f32 to f16
    // CHECK: arith.truncf
    // CHECK-SAME: "barrier"
    %signed_half = arith.truncf %signed : f32 to f16
    scf.yield %nonneg, %product, %next : f32, f32, f32
  }
  scf.for %i = %c0 to %n step %c1 : i32 {
    %f = arith.sitofp %i : i32 to f32
    // CHECK: arith.truncf
    // CHECK-SAME: "barrier"
    %f_half = arith.truncf %f : f32 to f16
  }
  return
}

// CHECK-LABEL: @arrays(
func.func @arrays(%input: memref<4xf32>, %written: memref<4xf32>, %passed: memref<4xf32>, %i: index) {
  %view = memref.cast %written : memref<4xf32> to memref<?xf32>
  %a = memref.load %input[%i] : memref<4xf32>
  // CHECK: arith.truncf
  // CHECK-SAME: "plain"
  %a_half = arith.truncf %a : f32 to f16
  %b = memref.load %written[%i] : memref<4xf32>
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %b_half = arith.truncf %b : f32 to f16
  %c = memref.load %passed[%i] : memref<4xf32>
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %c_half = arith.truncf %c : f32 to f16
  memref.store %a, %view[%i] : memref<?xf32>
  func.call @helper(%passed, %i, %a) : (memref<4xf32>, index, f32) -> ()
  return
}

// CHECK-LABEL: @helper(
func.func private @helper(%array: memref<4xf32>, %i: index, %x: f32) {
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %x_half = arith.truncf %x : f32 to f16
  %a = memref.load %array[%i] : memref<4xf32>
  // CHECK: arith.truncf
  // CHECK-SAME: "barrier"
  %a_half = arith.truncf %a : f32 to f16
  structured.spatial_region "k" (%input = %x) : (f32) -> () {
    // CHECK: arith.truncf
    // CHECK-SAME: "plain"
    %input_half = arith.truncf %input : f32 to f16
  }
  return
}

// CHECK-LABEL: @others(
func.func @others(%x: f32, %d: f64, %v: vector<2xf32>) {
  // CHECK: arith.truncf {{.*}} downward {weft.narrowing = "barrier"}
  %0 = arith.truncf %x downward : f32 to f16
  // CHECK: arith.truncf %arg1 : f64 to f16
  %1 = arith.truncf %d : f64 to f16
  // CHECK: "barrier"} : vector<2xf32>
  %2 = arith.truncf %v : vector<2xf32> to vector<2xf16>
  return
}
