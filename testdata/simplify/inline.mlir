// RUN: weftc opt %s --inline -o %t && mlir-opt-22 %t > /dev/null
// RUN: FileCheck %s --implicit-check-not=@choose --implicit-check-not=@by_value < %t
// RUN: weftc opt %s --inline --mlir-print-debuginfo | grep callsite

func.func private @choose(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  return %a : i32
^second:
  return %b : i32
}
func.func private @kept() attributes {no_inline} {
  return
}
func.func private @forever() {
  call @forever() : () -> ()
  return
}

// CHECK-LABEL: @caller
// CHECK: cf.cond_br
// CHECK: scf.if
// CHECK-NEXT: scf.execute_region
// CHECK: call @kept
// CHECK-NEXT: call @forever
func.func @caller(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = call @choose(%c, %a, %b) : (i1, i32, i32) -> i32
  %1 = scf.if %c -> i32 {
    %2 = func.call @choose(%c, %0, %b) : (i1, i32, i32) -> i32
    scf.yield %2 : i32
  } else {
    scf.yield %0 : i32
  }
  call @kept() : () -> ()
  call @forever() : () -> ()
  return %1 : i32
}

llvm.func internal @by_value(%p: !llvm.ptr {llvm.byval = i64}, %x: i64) {
  llvm.store %x, %p : i64, !llvm.ptr
  llvm.return
}
llvm.func @flushes() attributes {denormal_fp_math = "preserve-sign"} {
  llvm.return
}

// CHECK-LABEL: @frames
// CHECK: %[[COPY:.*]] = llvm.alloca
// CHECK: ^bb1:
// CHECK: "llvm.intr.memcpy"(%[[COPY]], %arg0,
// CHECK-NEXT: llvm.store %arg1, %[[COPY]]
// CHECK-NEXT: llvm.call @flushes
llvm.func @frames(%p: !llvm.ptr, %x: i64) {
  llvm.br ^loop
^loop:
  llvm.call @by_value(%p, %x) : (!llvm.ptr, i64) -> ()
  llvm.call @flushes() : () -> ()
  llvm.br ^loop
}
