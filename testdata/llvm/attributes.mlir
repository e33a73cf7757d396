// Attributes that MLIR, or another release of it, spells its own way reach LLVM.
// RUN: weftc opt %s --emit llvm | llvm-as-22 | llvm-dis-22 | FileCheck %s

// CHECK: @bounded(i32 range(i32 -1, 7))
llvm.func @bounded(i32 {llvm.range = #llvm.constant_range<i32, -1, 7>})

// CHECK: attributes #0 = { uwtable }
llvm.func @tables() attributes {passthrough = [["uwtable", "2"]]}

// CHECK: attributes #1 = { "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,dynamic" }
llvm.func @flushes() attributes {denormal_fpenv = #llvm.denormal_fpenv<
  default_output_mode = ieee, default_input_mode = ieee,
  float_output_mode = preservesign, float_input_mode = dynamic>}
