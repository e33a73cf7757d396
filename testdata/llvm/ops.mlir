// The forms that C and C++ seldom give read and print as in MLIR, and are written as LLVM IR.
// RUN: mlir-opt-22 %s -o canonical.mlir
// RUN: weftc opt %s | mlir-opt-22 | diff canonical.mlir -
// RUN: weftc opt %s --mlir-print-op-generic | mlir-opt-22 | diff canonical.mlir -
// RUN: mlir-opt-22 %s --mlir-print-op-generic | weftc opt | mlir-opt-22 | diff canonical.mlir -
// RUN: weftc opt %s --emit llvm -o written.ll && llvm-as-22 written.ll -o /dev/null
// RUN: FileCheck %s < written.ll
// RUN: weftc opt written.ll | mlir-opt-22 -o /dev/null

llvm.linker_options ["-lm"]
// CHECK: @pairs = internal addrspace(3) constant { i32, float } { i32 1, float 2.5
llvm.mlir.global internal constant @pairs() {addr_space = 3 : i32} : !llvm.struct<(i32, f32)> {
  %0 = llvm.mlir.constant([1 : i32, 2.5 : f32]) : !llvm.struct<(i32, f32)>
  llvm.return %0 : !llvm.struct<(i32, f32)>
}
// CHECK: @nested = weak hidden thread_local global [2 x <{ i8, i8 }>] [<{ i8, i8 }> zeroinitializer, <{ i8, i8 }> <{ i8 zeroinitializer, i8 7 }>]
llvm.mlir.global weak hidden thread_local @nested() : !llvm.array<2 x struct<packed (i8, i8)>> {
  %0 = llvm.mlir.zero : !llvm.array<2 x struct<packed (i8, i8)>>
  %1 = llvm.mlir.constant(7 : i8) : i8
  %2 = llvm.insertvalue %1, %0[1, 1] : !llvm.array<2 x struct<packed (i8, i8)>>
  llvm.return %2 : !llvm.array<2 x struct<packed (i8, i8)>>
}
// CHECK: @splat = global [2 x [2 x i16]] {{\[}}[2 x i16] [i16 -3, i16 -3], [2 x i16] [i16 -3, i16 -3]]
llvm.mlir.global @splat(dense<-3> : tensor<2x2xi16>) : !llvm.array<2 x array<2 x i16>>
llvm.mlir.global external @unknown() : !llvm.struct<"handle", opaque>
llvm.mlir.global_dtors dtors = [@quiet], priorities = [1 : i32], data = [@splat]

llvm.func @personality(...) -> i32
llvm.func internal fastcc @quiet() vscale_range(1, 2) attributes {no_inline} {
  llvm.unreachable
}

