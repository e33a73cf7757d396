// A function with a floating-point policy keeps the intrinsic, while its siblings are rewritten.
// RUN: weftc opt %s --materialize-fmuladd=shape=fused | FileCheck %s

// CHECK-LABEL: @plain(
// CHECK-NEXT: math.fma
llvm.func @plain(%a: f32) {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @flushes(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @flushes(%a: f32) attributes {denormal_fp_math = "preserve-sign,preserve-sign"} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @flushes_f32(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @flushes_f32(%a: f32) attributes {denormal_fp_math_f32 = "positive-zero,ieee"} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @ieee(
// CHECK-NEXT: math.fma
llvm.func @ieee(%a: f32) attributes {denormal_fp_math = "ieee,ieee"} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @new_flushes(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @new_flushes(%a: f32) attributes {denormal_fpenv = #llvm.denormal_fpenv<default_output_mode = ieee, default_input_mode = ieee, float_output_mode = preservesign, float_input_mode = ieee>} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @new_ieee(
// CHECK-NEXT: math.fma
llvm.func @new_ieee(%a: f32) attributes {denormal_fpenv = #llvm.denormal_fpenv<default_output_mode = ieee, default_input_mode = ieee, float_output_mode = ieee, float_input_mode = ieee>} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @unsigned_zeros(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @unsigned_zeros(%a: f32) attributes {no_signed_zeros_fp_math = true} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @signed_zeros(
// CHECK-NEXT: math.fma
llvm.func @signed_zeros(%a: f32) attributes {no_signed_zeros_fp_math = false} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @finite(
// CHECK-NEXT: math.fma
llvm.func @finite(%a: f32) attributes {no_infs_fp_math = true, no_nans_fp_math = true} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @contracts(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @contracts(%a: f32) attributes {fp_contract = "fast"} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @never_contracts(
// CHECK-NEXT: math.fma
llvm.func @never_contracts(%a: f32) attributes {fp_contract = "off"} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @estimates(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @estimates(%a: f32) attributes {reciprocal_estimates = "all"} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @strict(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @strict(%a: f32) attributes {passthrough = ["strictfp"]} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @traps(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @traps(%a: f32) attributes {passthrough = [["no-trapping-math", "false"]]} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @unknown(
// CHECK-NEXT: llvm.intr.fmuladd
llvm.func @unknown(%a: f32) attributes {passthrough = [["vendor-rounding", "up"]]} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}

// CHECK-LABEL: @from_clang(
// CHECK-NEXT: math.fma
llvm.func @from_clang(%a: f32) attributes {passthrough = ["nofree", ["min-legal-vector-width", "0"], ["no-trapping-math", "true"], ["stack-protector-buffer-size", "8"], ["target-cpu", "x86-64"]]} {
  %r = llvm.intr.fmuladd(%a, %a, %a) : (f32, f32, f32) -> f32
  llvm.return
}
