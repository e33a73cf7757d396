; RUN: not weftc opt %s --ownership=kernel=hollow 2>&1 | FileCheck %s --check-prefix=HOLLOW
; RUN: weftc opt %s --ownership=kernel=across | FileCheck %s --check-prefix=ACROSS

; Members that hold nothing are not visited without end.
; HOLLOW: has more than 64 scalars
%hollow = type [64 x [64 x [64 x [64 x [64 x [64 x {}]]]]]]
define void @hollow(ptr %p, ptr %q) {
  %all = load %hollow, ptr %p
  store %hollow %all, ptr %q
  ret void
}

; Pointers into two address spaces are compared as numbers.
; ACROSS-COUNT-2: llvm.ptrtoint
; ACROSS: arith.cmpi ugt
define void @across(ptr addrspace(1) %to, ptr %from, i64 %n) {
  call void @llvm.memmove.p1.p0.i64(ptr addrspace(1) %to, ptr %from, i64 %n, i1 false)
  ret void
}
declare void @llvm.memmove.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