// CHECK-LABEL: @arithmetic
llvm.func @arithmetic(%i: i32, %f: f32, %v: vector<4xf32>, %p: !llvm.ptr) -> i8 {
  // CHECK: ashr exact i32
  %0 = llvm.ashr exact %i, %i : i32
  // CHECK: trunc nuw nsw i32
  %1 = llvm.trunc %0 overflow<nsw, nuw> : i32 to i8
  // CHECK: fcmp fast true <4 x float>
  %2 = llvm.fcmp "_true" %v, %v {fastmathFlags = #llvm.fastmath<fast>} : vector<4xf32>
  %3 = llvm.select %2, %v, %v : vector<4xi1>, vector<4xf32>
  %4 = llvm.uitofp nneg %i : i32 to f32
  %5 = llvm.inttoptr %i dereferenceable<bytes = 4> : i32 to !llvm.ptr<1>
  %6 = llvm.addrspacecast %5 : !llvm.ptr<1> to !llvm.ptr
  // CHECK: getelementptr nusw nuw [4 x i8], ptr %v3, i32 -1, i32 %v0
  %7 = llvm.getelementptr nusw|nuw %p[-1, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<4 x i8>
  %8 = llvm.freeze %f : f32
  // CHECK: @llvm.powi.f32.i32(
  %9 = llvm.intr.powi(%f, %i) : (f32, i32) -> f32
  %10 = llvm.intr.frexp(%f) : (f32) -> !llvm.struct<(f32, i32)>
  %11 = llvm.intr.scmp(%i, %i) : (i32, i32) -> i8
  %12 = llvm.intr.llrint(%f) : (f32) -> i64
  %13 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  %14 = "llvm.intr.vector.reduce.fadd"(%f, %v) : (f32, vector<4xf32>) -> f32
  // CHECK: @llvm.expect.with.probability.i32(i32 %v0, i32 %v0, double 7.5
  %15 = llvm.intr.expect.with.probability %i, %i, 0.75 : i32
  %16 = llvm.intr.ptrmask %p, %12 : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.return %11 : i8
}

// CHECK-LABEL: @memory
llvm.func @memory(%p: !llvm.ptr, %ps: vector<4x!llvm.ptr>, %m: vector<4xi1>, %f: f32) {
  // CHECK: load atomic volatile i8, ptr %v0 syncscope("singlethread") acquire, align 1
  %0 = llvm.load volatile %p atomic syncscope("singlethread") acquire {alignment = 1 : i64} : !llvm.ptr -> i8
  %1 = llvm.load %p invariant {nontemporal} : !llvm.ptr -> i64
  %2 = llvm.atomicrmw volatile fadd %p, %f acq_rel : !llvm.ptr, f32
  %3 = llvm.atomicrmw _xor %p, %0 monotonic : !llvm.ptr, i8
  %4 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %5 = llvm.intr.masked.gather %ps, %m, %4 {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.store %5, %p, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  llvm.intr.masked.scatter %5, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  "llvm.intr.memset.inline"(%p, %0) <{isVolatile = true, len = 8 : i64}> : (!llvm.ptr, i8) -> ()
  %6 = llvm.intr.invariant.start 4, %p : !llvm.ptr
  llvm.intr.invariant.end %6, 4, %p : !llvm.ptr
  %7 = llvm.intr.launder.invariant.group %p : !llvm.ptr
  %8 = llvm.va_arg %p : (!llvm.ptr) -> i32
  // CHECK: @llvm.assume(i1 true) [ "align"(ptr %v0, i64 %v5), "cold"() ]
  %true = llvm.mlir.constant(true) : i1
  llvm.intr.assume %true ["align"(%p, %1 : !llvm.ptr, i64), "cold"()] : i1
  llvm.intr.ubsantrap <{failureKind = 3 : i8}>
  %9 = llvm.dso_local_equivalent @quiet : !llvm.ptr
  llvm.call fastcc notail %9() ["deopt"(%0 : i8)] : !llvm.ptr, () -> ()
  llvm.inline_asm is_align_stack asm_dialect = intel operand_attrs = [{elementtype = i8}] "", "*m" %p : (!llvm.ptr) -> ()
  llvm.return
}

// Two edges with different values need a block between, since a phi cannot tell them apart.
// CHECK-LABEL: @edges
// CHECK: br i1 %v0, label %b1, label %b0.1, !prof
// CHECK: phi i32 [ %v1, %b0 ], [ %v2, %b0.1 ]
llvm.func @edges(%c: i1, %a: i32, %b: i32) -> i32 attributes {personality = @personality} {
  llvm.cond_br %c weights([1, 9]), ^join(%a : i32), ^join(%b : i32)
^join(%v: i32):
  llvm.switch %v : i32, ^call [-1: ^exit(%a : i32), 4: ^exit(%a : i32)]
^call:
  %r = llvm.invoke @personality(%a) to ^exit(%b : i32) unwind ^pad vararg(!llvm.func<i32 (...)>) : (i32) -> i32
^pad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.switch %v : i32, ^exit(%v : i32) []
^exit(%w: i32):
  llvm.return %w : i32
}
