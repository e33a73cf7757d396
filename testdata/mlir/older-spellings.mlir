// RUN: weftc opt %s | mlir-opt-22 | FileCheck %s

// CHECK: llvm.func @old(%{{.*}}: vector<4x!llvm.ptr>)
llvm.func @old(%c: i1, %x: i32, %p: !llvm.ptr, %v: !llvm.vec<4 x ptr>) {
  // CHECK-NEXT: llvm.add %arg1, %arg1 overflow<nsw, nuw> : i32
  %0 = "llvm.add"(%x, %x) <{overflowFlags = #llvm.overflow<nsw, nuw>}> : (i32, i32) -> i32
  // CHECK-NEXT: llvm.getelementptr inbounds %arg2[1] :
  %1 = "llvm.getelementptr"(%p) <{elem_type = i8, inbounds, rawConstantIndices = array<i32: 1>}> : (!llvm.ptr) -> !llvm.ptr
  // CHECK-NEXT: llvm.icmp "ne"
  %2 = "llvm.icmp"(%x, %x) {predicate = 1 : i64} : (i32, i32) -> i1
  // CHECK-NEXT: llvm.cond_br %arg0, ^bb1, ^bb1
  "llvm.cond_br"(%c)[^end, ^end] {operand_segment_sizes = array<i32: 1, 0, 0>} : (i1) -> ()
^end:
  llvm.return
}
